"""A plan's steps and goals as the kernel's search reads them."""

from collections.abc import Hashable
from functools import reduce
from operator import or_
from typing import Any

from chesslogic.language.core import Node
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.board import mask_of
from chesslogic.model.errors import ChessLogicError, PositionError
from chesslogic.model.setup import Setup
from chesslogic.runtime.engine import Engine
from chesslogic.search.problems import goal_queries, goals
from chesslogic.search.problems.bounds import BoundFinder
from chesslogic.search.problems.distances import FAR
from chesslogic.search.problems.state import BOTH, EITHER, GOAL, IF, LENGTHS, MOST_FACTS, MOVES, StepRecord
from chesslogic.search.problems.steps import FAILED, FLIGHTS, Kind, Plan, Step
from chesslogic.syntax.stipulations import A_TO_B, DIAGRAM, Stipulation
from chesslogic.syntax.structured import QUERY, Goal

_KINDS = {Kind.SOME: MOVES, Kind.EVERY: MOVES, Kind.GOAL: GOAL}
_KINDS |= {Kind.BOTH: BOTH, Kind.EITHER: EITHER, Kind.LENGTHS: LENGTHS}
_GOALS = {
    "#": goals.MATE,
    "=": goals.STALEMATE,
    "==": goals.DOUBLE_STALEMATE,
    "+": goals.CHECK,
    "!=": goals.OWN_STALEMATE,
    "!#": goals.OWN_MATE,
    "##": goals.DOUBLE_MATE,
    "##!": goals.COUNTERMATE,
    "x": goals.CAPTURE,
    "%": goals.GAIN,
    "z": goals.ARRIVAL,
    "c81": goals.ARRIVAL,
    "ep": goals.EN_PASSANT,
    "00": goals.CASTLING,
    "~": goals.ANY_MOVE,
    DIAGRAM: goals.TARGET,
    A_TO_B: goals.TARGET,
    FLIGHTS: goals.POSITION_QUERY,
}
_QUERIES = {
    FLIGHTS: "count(royal(m.from) for m in moves) <= %s",
    QUERY: "%s",
    "ct": "circuit%s",
    "ctr": "circuit_by_rebirth%s",
    "<>": "place_exchange%s",
    "<>r": "place_exchange_by_rebirth%s",
    "k": "kiss(%s)",
}
"""The goals that are queries, given their argument. Popeye's are defined in rules/mechanics/journeys.rules."""
_LEAVE_CHECK = "may_stay_in_check"
"""The first of the two variables of rules/mechanics/self_check.rules."""
_BRIEF = 3
"""A search of no more plies is over before distances would be worked out."""
_FORCED_PLIES = 2
_SPREAD = 0x3779B97F4A7C15
_ASKED = 1 << MOST_FACTS
"""In place of a fact's bit, for a goal that the position alone decides."""


class Records:
    """`queries` are those that the engine must answer."""

    def __init__(self, ruleset: CheckedRules, stipulation: Stipulation, plan: Plan, last_side: int) -> None:
        self._ruleset, self._stipulation, self._plan, self._last_side = ruleset, stipulation, plan, last_side
        asked = dict.fromkeys(step.goal for step in plan.steps if step.goal)
        self._verdicts = goal_queries.verdict_query(ruleset) if Goal("#") in asked else None
        nodes = {goal: self._query(goal) for goal in asked if goal.name in _QUERIES}
        self._stalemate = goal_queries.stalemate_query(ruleset) if Goal("=") in asked else None
        if self._stalemate:
            nodes[Goal("=")] = self._stalemate
        self.queries = tuple(filter(None, (self._verdicts, *nodes.values())))
        self._operands = {goal: at for at, goal in enumerate(nodes, bool(self._verdicts))}
        self._facts = [
            step for step in plan.steps if step.goal and self._kind(step.goal) > goals.POSITION_QUERY
        ]
        if len(self._facts) > MOST_FACTS:
            raise ChessLogicError(f"a stipulation has at most {MOST_FACTS} goals")
        self._chief = Goal(stipulation.goal, stipulation.argument)
        self.chief_goal = self._kind(self._chief)
        """The one that the bounds are for."""

    def _query(self, goal: Goal) -> Node:
        self._square(goal)
        return goal_queries.goal_query(self._ruleset, _QUERIES[goal.name] % goal.argument)

    def _kind(self, goal: Goal) -> int:
        if goal.name == "#" and goal_queries.is_lost_when_stuck(self._ruleset):
            return goals.STUCK
        if goal.name == "=" and self._stalemate:
            return goals.POSITION_QUERY
        return goals.WIN if goal.name == "#" and self._verdicts else _GOALS.get(goal.name, goals.QUERY)

    def _square(self, goal: Goal) -> list[int]:
        if goal.name not in ("z", "k"):
            return []
        if goal.argument not in self._ruleset.board.by_name:
            raise PositionError(f"the square {goal.argument} of {self._stipulation} is not on the board")
        return [self._ruleset.board.by_name[goal.argument]]

    def leave_check(self, step: Step) -> int | None:
        """If a move of this step may leave its side in check, the slot of the variable that lets it."""
        goal = step.test.goal if step.is_move else None
        if goal and goals.OWN_MATE <= self._kind(goal) <= goals.COUNTERMATE:
            return next(each.slot for each in self._ruleset.variables if each.name == _LEAVE_CHECK)
        return None

    def fields(self, engine: Engine, target: Setup | None) -> dict[str, Any]:
        """Those of a `ProofState`."""
        steps: list[StepRecord] = []
        families: dict[Hashable, int] = {}
        for step in self._plan.steps:
            salt = step.number if step.family is None else families.setdefault(step.family, step.number)
            steps.append(self._record(step, steps, salt))
        asked = reduce(or_, (each.facts for each in steps if each.kind == MOVES), 0)
        facts = [step.number for step in self._facts if asked & steps[step.number].facts]
        fields: dict[str, Any] = {
            "side": self._last_side,
            "steps": steps,
            "is_series": any(
                step.is_move and step.then.plies and step.then.side == step.side for step in self._plan.steps
            ),
            "has_verdicts": bool(self._verdicts),
            "fact_count": len(facts),
            "facts": facts,
        }
        if target:
            # An attribute that holds a square is a piece's past, which no diagram shows.
            shown = sum(1 << each.plane for each in self._ruleset.attributes.values() if each.initial is None)
            fields["target"] = engine.states.unpack(engine.states.state(target))
            fields |= {"compared_planes": shown, "compares_hands": bool(target.hands)}
        return fields

    def bound_fields(self, engine: Engine, start: Setup) -> dict[str, Any]:
        """Those of a `BoundTables`, for play from `start`."""
        first, side = self._plan.first, self._last_side
        if self._ruleset.may_begin_exposed or not _BRIEF < first.plies < FAR:
            return {}
        bounds = BoundFinder(engine.compiled.piece_set, engine.compiled.divider, start)
        return bounds.fields(self.chief_goal, side) | {"horizons": [first.moves[side], first.moves[1 - side]]}

    def _record(self, step: Step, earlier: list[StepRecord], salt: int) -> StepRecord:
        aim = step.test if step.is_move else step
        kind, operand, squares, confines = self._goal_fields(aim) if aim.goal else (goals.NONE, 0, 0, False)
        if step.goal:
            facts = 1 << self._facts.index(step) if step in self._facts else _ASKED
        else:
            facts = 0
            for each in (step.then,) if step.is_move else (step.test, step.then, step.otherwise):
                facts |= earlier[each.number].facts if each.number > 1 and not each.is_move else 0
        if not step.is_move and step.kind is not Kind.GOAL:
            for each in (step.test, step.then, step.otherwise):
                if each.goal and goals.OWN_MATE <= self._kind(each.goal) <= goals.COUNTERMATE:
                    raise ChessLogicError(f"the goal {each.goal} must stand alone, just after a move")
        return StepRecord(
            kind=_KINDS.get(step.kind, IF),
            side=step.side,
            test=step.test.number,
            then=step.then.number,
            otherwise=step.otherwise.number,
            shorter=(step.shorter or FAILED).number,
            sooner=(step.sooner or FAILED).number,
            plies=step.plies,
            goal=kind,
            operand=self.leave_check(step) or operand,
            squares=squares,
            facts=facts,
            resists=step.resists,
            spare=step.spare,
            concedes=step.concedes,
            is_contested=step.is_contested,
            is_last=step.then is FAILED and not step.spare,
            confines=confines,
            is_bounded=step.aims == {(self._chief, 1 - self._last_side)} and self._repays_bounds(step),
            own_moves=step.moves[self._last_side],
            other_moves=step.moves[1 - self._last_side],
            salt=salt * _SPREAD % (1 << 63),
        )

    def _repays_bounds(self, step: Step) -> bool:
        """A defence is mostly found sooner than a bound is worked out, but for one that must avoid the goal."""
        if self._stipulation.lists_lines or step.plies >= self._plan.first.plies - 1:
            return True
        return self._stipulation.is_forced and step.plies <= _FORCED_PLIES

    def _goal_fields(self, step: Step) -> tuple[int, int, int, bool]:
        assert step.goal is not None
        ruleset, kind, squares = self._ruleset, self._kind(step.goal), self._square(step.goal)
        if step.goal.name == "c81":
            board = ruleset.board
            last = 0 if step.side == 0 else board.ranks - 1
            squares = [square for square in board.by_name.values() if square // board.files == last]
        if kind == goals.WIN:
            confines = goal_queries.is_won_by_confining(ruleset)
        else:
            confines = kind == goals.STUCK or (
                kind < goals.STUCK and not goal_queries.may_be_stopped(ruleset)
            )
        return kind, self._operands.get(step.goal, 0), mask_of(squares), confines
