"""Tables such as `{Knight: Bishop, else: nothing}`. Looking one up is short for a chain of `if` and `else`."""

from chesslogic.language.builder import Builder, Scope
from chesslogic.language.core import ANY, BOOL, KIND, MOVE, PAIR, PAIRS, TABLE, Node, Reads, unify
from chesslogic.language.ops import Op
from chesslogic.model.board import Board
from chesslogic.model.errors import PositionError
from chesslogic.model.source import Span
from chesslogic.syntax.fen import parse_fen, parse_rank
from chesslogic.syntax.tree import Expr, Setting

_FOR_ELSE = ("default", "otherwise", "other", "_")


def table(checker: Builder, expr: Expr, scope: Scope) -> Node:
    """Its arguments are the value for any other key, and then each key and its value."""
    keys: dict[str, Expr] = {}
    for key in (entry.args[0] for entry in expr.args if entry.args[1:]):
        name = key.span.text
        if keys.setdefault(name, key) is not key:
            return checker.fail(f"this table has the key {name} twice", key.span)
        if name in _FOR_ELSE and name not in scope and not checker.find(name, 0, key.span):
            return checker.fail("for any other key, write `else`", key.span)
    entries = [[checker.check(part, scope) for part in entry.args] for entry in expr.args]
    kind = checker.common_type([entry[-1] for entry in entries], "every value of this table")
    if early := next((entry for entry in entries[:-1] if len(entry) == 1), None):
        return checker.fail("`else` is a table's last entry", early[0].span)
    parts = entries.pop() if len(entries[-1]) == 1 else [_none_like(checker, entries[0][1], kind, expr.span)]
    parts += (part for entry in entries for part in entry)
    return checker.node(Op.TABLE, parts, TABLE, expr.span, kind, Reads.NO_VALUE)


def _none_like(checker: Builder, value: Node, kind: str, span: Span) -> Node:
    """What a table gives for a key that it lacks."""
    if kind == MOVE:
        return checker.fail("a table of moves needs an `else`", span)
    if inner := next((part for part in value.walk() if part.op == Op.TABLE and kind == TABLE), None):
        none = _none_like(checker, inner.args[0], inner.value, span)
        return checker.node(Op.TABLE, [none], TABLE, span, inner.value, Reads.NO_VALUE)
    return none_of(checker, kind, span)


def none_of(checker: Builder, kind: str, span: Span) -> Node:
    """`nowhere`, `false`, `[]`, `nothing` or 0."""
    nones = {PAIR: checker.ruleset.board.nowhere, BOOL: False}
    return Node(Op.CONST, (), kind, span, nones.get(kind, () if kind.startswith("[") else 0))


def look_up(checker: Builder, table: Node, sought: Node, span: Span) -> Node:
    """A key that is a list stands for each of its items. Where a condition picks the table, each is looked up."""
    if (table := table.core).op == Op.CHOICE:
        first, second = (look_up(checker, each, sought, span) for each in table.args[1:])
        second = checker.expect(second, first.type, "every value of these tables")
        kind = unify(first.type, second.type) or ANY
        return checker.node(Op.CHOICE, [table.args[0], first, second], kind, span)
    if table.op == Op.ERROR:
        return table
    if table.op != Op.TABLE:
        message = "a table can be named, or picked by `if` or by another table, and no more"
        return checker.fail(message, table.span)
    found, *parts = table.args
    for key, value in reversed(list(zip(parts[::2], parts[1::2], strict=True))):
        is_several = key.type.startswith("[") and not sought.type.startswith("[")
        key = checker.expect(key, f"[{sought.type}]" if is_several else sought.type, "this key")
        test = checker.node(Op.IN if is_several else Op.EQ, [sought, key], BOOL, key.span)
        found = checker.node(Op.CHOICE, [test, value, found], table.value, span)
    return found


def of_starts(checker: Builder, span: Span) -> Node:
    """From each kind to the squares where the looking side's pieces of that kind start the game."""
    program, board = checker.program, checker.ruleset.board
    placed = _start_squares(program.settings.get("start"), board)
    names = {name.upper(): name for name in program.in_play}
    names |= {word.text.upper(): name for name in program.in_play if (word := program.piece(name).letter)}
    parts = [Node(Op.CONST, (), PAIRS, span, ())]
    for symbol in dict.fromkeys(symbol.upper() for symbol in placed):
        if name := names.get(symbol.strip("()")):
            white, black = (
                Node(Op.CONST, (), PAIRS, span, tuple(sorted(view.pairs[s] for s in placed.get(own, ()))))
                for view, own in zip(board.views, (symbol, symbol.lower()), strict=True)
            )
            by_side = Node(Op.CHOICE, (Node(Op.PLAYING_WHITE, (), BOOL, span), white, black), PAIRS, span)
            kind = Node(Op.CONST, (), KIND, span, checker.kind_of(name))
            parts += [kind, white if white.value == black.value else by_side]
    return checker.node(Op.TABLE, parts, TABLE, span, PAIRS, Reads.NO_VALUE)


def _start_squares(start: Setting | None, board: Board) -> dict[str, list[int]]:
    """By symbol. A start that is missing or doesn't fit the board places nothing; reading it says what is wrong."""
    placed: dict[str, list[int]] = {}
    if start is None or start.value.form != "text":
        return placed
    text = start.value.span.part(1, len(start.value.words[0]) - 1)
    try:
        for row, rank in zip(board.rows(), parse_fen(text).ranks, strict=True):
            for square, cell in zip(row, parse_rank(rank), strict=True):
                placed.setdefault(cell.symbol, []).append(square)
    except (PositionError, ValueError):
        return {}
    return placed
