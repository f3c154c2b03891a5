"""Making a move, and judging the position that it leaves."""

from chesslogic.kernel.attacks import in_check
from chesslogic.kernel.board import bit_or_none, lift, royals_of
from chesslogic.kernel.changes import VICTIM, apply, note_victims, pick_up, plan, replace
from chesslogic.kernel.moves import lands_of, mover_of, origin_of, target_of, way_of
from chesslogic.kernel.records import Game, State, Work
from chesslogic.kernel.subset import Mask, bit, popcount


def make(game: Game, work: Work, state: State, move: int) -> Mask:
    """Turn a state into the one after a move. The result is the squares of the pieces captured."""
    code, origin, target = mover_of(game, move), origin_of(game, move), target_of(game, move)
    side, lands, at = code & 1, lands_of(game, move), way_of(game, move)
    first, heap_top = work.pending_top, work.heap_top
    is_drop = game.hand_count != 0 and origin == game.size
    if not is_drop:
        lift(state, origin)

    # Every effect is read now, with the mover lifted and nothing else changed.
    if at:
        game.effects(game, work, state, 1, move, game.ways[at].args)
        victims = note_victims(game, work, state, side, target, first)
    else:
        victims = state.sides[1 - side] & bit(target)
        if victims and game.has_aftermath:
            plan(game, work, VICTIM, target, 0)
    move = move | game.capture_flag if victims else move & ~game.capture_flag
    if game.has_aftermath:
        game.aftermath(game, work, state, 1, move, first)

    left = bit_or_none(game, origin) if game.hand_count else bit(origin)
    promoted = lands != code or state.promoted & left != 0
    if is_drop:
        state.hands[code] -= 1
    state.unmoved &= ~left
    if game.tracks_promoted:
        state.promoted &= ~left
    state.marked = 0
    if work.pending_top != first:
        pick_up(game, work, state, first)
    replace(game, work, state, target, lands, promoted)
    if work.pending_top != first:
        apply(game, work, state, first)
    work.pending_top, work.heap_top = first, heap_top

    state.turn = 1 - side
    state.number += side
    state.clock = 0 if game.resets_clock(game, work, state, 0, move, 0) else state.clock + 1
    if game.counter_count:
        _count(game, work, state, move, side)
    return victims


def _count(game: Game, work: Work, state: State, move: int, side: int) -> None:
    """Every counter is read before any has changed."""
    read = state.clone()
    for counter in range(game.counter_count // 2):
        at = 2 * counter + side
        if state.counters[at] < game.counter_limits[counter] and game.counts_up(
            game, work, read, 0, move, counter
        ):
            state.counters[at] += 1


def judged(game: Game, work: Work, before: State, move: int) -> int:
    """Play a move out. The result is the move, flagged if it captures, or 0 if a rule is against it."""
    side, after = before.turn, before.clone()
    victims = make(game, work, after, move)
    if victims:
        move |= game.capture_flag
    if not game.own_legality:
        if victims & royals_of(game, before, 1 - side):
            return 0
        if popcount(royals_of(game, after, side)) < popcount(royals_of(game, before, side)):
            return 0
        if in_check(game, work, after, side):
            return 0
    if game.has_bans and game.bans(game, work, after, 0, move, 0):
        return 0
    return move
