"""Which bounds on a search hold under some rules, and what the kernel must be told to use them.

Each bound rests on a premise about the rules, and is dropped unless their form shows the premise to hold.
"""

from functools import cached_property
from itertools import chain
from typing import Any

from chesslogic.compiler.analysis.dependence import settled
from chesslogic.compiler.analysis.side_effects import go_by_own_ways, leaves_pieces_be
from chesslogic.compiler.piece_set import PieceSet, promotable
from chesslogic.language.analysis import conjuncts_of, form_of, is_total
from chesslogic.language.core import BOOL, Node, nodes_in
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import Clause, EffectRule
from chesslogic.model.board import bits
from chesslogic.model.setup import Setup
from chesslogic.model.ways import Effect, Onto
from chesslogic.search.problems import goals
from chesslogic.search.problems.distances import CHECKS, FLIGHTS, NO_BOUND, PLACEMENT, Castling
from chesslogic.search.problems.goal_queries import may_be_stopped
from chesslogic.solver.division import Divider, Division

_MOST_CODES = 120
_FROM = ("var", "from", ())
_MOVER_IS_ROYAL = (Op.BEFORE, None, ((Op.ROYAL, None, (_FROM,)),))


def _for_a_royal_mover(node: Node) -> Node:
    core = node.core
    if core.op in (Op.AND, Op.OR, Op.NOT, Op.CHOICE):
        return Node(core.op, tuple(map(_for_a_royal_mover, core.args)), core.type, core.span)
    return Node(Op.CONST, (), BOOL, core.span, True) if form_of(core) == _MOVER_IS_ROYAL else core


def _tests(division: Division, op: str, square: object) -> list[Node]:
    """The conjuncts of a clause that ask this about a square of this form."""
    parts = (part.core for node in division.tabled + division.rest for part in conjuncts_of(node))
    return [part for part in parts if part.op == op and form_of(part.args[0]) == square]


def _removals(clause: Clause) -> list[EffectRule]:
    return [rule for rule in clause.effects if rule.effect is Effect.REMOVE]


def _takes_one_enemy(division: Division) -> bool:
    """Whether a clause that removes something always removes just one piece, an enemy."""
    first, *others = _removals(division.clause)
    is_alone = not others and len(first.items.args) == 1 and division.clause.onto == Onto.EMPTY
    return is_alone and bool(_tests(division, Op.ENEMY, form_of(first.arguments[0])))


class BoundFinder:
    """For play from `start`."""

    def __init__(self, piece_set: PieceSet, divider: Divider, start: Setup) -> None:
        self.piece_set, self.ruleset, self.start = piece_set, piece_set.ruleset, start
        self._divider, self.solver = divider, divider.solver
        self._general = [rule for clause in self.ruleset.after for rule in clause.effects]
        self._general += (rule for stage in self.ruleset.stages for rule in stage.effects)

    @cached_property
    def _divisions(self) -> list[Division]:
        clauses = {id(clause): clause for piece in self.piece_set.pieces.values() for clause in piece.clauses}
        return [division for clause in clauses.values() for division in self._divider.divisions(clause)]

    @cached_property
    def castlings(self) -> list[Castling] | None:
        """Each that is still to come. None unless castling is sure to be the first move of both its pieces."""
        if any(d.clause.mode == "castles" and not _tests(d, Op.UNMOVED, _FROM) for d in self._divisions):
            return None
        found: list[Castling] = []
        for origin in bits(self.start.unmoved):
            code = self.start.cells[origin]
            for clause in self.ruleset.piece_of(code).clauses if code else ():
                for division in self._divider.divisions(clause) if clause.mode == "castles" else ():
                    carries = sum(rule.effect is Effect.MOVE for rule in clause.effects)
                    if not carries == len(division.carried) == 1:
                        return None
                    evaluator = self.solver.evaluators[code & 1]
                    for action, needs, env in self._divider.solutions(division, code, origin):
                        ((square, lands),) = evaluator.compile(division.carried[0])(env)
                        pair, index = 1 << origin | 1 << action.partner, evaluator.view.index
                        if pair & ~needs.unmoved or index.get(square) != action.partner or lands not in index:
                            return None
                        castling = Castling(pair, origin, action.target, action.partner, index[lands])
                        found += [castling] * (castling not in found and not pair & ~self.start.unmoved)
        return found

    @cached_property
    def promotions(self) -> dict[int, set[int]]:
        return {kind: promotable(piece, self.piece_set) for kind, piece in self.piece_set.pieces.items()}

    def _lone_royal(self, side: int) -> int:
        """The code of a side's royal piece, if it will always have just that one; else 0."""
        royals = [self.start.cells[square] for square in self.solver.royal_pieces(self.start, side)]
        promoted = chain.from_iterable(self.promotions.values())
        if len(royals) != 1 or any(self.ruleset.pieces[kind].royal for kind in promoted):
            return 0
        return 0 if self.ruleset.piece_of(royals[0]).promotions else royals[0]

    def _leaps_freely(self, code: int) -> bool:
        """Whether a royal piece's leap is legal unless a friend is there or the square is attacked, and it attacks likewise."""
        ruleset, evaluator = self.ruleset, self.solver.evaluators[code & 1]
        facts = dict.fromkeys(("mover", "moving_as"), code >> 1)
        facts |= dict.fromkeys(("drop", "castling", "passing"), False)
        objections = chain.from_iterable(map(ruleset.rules_of, ("restrain", "forbid", "forbid several")))
        return (
            not (ruleset.rules_of("legal") or ruleset.rules_of("overlook") or ruleset.obeyed)
            and all(settled(_for_a_royal_mover(r.condition), evaluator, facts) is False for r in objections)
            and not any(stage.choice for stage in ruleset.stages)
            and all(leaves_pieces_be(rule) and rule.effect is not Effect.REQUIRE for rule in self._general)
            # Flights are worked out once, so no wall may go.
            and (not self.start.walls or self.takes_singly())
        )

    def takes_singly(self) -> bool:
        return all(map(leaves_pieces_be, self._general)) and all(
            _takes_one_enemy(each) if _removals(each.clause) else each.clause.mode != "joins"
            for each in self._divisions
        )

    def _marks_take(self, royal_kind: int) -> bool:
        def spares_royal(kinds: Node) -> bool:
            if kinds.reads or kinds.free or not is_total(kinds):
                return False
            values = (evaluator.value(kinds) for evaluator in self.solver.evaluators)
            return all(royal_kind not in (each if isinstance(each, tuple) else [each]) for each in values)

        for each in self._divisions:
            if any(part.op == Op.MARKED for part in nodes_in(each.tabled)):
                if not (_removals(each.clause) and _takes_one_enemy(each)):
                    return False
                victim = form_of(_removals(each.clause)[0].arguments[0])
                if not any(spares_royal(test.args[1]) for test in _tests(each, Op.IS, victim)):
                    return False
        return True

    def fields(self, goal: int, last_side: int) -> dict[str, Any]:
        """Those of a `BoundTables`."""
        piece_set, bound, royal = self.piece_set, NO_BOUND, 0
        needs_check = goal in (goals.MATE, goals.CHECK)
        if not go_by_own_ways(piece_set) or piece_set.code_count > _MOST_CODES or self.castlings is None:
            return {}
        if goal == goals.TARGET:
            bound = PLACEMENT
        elif goal <= goals.CHECK and not self.ruleset.rules_of("check"):
            royal = self._lone_royal(1 - last_side)
            confines = goal == goals.STUCK or (goal != goals.CHECK and not may_be_stopped(self.ruleset))
            if royal and confines and self._leaps_freely(royal):
                bound = FLIGHTS
            elif royal and needs_check:
                bound = CHECKS
        if bound == NO_BOUND:
            return {}
        promotions = [0] * piece_set.code_count
        for kind, becomes in self.promotions.items():
            promotions[kind] = sum(1 << piece_set.own_kinds[each] for each in becomes)
        return {
            "bound": bound,
            "attacker": last_side,
            "needs_check": needs_check,
            "bars_check": not needs_check and goal != goals.STUCK,
            "royal_code": piece_set.own_codes[royal],
            "takes_singly": self.takes_singly(),
            "marks_take": self._marks_take(royal >> 1),
            "castling_count": len(self.castlings),
            "castlings": self.castlings,
            "promotions": promotions,
        }
