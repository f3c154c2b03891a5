"""Whose ways a piece on a square might borrow to capture with, whatever the position."""

from typing import Any

from chesslogic.compiler.cast import Cast
from chesslogic.compiler.dependence import settled
from chesslogic.language.book import Borrowing
from chesslogic.language.node import Node
from chesslogic.model.errors import RuleError
from chesslogic.solver.evaluator import Evaluator


def possible_loans(cast: Cast, evaluator: Evaluator, code: int, origin: int) -> set[tuple[int, int]] | None:
    """Each lender's code with the square that it would start from; None if only the position can tell."""
    piece, index = cast.pieces[code >> 1], evaluator.view.index
    facts = {"from": evaluator.view.pairs[origin], "mover": piece.kind}
    loans = set()
    for borrowing in piece.borrowings:
        if borrowing.mode != "moves" and settled(borrowing.guard, evaluator, facts) is not False:
            kind, start, *_ = borrowing.items.args[0].args
            starts = _values(borrowing, start, evaluator, facts)
            if starts is None:
                return None
            kinds = _values(borrowing, kind, evaluator, facts)
            loans |= {
                (2 * cast.own_kinds[each] + (code & 1), index[pair])
                for each in cast.kinds
                for pair in starts
                if pair in index and (kinds is None or each in kinds)
            }
    return loans - {(code, origin)}


def _values(borrowing: Borrowing, node: Node, evaluator: Evaluator, facts: dict[str, Any]) -> Any:
    """All that an expression might be, with every step of the loop that reads the position left out."""
    known, steps = set(facts), []
    for step in borrowing.items.args[1:]:
        if not step.reads and step.free <= known:
            steps.append(step)
            known |= {step.value} if step.op == "bind" else set()
    if node.reads or not node.free <= known:
        return None
    try:
        return evaluator.value(Node("list", (node, *steps), f"[{node.type}]", node.span), None, **facts)
    except RuleError:
        return None  # A filter that was left out guards it.
