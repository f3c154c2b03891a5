"""Filling the table of one piece on one square from its plan, when play first reaches it."""

from collections.abc import Iterable
from functools import cache
from typing import Any, cast

from chesslogic.compiler.analysis.borrowed_moves import possible_lenders
from chesslogic.compiler.analysis.dependence import is_empty, settled
from chesslogic.compiler.codegen.program import NO_CODE, ConstantPool, WayCode
from chesslogic.compiler.piece_set import PieceSet
from chesslogic.compiler.plans import MOST_RIDE_BITS, Limits, Path, unknowns
from chesslogic.compiler.shared_plans import SharedPlans
from chesslogic.compiler.storage import Storage
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.tables import Count, Ride, Table, Threat, WayEntry
from chesslogic.model.board import NOWHERE, bits, mask_of
from chesslogic.model.ways import Action
from chesslogic.solver.actions import facts_of
from chesslogic.solver.division import Divider, Division


class TableFiller:
    def __init__(
        self,
        piece_set: PieceSet,
        divider: Divider,
        game: GameData,
        storage: Storage,
        codes: dict[tuple[int, int], WayCode],
    ) -> None:
        """`codes` are by side, and by a division's place among those of the piece set."""
        self.piece_set, self.divider, self.game, self.storage = piece_set, divider, game, storage
        self.solver, self.pool = divider.solver, ConstantPool(piece_set, storage.tops["pool"])
        divisions = piece_set.divisions(divider)
        self.way_codes = {(divisions[at], side): code for (side, at), code in codes.items()}
        self._plans = cache(self._plans_of)
        self._rides: dict[tuple[Path, ...], tuple[int, int, int]] = {}
        self._threats: dict[tuple[int, int, int], int] = {}
        self._lent: dict[tuple[int, int], list[tuple[int, int, bool]]] = {}
        self._promotes: dict[tuple[object, ...], bool] = {}

    def _plans_of(self, code: int, in_hand: bool) -> SharedPlans:
        piece_set = self.piece_set
        clauses = piece_set.ruleset.drops if in_hand else piece_set.pieces[code >> 1].clauses
        return SharedPlans(self.divider, piece_set.ruleset_codes[code], list(clauses))

    def fill(self, code: int, origin: int) -> None:
        """`ready` is written last, so that a thread which sees it finds the rest in place."""
        game, storage, in_hand = self.game, self.storage, origin == self.game.size
        start, plans, promoting = NOWHERE if in_hand else origin, self._plans(code, in_hand), 0
        targets, standing = plans.targets(start), game.standing[code]
        moving, castling = self._unrestrained(code, start, targets)
        if self.piece_set.pieces[code >> 1].promotions and not in_hand:
            reached = game.everywhere if game.borrowers[code >> 1] else moving
            promoting = mask_of(target for target in bits(reached) if self._may_promote(code, origin, target))
        ends = self._ends(code, start, promoting)
        limits = Limits(castling & standing, moving & (standing | promoting), targets & ends)
        plan = plans.plan(start, None if game.lends else limits)

        coded = [
            self._way(path, lender=code, **fields, **self._code_of(plans.divisions[at], code, start, values))
            for path, at, values, fields in plan.coded
        ]
        storage.extend("pool", self.pool.taken())
        first_special = storage.extend("ways", coded)
        first_ride = storage.extend("rides", [self._ride(*ride) for ride in plan.rides])
        threatens = 0 if in_hand else self._enter_threats(code, origin, plan.threats, first_special)
        game.tables[code * game.stride + origin] = Table(
            ends=ends,
            first_ride=first_ride,
            end_ride=first_ride + len(plan.rides),
            first_special=first_special,
            end_special=first_special + plan.special_count,
            end_marking=first_special + len(coded),
            promoting=promoting,
            threatens=threatens,
            **plan.masks,
        )
        if in_hand:
            game.ready_in_hand[code] = 1
        else:
            game.ready[code] |= 1 << origin

    def _unrestrained(self, code: int, origin: int, targets: int) -> tuple[int, int]:
        """The targets that the restraints of geometry leave to a piece's other moves, and to its castling."""
        own, evaluator, left = (
            self.piece_set.ruleset_codes[code],
            self.solver.evaluators[code & 1],
            [targets] * 2,
        )
        known = {
            "from": evaluator.view.pair(origin),
            "mover": own >> 1,
            "moving_as": own >> 1,
            "passing": False,
        }
        castles = self.piece_set.pieces[code >> 1].castles
        for condition in (rule.condition for rule in self.piece_set.tabled_restraints):
            for target in bits(targets) if settled(condition, evaluator, known) is not False else ():
                facts = facts_of(Action(own, origin, target, own, NOWHERE, ()), evaluator.view)
                for castling in (False, True)[: 1 + castles]:
                    if evaluator.value(condition, None, **facts | {"castling": castling}):
                        left[castling] &= ~(1 << target)
        return left[0], left[1]

    def _ends(self, code: int, origin: int, promoting: int) -> int:
        piece, own = self.piece_set.pieces[code >> 1], self.piece_set.ruleset_codes[code]
        standing = self.game.standing[code]
        actions = (Action(own, origin, target, own, NOWHERE, ()) for target in bits(promoting & ~standing))
        return standing | mask_of(action.target for action in actions if self.solver.may_end(piece, action))

    def _may_promote(self, code: int, origin: int, target: int) -> bool:
        piece, evaluator = self.piece_set.pieces[code >> 1], self.solver.evaluators[code & 1]
        promotions, pairs, diagram = piece.promotions, evaluator.view.pairs, self.piece_set.diagram
        facts = {"from": pairs[origin], "to": pairs[target], "mover": piece.kind, "diagram": diagram}
        key = (code, *[facts[name] for promotion in promotions for name in promotion.kinds.free])
        if key not in self._promotes:
            self._promotes[key] = not all(is_empty(each.kinds, evaluator, facts) for each in promotions)
        return self._promotes[key]

    def _way(self, path: Path, **fields: int) -> WayEntry:
        target, clear, marked, unmoved, counted, counts = path
        first = self.storage.extend("counts", [Count(*count) for count in counts]) if counts else 0
        return WayEntry(clear, marked, unmoved, counted, first, first + len(counts), target, **fields)

    def _code_of(self, division: Division, code: int, origin: int, values: Iterable[Any]) -> dict[str, int]:
        rule, arguments = self.way_codes[division, code & 1]
        if not arguments:
            return {"rule": rule}
        env = self.solver.clause_env(None, division.clause, self.piece_set.ruleset_codes[code], origin)
        env.update(zip(unknowns(division), values, strict=True))
        compile_ = self.solver.evaluators[code & 1].compile
        numbers = tuple(self.pool.number(compile_(node)(env), node.type, node.span) for node in arguments)
        return {"rule": rule, "args": self.pool.place(numbers)}

    def _ride(self, reads: int, quiet: int, takes: int, paths: tuple[Path, ...]) -> Ride:
        """Pieces whose ways are alike share them, and what is remembered of them."""
        if paths not in self._rides:
            tops, results = self.storage.tops, 1 << reads.bit_count()
            first_way = self.storage.extend("ways", list(map(self._way, paths)))
            is_kept = reads.bit_count() <= MOST_RIDE_BITS and tops["memo"] + results <= self.game.memo_length
            memo, tops["memo"] = tops["memo"] * is_kept, tops["memo"] + results * is_kept
            self._rides[paths] = (memo, first_way, first_way + len(paths))
        memo, first_way, end_way = self._rides[paths]
        return Ride(reads if memo else 0, quiet, takes, memo, first_way, end_way)

    def _borrowed_threats(self, code: int, origin: int) -> dict[int, list[int]]:
        """By target, the sets of squares of which one must be empty for any borrowed way to capture there."""
        lenders = possible_lenders(self.piece_set, self.solver.evaluators[code & 1], code, origin)
        here = 1 << origin
        if lenders is None:
            return {victim: [0] for victim in bits(self.game.everywhere & ~here)}
        found: dict[int, list[int]] = {}
        for lender, start, goal in sorted(lenders):
            if (lender, start) not in self._lent:
                threats = self._plans(lender, False).plan(start).threats.items()
                self._lent[lender, start] = [
                    (at, clear | 1 << start, isinstance(asked, int) and asked > 0)
                    for at, each in threats
                    for clear, asked in each
                ]
            for victim, clear, may_land_elsewhere in self._lent[lender, start]:
                if goal not in (NOWHERE, victim) and not may_land_elsewhere:
                    continue
                known = found.setdefault(victim, [])
                if all(other & ~clear for other in known):
                    known[:] = [*(other for other in known if clear & ~here & ~other), clear & ~here]
        found.pop(origin, None)
        return found

    def _enter_threats(
        self, code: int, origin: int, found: dict[int, list[tuple[int, int | Path]]], first_coded: int
    ) -> int:
        """Enter a piece's threats by their targets, and give those."""
        game, storage, known = self.game, self.storage, self._threats
        paths = list(
            {asked: None for each in found.values() for _, asked in each if not isinstance(asked, int)}
        )
        first_path = storage.extend("ways", list(map(self._way, paths)))
        numbers: dict[int | Path, int] = {path: at for at, path in enumerate(paths, first_path)}
        numbers[0] = 0
        if game.borrowers[code >> 1]:
            # A way that needs code and lands on nothing: it raises a doubt, and never settles one.
            numbers[-1] = storage.extend(
                "ways", [self._way((0, 0, 0, 0, 0, ()), rule=NO_CODE, partner=game.size)]
            )
            for victim, clears in self._borrowed_threats(code, origin).items():
                found.setdefault(victim, []).extend((clear, -1) for clear in clears)
        new, firsts, top = dict[tuple[int, int, int], int](), {}, storage.tops["threats"]
        for victim, threats in found.items():
            first, is_certain = 0, (0, 0) in threats and not game.attacks_need_trial
            for clear, asked in [(0, 0)] if is_certain else reversed(threats):
                key = (
                    clear,
                    numbers[asked] if asked in numbers else first_coded + cast(int, asked) - 1,
                    first,
                )
                first = known.get(key) or new.setdefault(key, top + len(new))
            firsts[(code * game.size + victim) * game.size + origin] = first
        storage.extend("threats", [Threat(*key) for key in new])
        known.update(new)
        storage.arrays["first_threat"].put(firsts)
        origins, row, here = storage.arrays["origins"], code * game.stride, 1 << origin
        origins.put({row + victim: origins[row + victim] | here for victim in found})
        return mask_of(found)
