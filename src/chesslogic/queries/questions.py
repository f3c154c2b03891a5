"""Asking a position a question in the rule language."""

from typing import Any, NamedTuple

from chesslogic.formats.context import Context
from chesslogic.language.core import ANY, BOOL, INT, PAIR, Node, display_name
from chesslogic.language.ops import Op
from chesslogic.language.queries import CheckedQuery, check_query
from chesslogic.model.source import Source
from chesslogic.solver.blame import names_squares, shown
from chesslogic.solver.branches import branches
from chesslogic.solver.constraints import ConstraintProblem
from chesslogic.solver.evaluator import Evaluator, NoMoveError, environment
from chesslogic.solver.world import World


class QueryResult(NamedTuple):
    value: Any
    """In JSON's terms: squares, pieces and moves by name; with unknowns, a list of bindings."""
    lines: list[str]


class Question:
    def __init__(self, context: Context, query: CheckedQuery | str) -> None:
        self.ruleset = context.ruleset
        self.query = check_query(self.ruleset, Source("query", query)) if isinstance(query, str) else query
        self.evaluator = Evaluator(self.ruleset, 0)
        self.reads_tags = any(node.op == Op.TAG for node in self.query.node.walk())

    def answer(self, world: World) -> QueryResult:
        try:
            return self._answer(world)
        except NoMoveError:
            return QueryResult([], []) if self.query.steps else QueryResult(None, ["none"])

    def _answer(self, world: World) -> QueryResult:
        node, steps = self.query
        if not steps:
            value, form = self.evaluator.value(node, world), (node.type, _means_squares(node))
            return QueryResult(self._plain(value, *form), [shown(self.evaluator, value, *form)])
        (branch,) = branches(steps)
        plan = ConstraintProblem(self.evaluator, branch.unknowns, branch.conjuncts, {"from", "to"}, node.span)
        forms = {u.value: (u.type, _means_squares(u.args[0])) for u in branch.unknowns}
        values, lines = [], []
        for each in plan.solve(environment(world)):
            named = [(display_name(name), (each[name], *form)) for name, form in forms.items()]
            values.append({name: self._plain(*value) for name, value in named})
            lines.append(", ".join(f"{name} = {shown(self.evaluator, *value)}" for name, value in named))
        return QueryResult(values, lines)

    def _plain(self, value: Any, kind: str, as_square: bool) -> Any:
        if kind.startswith("["):
            return [self._plain(item, kind[1:-1], as_square) for item in value]
        is_step = kind == PAIR and not (as_square and value in self.evaluator.view.index)
        return value if is_step or kind in (INT, BOOL, ANY) else shown(self.evaluator, value, kind, as_square)


def _means_squares(node: Node) -> bool:
    return names_squares(node, frozenset(node.free))
