"""Finding squares for pieces so that a ground formula may hold, with python-constraint.

The variables are the pieces in the order that they are placed, and a value is a *spot*: a piece on a
square, numbered `kind_index * size + square`. One constraint narrows the next variable after each
choice. It uses three things that the formula implies, all sound whatever is placed later:

- conflicts, pairs of spots that can't both be taken, which bound how many more pieces can fit;
- covers, sets of spots of which at least one must be taken;
- the rest of the formula, evaluated in three values: true, false, and not yet known.

A spot that was tried at some step is barred from that step's later branches, so each set of spots
comes once and like pieces are interchangeable.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, reduce
from itertools import product
from math import prod
from operator import or_
from random import Random
from typing import Any, NamedTuple

from constraint import Constraint

from chesslogic.model.board import bits, mask_of
from chesslogic.model.formula import VACANT, Cells, Formula, Tally, conjuncts, leaves, negate
from chesslogic.solver.constraints import satisfying
from chesslogic.system import cancellation

Verdict = Callable[[int, int], bool | None]
"""A formula's value, given the spots taken and those still open."""
_MOST_TERMS = 200


class Group(NamedTuple):
    """Placements that differ only by the square of the last piece."""

    placed: tuple[tuple[int, int], ...]
    """The square and the code of each other piece."""
    code: int
    squares: int


class _Partial(NamedTuple):
    taken: int
    open: int
    left: tuple[int, ...]
    covers: list[int]
    branches: int


class Placer(Constraint):  # type: ignore[misc]
    def __init__(self, size: int, counts: dict[int, int], spots: int, formula: Formula) -> None:
        """`counts` is how many of each code to place, and `spots` where they may stand."""
        self.size, self.codes = size, list(counts)
        self.layers = [((1 << size) - 1) << at * size for at in range(len(counts))]
        self.spots = 0 if formula is False else spots
        self.conflicts = [self._spots(-1, 1 << spot % size) for spot in range(size * len(counts))]
        self._undecided = self._without_conflicts(conjuncts(formula))
        covers = [self._cover(part) for part in self._undecided]
        uncovered = (part for part, cover in zip(self._undecided, covers, strict=True) if cover == -1)
        self.checks = [self._verdict(part) for part in uncovered]
        covers = sorted(set(covers) - {-1}, key=int.bit_count)
        self.stack = [self._narrowed(0, self.spots, tuple(counts.values()), covers)]
        self.total = sum(counts.values())
        self.is_exact = all(isinstance(leaf, Cells) for leaf in leaves(formula))
        """Whether the formula says all, so that what satisfies it is a solution."""

    def _spots(self, code_set: int, squares: int) -> int:
        return sum(squares << at * self.size for at, code in enumerate(self.codes) if code_set >> code & 1)

    def _needs(self, term: dict[int, int]) -> tuple[list[int], int]:
        """For each square that must be filled, the spots that would do; and the spots that must stay free."""
        needed, spoilers = [], 0
        for square, code_set in term.items():
            if code_set & VACANT:
                spoilers |= self._spots(~code_set, 1 << square)
            else:
                needed.append(self._spots(code_set, 1 << square))
        return needed, spoilers

    def _without_conflicts(self, parts: tuple[Formula, ...]) -> list[Formula]:
        """Record the conflicts that the parts imply, and return the parts that say more than that.

        Two pieces that must not face each other conflict only if nothing can come between them.
        Shorter lines go first, since what could block a line often conflicts with one of its ends.
        """
        rest, pairs = dict[Formula, None](), []
        for part in parts:
            for term in _terms(negate(part)):
                needed, spoilers = self._needs(term or {})
                if len(needed) == 1 and not spoilers:
                    self.spots &= ~needed[0]
                elif len(needed) == 2:
                    pairs += [(spoilers, a, b, part) for a, b in product(*map(bits, needed))]
                else:
                    rest[part] = None
        for spoilers, a, b, part in sorted(pairs, key=lambda pair: pair[0].bit_count()):
            if spoilers & self.spots & ~(self.conflicts[a] | self.conflicts[b]):
                rest[part] = None
            else:
                self.conflicts[a] |= 1 << b
                self.conflicts[b] |= 1 << a
        return list(rest)

    def _cover(self, formula: Formula) -> int:
        """Spots of which the formula needs one; -1 if it may hold with none taken."""
        if isinstance(formula, Cells):
            code_set, mask, low, high = formula
            if code_set & VACANT:
                return self._spots(~code_set, mask) if mask.bit_count() > high else -1
            return self._spots(code_set, mask) if low else -1
        if not isinstance(formula, Tally):
            return 0 if formula is False else -1
        covers = [cover for cover in map(self._cover, formula.parts) if cover != -1]
        if len(formula.parts) - len(covers) >= formula.low:
            return -1
        return min(covers, key=int.bit_count) if formula.is_and else reduce(or_, covers, 0)

    def _verdict(self, formula: Formula) -> Verdict:
        if isinstance(formula, Cells):
            code_set, mask, low, high = formula
            if code_set & VACANT:
                code_set, low, high = ~code_set, mask.bit_count() - high, mask.bit_count() - low
            spots, count = self._spots(code_set, mask), int.bit_count
            return lambda taken, open_: _within(count(taken & spots), count(open_ & spots), low, high)
        if isinstance(formula, Tally):
            parts, least, most = [self._verdict(part) for part in formula.parts], formula.low, formula.high

            def tallied(taken: int, open_: int) -> bool | None:
                values = [part(taken, open_) for part in parts]
                return _within(values.count(True), values.count(None), least, most)

            return tallied
        return lambda taken, open_: formula if isinstance(formula, bool) else None

    def _narrowed(self, taken: int, open_: int, left: tuple[int, ...], covers: list[int]) -> _Partial:
        """A partial placement, with the smallest set of spots found of which one must come next."""
        wanted = sum(left)
        if wanted == 1:
            for cover in covers:
                open_ &= cover
        options = [cover & open_ for cover in covers] if wanted > 1 else []
        for layer, count in zip(self.layers, left, strict=True):
            if count:
                options.append(self._beyond_cliques(open_ & layer, count))
            else:
                open_ &= ~layer
        if len(left) > 1:
            options = [option & open_ for option in (*options, self._beyond_cliques(open_, wanted))]
        branches = min(options, key=int.bit_count, default=0)
        if wanted == 2 and covers:
            branches = mask_of(spot for spot in bits(branches) if self._has_a_partner(spot, open_, covers))
        if branches and any(check(taken, open_) is False for check in self.checks):
            branches = 0
        return _Partial(taken, open_, left, covers, branches)

    def _has_a_partner(self, spot: int, open_: int, covers: list[int]) -> bool:
        """Whether one more spot can be in every cover that this one is not in."""
        bit, open_ = 1 << spot, open_ & ~self.conflicts[spot]
        for cover in covers:
            if not cover & bit:
                open_ &= cover
                if not open_:
                    break
        return open_ != 0

    def _beyond_cliques(self, spots: int, count: int) -> int:
        """Each clique of conflicts holds one piece at most, so one of `count` stands outside `count - 1`."""
        for _ in range(count - 1):
            clique = spots
            while clique:
                spot = clique.bit_length() - 1
                spots ^= 1 << spot
                clique &= self.conflicts[spot] & spots
        return spots

    def _extended(self, partial: _Partial, spot: int, barred: int = 0) -> _Partial:
        taken, open_, left, covers, _ = partial
        bit, layer = 1 << spot, spot // self.size
        left = (*left[:layer], left[layer] - 1, *left[layer + 1 :])
        open_ &= ~(self.conflicts[spot] | barred)
        return self._narrowed(taken | bit, open_, left, [cover for cover in covers if not cover & bit])

    def __call__(self, variables: Any, domains: Any, assignments: Any, forwardcheck: Any = False) -> bool:
        cancellation.check()
        step = len(assignments)
        spot, earlier = assignments[step - 1], self.stack[step - 1]
        partial = self._extended(earlier, spot, earlier.branches & (1 << spot) - 1)
        self.stack[step:] = [partial]
        if partial.branches and step in domains:
            domain = domains[step]
            for value in [value for value in domain if not partial.branches >> value & 1]:
                domain.hideValue(value)
        return partial.branches != 0

    @cached_property
    def _exact_test(self) -> Callable[[int], bool]:
        """Whether a formula without atoms holds once just some spots are taken.

        Most of its conjuncts hold by one piece with a clear path, so those ways are filed under their spots.
        """
        parts, everything = self._undecided, (1 << len(self._undecided)) - 1
        ways: list[dict[int, int]] = [{} for _ in self.conflicts]
        for at, part in enumerate(parts):
            for needed, spoilers in map(self._needs, filter(None, _terms(part))):
                for spot in bits(needed[0]) if len(needed) == 1 else ():
                    ways[spot][spoilers] = ways[spot].get(spoilers, 0) | 1 << at
        verdict = cache(lambda at: self._verdict(parts[at]))

        def holds(taken: int) -> bool:
            shown = 0
            for spot in bits(taken):
                for spoilers, settled in ways[spot].items():
                    if not spoilers & taken:
                        shown |= settled
            return all(verdict(at)(taken, 0) for at in bits(everything & ~shown))

        return holds

    def _taken(self, placed: Iterable[tuple[int, int]]) -> int:
        return mask_of(self.codes.index(code) * self.size + square for square, code in placed)

    def _group(self, partial: _Partial) -> Group:
        """With one piece left. Where the formula `is_exact` its squares satisfy it, and else they may."""
        layer, spots = partial.left.index(1), partial.branches
        if self.is_exact and self._undecided:
            spots = mask_of(spot for spot in bits(spots) if self._exact_test(partial.taken | 1 << spot))
        placed = tuple((spot % self.size, self.codes[spot // self.size]) for spot in bits(partial.taken))
        return Group(placed, self.codes[layer], spots >> layer * self.size)

    def groups(self, rng: Random | None = None) -> Iterator[Group]:
        """Every placement once: in the order of the squares, or else in one that `rng` picks."""
        root = self.stack[0]
        if not root.branches:
            return
        # The solver takes the smallest domain first, and the earliest among equals: the next step's.
        steps = list(range(self.total - 1))
        domains = {step: list(bits(self.spots if step else root.branches)) for step in steps}
        if rng:
            domains = {step: rng.sample(domain, len(domain)) for step, domain in domains.items()}
        for _ in satisfying(domains, [(self, steps)]) if steps else [root]:
            yield self._group(self.stack[self.total - 1])

    def sample(self, rng: Random) -> Group:
        """By choices at random, with no going back, so it may have no squares."""
        partial = self.stack[0]
        while partial.branches and sum(partial.left) > 1:
            partial = self._extended(partial, rng.choice(list(bits(partial.branches))))
        return self._group(partial) if partial.branches else Group((), 0, 0)

    def beside(self, placed: Iterable[tuple[int, int]], code: int) -> Group:
        """Where the last piece may stand, given all the others of some placement."""
        taken, root = self._taken(placed), self.stack[0]
        open_ = root.open & ~reduce(or_, (self.conflicts[spot] for spot in bits(taken)), 0)
        left = tuple(int(each == code) for each in self.codes)
        return self._group(self._narrowed(taken, open_, left, [c for c in root.covers if not c & taken]))

    def preProcess(self, *_: Any) -> None:
        """The base class would try out a lone variable's values with nothing else set up."""


def _within(certain: int, possible: int, low: int, high: int) -> bool | None:
    if certain > high or certain + possible < low:
        return False
    return True if low <= certain and certain + possible <= high else None


def _terms(formula: Formula) -> list[dict[int, int] | None]:
    """The ways for a formula to hold, each a code set for some squares; None for one that is more than that."""
    if isinstance(formula, Cells) and formula.low == formula.mask.bit_count():
        return [dict.fromkeys(bits(formula.mask), formula.code_set)]
    if isinstance(formula, Cells) and formula.low == 1 and formula.high == formula.mask.bit_count():
        return [{square: formula.code_set} for square in bits(formula.mask)]
    if not isinstance(formula, Tally):
        return [None]
    parts = [_terms(part) for part in formula.parts]
    if formula.is_or:
        return [term for terms in parts for term in terms]
    if not formula.is_and or prod(map(len, parts)) > _MOST_TERMS:
        return [None]
    return [_merged(choice) for choice in product(*parts)]


def _merged(terms: tuple[dict[int, int] | None, ...]) -> dict[int, int] | None:
    merged: dict[int, int] = {}
    for term in terms:
        if term is None:
            return None
        for square, code_set in term.items():
            merged[square] = merged.get(square, -1) & code_set
    return merged
