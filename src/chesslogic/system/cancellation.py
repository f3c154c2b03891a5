"""Letting slow set-up work, such as grounding and compiling, notice that its caller has given up."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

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
