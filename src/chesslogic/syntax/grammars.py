"""Having Lark turn a .lark file into LALR tables. They are plain data, so Lark is imported only to make them.

That takes longer than most first answers do, so the package comes with them, in `grammar/tables/`.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from chesslogic.system.cache import digest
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
    literals: Sequence[str]
    """The literal terminals that it matches too, and gives way to."""


class Tables(NamedTuple):
    states: list[dict[str, int]]
    """By state and symbol, the next state; or else the complement of the number of a rule to reduce by."""
    rules: list[tuple[str, str, bool, tuple[int, ...]]]
    """Its symbol, the name of its tree, whether a lone child stands for that, and what becomes of each child."""
    terminals: dict[str, Terminal]
    """In the order that they are tried."""
    ignored: frozenset[str]
    first: int
    last: int


def _text(grammar: str) -> str:
    return (shipped("grammar") / f"{grammar}.lark").read_text(encoding="utf-8")


@cache
def parser(grammar: str, start: str, strict: bool = False) -> "Lark":
    """Lark's own parser for one start rule."""
    import lark.lexer

    # Where interegular is installed, Lark would check the terminals for collisions at every start.
    # That costs more than building the parser, and the tests do it with `strict`.
    checks_collisions = lark.lexer.has_interegular
    lark.lexer.has_interegular = checks_collisions and strict
    try:
        return lark.Lark(_text(grammar), parser="lalr", start=start, propagate_positions=True, strict=strict)
    finally:
        lark.lexer.has_interegular = checks_collisions


def tables_of(grammar: str, start: str) -> Tables:
    saved = shipped_tables(grammar, start) or made_tables(grammar, start)
    states = [
        {symbol: int(to) for to, symbols in row.items() for symbol in symbols.split()}
        for row in saved["states"]
    ]
    rules = [(symbol, name, may_vanish, tuple(fates)) for symbol, name, may_vanish, fates in saved["rules"]]
    terminals = {name: Terminal(*fields) for name, *fields in saved["terminals"]}
    return Tables(states, rules, terminals, frozenset(saved["ignored"]), *saved["ends"])


def shipped_tables(grammar: str, start: str) -> dict[str, Any] | None:
    """None if the grammar has been edited since they were written."""
    import json

    path = shipped("grammar") / "tables" / f"{grammar}.{start}.json"
    saved: dict[str, Any] = json.loads(path.read_bytes()) if path.exists() else {}
    return saved if saved.get("digest") == [digest(_text(grammar))] else None


def made_tables(grammar: str, start: str) -> dict[str, list[Any]]:
    """As JSON can hold them. A state has each of its actions with the symbols that lead to it."""
    built = parser(grammar, start)
    table = built.parse_interactive("").parser_state.parse_conf
    numbers, states = {rule: ~at for at, rule in enumerate(built.rules)}, []
    for _, row in sorted(table.states.items()):
        actions = defaultdict(list)
        for symbol, (_, to) in sorted(row.items()):
            actions[to if isinstance(to, int) else numbers[to]].append(symbol)
        states.append({to: " ".join(symbols) for to, symbols in actions.items()})
    tried = sorted(
        built.terminals, key=lambda t: (-t.priority, -t.pattern.max_width, -len(t.pattern.value), t.name)
    )
    return {
        "digest": [digest(_text(grammar))],
        "ends": [table.start_state, table.end_state],
        "ignored": list(map(str, built.lexer_conf.ignore)),
        "terminals": [(str(each.name), *_terminal(each, tried)) for each in tried],
        "rules": list(map(_rule, built.rules)),
        "states": states,
    }


def _rule(rule: Any) -> tuple[str, str, bool, tuple[int, ...]]:
    assert not rule.options.empty_indices, "write (part)? for an optional part"
    keeps_all, symbol = rule.options.keep_all_tokens, str(rule.origin.name)

    def fate(part: Any) -> int:
        if part.is_term:
            return DROP if part.filter_out and not keeps_all else KEEP
        return SPLICE if part.name[0] == "_" else KEEP

    may_vanish = rule.options.expand1 and not rule.alias
    return symbol, str(rule.alias or symbol), may_vanish, tuple(map(fate, rule.expansion))


def _terminal(terminal: Any, others: list[Any]) -> Terminal:
    pattern, written = terminal.pattern.to_regexp(), terminal.pattern.value
    is_literal = terminal.pattern.type == "str"
    plain_form = "[!-~].*" if is_literal else "[a-z]{2}[^|]*"
    is_plain = not terminal.pattern.flags and re.fullmatch(plain_form, written)
    rivals = (each for each in others if each.pattern.type == "str" and each.priority == terminal.priority)
    literals = [] if is_literal else [str(r.name) for r in rivals if re.fullmatch(pattern, r.pattern.value)]
    return Terminal(pattern, written, is_literal, written[0] if is_plain else "", tuple(literals))
