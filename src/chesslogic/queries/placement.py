"""Running the rules backwards: the positions, with given pieces added, that satisfy a query."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from math import inf
from typing import Any

from chesslogic.formats.context import Context
from chesslogic.language.analysis import is_total
from chesslogic.model import formula
from chesslogic.model.board import bits, mask_of
from chesslogic.model.errors import PositionError, TimeLimitError
from chesslogic.model.formula import UNKNOWN, Atom, Cells, Formula, Tally, all_of, any_of, assume, negate
from chesslogic.model.setup import EMPTY, Setup, as_victim
from chesslogic.queries.formulas import kept_formula
from chesslogic.queries.questions import Question
from chesslogic.solver.evaluator import BudgetError
from chesslogic.solver.placement import Placer
from chesslogic.solver.symbolic import Cases, OpenWorld, Symbolic
from chesslogic.syntax.problems import parse_pieces

_FLAGS = ("unmoved", "marked", "promoted")


class _PartWorld(OpenWorld):
    """A position whose empty squares may each gain one of some codes."""

    def __init__(self, context: Context, base: Setup, codes: list[int], tick: Callable[[], None]) -> None:
        super().__init__(context.ruleset, base.turn)
        self.grounder, self.base, self.codes, self.tick = context.grounder, base, codes, tick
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
            self.tick()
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


def placements(
    context: Context, pieces: str, query: str, base: Setup, seconds: float | None = None
) -> Iterator[Setup]:
    """Each solution once. Past the time limit it raises TimeLimitError."""
    counts, room = Counter[int](), base.cells.count(EMPTY)
    for count, (symbol, span) in parse_pieces(pieces):
        counts[context.reader.code(symbol, span)] += count
    if counts.total() > room:
        raise PositionError(f"{counts.total()} pieces don't fit on {room} empty squares")
    question, deadline = Question(context, query), inf if seconds is None else time.monotonic() + seconds
    question.query.as_condition()
    return _solutions(context, counts, question, query, base, deadline)


def _solutions(
    context: Context, counts: dict[int, int], question: Question, query: str, base: Setup, deadline: float
) -> Iterator[Setup]:
    def tick() -> None:
        if time.monotonic() > deadline:
            raise TimeLimitError("the time limit ended the search before it was complete")

    ruleset, node, size = context.ruleset, question.query.node, context.ruleset.board.size
    if ruleset.reads_diagram:
        base = base._replace(diagram=tuple(sorted({*base.diagram, *(code >> 1 for code in counts)})))

    def ground() -> Any:
        try:
            return Symbolic(ruleset, 0).value(node, _PartWorld(context, base, list(counts), tick))
        except BudgetError:
            return UNKNOWN  # Too large to ground, so every placement is evaluated directly.

    grounded = kept_formula(ruleset, repr((query, list(counts), base)), ground)
    spots = mask_of(
        at * size + square
        for at, code in enumerate(counts)
        for square in ruleset.board.cells
        if not base.piece_on(square) and not context.solver.misplacement(code, square)
    )
    placer = Placer(size, counts, spots, grounded, tick)
    setups = map(base.put_all, placer.placements())
    # Where the query may have no value, the formula only says that it doesn't hold.
    if placer.is_exact and is_total(node):
        yield from setups
        return
    # These imports are late so that a placement which needs no engine pays for none.
    from chesslogic.queries.worlds import StateWorld
    from chesslogic.runtime.history import Ply

    engine = context.engine(base, counts)
    for setup in setups:
        if question.evaluator.value(node, StateWorld(context, engine, Ply(engine.state(setup)))):
            yield setup
