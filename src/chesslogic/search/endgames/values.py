"""What tables say of a position and of its moves."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from chesslogic.runtime.engine import Engine
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.states import State
from chesslogic.search.endgames.records import LOSS, PLY, WIN

_OPPOSITES = {"win": "loss", "loss": "win"}


class Value(NamedTuple):
    """What best play comes to."""

    result: str
    """`"win"`, `"draw"` or `"loss"`, for the side to move."""
    plies: int | None
    """To the end of the game; None for a draw."""

    def __str__(self) -> str:
        if self.plies is None:
            return self.result
        return f"{self.result} in {self.plies} {'ply' if self.plies == 1 else 'plies'}"


DRAWN = Value("draw", None)


def value_of(entry: int) -> Value:
    return DRAWN if entry < LOSS else Value("win" if entry & WIN - LOSS else "loss", (entry - LOSS) // PLY)


def _rank(value: Value) -> tuple[int, int]:
    """The best comes first."""
    return (1, 0) if value.plies is None else (0, value.plies) if value.result == "win" else (2, -value.plies)


class Values(NamedTuple):
    """The values of an engine's states."""

    engine: Engine
    entry: Callable[[State], int]

    def of(self, state: State) -> Value:
        return value_of(self.entry(state))

    def _moves(self, state: State) -> Iterator[tuple[EngineMove, Value]]:
        engine = self.engine
        # A tally that the tables ignore may have ended the game, and they play on.
        moves = engine.unopposed(state) if self.of(state).plies else engine.legal(state)
        for move in sorted(moves, key=str):
            result, plies = self.of(after := engine.make(state, move))
            keeps_turn = after[engine.turn_at] == state[engine.turn_at]
            yield (
                move,
                DRAWN if plies is None else Value(result if keeps_turn else _OPPOSITES[result], plies + 1),
            )

    def moves(self, state: State) -> list[tuple[EngineMove, Value]]:
        """The legal moves, best first, each with its value for the mover. There are none once the game is won."""
        return (
            [] if self.of(state).plies == 0 else sorted(self._moves(state), key=lambda item: _rank(item[1]))
        )

    def line(self, state: State) -> Iterator[EngineMove]:
        while (wanted := self.of(state)).plies:
            move = next(move for move, value in self._moves(state) if value == wanted)
            yield move
            state = self.engine.make(state, move)
