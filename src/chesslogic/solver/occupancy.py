"""The conditions that masks can hold: which squares are empty, how many are occupied, which are flagged."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import reduce
from math import prod
from operator import or_
from typing import NamedTuple

from chesslogic.language.core import Node
from chesslogic.language.ops import Op
from chesslogic.model.board import mask_of
from chesslogic.solver.evaluator import Env, Evaluator, Walk

ORIGIN = "@origin"
"""The env's key for the square that the mover has been lifted from."""
MOST_ALTERNATIVES = 8
_NEVER = MOST_ALTERNATIVES + 1
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_DENIED = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}


class Headcount(NamedTuple):
    """From `low` to `high` of the squares are occupied. One that counts twice is in two of the masks."""

    masks: tuple[int, ...]
    low: int
    high: int


class Needs(NamedTuple):
    clear: int = 0
    counts: tuple[Headcount, ...] = ()
    marked: int = 0
    unmoved: int = 0

    def __and__(self, other: "Needs") -> "Needs":
        clear, counts, marked, unmoved = other
        return Needs(self.clear | clear, self.counts + counts, self.marked | marked, self.unmoved | unmoved)

    @property
    def counted(self) -> int:
        return reduce(or_, (count.masks[0] for count in self.counts)) if self.counts else 0

    def are_met(self, occupied: int) -> bool:
        """As far as which squares are occupied can say."""
        totals = (
            (low, sum((mask & occupied).bit_count() for mask in masks), high)
            for masks, low, high in self.counts
        )
        return not self.clear & occupied and all(low <= total <= high for low, total, high in totals)

    def given_piece_on(self, square: int) -> "Needs | None":
        """What is left once a square is known to be occupied; None if it then can't hold."""
        here = 1 << square
        if self.clear & here:
            return None
        if not self.counts:
            return self
        left = [self._replace(counts=())]
        for masks, low, high in self.counts:
            times = sum(mask & here != 0 for mask in masks)
            left = both(left, _headcount([mask & ~here for mask in masks], low - times, high - times))
        return left[0] if left else None


Alternatives = list[Needs]
NOTHING = Needs()


def both(first: Alternatives, second: Alternatives) -> Alternatives:
    return [a & b for a in first for b in second]


def _headcount(masks: list[int], low: int, high: int) -> Alternatives:
    most = sum(mask.bit_count() for mask in masks)
    low, high = max(low, 0), min(high, most)
    if low > high or (low == 0 and high == most):
        return [NOTHING] * (low <= high)
    return [Needs(masks[0]) if high == 0 else Needs(0, (Headcount(tuple(filter(None, masks)), low, high),))]


def _literal(node: Node, wanted: bool = True) -> tuple[Node, bool] | None:
    """A test of one square's occupancy, and the value that it must have."""
    core = node.core
    if core.op == Op.NOT:
        return _literal(core.args[0], not wanted)
    return (core, wanted) if core.op in (Op.EMPTY, Op.OCCUPIED) and not core.args[0].reads else None


def _counted(node: Node, wanted: bool) -> tuple[Node, tuple[Node, bool], str, Node] | None:
    """A comparison as a count of squares, its test of each, a relation, and a number that geometry gives."""
    for at, relation in ((0, node.op), (1, _MIRRORED[node.op])):
        count, number = node.args[at].core, node.args[1 - at]
        is_fixed = count.op == Op.COUNT and not number.reads and _has_fixed_steps(count)
        if is_fixed and (literal := _literal(count.args[0])):
            return count, literal, relation if wanted else _DENIED[relation], number
    return None


def _has_fixed_steps(loop: Node) -> bool:
    return not any(step.reads for step in loop.args[1:])


def width(node: Node, wanted: bool = True) -> int:
    """How many alternatives a condition may need; more than MOST_ALTERNATIVES if masks can't hold it."""
    core = node.core
    op, args = core.op, core.args
    if not core.reads or _literal(core):
        return 1
    if op in (Op.MARKED, Op.UNMOVED):
        return 1 if wanted and not args[0].reads else _NEVER
    if op == Op.NOT:
        return width(args[0], not wanted)
    if op == Op.CHOICE and not args[0].reads:
        return max(width(args[1], wanted), width(args[2], wanted))
    if op in (Op.AND, Op.OR):
        widths = [width(arg, wanted) for arg in args if arg.reads]
        return min(_NEVER, prod(widths) if (op == Op.AND) == wanted else sum(widths))
    if op in (Op.ALL, Op.ANY) and _has_fixed_steps(core):
        every = (op == Op.ALL) == wanted
        return 1 if (width(args[0], wanted) == 1 if every else _literal(args[0])) else _NEVER
    if op in _MIRRORED and (counted := _counted(core, wanted)):
        return 2 if counted[2] == "!=" else 1
    return _NEVER


class NeedsFinder:
    """Turns a condition of small `width` into a function from the bindings to its alternatives."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator, self.index = evaluator, evaluator.view.index

    def compile(self, node: Node, wanted: bool = True) -> Callable[[Env], Alternatives]:
        core = node.core
        op, args = core.op, core.args
        if not core.reads:
            test = self.evaluator.compile(core)
            return lambda env: [NOTHING] * (test(env) == wanted)
        if literal := _literal(core, wanted):
            return self._tally(literal, lambda env: iter((True,)), lambda env, total: [(1, 1)])
        match op:
            case Op.MARKED | Op.UNMOVED:
                square, mask = self.evaluator.compile(args[0]), self.evaluator.view.mask
                if op == Op.MARKED:
                    return lambda env: [Needs(marked=here)] if (here := mask([square(env)])) else []
                return lambda env: [Needs(unmoved=here)] if (here := mask([square(env)])) else []
            case Op.NOT:
                return self.compile(args[0], not wanted)
            case Op.CHOICE:
                test, arms = self.evaluator.compile(args[0]), [self.compile(arm, wanted) for arm in args[1:]]
                return lambda env: arms[not test(env)](env)
            case Op.AND | Op.OR:
                parts = [self.compile(arg, wanted) for arg in args]
                join = all_of if (op == Op.AND) == wanted else _any_of
                return lambda env: join(part(env) for part in parts)
            case Op.ALL | Op.ANY:
                return self._loop(core, wanted)
        return self._comparison(core, wanted)

    def _loop(self, loop: Node, wanted: bool) -> Callable[[Env], Alternatives]:
        body, every = loop.args[0], (loop.op == Op.ALL) == wanted
        walk = self.evaluator.walk(loop.args[1:], body)
        if literal := _literal(body, wanted):
            return self._tally(literal, walk, lambda env, total: [(total if every else 1, total)])
        each = self.compile(body, wanted)
        return lambda env: all_of(each(env) for _ in walk(env))

    def _comparison(self, node: Node, wanted: bool) -> Callable[[Env], Alternatives]:
        counted = _counted(node, wanted)
        assert counted is not None
        count, literal, relation, bound = counted
        number = self.evaluator.compile(bound)

        def ranges(env: Env, total: int) -> list[tuple[int, int]]:
            n = number(env)
            if relation == "!=":
                return [(0, n - 1), (n + 1, total)]
            low = {">": n + 1, ">=": n, "==": n}.get(relation, 0)
            return [(low, {"<": n - 1, "<=": n, "==": n}.get(relation, total))]

        return self._tally(literal, self.evaluator.walk(count.args[1:], count.args[0]), ranges)

    def _tally(
        self, literal: tuple[Node, bool], walk: Walk, ranges: Callable[[Env, int], list[tuple[int, int]]]
    ) -> Callable[[Env], Alternatives]:
        """That the number of a loop's squares which pass a test lies in one of some ranges."""
        (test, wanted), index = literal, self.index
        square, wants_piece = self.evaluator.compile(test.args[0]), (test.op == Op.OCCUPIED) == wanted

        def tally(env: Env) -> Alternatives:
            found = [index.get(square(env)) for _ in walk(env)]
            open_ = [at for at in found if at is not None and at != env[ORIGIN]]
            # Off the board both tests are false, and the lifted mover's square is empty.
            passed = found.count(None) * (not wanted) + found.count(env[ORIGIN]) * (not wants_piece)
            masks = [mask_of(open_)]
            if masks[0].bit_count() < len(open_):
                times = Counter(open_)
                masks = [mask_of(at for at in times if times[at] > n) for n in range(max(times.values()))]
            alternatives = []
            for low, high in ranges(env, len(found)):
                low, high = low - passed, high - passed
                occupied = (low, high) if wants_piece else (len(open_) - high, len(open_) - low)
                alternatives += _headcount(masks, *occupied)
            return alternatives

        return tally


def all_of(parts: Iterator[Alternatives]) -> Alternatives:
    """It reads no further than a part that can't hold."""
    found = next(parts, [NOTHING])
    while found and (part := next(parts, None)) is not None:
        found = both(found, part)
    return found


def _any_of(parts: Iterator[Alternatives]) -> Alternatives:
    found: Alternatives = []
    for part in parts:
        if NOTHING in part:
            return [NOTHING]
        found += part
    return found
