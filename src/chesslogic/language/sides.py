"""`opponent(question)`: a question as the other side would put it.

Each side has its own pairs for the squares, so a pair that passes in or out is turned into the other's.
"""

from chesslogic.language.builder import Builder, Scope
from chesslogic.language.core import PAIR, TABLE, Node
from chesslogic.language.ops import Op
from chesslogic.model.source import Span


def sealed(scope: Scope) -> Scope:
    """A scope whose loops `any` and the like won't take apart, so that `for_opponent` finds them whole."""
    loops = {name: node for name, node in scope.items() if node.op == Op.LIST}
    return scope | {name: Node(Op.LET, (node,), node.type, node.span, name) for name, node in loops.items()}


def for_opponent(checker: Builder, question: Node, span: Span, scope: Scope) -> Node:
    outside = {part for node in scope.values() for part in _values_in(node)}
    done: dict[Node, Node] = {}

    def inner(node: Node) -> Node:
        """What was named outside keeps its meaning."""
        if node not in done:
            if node.op == Op.VAR:
                done[node] = _mirrored(checker, node) if node.value in question.free else node
            elif node in outside:
                done[node] = _from_other_side(checker, node, node.span)
            else:
                args = [inner(arg) for arg in node.args]
                done[node] = checker.node(node.op, args, node.type, node.span, node.value, node.reads)
        return done[node]

    return _from_other_side(checker, inner(question), span)


def _values_in(node: Node) -> list[Node]:
    """A table is taken apart where it is looked up."""
    return [part for arg in node.args for part in _values_in(arg)] if node.type == TABLE else [node]


def _from_other_side(checker: Builder, node: Node, span: Span) -> Node:
    is_constant = node.core.op == Op.CONST
    return _mirrored(checker, node if is_constant else checker.node(Op.OPPONENT, [node], node.type, span))


def _mirrored(checker: Builder, node: Node) -> Node:
    if node.type == PAIR:
        return checker.node(Op.MIRROR, [node], PAIR, node.span)
    if node.type.strip("[]") != PAIR:
        return node
    bind, item = checker.bind("item", node, node.span)
    return checker.node(Op.LIST, [_mirrored(checker, item), bind], node.type, node.span)
