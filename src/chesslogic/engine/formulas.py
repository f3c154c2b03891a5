"""Ground formulas to functions of a state."""

from collections.abc import Callable
from operator import itemgetter
from typing import TYPE_CHECKING

from chesslogic.engine.memo import Lazy
from chesslogic.engine.state import MARKED, PROMOTED, UNMOVED, State
from chesslogic.model.board import bits
from chesslogic.model.formula import (
    MANY,
    VACANT,
    Atom,
    Cells,
    Formula,
    Tally,
    all_of,
    any_of,
    conjuncts,
    is_conjunction,
    is_disjunction,
    leaves,
    negate,
)

if TYPE_CHECKING:
    from chesslogic.engine.engine import Engine

Test = Callable[[State], bool]
FLAG_FIELDS = {"unmoved": UNMOVED, "marked": MARKED, "promoted": PROMOTED}


def asks_about_attacks(formula: Formula) -> bool:
    return any(isinstance(leaf, Atom) and leaf.name.startswith("attack") for leaf in leaves(formula))


def occupancy_test(formula: Formula) -> Callable[[int], bool]:
    """For a formula that reads only which squares are occupied, its test on that mask."""
    if isinstance(formula, Cells):
        code_set, mask, low, high = formula
        if code_set == VACANT:
            low, high = mask.bit_count() - high, mask.bit_count() - low
        return lambda occupied: low <= (occupied & mask).bit_count() <= high
    if isinstance(formula, Tally):
        tests, least, most = [occupancy_test(part) for part in formula.parts], formula.low, formula.high
        return lambda occupied: least <= sum([test(occupied) for test in tests]) <= most
    return lambda occupied: formula is True


def by_square(formula: Formula) -> tuple[dict[int, dict[int, Formula]], list[Formula]]:
    """Regroup a long `or` as "some square of this code set, where its own formula holds".

    Only the squares that hold such a piece need then be visited. Returns those formulas by code_set and
    square, and the parts that fit no group.
    """
    assert isinstance(formula, Tally)
    groups: dict[int, dict[int, list[Formula]]] = {}
    rest = []
    for part in formula.parts:
        parts = conjuncts(part)
        keys = (
            p for p in parts if isinstance(p, Cells) and p.mask.bit_count() == 1 and not p.code_set & VACANT
        )
        key = min(keys, key=lambda cells: (cells.code_set < 0, cells.code_set.bit_count()), default=None)
        if key is None:
            rest.append(part)
        else:
            others = all_of(p for p in parts if p is not key)
            groups.setdefault(key.code_set, {}).setdefault(key.mask.bit_length() - 1, []).append(others)
    return {code_set: {s: any_of(f) for s, f in table.items()} for code_set, table in groups.items()}, rest


def is_long_disjunction(formula: Formula) -> bool:
    return isinstance(formula, Tally) and is_disjunction(formula) and len(formula.parts) > MANY


def is_long_conjunction(formula: Formula) -> bool:
    return (
        isinstance(formula, Tally)
        and is_conjunction(formula)
        and sum(map(is_disjunction, formula.parts)) > MANY
    )


class Formulas:
    def __init__(self, engine: "Engine") -> None:
        self.engine = engine
        self.where = Lazy(self._where)
        self._tests: dict[tuple[Formula, bool], Test] = {}

    def _where(self, code_set: int) -> Callable[[State], int]:
        """The function that gives the squares holding a code set."""
        book = self.engine.book
        if code_set & VACANT:
            others, everywhere = self.where[~code_set], book.board.everywhere
            return lambda state: everywhere ^ others(state)
        boards: list[int] = []
        for side, whole in enumerate(book.side_codes):
            boards += [side] if code_set & whole == whole else bits(code_set & whole)
        if len(boards) == 1:
            (only,) = boards
            return lambda state: state[only]
        if len(boards) == 2:
            a, b = boards
            return lambda state: state[a] | state[b]
        pick = itemgetter(*boards) if boards else lambda state: ()
        return lambda state: sum(pick(state))

    def test(self, formula: Formula, shallow: bool = False) -> Test:
        """`shallow` is for a formula from a clause, whose attacks are answered one level deep."""
        key = (formula, shallow)
        if key not in self._tests:
            self._tests[key] = self._build(formula, shallow)
        return self._tests[key]

    def _build(self, formula: Formula, shallow: bool) -> Test:
        if isinstance(formula, bool):
            return lambda state: formula
        if isinstance(formula, Cells):
            return self._cells(formula)
        if isinstance(formula, Atom):
            if formula.holds:
                return self._atom(formula, shallow)
            denied = self._atom(formula, shallow)
            return lambda state: not denied(state)
        if is_long_conjunction(formula) or formula.high == 0:
            denied = self.test(negate(formula), shallow)
            return lambda state: not denied(state)
        if is_long_disjunction(formula):
            groups, rest = by_square(formula)
            tests = [self._some(code_set, table, shallow) for code_set, table in groups.items()]
            return _junction(tests + [self.test(part, shallow) for part in rest], every=False)
        tests = [self.test(part, shallow) for part in formula.parts]
        if is_conjunction(formula) or is_disjunction(formula):
            return _junction(tests, is_conjunction(formula))
        low, high = formula.low, formula.high
        return lambda state: low <= sum([test(state) for test in tests]) <= high

    def _cells(self, formula: Cells) -> Test:
        code_set, mask, low, high = formula
        size = mask.bit_count()
        if code_set < 0 or code_set == VACANT:
            code_set, low, high = (
                (~code_set, size - high, size - low) if code_set & VACANT else (code_set, low, high)
            )
        where = self.where[code_set]
        if high == 0:
            return lambda state: not where(state) & mask
        if low == 1 and high == size:
            return lambda state: where(state) & mask != 0
        return lambda state: low <= (where(state) & mask).bit_count() <= high

    def _some(self, code_set: int, table: dict[int, Formula], shallow: bool) -> Test:
        where, mask = self.where[code_set], sum(1 << square for square in table)
        tests: Lazy[int, Test] = Lazy(lambda bit: self.test(table[bit.bit_length() - 1], shallow))

        def some(state: State) -> bool:
            found = where(state) & mask
            while found:
                bit = found & -found
                if tests[bit](state):
                    return True
                found ^= bit
            return False

        return some

    def _atom(self, atom: Atom, shallow: bool) -> Test:
        engine, (name, a, b, _) = self.engine, atom
        match name:
            case "attacked":
                attacked = engine.threats[shallow].attacked
                return lambda state: attacked(state, a, b)
            case "attacks":
                return lambda state: engine.threats[shallow].attacks(state, a, b)
            case "hand" | "counter":
                at = a + (engine.layout.hands if name == "hand" else engine.layout.counters)
                return (
                    (lambda state: state[at] >= b) if name == "counter" or engine.book.has_hands else _never
                )
            case "check":
                return lambda state: engine.in_check(state, a)
            case "stuck":
                return lambda state: not engine.unopposed(state, nested=True)
        field = FLAG_FIELDS[name]
        return lambda state: state[field] >> a & 1 == 1


def _never(state: State) -> bool:
    return False


def _junction(tests: list[Test], every: bool) -> Test:
    if len(tests) == 1:
        return tests[0]
    a, b = _junction(tests[: len(tests) // 2], every), _junction(tests[len(tests) // 2 :], every)
    return (lambda state: a(state) and b(state)) if every else (lambda state: a(state) or b(state))
