"""The ways of the pieces, looked up by where they end."""

from functools import cache
from typing import NamedTuple

from chesslogic.language.core import Node
from chesslogic.language.ops import Op
from chesslogic.model.board import NOWHERE
from chesslogic.model.ways import Effect, Onto
from chesslogic.solver.division import PLAIN_MODES, Divider, Division, GroundWay
from chesslogic.solver.solver import Solver


class Arrival(NamedTuple):
    """What a way that changes only its two ends needs: the squares that must be empty, and what it lands on."""

    clear: int
    onto: int


def asks(nodes: "list[Node] | tuple[Node, ...]", *ops: Op) -> bool:
    return any(part.op in ops for node in nodes for part in node.walk())


def is_simple(division: Division) -> bool:
    """Whether its ways change only their two ends, and need no right such as a mark."""
    clause = division.clause
    only_marks = all(rule.effect is Effect.MARK for rule in clause.effects)
    return clause.mode in PLAIN_MODES and only_marks and not asks(clause.steps, Op.MARKED, Op.UNMOVED)


class Ways:
    """Each piece's are solved when they are first wanted."""

    def __init__(self, solver: Solver, divider: Divider) -> None:
        self.solver, self.divider, self.ruleset = solver, divider, solver.ruleset
        self.divisions, self.starting = cache(self._divisions), cache(self._starting)
        self.simple, self.is_simple = cache(self._simple), cache(is_simple)

    def _divisions(self, kind: int) -> list[Division]:
        """Of a kind, or with 0 of the drops."""
        clauses = self.ruleset.pieces[kind].clauses if kind else self.ruleset.drops
        return [division for clause in clauses for division in self.divider.divisions(clause)]

    def _starting(self, division: Division, code: int, origin: int) -> list[GroundWay]:
        return list(self.divider.solutions(division, code, origin))

    def every(self, code: int, origin: int) -> list[tuple[Division, GroundWay]]:
        divisions = self.divisions(0 if origin == NOWHERE else code >> 1)
        return [(each, way) for each in divisions for way in self.starting(each, code, origin)]

    def _simple(self, code: int, origin: int) -> dict[int, list[Arrival]]:
        """By target."""
        found: dict[int, list[Arrival]] = {}
        for division in filter(self.is_simple, self.divisions(code >> 1)):
            for action, needs, _ in self.starting(division, code, origin):
                found.setdefault(action.target, []).append(Arrival(needs.clear, division.clause.onto))
        return found

    def may_attack(self, code: int, origin: int, target: int, occupied: int) -> bool:
        """False only if no way of the piece could capture there, when at least these squares are occupied."""
        if self.ruleset.piece_of(code).borrowings or self.ruleset.rules_of("overlook"):
            return True
        return any(
            not way.needs.clear & occupied
            and (
                (way.action.target == target and division.clause.onto & Onto.ENEMY)
                or any(
                    self.divider.removable(rule, code & 1, way.env, division.fixed) >> target & 1
                    for rule in division.clause.effects
                    if rule.effect is Effect.REMOVE
                )
            )
            for division, way in self.every(code, origin)
        )
