"""What a `<placeholder>` in a file's `code` reads of Popeye's input, as the text of a rule's value."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

from chesslogic.syntax.popeye_words import SQUARES, squares_in
from chesslogic.syntax.tree import Word

PieceNamer = Callable[[Word], str]


class Placeholder(NamedTuple):
    pattern: str
    """For one word."""
    items: Callable[[Word, PieceNamer], Sequence[str]]
    is_list: bool = False
    """Whether it takes as many words as fit."""

    def words_at(self, words: Sequence[Word]) -> Sequence[Word]:
        fits = (re.fullmatch(self.pattern, word.text, re.IGNORECASE | re.ASCII) for word in words)
        count = next((at for at, fit in enumerate(fits) if not fit), len(words))
        return words[: count if self.is_list else min(count, 1)]

    def values(self, words: Sequence[Word], piece: PieceNamer) -> list[str]:
        items = [item for word in words for item in self.items(word, piece)]
        return [_list(items)] if self.is_list else items


def _list(items: Sequence[str]) -> str:
    return f"[{', '.join(items)}]"


def _squares(word: Word, _: PieceNamer) -> list[str]:
    return [square.text for square in squares_in(word)]


def _group(word: Word, piece: PieceNamer) -> list[str]:
    return [_list(_squares(word, piece))]


def _segment(word: Word, _: PieceNamer) -> list[str]:
    """`hb23` runs across three squares from the lower left corner of b2, and `vb23` up them."""
    way, file, rank, length = list(word.text.lower())
    x, y = ord(file) - ord("a"), int(rank) - 1
    end = (x + int(length), y) if way == "h" else (x, y + int(length))
    return [_list([str((x, y)), str(end)])]


def _lines(word: Word, _: PieceNamer) -> list[str]:
    lines = (f"(0, {c})" if c.isdigit() else f"({ord(c) - ord('a') + 1}, 0)" for c in word.text.lower())
    return [_list(list(lines))]


def _placed(word: Word, piece: PieceNamer) -> list[str]:
    return [piece(word._replace(text=word.text[:-2])), word.text[-2:].lower()]


_CODE = "[a-z0-9]{1,2}(/[a-z0-9]{1,2})?"
PLACEHOLDERS = {
    "<square>": Placeholder("[a-h][1-8]", _squares),
    "<squares>": Placeholder(SQUARES.pattern, _squares, is_list=True),
    "<two_squares>": Placeholder(r"([a-h][1-8])(?!\1)[a-h][1-8]", _group),
    "<groups>": Placeholder(SQUARES.pattern, _group, is_list=True),
    "<number>": Placeholder("[0-9]{1,9}", lambda word, _: [str(int(word.text))]),
    "<hundredths>": Placeholder(
        r"[0-9]{1,7}(\.[0-9]{0,2})?|\.[0-9]{1,2}", lambda word, _: [str(int(Decimal(word.text) * 100))]
    ),
    "<piece>": Placeholder(_CODE, lambda word, piece: [piece(word)]),
    "<pieces>": Placeholder(_CODE, lambda word, piece: [piece(word)], is_list=True),
    "<placed>": Placeholder(f"{_CODE}[a-h][1-8]", _placed),
    "<lines>": Placeholder("[a-h1-8]+", _lines),
    "<segments>": Placeholder("[hv][a-h][1-8][1-8]", _segment, is_list=True),
}
