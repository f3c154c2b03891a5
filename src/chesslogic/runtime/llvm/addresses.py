"""What the subset gains where it is only ever machine code, and so has addresses."""

from chesslogic.kernel.python_subset import F, R


def record_at(record: type[R], address: int) -> R:
    raise NotImplementedError


def call_at(address: int, *numbers: int) -> int:
    raise NotImplementedError


def linked(function: F) -> F:
    """Have a function without parameters give a number that Python stores when the code is loaded."""
    function.__dict__["placement"] = "linked"
    return function
