"""Popeye's piece lists, stipulations and twins, and the pieces for `place`, to facts."""

import re
from typing import NamedTuple

from lark import Token

from chesslogic.model import limits
from chesslogic.model.errors import ChessLogicError, PositionError
from chesslogic.model.source import Source, Span
from chesslogic.syntax.parsing import Parsed, branches, parse, span_of, token, tokens
from chesslogic.syntax.symbols import plain_symbol
from chesslogic.syntax.tree import Word

_SQUARE = r"[A-Za-z]\d\d?"
ANY_MOVE = "~"


class Man(NamedTuple):
    side: int
    code: str
    """Popeye's code, a name in brackets, or nothing for the piece that notation leaves bare."""
    square: str
    span: Span
    attributes: tuple[Word, ...] = ()
    """A neutral piece is White's, with that attribute."""


class Stipulation(NamedTuple):
    kind: str
    """`direct`, `help` or `self`."""
    goal: str
    """`#`, `=`, or ANY_MOVE."""
    plies: int

    @property
    def mate(self) -> bool:
        return self.goal == "#"

    def __str__(self) -> str:
        moves = f"{self.plies / 2:g}" if self.kind == "help" else (self.plies + 1) // 2
        return f"{'' if self.kind == 'direct' else self.kind[0]}{self.goal}{moves}"


class TwinChange(NamedTuple):
    verb: str
    squares: list[Word]
    men: list[Man]
    stipulation: Stipulation | None


def parse_piece_list(source: Source, within: tuple[int, int]) -> list[Man]:
    armies = branches(parse("problem", "pieces", source, PositionError, within))
    return [man for army in armies for man in _men(army, source, within[0])]


def _men(army: Parsed, source: Source, offset: int) -> list[Man]:
    colour, men = tokens(army)[0], []
    words = [colour] * (colour.lower() == "neutral") + tokens(army, "ATTRIBUTE")
    attributes = tuple(Word(str(word), span_of(word, source, offset)) for word in words)
    for group in tokens(army, "MEN"):
        split = re.fullmatch(rf"(\(\w+\)|\w\w??|)((?:{_SQUARE})+)", group)
        assert split is not None
        squares = re.findall(_SQUARE, split[2].lower())
        span = span_of(group, source, offset)
        men += [Man(int(colour.lower() == "black"), split[1], square, span, attributes) for square in squares]
    return men


def parse_stipulation(text: str) -> Stipulation:
    source = Source("stipulation", text)
    try:
        parsed = parse("problem", "stipulation", source, ChessLogicError)
    except ChessLogicError:
        raise ChessLogicError(
            f"'{text[:40]}' is no stipulation; write one like #2, =2, h#3, h=2 or s#2"
        ) from None
    return _stipulation(tokens(parsed)[0], source)


def _stipulation(text: Token, source: Source) -> Stipulation:
    kind, moves = {"h": "help", "s": "self"}.get(text[0].lower(), "direct"), float(text.lstrip("hsHS#=~"))
    if moves % 1 and kind != "help":
        raise ChessLogicError("only help play has half moves", span_of(text, source))
    if not 0 < moves <= limits.DEPTH // 2:
        raise ChessLogicError(f"a stipulation has 1 to {limits.DEPTH // 2} moves", span_of(text, source))
    goal = text[kind != "direct"]
    if goal == ANY_MOVE and (kind == "self" or moves > 1):
        raise ChessLogicError("the goal ~ is solved only as ~1 and h~1", span_of(text, source))
    return Stipulation(kind, goal, int(2 * moves) - (kind == "direct"))


def parse_twin(text: str) -> list[TwinChange]:
    source, changes = Source("twin", text), []
    for change in branches(parse("problem", "twin", source, PositionError)):
        squares = [Word(square.lower(), span_of(square, source)) for square in tokens(change, "SQUARE")]
        men = [man for army in branches(change) for man in _men(army, source, 0)]
        aim = token(change, "STIPULATION")
        changes.append(TwinChange(str(change.data), squares, men, _stipulation(aim, source) if aim else None))
    return changes


def parse_pieces(text: str) -> list[tuple[int, Word]]:
    """How many of each symbol."""
    source = Source("pieces", text)
    groups = (tokens(group) for group in branches(parse("pieces", "pieces", source, PositionError)))
    return [
        (int(count[0]) if count else 1, Word(plain_symbol(str(piece)), span_of(piece, source)))
        for *count, piece in groups
    ]
