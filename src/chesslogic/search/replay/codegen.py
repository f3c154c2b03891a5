"""A query about a database's games, as the hook `judges`."""

from typing import Any

from chesslogic.compiler.codegen.history import FACTS
from chesslogic.compiler.codegen.hooks import Hooks
from chesslogic.compiler.codegen.scopes import Scope
from chesslogic.kernel import history
from chesslogic.language.analysis import attacks_needed
from chesslogic.language.builtins import AS_ANOTHER_PIECE, RULE_CHOOSERS
from chesslogic.language.core import BOOL, Node, rewritten
from chesslogic.language.ops import Op
from chesslogic.model.tags import TagTest
from chesslogic.search.replay import replayer
from chesslogic.solver.evaluator import Evaluator

_STUCK = "has_ended(game, work, state, {})"


def can_compile(query: Node) -> bool:
    """Some built-ins need tables that the rules may not have."""
    ops = [node.op for node in query.walk()]
    lacked = {*AS_ANOTHER_PIECE, *RULE_CHOOSERS, Op.RETRACTIONS}
    return lacked.isdisjoint(ops) and 2 * ops.count(Op.TAG) <= replayer.MOST_FACTS


def stipulations_in(query: Node) -> list[Any]:
    return list(dict.fromkeys(node.value for node in query.walk() if node.op in (Op.SOLUTIONS, Op.SOUND)))


def write_query(query: Node, viewers: int, facts: list[TagTest], hooks: Hooks) -> None:
    """Black's view is that of the query with its colours swapped. `facts` gains what the code asks of the tags."""
    codegen = hooks.codegen
    codegen.take_records(FACTS, history=history, replay=replayer)
    codegen.tags, codegen.stipulations = facts, stipulations_in(query)
    if codegen.stipulations:
        from chesslogic.search.replay import solving

        codegen.program.modules.append(solving)

    def seen_by(side: int) -> str:
        node, evaluator = rewritten(query, _simplified), Evaluator(hooks.ruleset, side, flipped=side == 1)
        return hooks.condition(
            lambda scope: codegen.text(node, Scope(evaluator, {}, scope.constants, stuck=(_STUCK, _STUCK))),
            side,
        )

    hooks.dispatch("judges", "args", {side: seen_by(side) for side in range(viewers)})


def _simplified(node: Node) -> Node:
    """Whether one piece may attack another does not depend on the square that is emptied, so a loop can try it first."""
    needed = attacks_needed(node) if node.op == Op.WITHOUT else ()
    first = [Node(Op.MAY_ATTACK, each.args, BOOL, node.span, None, each.reads) for each in needed]
    return Node(Op.AND, (*first, node), BOOL, node.span) if first else node
