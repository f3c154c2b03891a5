"""One thread's way into the kernel, run as Python. `llvm.session` has the other way."""

import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

from chesslogic.kernel.entry_points import ENTRIES, Entries
from chesslogic.kernel.memory_layout import blank
from chesslogic.kernel.scratch import HALTED, Work
from chesslogic.runtime.moves import CHOICE_SHIFT
from chesslogic.runtime.states import State, States
from chesslogic.system.stack import deep_stack


class Session(Protocol):
    """It has each of `kernel.entry_points.ENTRIES` and its search's entries, as a function of a packed state and numbers."""

    status: Sequence[int]
    """After a call, its item 0 is the fault. A session that has had one is of no more use."""

    if TYPE_CHECKING:

        def __getattr__(self, entry: str) -> Callable[..., int]:
            raise AttributeError(entry)

    def listed(self, count: int) -> list[int]: ...

    def result(self) -> State: ...

    def answer(self) -> int: ...

    def blamed(self) -> State | None:
        """The position in which the fault arose, if the kernel noted one."""

    def halt(self) -> None:
        """Make the call under way return soon. It may come from another thread."""


def with_choices(words: Iterable[int], choices: Iterable[int]) -> list[int]:
    return [word | choice << CHOICE_SHIFT for word, choice in zip(words, choices, strict=True)]


class PythonSession(Session):
    status: Sequence[int] = (0,)

    def __init__(
        self, states: States, on_work: Callable[[float], None] | None = None, search: Entries = ()
    ) -> None:
        self._states, self._on_work, self._is_deep = states, on_work, states.piece_set.is_deep
        self._last = (bytes(states.size), states.unpack(bytes(states.size)))
        self.work: Work = blank(states.memory.layout(Work))
        self.work.scale, self.work.result = 1, self._last[1].clone()
        for entry in ENTRIES + search:
            setattr(self, entry.__name__, partial(self._call, entry))

    def _call(self, entry: Callable[..., int], state: State, *arguments: Any) -> int:
        started, work = time.thread_time(), self.work
        if state is not self._last[0]:
            self._last = (state, self._states.unpack(state))
        # An exception, such as Ctrl-C, may have left the stacks anyhow.
        work.listed = work.pending_top = work.heap_top = work.level = work.calls = work.ticket = 0
        work.unjudged_level = 0
        try:
            if self._is_deep:
                with deep_stack():
                    result = entry(self._states.game, work, self._last[1], *arguments)
            else:
                result = entry(self._states.game, work, self._last[1], *arguments)
        finally:
            self.status = (work.fault,)
        if self._on_work:
            self._on_work(time.thread_time() - started)
        return result

    def listed(self, count: int) -> list[int]:
        words = list(map(self.work.moves.__getitem__, range(count)))
        if not self._states.game.chooses:
            return words
        return with_choices(words, map(self.work.choices.__getitem__, range(count)))

    def result(self) -> State:
        self._last = (self._states.pack(self.work.result), self.work.result.clone())
        return self._last[0]

    def answer(self) -> int:
        return self.work.answer

    def blamed(self) -> State | None:
        return self.result() if self.work.blamed else None

    def halt(self) -> None:
        self.work.fault, self.status = HALTED, (HALTED,)
