"""The kernel's long calls, which another thread can halt, and which move to machine code part-way."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from chesslogic.kernel.entry_points import Entries
from chesslogic.kernel.perft import perft
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.sessions import Session
from chesslogic.runtime.states import State
from chesslogic.runtime.tiers import COMPILING_SECONDS, LOADING_SECONDS, NATIVE_SPEED, Tier
from chesslogic.system import cancellation
from chesslogic.system.stack import stack_for
from chesslogic.system.workers.threads import spread

if TYPE_CHECKING:
    from chesslogic.runtime.llvm.session import MachineCode

T = TypeVar("T")
R = TypeVar("R")
_BRIEF_PLIES = 2
"""A deeper search is sure to repay loading machine code."""
_SECONDS_A_POSITION = 0.00005
_MOST_AHEAD = 15
"""The work to come is never taken to be more than so many times what is done."""


class KernelSearch:
    """`native` is True to insist on machine code, False to do without it, and None to let the work decide."""

    def __init__(self, engine: Engine, native: bool | None, entries: Entries = (perft,)) -> None:
        self.engine, self.native, self._tiers = engine, native, engine.tiers
        self.entries = engine.tiers.search = entries
        self.halted = False
        self._sessions: dict[Session, object] = {}
        """Each with its machine code, if it has any."""
        self._running: dict[Session, float] = {}
        """When each call under way began."""
        self._outgrown: set[Session] = set()
        self._local = threading.local()
        self._work_expected, self._done, self._items = 0.0, 0, 0
        self._searched_before, self._lines_before = 0.0, 0
        """As they were when the items were begun."""

    def halt(self) -> None:
        """Make every call, under way or to come, raise TimeoutError soon."""
        self.halted = True
        for session in list(self._sessions):
            session.halt()

    def perft(self, state: State, depth: int) -> int:
        return self._run(lambda session: session.perft(state, depth)) if depth else 1

    def expect(self, plies: int, lines: int = 0) -> Tier:
        """Get ready for a search so deep, in which the sides that seek a move have so many lines to try."""
        return self.expect_positions(plies, lines << min(plies, 60))

    def expect_positions(self, plies: int, positions: int) -> Tier:
        """A guess may earn a draft, and no more."""
        guess = min(min(positions, 1 << 60) * _SECONDS_A_POSITION, COMPILING_SECONDS)
        self._work_expected = max(guess, LOADING_SECONDS * (plies > _BRIEF_PLIES))
        return self._tier()

    def in_threads(
        self, call: Callable[[T], R], items: Sequence[T], jobs: int, is_deep: bool = False
    ) -> Iterator[R]:
        """The results, in order. Meanwhile this thread halts any call that deserves a quicker tier."""

        def until_halted(item: T) -> R:
            with cancellation.until(lambda: self.halted), stack_for(is_deep):
                result = call(item)
            self._done += 1
            return result

        self._done, self._items = 0, len(items)
        self._searched_before, self._lines_before = self._tiers.searched, self._tiers.slow_lines(self.entries)
        return spread(until_halted, items, jobs, self.halt, self._review)

    def _clock(self) -> float:
        """Processor time, without grounding, which no tier speeds up."""
        return time.process_time() - self.engine.compiled.seconds_grounding

    def _work_of(self, session: Session, began: float) -> float:
        return (self._clock() - began) * (NATIVE_SPEED if self._sessions[session] else 1)

    def _work(self) -> float:
        asked = max(0, self._tiers.seconds_in_python - self.engine.compiled.seconds_grounding)
        running = sum(self._work_of(*call) for call in list(self._running.items()))
        searched = self._tiers.searched + running
        guess = min(asked + searched + self._ahead(searched - self._searched_before), COMPILING_SECONDS)
        return max(self._work_expected, asked + searched, guess)

    def _lines_ahead(self) -> float:
        return self._ahead(self._tiers.slow_lines(self.entries) - self._lines_before)

    def _ahead(self, taken: float) -> float:
        """What the other items will take, by what the first have taken. Those are about twice as slow as the rest."""
        return max(0, taken) * min((self._items - self._done) / (self._done + 1) / 2, _MOST_AHEAD)

    def _tier(self) -> Tier:
        return self._tiers.choose(self.entries, self.native, self._work(), self._lines_ahead())

    def _review(self) -> None:
        """The best code is too little quicker to be worth starting a call again for."""
        if self.native is not None:
            return
        tiers, work = self._tiers, self._work()
        deserved, current = (
            tiers.deserved(self.entries, work, self._lines_ahead()),
            tiers.current(self.entries),
        )
        if deserved is Tier.OPTIMISED and current is Tier.MIDDLE:
            self._tier()
        elif deserved or current < Tier.OPTIMISED:
            self._work_expected, code = work, tiers.codes.get(self.entries)
            for session, its_code in list(self._sessions.items()):
                if deserved or its_code is not code:
                    self._outgrown.add(session)
                    session.halt()

    def _session(self) -> Session:
        session: Session | None = getattr(self._local, "session", None)
        if session and not session.status[0] and self._sessions[session] is self._code():
            return session
        self._tier()
        code = self._code()
        session = self._local.session = code.session() if code else self._tiers.session(self.entries, False)
        self._sessions[session] = code
        return session

    def _code(self) -> "MachineCode | None":
        return None if self.native is False else self._tiers.codes.get(self.entries)

    def _run(self, call: Callable[..., int], *arguments: object) -> int:
        """A call that is halted while the search is not has outgrown its tier, and starts again."""
        while True:
            session = self._session()
            if self.halted:
                raise TimeoutError
            self._running[session] = self._clock()
            try:
                result = call(session, *arguments)
            finally:
                self._tiers.searched += self._work_of(session, self._running.pop(session)) * (
                    self.native is None
                )
            if not session.status[0]:
                return result
            error = self.engine.error(session.status[0], session)
            if type(error) is not TimeoutError or session not in self._outgrown:
                raise error
            cancellation.check()
