"""The pieces of a Popeye file, listed or in Forsyth's notation, under their English codes."""

import re
from typing import NamedTuple

from chesslogic.model.board import FILE_LETTERS
from chesslogic.model.errors import PositionError
from chesslogic.model.source import Source, Span
from chesslogic.syntax.popeye_words import TwinWords, Words, sole_meaning, squares_in
from chesslogic.syntax.problems import ListedPiece
from chesslogic.syntax.tree import Word

WIDTH = 8
"""Popeye's board has this many files and ranks."""
_GAME_ARRAY = Source("", "rsbqkbsr/pppppppp/8/8/8/8/PPPPPPPP/RSBQKBSR")
_FORSYTH = re.compile(
    r"(?P<gap>[0-9]{1,2})|/|(?P<owner>[-+=])?(?:\.(?P<long>\w\w)|(?P<short>[A-Za-z]))|(?P<bad>.)"
)


def piece_code(word: Word, words: Words) -> str:
    """The table lists only the codes that differ between languages. A hunter's is two codes and a stroke."""
    known, codes = words.known("piece"), word.text.upper().split("/")
    for code in codes:
        if code.lower() not in known and code in known.values():
            raise PositionError(f"no piece has the code {code} in {words.language.title()}", word.span)
    return "/".join(known.get(code.lower(), code) for code in codes)


class Covered(NamedTuple):
    """A piece whose square was given to another. Only the rules can say whether it stays under that."""

    piece: ListedPiece
    error: PositionError | None = None
    """What it is if they don't."""


def read_sides(words: Words, covered: list[Covered] | None = None) -> list[ListedPiece]:
    pieces: dict[str, ListedPiece] = {}
    while colour := words.next_as("colour"):
        read_side(words, Word(colour, words.take().span), pieces, covered)
    if not pieces:
        raise PositionError("a colour is expected here", words.peek().span)
    return list(pieces.values())


def read_side(
    words: Words, colour: Word, pieces: dict[str, ListedPiece], covered: list[Covered] | None = None
) -> None:
    """Add the pieces that follow a colour, given in English. In a file, `Royal` holds for the first kind alone."""
    if colour.text == "TotalInvisible":
        raise PositionError(f"{colour.text} pieces are not supported", colour.span)
    attributes = [colour] * (colour.text == "Neutral")
    while not _at_group(words) and (name := _attribute(words)):
        attributes.append(Word(name, words.take().span))
    if not _at_group(words):
        raise PositionError("a piece and its squares, such as Ka1, are expected here", words.peek().span)
    while _at_group(words):
        code, squares = _group(words)
        for square in squares:
            if square.text in pieces:
                error = PositionError(f"{square.text} is given two pieces", square.span)
                if covered is None:
                    raise error
                covered.append(Covered(pieces[square.text], error))
            side, english = int(colour.text == "Black"), piece_code(code, words)
            pieces[square.text] = ListedPiece(side, english, square.text, code.span, tuple(attributes))
        attributes = [word for word in attributes if word.text != "Royal" or isinstance(words, TwinWords)]


def _attribute(words: Words) -> str | None:
    """A word that Popeye lacks may be a user's own attribute, if a piece follows it."""
    word, following = words.peek(), words.peek(1).text
    if isinstance(words, TwinWords):
        is_own = word.text.isidentifier()
    else:
        is_keyword = words.next_as("colour") or words.next_as("command")
        is_own = bool(word.text.isalpha() and not is_keyword and words.group.fullmatch(following))
    return sole_meaning(word, words.known("attribute")) or (word.text if is_own else None)


def _at_group(words: Words) -> bool:
    text = words.peek().text
    is_apart = len(text) <= 2 and words.squares.fullmatch(words.peek(1).text)
    return bool(is_apart or words.group.fullmatch(text))


def _group(words: Words) -> tuple[Word, list[Word]]:
    """A code and its squares, with or without a space between."""
    word = words.take()
    if found := words.group.fullmatch(word.text):
        squares = Word(found[2], word.span.part(*found.span(2)))
        return Word(found[1], word.span), squares_in(squares)
    return word, squares_in(words.take())


def game_array(span: Span) -> list[ListedPiece]:
    return [piece._replace(span=span) for piece in read_forsyth(Words(_GAME_ARRAY.whole))]


def read_forsyth(words: Words) -> list[ListedPiece]:
    """Strokes are optional, a gap may span ranks, and the last gap may be left out."""
    word, pieces, passed = words.take(), [], 0
    for found in _FORSYTH.finditer(word.text):
        span = word.span.part(*found.span())
        code = found["long"] or found["short"]
        if found["bad"]:
            raise PositionError(f"'{found[0]}' can't stand in a Forsyth position", span)
        if found[0] == "/" and passed % WIDTH:
            raise PositionError(f"this rank ends after {passed % WIDTH} squares; it needs {WIDTH}", span)
        rank, file = divmod(passed, WIDTH)
        passed += 1 if code else int(found["gap"] or 0)
        if code and passed > WIDTH * WIDTH:
            raise PositionError("this is past the board's last square", span)
        if code:
            black = found["owner"] == "-" if found["owner"] else code[0].islower()
            attributes = (Word("Neutral", span),) * (found["owner"] == "=")
            english, square = piece_code(Word(code, span), words), f"{FILE_LETTERS[file]}{WIDTH - rank}"
            pieces.append(ListedPiece(int(black), english, square, span, attributes))
    return pieces
