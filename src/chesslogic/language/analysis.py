"""What can be told of an expression from its form, without a position."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from chesslogic.language.core import BOOL, Node
from chesslogic.language.ops import Op

SQUARE_TESTS = frozenset(
    [Op.EMPTY, Op.OCCUPIED, Op.FRIEND, Op.ENEMY, Op.WHITE, Op.BLACK, Op.ROYAL, Op.NEUTRAL, Op.IS]
    + [Op.FLAG, Op.UNMOVED, Op.PROMOTED, Op.MARKED]
)
_DIVISIONS = (Op.DIV, Op.MOD, Op.PAIR_DIV)
_PARTIAL = frozenset([*_DIVISIONS, Op.INDEX, Op.MIN, Op.MAX, Op.WRITTEN, Op.CALL])

Oracle = Callable[[Node], object]
"""Gives the value of a node that it knows, and None for any other."""


def folded(node: Node, oracle: Oracle) -> object:
    """The value that an expression has whatever the oracle leaves open, or else None."""
    node = node.core
    if (value := oracle(node)) is not None:
        return value
    if node.op == Op.CONST:
        return node.value
    if node.op == Op.ANY:
        return False if never_holds(sought(node), oracle) else None
    if node.op == Op.CHOICE:
        test = folded(node.args[0], oracle)
        value = folded(node.args[1 if test else 2], oracle)
        return value if test is not None or value is None or value == folded(node.args[1], oracle) else None
    if node.op == Op.BEFORE and not node.value:
        return folded(node.args[0], lambda _: None)  # The oracle speaks of another position.
    if node.op not in (Op.AND, Op.OR, Op.NOT, Op.EQ, Op.NE, Op.IN, Op.ITEMS, Op.JOIN):
        return None
    values = [folded(arg, oracle) for arg in node.args]
    match node.op, values:
        case Op.AND, _ if False in values:
            return False
        case Op.OR, _ if True in values:
            return True
        case _ if None in values:
            return None
        case Op.NOT, [operand]:
            return not operand
        case Op.EQ | Op.NE, [left, right]:
            return (left == right) == (node.op == Op.EQ)
        case Op.IN, [item, tuple(items)]:
            return item in items
        case Op.JOIN, [tuple(first), tuple(second)]:
            return first + second
    return tuple(values) if node.op == Op.ITEMS else node.op == Op.AND


def never_holds(steps: Iterable[Node], oracle: Oracle) -> bool:
    """Whether some filter of a clause or a loop is sure to fail."""
    return any(step.op != Op.BIND and folded(step, oracle) is False for step in steps)


def conjuncts_of(node: Node) -> list[Node]:
    """A condition as parts that must all hold. Any other step of a loop is its own only part."""
    core = node.core
    if core.op == Op.AND:
        return [part for arg in core.args for part in conjuncts_of(arg)]
    if core.op == Op.NOT and (inner := core.args[0].core).op in (Op.OR, Op.NOT):
        denied = (arg if inner.op == Op.NOT else Node(Op.NOT, (arg,), BOOL, arg.span) for arg in inner.args)
        return [part for arg in denied for part in conjuncts_of(arg)]
    return [node]


def hoisted(steps: Sequence[Node]) -> list[Node]:
    """A loop's steps with its first unknown's filters straight after it, where that can't change their value."""
    bind, *rest = (part for step in steps for part in conjuncts_of(step))
    later = {step.value for step in rest if step.op == Op.BIND}
    early = [step for step in rest if step.op != Op.BIND and not step.free & later and is_total(step)]
    return [bind, *early, *(step for step in rest if step not in early)]


def sought(loop: Node) -> list[Node]:
    """The steps of an `any`, `all` or `count` that a binding passes if it decides the loop or is counted."""
    body = Node(Op.NOT, (loop.args[0],), BOOL, loop.span) if loop.op == Op.ALL else loop.args[0]
    return [part for step in (*loop.args[1:], body) for part in conjuncts_of(step)]


def attacks_needed(test: Node) -> list[Node]:
    """Each `attacks(a, b)` that must hold if a test does, here or without some piece, where `a` and `b` read nothing."""
    core = test.core
    if core.op == Op.ANY:
        inner = (attack for step in sought(core) for attack in attacks_needed(step))
        return [attack for attack in inner if attack.free <= core.free]
    asked = core.args[1].core if core.op == Op.WITHOUT else core
    is_attack = asked.op == Op.ATTACKS and all(is_total(arg) and not arg.reads for arg in asked.args)
    return [asked] * is_attack


def form_of(node: Node) -> Hashable:
    """Equal for expressions that are written alike."""
    core = node.core
    return core.op, core.value, tuple(map(form_of, core.args))


def asking_order_of_replies(root: Node) -> Node | None:
    """A part whose value may depend on the order of a rule's `moves`, which is each move generator's own."""

    def is_in_their_order(node: Node) -> bool:
        is_list = node.op == Op.BIND or node.type.startswith("[")
        return node.op == Op.REPLIES or (is_list and any(map(is_in_their_order, node.args)))

    for node in root.walk():
        # What goes into a function that calls itself, or comes out, can't be followed.
        parts = (*node.args, node.value.body) if node.op == Op.CALL else node.args
        if node.op in (Op.INDEX, Op.EQ, Op.NE, Op.CALL) and any(map(is_in_their_order, parts)):
            return node
    return None


def is_square_of_move(node: Node) -> bool:
    return node.op == Op.FIELD and node.value in ("from", "to")


def _may_be_missing(node: Node) -> bool:
    """The `value` of a BEFORE says that it is a query's, where there may have been no move."""
    is_elsewhere = node.op in (Op.AGO, Op.NEXT, Op.TAG) or (node.op == Op.BEFORE and node.value)
    return is_square_of_move(node) or bool(is_elsewhere and node.type != BOOL)


def may_lack_a_move(node: Node) -> bool:
    """Whether a value that may be missing is asked for inside a node, and not inside a smaller condition."""
    parts = [arg for arg in node.args if arg.type != BOOL]
    for part in parts:
        if _may_be_missing(part):
            return True
        parts += (arg for arg in part.args if arg.type != BOOL)
        if part.op == Op.CALL and part.value.body not in parts:
            parts.append(part.value.body)
    return False


def is_total(node: Node) -> bool:
    """Whether an expression has a value, limits aside, without the conditions that come before it."""
    for part in node.walk():
        is_by_a_constant = part.op in _DIVISIONS and part.args[1].op == Op.CONST and part.args[1].value
        if _may_be_missing(part) or (part.op in _PARTIAL and not is_by_a_constant):
            return False
    return True
