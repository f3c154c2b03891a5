"""The types of operators, and the operation that each stands for at those types."""

from chesslogic.language import builtins, tables
from chesslogic.language.builder import Builder
from chesslogic.language.core import ANY, BOOL, INT, PAIR, TABLE, Node, in_words, item_type, unify
from chesslogic.language.ops import Op
from chesslogic.model import tags
from chesslogic.model.errors import suggestion
from chesslogic.model.source import Span
from chesslogic.syntax.tree import Expr, Let

_ARITHMETIC = {
    "+": [(INT, INT, Op.ADD, INT), (PAIR, PAIR, Op.PAIR_ADD, PAIR)],
    "-": [(INT, INT, Op.SUB, INT), (PAIR, PAIR, Op.PAIR_SUB, PAIR)],
    "*": [(INT, INT, Op.MUL, INT), (INT, PAIR, Op.SCALE, PAIR), (PAIR, INT, Op.SCALED, PAIR)],
    "//": [(INT, INT, Op.DIV, INT), (PAIR, INT, Op.PAIR_DIV, PAIR)],
    "%": [(INT, INT, Op.MOD, INT)],
    "..": [(INT, INT, Op.RANGE, f"[{INT}]"), (PAIR, PAIR, Op.RECTANGLE, f"[{PAIR}]")],
}
"""By sign: the types of the two operands, the operation and its type."""
_TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_RESULTS_ONLY = 'the result is compared with "1-0", "0-1", "1/2-1/2" or "*"'


def operate(checker: Builder, expr: Expr, args: list[Node]) -> Node:
    """The node for an operator form whose operands are checked."""
    form, parts, words, span = expr
    node, expect = checker.node, checker.expect

    def stretch(first: int, last: int) -> Span:
        return span._replace(start=parts[first].span.start, end=parts[last].span.end)

    match form:
        case "either" | "both":
            op = "or" if form == "either" else "and"
            return node(Op(op), [expect(arg, BOOL, f"each side of '{op}'") for arg in args], BOOL, span)
        case "negation":
            return node(Op.NOT, [expect(args[0], BOOL, "what follows 'not'")], BOOL, span)
        case "choice":
            other = expect(args[2], args[0].type, "what follows 'else'")
            test = expect(args[1], BOOL, "a condition")
            return node(Op.CHOICE, [test, args[0], other], unify(args[0].type, other.type) or ANY, span)
        case "comparison":
            sides = enumerate(zip(words, args, args[1:], strict=False))
            links = [_compare(checker, op, a, b, stretch(i, i + 1)) for i, (op, a, b) in sides]
            return links[0] if len(links) == 1 else node(Op.AND, links, BOOL, span)
        case "sum" | "product" | "interval":
            result = args[0]
            for i, op in enumerate(words or ("..",), 1):
                result = _arithmetic(checker, op, result, args[i], stretch(0, i))
            return result
        case "negative":
            return _arithmetic(checker, "*", Node(Op.CONST, (), INT, span, -1), args[0], span, sign="-")
        case "pair":
            return node(Op.PAIR, [expect(arg, INT, "each half of a pair") for arg in args], PAIR, span)
        case "index" if args[0].type == TABLE:
            return tables.look_up(checker, args[0], args[1], span)
        case "index" if args[0].type == ANY:
            return node(Op.INDEX, args, ANY, span)  # It may be a table, whose keys are of any type.
        case "index" if args[0].type == PAIR:
            return node(Op.INDEX, [args[0], expect(args[1], INT, "an index")], INT, span)
        case "index":
            items = expect(args[0], f"[{ANY}]", "what is indexed")
            return node(Op.INDEX, [items, expect(args[1], INT, "an index")], item_type(items.type), span)
    known = builtins.ATTRIBUTES.get(args[0].type, {})
    if args[0].type == ANY:
        known = {name: kind for table in builtins.ATTRIBUTES.values() for name, kind in table.items()}
    if words[0] not in known:
        hint = suggestion(words[0], known) or (f"; it has .{', .'.join(known)}" if known else "")
        owner = f"'{parts[0].span.text}' is {in_words(args[0].type)}"
        return checker.mistyped(f"{owner}, with no .{words[0]}{hint}", span)
    return node(Op.FIELD, args, known[words[0]], span, words[0])


def _arithmetic(checker: Builder, op: str, a: Node, b: Node, span: Span, sign: str = "") -> Node:
    if op == Op.ADD and "[" in (a.type[0], b.type[0]) and (kind := unify(a.type, b.type)):
        return checker.node(Op.JOIN, [a, b], kind, span)
    fitting = [row[2:] for row in _ARITHMETIC[op] if a.type in (row[0], ANY) and b.type in (row[1], ANY)]
    if len({kind for _, kind in fitting}) == 1:
        return checker.node(fitting[0][0], [a, b], fitting[0][1], span)
    if fitting:
        return checker.node(Op.ERROR, [a, b], ANY, span)
    operands = in_words(b.type) if sign else f"{in_words(a.type)} and {in_words(b.type)}"
    return checker.mistyped(f"'{sign or op}' can't take what is here: {operands}", span)


def _written_before(node: Node) -> Node:
    """A move that is compared with the last one was written for the position before it."""
    core = node.core
    if core.op == Op.ITEMS:
        return Node(Op.ITEMS, tuple(map(_written_before, core.args)), core.type, core.span)
    if core.op == Op.WRITTEN:
        return Node(Op.WRITTEN, (), core.type, core.span, (core.value[0], True), core.reads)
    return node


def _is_of_squares(checker: Builder, items: Node) -> bool:
    """Whether a list is plainly one of squares, and not of steps."""
    let = checker.find(items.value, 0, items.span) if items.op == Op.LET else None
    return items.core.op in (Op.SQUARES, Op.PIECES) or (isinstance(let, Let) and let.is_zone)


def _compare_tag(checker: Builder, op: str, a: Node, b: Node, span: Span) -> Node | None:
    """A comparison of a tag with text, a list of texts or another tag; None for any other."""
    is_first = a.core.op == Op.TAG and a.type == INT
    tag, other = (a.core, b.core) if is_first else (b.core, a.core)
    if tag.op != Op.TAG or tag.type != INT:
        return None
    is_in = op in (Op.IN, "not in")
    texts = [item.core for item in other.args] if is_in and is_first and other.op == Op.ITEMS else [other]
    if other.type == ANY:  # A parameter of a definition that nothing has called yet.
        return checker.node(Op.ERROR, [a, b], BOOL, span)
    if is_first and not is_in and other.op == Op.TAG and other.type == INT:
        test = tags.TagTest(tag.value.name, op, other.value.name, is_of_two=True)
        return Node(Op.TAG, (), BOOL, span, test, tag.reads)
    if not texts or any(text.op != Op.WRITTEN for text in texts) or (is_in and is_first and texts == [other]):
        return checker.fail(_RESULTS_ONLY, span) if tag.value.name == tags.RESULT else None
    relation = ("==" if is_first else tags.CONTAINS) if is_in else op if is_first else _TURNED.get(op, op)
    tests = [tags.tag_test(tag.value.name, relation, text.value[0]) for text in texts]
    is_bare = tag.span.text == tags.RESULT  # Through `tag`, a database's own spellings can be asked for.
    if is_bare and relation != tags.CONTAINS and any(test.text not in tags.RESULTS for test in tests):
        return checker.fail(_RESULTS_ONLY, span)
    node = checker.node(Op.OR, [Node(Op.TAG, (), BOOL, span, test, tag.reads) for test in tests], BOOL, span)
    return checker.node(Op.NOT, [node], BOOL, span) if op == "not in" else node


def _compare(checker: Builder, op: str, a: Node, b: Node, span: Span) -> Node:
    op = " ".join(op.split())
    if found := _compare_tag(checker, op, a, b, span):
        return found
    if Op.LAST in (a.core.op, b.core.op):
        a, b = _written_before(a), _written_before(b)
    if op in (Op.IN, "not in"):
        b = checker.expect(b, f"[{a.type}]", f"what follows '{op}'")
        may_wrap = checker.ruleset.board.is_wrapped and a.type == PAIR
        if may_wrap and (a.core.value == "to" or _is_of_squares(checker, b)):
            a = checker.node(Op.WRAPPED, [a], PAIR, a.span)
        inside = checker.node(Op.IN, [a, b], BOOL, span)
        return inside if op == Op.IN else checker.node(Op.NOT, [inside], BOOL, span)
    if op not in (Op.EQ, Op.NE):
        a, b = (checker.expect(side, INT, f"each side of '{op}'") for side in (a, b))
    elif unify(a.type, b.type) is None:
        return checker.mistyped(f"this is {in_words(a.type)} compared with {in_words(b.type)}", span)
    return checker.node(Op(op), [a, b], BOOL, span)
