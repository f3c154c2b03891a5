"""What a move does besides moving its piece and taking its victims."""

from typing import NamedTuple

from chesslogic.formats.fen.pieces import NEUTRAL_BIT
from chesslogic.model.board import NOWHERE
from chesslogic.model.setup import CODE_FIELD, PROMOTED_BIT, Setup
from chesslogic.model.ways import Action
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.states import State


class SquareChange(NamedTuple):
    move: str
    target: int
    square: int
    piece: int
    """What the move leaves on the square."""


def landed(before: Setup, action: Action) -> int:
    """The mover, with its attributes, as a plain move leaves it."""
    mover = before.piece_on(action.origin)
    return mover & ~CODE_FIELD | action.lands & ~bool(mover & NEUTRAL_BIT)


def side_effects(engine: Engine, state: State, move: EngineMove) -> list[SquareChange]:
    before, after, action = engine.setup(state), engine.setup(engine.make(state, move)), move.action
    changes = changed_squares(action, before, after, engine.victims(state, move))
    return [SquareChange(move.uci(), action.path[-1], square, piece) for square, piece in changes.items()]


def changed_squares(action: Action, before: Setup, after: Setup, victims: int) -> dict[int, int]:
    """The squares that don't hold what a plain move would leave, with what they do hold."""
    vacated = victims | 1 << action.origin
    plain = [0 if vacated >> square & 1 else before.piece_on(square) for square in range(len(before.cells))]
    partner = 0
    if action.partner != NOWHERE:
        partner, plain[action.partner] = before.piece_on(action.partner), 0
    plain[action.path[-1]] = landed(before, action)
    return {
        square: piece
        for square, expected in enumerate(plain)
        if ((piece := after.piece_on(square)) ^ expected) & ~(PROMOTED_BIT * bool(after.cells[square]))
        and not (partner and piece == partner)
    }
