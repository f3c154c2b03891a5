"""Timing the methods that loops call, and switching them to machine code once that repays its cost."""

import sys
import threading
from collections.abc import Callable
from functools import wraps
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeVar

from chesslogic.formats.context import Context

if TYPE_CHECKING:
    from chesslogic.api.native.driver import Driver
    from chesslogic.runtime.engine import Engine

C = TypeVar("C", bound=type)
_LONGEST_CALL = 0.001
"""A longer one was most likely doing something that is done only once."""
_SECONDS_A_REPORT = 0.01
_HAS_KNOWN_OBJECTS = sys.implementation.name == "cpython" and object.__basicsize__ == 16
"""A build without the GIL has larger ones."""
_classes: dict[str, type] = {}
_definitions: dict[str, Callable[..., Any]] = {}
_quickest: dict[str, Callable[..., Any]] = {}
_in_class: dict[str, Callable[..., Any]] = {}
"""By class and method: the Python, the machine code once there is any, and what was last put in the class."""
_making, _unreported = threading.Lock(), 0.0


def with_native_methods(*names: str) -> Callable[[C], C]:
    """The class has `report(result, seconds)`, which passes the seconds on to `report` below."""

    def decorate(kind: C) -> C:
        _classes[kind.__name__] = kind
        for name in names if _HAS_KNOWN_OBJECTS else ():
            key = f"{kind.__name__}_{name}"
            _definitions[key] = _quickest[key] = _timed(getattr(kind, name))
            setattr(kind, name, _forwarding(getattr(kind, name), key))
        return kind

    return decorate


def _forwarding(method: Callable[..., Any], key: str) -> Callable[..., Any]:
    """One that was looked up before the switch, as in `map(rules.position, fens)`, gains from it too."""

    @wraps(method)
    def forwarding(self: Any, /, *arguments: Any, **options: Any) -> Any:
        return _quickest[key](self, *arguments, **options)

    _in_class[key] = forwarding
    return forwarding


def _install(key: str, method: Callable[..., Any]) -> None:
    """A method that a program has put in the place of ours stays."""
    owner, _, name = key.partition("_")
    _quickest[key] = method
    if vars(_classes[owner])[name] is _in_class[key]:
        setattr(_classes[owner], name, method)
        _in_class[key] = method


def _timed(method: Callable[..., Any]) -> Callable[..., Any]:
    """The call that fills a report is taken to stand for all in it, so that no engine is made just to be told."""

    @wraps(method)
    def timed(self: Any, *arguments: Any, **options: Any) -> Any:
        global _unreported
        started = perf_counter()
        result = method(self, *arguments, **options)
        _unreported += min(perf_counter() - started, _LONGEST_CALL)
        if _unreported > _SECONDS_A_REPORT:
            seconds, _unreported = _unreported, 0.0
            self.report(result, seconds)
        return result

    return timed


def report(context: Context, engine: "Engine", seconds: float, native: bool | None = None) -> None:
    """`native` is True to insist on machine code."""
    if engine.tiers.may_go_native and _HAS_KNOWN_OBJECTS:
        with _making:  # Machine code may be using one, so it is never replaced.
            engine.interface = engine.interface or Interface(context, engine)
        engine.interface.worked(seconds, native)


@with_native_methods()
class Interface:
    """An engine's side of the methods."""

    __slots__ = ("_code", "_context", "_driver", "_engine", "_lock", "_seconds", "address")

    def __init__(self, context: Context, engine: "Engine") -> None:
        self.address = 0
        """Of its `records.Native`, once that is ready."""
        self._context, self._engine, self._seconds, self._lock = context, engine, 0.0, threading.Lock()
        self._driver: Driver | None = None
        self._code: list[object] = []

    def worked(self, seconds: float, native: bool | None = None) -> None:
        from chesslogic.api.native.methods import ENTRIES

        tiers = self._engine.tiers
        self._seconds, tiers.search = self._seconds + seconds, ENTRIES
        tiers.choose(ENTRIES, native, self._seconds)
        with self._lock:
            if (code := tiers.codes.get(ENTRIES)) and code not in self._code:
                from chesslogic.api.native import driver

                self._code.append(code)
                driver.link(code, _classes, _definitions, _install)
                self._driver = self._driver or driver.Driver(self._context, self._engine, self.worked)
                self._driver.use(code)
                self.address = self._driver.address
