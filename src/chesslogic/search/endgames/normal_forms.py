"""Normal forms of values: a number is a linear form, and what has no order is a set. Equal forms mean equal values."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from chesslogic.language.ops import Op

Form = Any
Names = dict[str, Form]
Items = list[tuple[tuple[Form, ...], Form]]
"""A list: each item after the unknowns and the conditions that it depends on."""


class Sum(NamedTuple):
    """A number, as a constant and multiples of unknowns."""

    constant: int
    terms: frozenset[tuple[Form, int]] = frozenset()


class Point(NamedTuple):
    x: Sum
    y: Sum


def unknown(name: Form) -> Sum:
    return Sum(0, frozenset([(name, 1)]))


def added(*parts: tuple[int, Sum]) -> Sum:
    terms = Counter[Form]()
    for factor, part in parts:
        for name, times in part.terms:
            terms[name] += factor * times
    constant = sum(factor * part.constant for factor, part in parts)
    return Sum(constant, frozenset(term for term in terms.items() if term[1]))


def parity(number: Sum) -> Sum:
    """It is what tells the colours of squares apart, which a mirror may exchange."""
    odd = frozenset(name for name, times in number.terms if times % 2)
    rest = unknown((Op.MOD, odd)) if odd else Sum(0)
    return added((1, Sum(1)), (-1, rest)) if number.constant % 2 else rest


def unsigned(number: Sum) -> Form:
    return frozenset([number, added((-1, number))])


def joined(parts: Iterable[Form], every: bool) -> Form:
    left: set[Form] = set()
    for part in parts:
        if part is (not every):
            return part
        left |= (
            set() if part is every else part[1] if isinstance(part, tuple) and part[0] is every else {part}
        )
    return every if not left else left.pop() if len(left) == 1 else (every, frozenset(left))


def denied(truth: Form) -> Form:
    return not truth if isinstance(truth, bool) else (Op.NOT, truth)


def bag(items: Iterable[Form]) -> Form:
    return frozenset(Counter(items).items())


def unordered(items: Items) -> Form:
    return bag((frozenset(given), item) for given, item in items)
