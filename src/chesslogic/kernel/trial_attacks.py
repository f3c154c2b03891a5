"""The attacks that the tables leave in doubt: an enemy is put on the target, and the capture is tried."""

from chesslogic.kernel.board import code_for, ensure_table, lift, obstacles, occupancy, put_back
from chesslogic.kernel.borrowing import (
    CASTLING,
    TAKING,
    goals_of,
    lender_of,
    lift_all,
    move_source_of,
    overlooked,
    push_move_sources,
    start_of,
)
from chesslogic.kernel.effects import first_victim, note_victims
from chesslogic.kernel.game_data import DEEPEST, GameData
from chesslogic.kernel.make import attempt
from chesslogic.kernel.move_encoding import landing_as, move_of, mover_of, origin_of, record_of, target_of
from chesslogic.kernel.move_list import push
from chesslogic.kernel.piece_reach import counts_hold, fits, reach
from chesslogic.kernel.python_subset import Mask, Static, bit, inline, rare, squares
from chesslogic.kernel.rule_operations import close_list
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.kernel.tables import ONTO_ENEMY
from chesslogic.kernel.threats import open_threats
from chesslogic.model.setup import FIRST_KIND, NEUTRAL, STAND_IN


def is_restrained(game: GameData, work: Work, before: State, lifted: State, depth: int, record: int) -> bool:
    """In the record, the code that lands is the one whose way is used."""
    return bool(
        game.paralyses(game, work, before, lifted, depth, record, 0)
        or game.restrains(game, work, before, lifted, depth, record, 0)
    )


@inline
def _stage_victim(game: GameData, state: State, target: int, side: int) -> None:
    here, stand_in = bit(target), 2 * STAND_IN + 1 - side
    if not state.sides[1 - side] & here:
        lift(game, state, target)
        state.cells[target] = stand_in
        state.sides[1 - side] |= here
        state.pieces[stand_in] |= here
        if game.has_neutrals:
            state.attributes[NEUTRAL] &= ~here


def _passes_rules(
    game: GameData, work: Work, staged: State, lifted: State, depth: int, move: int, victim: int, lender: int
) -> bool:
    """Whether a capture that its way allows gets past the rules that attacks obey."""
    code, origin = mover_of(game, move), origin_of(game, move)
    if game.lends and not game.tables[code * game.stride + origin].ends & bit(target_of(game, move)):
        return False
    record = record_of(game, landing_as(game, move, lender), victim) | game.threat_flag
    if is_restrained(game, work, staged, lifted, depth, record):
        return False
    if not game.obeys:
        return True
    choice, move = 0, move if move & game.castling_flag else move | game.late_flag
    while not work.fault:
        after = staged.clone()
        _, record, choice = attempt(game, work, staged, after, move, choice, depth)
        if record and not game.obeyed_bans(game, work, staged, after, depth, record, 0):
            return True
        if not choice:
            break
    return False


@inline
def _source_captures(
    game: GameData,
    work: Work,
    staged: State,
    lifted: State,
    seen: State,
    start: int,
    source: int,
    target: int,
    depth: int,
    vetted: Static,
) -> bool:
    """`start` is the attacker's move but for its target."""
    lender, occupied, goals = lender_of(source), occupancy(game, seen), goals_of(game, source)
    if game.overlooks:
        goals &= occupied | ~occupancy(game, lifted)
    for threat in open_threats(game, lender, start_of(source), target, occupied):
        way = game.ways[threat.way]
        if not way.rule:
            if source & TAKING and goals & bit(target) and counts_hold(game, way, occupied):
                if not vetted or _passes_rules(
                    game, work, staged, lifted, depth, start | target, target, lender
                ):
                    return True
        elif source & (CASTLING if way.is_personal else TAKING) and goals & bit(way.target):
            move = start | way.target | threat.way << game.way_shift
            if fits(game, seen, way, lender & 1, occupied):
                if _way_captures(game, work, staged, lifted, seen, move, target, depth, vetted):
                    return True
    return False


@rare
def _way_captures(
    game: GameData,
    work: Work,
    staged: State,
    lifted: State,
    seen: State,
    move: int,
    target: int,
    depth: int,
    vetted: Static,
) -> bool:
    way = game.ways[move >> game.way_shift]
    if way.partner != game.size:
        move |= game.castling_flag
    while not way.tested or game.solves(game, work, staged, seen, depth, move, way.args):
        first = work.pending_top
        game.effects(game, work, staged, seen, depth, move, way.args)
        victims = note_victims(game, work, lifted, way.lender & 1, way.target, first)
        victim, work.pending_top = first_victim(game, work, first), first
        if victims & bit(target) and (
            not vetted or _passes_rules(game, work, staged, lifted, depth, move, victim, way.lender)
        ):
            return True
        if not way.has_branches or work.fault:
            break
        move += 1 << game.pick_shift
    return False


@inline
def _piece_captures(
    game: GameData, work: Work, staged: State, lifted: State, seen: State, start: int, target: int, depth: int
) -> bool:
    if not game.borrows:
        own = move_source_of(game, mover_of(game, start), origin_of(game, start), TAKING | CASTLING)
        return _source_captures(game, work, staged, lifted, seen, start, own, target, depth, True)
    first, found = work.pending_top, False
    push_move_sources(game, work, staged, seen, depth, start, target)
    for at in range(first, work.pending_top):
        found = found or _source_captures(
            game, work, staged, lifted, seen, start, work.pending[at], target, depth, True
        )
    work.pending_top = first
    return found


@rare
def any_captures(
    game: GameData, work: Work, state: State, origins: Mask, target: int, side: int, depth: int
) -> bool:
    """Whether one of some pieces of a side would capture an enemy on the target. `depth` is that inside their clauses."""
    if obstacles(game, state) & bit(target):
        return False
    staged = state.clone()
    _stage_victim(game, staged, target, side)
    lifted = staged.clone()
    for origin in squares(origins & ~bit(target)):
        start = move_of(game, code_for(game, state, origin, side), origin, 0)
        lift(game, lifted, origin)
        seen = lifted
        if game.overlooks:
            hidden = overlooked(game, work, staged, lifted, depth, start)
            if hidden & bit(target):
                put_back(game, lifted, staged, origin)
                continue
            seen = lifted.clone()
            lift_all(game, seen, hidden)
        if _piece_captures(game, work, staged, lifted, seen, start, target, depth):
            return True
        put_back(game, lifted, staged, origin)
    return False


def can_hold(game: GameData, state: State, code: int, square: int) -> bool:
    is_piece = 2 * FIRST_KIND <= code < game.code_count
    return is_piece and square != game.size and not obstacles(game, state) & bit(square)


def strikes(game: GameData, work: Work, state: State, code: int, start: int, target: int) -> bool:
    """Whether a piece that stood on `start` would capture on `target`, by its own ways and whatever the rules."""
    if start == target or not (can_hold(game, state, code, start) and can_hold(game, state, code, target)):
        return False
    ensure_table(game, work, code, start)
    occupied, needs_trial = (occupancy(game, state) | bit(target)) & ~bit(start), False
    for threat in open_threats(game, code, start, target, occupied):
        way = game.ways[threat.way]
        if not way.rule and counts_hold(game, way, occupied):
            return True
        needs_trial = needs_trial or way.onto != 0
    if not needs_trial:
        return False
    staged = state.clone()
    _stage_victim(game, staged, target, code & 1)
    lifted = staged.clone()
    lift(game, lifted, start)
    move, source = move_of(game, code, start, 0), move_source_of(game, code, start, TAKING)
    return _source_captures(game, work, staged, lifted, lifted, move, source, target, DEEPEST, False)


def quiet_reach(game: GameData, work: Work, state: State, code: int, start: int) -> Mask:
    """The empty squares that a piece on `start` could go to without capturing, likewise."""
    if not can_hold(game, state, code, start):
        return 0
    ensure_table(game, work, code, start)
    table, occupied = game.tables[code * game.stride + start], occupancy(game, state) & ~bit(start)
    vacant = game.everywhere & ~occupied & ~bit(start)
    found = reach(game, work, table, code >> 1, occupied, vacant, 0)
    for at in range(table.first_special, table.end_special):
        way = game.ways[at]
        is_quiet = not way.removes and way.partner == game.size
        if is_quiet and vacant & ~found & bit(way.target) and fits(game, state, way, code & 1, occupied):
            lifted, move = state.clone(), move_of(game, code, start, way.target) | at << game.way_shift
            lift(game, lifted, start)
            if not way.tested or game.solves(game, work, state, lifted, DEEPEST, move, way.args):
                found |= bit(way.target)
    return found


def _path_after(
    game: GameData, code: int, start: int, target: int, occupied: Mask, previous: Mask
) -> tuple[Mask, int]:
    """Of the open paths, the first that comes after another, and how many ways have it."""
    least: Mask = 0
    times = 0
    for threat in open_threats(game, code, start, target, occupied):
        way, path = game.ways[threat.way], threat.clear | bit(start) | bit(target)
        lands = not way.rule or (way.target == target and way.onto & ONTO_ENEMY != 0 and not way.is_personal)
        if lands and counts_hold(game, way, occupied):
            path |= way.counted
            if _precedes(previous, path) and (not least or _precedes(path, least)):
                least, times = path, 0
            times += path == least
    return least, times


def _precedes(a: Mask, b: Mask) -> bool:
    """Whether the lowest square that is in just one of two masks is in the second."""
    for square in squares(a ^ b):
        return b & bit(square) != 0
    return False


def list_paths(
    game: GameData, work: Work, state: State, code: int, start: int, target: int, site: int
) -> int:
    """A list with the squares of each way by which a piece on `start` would land on an enemy on `target`."""
    first = work.pending_top
    if start != target and can_hold(game, state, code, start) and can_hold(game, state, code, target):
        ensure_table(game, work, code, start)
        occupied = (occupancy(game, state) | bit(target)) & ~bit(start)
        path, times = _path_after(game, code, start, target, occupied, game.everywhere & 0)
        while times and not work.fault:
            inner = work.pending_top
            for square in squares(path):
                push(game, work, game.pairs[(code & 1) * (game.size + 1) + square])
            listed = close_list(game, work, inner, site)
            for _ in range(times):
                push(game, work, listed)
            path, times = _path_after(game, code, start, target, occupied, path)
    return close_list(game, work, first, site)
