"""A candidate for the last move, and the values that its unknowns may have."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple

from chesslogic.language.core import BOOL, KIND, PAIR
from chesslogic.language.ruleset import EffectRule, StageRule
from chesslogic.model.board import NOWHERE
from chesslogic.model.setup import HOLE, PROMOTED_BIT, WALL, as_kind, code_of
from chesslogic.model.ways import Effect, Onto
from chesslogic.retraction import cells
from chesslogic.retraction.cells import FIXED, Cell, Domain, Table, code_for, code_in, identity, normal
from chesslogic.retraction.refusals import added_by, only_counts
from chesslogic.retraction.unknowns import (
    EITHER,
    LIFTED,
    MOVER,
    ORIGIN,
    UNKNOWN,
    VACANT,
    Known,
    PartialEvaluator,
    Reader,
)
from chesslogic.retraction.ways import Arrival, Ways
from chesslogic.solver.division import Division, GroundWay

_MODES = {"moves": Onto.EMPTY, "captures": Onto.ENEMY}


class Trace(NamedTuple):
    """One case of a move, as far as it has been followed. Its dictionaries are never changed."""

    known: Known
    facts: dict[str, Any] = {}  # noqa: RUF012
    cells: dict[int, Cell] = {}  # noqa: RUF012
    """The squares and slots that have been written."""
    hands: tuple[tuple[Effect, int], ...] = ()
    given: int = 0
    """The squares whose pieces may have been made unmoved."""
    added: dict[int, int] = {}  # noqa: RUF012
    """By the slot of a number, what has been added to it."""
    choices: dict[int, Any] = {}  # noqa: RUF012
    """By the number of a stage rule."""
    is_rough: bool = False
    """Whether to follow it again, knowing more, might narrow it."""


class Lender(NamedTuple):
    code: int
    start: int | None
    """None if only the position can tell."""
    onto: int


class Possibilities:
    """What the rules allow whatever the position. It is worked out as it is wanted, and kept."""

    def __init__(self, ways: Ways, diagram: tuple[int, ...]) -> None:
        self.ways, self.diagram, self.ruleset = ways, diagram, ways.ruleset
        self.evaluators = [PartialEvaluator(self.ruleset, side) for side in (0, 1)]
        self.contents = cells.contents(self.ruleset)
        self.holding, self._identity = cache(cells.holding), cache(identity)
        self.stands = cache(lambda code, square: not ways.solver.misplacement(code, square))
        self.promotions, self.lenders = cache(self._promotions), cache(self._lenders)
        self.as_sum = cache(self._as_sum)
        self.arrivals, self.matters = cache(self._arrivals), cache(self._matters)

    def _as_sum(self, rule: EffectRule) -> EffectRule | None:
        return added_by(rule) if self.is_followed(rule) else None

    @cached_property
    def slots(self) -> list[Domain]:
        """A number is never read, and needs no domain: only what is added to it is followed."""
        squares = frozenset([0, *(square + 1 for square in self.ruleset.board.cells)])
        kinds = frozenset([0, *self.ruleset.pieces])
        domains = {BOOL: frozenset([0, 1]), PAIR: squares, KIND: kinds}
        return [domains.get(kind, self.contents | {WALL, HOLE}) for kind in self.ruleset.slot_types]

    def domain(self, place: int) -> Domain:
        size = self.ruleset.board.size
        return self.contents if place < size else self.slots[place - size]

    def table(self, cell: Cell) -> Table:
        return self._identity(self.domain(cell.key)) if cell.table is None else cell.table  # type: ignore[arg-type]

    def is_followed(self, rule: EffectRule) -> bool:
        """Marks and counts are left to the verifying."""
        return rule.effect is not Effect.MARK and not only_counts(self.ruleset, rule)

    def _matters(self, rule: StageRule) -> bool:
        return any(self.is_followed(each) and each.effect is not Effect.REQUIRE for each in rule.effects)

    def reader(self, side: int) -> tuple[Reader, Known]:
        """Of a position of which nothing is known."""
        move = Candidate(self, side, NOWHERE, frozenset(), frozenset(self.ruleset.board.cells))
        movers = frozenset((piece, piece) for piece in self.contents if cells.belongs(piece, side))
        return Reader(self.evaluators[side], Moment(move, Trace({})), LIFTED, self.contents), {MOVER: movers}

    def _promotions(self, code: int, square: int) -> list[int]:
        """The codes that a piece might become there."""
        side, promotions = code & 1, self.ruleset.piece_of(code).promotions
        if not promotions:
            return []
        reader, known = self.reader(side)
        names = {"to": reader.evaluator.view.pairs[square], "mover": code >> 1, "diagram": self.diagram}
        kinds = {kind for each in promotions for _, kind, _ in reader.items(known, each.kinds, names)}
        codes = (code_of(kind, side) for kind in sorted(kinds & self.ruleset.pieces.keys()))
        return [new for new in codes if new != code and self.stands(new, square)]

    def promoted(self, square: int, piece: int, sides: Iterable[int] = (0, 1)) -> list[int]:
        codes = {code_for(piece, side) for side in sides} - {0}
        kinds = {new >> 1 for code in codes for new in self.promotions(code, square)}
        return [normal(self.ruleset, as_kind(piece, kind) | PROMOTED_BIT) for kind in kinds]

    def _lenders(self, code: int, origin: int) -> set[Lender]:
        """Whose ways a piece might borrow. A borrowing's own unknowns are not tried, and so may be anything."""
        side, found = code & 1, set()
        for borrowing in self.ruleset.piece_of(code).borrowings:
            reader, known = self.reader(side)
            view, (kind, start, *_) = reader.evaluator.view, borrowing.items.args[0].args
            names = {"from": view.pairs[origin], "mover": code >> 1}
            known |= {ORIGIN: frozenset([origin]), origin: VACANT}
            known[MOVER] = frozenset(mover for mover in known[MOVER] if code_for(mover[0], side) == code)
            if borrowing.mode == "castles" or not any(
                h for _, h in reader.cases(known, borrowing.guard, names)
            ):
                continue
            for case, lender in reader.values(known, kind, names):
                for _, pair in reader.cases(case, start, names) if lender in self.ruleset.pieces else ():
                    if pair is UNKNOWN or pair in view.index:
                        square = None if pair is UNKNOWN else view.index[pair]
                        found.add(
                            Lender(code_of(lender, side), square, _MODES.get(borrowing.mode, Onto.EITHER))
                        )
        return found

    def _arrivals(self, code: int) -> dict[int, dict[int, set[Arrival]]]:
        """By target and origin, a piece's simple ways, whether its own or borrowed."""
        board, is_blind = self.ruleset.board, bool(self.ruleset.rules_of("overlook"))
        found: dict[int, dict[int, set[Arrival]]] = {target: {} for target in board.cells}
        for origin in board.cells:
            for lender, start, modes in (Lender(code, origin, Onto.EITHER), *self.lenders(code, origin)):
                anywhere = dict.fromkeys(board.cells, [Arrival(0, Onto.EITHER)]) if start is None else None  # noqa: RUF024
                for target, ways in (anywhere or self.ways.simple(lender, start)).items():
                    needs = (
                        Arrival(0 if is_blind else clear, onto & modes)
                        for clear, onto in ways
                        if onto & modes
                    )
                    found[target].setdefault(origin, set()).update(needs)
        return found


@dataclass(eq=False)
class Candidate:
    """Any simple way to one target, or one special way; or a drop, or a pass."""

    rules: Possibilities
    side: int
    target: int
    movers: Domain
    origins: Domain | None = None
    """None for wherever a simple way of the mover's starts."""
    way: tuple[Division, GroundWay] | None = None
    asked: set[tuple[str, int]] = field(default_factory=set)

    @property
    def partner(self) -> int:
        return self.way[1].action.partner if self.way else NOWHERE

    @property
    def is_from_the_board(self) -> bool:
        return self.origins is None or NOWHERE not in self.origins

    @property
    def may_promote(self) -> bool:
        return self.is_from_the_board and self.partner == NOWHERE

    @cached_property
    def landings(self) -> Table:
        return Table({mover: frozenset([mover[1]]) for mover in self.movers})

    @cached_property
    def _origins(self) -> dict[Domain, Domain]:
        return {}

    def domain(self, known: Known, key: Hashable) -> Domain:
        if key in known:
            return known[key]
        if isinstance(key, int):
            return self.rules.domain(key)
        if key != ORIGIN:
            return VACANT if key == FIXED else EITHER
        if self.origins is not None:
            return self.origins
        movers = known[MOVER]
        if movers not in self._origins:
            codes = {code_for(piece, self.side) for piece, _ in movers if code_in(piece)}
            self._origins[movers] = frozenset().union(*(self.rules.arrivals(c)[self.target] for c in codes))
        return self._origins[movers]


class Moment:
    """A candidate move at one point of a trace."""

    def __init__(self, move: Candidate, trace: Trace) -> None:
        self.side, self.ways, self.asked, self._move = move.side, move.rules.ways, move.asked, move
        self._cells = trace.cells

    def domain(self, known: Known, key: Hashable) -> Domain:
        return self._move.domain(known, key)

    def cell(self, place: int) -> Cell:
        return self._cells.get(place) or Cell(place, None)
