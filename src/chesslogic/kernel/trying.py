"""The moves that masks can't settle, taken one at a time: promotions, special ways and doubtful targets."""

from chesslogic.kernel.attacks import is_restrained
from chesslogic.kernel.board import bit_or_none, lift
from chesslogic.kernel.making import judged, make
from chesslogic.kernel.moves import (
    fail,
    landing_as,
    lands_of,
    list_move,
    move_of,
    mover_of,
    origin_of,
    target_of,
    way_of,
)
from chesslogic.kernel.records import ONTO_EMPTY, ONTO_ENEMY, STACK_FULL, Game, State, Table, Work
from chesslogic.kernel.safety import Outlook
from chesslogic.kernel.subset import Mask, bit, inline, rare, squares
from chesslogic.kernel.ways import fits


@inline
def _list_if_legal(game: Game, work: Work, state: State, move: int, is_safe: bool) -> None:
    if not is_safe:
        move = judged(game, work, state, move)
    if move:
        list_move(game, work, move)


def _list_landings(game: Game, work: Work, state: State, move: int, is_safe: bool) -> None:
    """A move that may promote, once for each piece that may arrive by it."""
    code, target = mover_of(game, move), bit(target_of(game, move))
    first, heap_top = work.pending_top, work.heap_top
    if game.promotion_reads:
        lifted = state.clone()
        lift(lifted, origin_of(game, move))
        forced = game.offers(game, work, lifted, 1, move, 0)
    else:
        forced = game.offers(game, work, state, 1, move, 0)
    if not forced and game.standing[code] & target:
        _list_if_legal(game, work, state, move, is_safe)
    is_safe = is_safe and not game.is_royal[code >> 1] and not game.minds_check[code >> 1]
    for at in range(first, work.pending_top):
        lands = 2 * work.pending[at] + (code & 1)
        is_new = 4 <= lands < game.code_count and (forced != 0 or lands != code)
        for earlier in range(first, at):
            is_new = is_new and work.pending[earlier] != work.pending[at]
        if is_new and game.standing[lands] & target:
            _list_if_legal(
                game, work, state, landing_as(game, move, lands), is_safe and not game.is_royal[lands >> 1]
            )
    work.pending_top, work.heap_top = first, heap_top


@rare
def list_one_by_one(
    game: Game, work: Work, state: State, table: Table, start: int, targets: Mask, doubtful: Mask
) -> None:
    """List plain moves, where `start` is a move but for its target."""
    for target in squares(targets):
        move, here = start | target, bit(target)
        if state.cells[target]:
            move |= game.capture_flag
        if table.unusual & here:
            for at in range(table.end_special, table.end_marking):
                way = game.ways[at]
                if way.target == target and way.onto & (ONTO_ENEMY if state.cells[target] else ONTO_EMPTY):
                    move |= at << game.way_shift
        if table.promoting & here:
            _list_landings(game, work, state, move, not doubtful & here)
        else:
            _list_if_legal(game, work, state, move, not doubtful & here)


@rare
def unrestrained(game: Game, work: Work, state: State, start: int, targets: Mask) -> Mask:
    """The targets of plain moves that no restraint keeps a piece from."""
    lifted, origin = state.clone(), origin_of(game, start)
    if origin != game.size:
        lift(lifted, origin)
    takes = targets & (state.sides[0] | state.sides[1])
    if targets & ~takes and game.paralyses(game, work, lifted, 1, start, 0):
        targets = takes
    if takes and game.paralyses(game, work, lifted, 1, start | game.capture_flag, 0):
        targets &= ~takes
    if game.restrains_by_target:
        for target in squares(targets):
            move = start | target | (game.capture_flag if takes & bit(target) else 0)
            if game.restrains(game, work, lifted, 1, move, 0):
                targets ^= bit(target)
    return targets


@rare
def list_specials(
    game: Game, work: Work, state: State, outlook: Outlook, table: Table, code: int, origin: int
) -> None:
    first, occupied = work.listed, outlook.occupied & ~bit_or_none(game, origin)
    has_twins = False
    for at in range(table.first_special, table.end_special):
        way = game.ways[at]
        if fits(game, state, way, code & 1, occupied):
            move = move_of(game, code, origin, way.target) | at << game.way_shift
            _list_way(game, work, state, outlook, table, move)
            has_twins = has_twins or way.twin != 0
    if has_twins and work.listed > first + 1:
        _merge_twins(game, work, state, first)


@rare
def _list_way(game: Game, work: Work, state: State, outlook: Outlook, table: Table, move: int) -> None:
    way, origin, lifted = game.ways[way_of(game, move)], origin_of(game, move), state.clone()
    if origin != game.size:
        lift(lifted, origin)
    if way.partner != game.size:
        move |= game.castling_flag
    while not way.tested or game.solves(game, work, lifted, 1, move, way.args):
        kept = work.listed
        if way.partner == game.size and table.promoting & bit(way.target):
            _list_landings(game, work, state, move, False)
        else:
            _list_if_legal(game, work, state, move, False)
        if work.listed > kept:  # Only now is it known whether the move captures.
            played = work.moves[kept]
            if (outlook.captures_only and not played & game.capture_flag) or (
                game.has_restraints and is_restrained(game, work, lifted, 1, played)
            ):
                work.listed = kept
        if not way.forks or work.fault:
            break
        move += 1 << game.pick_shift
        if move >> 62:
            fail(work, STACK_FULL)


@rare
def _merge_twins(game: Game, work: Work, state: State, first: int) -> None:
    """Two routes with the same coordinates and one result are one move."""
    kept = first
    for at in range(first, work.listed):
        move, is_new = work.moves[at], True
        way = game.ways[way_of(game, move)]
        if way.twin:
            after = state.clone()
            make(game, work, after, move)
            for earlier in range(first, kept):
                other = work.moves[earlier]
                if game.ways[way_of(game, other)].named == way.named and lands_of(game, other) == lands_of(
                    game, move
                ):
                    twin = state.clone()
                    make(game, work, twin, other)
                    if twin.same(after):
                        is_new = False
                        break
                    work.has_twins = 1
        if is_new:
            work.moves[kept] = move
            kept += 1
    work.listed = kept
