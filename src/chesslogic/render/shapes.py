"""The shapes that an SVG diagram is made of, beside its pieces: cells, marks, obstacles and arrows."""

import math
from functools import lru_cache

from markupsafe import Markup

from chesslogic.explain.diagrams import Sign
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.setup import HOLE
from chesslogic.render.elements import PAPER, element, text

Pixel = tuple[int, int]
CELL = 48
_GREY = "#5c5c5c"
_GREEN, RED, BLUE, PURPLE, _ORANGE, _TEAL = "#1f7a3d", "#c62828", "#1f5fbf", "#8e24aa", "#c25e00", "#00838f"
_remembered = lru_cache(2048)
"""For the shapes that one diagram of a game shares with the next."""


@_remembered
def square(x: int, y: int, fill: str, side: int = CELL, **style: object) -> Markup:
    return element("rect", x=x - side // 2, y=y - side // 2, width=side, height=side, fill=fill, **style)


def circle(x: int, y: int, radius: int, fill: str, **style: object) -> Markup:
    return element("circle", cx=x, cy=y, r=radius, fill=fill, **style)


@_remembered
def hexagon(x: int, y: int, fill: str) -> Markup:
    """Its outline hides what rounding leaves between it and its neighbours."""
    shape = f"M{x - 32} {y}l16 -27.7h32l16 27.7l-16 27.7h-32z"
    return element("path", d=shape, fill=fill, stroke="#a98a60", stroke_linejoin="round")


def _line(start: Pixel, end: Pixel, **style: object) -> Markup:
    return element("path", d=f"M{start[0]} {start[1]}L{end[0]} {end[1]}", stroke=_TEAL, **style)


def seam(start: Pixel, end: Pixel) -> Markup:
    """An edge that is joined to the opposite one."""
    return _line(start, end, stroke_width=4, stroke_dasharray="8 4")


def trail(start: Pixel, end: Pixel) -> Markup:
    """From where a move goes to a square that it changes."""
    return _line(start, end, stroke_width=2, stroke_dasharray="2 4", opacity=".8")


def badges_of(ruleset: CheckedRules) -> dict[str, tuple[str, str]]:
    """By attribute, a letter that no other has, if its name allows, and a colour."""
    colours = (RED, BLUE, _GREEN, PURPLE, _ORANGE, _TEAL)
    badges: dict[str, tuple[str, str]] = {}
    for at, name in enumerate(name for name in ruleset.attributes if name != "neutral"):
        taken = {letter for letter, _ in badges.values()}
        letter = next((c for c in name if c.isalnum() and c not in taken), str(at))
        badges[name] = letter, colours[at % len(colours)]
    return badges


def badge(words: str, colour: str, x: int, y: int) -> Markup:
    width = 8 + 6 * len(words)
    plate = element("rect", x=x - 7, y=y - 7, width=width, height=14, rx=7, fill=colour, stroke=PAPER)
    return plate + text(x - 7 + width // 2, y + 3, words, 10, PAPER, font_weight="bold")


def obstacle(packed: int) -> Markup:
    if packed == HOLE:
        return element("title", "hole") + square(0, 0, PAPER) + circle(0, 0, 19, _GREY)
    joints = "M-24 -8h48m-48 16h48m-24 -32v16m-12 0v16m24 0v-16m-12 16v16"
    mortar = element("path", d=joints, stroke=PAPER, stroke_width=2)
    return element("title", "wall") + square(0, 0, "#8d4a36") + mortar


@_remembered
def mark(sign: Sign, occupied: bool, x: int, y: int, paper: str = "none") -> Markup:
    """Each sign has its own shape as well as its own colour."""

    def frame(colour: str, **style: object) -> Markup:
        return square(x, y, colour, 44, stroke=colour, stroke_width=3, fill_opacity=".22", **style)

    def ring(colour: str, **style: object) -> Markup:
        return circle(x, y, 22, colour, stroke=colour, stroke_width=3.5, fill_opacity=".3", **style)

    match sign, occupied:
        case Sign.TARGET, _:
            return ring(RED) if occupied else circle(x, y, 9, _GREEN)
        case Sign.TAKEN, _:
            return ring(PURPLE, stroke_dasharray="7 4")
        case Sign.HURDLE, _:
            return frame(BLUE, rx=6)
        case Sign.CHANGED, _:
            return square(x, y, paper, 44, rx=10, stroke=_TEAL, stroke_width=3, stroke_dasharray="6 3")
        case Sign.BLOCKED, True:
            return frame(_GREY, stroke_dasharray="4 4")
        case Sign.BLOCKED, False:
            return element("path", d=f"M{x - 7} {y - 7}l14 14m0 -14l-14 14", stroke=_GREY, stroke_width=3)
    return ring(_ORANGE) if occupied else element("path", d=f"M{x} {y - 7}l7 7l-7 7l-7 -7z", fill=_ORANGE)


def arrow(start: Pixel, end: Pixel, colour: str) -> Markup:
    length = math.dist(start, end)
    angle = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
    shape = f"M14 -2H{length - 26:.1f}v-5l12 7l-12 7v-5H14z"
    turn = f"translate({start[0]} {start[1]}) rotate({angle:.1f})"
    return element("path", d=shape, transform=turn, fill=colour, opacity=".7")
