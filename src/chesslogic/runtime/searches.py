"""The kernel's long calls, which another thread can halt, and which move to machine code part-way."""

import threading
import time
from collections.abc import Callable
from typing import Any

from chesslogic.kernel.records import HALTED
from chesslogic.model import patience
from chesslogic.runtime.engine import COMPILING_SECONDS, Engine
from chesslogic.runtime.sessions import PythonSession, Session
from chesslogic.runtime.states import State

_WORTH_LOADING = 3
"""From this many plies, a search takes machine code at once if the cache has it."""


class Search:
    """`native` is True to insist on machine code, False to do without it, and None to let the work decide."""

    def __init__(self, engine: Engine, native: bool | None) -> None:
        self.engine, self.native = engine, native
        self.halted = False
        self._sessions: list[Session] = []
        self._local = threading.local()
        self._wanted = (0, False, 0)
        self._aims: dict[type, Any] = {}

    def halt(self) -> None:
        """Make every call, under way or to come, raise TimeoutError soon."""
        self.halted = True
        for session in self._sessions:
            session.halt()

    def perft(self, state: State, depth: int) -> int:
        return self._run(state, depth, lambda session: session.perft(state, depth)) if depth else 1

    def aim_at(self, play: int, mate: bool, table_bytes: int) -> None:
        """Set what `reaches` looks for, with a transposition table of at most this size."""
        self._wanted, self._aims = (play, mate, table_bytes), {}

    def reaches(self, state: State, plies: int) -> bool:
        """Whether the aim is reached within `plies`. With an even number left, its victim is to move."""

        def call(session: Session) -> int:
            aim = self._aims.get(type(session)) or self._aims.setdefault(
                type(session), session.aim(*self._wanted)
            )
            return session.reaches(state, aim, plies)

        return bool(self._run(state, plies, call))

    def _worked(self, seconds: float) -> None:
        self.engine.seconds_in_python += seconds

    def get_ready(self, plies: int) -> None:
        """Take up machine code now, if a search so deep should."""
        engine = self.engine
        if self.native or (
            self._may_switch()
            and (
                engine.seconds_in_python >= COMPILING_SECONDS
                or (plies >= _WORTH_LOADING and engine.was_built())
            )
        ):
            engine.go_native(insist=bool(self.native))

    def _may_switch(self) -> bool:
        return self.native is None and self.engine.may_go_native and self.engine.machine_code is None

    def _session(self, plies: int) -> Session:
        self.get_ready(plies)
        engine = self.engine
        is_native = self.native is not False and engine.machine_code is not None
        session: Session | None = getattr(self._local, "session", None)
        if session is None or session.status[0] or isinstance(session, PythonSession) == is_native:
            session = self._local.session = engine.new_session(is_native, self._worked)
            self._sessions.append(session)
        if isinstance(session, PythonSession):
            left = COMPILING_SECONDS - engine.seconds_in_python if self._may_switch() else float("inf")
            session.work.deadline = time.perf_counter() + left
        return session

    def _run(self, state: State, plies: int, call: Callable[[Session], int]) -> int:
        with patience.until(lambda: self.halted):
            while True:
                session = self._session(plies)
                patience.check()
                result = call(session)
                fault = session.status[0]
                if not fault:
                    return result
                if fault != HALTED or self.halted or not isinstance(session, PythonSession):
                    raise self.engine.error(fault)
