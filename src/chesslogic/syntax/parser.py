"""Parsing a source by one of the .lark files, and reading the tree."""

from functools import cache, partial

from chesslogic.model.errors import ChessLogicError
from chesslogic.model.source import Span
from chesslogic.syntax.grammars import tables_of
from chesslogic.syntax.lalr import Failure, Parser
from chesslogic.syntax.lalr import Parsed as Parsed
from chesslogic.syntax.lalr import Token as Token
from chesslogic.syntax.tree import Word
from chesslogic.system.cache import kept


@cache
def ready(grammar: str, start: str) -> Parser:
    return Parser(kept(f"tables {grammar} {start}", partial(tables_of, grammar, start)))


def parse(grammar: str, start: str, stretch: Span, error: type[ChessLogicError]) -> Parsed:
    """Offsets in the tree count from the stretch's start."""
    try:
        return ready(grammar, start).parse(stretch.written)
    except Failure as failure:
        from chesslogic.syntax.messages import worded

        raise error(*worded(grammar, ready(grammar, start), failure, stretch)) from None


def attempt(grammar: str, start: str, text: str) -> Parsed | None:
    """None if the text doesn't parse, for a caller that has its own message or another grammar to try."""
    try:
        return ready(grammar, start).parse(text)
    except Failure:
        return None


def tokens(tree: Parsed, kind: str | None = None) -> list[Token]:
    return [c for c in tree.children if isinstance(c, Token) and kind in (None, c.type)]


def token(tree: Parsed, kind: str) -> Token | None:
    return next(iter(tokens(tree, kind)), None)


def branches(tree: Parsed) -> list[Parsed]:
    return [child for child in tree.children if isinstance(child, Parsed)]


def span_of(part: Parsed | Token, stretch: Span) -> Span:
    """Where a part of a stretch's tree stands."""
    return Span(stretch.source, stretch.start + part.start_pos, stretch.start + part.end_pos)


def word_of(part: Token, stretch: Span) -> Word:
    return Word(str(part), span_of(part, stretch))


def pattern(grammar: str, start: str, terminal: str) -> str:
    """A terminal's regular expression, for a scanner that must outrun the parser."""
    return ready(grammar, start).tables.terminals[terminal].pattern
