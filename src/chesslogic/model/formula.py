"""Ground formulas: what is left of a condition once its geometry is solved.

A *code set* is a set of cell codes as a bit mask, where bit 0 is the empty cell; `~code_set` is its
complement. Counts stay counts, since expanding them is exponential.

Normal form, kept by the constructors below: no part is a constant, no `and` holds an `and` nor an
`or` an `or`, a test of one square reads "1 of 1", and tests of the same code set are merged.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

VACANT = 1
OCCUPIED = ~VACANT
MANY = 8
"""With more parts than this, a formula is long."""


class Cells(NamedTuple):
    """Between `low` and `high` squares of `mask` hold something of `code_set`."""

    code_set: int
    mask: int
    low: int
    high: int


class Tally(NamedTuple):
    """Between `low` and `high` of the parts hold. `and` and `or` are the two common cases."""

    parts: "tuple[Formula, ...]"
    low: int
    high: int

    @property
    def is_and(self) -> bool:
        return self.low == len(self.parts)

    @property
    def is_or(self) -> bool:
        return self.low == 1 and self.high == len(self.parts)


class Atom(NamedTuple):
    """A fact that is more than the contents of squares, or its denial.

    name: `unmoved`, `promoted` or `marked` (square a); `attacked` (square a, by side b); `attacks`
    (from a to b); `hand` (at least b of code a); `counter` (counter a is at least b); `check` (side
    a); `stuck` (the side to move has no move); `unknown` (only a whole position can tell).
    """

    name: str
    a: int = 0
    b: int = 0
    holds: bool = True


Formula = bool | Cells | Tally | Atom
UNKNOWN = Atom("unknown")


def cells(code_set: int, mask: int, low: int, high: int) -> Formula:
    size = mask.bit_count()
    low, high = max(low, 0), min(high, size)
    if code_set in (0, -1):
        return low <= (size if code_set else 0) <= high
    if low > high or (low == 0 and high == size):
        return low <= high
    if low == 0:
        return Cells(~code_set, mask, size - high, size)
    return Cells(code_set, mask, low, high)


def holds_one_of(square: int, code_set: int) -> Formula:
    return Cells(code_set, 1 << square, 1, 1) if code_set not in (0, -1) else bool(code_set)


def negate(formula: Formula) -> Formula:
    match formula:
        case bool():
            return not formula
        case Atom():
            return formula._replace(holds=not formula.holds)
        case Cells(code_set, mask, low, high):
            fewer, more = cells(code_set, mask, 0, low - 1), cells(code_set, mask, high + 1, mask.bit_count())
            return any_of([fewer, more])
        case Tally(parts, low, high):
            if low == len(parts):
                return any_of(map(negate, parts))
            if low == 1 and high == len(parts):
                return all_of(map(negate, parts))
            return any_of([tally(parts, 0, low - 1), tally(parts, high + 1, len(parts))])


def denial(formula: Formula) -> Formula:
    """Like `negate`, but a long formula stays whole, so that the ways which share it share the work."""
    is_long = isinstance(formula, Tally) and len(formula.parts) > MANY
    return Tally((formula,), 0, 0) if is_long else negate(formula)


def conjuncts(formula: Formula) -> tuple[Formula, ...]:
    if isinstance(formula, Tally) and formula.is_and:
        return formula.parts
    return () if formula is True else (formula,)


def all_of(parts: Iterable[Formula]) -> Formula:
    return _join(parts, every=True)


def any_of(parts: Iterable[Formula]) -> Formula:
    return _join(parts, every=False)


def _join(parts: Iterable[Formula], every: bool) -> Formula:
    """`and` if `every`, else `or`. It reads no further than the part that decides it."""
    found = []
    for part in parts:
        if type(part) is not bool:
            found.append(part)
        elif part is not every:
            return part
    if len(found) <= 1:
        return found[0] if found else every
    groups = (p.parts if isinstance(p, Tally) and (p.is_and if every else p.is_or) else [p] for p in found)
    kept = {part: None for group in groups for part in group}
    by_mask: dict[int, int] = {}
    by_code_set: dict[int, int] = {}
    rest: list[Formula] = []
    for part in kept:
        if not isinstance(part, Cells):
            rest.append(part)
        elif (size := part.mask.bit_count()) == 1:
            code_set = by_mask.get(part.mask, part.code_set)
            by_mask[part.mask] = code_set & part.code_set if every else code_set | part.code_set
        elif part.high == size and part.low == (size if every else 1):
            by_code_set[part.code_set] = by_code_set.get(part.code_set, 0) | part.mask
        else:
            rest.append(part)
    for mask, code_set in by_mask.items():
        if code_set == (0 if every else -1):
            return not every
        by_code_set[code_set] = by_code_set.get(code_set, 0) | mask
    merged: list[Formula] = [
        Cells(code_set, mask, mask.bit_count() if every else 1, mask.bit_count())
        for code_set, mask in by_code_set.items()
    ]
    merged += rest
    return merged[0] if len(merged) == 1 else Tally(tuple(merged), len(merged) if every else 1, len(merged))


def tally(parts: Iterable[Formula], low: int, high: int) -> Formula:
    open_parts = []
    for part in parts:
        if part is True:
            low, high = low - 1, high - 1
        elif part is not False:
            open_parts.append(part)
    size = len(open_parts)
    low, high = max(low, 0), min(high, size)
    if low > high or (low == 0 and high == size):
        return low <= high
    if low == size:
        return all_of(open_parts)
    if high == 0:
        return denial(open_parts[0]) if size == 1 else all_of(map(negate, open_parts))
    if low == 1 and high == size:
        return any_of(open_parts)
    singles = [part for part in open_parts if isinstance(part, Cells) and part.mask.bit_count() == 1]
    if len({part.mask for part in singles}) == size and len({part.code_set for part in singles}) == 1:
        return cells(singles[0].code_set, sum(part.mask for part in singles), low, high)
    return Tally(tuple(open_parts), low, high)


def assume(formula: Formula, square: int, code: int) -> Formula:
    """The formula once `square` is known to hold `code`. Atoms are left as they are."""
    if isinstance(formula, Cells):
        if not formula.mask >> square & 1:
            return formula
        hit = formula.code_set >> code & 1
        return cells(formula.code_set, formula.mask ^ 1 << square, formula.low - hit, formula.high - hit)
    if isinstance(formula, Tally):
        parts = tuple(assume(part, square, code) for part in formula.parts)
        return formula if parts == formula.parts else tally(parts, formula.low, formula.high)
    return formula


def leaves(formula: Formula) -> Iterator[Cells | Atom]:
    if isinstance(formula, Tally):
        for part in formula.parts:
            yield from leaves(part)
    elif not isinstance(formula, bool):
        yield formula


def squares_read(formula: Formula) -> int:
    """The squares whose contents can change the formula's value; -1, all of them, with an atom."""
    if isinstance(formula, Cells):
        return formula.mask
    mask = 0
    for leaf in leaves(formula):
        mask |= leaf.mask if isinstance(leaf, Cells) else -1
    return mask


def reads_occupancy_only(formula: Formula) -> bool:
    if isinstance(formula, bool | Cells):
        return isinstance(formula, bool) or formula.code_set in (VACANT, OCCUPIED)
    return all(isinstance(leaf, Cells) and leaf.code_set in (VACANT, OCCUPIED) for leaf in leaves(formula))
