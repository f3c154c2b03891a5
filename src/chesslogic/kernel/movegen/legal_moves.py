"""The legal moves: those that no rule objects to, narrowed by the rules that select among them."""

from chesslogic.kernel.attacks import in_check
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.make import attempt
from chesslogic.kernel.move_encoding import move_of, record_of
from chesslogic.kernel.move_list import choice_at, keep_move, push
from chesslogic.kernel.movegen.generator import generate
from chesslogic.kernel.movegen.plain_moves import LISTING, SEEKING
from chesslogic.kernel.movegen.trial_moves import identity, merge_routes
from chesslogic.kernel.python_subset import Mask, Static, bit, inline, squares
from chesslogic.kernel.scratch import Work, blame
from chesslogic.kernel.state import State
from chesslogic.model.limits import MATE_LEVELS


def select(game: GameData, work: Work, state: State, mode: Static) -> int:
    """How many moves are legal, endings aside. With LISTING they are left on the list."""
    may_select = game.preferences > game.captures_first or game.exclusions > 0
    if not ((may_select and game.is_selective[state.turn]) or game.has_paths):
        count = generate(game, work, state, game.everywhere, True, mode) if game.captures_first else 0
        return count if count else generate(game, work, state, game.everywhere, False, mode)
    if game.prefers_by_piece:
        return _of_best_pieces(game, work, state, mode)
    first = work.listed
    list_routes(game, work, state, mode)
    if game.has_paths:
        merge_routes(game, work, state, first)
    blame(work, state)
    count = work.listed - first
    if mode != LISTING:
        work.listed = first
    return count


def _of_best_pieces(game: GameData, work: Work, state: State, mode: Static) -> int:
    """The pieces are tried from the highest score down, until some have a move."""
    left, count = state.sides[state.turn], 0
    while left and not count:
        best = 0
        among: Mask = 0
        for origin in squares(left):
            record = record_of(game, move_of(game, state.cells[origin], origin, 0), game.size)
            score = game.prefers(game, work, state, state, 0, record, 0)
            if not among or score > best:
                best, among = score, bit(origin)
            elif score == best:
                among |= bit(origin)
        count = generate(game, work, state, among, False, mode)
        left &= ~among
    return count


@inline
def list_routes(game: GameData, work: Work, state: State, mode: Static) -> None:
    """List what the rules that select leave. Where legs repeat, a move is there once for each of its paths."""
    first = work.listed
    generate(game, work, state, game.everywhere, False, LISTING)
    for exclusion in range(game.exclusions):
        _exclude(game, work, state, first, exclusion)
    may_differ = not game.prefers_only_captures
    for at in range(first, work.listed if game.prefers_only_captures else first):
        may_differ = may_differ or work.moves[at] & game.capture_flag != 0
    for preference in range(game.preferences if mode != SEEKING and may_differ else 0):
        _narrow(game, work, state, first, preference)


def _exclude(game: GameData, work: Work, state: State, first: int, exclusion: int) -> None:
    """If several moves are of some sort, none of them is kept."""
    flags, count, latest = work.pending_top, 0, 0
    for at in range(first, work.listed):
        after = state.clone()
        _, record, _ = attempt(game, work, state, after, work.moves[at], choice_at(game, work, at), 0)
        holds = game.excludes(game, work, state, after, 0, record, exclusion)
        push(game, work, holds)
        key = identity(game, after, work.moves[at], record) if holds else latest
        count, latest = count + (key != latest), key
    if count > 1 and not work.fault:
        kept = first
        for at in range(first, work.listed):
            if not work.pending[flags + at - first]:
                keep_move(game, work, at, kept)
                kept += 1
        work.listed = kept
    work.pending_top = flags


def _narrow(game: GameData, work: Work, state: State, first: int, preference: int) -> None:
    """Keep the moves that score highest."""
    kept, best = first, 0
    for at in range(first, work.listed):
        move = work.moves[at]
        if game.preferences_read:
            after = state.clone()
            _, record, _ = attempt(game, work, state, after, move, choice_at(game, work, at), 0)
            score = game.prefers(game, work, state, after, 0, record, preference)
        else:
            record = record_of(game, move, 0 if move & game.capture_flag else game.size)
            score = game.prefers(game, work, state, state, 0, record, preference)
        if kept == first or score > best:
            kept, best = first, score
        if score == best:
            keep_move(game, work, at, kept)
            kept += 1
    work.listed = kept


def is_stopped(game: GameData, work: Work, state: State) -> bool:
    """Whether an ending leaves no moves, other than for want of any."""
    return bool(game.stops(game, work, state, state, 0, 0, state.turn))


def can_move(game: GameData, work: Work, state: State) -> bool:
    if game.exclusions:
        return select(game, work, state, SEEKING) != 0
    return generate(game, work, state, game.everywhere, False, SEEKING) != 0


def is_stuck(game: GameData, work: Work, state: State, checked: bool, fully: bool) -> bool:
    """Mate if `checked`, else stalemate, as a rule asks it. At the last level, replies are judged without such rules."""
    if in_check(game, work, state, state.turn) != checked:
        return False
    level = work.level
    work.level = level + 1 if fully else MATE_LEVELS
    stuck = not can_move(game, work, state)
    work.level = level
    return stuck
