"""Filling the table of one piece on one square from the solver's solutions, when play first reaches it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from chesslogic.compiler.analysis.borrowed_moves import possible_lenders
from chesslogic.compiler.analysis.dependence import is_empty
from chesslogic.compiler.codegen.program import NO_CODE, ConstantPool, WayCode
from chesslogic.compiler.piece_set import PieceSet
from chesslogic.compiler.storage import Storage
from chesslogic.kernel.tables import Count, Ride, Table, Threat, WayEntry
from chesslogic.model.board import NOWHERE, bits, mask_of
from chesslogic.model.ways import Action, Effect, Onto
from chesslogic.solver.actions import facts_of
from chesslogic.solver.coordinates import naming_square
from chesslogic.solver.division import PLAIN_MODES, Divider, Division, GroundWay
from chesslogic.solver.occupancy import NOTHING, Needs

MOST_RIDE_BITS = 12
"""A ride that reads no more squares than this has its results remembered."""


class PendingWay(NamedTuple):
    """A way, before it is laid out."""

    division: Division
    solution: GroundWay
    onto: Onto
    named: int

    @property
    def target(self) -> int:
        return self.solution.action.target

    @property
    def needs(self) -> Needs:
        return self.solution.needs

    @property
    def castles(self) -> bool:
        return self.solution.action.partner != NOWHERE

    @property
    def finds(self) -> int:
        """What stands on the square that names it."""
        return self.onto if self.named == self.target else Onto.FRIEND

    @property
    def is_bare(self) -> bool:
        return self.division.is_plain and not self.division.clause.effects


class TableFiller:
    def __init__(
        self,
        piece_set: PieceSet,
        divider: Divider,
        storage: Storage,
        codes: dict[tuple[int, int], WayCode],
    ) -> None:
        """`codes` are by side, and by a division's place among those of the piece set."""
        self.piece_set, self.divider, self.storage = piece_set, divider, storage
        self.pool, divisions = (
            ConstantPool(piece_set, storage.tops["pool"]),
            divider.all_of(piece_set.all_clauses),
        )
        self.way_codes = {(divisions[at], side): code for (side, at), code in codes.items()}
        self.game, self.solver = storage.memory.game, divider.solver
        self._rides: dict[tuple[tuple[int, Needs], ...], tuple[int, int, int]] = {}
        self._threats: dict[tuple[int, int, int], int] = {}
        self._lent: dict[tuple[int, int], list[tuple[int, int]]] = {}
        self._promotes: dict[tuple[object, ...], bool] = {}

    def fill(self, code: int, origin: int) -> None:
        """`ready` is written last, so that a thread which sees it finds the rest in place."""
        game, in_hand = self.game, origin == self.game.size
        start = NOWHERE if in_hand else origin
        ways = self._grounded(code, start)
        targets = bits(game.everywhere) if game.borrowers[code >> 1] else {way.target for way in ways}
        promoting = 0 if in_hand else mask_of(t for t in targets if self._may_promote(code, origin, t))
        if not game.lends:
            standing, arriving = game.standing[code], game.standing[code] | promoting
            ways = [way for way in ways if (standing if way.castles else arriving) >> way.target & 1]
        ends = self._ends(code, start, promoting)
        namesakes = _namesakes(ways)
        special = [way for at, way in enumerate(ways) if at in namesakes or not way.division.is_plain]
        plain = [way for at, way in enumerate(ways) if at not in namesakes and way.division.is_plain]
        marking = [way for way in plain if not way.is_bare]

        first_special, names = self.storage.tops["ways"], {ways[at].named for at in namesakes}
        numbers = [self._coded_way(way, way.named in names) for way in special + marking]
        first_ride = self.storage.tops["rides"]
        for ride in _grouped([way for way in plain if way.needs != NOTHING]):
            self._ride(ride)
        leaps = [way for way in plain if way.needs == NOTHING]
        coded = zip(special, numbers, strict=False)
        table = Table(
            quiet=mask_of(way.target for way in leaps if way.onto & Onto.EMPTY),
            takes=mask_of(way.target for way in leaps if way.onto & Onto.ENEMY),
            marking=mask_of(way.target for way in marking),
            ends=ends,
            wake=mask_of(square for way in special for square in bits(way.needs.marked)),
            first_ride=first_ride,
            end_ride=self.storage.tops["rides"],
            first_special=first_special,
            end_special=first_special + len(special),
            end_marking=first_special + len(numbers),
            restless=any(not way.needs.marked for way in special),
            promoting=promoting,
            threatens=0 if in_hand else self._enter_threats(code, origin, ends, plain, coded),
        )
        self.storage.extend("pool", self.pool.taken())
        game.tables[code * game.stride + origin] = table
        if in_hand:
            game.ready_in_hand[code] = 1
        else:
            game.ready[code] |= 1 << origin

    def _grounded(self, code: int, origin: int) -> list[PendingWay]:
        piece_set, found = self.piece_set, []
        for clause in piece_set.ruleset.drops if origin == NOWHERE else piece_set.pieces[code >> 1].clauses:
            for division in self.divider.divisions(clause):
                for solution in self.divider.solutions(division, piece_set.ruleset_codes[code], origin):
                    action = solution.action
                    if piece_set.tabled_restraints and self._is_restrained(action):
                        continue
                    onto = Onto.FRIEND if action.partner == action.target else clause.onto
                    named = naming_square(piece_set.ruleset, action)
                    found.append(PendingWay(division, solution, onto, named))
        return found

    def _is_restrained(self, action: Action) -> bool:
        evaluator = self.solver.evaluators[action.code & 1]
        facts = facts_of(action, evaluator.view)
        return any(evaluator.value(rule.condition, **facts) for rule in self.piece_set.tabled_restraints)

    def _ends(self, code: int, origin: int, promoting: int) -> int:
        piece, own = self.piece_set.pieces[code >> 1], self.piece_set.ruleset_codes[code]
        standing = self.game.standing[code]
        actions = (Action(own, origin, target, own, NOWHERE, ()) for target in bits(promoting & ~standing))
        return standing | mask_of(action.target for action in actions if self.solver.may_end(piece, action))

    def _may_promote(self, code: int, origin: int, target: int) -> bool:
        piece, evaluator = self.piece_set.pieces[code >> 1], self.solver.evaluators[code & 1]
        if not (promotions := piece.promotions):
            return False
        pairs, diagram = evaluator.view.pairs, self.piece_set.diagram
        facts = {"from": pairs[origin], "to": pairs[target], "mover": piece.kind, "diagram": diagram}
        key = (code, *[facts[name] for promotion in promotions for name in promotion.kinds.free])
        if key not in self._promotes:
            self._promotes[key] = not all(is_empty(each.kinds, evaluator, facts) for each in promotions)
        return self._promotes[key]

    def _way(self, target: int, needs: Needs, **fields: int) -> int:
        first_count = self.storage.tops["counts"]
        for parts, low, high in needs.counts:
            for at, mask in enumerate(parts, 1):
                self.storage.append("counts", Count(mask, low, high, at < len(parts)))
        masks, counts = (needs.clear, needs.marked, needs.unmoved, needs.counted), self.storage.tops["counts"]
        return self.storage.append("ways", WayEntry(*masks, first_count, counts, target, **fields))

    def _coded_way(self, way: PendingWay, has_namesake: bool) -> int:
        (action, needs, env), division = way.solution, way.division
        side = action.code & 1
        rule, arguments = self.way_codes[division, side]
        compile_ = self.solver.evaluators[side].compile
        values = tuple(self.pool.number(compile_(node)(env), node.type, node.span) for node in arguments)
        return self._way(
            action.target,
            needs,
            onto=way.onto,
            partner=self.game.size if action.partner == NOWHERE else action.partner,
            named=way.named,
            lender=self.piece_set.own_codes[action.code],
            start=self.game.size if action.origin == NOWHERE else action.origin,
            removes=division.clause.has_effect(Effect.REMOVE),
            is_bare=division.clause.mode in PLAIN_MODES
            and not any(e.effect.alters_the_board for e in division.clause.effects),
            rule=rule,
            args=self.pool.place(values) if values else 0,
            tested=bool(division.rest),
            has_branches=division.has_branches,
            namesake=has_namesake,
        )

    def _ride(self, ways: list[PendingWay]) -> None:
        """Pieces whose ways are alike share them, and what is remembered of them."""
        key, tops = tuple(dict.fromkeys((way.target, way.needs) for way in ways)), self.storage.tops
        reads = _reads(ways)
        if key not in self._rides:
            first_way, results = tops["ways"], 1 << reads.bit_count()
            for target, needs in key:
                self._way(target, needs)
            is_kept = reads.bit_count() <= MOST_RIDE_BITS and tops["memo"] + results <= self.game.memo_length
            self._rides[key] = (tops["memo"] * is_kept, first_way, tops["ways"])
            tops["memo"] += results * is_kept
        memo, first_way, end_way = self._rides[key]
        targets, onto = mask_of(way.target for way in ways), ways[0].onto
        masks = (targets * bool(onto & Onto.EMPTY), targets * bool(onto & Onto.ENEMY))
        self.storage.append("rides", Ride(reads if memo else 0, *masks, memo, first_way, end_way))

    def _victims(self, way: PendingWay) -> Iterator[tuple[int, Needs]]:
        """The squares on which a way might capture, each with what the way then needs."""
        action, side = way.solution.action, way.solution.action.code & 1
        victims = 1 << way.target if way.onto & Onto.ENEMY else 0
        for rule in way.division.clause.effects:
            if rule.effect is Effect.REMOVE:
                victims |= self.divider.removable(rule, side, way.solution.env, way.division.fixed)
        for items in way.division.carried:
            evaluator = self.solver.evaluators[side]
            ((square, destination),) = evaluator.compile(items)(way.solution.env)
            if square in evaluator.view.index and destination in evaluator.view.index:
                victims &= ~(1 << evaluator.view.index[square])
        for victim in bits(victims & self.game.everywhere & ~(1 << action.origin)):
            if (needs := way.needs.given_piece_on(victim)) is not None:
                yield victim, needs

    def _borrowed_threats(self, code: int, origin: int) -> dict[int, list[int]]:
        """By target, the sets of squares of which one must be empty for any borrowed way to capture there."""
        lenders = possible_lenders(self.piece_set, self.solver.evaluators[code & 1], code, origin)
        here = 1 << origin
        if lenders is None:
            return {victim: [0] for victim in bits(self.game.everywhere & ~here)}
        found: dict[int, list[int]] = {}
        for lender in sorted(lenders):
            if lender not in self._lent:
                threats = (threat for way in self._grounded(*lender) for threat in self._victims(way))
                self._lent[lender] = [(victim, needs.clear | 1 << lender[1]) for victim, needs in threats]
            for victim, clear in self._lent[lender]:
                known = found.setdefault(victim, [])
                if all(other & ~clear for other in known):
                    known[:] = [*(other for other in known if clear & ~here & ~other), clear & ~here]
        found.pop(origin, None)
        return found

    def _enter_threats(
        self,
        code: int,
        origin: int,
        ends: int,
        plain: list[PendingWay],
        special: Iterable[tuple[PendingWay, int]],
    ) -> int:
        """Enter a piece's threats by their targets, and give those."""
        game = self.game
        found: dict[int, dict[tuple[int, int], None]] = {}
        for way, number in [*((way, 0) for way in plain), *special]:
            clause, target = way.division.clause, way.target
            if not (game.lends or ends >> target & 1):
                continue
            reads_more = way.division.rest or way.needs.marked or way.needs.unmoved
            needs_code = reads_more or clause.has_effect(Effect.MOVE) or (number and game.obeys)
            for victim, needs in self._victims(way):
                if needs_code or victim != target or not way.onto & Onto.ENEMY:
                    asked = number
                else:
                    asked = self._way(victim, needs) if needs.counts else 0
                found.setdefault(victim, {})[needs.clear, asked] = None
        if game.borrowers[code >> 1]:
            # A way that needs code and lands on nothing: it raises a doubt, and never settles one.
            doubt = self._way(0, NOTHING, rule=NO_CODE, partner=game.size)
            for victim, clears in self._borrowed_threats(code, origin).items():
                found.setdefault(victim, {}).update(dict.fromkeys((clear, doubt) for clear in clears))
        for victim, threats in found.items():
            first, is_certain = 0, (0, 0) in threats and not game.attacks_need_trial
            for clear, asked in [(0, 0)] if is_certain else reversed(threats):
                key = (clear, asked, first)
                if key not in self._threats:
                    self._threats[key] = self.storage.append("threats", Threat(*key))
                first = self._threats[key]
            game.first_threat[(code * game.size + victim) * game.size + origin] = first
            game.origins[code * game.stride + victim] |= 1 << origin
        return mask_of(found)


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


def _reads(ways: Iterable[PendingWay]) -> int:
    squares = 0
    for way in ways:
        squares |= way.needs.clear | way.needs.counted
    return squares


def _grouped(ways: list[PendingWay]) -> list[list[PendingWay]]:
    """Ways in rides that land alike and read few squares. One that reads many joins a ride that reads them too."""
    rides: list[tuple[int, list[PendingWay]]] = []
    for reads, way in sorted(((_reads([way]), way) for way in ways), key=lambda each: -each[0].bit_count()):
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
