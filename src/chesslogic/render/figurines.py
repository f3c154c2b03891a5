"""Which picture each kind of piece gets, and the figurines of figurines.svg in each colour."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from xml.etree import ElementTree

from markupsafe import Markup

from chesslogic.language.ruleset import CheckedRules, Piece
from chesslogic.model.glyphs import ORTHODOX, TURNS, Glyph, parse_glyph
from chesslogic.render.elements import INK, NEUTRAL_SIDE, element, halved

_BODIES = ("#fff", INK)
_SPARE = [
    Glyph((name,), turn)
    for name in ("knight", "queen", "rook", "bishop", "pawn", "king")
    for turn in TURNS.values()
]


def glyph_of(ruleset: CheckedRules, piece: Piece) -> Glyph:
    """The one that it declares, or else its symbol, or two letters of its name."""
    if declared := piece.details.get("glyph"):
        return parse_glyph(declared)
    initials, symbol = "".join(re.findall(r"[A-Z0-9]", piece.name)), piece.letter
    if symbol and len(symbol.lstrip("+")) > 1 and (written := ruleset.program.piece(piece.name).letter):
        symbol = written.text
    text = symbol or (initials[:3] if initials[1:] else piece.name[:2])
    return Glyph(texts=(text, text))


def distinct_glyphs(wanted: dict[int, Glyph], spared: Iterable[int] = ()) -> dict[int, Glyph]:
    """By kind, a picture that no other has. The first to want one keeps it, unless it is to be `spared`.

    The others get a turned figurine that is free, of the same shape if possible, as an editor would choose.
    """
    refused = set(spared)
    owners = {glyph: kind for kind, glyph in reversed(wanted.items()) if kind not in refused}
    given = {kind: glyph for glyph, kind in owners.items()}
    for kind, glyph in wanted.items():
        if kind not in given:
            free = [each for each in _SPARE if each not in given.values()]
            given[kind] = min(free, key=lambda each: each.figurines != glyph.figurines[-1:], default=Glyph())
    return {kind: given[kind] for kind in wanted}


def needs_key(piece: Piece, glyph: Glyph) -> bool:
    """Whether its figurine leaves a reader in doubt."""
    is_orthodox = (name := piece.name.lower()) in ORTHODOX.values() and glyph == Glyph((name,))
    return bool(glyph.figurines) and not is_orthodox


@cache
def _paths(name: str) -> list[tuple[str, str]]:
    drawings = ElementTree.fromstring(files(__package__).joinpath("figurines.svg").read_bytes())
    return [(path.get("class", ""), path.attrib["d"]) for path in drawings.findall(f"*[@id='{name}']/*")]


@cache
def figurine(name: str, side: int, body: str = "") -> Markup:
    """In a square of 100 units, centred on the origin."""
    if side == NEUTRAL_SIDE:
        return halved(figurine(name, 0), figurine(name, 1), 100)
    shown = _BODIES[1 - side]
    line = {"fill": "none", "stroke": shown, "stroke_width": 2.8, "stroke_linecap": ("square", "round")[side]}
    styles: dict[str, dict[str, object]] = {"": {}, "line": line, "dot": {"fill": shown, "stroke": "none"}}
    styles |= {"gleam": line} if side else {}
    paths = (element("path", d=shape, **styles[part]) for part, shape in _paths(name) if part in styles)
    outline = {"stroke": INK, "stroke_width": 3.4, "stroke_linejoin": "round"}
    return element("g", *paths, fill=body or _BODIES[side], **outline, transform="translate(-50 -50)")


def figure(glyph: Glyph, side: int) -> Markup:
    """A glyph's figurines, turned, at the size of `figurine`."""
    front, *behind = (figurine(name, side) for name in glyph.figurines)
    if behind:
        rim = element("g", _rim(glyph.figurines[0]), front, transform="translate(-13 9) scale(.76)")
        front = element("g", behind[0], transform="translate(14 -3) scale(.74 .9)") + rim
    return element("g", front, transform=f"rotate({glyph.turn})") if glyph.turn else front


def _rim(name: str) -> Markup:
    """It parts a black figurine from the one behind it."""
    outline = "".join(shape for part, shape in _paths(name) if not part)
    style = {"stroke": _BODIES[0], "stroke_width": 9, "stroke_linejoin": "round"}
    return element("path", d=outline, **style, transform="translate(-50 -50)")
