"""The moves that masks can't decide: each is played on a copy of the state, and then judged."""

from chesslogic.kernel.attacks import in_check
from chesslogic.kernel.board import bit_or_none, lift, occupancy, royals_of
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.make import attempt
from chesslogic.kernel.move_encoding import (
    is_pass,
    landing_as,
    lands_of,
    mover_of,
    origin_of,
    record_of,
    target_of,
    way_of,
)
from chesslogic.kernel.move_list import choice_at, keep_move, list_move, push
from chesslogic.kernel.promotion import push_arrivals
from chesslogic.kernel.python_subset import Mask, bit, inline, popcount, rare, squares
from chesslogic.kernel.scratch import STACK_FULL, Work, fail
from chesslogic.kernel.state import State


@inline
def is_legal(game: GameData, work: Work, before: State, after: State, victims: Mask, record: int) -> bool:
    side = before.turn
    if work.unjudged_level == work.level + 1:
        return True
    if not game.own_legality:
        if victims and victims & (royals_of(game, before, 0) | royals_of(game, before, 1)):
            return False
        if popcount(royals_of(game, after, side)) < popcount(royals_of(game, before, side)):
            return False
        if in_check(game, work, after, side):
            return False
    return not (game.has_bans and game.bans(game, work, before, after, 0, record, 0))


@inline
def is_legal_at(game: GameData, work: Work, state: State, at: int) -> bool:
    """Judge a move that was listed legal or not."""
    after = state.clone()
    victims, record, _ = attempt(game, work, state, after, work.moves[at], choice_at(game, work, at), 0)
    return record != 0 and is_legal(game, work, state, after, victims, record)


def keep_legal(game: GameData, work: Work, state: State, first: int) -> None:
    """Judge the moves from `first` on, which were listed legal or not."""
    kept = first
    for at in range(first, work.listed):
        if is_legal_at(game, work, state, at):
            keep_move(game, work, at, kept)
            kept += 1
    work.listed = kept


def play_out(game: GameData, work: Work, state: State, move: int) -> None:
    """List a move once for each set of choices that no rule is against, and that has a result of its own."""
    choice, first, keys = 0, work.listed, work.pending_top
    hashed: Mask = 0
    may_repeat = False
    if game.chooses:
        work.tickets += 1
    ticket = work.tickets
    while True:
        after = state.clone()
        if game.chooses:
            work.ticket, work.siblings = ticket, 1
        victims, record, following = attempt(game, work, state, after, move, choice, 0)
        if game.chooses:
            work.ticket = 0
        if record and is_legal(game, work, state, after, victims, record):
            played = landing_as(game, move, lands_of(game, record)) if game.continues else move
            played = played & ~game.capture_flag | record & game.capture_flag
            list_move(game, work, played, choice)
            if game.chooses_freely:
                _list_siblings(game, work, played, choice)
            elif game.chooses and (choice or following):
                key = _outline(game, state, after, played)
                slot = bit(key % game.size)
                may_repeat = may_repeat or (hashed & slot != 0 and _is_pushed(work, keys, key))
                hashed |= slot
                push(game, work, key)
        if not game.chooses or not following or work.fault:
            break
        choice = following
    if game.chooses:
        work.pending_top = keys
        if work.listed > first + 1:
            work.has_namesakes = 1
            if may_repeat or (game.chooses_freely and choice):
                merge_duplicates(game, work, state, first)


@inline
def _outline(game: GameData, before: State, after: State, move: int) -> int:
    """A number that is the same for equal results of one move, and seldom for others. It is quicker than a hash."""
    changed = occupancy(game, before) ^ occupancy(game, after)
    ends = bit_or_none(game, origin_of(game, move)) | bit_or_none(game, target_of(game, move))
    key = 0
    for square in squares(changed | ends):
        key += (after.cells[square] + 1) * (square + 7) * (square + 31)
    return key * 1021 + lands_of(game, move)


def _list_siblings(game: GameData, work: Work, move: int, choice: int) -> None:
    first, step = work.listed - 1, work.sibling_step
    end = first + work.siblings
    if end > game.list_length:
        fail(work, STACK_FULL)
        return
    for at in range(first + 1, end):
        choice += step
        work.moves[at], work.choices[at] = move, choice
    work.listed = end


def _is_pushed(work: Work, first: int, key: int) -> bool:
    for at in range(first, work.pending_top):
        if work.pending[at] == key:
            return True
    return False


@inline
def _list_if_legal(game: GameData, work: Work, state: State, move: int, is_safe: bool) -> None:
    if is_safe:
        list_move(game, work, move, 0)
    else:
        play_out(game, work, state, move)


def list_arrivals(
    game: GameData, work: Work, state: State, move: int, is_safe: bool, may_promote: bool
) -> None:
    """A move once for each piece that may arrive by it. Where moves go on, that is settled as they are played."""
    if game.continues and (may_promote or not is_safe) and origin_of(game, move) != game.size:
        play_out(game, work, state, move if move & game.castling_flag else move | game.late_flag)
    elif not may_promote:
        _list_if_legal(game, work, state, move, is_safe)
    else:
        first, code = work.pending_top, mover_of(game, move)
        push_arrivals(game, work, state, 1, move)
        promotes_safely = is_safe and not game.must_play_promotions[code >> 1]
        for at in range(first, work.pending_top):
            lands = work.pending[at]
            is_sure = is_safe if lands == code else promotes_safely and not game.is_royal[lands >> 1]
            _list_if_legal(game, work, state, landing_as(game, move, lands), is_sure)
        work.pending_top = first


@rare
def unrestrained(game: GameData, work: Work, state: State, start: int, targets: Mask) -> Mask:
    """The targets of plain moves that no restraint keeps a piece from. `start` lands as the ways' own piece."""
    if not game.may_restrain(game, work, state, state, 1, start, 0):
        return targets
    lifted, origin = state.clone(), origin_of(game, start)
    if origin != game.size:
        lift(game, lifted, origin)
    takes = targets & (lifted.sides[0] | lifted.sides[1])
    if targets & ~takes and game.paralyses(game, work, state, lifted, 1, start, 0):
        targets = takes
    if takes and game.paralyses(game, work, state, lifted, 1, start | game.capture_flag, 0):
        targets &= ~takes
    if targets & ~takes and game.bars(game, work, state, lifted, 1, start, 0):
        targets &= takes | ~work.answer
    if targets & takes and game.bars(game, work, state, lifted, 1, start | game.capture_flag, 0):
        targets &= ~(takes & work.answer)
    if game.restrains_singly:
        for target in squares(targets if game.restrains_quiet_by_target else targets & takes):
            record = record_of(game, start | target, target if takes & bit(target) else game.size)
            if game.restrains(game, work, state, lifted, 1, record, 0):
                targets ^= bit(target)
    return targets


def _named(game: GameData, move: int) -> int:
    if is_pass(game, move):
        return 0
    return game.ways[way_of(game, move)].named if way_of(game, move) else target_of(game, move)


def identity(game: GameData, after: State, move: int, record: int) -> int:
    """A hash that is the same for the routes of one move: they have the same ends and the same result."""
    origin, end = origin_of(game, move), _named(game, move)
    if game.has_paths and origin != game.size and not move & game.castling_flag:
        end = record >> game.arrival_shift
    return after.fingerprint() ^ (lands_of(game, move) << 20 | origin << 10 | end)


@inline
def merge_duplicates(game: GameData, work: Work, state: State, first: int) -> None:
    """Merge one piece's routes. Where legs repeat, that waits for `select`, since every path is a name."""
    if not game.has_paths:
        merge_routes(game, work, state, first)


def _shared_square(game: GameData, move: int) -> Mask:
    """A square that all routes of a move have in common."""
    if game.has_paths and origin_of(game, move) != game.size:
        return bit(origin_of(game, move))
    return bit(_named(game, move))


@rare
def merge_routes(game: GameData, work: Work, state: State, first: int) -> None:
    """Of the routes from `first` on, keep the first of each move."""
    once: Mask = 0
    again: Mask = 0
    played: Mask = game.everywhere if game.borrows_or_overlooks or not game.has_paths else 0
    for at in range(first, work.listed):
        move = work.moves[at]
        here = _shared_square(game, move)
        again |= once & here
        once |= here
        if move & game.late_flag or way_of(game, move) or origin_of(game, move) == game.size:
            played |= here  # Plain moves that were never played out all differ.
    again &= played
    kept, keys = first, work.pending_top
    for at in range(first, work.listed):
        move, is_new = work.moves[at], True
        if again & _shared_square(game, move):
            after, work.has_namesakes = state.clone(), 1
            _, record, _ = attempt(game, work, state, after, move, choice_at(game, work, at), 0)
            key = identity(game, after, move, record)
            is_new = not _is_pushed(work, keys, key)
            push(game, work, key)
        if is_new:
            keep_move(game, work, at, kept)
            kept += 1
    work.listed, work.pending_top = kept, keys
