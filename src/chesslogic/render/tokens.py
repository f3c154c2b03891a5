"""A piece as it stands on a board: a figurine, a disc or a wedge. Each is 100 units square, about the origin."""

from functools import lru_cache

from markupsafe import Markup

from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.glyphs import Glyph
from chesslogic.render.elements import INK, NEUTRAL_SIDE, PAPER, element, halved, scaled, text
from chesslogic.render.figurines import figure, figurine

_WEDGE = "M0 -44 29 -31 38 43H-38L-29 -31z"
_WOOD, _YELLOW = "#fbe9bd", "#ffd92e"
_INKS = {"red": "#c0201a", "blue": "#17509e", "green": "#156b34"}
"""A side that is named for a colour has its discs written in it."""


def token(
    ruleset: CheckedRules, glyph: Glyph, side: int, promoted: bool = False, flipped: bool = False
) -> Markup:
    ink = _INKS.get(ruleset.side_names[side & 1].lower(), "")
    return _token(ruleset.style, glyph, side, _INKS["red"] if promoted else ink, flipped)


@lru_cache(2048)
def _token(style: str, glyph: Glyph, side: int, ink: str, flipped: bool) -> Markup:
    if side == NEUTRAL_SIDE and not glyph.figurines:
        return halved(_token("squares", glyph, 0, ink, False), _token("squares", glyph, 1, ink, False), 100)
    if style == "wedges" and side != NEUTRAL_SIDE:
        wedge = element("path", d=_WEDGE, fill=_WOOD, stroke=INK, stroke_width=2.5, stroke_linejoin="round")
        face = scaled(_face(glyph, side, ink or INK), 0, 6)
        return element("g", wedge, face, transform=f"rotate({180 * (side ^ flipped)})")
    if glyph.figurines:
        return figure(glyph, side)
    if style == "points":
        is_dark = side and not ink
        body, ink = (INK, PAPER) if is_dark else (PAPER, ink or INK)
        ring = element("circle", r=38, fill="none", stroke=ink, stroke_width=2)
        disc = element("circle", r=45, fill=body, stroke=INK, stroke_width=2.5)
        return disc + ring + _face(glyph, side, ink)
    body, ink = (INK, PAPER) if side else (PAPER, ink or INK)
    return element("circle", r=37, fill=body, stroke=INK, stroke_width=3.4) + _face(glyph, side, ink, 0.88)


def _face(glyph: Glyph, side: int, ink: str, scale: float = 1) -> Markup:
    if glyph.figurines:
        return scaled(figure(glyph, 0), 0, 0, 0.62)
    words = glyph.texts[side]
    width = len(words) if words.isascii() else 2 * len(words) - 1
    size = round(scale * (52, 36, 27, 21)[min(width, 4) - 1])
    return text(0, round(size * 0.36), words, size, ink, font_weight="bold")


def gloss(glyph: Glyph, letter: str | None) -> str:
    """A piece's letter, for those who can't read its glyph or lack the font."""
    return "" if glyph.texts[0].isascii() else letter or ""


def wall_token(ruleset: CheckedRules) -> Markup | None:
    """Where the rules give walls a picture. It is of neither side's colour."""
    glyph = ruleset.wall_glyph
    if glyph and glyph.figurines:
        return figurine(glyph.figurines[0], 0, _YELLOW)
    return _face(glyph, 0, INK, 1.4) if glyph else None
