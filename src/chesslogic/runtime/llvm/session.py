"""One thread's way into the kernel, run as machine code."""

import threading
from ctypes import CFUNCTYPE, c_char_p, c_int64, c_void_p
from functools import partial
from typing import Any

from chesslogic.compiler.game import CompiledGame
from chesslogic.kernel.entry_points import ENTRIES, Entries
from chesslogic.kernel.scratch import HALTED, Work
from chesslogic.runtime.llvm.machine import Library
from chesslogic.runtime.llvm.object_code import Tier
from chesslogic.runtime.records import NativeRecord, address
from chesslogic.runtime.sessions import Session, with_choices
from chesslogic.runtime.states import State

_Ground = CFUNCTYPE(None, c_void_p, c_int64, c_int64)


class MachineCode:
    """A game's kernel, loaded and linked to its tables."""

    def __init__(self, compiled: CompiledGame, code: bytes, search: Entries, tier: Tier) -> None:
        self.compiled, self.tier, self._library = compiled, tier, Library(code)
        self.address = self._library.address
        weights = self.address("weights")
        self.weights = (c_int64 * c_int64.from_address(weights).value).from_address(weights + 8)
        """For each function that is long enough to count, the lines that it has run; -1 if it is optimised."""
        self.tables = address(compiled.storage.block)
        self.raised = threading.local()
        """Its `error` is what grounding raised on this thread, which can't pass through machine code."""
        self._callback = _Ground(self._ground)
        self._library.function("link_ground", None, _Ground)(self._callback)
        self.entries = {entry.__name__: self._entry(entry) for entry in ENTRIES + search}

    def session(self) -> "NativeSession":
        return NativeSession(self)

    def _entry(self, entry: Any) -> Any:
        kinds = list(entry.__annotations__.values())[3:-1]
        more = [c_int64 if kind in (int, bool) else c_void_p for kind in kinds]
        return self._library.function(entry.__name__, c_int64, c_void_p, c_void_p, c_char_p, *more)

    def _ground(self, work: int, code: int, origin: int) -> None:
        try:
            if not c_int64.from_address(work).value:
                self.compiled.fill(code, origin)
        except BaseException as error:  # The kernel finds the table unfilled, and halts.
            self.raised.error = error


class NativeSession(Session):
    status: memoryview

    def __init__(self, code: MachineCode) -> None:
        self._code = code  # Its functions last only as long as it does.
        work = NativeRecord(code.compiled.memory, Work)
        self.work, self._block = work, work.block
        self.status, self._moves = work.words("fault"), work.words("moves")
        self._choices = work.words("choices") if code.compiled.game.chooses else None
        self._result, self._answer = work.span("result"), work.span("answer")
        for name, function in code.entries.items():
            setattr(self, name, partial(function, code.tables, work.argument))

    def listed(self, count: int) -> list[int]:
        words = self._moves[:count].tolist()
        return words if self._choices is None else with_choices(words, self._choices[:count])

    def result(self) -> State:
        return self._block[self._result]

    def answer(self) -> int:
        return int.from_bytes(self._block[self._answer], "little")

    def blamed(self) -> State | None:
        return self.result() if self.work.words("blamed")[0] else None

    def halt(self) -> None:
        self.status[0] = HALTED
