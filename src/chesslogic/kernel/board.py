"""Reading and changing the squares of a state."""

from chesslogic.kernel.moves import fail
from chesslogic.kernel.records import HALTED, Game, State, Work
from chesslogic.kernel.subset import Mask, bit, inline, rare


def royals_of(game: Game, state: State, side: int) -> Mask:
    found: Mask = 0
    for kind in game.royal_kinds:
        found |= state.pieces[2 * kind + side]
    return found


def bit_or_none(game: Game, square: int) -> Mask:
    return 0 if square == game.size else bit(square)


@rare
def fill_table(game: Game, work: Work, code: int, origin: int) -> None:
    """An error in Python can't pass through machine code, so it shows as a table that is still unfilled."""
    game.ground(work, code, origin)
    if not (game.ready_in_hand[code] != 0 if origin == game.size else game.ready[code] & bit(origin) != 0):
        fail(work, HALTED)


@inline
def lift(state: State, square: int) -> None:
    """Empty a square. Its flags are left as they are."""
    code = state.cells[square]
    if code:
        here = bit(square)
        state.pieces[code] ^= here
        state.sides[code & 1] ^= here
        state.cells[square] = 0


@inline
def place(game: Game, work: Work, state: State, square: int, code: int) -> None:
    """Put a piece on an empty square, and see that its table is filled."""
    here = bit(square)
    state.pieces[code] |= here
    state.sides[code & 1] |= here
    state.cells[square] = code
    if not game.ready[code] & here:
        fill_table(game, work, code, square)


def pass_turn(state: State) -> None:
    state.number += state.turn
    state.turn = 1 - state.turn
    state.marked = 0
    state.clock += 1
