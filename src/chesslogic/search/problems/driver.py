"""Putting a stipulation's questions to the kernel's search."""

import threading
from typing import Any

from chesslogic.model.errors import RuleError
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.records import AnyRecord, NativeRecord, PythonRecord
from chesslogic.runtime.searches import KernelSearch
from chesslogic.runtime.sessions import PythonSession, Session
from chesslogic.runtime.states import State
from chesslogic.search.problems.proof import decide
from chesslogic.search.problems.state import ENDLESS, MOST_EXTRA_MOVES, PlyGoal, ProofState
from chesslogic.search.problems.tt import FEWEST_SLOTS, TranspositionTable

_SLOT_BYTES = {NativeRecord: 8, PythonRecord: 120}


class ProofSearch(KernelSearch):
    """`fields` are those of a `ProofState`."""

    def __init__(self, engine: Engine, native: bool | None, fields: dict[str, Any], table_bytes: int) -> None:
        super().__init__(engine, native, (decide,))
        self.steps: list[PlyGoal] = fields["steps"]
        self._fields, self._table_bytes = fields, table_bytes
        self._own: dict[Session, tuple[AnyRecord, AnyRecord]] = {}
        self._tables: dict[type, AnyRecord] = {}
        self._lock = threading.Lock()

    def set_steps(self, steps: list[PlyGoal]) -> None:
        """Only between questions."""
        self.steps = self._fields["steps"] = steps
        for proof, _ in self._own.values():
            proof.fill(steps=steps)

    def forget(self) -> None:
        """Give the memory back now, so that the next problem's table does not come on top of this one's."""
        self._own.clear()
        self._tables.clear()

    def reaches(self, state: State, plies: int) -> bool:
        """Whether the play works from the step with `plies` left."""
        return bool(self._run(self._decide, state, plies, 0, 0))

    def can_end(self, state: State) -> bool:
        """Whether the side to move can reach the goal at once."""
        return self.reaches(state, 0)

    def outcome(self, state: State, move: EngineMove, plies: int) -> tuple[int, State]:
        """FAILS, GOES_ON or ENDS, and the position in which the next step would begin."""
        found = self._run(self._decide, state, plies, move.word, move.choice)
        return found, self._local.session.result()

    def _decide(self, session: Session, state: State, *numbers: int) -> int:
        proof, tt = self._own.get(session) or self._own.setdefault(session, self._records(session))
        found = session.decide(state, proof.argument, tt.argument, *numbers)
        if found == ENDLESS:
            cause = f"this rule lets sides move again over {MOST_EXTRA_MOVES} times in one line, so the search has no end"
            raise RuleError(cause, self.engine.ruleset.rules_of("again")[0].span)
        return found

    def _records(self, session: Session) -> tuple[AnyRecord, AnyRecord]:
        """A state of its own, and the table that it shares."""
        kind = PythonRecord if isinstance(session, PythonSession) else NativeRecord
        memory = self.engine.compiled.memory
        with self._lock:
            if kind not in self._tables:
                slots = max(FEWEST_SLOTS, 1 << (self._table_bytes // _SLOT_BYTES[kind]).bit_length() >> 1)
                self._tables[kind] = kind(memory, TranspositionTable, slots)
                self._tables[kind].fill(size=FEWEST_SLOTS, largest_size=slots)
        proof = kind(memory, ProofState)
        proof.fill(**self._fields)
        return proof, self._tables[kind]
