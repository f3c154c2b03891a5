"""What the fields of a FEN mean in one game, whose dialects may put other things in their places."""

import re
from typing import NamedTuple

from chesslogic.language.book import RuleBook
from chesslogic.language.dialects import Dialect
from chesslogic.model.errors import PositionError
from chesslogic.syntax.epd import clocks_of, is_standard
from chesslogic.syntax.fen import FenText, is_dash
from chesslogic.syntax.tree import Word


class Fields(NamedTuple):
    ranks: list[Word]
    hand: Word | None
    turn: int | None
    castling: Word | None
    marks: list[Word]
    clock: int
    number: int


def fields_of(book: RuleBook, fen: FenText) -> Fields:
    ranks, hand, rest = fen.ranks, fen.hand, fen.rest
    if book.has_hands and hand is None:
        if len(ranks) == book.board.ranks + 1:
            *ranks, hand = ranks
        elif rest and fen.numbers[1:] and _is_bare_hand(book, rest):
            hand, rest = rest, None
    if len(ranks) != book.board.ranks:
        span = ranks[0].span._replace(end=ranks[-1].span.end)
        raise PositionError(f"this FEN has {len(ranks)} ranks; the board has {book.board.ranks}", span)
    third = None if fen.castling is None or is_dash(fen.castling) else fen.castling
    # A FEN has its hands elsewhere, or more fields: that is all that tells its "b" from SFEN's.
    fits_sfen = hand is None and fen.castling is not None and fen.marks is None and len(fen.numbers) < 2
    if fen.says_sfen and not fits_sfen:
        raise PositionError("an SFEN is a board, 'b' or 'w', the hands or '-', and a number", ranks[0].span)
    if fits_sfen and (fen.says_sfen or Dialect.SFEN in book.dialects):
        turn, ply = int(not fen.turn), int(fen.numbers[0].text) if fen.numbers else 1
        fields = Fields(ranks, third, turn, None, [], 0, (ply - turn) // 2 + 1)
    else:
        fields = Fields(ranks, hand, fen.turn, third, fen.marks or [], *_clocks(book, fen))
    stated = clocks_of(rest, fen.marks is not None or bool(fen.numbers)) if rest else {}
    return fields._replace(
        clock=stated.get("hmvc", fields.clock), number=max(1, stated.get("fmvn", fields.number))
    )


def _is_bare_hand(book: RuleBook, rest: Word) -> bool:
    letters = re.findall(r"\D", rest.text)
    return rest.text.isalnum() and all(map(book.knows, letters)) and not is_standard(rest)


def _clocks(book: RuleBook, fen: FenText) -> tuple[int, int]:
    numbers = [int(word.text) for word in fen.numbers]
    if len(numbers) == 3 and fen.marks is None and Dialect.COUNTING in book.dialects:
        return 0, numbers[
            2
        ]  # The count's limit has the en passant square's place, and the count the clock's.
    if len(numbers) > 2:
        raise PositionError("a FEN ends with two numbers at most", fen.numbers[2].span)
    if len(numbers) == 1 and book.has_hands:
        return 0, numbers[0]  # Shogi has no clock, and some of its FENs give the move number alone.
    return numbers[0] if numbers else 0, numbers[1] if numbers[1:] else 1
