"""FEN text to fields, with no rule set in sight."""

import re
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from chesslogic.model.errors import PositionError
from chesslogic.model.source import Source, Span
from chesslogic.syntax.parser import parse, tokens
from chesslogic.syntax.symbols import plain_symbol
from chesslogic.syntax.tree import Word


class FenCell(NamedTuple):
    symbol: str
    """Empty for an empty square."""
    promoted: bool
    offset: int
    braces: tuple[int, int] | None = None
    """Where in the rank its attributes are."""


class FenText(NamedTuple):
    ranks: list[Word]
    hand: Word | None
    turn: int | None
    castling: Word | None
    """The field after the side to move, even if it is a dash."""
    marks: list[Word] | None
    """None where there is no such field."""
    numbers: list[Word]
    counters: list[tuple[bool, int, int, Span]]
    """Whether the two values count what is left rather than what is done; White's; Black's."""
    rest: Word | None
    """What follows the fields: an EPD record's operations, or a hand with no brackets."""
    says_sfen: bool
    red: Word | None
    """The side to move, if it is given as `r`."""


def is_dash(word: Word) -> bool:
    return word.text in ("-", "–", "—")


def parse_fen(line: Span) -> FenText:
    fields: dict[str, list[Word]] = {}
    counters = []
    for field in tokens(parse("fen", "fen", line, PositionError)):
        text, end = field.lstrip(), field.end_pos
        word = Word(text, line.part(end - len(text), end))
        if field.type in ("LEFT", "GIVEN"):
            white, black = text.lstrip("+").split("+")
            counters.append((field.type == "LEFT", int(white), int(black), word.span))
        else:
            fields.setdefault("OPERATIONS" if field.type == "REMARKS" else field.type, []).append(word)
    hand, turn, castling, passant, rest = (
        fields.get(name, [None])[0] for name in ("HAND", "TURN", "CASTLING", "MARKS", "OPERATIONS")
    )
    if hand:
        if fields["HAND"][1:]:
            raise PositionError("the hands are given twice", fields["HAND"][1].span)
        hand = Word(hand.text[1:-1], hand.span.part(1, len(hand.text) - 1))
    marks = [Word(name, passant.span) for name in re.findall(r"\D\d+", passant.text)] if passant else None
    side = None if turn is None else int(turn.text in "bB")
    red = turn if turn and turn.text in "rR" else None
    ranks, numbers = fields["RANK"], fields.get("NUMBER", [])
    return FenText(ranks, hand, side, castling, marks, numbers, counters, rest, "SFEN" in fields, red)


def parse_rank(rank: Word) -> tuple[FenCell, ...]:
    try:
        return _rank(rank.text)
    except PositionError:
        parse("fen", "rank", rank.span, PositionError)  # Again, for the error's place in the whole text.
        raise


@lru_cache(maxsize=8192)
def _rank(text: str) -> tuple[FenCell, ...]:
    cells: list[FenCell] = []
    for part in tokens(parse("fen", "rank", Source("", text).whole, PositionError)):
        if part.type == "GAP":
            cells += [FenCell("", False, part.start_pos)] * int(part)
        elif part.type in ("PIECE", "OBSTACLE"):
            cells.append(FenCell(plain_symbol(str(part)), False, part.start_pos))
        elif part.type == "ATTRIBUTES":
            cells[-1] = cells[-1]._replace(braces=(part.start_pos, part.end_pos))
        else:
            cells[-1] = cells[-1]._replace(promoted=True)
    return tuple(cells)


def braces_of(rank: Word, cell: FenCell) -> Word | None:
    return Word(rank.text[slice(*cell.braces)], rank.span.part(*cell.braces)) if cell.braces else None


def print_rank(symbols: list[str]) -> str:
    """One rank of a FEN, from a symbol for each square and "" for an empty one."""
    runs = groupby(symbols, bool)
    return "".join(["".join(run) if is_filled else str(len(list(run))) for is_filled, run in runs])
