"""What files add to royalty, check and legality. It all lowers to one `check if` and one `legal if`."""

from chesslogic.language import sides
from chesslogic.language.builder import Builder
from chesslogic.language.core import BOOL, Node, Reads, rewritten
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import Rule
from chesslogic.syntax import tree

DEFAULTS = {"check": "default_check", "legal": "default_legality"}
"""The prelude's definitions, by keyword."""


def combine(checker: Builder, rules: dict[str, list[Rule]]) -> None:
    """It is check if the definition or any `also check` says so, and no `never check` does."""
    prelude = checker.program.tops[0].source.span(0)
    for keyword, default in DEFAULTS.items():
        more, less = rules.pop(f"also {keyword}", []), rules.pop(f"never {keyword}", [])
        causes = [rule.span for rule in more + less + rules.get("also royal", []) * (keyword == "check")]
        # The built-in default stands only for the prelude's own definition.
        if (let := checker.find(default, 0, prelude)) and let.span.source != prelude.source:
            causes.append(let.span)
        if not causes:
            continue
        span = causes[0]
        name = tree.Expr("name", (), (default,), prelude)
        own = rules[keyword][0] if keyword in rules else Rule(None, checker.check(name, {}), span)
        either = checker.node(Op.OR, [rule.condition for rule in (own, *more)], BOOL, span)
        denials = [checker.node(Op.NOT, [rule.condition], BOOL, rule.span) for rule in less]
        rules[keyword] = [own._replace(condition=checker.node(Op.AND, [either, *denials], BOOL, span))]


def with_royalty(checker: Builder, test: Node) -> Node:
    """`royal(s)`, which each `also royal` rule adds to as the piece's owner reads it."""
    if not checker.royalty:
        return test
    (square,), span = test.args, test.span
    bind, here = checker.bind("here", checker.node(Op.ITEMS, [square], f"[{square.type}]", span), span)
    added = checker.node(Op.OR, [rule.condition for rule in checker.royalty], BOOL, span)
    added = rewritten(added, lambda node: here if (node.op, node.value) == (Op.VAR, "here") else node)
    own = checker.node(Op.AND, [Node(Op.FRIEND, (here,), BOOL, span, None, Reads.BOARD), added], BOOL, span)
    either = checker.node(Op.OR, [own, sides.for_opponent(checker, own, span, {})], BOOL, span)
    return checker.node(Op.OR, [test, checker.node(Op.ANY, [either, bind], BOOL, span)], BOOL, span)
