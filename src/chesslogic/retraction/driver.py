"""Putting questions about last moves to the kernel."""

from collections.abc import Callable
from itertools import count

from chesslogic.model.board import NOWHERE
from chesslogic.retraction.unmoves import ENTRIES
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.searches import KernelSearch
from chesslogic.runtime.sessions import Session
from chesslogic.runtime.states import State

_CALLS_A_REVIEW = 16


class RetroKernel(KernelSearch):
    """Its calls are many and short, so it is between them that a quicker tier is taken up."""

    def __init__(self, engine: Engine, native: bool | None = None) -> None:
        super().__init__(engine, native, ENTRIES)
        self._calls = count()

    def unmoves(self, state: State, flags: int) -> list[int]:
        return self._listed(lambda session: session.unmoves(state, flags))

    def moves_between(self, state: State, origin: int, target: int) -> list[EngineMove]:
        """The legal moves with these ends, unless the waiting side is in check."""
        ends = [self.engine.game.size if square == NOWHERE else square for square in (origin, target)]
        return [
            self.engine.moves[n] for n in self._listed(lambda session: session.moves_between(state, *ends))
        ]

    def play(self, state: State, move: EngineMove) -> tuple[int, State]:
        """The squares of a move's victims, and its result."""
        self._run(lambda session: session.play(state, move.word, move.choice))
        return self._local.session.answer(), self._local.session.result()

    def _listed(self, call: Callable[[Session], int]) -> list[int]:
        if next(self._calls) % _CALLS_A_REVIEW == 0:
            self._tier()
        length = self._run(call)
        numbers: list[int] = self._local.session.listed(length)
        return numbers
