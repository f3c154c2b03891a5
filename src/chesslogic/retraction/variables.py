"""Finding the values that variables must have had for a move to be legal.

They have too many to try together. So the referee judges the move, and only the variables that it reads are tried.
"""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from chesslogic.language.core import Node
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.board import NOWHERE
from chesslogic.model.setup import Setup
from chesslogic.retraction.proposals import Family
from chesslogic.retraction.refusals import refusal
from chesslogic.solver.evaluator import Env, Evaluator
from chesslogic.solver.referee import Referee
from chesslogic.solver.solver import Solver
from chesslogic.solver.variables import slot_of
from chesslogic.system import cancellation

T = TypeVar("T")
_MOST_TRIES = 5_000
_noted = threading.local()


class _NotingEvaluator(Evaluator):
    def operation(self, node: Node) -> tuple[Callable[..., Any], bool]:
        read, takes_env = super().operation(node)
        if node.op != Op.VARIABLE or self.ruleset.variables[node.value[0]].is_list:
            return read, takes_env
        slot, index = slot_of(self.ruleset, node.value[0], self.side ^ node.value[1]), self.view.index

        def noting(env: Env, *pair: Any) -> Any:
            _noted.slots[slot + (index.get(pair[0], 0) if pair else 0)] = node.span
            return read(env, *pair)

        return noting, True


class VariableSearch:
    def __init__(self, ruleset: CheckedRules) -> None:
        self.ruleset, self.solver = ruleset, Solver(ruleset)
        self.solver.evaluators = (_NotingEvaluator(ruleset, 0), _NotingEvaluator(ruleset, 1))
        self.referee = Referee(self.solver)

    def first(self, failed: Setup, family: Family, played: Callable[[Setup], list[T]]) -> list[T]:
        """What `played` gives for the first values that make it give anything."""
        waiting, tries = [(failed, frozenset[int]())], 0
        while waiting:
            setup, fixed = waiting.pop()
            _noted.slots = {}
            if len(family.slots.keys() - fixed):
                self._judge(setup, family)
            for slot, span in _noted.slots.items():
                if slot in family.slots and slot not in fixed:
                    fixed |= {slot}
                    for value in sorted(family.slots[slot] - {setup.variables[slot]}):
                        cancellation.check()
                        other = setup._replace(
                            variables=(*setup.variables[:slot], value, *setup.variables[slot + 1 :])
                        )
                        if found := played(other):
                            return found
                        waiting.append((other, fixed))
                        if (tries := tries + 1) > _MOST_TRIES:
                            raise refusal("its variables may have had too many values", span)
        return []

    def _judge(self, setup: Setup, family: Family) -> None:
        """Read all that decides whether a move is legal and what it leads to, as far as the first objection."""
        solver, referee, origin, target = self.solver, self.referee, family.origin, family.move.target
        if solver.in_check(setup, 1 - setup.turn) or referee.stopped_by(setup):
            return
        if origin == NOWHERE:
            referee.legal_moves(setup)
            return
        routes = (
            each for each in solver.piece_routes(setup, family.code, origin) if each.action.target == target
        )
        landings = [each for route in routes for each in referee.landings(setup, route)]
        plays = [played for route in landings for played in referee.outcomes(setup, route)]
        plays = [referee.with_turn(played) for played in plays if not referee.objection(setup, played)]
        if plays and (self.ruleset.rules_of("prefer") or self.ruleset.rules_of("forbid several")):
            referee.legal_moves(setup)
