"""Checked expressions: typed, with every `let` written out and every name resolved."""

from collections.abc import Callable, Iterable, Iterator
from enum import IntFlag
from typing import Any

from chesslogic.language.ops import Op
from chesslogic.model.source import Span

# Types are spelt as text; a list of T is "[T]". ANY stands for what can't be known: the items of
# an empty list, the parameters of a `let` that nothing calls, and whatever already had an error.
INT, BOOL, PAIR, KIND, MOVE, ANY = "int", "bool", "pair", "kind", "move", "any"
PIECE, TABLE, FUNCTION = "piece", "table", "function"
PAIRS, KINDS = "[pair]", "[kind]"

_TYPE_WORDS = {
    INT: ("a number", "numbers"),
    BOOL: ("a truth value", "truth values"),
    PAIR: ("a square or pair", "squares or pairs"),
    KIND: ("a kind of piece", "kinds of piece"),
    PIECE: ("a piece", "pieces"),
    MOVE: ("a move", "moves"),
    ANY: ("anything", "anything"),
    TABLE: ("a table", "tables"),
    FUNCTION: ("a function", "functions"),
}


def in_words(kind: str) -> str:
    if kind.startswith("["):
        return "a list of " + _TYPE_WORDS.get(kind[1:-1], ("", "lists"))[1]
    return _TYPE_WORDS[kind][0]


def item_type(kind: str) -> str:
    return kind[1:-1] if kind.startswith("[") else ANY


def unify(a: str, b: str) -> str | None:
    """The type that is both, if there is one."""
    if a == b or b == ANY:
        return a
    if a == ANY:
        return b
    inner = unify(a[1:-1], b[1:-1]) if a[0] == b[0] == "[" else None
    return inner and f"[{inner}]"


class Reads(IntFlag):
    """What an expression needs beyond geometry."""

    BOARD = 1
    ATTACKS = 2
    CHECK = 4
    MOVES = 8
    HISTORY = 16
    QUERY = 32
    UNMOVED = 64
    PROMOTED = 128
    PAST = 256
    """The position before the move."""
    RULES = 512
    """Which rules attacks obey."""
    NO_VALUE = 1024
    """A table or a function, which can only be applied. No context takes one."""


class Function:
    """A definition that calls itself, at the types of one use. It reads no variable but its parameters."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.parameters: dict[str, str] = {}
        """Their types by name. After those that are written come the facts of the move that the body reads."""
        self.result, self.reads = ANY, 0
        self.body: Node


class Node:
    """One operation. Nodes are shared and compared by identity.

    VAR reads the variable `value`. LET wraps the body of the definition named `value`, for messages. BIND's `value`
    is a variable, and its argument is that variable's domain.
    """

    __slots__ = ("args", "depth", "free", "op", "reads", "size", "span", "type", "unknowns", "value")

    def __init__(
        self, op: Op, args: "tuple[Node, ...]", kind: str, span: Span, value: Any = None, reads: int = 0
    ) -> None:
        self.op, self.args, self.type, self.span, self.value = op, args, kind, span, value
        free: frozenset[str] = frozenset([value]) if op is _VAR else _NOTHING
        size, depth, unknowns = 1, 0, 0
        for arg in args:
            if arg.free:
                free = free | arg.free if free else arg.free
            reads |= arg.reads
            size += arg.size
            depth = max(depth, arg.depth)
            if arg.unknowns > unknowns:
                unknowns = arg.unknowns
        if op in LOOP_FORMS:
            bound = {arg.value for arg in args if arg.op == Op.BIND}
            free -= bound
            unknowns += len(bound)
        self.free: frozenset[str] = free
        self.reads: int = int(reads)
        self.size: int = size
        self.depth: int = max(depth, _SHALLOW * (op is _CALL)) + 1
        self.unknowns: int = unknowns
        """The most variables that its loops bind at once."""

    @property
    def is_deep(self) -> bool:
        """Whether to walk it by recursion takes `system.stack.deep_stack`."""
        return self.depth + self.unknowns > _SHALLOW

    @property
    def core(self) -> "Node":
        """The node inside any `let` wrappers."""
        node = self
        while node.op is _LET:
            node = node.args[0]
        return node

    def walk(self) -> "Iterator[Node]":
        """Each node, with the bodies of the functions that are called."""
        stack, called = [self], set()
        while stack:
            node = stack.pop()
            yield node
            stack += reversed(node.args)
            if node.op is _CALL and node.value not in called:
                called.add(node.value)
                stack.append(node.value.body)


_SHALLOW = 40
_LET, _VAR, _CALL = Op.LET, Op.VAR, Op.CALL  # A member is slow to look up, and every node asks for these.
_NOTHING: frozenset[str] = frozenset()
LOOP_FORMS = frozenset([Op.ALL, Op.ANY, Op.COUNT, Op.LIST, Op.SUM])


def nodes_in(roots: Iterable[Node]) -> Iterator[Node]:
    return (node for root in roots for node in root.walk())


def rewritten(root: Node, change: Callable[[Node], Node]) -> Node:
    """A tree with each node changed, after its arguments. What was shared stays so."""
    done: dict[Node, Node] = {}

    def visit(node: Node) -> Node:
        if node not in done:
            args = tuple(map(visit, node.args))
            fields = node.type, node.span, node.value, node.reads
            done[node] = change(node if args == node.args else Node(node.op, args, *fields))
        return done[node]

    return visit(root)


def display_name(variable: str) -> str:
    """Bound variables are made unique by a suffix, which users never see."""
    return variable.partition("#")[0]
