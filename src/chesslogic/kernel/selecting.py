"""The legal moves: those that no rule objects to, narrowed by the preferences."""

from chesslogic.kernel.attacks import in_check
from chesslogic.kernel.generating import COUNTING, LISTING, SEEKING, generate
from chesslogic.kernel.making import make
from chesslogic.kernel.records import Game, State, Work
from chesslogic.kernel.subset import Static


def select(game: Game, work: Work, state: State, mode: Static) -> int:
    """How many moves are legal, endings aside. With LISTING they are left on the list."""
    if game.preferences == game.captures_first:
        count = generate(game, work, state, game.everywhere, True, mode) if game.captures_first else 0
        return count if count else generate(game, work, state, game.everywhere, False, mode)
    first = work.listed
    generate(game, work, state, game.everywhere, False, LISTING)
    for preference in range(game.preferences):
        _narrow(game, work, state, first, preference)
    count = work.listed - first
    if mode == COUNTING:
        work.listed = first
    return count


def _narrow(game: Game, work: Work, state: State, first: int, preference: int) -> None:
    """Keep the moves that score highest."""
    kept, best = first, 0
    for at in range(first, work.listed):
        move = work.moves[at]
        if game.preferences_read:
            after = state.clone()
            make(game, work, after, move)
            score = game.prefers(game, work, after, 0, move, preference)
        else:
            score = game.prefers(game, work, state, 0, move, preference)
        if kept == first or score > best:
            kept, best = first, score
        if score == best:
            work.moves[kept] = move
            kept += 1
    work.listed = kept


def is_stopped(game: Game, work: Work, state: State) -> bool:
    """Whether an ending leaves no moves, other than for want of any."""
    return bool(game.stops(game, work, state, 0, 0, state.turn))


def can_move(game: Game, work: Work, state: State) -> bool:
    return generate(game, work, state, game.everywhere, False, SEEKING) != 0


def is_stuck(game: Game, work: Work, state: State, checked: bool) -> bool:
    """Mate if `checked`, else stalemate, as a rule asks it: the replies are judged without such rules."""
    if in_check(game, work, state, state.turn) != checked:
        return False
    nested, work.nested = work.nested, 1
    stuck = not can_move(game, work, state)
    work.nested = nested
    return stuck
