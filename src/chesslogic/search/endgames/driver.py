"""Calling the passes: in Python or as machine code, on one thread or several, until they are done or halted."""

from collections.abc import Callable, Generator, Sequence
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from chesslogic.kernel.python_subset import Record
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.records import AnyRecord, NativeRecord, PythonRecord
from chesslogic.runtime.sessions import Session
from chesslogic.runtime.states import State
from chesslogic.runtime.tiers import COMPILING_SECONDS, Tier
from chesslogic.search.endgames import (
    audit,
    backward,
    first_pass,
    inspection,
    inverted_ways,
    numbering,
    quiet_moves,
    way_hashes,
)
from chesslogic.system import cancellation
from chesslogic.system.stack import stack_for
from chesslogic.system.workers.threads import spread

T = TypeVar("T")
ENTRIES = (
    *(numbering.start_tables, numbering.add_table, numbering.list_table, numbering.copy_reversed),
    *(way_hashes.has_symmetric_ways, inverted_ways.invert_ways, quiet_moves.mark_legal),
    *(first_pass.survey, first_pass.open_rows, first_pass.seed, first_pass.open_extras),
    *(backward.take_back_moves, backward.follow_edges, backward.close_entries),
    *(inspection.probe, inspection.census, inspection.find_entry, inspection.next_material),
    *(audit.audit_rows, audit.audit_extras),
)
_SECONDS_A_NODE = 0.00005
"""In Python, which is how tiers count work."""
_LEAST_SAMPLE, _AMPLE_SAMPLE = 20_000, 1_000_000
"""It shows which functions are hot after the first so many nodes of whole tables, or the second of any work."""


class Driver:
    """A pass takes an `empty` board unless it is given another state, and records that `record` has made."""

    def __init__(self, engine: Engine, empty: State, jobs: int, native: bool | None) -> None:
        self.engine, self.empty, self.jobs, self._native = engine, empty, jobs, native
        self.is_native = engine.tiers.choose(ENTRIES, native, COMPILING_SECONDS) > Tier.PYTHON
        self.on_progress: Callable[[float], None] = lambda share: None
        self._idle, self._busy, self._is_halted = SimpleQueue[Session](), set[Session](), False
        self._done, self._ahead, self._lines_before = 0.0, 0.0, engine.tiers.slow_lines(ENTRIES)

    def record(self, shape: type[Record], length: int) -> AnyRecord:
        return (NativeRecord if self.is_native else PythonRecord)(self.engine.compiled.memory, shape, length)

    def ask(
        self, entry: str, *arguments: Any, state: State | None = None, read: Callable[[int, Session], T]
    ) -> T:
        """Sessions outlast the threads that use them, since each has a memo that is slow to fill."""
        idle = self._idle
        try:
            session = idle.get_nowait()
        except Empty:
            session = self.engine.tiers.session(ENTRIES, self.is_native)
        self._busy.add(session)
        try:
            if self._is_halted:
                raise TimeoutError
            passed = (getattr(argument, "argument", argument) for argument in arguments)
            answer = getattr(session, entry)(state or self.empty, *passed)
        finally:
            self._busy.discard(session)
        if session.status[0]:
            raise self.engine.error(session.status[0], session)
        result = read(answer, session)
        idle.put(session)
        return result

    def call(self, entry: str, *arguments: Any, state: State | None = None) -> int:
        return self.ask(entry, *arguments, state=state, read=lambda answer, _: answer)

    def attempt(self, entry: str, *arguments: Any, state: State | None = None) -> tuple[int, State]:
        """An answer and, if it is negative, the position that stopped the pass."""
        return self.ask(
            entry, *arguments, state=state, read=lambda n, session: (n, session.result() if n < 0 else b"")
        )

    def _halt(self) -> None:
        self._is_halted = True
        for session in list(self._busy):
            session.halt()

    def interruptibly(self, work: Callable[[], T]) -> T:
        """On a thread of its own, since machine code doesn't notice Ctrl-C."""

        def run(_: None) -> T:
            with cancellation.until(lambda: self._is_halted), stack_for(self.engine.ruleset.is_deep):
                return work()

        try:
            (result,) = spread(run, [None], 1, self._halt)
        except BaseException:
            self._is_halted, self._idle = False, SimpleQueue()
            raise
        return result

    def each(self, work: Callable[[T], int], tasks: Sequence[T]) -> Generator[int, None, None]:
        """The tasks are shared among the jobs. If one fails, or this is closed early, all the work is halted."""
        yield from (
            map(work, tasks)
            if self.jobs == 1 or len(tasks) == 1
            else spread(work, tasks, self.jobs, self._halt)
        )

    def expect(self, nodes: float) -> None:
        """Say how much work is ahead."""
        self._ahead = nodes

    def advance(self, nodes: float, ends_table: bool = False) -> None:
        """Say how much more is done, and take up the machine code that the rest deserves."""
        self._done, self._ahead = self._done + nodes, max(0, self._ahead - nodes)
        self.on_progress(self._done / max(1, self._done + self._ahead))
        tiers = self.engine.tiers
        if self.is_native and self._done >= (_LEAST_SAMPLE if ends_table else _AMPLE_SAMPLE):
            code, work = tiers.codes[ENTRIES], (self._done + self._ahead) * _SECONDS_A_NODE
            lines = tiers.slow_lines(ENTRIES) - self._lines_before
            tiers.choose(ENTRIES, self._native, work, lines * self._ahead / self._done)
            if tiers.codes[ENTRIES] is not code:
                self._idle, self._lines_before = SimpleQueue(), 0
