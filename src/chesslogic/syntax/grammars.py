"""Having Lark turn a .lark file into LALR tables. They are plain data, so Lark is imported only to make them."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from chesslogic.system.files import shipped

if TYPE_CHECKING:
    from lark import Lark

END = "$END"
DROP, KEEP, SPLICE = range(3)


class Terminal(NamedTuple):
    pattern: str
    written: str
    """As the grammar has it, without quotes or flags."""
    is_literal: bool
    initial: str
    """The character that it must begin with, where that is plain to see."""
    literals: tuple[str, ...]
    """The literal terminals that it matches too, and gives way to."""


class Tables(NamedTuple):
    states: dict[int, dict[str, int]]
    """By state and symbol, the next state; or else the complement of the number of a rule to reduce by."""
    rules: list[tuple[str, str, bool, tuple[int, ...]]]
    """Its symbol, the name of its tree, whether a lone child stands for that, and what becomes of each child."""
    terminals: dict[str, Terminal]
    """In the order that they are tried."""
    ignored: frozenset[str]
    first: int
    last: int


@cache
def parser(grammar: str, start: str, strict: bool = False) -> "Lark":
    """Lark's own parser for one start rule."""
    import lark.lexer

    text = (shipped("grammar") / f"{grammar}.lark").read_text(encoding="utf-8")
    # Where interegular is installed, Lark would check the terminals for collisions at every start.
    # That costs more than building the parser, and the tests do it with `strict`.
    checks_collisions = lark.lexer.has_interegular
    lark.lexer.has_interegular = checks_collisions and strict
    try:
        return lark.Lark(text, parser="lalr", start=start, propagate_positions=True, strict=strict)
    finally:
        lark.lexer.has_interegular = checks_collisions


def tables_of(grammar: str, start: str) -> Tables:
    built = parser(grammar, start)
    found, numbers = (
        built.parse_interactive("").parser_state.parse_conf,
        {r: n for n, r in enumerate(built.rules)},
    )
    states = {
        state: {str(symbol): to if isinstance(to, int) else ~numbers[to] for symbol, (_, to) in row.items()}
        for state, row in found.states.items()
    }
    tried = sorted(
        built.terminals, key=lambda t: (-t.priority, -t.pattern.max_width, -len(t.pattern.value), t.name)
    )
    terminals = {str(each.name): _terminal(each, tried) for each in tried}
    ignored = frozenset(map(str, built.lexer_conf.ignore))
    return Tables(
        states, list(map(_rule, built.rules)), terminals, ignored, found.start_state, found.end_state
    )


def _rule(rule: Any) -> tuple[str, str, bool, tuple[int, ...]]:
    assert not rule.options.empty_indices, "write (part)? for an optional part"
    keeps_all, symbol = rule.options.keep_all_tokens, str(rule.origin.name)
    fates = (
        (DROP if part.filter_out and not keeps_all else KEEP)
        if part.is_term
        else SPLICE
        if part.name[0] == "_"
        else KEEP
        for part in rule.expansion
    )
    return symbol, str(rule.alias or symbol), rule.options.expand1 and not rule.alias, tuple(fates)


def _terminal(terminal: Any, others: list[Any]) -> Terminal:
    pattern, written, is_literal = (
        terminal.pattern.to_regexp(),
        terminal.pattern.value,
        terminal.pattern.type == "str",
    )
    is_plain = not terminal.pattern.flags and re.fullmatch(
        "[!-~].*" if is_literal else "[a-z]{2}[^|]*", written
    )
    rivals = (each for each in others if each.pattern.type == "str" and each.priority == terminal.priority)
    literals = (
        str(each.name) for each in rivals if not is_literal and re.fullmatch(pattern, each.pattern.value)
    )
    return Terminal(pattern, written, is_literal, written[0] if is_plain else "", tuple(literals))
