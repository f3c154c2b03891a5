"""Rule text as lexemes, however broken or partial it is, and what the grammar allows next.

A word is a keyword only where one can stand, so this follows the tables of the parsers for rules.lark and
tests.lark. A line that doesn't fit is tried again as the start of a statement, a clause, a step or a query.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from chesslogic.syntax.lalr import Stack
from chesslogic.syntax.parser import ready

STRINGS = ("STRING", "TEXT", "PICTURE")
COMMENT, STRAY, STRAY_KEYWORD = "COMMENT", "STRAY", "STRAY_KEYWORD"

_SPACE = re.compile(r"\s*")
_MISFIT = re.compile(r'(?P<STRING>"""[^"]*"""|"[^"\n]*"?)|(?P<INT>[0-9]+)|(?P<NAME>\w+)|(?P<STRAY>.)')
_STATEMENT, _CLAUSE, _STEP, _QUERY = "", "piece P {", 'test "" {', "let q ="


class Lexeme(NamedTuple):
    terminal: str
    text: str
    start: int
    is_keyword: bool = False
    after: tuple[str, ...] | None = None
    """The grammar's symbols before it in its statement, but for repeated parts. None where it doesn't fit."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def _spellings(pattern: str) -> list[str]:
    """The keywords that a pattern matches. It may have one group of alternatives."""
    words = pattern.removesuffix(r"\b").replace(r"\s+", " ")
    head, _, group = words.removesuffix(")").rpartition("(")
    return [head + each for each in group.split("|")]


class _Grammar:
    def __init__(self, name: str, start: str) -> None:
        built = ready(name, start)
        self._states, self.fed = built.tables.states, built.fed
        self.start: Stack = ((built.tables.first, "__start"),)
        terminals = {k: each for k, each in built.tables.terminals.items() if k not in built.tables.ignored}
        self.patterns = {name: re.compile(each.pattern) for name, each in terminals.items()}
        self.keywords = {
            name: _spellings(each.written) for name, each in terminals.items() if each.written.endswith(r"\b")
        }
        if "BLOCK" in self.patterns:
            self.patterns["BLOCK"] = re.compile(r"\{")  # The other grammar reads the rest.

    def read(self, stack: Stack, text: str, at: int) -> tuple[str, str, Stack] | None:
        """The terminal at an offset, its text, and the stack after it."""
        choices = self._states[stack[-1][0]]
        for terminal, pattern in self.patterns.items():
            if terminal in choices and (match := pattern.match(text, at)):
                fed = self.fed(stack, terminal)
                return (terminal, match[0], fed) if fed else None
        return None


@cache
def _grammar(of_tests: bool) -> _Grammar:
    return _Grammar("tests", "block") if of_tests else _Grammar("rules", "file")


class _State(NamedTuple):
    rules: Stack
    steps: Stack = ()
    """Inside a test's block, the stack of its parser."""

    @property
    def grammar(self) -> _Grammar:
        return _grammar(bool(self.steps))

    def symbols(self, stack: Stack) -> tuple[str, ...]:
        """Those under the top of a stack that this state has led to."""
        outer = self.rules[:-1] if self.steps else ()
        return tuple(symbol for _, symbol in (*outer, *stack[:-1]) if not symbol.startswith("__"))

    def read(self, text: str, at: int) -> "tuple[Lexeme, _State] | None":
        if text.startswith("#", at):
            end = text.find("\n", at)
            return Lexeme(COMMENT, text[at : end if end >= 0 else None], at), self
        if not (found := self.grammar.read(self.steps or self.rules, text, at)):
            return None
        terminal, word, stack = found
        if terminal == "BLOCK":
            steps = _grammar(True).fed(_grammar(True).start, "LBRACE") or ()
            return Lexeme("LBRACE", word, at, False, self.symbols(stack)), _State(stack, steps)
        state = _State(self.rules, () if terminal == "RBRACE" else stack) if self.steps else _State(stack)
        return Lexeme(terminal, word, at, terminal in self.grammar.keywords, self.symbols(stack)), state


@cache
def _state_after(opening: str) -> _State:
    state = _State(_grammar(False).start)
    return [state, *(each for _, each in _run(state, opening, 0))][-1]


def _run(state: _State, text: str, at: int) -> Iterator[tuple[Lexeme, _State]]:
    """The lexemes from an offset on, for as long as they fit."""
    while (at := _skip_space(text, at)) < len(text) and (found := state.read(text, at)):
        yield found
        at, state = found[0].end, found[1]


def _skip_space(text: str, at: int) -> int:
    match = _SPACE.match(text, at)
    return match.end() if match else at


def _misfit(text: str, at: int) -> Lexeme:
    match = _MISFIT.match(text, at)
    assert match is not None and match.lastgroup is not None
    for grammar in map(_grammar, (False, True)) if match.lastgroup == "NAME" else ():
        for terminal in grammar.keywords:
            if keyword := grammar.patterns[terminal].match(text, at):
                return Lexeme(STRAY_KEYWORD, keyword[0], at, True)
    return Lexeme(match.lastgroup, match[0], at)


def _restart(text: str, line: int, failure: int, state: _State) -> _State | None:
    """A state from which a line gets past the place where it failed."""
    inner = (_STEP, _CLAUSE) if state.steps else (_CLAUSE, _STEP)
    for opening in (*inner, _STATEMENT, _QUERY) if text[line].isspace() else (_STATEMENT, *inner, _QUERY):
        if any(lexeme.end > failure for lexeme, _ in _run(_state_after(opening), text, line)):
            return _state_after(opening)
    return None


def _scan(text: str) -> list[tuple[Lexeme, _State]]:
    """Each lexeme, with the state after it."""
    found: list[tuple[Lexeme, _State]] = []
    state, at, retried = _state_after(_STATEMENT), 0, -1
    while True:
        for lexeme, after in _run(state, text, at):
            found.append((lexeme, after))
            at, state = lexeme.end, after
        if (at := _skip_space(text, at)) == len(text):
            return found
        line = text.rfind("\n", 0, at) + 1
        if line > retried:
            retried = line
            own = list(takewhile(lambda each: each[0].end > line, reversed(found)))  # noqa: B023
            if all(each.start >= line for each, _ in own) and (fresh := _restart(text, line, at, state)):
                del found[len(found) - len(own) :]
                state, at = fresh, line
                continue
        found.append((_misfit(text, at), state))
        at = found[-1][0].end


def scan(text: str) -> list[Lexeme]:
    """All of a text but its white space."""
    return [lexeme for lexeme, _ in _scan(text)]


class Expected(NamedTuple):
    keywords: list[str]
    terminals: dict[str, tuple[str, ...]]
    """Each that can come next, with what would be its `Lexeme.after`."""


def expected(text: str) -> Expected:
    """What can follow a text. A statement can begin any line, since the one before it may be unfinished."""
    first = _state_after(_STATEMENT)
    last = next((state for _, state in reversed(_scan(text))), first)
    keywords, terminals = set[str](), dict[str, tuple[str, ...]]()
    for state in (first, last) if text.endswith("\n") else (last,):
        for terminal in state.grammar.patterns:
            if stack := state.grammar.fed(state.steps or state.rules, terminal):
                terminals[terminal] = state.symbols(stack)
                keywords.update(state.grammar.keywords.get(terminal, ()))
    return Expected(sorted(keywords), terminals)


def keywords(of_tests: bool = False) -> dict[str, list[str]]:
    """The keywords of rule files, or of the blocks of their tests, by terminal."""
    return _grammar(of_tests).keywords
