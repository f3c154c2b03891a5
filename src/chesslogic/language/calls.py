"""Checking the use of a built-in, and choosing the operation that it stands for."""

from collections.abc import Callable
from typing import Any

from chesslogic.language import additions, builtins, sides, tables
from chesslogic.language.builder import Builder, Scope
from chesslogic.language.core import ANY, BOOL, INT, KIND, KINDS, PAIR, PIECE, Node, Reads, in_words, unify
from chesslogic.language.ops import Op
from chesslogic.model import tags
from chesslogic.model.source import Span
from chesslogic.syntax.tree import Expr

_KINDS_THAT: dict[str, Callable[[Any], object]] = {
    "immobile": lambda piece: not piece.moves,
    "promoting": lambda piece: piece.promotions,
}
_READS = {Op.BEFORE: Reads.PAST, Op.AGO: Reads.HISTORY, Op.WITHOUT: 0, Op.SUPPOSING: 0}
"""What a what-if needs beside the board. Any other is for queries."""


def value(checker: Builder, name: str, span: Span) -> Node:
    """One of `builtins.NAMES`."""
    board, program = checker.ruleset.board, checker.program
    if name in builtins.VARIABLES:
        return Node(Op.VAR, (), builtins.VARIABLES[name], span, name)
    if name == tags.RESULT:
        return _of_text(Op.TAG, name, span)
    if name == Op.MOVES and not checker.is_closed:
        return Node(Op.REPLIES, (), builtins.VALUES[name].result, span, None, builtins.OF_REPLIES)
    if name in builtins.VALUES:
        return Node(Op(name), (), builtins.VALUES[name].result, span, None, builtins.VALUES[name].reads)
    if name in ("dx", "dy"):
        return checker.node(Op(name), [Node(Op.VAR, (), PAIR, span, at) for at in ("to", "from")], INT, span)
    if name in _KINDS_THAT:
        kinds = (checker.kind_of(each) for each in program.in_play if _KINDS_THAT[name](program.piece(each)))
        return checker.node(Op.ITEMS, [Node(Op.CONST, (), KIND, span, kind) for kind in kinds], KINDS, span)
    of_board = {"files": (INT, board.files), "ranks": (INT, board.ranks), "nowhere": (PAIR, board.nowhere)}
    kind, constant = (of_board | builtins.CONSTANTS)[name]
    return Node(Op.CONST, (), kind, span, constant)


def call(checker: Builder, name: str, args: list[Node], span: Span, scope: Scope) -> Node | None:
    """None if no built-in has that name and number of arguments."""
    if name in builtins.REDUCTIONS and len(args) == 1:
        return _reduction(checker, Op(name), args[0], span)
    if name in builtins.OF_TEXT:
        if len(args) != 1 or (args[0].core.op != Op.WRITTEN and args[0].type != ANY):
            return checker.fail(f"'{name}' takes one text in quotes", span)
        return _of_text(Op(name), args[0].core.value[0] if args[0].core.op == Op.WRITTEN else "", span)
    if name in builtins.WHAT_IFS:
        return _what_if(checker, Op(name), args, span, scope)
    if name in ("min", "max") and len(args) > 1:
        return checker.node(Op(f"{name} of"), [checker.expect(arg, INT) for arg in args], INT, span)
    fitting = [s for s in builtins.FUNCTIONS.get(name, ()) if len(s.parameters) == len(args)]
    if not fitting:
        return None
    types = [arg.type for arg in args]
    parameters, result, reads = next((s for s in fitting if all(map(unify, s.parameters, types))), fitting[0])
    role = f"the argument of '{name}'" if len(args) == 1 else f"this argument of '{name}'"
    args = [checker.expect(arg, kind, role) for arg, kind in zip(args, parameters, strict=True)]
    if name == "starts":
        return tables.look_up(checker, tables.of_starts(checker, span), args[0], span)
    node = checker.node(Op(f"{name} of" if parameters == (PIECE,) else name), args, result, span, None, reads)
    return additions.with_royalty(checker, node) if name == "royal" else node


def _of_text(op: Op, text: str, span: Span) -> Node:
    """A tag is its number, unless it is compared with text."""
    asked = tags.tag_test(text, tags.NUMBER) if op == Op.TAG else text
    return Node(op, (), builtins.OF_TEXT[op], span, asked, Reads.QUERY | Reads.BOARD)


def _reduction(checker: Builder, op: Op, items: Node, span: Span) -> Node:
    wanted, result = builtins.REDUCTIONS[op]
    items = checker.expect(items, f"[{ANY}]", f"the argument of '{op}'")
    body, *steps = items.args if items.op == Op.LIST else reversed(checker.bind("item", items, items.span))
    body = checker.expect(body, wanted, f"each item of '{op}'")
    if op == Op.COUNT and body.type != BOOL:
        body = Node(Op.CONST, (), BOOL, body.span, True)
    return checker.node(op, [body, *steps], result, span)


def _what_if(checker: Builder, op: Op, args: list[Node], span: Span, scope: Scope) -> Node:
    which = builtins.WHAT_IFS[op]
    if len(args) != 1 + len(which):
        others = ", ".join(map(in_words, which))
        return checker.fail(f"'{op}' takes {others}{' and ' * bool(which)}a question", span)
    for at, kind in enumerate(which):
        args[at] = checker.expect(args[at], kind, f"the {('first', 'second')[at]} argument of '{op}'")
    if op in builtins.SEQUENCES:
        args[-1] = checker.expect(args[-1], BOOL, f"the question of '{op}'")
    if op == Op.AFTER and not checker.is_closed:
        if args[1].reads & Reads.HISTORY:
            return checker.fail("in a rule, 'after' can't also look back over the game", args[1].span)
        return checker.node(Op.AFTER_REPLY, args, args[1].type, span, None, builtins.OF_REPLIES)
    if op == Op.OPPONENT:
        return sides.for_opponent(checker, args[0], span, scope)
    is_optional, reads = op == Op.BEFORE and checker.is_closed, Reads.BOARD | _READS.get(op, Reads.QUERY)
    return checker.node(op, args, args[-1].type, span, is_optional or None, reads)


def choosing_rules(checker: Builder, expr: Expr, scope: Scope) -> Node:
    """`obeying` or `ignoring`."""
    name, given = expr.words[0], expr.args[0].args if expr.args and expr.args[0].form == "items" else ()
    labels = _labels(checker.check(given[0], scope)) if len(given) == 2 else None
    if labels is None:
        example = f'{name}(["label"], attacked(s))'
        return checker.fail(f"'{name}' takes a list of labels and a question, as in {example}", expr.span)
    body, span = checker.check(given[1], scope), given[1].span
    if body.reads & (Reads.QUERY | Reads.HISTORY | Reads.CHECK):
        return checker.fail(f"'{name}' is for questions about attacks, not about check or moves", span)
    return checker.node(Op(name), [body], body.type, expr.span, labels, Reads.RULES | Reads.BOARD)


def _labels(listed: Node) -> tuple[str, ...] | None:
    """The texts of a list that is written out, perhaps in parts; None for anything else."""
    core = listed.core
    if core.op == Op.JOIN:
        first, second = map(_labels, core.args)
        return None if first is None or second is None else first + second
    texts = [item.core for item in core.args]
    is_written = core.op == Op.ITEMS and all(text.op == Op.WRITTEN for text in texts)
    return tuple(text.value[0] for text in texts) if is_written else None
