"""Letting slow set-up work, such as grounding and compiling, notice that its caller has given up."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import TypeVar

from chesslogic.model.errors import TimeLimitError

T = TypeVar("T")
INCOMPLETE = "the time limit ended the search before it was complete"
_given_up: ContextVar[Callable[[], bool]] = ContextVar("given_up", default=bool)


@contextmanager
def until(given_up: Callable[[], bool]) -> Iterator[None]:
    """Within this, on this thread, `check` raises TimeoutError once `given_up` holds, or an outer one does."""
    outer = _given_up.get()
    token = _given_up.set(lambda: given_up() or outer())
    try:
        yield
    finally:
        _given_up.reset(token)


def check() -> None:
    if _given_up.get()():
        raise TimeoutError


@contextmanager
def before(deadline: float) -> Iterator[None]:
    """Work within this raises TimeLimitError once the wall clock has passed the deadline."""
    try:
        with until(lambda: time.time() > deadline):
            check()
            yield
    except TimeoutError:
        raise TimeLimitError(INCOMPLETE) from None


def timed(deadline: float, items: Iterable[T]) -> Iterator[T]:
    """The caller's own work, between items, is not to be cancelled."""
    rest = iter(items)
    while True:
        with before(deadline):
            following = list(islice(rest, 1))
        if not following:
            return
        yield following[0]
