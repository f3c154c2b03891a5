"""Making a move: its clause's effects, the rules after it, and then its stages."""

from chesslogic.kernel.board import lift, piece_at, replace
from chesslogic.kernel.borrowing import hide
from chesslogic.kernel.effects import VICTIM, apply, first_victim, note_victims, pick_up, plan
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.move_encoding import (
    is_pass,
    landing_as,
    lands_of,
    mover_of,
    origin_of,
    record_of,
    target_of,
    way_of,
    with_arrival,
)
from chesslogic.kernel.promotion import choose_arrival, push_arrivals
from chesslogic.kernel.python_subset import Mask, Static, bit, inline, rare
from chesslogic.kernel.scratch import Work, blame
from chesslogic.kernel.state import State
from chesslogic.model.setup import CODE_FIELD, PROMOTED_BIT


@inline
def _land(game: GameData, work: Work, before: State, state: State, move: int, depth: int) -> tuple[Mask, int]:
    """The move as its clause and the rules `after` a move have it, all read before anything has changed."""
    code, origin, target = mover_of(game, move), origin_of(game, move), target_of(game, move)
    side, lands, at = code & 1, lands_of(game, move), way_of(game, move)
    first, heap_top = work.pending_top, work.heap_top
    is_drop = game.has_drops and origin == game.size
    if not is_drop:
        lift(game, state, origin)
    if at:
        if game.overlooks and not is_drop:
            seen = state.clone()
            hide(game, work, before, seen, depth, move)
            game.effects(game, work, before, seen, depth, move, game.ways[at].args)
        else:
            game.effects(game, work, before, state, depth, move, game.ways[at].args)
        victims = note_victims(game, work, state, side, target, first)
        record = record_of(game, move, first_victim(game, work, first) if victims else game.size)
    else:
        victims = state.sides[1 - side] & bit(target)
        record = record_of(game, move, target if victims else game.size)
        if victims and game.has_aftermath:
            plan(game, work, VICTIM, target, 0)
    if game.has_aftermath:
        game.aftermath(game, work, before, state, depth, record, first)

    piece = lands if lands == code else lands | PROMOTED_BIT
    if is_drop:
        if game.hand_count and game.supplies[code]:
            state.hands[game.supplies[code]] -= 1
    else:
        piece |= piece_at(game, before, origin) & ~CODE_FIELD
        replace(game, work, state, origin, 0)
    state.marked = 0
    if work.pending_top != first:
        pick_up(game, work, state, first)
    replace(game, work, state, target, piece)
    if work.pending_top != first:
        apply(game, work, state, first, target, True, depth)
    work.pending_top, work.heap_top = first, heap_top
    state.turn = 1 - side
    return victims, record


@rare
def _pass(game: GameData, work: Work, before: State, state: State, move: int) -> int:
    first, heap_top, record = work.pending_top, work.heap_top, record_of(game, move, game.size)
    game.aftermath(game, work, before, state, 1, record, first)
    state.marked = 0
    pick_up(game, work, state, first)
    apply(game, work, state, first, game.size, True, 1)
    work.pending_top, work.heap_top = first, heap_top
    state.turn = 1 - state.turn
    return record


def _through_stages(game: GameData, work: Work, before: State, state: State, record: int, depth: int) -> int:
    first, heap_top, inner = work.pending_top, work.heap_top, depth if depth else 1
    record = game.legs(game, work, before, state, depth, record | game.threat_flag if depth else record, 0)
    record = with_arrival(game, record) if record else 0
    if record & game.late_flag:
        push_arrivals(game, work, before, inner, record)
        if work.pending_top > first:
            lands = choose_arrival(game, work, state, target_of(game, record), mover_of(game, record), first)
            record = landing_as(game, record, lands)
        elif not depth:
            record = 0
    if record:
        record = game.stages(game, work, before, state, depth, record, 0)
    work.pending_top, work.heap_top = first, heap_top
    return record


def attempt(
    game: GameData, work: Work, before: State, state: State, move: int, choice: int, depth: Static
) -> tuple[Mask, int, int]:
    """Turn a copy of a state into the one in which a move is judged. With a `depth`, the move is only a threat.

    It gives the squares of the pieces captured; the move's record, or 0 if a stage left it no way on; and the
    next choice, or 0 if this was the last.
    """
    if game.has_stages and move & game.late_flag:
        move = landing_as(game, move, mover_of(game, move))
    victims: Mask = 0
    if is_pass(game, move):
        record = _pass(game, work, before, state, move)
    else:
        victims, record = _land(game, work, before, state, move, depth if depth else 1)
    if game.moves_enemy_pieces and not depth:
        state.turn = 1 - before.turn
    following = 0
    if game.has_stages:
        outer_choice, outer_scale, outer_next = work.choice, work.scale, work.next_choice
        work.choice, work.scale, work.next_choice = choice, 1, 0
        record = _through_stages(game, work, before, state, record, depth)
        following = work.next_choice
        work.choice, work.scale, work.next_choice = outer_choice, outer_scale, outer_next
    if not depth and (record or not game.has_stages):
        state.number += 1 - state.turn
        state.clock = 0 if game.resets_clock(game, work, before, state, 0, record, 0) else state.clock + 1
        if game.counter_count:
            _count(game, work, before, state, record)
    return victims, record, following


@inline
def make(
    game: GameData, work: Work, before: State, state: State, move: int, choice: int, depth: Static
) -> tuple[Mask, int, int]:
    """As `attempt`, for a legal move that is played: the turn then stays with a side that moves again."""
    victims, record, following = attempt(game, work, before, state, move, choice, depth)
    if game.repeats_turns and game.goes_again(game, work, before, state, 0, record, 0):
        state.turn, state.number = before.turn, before.number
    blame(work, before)
    return victims, record, following


def list_legs(game: GameData, work: Work, before: State, move: int, choice: int) -> None:
    """List the square where the mover stands after each further leg, and answer with the enemies that have gone."""
    state = before.clone()
    _, record = _land(game, work, before, state, landing_as(game, move, mover_of(game, move)), 1)
    work.choice, work.scale = choice, 1
    game.legs(game, work, before, state, 0, record, 1)
    work.answer = before.sides[state.turn] & ~state.sides[state.turn]


def _count(game: GameData, work: Work, before: State, state: State, record: int) -> None:
    """Every counter is read before any has changed."""
    read = state.clone()
    for counter in range(game.counter_count // 2):
        at = 2 * counter + 1 - state.turn
        if state.counters[at] < game.counter_limits[counter] and game.counts_up(
            game, work, before, read, 0, record, counter
        ):
            state.counters[at] += 1
