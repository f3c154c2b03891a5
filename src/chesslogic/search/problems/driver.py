"""Putting a stipulation's questions to the kernel's search."""

import threading
from typing import Any, NamedTuple

from chesslogic.kernel.entry_points import Entries
from chesslogic.model.errors import RuleError
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.records import AnyRecord, NativeRecord, PythonRecord
from chesslogic.runtime.searches import KernelSearch
from chesslogic.runtime.sessions import PythonSession, Session
from chesslogic.runtime.states import State
from chesslogic.search.problems.proof import decide
from chesslogic.search.problems.state import ENDLESS, FACTS_SHIFT, MOST_EXTRA_MOVES, OUTCOME, ProofState
from chesslogic.search.problems.steps import Step
from chesslogic.search.problems.tt import FEWEST_SLOTS, TranspositionTable

_SLOT_BYTES = {NativeRecord: 8, PythonRecord: 120}


class Outcome(NamedTuple):
    kind: int
    """FAILS, GOES_ON or ENDS."""
    state: State
    facts: int


class ProofSearch(KernelSearch):
    """`fields` are those of a `ProofState`."""

    ENTRIES: Entries = (decide,)

    def __init__(self, engine: Engine, native: bool | None, fields: dict[str, Any], table_bytes: int) -> None:
        super().__init__(engine, native, self.ENTRIES)
        self._fields, self._table_bytes = fields, table_bytes
        self._own: dict[Session, tuple[AnyRecord, AnyRecord]] = {}
        self._tables: dict[type, AnyRecord] = {}
        self._updates: list[dict[str, Any]] = []
        self._lock = threading.Lock()

    def forget(self) -> None:
        """Give the memory back now, so that the next problem's table does not come on top of this one's."""
        self._own.clear()
        self._tables.clear()

    def update(self, **fields: Any) -> None:
        """Set some fields of a part of the state, in their order, even while the search runs."""
        with self._lock:
            self._updates.append(fields)
            for proof, _ in self._own.values():
                proof.fill(**fields)

    def holds(self, state: State, step: Step, facts: int = 0) -> bool:
        """Whether the play works from a step, after a move with these facts."""
        return bool(self._run(self._decide, state, step.number, 0, facts))

    def outcome(self, state: State, move: EngineMove, step: Step) -> Outcome:
        found = self._run(self._decide, state, step.number, move.word, move.choice)
        return Outcome(found & OUTCOME, self._local.session.result(), found >> FACTS_SHIFT)

    def _decide(self, session: Session, state: State, *numbers: int) -> int:
        proof, tt = self.records(session)
        found = session.decide(state, proof.argument, tt.argument, *numbers)
        if found == ENDLESS:
            raise self._endless()
        return found

    def _endless(self) -> RuleError:
        cause = f"this rule lets sides move again over {MOST_EXTRA_MOVES} times in one line, so the search has no end"
        return RuleError(cause, self.engine.ruleset.rules_of("again")[0].span)

    def records(self, session: Session) -> tuple[AnyRecord, AnyRecord]:
        """A state of its own, and the table that it shares."""
        return self._own.get(session) or self._new_records(session)

    def _new_records(self, session: Session) -> tuple[AnyRecord, AnyRecord]:
        kind = PythonRecord if isinstance(session, PythonSession) else NativeRecord
        memory = self.engine.compiled.memory
        with self._lock:
            if kind not in self._tables:
                slots = max(FEWEST_SLOTS, 1 << (self._table_bytes // _SLOT_BYTES[kind]).bit_length() >> 1)
                self._tables[kind] = kind(memory, TranspositionTable, slots)
                self._tables[kind].fill(size=FEWEST_SLOTS, largest_size=slots)
            proof = kind(memory, ProofState)
            for fields in (self._fields, *self._updates):
                proof.fill(**fields)
            return self._own.setdefault(session, (proof, self._tables[kind]))
