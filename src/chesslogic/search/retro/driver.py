"""Putting questions about last moves to the kernel."""

from collections.abc import Callable

from chesslogic.model.board import NOWHERE
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.searches import KernelSearch
from chesslogic.runtime.sessions import Session
from chesslogic.runtime.states import State
from chesslogic.search.retro.unmoves import ENTRIES


class RetroKernel(KernelSearch):
    may_draft = True  # Its calls are short, so most of the time is Python's anyway.

    def __init__(self, engine: Engine, native: bool | None = None) -> None:
        super().__init__(engine, native, ENTRIES)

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
        count = self._run(call)
        numbers: list[int] = self._local.session.listed(count)
        return numbers
