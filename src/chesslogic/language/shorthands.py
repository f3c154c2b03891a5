"""The words of a query that take text: `material` and `pattern`, `solutions` and `sound`.

The first two name pieces by their letters, so they are written out only once there is a rule set.
"""

from chesslogic.language.core import BOOL, INT, KIND, PAIR, PAIRS, Node, Reads, rewritten
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.errors import ChessLogicError, RuleError
from chesslogic.syntax.shorthands import parse_material, parse_pattern

_COLOURS = (Op.WHITE, Op.BLACK)
_SQUARE = "square#0"


def written_out(ruleset: CheckedRules, root: Node) -> Node:
    def change(node: Node) -> Node:
        if node.op in (Op.SOLUTIONS, Op.SOUND):
            return Node(node.op, (), node.type, node.span, _stipulation(node), node.reads)
        if node.op not in (Op.MATERIAL, Op.PATTERN):
            return node
        return (_material if node.op == Op.MATERIAL else _pattern)(_Writer(ruleset, node), node.value)

    return rewritten(root, change)


def _stipulation(call: Node) -> object:
    from chesslogic.syntax.stipulations import parse_stipulation

    try:
        stipulation = parse_stipulation(call.value)
    except ChessLogicError as error:
        raise RuleError(error.message, call.span) from None
    if stipulation.structure or stipulation.has_target or stipulation.retractions or stipulation.mechanics:
        raise RuleError(f"a query can't count the solutions of {stipulation}; `solve` can", call.span)
    return stipulation


class _Writer:
    def __init__(self, ruleset: CheckedRules, call: Node) -> None:
        self.ruleset, self.span = ruleset, call.span
        self.square = Node(Op.VAR, (), PAIR, call.span, _SQUARE)

    def node(self, op: Op, kind: str, *args: Node, reads: int = 0) -> Node:
        return Node(op, args, kind, self.span, None, reads)

    def constant(self, kind: str, value: object) -> Node:
        return Node(Op.CONST, (), kind, self.span, value)

    def kind(self, symbol: str) -> int:
        return self.ruleset.find(symbol, RuleError, self.span).kind

    def holds(self, square: Node, kind: int, side: int) -> Node:
        colour = self.node(_COLOURS[side], BOOL, square, reads=Reads.BOARD)
        is_kind = self.node(Op.IS, BOOL, square, self.constant(KIND, kind), reads=Reads.BOARD)
        return self.node(Op.AND, BOOL, colour, is_kind)

    def over(self, op: Op, domain: Op, test: Node) -> Node:
        squares = self.node(domain, PAIRS, reads=Reads.BOARD if domain == "pieces" else 0)
        bind = Node(Op.BIND, (squares,), PAIR, self.span, _SQUARE)
        return self.node(op, INT if op == Op.COUNT else BOOL, test, bind)


def _material(write: _Writer, text: str) -> Node:
    counts: dict[tuple[int, int], tuple[int, bool]] = {}
    for share in parse_material(text, write.span):
        key = write.kind(share.symbol), share.side
        count, or_more = counts.get(key, (0, False))
        counts[key] = count + share.count, or_more or share.or_more
    tests = {key: write.holds(write.square, *key) for key in counts}
    listed = write.over(Op.ALL, Op.PIECES, write.node(Op.OR, BOOL, *tests.values()))
    numbers = []
    for key, (count, or_more) in counts.items():
        found = write.over(Op.COUNT, Op.PIECES, tests[key])
        numbers.append(write.node(Op.GE if or_more else Op.EQ, BOOL, found, write.constant(INT, count)))
    return write.node(Op.AND, BOOL, listed, *numbers)


def _pattern(write: _Writer, text: str) -> Node:
    board, tests = write.ruleset.board, []
    parts = sorted(parse_pattern(text, write.span), key=lambda part: not part.symbol)
    for part in parts:
        if f"{part.file}{part.rank}" not in board.by_name:
            raise RuleError(f"{part.file}{part.rank} is not on the board", write.span)
    (x, y), *_ = pairs = [board.pair_named(part.file, part.rank) for part in parts]
    for part, pair in zip(parts, pairs, strict=True):
        step = write.constant(PAIR, (pair[0] - x, pair[1] - y))
        square = write.node(Op.PAIR_ADD, PAIR, write.square, step) if any(step.value) else write.square
        is_empty = write.node(Op.EMPTY, BOOL, square, reads=Reads.BOARD)
        tests.append(write.holds(square, write.kind(part.symbol), part.side) if part.symbol else is_empty)
    return write.over(Op.ANY, Op.PIECES if parts[0].symbol else Op.SQUARES, write.node(Op.AND, BOOL, *tests))
