"""The words of Popeye's input: its keywords in each language, and their abbreviations."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from chesslogic.model.errors import PositionError
from chesslogic.model.source import Span
from chesslogic.syntax.problems import PIECE_GROUP, SQUARE
from chesslogic.syntax.tree import Word
from chesslogic.system.files import shipped, table_rows

LANGUAGES = ("english", "german", "french")
SQUARES = re.compile(r"(?:[a-h][1-8])+", re.IGNORECASE)


class Keyword(NamedTuple):
    """A row of grammar/popeye.tsv."""

    kind: str
    english: str
    german: str
    french: str
    bound_to: str = ""
    """For a variant, a pattern for the conditions that it may follow; for an attribute, the one that it
    denies; for a condition, what it becomes where White is the defending side."""


@cache
def _rows() -> list[list[str]]:
    return table_rows(shipped("grammar") / "popeye.tsv")


@cache
def keywords(kind: str) -> list[Keyword]:
    return [Keyword(*row) for row in _rows() if row[0] == kind]


@cache
def spellings(kind: str, language: str) -> dict[str, str]:
    """The English for each word of a kind, by its spelling in lower case."""
    return {getattr(row, language).lower(): row.english for row in keywords(kind)}


def meanings(text: str, known: Mapping[str, str]) -> list[str]:
    """What a word stands for: the one that it spells out, else all that it abbreviates."""
    text = text.lower()
    if text in known:
        return [known[text]]
    return sorted({english for spelling, english in known.items() if text and spelling.startswith(text)})


def sole_meaning(word: Word, known: Mapping[str, str]) -> str | None:
    found = meanings(word.text, known)
    if found[1:]:
        raise PositionError(f"'{word.text}' is short for both {found[0]} and {found[1]}", word.span)
    return found[0] if found else None


def squares_in(word: Word) -> list[Word]:
    """The squares of a word such as `a1b2`."""
    return [Word(each[0].lower(), word.span.part(*each.span())) for each in SQUARE.finditer(word.text)]


class Words:
    """A place in a stretch of the input. Past its end, every word is empty."""

    word = re.compile(r"([^\s,;]+)")
    squares = SQUARES
    group = re.compile(rf"((?:\w\w?/)?\w\w??)({SQUARES.pattern})", re.IGNORECASE)
    """A piece's code and its squares."""

    def __init__(self, text: Span) -> None:
        self.source, self._at, self._end = text
        self.language = LANGUAGES[0]

    def peek(self, ahead: int = 0) -> Word:
        start = end = self._at
        for _ in range(ahead + 1):
            found = self.word.search(self.source.text, end, self._end)
            start, end = found.span(1) if found else (end, end)
        return Word(self.source.text[start:end], Span(self.source, start, end))

    def take(self) -> Word:
        word = self.peek()
        self._at = word.span.end
        return word

    def take_line(self) -> str:
        end = self.source.text.find("\n", self._at, self._end)
        start, self._at = self._at, self._end if end < 0 else end
        return self.source.text[start : self._at].strip()

    def require_end(self) -> None:
        if (word := self.peek()).text:
            raise PositionError(f"'{word.text}' can't stand here", word.span)

    def since(self, first: Span) -> Span:
        """All that has been taken from there on."""
        return first._replace(end=self._at)

    def take_squares(self) -> list[Word]:
        squares = []
        while self.squares.fullmatch(self.peek().text):
            squares += squares_in(self.take())
        return squares

    @property
    def at_new_line(self) -> bool:
        return "\n" in self.source.text[self._at : self.peek().span.start]

    def known(self, kind: str) -> dict[str, str]:
        return spellings(kind, self.language)

    def next_as(self, kind: str) -> str | None:
        """The one keyword of a kind that the next word may be."""
        found = meanings(self.peek().text, self.known(kind))
        return found[0] if len(found) == 1 else None


class TwinWords(Words):
    """A twin that is given apart from a file. It may be for any board, and name pieces as a position's list does."""

    # A `to` or an arrow between two squares is passed over.
    word = re.compile(r"(?i)(?:(?<=[0-9])\s*(?:to\b|-+>))?[\s,;:]*([a-z][0-9]+(?=-+>)|[^\s,;:]+)")
    squares = re.compile(f"(?:{SQUARE.pattern})+")
    group = PIECE_GROUP

    def known(self, kind: str) -> dict[str, str]:
        return super().known(kind) | ({"swap": "exchange"} if kind == "change" else {})
