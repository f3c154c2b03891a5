"""Taking moves back in the kernel. An *unmove* is a move's number with its victim's code in place of its way."""

from chesslogic.kernel.attacks import in_check
from chesslogic.kernel.board import bit_or_none, ensure_table, lift, occupancy, replace
from chesslogic.kernel.entry_points import legal, prepare
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.history import have_same_rights
from chesslogic.kernel.make import make
from chesslogic.kernel.move_encoding import landing_as, lands_of, move_of, mover_of, origin_of, target_of
from chesslogic.kernel.move_list import keep_move, list_move
from chesslogic.kernel.movegen.generator import generate
from chesslogic.kernel.movegen.legal_moves import is_stopped
from chesslogic.kernel.movegen.plain_moves import LISTING
from chesslogic.kernel.piece_reach import reach
from chesslogic.kernel.promotion import push_arrivals
from chesslogic.kernel.python_subset import Mask, bit, inline, rare, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.model.setup import FIRST_KIND, STAND_IN

IS_EXACT, VICTIMS_MATTER, MUST_PLAY = 1, 2, 4
"""The position has just the marks that it shows, not at least those; a victim's kind may decide whether the earlier
position can stand; the tables leave the move in doubt."""


def moves_between(game: GameData, work: Work, state: State, origin: int, target: int) -> int:
    """List the legal moves with these ends. There are none if the waiting side is in check."""
    prepare(game, work, state)
    if work.fault or in_check(game, work, state, 1 - state.turn):
        return 0
    work.listed, count, kept = 0, 0, 0
    if game.preferences or game.exclusions or game.has_paths or target == game.size:
        count = abs(legal(game, work, state))
    elif not is_stopped(game, work, state):
        count = generate(game, work, state, bit_or_none(game, origin), False, LISTING)
    for at in range(count):
        if origin_of(game, work.moves[at]) == origin and target_of(game, work.moves[at]) == target:
            keep_move(game, work, at, kept)
            kept += 1
    work.listed = 0
    return kept


def _wakes_a_way(game: GameData, state: State) -> bool:
    for square in squares(state.sides[state.turn]):
        if game.tables[state.cells[square] * game.stride + square].wake & state.marked:
            return True
    return False


@rare
def _leads_to(game: GameData, work: Work, before: State, state: State, move: int, flags: int) -> bool:
    first, found = work.listed, False
    for at in range(first, first + generate(game, work, before, bit(origin_of(game, move)), False, LISTING)):
        played = work.moves[at]
        if target_of(game, played) == target_of(game, move) and lands_of(game, played) == lands_of(
            game, move
        ):
            after = before.clone()
            make(game, work, before, after, played, 0, 0)
            is_same = not state.marked & ~after.marked
            for code in range(game.code_count):
                is_same = is_same and after.pieces[code] == state.pieces[code]
            if is_same and flags & IS_EXACT and after.marked != state.marked and _wakes_a_way(game, after):
                after.unmoved = state.unmoved
                is_same = have_same_rights(game, work, after, state)
            found = found or is_same
    work.listed = first
    return found


@inline
def _may_stand(game: GameData, work: Work, before: State, state: State, move: int, flags: int) -> bool:
    if in_check(game, work, before, state.turn) or is_stopped(game, work, before):
        return False
    return not flags & MUST_PLAY or _leads_to(game, work, before, state, move, flags)


def _may_arrive(game: GameData, work: Work, before: State, move: int) -> bool:
    """Whether a move that may promote can end as it did."""
    first, found, lands = work.pending_top, False, lands_of(game, move)
    push_arrivals(game, work, before, 1, move)
    for at in range(first, work.pending_top):
        found = found or work.pending[at] == lands
    work.pending_top = first
    return found and (game.is_royal[lands >> 1] or not game.is_royal[mover_of(game, move) >> 1])


def _take_back(
    game: GameData, work: Work, before: State, state: State, move: int, onto: int, flags: int
) -> None:
    """`onto` has 1 if the move may have been quiet, and 2 if it may have captured. `before` is left as it was."""
    origin, target = origin_of(game, move), target_of(game, move)
    lift(game, before, target)
    replace(game, work, before, origin, mover_of(game, move))
    if onto & 1 and _may_stand(game, work, before, state, move, flags):
        list_move(game, work, move, 0)
    if onto & 2:
        replace(game, work, before, target, 2 * STAND_IN + state.turn)
        is_each = flags & (VICTIMS_MATTER | MUST_PLAY) != 0
        if is_each or _may_stand(game, work, before, state, move, 0):
            for kind in range(FIRST_KIND, game.code_count // 2):
                victim = 2 * kind + state.turn
                if game.standing[victim] & bit(target) and not game.is_royal[kind]:
                    if is_each:
                        replace(game, work, before, target, victim)
                    if not is_each or _may_stand(game, work, before, state, move, flags):
                        list_move(game, work, move | victim << game.way_shift, 0)
    lift(game, before, origin)
    replace(game, work, before, target, lands_of(game, move))


@inline
def _from_origin(
    game: GameData, work: Work, before: State, state: State, code: int, origin: int, flags: int
) -> None:
    ensure_table(game, work, code, origin)
    table, occupied = game.tables[code * game.stride + origin], occupancy(game, state)
    ends = state.pieces[code] & game.standing[code] | table.promoting & state.sides[code & 1]
    span = table.quiet | table.takes
    for at in range(table.first_ride, table.end_ride):
        span |= game.rides[at].quiet | game.rides[at].takes
    doubtful: Mask = 0
    for at in range(table.first_special, table.end_special):
        if game.ways[at].is_bare:
            doubtful |= bit(game.ways[at].target)
    played = doubtful | table.marking if flags & IS_EXACT or state.marked else doubtful
    for target in squares((played if state.marked else span | doubtful) & ends & ~state.unmoved):
        here, move = bit(target), landing_as(game, move_of(game, code, origin, target), state.cells[target])
        onto = 3
        if not doubtful & here:
            onto = 1 if reach(game, work, table, code >> 1, occupied ^ here, here, 0) else 0
            onto |= 2 if reach(game, work, table, code >> 1, occupied, 0, here) else 0
        if onto and (not table.promoting & here or _may_arrive(game, work, before, move)):
            _take_back(game, work, before, state, move, onto, flags | MUST_PLAY if played & here else flags)


def unmoves(game: GameData, work: Work, state: State, flags: int) -> int:
    """List the last moves that changed only their two ends, in a game that has nothing but its pieces' clauses."""
    side, work.listed = 1 - state.turn, 0
    prepare(game, work, state)
    if work.fault or in_check(game, work, state, side):
        return 0
    before = state.clone()
    before.turn, before.marked = side, 0
    for kind in range(FIRST_KIND, game.code_count // 2):
        code = 2 * kind + side
        if state.pieces[code] or game.promotes_or_marks[kind]:
            for origin in squares(game.standing[code] & ~occupancy(game, state)):
                _from_origin(game, work, before, state, code, origin, flags)
    count, work.listed = work.listed, 0
    return count


ENTRIES = (unmoves, moves_between)
