"""Whose ways a piece moves by and from where, and which pieces are not there for it.

A *move source* is one number: a code, the square that its ways start from, the one target that it is limited to (or
none), and its modes.
"""

from chesslogic.kernel.board import ensure_table, occupancy
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.move_encoding import mover_of, origin_of
from chesslogic.kernel.move_list import push
from chesslogic.kernel.python_subset import Mask, bit, inline, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.model.setup import FIRST_KIND, STAND_IN

QUIET, TAKING, CASTLING = 1 << 30, 1 << 31, 1 << 32
ALL_MODES = QUIET | TAKING | CASTLING
_FIELD = 1023


def move_source_of(game: GameData, code: int, start: int, modes: int) -> int:
    return code | start << 10 | game.size << 20 | modes


def lender_of(source: int) -> int:
    return source & _FIELD


def start_of(source: int) -> int:
    return source >> 10 & _FIELD


def goals_of(game: GameData, source: int) -> Mask:
    return game.everywhere if source >> 20 & _FIELD == game.size else bit(source >> 20 & _FIELD)


def borrow(game: GameData, work: Work, lifted: State, code: int, start: int, goal: int, modes: int) -> None:
    """Push a source, if it names a piece and an empty square. `goal` is -1 for any target."""
    if 2 * FIRST_KIND <= code < game.code_count and start != game.size and goal != game.size:
        if not occupancy(game, lifted) & bit(start):
            ensure_table(game, work, code, start)
            push(game, work, code | start << 10 | (game.size if goal < 0 else goal) << 20 | modes)


def serving_goals(game: GameData, lifted: State, victim: int) -> Mask:
    """The goals with which a source might capture the victim, where landing on a piece captures that one alone."""
    return game.everywhere if victim == game.size else bit(victim) | ~(lifted.sides[0] | lifted.sides[1])


def push_move_sources(
    game: GameData, work: Work, before: State, lifted: State, depth: int, move: int, victim: int
) -> None:
    """Those that a piece borrows, and then what is left of its own. With a victim, others may be left out."""
    heap_top = work.heap_top
    lost = game.borrowings(game, work, before, lifted, depth, move, victim)
    work.heap_top = heap_top
    push(game, work, move_source_of(game, mover_of(game, move), origin_of(game, move), ALL_MODES & ~lost))


@inline
def overlooked(game: GameData, work: Work, before: State, lifted: State, depth: int, move: int) -> Mask:
    """The pieces that are not there for the mover."""
    game.overlooked(game, work, before, lifted, depth, move, 0)
    return work.answer


@inline
def lift_all(game: GameData, state: State, pieces: Mask) -> None:
    for square in squares(pieces):
        state.cells[square] = 0
    for kind in game.kinds:
        state.pieces[2 * kind] &= ~pieces
        state.pieces[2 * kind + 1] &= ~pieces
    for side in range(2):
        state.pieces[2 * STAND_IN + side] &= ~pieces
        state.sides[side] &= ~pieces


def hide(game: GameData, work: Work, before: State, lifted: State, depth: int, move: int) -> None:
    """Take up the pieces that the mover overlooks."""
    lift_all(game, lifted, overlooked(game, work, before, lifted, depth, move))
