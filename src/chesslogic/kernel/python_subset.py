"""The subset of Python in which the kernel is written, and its primitives as Python runs them.

A value is a whole number of 64 bits, a truth value, a `Mask` of squares, a record, or an array in a
record. There is `if`, `while`, calls by position, and `for` over `range`, `squares`, a constant tuple or a
generator that neither returns nor assigns to its parameters; no exceptions, text or heap.
`and` and `or` give truth values. The complement of a mask has no upper end
in Python, so it is narrowed with `&` before it is counted, walked or tested.

`runtime.llvm` translates the same source to machine code, and refuses anything else.
"""

from collections.abc import Callable
from typing import Annotated, Any, Self, TypeVar, dataclass_transform

from chesslogic.model import limits
from chesslogic.model.board import bits

Mask = Annotated[int, "mask"]
Code = Annotated[int, "code"]
"""Stored in one byte where a game's codes allow, else in two."""
Byte = Annotated[int, "byte"]
Short = Annotated[int, "short"]
Index = Annotated[int, "index"]
"""Stored in four bytes. Like the two above, it is never negative."""
Static = Annotated[int, "static"]
"""A parameter for whose constant values the translator makes separate functions."""

F = TypeVar("F", bound=Callable[..., Any])
R = TypeVar("R", bound="Record")
_MOST_MASKS_KEPT = 50_000


class Record:
    """Named fields. An array is `Annotated[list[T], name]`, where `name` is its length or the game's constant for that."""

    __slots__: tuple[str, ...] = ()

    def clone(self) -> Self:
        """A copy that lasts until the calling function returns."""
        raise NotImplementedError

    def fingerprint(self) -> int:
        """A hash of 64 bits, which differs between the two ways of running."""
        return hash(repr([getattr(self, name) for name in self.__slots__]))

    def assign(self, other: Self) -> None:
        copy = other.clone()
        for name in self.__slots__:
            setattr(self, name, getattr(copy, name))


def fields_of(shape: type[Record]) -> dict[str, Any]:
    """The annotation of each field, inherited ones first."""
    parts = (part for part in shape.__mro__[::-1] if part not in (Record, object))
    return {name: kind for part in parts for name, kind in part.__annotations__.items()}


def _are_equal(a: Record, b: object) -> bool:
    return type(a) is type(b) and all(getattr(a, name) == getattr(b, name) for name in a.__slots__)


@dataclass_transform()
def record(shape: type[R]) -> type[R]:
    """Give a record slots, a constructor and equality. `dataclass` would add a sixth to a short script's time."""
    names = tuple(shape.__annotations__)
    members = {
        key: value for key, value in vars(shape).items() if key not in (*names, "__dict__", "__weakref__")
    }
    parameters = (f"{name}={getattr(shape, name)}" if hasattr(shape, name) else name for name in names)
    exec(
        f"def __init__(self, {', '.join(parameters)}): {'; '.join(f'self.{n} = {n}' for n in names)}",
        {},
        members,
    )
    return type(
        shape.__name__,
        shape.__bases__,
        members | {"__slots__": names, "__eq__": _are_equal, "__annotations__": shape.__annotations__},
    )


def inline(function: F) -> F:
    """Have the translator write a function out at each call."""
    function.__dict__["placement"] = "alwaysinline"
    return function


def outside(function: F) -> F:
    """Have machine code call a function in Python, rather than translate it."""
    function.__dict__["placement"] = "outside"
    return function


def rare(function: F) -> F:
    """Have the translator keep a function out of its callers' hot loops."""
    function.__dict__["placement"] = "noinline"
    return function


class _Squares(dict[int, tuple[int, ...]]):
    def __missing__(self, mask: int) -> tuple[int, ...]:
        if len(self) > _MOST_MASKS_KEPT:
            self.clear()
        found = self[mask] = tuple(bits(mask))
        return found


squares: Callable[[int], tuple[int, ...]] = _Squares().__getitem__
"""The squares of a mask, lowest first."""
bit: Callable[[int], int] = tuple(1 << square for square in range(limits.BOARD_SIDE**2)).__getitem__
"""The mask of one square of the board."""
popcount: Callable[[int], int] = int.bit_count


def shifted(mask: int, by: int) -> int:
    """A mask of the board's squares, moved up by a constant number of squares, or down if that is negative."""
    return mask << by if by >= 0 else mask >> -by


def prefetch(items: list[int], at: int) -> None:
    """Have the processor begin to fetch an item that will soon be read."""


def gather(mask: int, chosen: int) -> int:
    """An offset that differs for each `mask & chosen`.

    In machine code it is below `2 ** popcount(chosen)`. Python's arrays are sparse, so here it need only
    stay clear of the offsets that it is added to.
    """
    return (mask & chosen) << 32
