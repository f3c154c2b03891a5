"""What each operation on plain values means."""

import math
import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from chesslogic.language.ops import Op
from chesslogic.model import limits
from chesslogic.model.board import FAR, Pair, View
from chesslogic.model.setup import CODE_FIELD

Pairs = tuple[Pair, ...]


class Undefined(Exception):
    """An operation has no value for these arguments. The evaluator adds the place."""


class PastLimit(Undefined):
    """A value is larger than a limit allows."""


def bounded(number: int) -> int:
    if abs(number) > limits.INTEGER:
        raise PastLimit(f"this number goes past the limit of {limits.INTEGER:,}")
    return number


def check_length(length: int) -> None:
    if length > limits.LIST_ITEMS:
        raise PastLimit(f"this list goes past the limit of {limits.LIST_ITEMS:,} items")


def _nonzero(divisor: int) -> int:
    if divisor == 0:
        raise Undefined("this divides by zero")
    return divisor


def _scale(n: int, pair: Pair) -> Pair:
    x, y = n * pair[0], n * pair[1]
    bounded(abs(x) | abs(y))
    return x, y


def _range(low: int, high: int) -> tuple[int, ...]:
    check_length(high - low + 1)
    return tuple(range(low, high + 1))


def _rectangle(a: Pair, b: Pair) -> tuple[Pair, ...]:
    files, ranks = (range(min(ends), max(ends) + 1) for ends in zip(a, b, strict=True))
    check_length(len(files) * len(ranks))
    return tuple((file, rank) for rank in ranks for file in files)


def _index(items: tuple[Any, ...], at: int) -> Any:
    if not 0 <= at < len(items):
        raise Undefined(f"there is no item {at} among {len(items)}; indexes start at 0")
    return items[at]


def _extreme(pick: Callable[[tuple[int, ...]], int]) -> Callable[[tuple[int, ...]], int]:
    def extreme(items: tuple[int, ...]) -> int:
        if not items:
            raise Undefined("an empty list has no least or greatest item")
        return pick(items)

    return extreme


@lru_cache(maxsize=1024)
def _symmetric(x: int, y: int) -> tuple[Pair, ...]:
    steps = ((a * p, b * q) for p, q in ((x, y), (y, x)) for a in (1, -1) for b in (1, -1))
    return tuple(dict.fromkeys(steps))


def _between(a: Pair, b: Pair) -> tuple[Pair, ...]:
    dx, dy = b[0] - a[0], b[1] - a[1]
    steps = 1 if (-FAR, -FAR) in (a, b) else math.gcd(dx, dy)  # No line leads to a torus's `nowhere`.
    check_length(steps)
    return tuple([(a[0] + k * dx // steps, a[1] + k * dy // steps) for k in range(1, steps)])


def linked(view: View, starts: Pairs, among: Pairs, steps: Pairs) -> Pairs:
    """The squares of `among` that chains of steps within it reach from `starts`, in White's order."""
    index = view.index
    left = {index[pair] for pair in among if pair in index}
    found: list[int] = []
    waiting = list(starts)
    while waiting:
        if (square := index.get(waiting.pop())) in left:
            left.remove(square)
            found.append(square)
            x, y = view.pairs[square]
            waiting += ((x + dx, y + dy) for dx, dy in steps)
    return tuple(view.pairs[square] for square in sorted(found))


TOTAL: dict[str, Callable[..., Any]] = {
    Op.ADD: operator.add,
    Op.SUB: operator.sub,
    Op.EQ: operator.eq,
    Op.NE: operator.ne,
    Op.LT: operator.lt,
    Op.LE: operator.le,
    Op.GT: operator.gt,
    Op.GE: operator.ge,
    Op.NOT: operator.not_,
    Op.IN: lambda item, items: item in items,
    Op.PAIR: lambda x, y: (x, y),
    Op.PAIR_ADD: lambda a, b: (a[0] + b[0], a[1] + b[1]),
    Op.PAIR_SUB: lambda a, b: (a[0] - b[0], a[1] - b[1]),
    Op.DX: lambda a, b: a[0] - b[0],
    Op.DY: lambda a, b: a[1] - b[1],
    Op.ABS: abs,
    Op.SIGN: lambda n: (n > 0) - (n < 0),
    Op.GCD: math.gcd,
    Op.MIN_OF: min,
    Op.MAX_OF: max,
    Op.LEN: len,
    Op.KIND_OF: lambda piece: (piece & CODE_FIELD) >> 1,
    Op.SYMMETRIC: _symmetric,
    Op.TUPLE: lambda *items: items,
}
"""The operations that always have a value."""

PARTIAL: dict[str, Callable[..., Any]] = {
    Op.MUL: lambda a, b: bounded(a * b),
    Op.DIV: lambda a, b: a // _nonzero(b),
    Op.MOD: lambda a, b: a % _nonzero(b),
    Op.SCALE: _scale,
    Op.SCALED: lambda pair, n: _scale(n, pair),
    Op.PAIR_DIV: lambda pair, n: (pair[0] // _nonzero(n), pair[1] // n),
    Op.INDEX: _index,
    Op.MIN: _extreme(min),
    Op.MAX: _extreme(max),
}
"""Those that may raise Undefined."""

LISTING: dict[str, Callable[..., tuple[Any, ...]]] = {
    Op.ITEMS: lambda *items: items,
    Op.JOIN: operator.add,
    Op.RANGE: _range,
    Op.RECTANGLE: _rectangle,
    Op.BETWEEN: _between,
}
"""Those that make a list, whose length counts against the budgets."""
