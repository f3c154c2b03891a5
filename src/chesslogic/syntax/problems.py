"""Popeye's piece lists, and the pieces for `place`, to facts."""

import re
from typing import NamedTuple

from chesslogic.model.errors import PositionError
from chesslogic.model.source import Source, Span
from chesslogic.syntax.parser import branches, parse, span_of, tokens, word_of
from chesslogic.syntax.symbols import plain_symbol
from chesslogic.syntax.tree import Word

SQUARE = re.compile(r"[A-Za-z][0-9]{1,2}")
PIECE_GROUP = re.compile(rf"(\(\w+\)|(?:\w\w?/)?\w\w??|)((?:{SQUARE.pattern})+)")
"""A piece's code and its squares, on any board."""


class ListedPiece(NamedTuple):
    side: int
    code: str
    """Popeye's code, a name in brackets, or nothing for the piece that notation leaves bare."""
    square: str
    span: Span
    attributes: tuple[Word, ...] = ()
    """A neutral piece is White's, with that attribute."""
    promoted: bool = False


class Command(NamedTuple):
    """An option or a twin's change, by its English name in Popeye."""

    name: str
    span: Span
    words: tuple[Word, ...] = ()
    pieces: tuple[ListedPiece, ...] = ()
    text: str = ""
    """A change as it was written."""


def parse_piece_list(text: Span) -> list[ListedPiece]:
    pieces = []
    for side in branches(parse("problem", "pieces", text, PositionError)):
        colour = tokens(side)[0]
        words = [colour] * (colour.lower() == "neutral") + tokens(side, "ATTRIBUTE")
        attributes = tuple(word_of(word, text) for word in words)
        for group in tokens(side, "GROUP"):
            split, span = PIECE_GROUP.fullmatch(group), span_of(group, text)
            assert split is not None
            for square in SQUARE.findall(split[2].lower()):
                pieces.append(ListedPiece(int(colour.lower() == "black"), split[1], square, span, attributes))
    return pieces


def parse_pieces(text: str) -> list[tuple[int, Word]]:
    """How many of each symbol."""
    whole = Source("pieces", text).whole
    groups = (tokens(group) for group in branches(parse("pieces", "pieces", whole, PositionError)))
    return [
        (int(count[0]) if count else 1, Word(plain_symbol(str(piece)), span_of(piece, whole)))
        for *count, piece in groups
    ]
