"""Running the rules backwards: the positions, with given pieces added, that satisfy a query."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from random import Random
from typing import Any

from chesslogic.formats.context import Context
from chesslogic.language.analysis import is_total
from chesslogic.model import formula
from chesslogic.model.board import bits, mask_of
from chesslogic.model.errors import PositionError
from chesslogic.model.formula import UNKNOWN, Atom, Cells, Formula, Tally, all_of, any_of, assume, negate
from chesslogic.model.setup import EMPTY, Setup, as_victim
from chesslogic.queries.questions import Question
from chesslogic.queries.variety import varied
from chesslogic.solver.evaluator import BudgetError
from chesslogic.solver.placement import Group, Placer
from chesslogic.solver.symbolic import Cases, OpenWorld, Symbolic
from chesslogic.solver.world import World
from chesslogic.syntax.problems import parse_pieces
from chesslogic.system import cache, cancellation

_MOST_FAILURES = 200
_WORTH_KEEPING_SECONDS = 0.02
_FLAGS = ("unmoved", "marked", "promoted")


class _PartWorld(OpenWorld):
    """A position whose empty squares may each gain one of some codes."""

    def __init__(self, context: Context, base: Setup, codes: list[int]) -> None:
        super().__init__(context.ruleset, base.turn)
        self.grounder, self.base, self.codes = context.grounder, base, codes
        self.possible = mask_of([EMPTY, *codes])
        self.known = mask_of(square for square, code in enumerate(base.cells) if code)
        self._attacks: dict[tuple[int, int], Formula] = {}

    def _options(self, square: int) -> list[int]:
        return [self.base.cells[square]] if self.base.cells[square] else self.codes

    def has(self, square: int, code_set: int) -> Formula:
        if self.base.cells[square]:
            return bool(code_set >> self.base.cells[square] & 1)
        code_set &= self.possible
        return code_set == self.possible or (code_set != 0 and formula.holds_one_of(square, code_set))

    def holds_on(self, mask: int, code_set: int, every: bool) -> Formula:
        return (all_of if every else any_of)(self.has(square, code_set) for square in bits(mask))

    def look_up(self, square: int, table: Callable[[int], int]) -> Cases:
        return Cases((self.has(square, 1 << code), table(code)) for code in [EMPTY, *self._options(square)])

    def flag(self, name: str, square: int) -> Formula:
        return bool(getattr(self.base, name) >> square & 1)

    def attacks(self, origin: int, target: int, viewer: int = 0) -> Formula:
        if (origin, target) not in self._attacks:
            cancellation.check()
            ways = (self._attack(code, origin, target) for code in self._options(origin))
            self._attacks[origin, target] = any_of(ways)
        return self._attacks[origin, target]

    def _attack(self, code: int, origin: int, target: int) -> Formula:
        if not self.grounder.knows_attacks:
            return all_of([self.has(origin, 1 << code), UNKNOWN])
        test = self.grounder.attacks(code, origin).get(target, False)
        if test is False:
            return False
        if self.base.cells[target] or formula.reads_occupancy_only(test):
            test = assume(test, target, as_victim(self.base.cells[target], code & 1))
        elif formula.squares_read(test) >> target & 1:
            test = UNKNOWN  # It depends on which piece is the victim.
        return all_of([self.has(origin, 1 << code), self._settled(test)])

    def _settled(self, test: Formula) -> Formula:
        """A way's test with what is known put in."""
        match test:
            case Cells(mask=mask):
                for square in bits(mask & self.known):
                    test = assume(test, square, self.base.cells[square])
            case Tally(parts, low, high):
                return formula.tally(map(self._settled, parts), low, high)
            case Atom(name, square, _, holds):
                return self.flag(name, square) == holds if name in _FLAGS else UNKNOWN
        return test

    def attacked(self, square: int, by: int) -> Formula:
        if self.base.neutral:
            return UNKNOWN
        origins = ((origin, code) for origin in range(len(self.base.cells)) for code in self._options(origin))
        return any_of(self._attack(code, origin, square) for origin, code in origins if code & 1 == by)

    def hand(self, code: int) -> int:
        return self.base.hands.count(code)

    def counter(self, index: int) -> int:
        return self.base.counters[index]

    def check(self, side: int) -> Formula:
        if self.ruleset.rules_of("check") or self.ruleset.attributes:
            return UNKNOWN
        royal = self.ruleset.royal_code_set & self.ruleset.side_codes[side]
        found = ((at, self.has(at, royal)) for at in range(len(self.base.cells)))
        checks = (all_of([there, self.attacked(at, 1 - side)]) for at, there in found if there is not False)
        return any_of(checks)

    def stuck(self, in_check: bool, fully: bool = False) -> Formula:
        check = self.check(self.turn)
        return all_of([check if in_check else negate(check), UNKNOWN])


class Placements:
    """Of some `pieces`, added to `base`, so that a query holds. `world_of` gives a position to ask it of."""

    def __init__(
        self,
        context: Context,
        pieces: str,
        question: Question,
        base: Setup,
        world_of: Callable[[Setup], World],
        squares_for: Callable[[int], int] = lambda code: -1,
    ) -> None:
        self.counts, room = Counter[int](), base.cells.count(EMPTY)
        for count, (symbol, span) in parse_pieces(pieces):
            self.counts[context.reader.code(symbol, span)] += count
        if self.counts.total() > room:
            raise PositionError(f"{self.counts.total()} pieces don't fit on {room} empty squares")
        if context.ruleset.reads_diagram:
            base = base._replace(diagram=tuple(sorted({*base.diagram, *(code >> 1 for code in self.counts)})))
        self._context, self._question, self.base, self._world_of = context, question, base, world_of
        self._squares_for, self._node = squares_for, question.query.as_condition()

    def _formula(self) -> Any:
        """Grounding a query is most of a short placement, so the cache keeps the result."""
        ruleset, codes = self._context.ruleset, list(self.counts)
        name = f"formula {ruleset.digest} {self._question.query.node.span.source.text!r} {codes} {self.base}"
        if (grounded := cache.load(name)) is not None:
            return grounded
        began, world = time.perf_counter(), _PartWorld(self._context, self.base, codes)
        try:
            grounded = Symbolic(ruleset, 0).value(self._node, world)
        except BudgetError:
            grounded = UNKNOWN  # Too large to ground, so every placement is evaluated directly.
        if time.perf_counter() - began > _WORTH_KEEPING_SECONDS:
            cache.save(name, grounded)
        return grounded

    @cached_property
    def placer(self) -> Placer:
        base, board = self.base, self._context.ruleset.board
        spots = mask_of(
            at * board.size + square
            for at, code in enumerate(self.counts)
            for square in bits(mask_of(board.cells) & self._squares_for(code))
            if not base.piece_on(square) and not self._context.solver.misplacement(code, square)
        )
        return Placer(board.size, self.counts, spots, self._formula())

    @cached_property
    def _is_settled(self) -> bool:
        """Where the query may have no value, the formula only says that it doesn't hold."""
        return self.placer.is_exact and is_total(self._node)

    def _satisfies(self, setup: Setup) -> bool:
        return bool(self._question.evaluator.value(self._node, self._world_of(setup)))

    def holds(self, setup: Setup) -> bool:
        """Of one of the placer's placements."""
        cancellation.check()
        return self._is_settled or self._satisfies(setup)

    def _setups(self, group: Group, squares: Iterable[int]) -> Iterator[Setup]:
        others = self.base.put_all(group.placed)
        return filter(self.holds, (others.put(square, group.code) for square in squares))

    def all(self, seed: int | None = None) -> Iterator[Setup]:
        """Each solution once."""
        if not self.counts.total():
            return iter([self.base] * self._satisfies(self.base))
        if seed is None:
            return self._swept(None)
        return varied(
            self._sampled(Random(seed)), self._context.ruleset.board, self.base, lambda setup: setup
        )

    def _swept(self, rng: Random | None) -> Iterator[Setup]:
        for group in self.placer.groups(rng):
            squares = list(bits(group.squares))
            yield from self._setups(group, rng.sample(squares, len(squares)) if rng else squares)

    def _sampled(self, rng: Random) -> Iterator[Setup]:
        """Samples while they bring new solutions, and then all the rest."""
        seen, failures = set[Setup](), 0
        while failures < _MOST_FAILURES:
            group = self.placer.sample(rng)
            squares = rng.sample(list(bits(group.squares)), group.squares.bit_count())
            setup, failures = next(self._setups(group, squares), None), failures + 1
            if setup and setup not in seen:
                seen.add(setup)
                failures = 0
                yield setup
        yield from (setup for setup in self._swept(rng) if setup not in seen)
