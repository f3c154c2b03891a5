"""What the subset gains from addresses. But for `record_at`, that is only for machine code."""

from typing import Annotated, cast

from chesslogic.kernel.python_subset import Byte, F, R, Record, record

ANY_LENGTH = 1 << 30


@record
class Words(Record):
    at: Annotated[list[int], ANY_LENGTH]


@record
class Bytes(Record):
    at: Annotated[list[Byte], ANY_LENGTH]


def record_at(shape: type[R], address: int) -> R:
    """Run as Python, a record is its own address."""
    return cast(R, address)


def call_at(address: int, *numbers: int) -> int:
    raise NotImplementedError


def linked(function: F) -> F:
    """Have a function without parameters give a number that Python stores when the code is loaded."""
    function.__dict__["placement"] = "linked"
    return function
