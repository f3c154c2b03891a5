"""Writing ground formulas, and the tables of attacks that they ask about, into a kernel program."""

from collections.abc import Callable, Iterable

from chesslogic.engine.engine import Engine
from chesslogic.engine.formulas import asks_about_attacks, by_square, is_long_conjunction, is_long_disjunction
from chesslogic.engine.native import layout as at
from chesslogic.model import formula as forms
from chesslogic.model.board import NOWHERE, bits, mask_of
from chesslogic.model.formula import VACANT, Atom, Cells, Formula, Tally
from chesslogic.model.setup import EMPTY, as_victim

_FLAGS = {"unmoved": at.UNMOVED, "marked": at.MARKED, "promoted": at.PROMOTED}
_WORD = 1 << 64


class FormulaWriter:
    def __init__(self, engine: Engine, kinds: list[int]) -> None:
        self.engine, self.book, self.grounder = engine, engine.book, engine.grounder
        self.codes = [0, 1, 2, 3, *(2 * kind + side for kind in kinds for side in (0, 1))]
        """The engine's code for each of the kernel's."""
        self.dense = {code: number for number, code in enumerate(self.codes)}
        self.words = (engine.size + 63) // 64
        self.hands = self.offset(at.SIDES + len(self.codes))
        self.counters = self.hands + len(self.codes) * self.book.has_hands
        self.frame = self.counters + 2 * len(self.book.counters)
        self.program = [0] * at.HEADER
        self._records: dict[tuple[int, ...], int] = {}
        self._formulas: dict[tuple[Formula, bool], int] = {}
        self._threat_tables: dict[bool, int] = {}

    def offset(self, mask: int) -> int:
        """Where one of a frame's masks begins."""
        return at.MASKS + mask * self.words

    def mask(self, mask: int) -> list[int]:
        mask &= self.engine.everywhere
        return [((mask >> 64 * word) + _WORD // 2) % _WORD - _WORD // 2 for word in range(self.words)]

    def record(self, *fields: int) -> int:
        """The address of a record with these fields. Equal records are stored once."""
        address = self._records.get(fields)
        if address is None:
            address = self._records[fields] = len(self.program)
            self.program += fields
        return address

    def formula(self, formula: Formula, shallow: bool) -> int:
        if isinstance(formula, bool):
            return int(formula)
        key = (formula, shallow)
        if key not in self._formulas:
            self._formulas[key] = self._formula(formula, shallow)
        return self._formulas[key]

    def staged(self, formula: Formula, origin: int, target: int = NOWHERE, attacker: int = 0) -> int:
        """A clause's formula. What it asks of attacks is read with the mover lifted and the victim placed."""
        parts, victim = forms.conjuncts(formula), 0 if target == NOWHERE else 1 << target
        later = [part for part in parts if asks_about_attacks(part) or _cells_read(part) & victim]
        if origin == NOWHERE or not later:
            return self.formula(formula, shallow=True)
        first = self.formula(forms.all_of(part for part in parts if part not in later), shallow=True)
        rest = self.record(
            at.STAGED, origin, target, attacker, self.formula(forms.all_of(later), shallow=True)
        )
        return self.record(at.TALLY, 2, 2, 2, first, rest)

    def _formula(self, formula: Cells | Tally | Atom, shallow: bool) -> int:
        if isinstance(formula, Cells):
            code_set, mask, low, high = formula
            if code_set & VACANT:
                code_set, low, high = ~code_set, mask.bit_count() - high, mask.bit_count() - low
            return self._over(at.COUNT, low, high, mask, self._offsets(code_set))
        if isinstance(formula, Atom):
            address = self._atom(formula, shallow)
            return address if formula.holds else self._denial(address)
        if is_long_conjunction(formula):
            return self._denial(self.formula(forms.negate(formula), shallow))
        if is_long_disjunction(formula):
            groups, rest = by_square(formula)
            parts = [self._some(code_set, table, shallow) for code_set, table in groups.items()]
            parts += [self.formula(part, shallow) for part in rest]
            return self.record(at.TALLY, 1, len(parts), len(parts), *parts)
        parts = [self.formula(part, shallow) for part in formula.parts]
        return self.record(at.TALLY, formula.low, formula.high, len(parts), *parts)

    def _denial(self, address: int) -> int:
        return self.record(at.TALLY, 0, 0, 1, address)

    def _over(self, op: int, low: int, high: int, mask: int, offsets: list[int]) -> int:
        return self.record(op, low, high, len(offsets), *self.mask(mask), *offsets)

    def _offsets(self, code_set: int) -> list[int]:
        """The masks of a frame that together hold a code set of piece."""
        masks: list[int] = []
        for side in (0, 1):
            codes = range(2 + side, len(self.codes), 2)
            found = [code for code in codes if code_set >> self.codes[code] & 1]
            masks += [side] if len(found) == len(codes) else found
        return (
            [self.offset(at.OCCUPIED)]
            if masks == [0, 1]
            else [self.offset(at.SIDES + mask) for mask in masks]
        )

    def _some(self, code_set: int, table: dict[int, Formula], shallow: bool) -> int:
        each = self.record(*[self.formula(table[square], shallow) for square in sorted(table)])
        return self._over(at.SOME, each, 0, mask_of(table), self._offsets(code_set))

    def _atom(self, atom: Atom, shallow: bool) -> int:
        name, a, b, _ = atom
        match name:
            case "attacked":
                return self.record(at.ATTACK, self._threat_table(shallow), a, b, -1)
            case "attacks":
                return self.record(at.ATTACK, self._threat_table(shallow), b, -1, a)
            case "hand":
                held = self.book.has_hands and a in self.dense
                return self.record(at.AT_LEAST, self.hands + self.dense[a], b) if held else at.FALSE
            case "counter":
                return self.record(at.AT_LEAST, self.counters + a, b)
            case "stuck":
                return self.record(at.AT_LEAST, at.STUCK, 1)
            case "check":
                if (own := self.grounder.check(a)) is not None:
                    return self.formula(own, shallow=False)
                attacked: dict[int, Formula] = {
                    s: Atom("attacked", s, 1 - a) for s in range(self.engine.size)
                }
                return self._some(self.book.royal_code_set & self.book.side_codes[a], attacked, shallow=False)
        return self._over(at.COUNT, 1, 1, 1 << a, [self.offset(_FLAGS[name])])

    def _threat_table(self, shallow: bool) -> int:
        def threat(formula: Formula, code: int, origin: int, target: int) -> int:
            if forms.reads_occupancy_only(formula):
                formula = forms.assume(formula, target, as_victim(EMPTY, code & 1))
            return self.staged(formula, origin, target, code & 1)

        if shallow not in self._threat_tables:
            self._threat_tables[shallow] = self._by_target(
                range(at.FIRST_CODE, len(self.codes)), shallow, threat
            )
        return self._threat_tables[shallow]

    def royal_threats(self, royal: int) -> int:
        """The table of the attacks on one royal code, with that code assumed on each target."""

        def threat(formula: Formula, code: int, origin: int, target: int) -> int:
            formula = forms.assume(formula, target, royal)
            if formula is False:
                return at.FALSE
            mask = forms.squares_read(formula)
            if formula is True:
                return self.record(0, 0, 0, *self.mask(0))
            if isinstance(formula, Cells) and forms.reads_occupancy_only(formula):
                code_set, _, low, high = formula
                ends = (
                    (mask.bit_count() - high, mask.bit_count() - low) if code_set == VACANT else (low, high)
                )
                return self.record(*ends, 0, *self.mask(mask))
            return self.record(0, 0, self.staged(formula, origin), *self.mask(mask))

        return self._by_target(range(at.FIRST_CODE + 1 - (royal & 1), len(self.codes), 2), False, threat)

    def _by_target(
        self, codes: Iterable[int], shallow: bool, write: Callable[[Formula, int, int, int], int]
    ) -> int:
        found: dict[tuple[int, int], dict[int, int]] = {}
        for code in codes:
            for origin in range(self.engine.size):
                for target, formula in self.grounder.attacks(self.codes[code], origin, shallow).items():
                    if address := write(formula, code, origin, target):
                        found.setdefault((target, code), {})[origin] = address
        table: list[int] = []
        for target in range(self.engine.size):
            for code in range(len(self.codes)):
                each = found.get((target, code), {})
                table += [self.record(*each.values()), *self.mask(mask_of(each))]
        return self.record(*table)


def _cells_read(formula: Formula) -> int:
    return mask_of(
        square for leaf in forms.leaves(formula) if isinstance(leaf, Cells) for square in bits(leaf.mask)
    )
