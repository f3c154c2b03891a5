"""The plan of one piece's table on one square: the solver's solutions, sorted for the kernel.

A plan is plain data with no game's numbers in it, so games that have the same piece share it.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from chesslogic.model.board import NOWHERE, bits, mask_of
from chesslogic.model.ways import Effect, Onto
from chesslogic.solver.coordinates import naming_square
from chesslogic.solver.division import PLAIN_MODES, Divider, Division, GroundWay
from chesslogic.solver.occupancy import NOTHING, Needs

MOST_RIDE_BITS = 12
"""A ride that reads no more squares than this has its results remembered."""
_EMPTY, _ENEMY, _FRIEND = map(int, (Onto.EMPTY, Onto.ENEMY, Onto.FRIEND))  # Flags are slow to combine.

Path = tuple[int, int, int, int, int, tuple[tuple[int, int, int, bool], ...]]
"""A way's target; its squares that must be clear, marked, unmoved and counted; and the fields of each `Count`."""


class Plan(NamedTuple):
    masks: dict[str, int]
    """Some fields of a `Table`."""
    coded: list[tuple[Path, int, tuple[Any, ...], dict[str, int]]]
    """The special ways, and then the plain ones that leave marks. Each has its division's place among the piece's,
    the values of its `unknowns`, and some fields of a `WayEntry`."""
    special_count: int
    rides: list[tuple[int, int, int, tuple[Path, ...]]]
    """Each with the squares that it reads, and those that it may move to and capture on."""
    threats: dict[int, list[tuple[int, int | Path]]]
    """By victim, the squares that must be clear and what else is asked: 0 for nothing, a coded way from 1, or a path."""


class Limits(NamedTuple):
    """Where a piece may be after castling, after any other move, and after a capture."""

    castling: int
    moving: int
    capturing: int


def unknowns(division: Division) -> list[str]:
    return ["to", *(unknown.value for unknown in division.unknowns)]


class PendingWay(NamedTuple):
    """A way, before it is laid out."""

    division: Division
    solution: GroundWay
    target: int
    needs: Needs
    onto: int
    named: int

    @property
    def reads(self) -> int:
        return self.needs.clear | self.needs.counted

    @property
    def castles(self) -> bool:
        return self.solution.action.partner != NOWHERE

    @property
    def finds(self) -> int:
        """What stands on the square that names it."""
        return self.onto if self.named == self.target else _FRIEND

    @property
    def is_bare(self) -> bool:
        return self.division.is_plain and not self.division.clause.effects


class Planner:
    """For one of the rule set's codes."""

    def __init__(self, divider: Divider, code: int, divisions: list[Division]) -> None:
        self.ruleset, self.divider, self.solver = divider.solver.ruleset, divider, divider.solver
        self.code, self.divisions = code, divisions
        self._latest: dict[int, list[PendingWay]] = {}

    def targets(self, origin: int) -> int:
        return mask_of(way.target for way in self._grounded(origin))

    def plan(self, origin: int, limits: Limits) -> Plan:
        ways = [
            w
            for w in self._grounded(origin)
            if (limits.castling if w.castles else limits.moving) >> w.target & 1
        ]
        namesakes = _namesakes(ways)
        special = [way for at, way in enumerate(ways) if at in namesakes or not way.division.is_plain]
        plain = [way for at, way in enumerate(ways) if at not in namesakes and way.division.is_plain]
        marking = [way for way in plain if not way.is_bare]
        leaps, names = [way for way in plain if way.needs == NOTHING], {ways[at].named for at in namesakes}
        masks = {
            "quiet": mask_of(way.target for way in leaps if way.onto & _EMPTY),
            "takes": mask_of(way.target for way in leaps if way.onto & _ENEMY),
            "marking": mask_of(way.target for way in marking),
            "wake": mask_of(square for way in special for square in bits(way.needs.marked)),
            "restless": any(not way.needs.marked for way in special),
        }
        coded = [self._coded(way, way.named in names) for way in special + marking]
        rides = list(map(_ride, _grouped([way for way in plain if way.needs != NOTHING])))
        numbered = [*((0, way) for way in plain), *enumerate(special, 1)] if origin != NOWHERE else []
        threats = self._threats(
            (number, way) for number, way in numbered if limits.capturing >> way.target & 1
        )
        return Plan(masks, coded, len(special), rides, threats)

    def _grounded(self, origin: int) -> list[PendingWay]:
        if origin not in self._latest:
            found = []
            for division in self.divisions:
                onto = int(division.clause.onto)
                for solution in self.divider.solutions(division, self.code, origin):
                    action, needs, _ = solution
                    lands_on = _FRIEND if action.partner == action.target else onto
                    named = naming_square(self.ruleset, action)
                    found.append(PendingWay(division, solution, action.target, needs, lands_on, named))
            self._latest = {origin: found}
        return self._latest[origin]

    def _coded(
        self, way: PendingWay, has_namesake: bool
    ) -> tuple[Path, int, tuple[Any, ...], dict[str, int]]:
        (action, _, env), division, size = way.solution, way.division, self.ruleset.board.size
        clause = division.clause
        fields = {
            "onto": way.onto,
            "partner": size if action.partner == NOWHERE else action.partner,
            "named": way.named,
            "start": size if action.origin == NOWHERE else action.origin,
            "removes": clause.has_effect(Effect.REMOVE),
            "is_personal": clause.is_personal,
            "is_bare": clause.mode in PLAIN_MODES
            and not any(e.effect.alters_the_board for e in clause.effects),
            "tested": bool(division.rest),
            "has_branches": division.has_branches,
            "namesake": has_namesake,
        }
        values = tuple(env[name] for name in unknowns(division))
        return _path(way.target, way.needs), self.divisions.index(division), values, fields

    def _victims(self, way: PendingWay) -> Iterator[tuple[int, Needs]]:
        """The squares on which a way might capture, each with what the way then needs."""
        action, side = way.solution.action, way.solution.action.code & 1
        victims = 1 << way.target if way.onto & _ENEMY else 0
        for rule in way.division.clause.effects:
            if rule.effect is Effect.REMOVE:
                victims |= self.divider.removable(rule, side, way.solution.env, way.division.fixed)
        for items in way.division.carried:
            evaluator = self.solver.evaluators[side]
            ((square, destination),) = evaluator.compile(items)(way.solution.env)
            if square in evaluator.view.index and destination in evaluator.view.index:
                victims &= ~(1 << evaluator.view.index[square])
        for victim in bits(victims & self.ruleset.board.everywhere & ~(1 << action.origin)):
            if (needs := way.needs.given_piece_on(victim)) is not None:
                yield victim, needs

    def _threats(self, ways: Iterable[tuple[int, PendingWay]]) -> dict[int, list[tuple[int, int | Path]]]:
        found: dict[int, list[tuple[int, int | Path]]] = {}
        obeys = bool(self.ruleset.obeyed)
        for number, way in ways:
            reads_more = way.division.rest or way.needs.marked or way.needs.unmoved
            needs_code = number and (reads_more or obeys or way.division.clause.has_effect(Effect.MOVE))
            for victim, needs in self._victims(way):
                asked: int | Path = number
                if not needs_code and victim == way.target and way.onto & _ENEMY:
                    asked = _path(victim, needs) if needs.counts else 0
                found.setdefault(victim, []).append((needs.clear, asked))
        if self.ruleset.asks_paths:  # It counts threats that are alike.
            return found
        return {victim: list(dict.fromkeys(threats)) for victim, threats in found.items()}


def _path(target: int, needs: Needs) -> Path:
    if not needs.counts:
        return target, needs.clear, needs.marked, needs.unmoved, 0, ()
    counts = [
        (mask, low, high, at < len(parts))
        for parts, low, high in needs.counts
        for at, mask in enumerate(parts, 1)
    ]
    return target, needs.clear, needs.marked, needs.unmoved, needs.counted, tuple(counts)


def _ride(ways: list[PendingWay]) -> tuple[int, int, int, tuple[Path, ...]]:
    paths = tuple(dict.fromkeys([_path(way.target, way.needs) for way in ways]))
    targets, onto, reads = mask_of([way.target for way in ways]), ways[0].onto, 0
    for way in ways:
        reads |= way.reads
    return reads, targets * bool(onto & _EMPTY), targets * bool(onto & _ENEMY), paths


def _namesakes(ways: list[PendingWay]) -> set[int]:
    """The ways that may give a move with the same coordinates as another, and perhaps another result."""
    alike: dict[int, list[int]] = {}
    for at, way in enumerate(ways):
        alike.setdefault(way.named, []).append(at)
    namesakes = {at for at, way in enumerate(ways) if way.division.has_branches}
    for group in alike.values():
        for at in group if group[1:] else ():
            way = ways[at]
            if not way.is_bare and any(way.finds & ways[other].finds for other in group if other != at):
                namesakes.update(group)
    return namesakes


def _grouped(ways: list[PendingWay]) -> list[list[PendingWay]]:
    """Ways in rides that land alike and read few squares. One that reads many joins a ride that reads them too."""
    rides: list[tuple[int, list[PendingWay]]] = []
    for reads, way in sorted(((way.reads, way) for way in ways), key=lambda each: -each[0].bit_count()):
        fitting = [
            at
            for at, (mask, members) in enumerate(rides)
            if members[0].onto == way.onto
            and (mask | reads).bit_count() <= max(MOST_RIDE_BITS, mask.bit_count())
        ]
        if fitting:
            at = min(fitting, key=lambda at: (reads & ~rides[at][0]).bit_count())
            rides[at] = (rides[at][0] | reads, [*rides[at][1], way])
        else:
            rides.append((reads, [way]))
    return [members for _, members in rides]
