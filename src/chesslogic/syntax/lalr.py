"""Running the LALR tables that Lark has made of a grammar.

The tree is the one that Lark's own parser gives, and the tests hold it to that. Importing Lark would take longer
than most answers do.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from chesslogic.syntax.grammars import END, KEEP, SPLICE, Tables

Stack = tuple[tuple[int, str], ...]
"""A parser's states, each with the symbol that led to it."""
_Matcher = Callable[[str, int], re.Match[str] | None]
_DEEPEST = 1000


class Token(str):
    __slots__ = ("end_pos", "start_pos", "type")

    type: str
    start_pos: int
    end_pos: int


class Parsed:
    """A rule of the grammar, named by `data`, with what it matched."""

    __slots__ = ("children", "data", "end_pos", "start_pos")

    def __init__(self, data: str, children: "list[Parsed | Token]", start_pos: int, end_pos: int) -> None:
        self.data, self.children, self.start_pos, self.end_pos = data, children, start_pos, end_pos


class Failure(Exception):
    """Where a text stops fitting, the parser's states there, and the tokens of the rules that it had begun."""

    def __init__(self, at: int, states: list[int], values: list[Any]) -> None:
        self.at, self.stack = at, tuple((state, "") for state in states)
        self.unfinished = [str(value) for value in values if isinstance(value, Token)]


class Parser:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.matcher: Callable[[str], _Matcher] = cache(
            lambda name: re.compile(tables.terminals[name].pattern).match
        )
        self._candidates = cache(self._terminals_from)

    def _terminals_from(self, state: int, initial: str) -> list[tuple[str, _Matcher]]:
        """A word is a keyword only where one can stand, so each state has terminals of its own."""
        allowed = self.tables.ignored.union(self.tables.states[state])
        terminals = self.tables.terminals.items()
        return [
            (name, self.matcher(name))
            for name, each in terminals
            if name in allowed and each.initial in ("", initial)
        ]

    def _token(self, state: int, text: str, at: int) -> Token:
        """It has no `type` if nothing that can come next is there."""
        tables, kind, end = self.tables, END, at
        while end < len(text):
            at = end
            for kind, matcher in self._candidates(state, min(text[at], "\x7f")):  # noqa: B007
                if match := matcher(text, at):
                    end = match.end()
                    break
            else:
                kind = ""
            if kind not in tables.ignored:
                break
        else:
            kind, at = END, end
        token = Token(text[at:end])
        for literal in tables.terminals[kind].literals if token else ():
            match = self.matcher(literal)(token, 0) if literal in tables.states[state] else None
            if match and match[0] == token:
                kind = literal
        token.type, token.start_pos, token.end_pos = kind, at, end
        return token

    def parse(self, text: str) -> Parsed:
        """Or raise Failure."""
        rows, rules, state = self.tables.states, self.tables.rules, self.tables.first
        states, values, starts, ends = [state], list[Any](), list[int](), [0]
        token = self._token(state, text, 0)
        while token.type != END or state != self.tables.last:
            action = rows[state].get(token.type)
            if action is None:
                raise Failure(len(text.rstrip()) if token.type == END else token.start_pos, states, values)
            if action >= 0:
                states.append(state := action)
                values.append(token)
                starts.append(token.start_pos)
                ends.append(token.end_pos)
                token = self._token(state, text, token.end_pos)
                continue
            symbol, name, may_vanish, fates = rules[~action]
            if may_vanish and fates == (KEEP,):
                state = states[-1] = rows[states[-2]][symbol]
                continue
            first, children = len(values) - len(fates), list[Any]()
            for fate, value in zip(fates, values[first:], strict=True):
                if fate == KEEP:
                    children.append(value)
                elif fate == SPLICE:  # Taking over the list keeps a long repetition linear.
                    children = children + value.children if children else value.children
            end = ends[-1]
            start = starts[first] if fates else token.start_pos
            if may_vanish and len(children) == 1:
                made = children[0]
            else:
                made = Parsed(name, children, min(start, end), end)
            state = rows[states[first]][symbol]
            states[first + 1 :], values[first:] = [state], [made]
            starts[first:], ends[first + 1 :] = [start], [end]
        tree: Parsed = values[0]
        return tree

    def fed(self, stack: Stack, terminal: str) -> Stack | None:
        """The stack after a terminal, if that can come next."""
        rows = self.tables.states
        while len(stack) < _DEEPEST and (action := rows[stack[-1][0]].get(terminal)) is not None:
            if action >= 0:
                return (*stack, (action, terminal))
            symbol, _, _, fates = self.tables.rules[~action]
            stack = stack[: len(stack) - len(fates)]
            stack = (*stack, (rows[stack[-1][0]][symbol], symbol))
            if terminal == END and stack[-1][0] == self.tables.last:
                return stack
        return None
