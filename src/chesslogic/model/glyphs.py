"""A piece's picture, as its `glyph` declares it: figurines, perhaps turned, or else a character or two."""

from typing import NamedTuple

ORTHODOX = dict(zip("♚♛♜♝♞♟", ("king", "queen", "rook", "bishop", "knight", "pawn"), strict=True))
_SIGNS = ORTHODOX | {"●": "stone"}
_FIGURINES = (*_SIGNS.values(), "equihopper", "duck")
TURNS = {"down": 180, "left": 270, "right": 90}
"""Clockwise degrees, by where the figurine's head points."""


class Glyph(NamedTuple):
    figurines: tuple[str, ...] = ()
    """Two are a compound piece's, and the first is in front."""
    turn: int = 0
    texts: tuple[str, str] = ("", "")
    """What White's and Black's pieces bear, if there is no figurine."""


def parse_glyph(text: str) -> Glyph:
    """Raises ValueError where what follows a figurine makes no sense."""
    words = [_SIGNS.get(word, word) for word in text.split()]
    if not words or words[0] not in _FIGURINES:
        white, _, black = text.partition("/") if "/" in text[1:-1] else (text, "", text)
        return Glyph(texts=(white[:2], black[:2]))
    turn = TURNS[words.pop()] if words[-1] in TURNS else 0
    if words[2:] or words[-1] not in _FIGURINES:
        raise ValueError('a glyph is a figurine or two, and then perhaps down, left or right, as in "♛ down"')
    return Glyph(tuple(words), turn)
