"""SVG elements, with everything in them escaped."""

from collections.abc import Sequence
from math import ceil

from markupsafe import Markup, escape

from chesslogic.model.source import printable

INK, PAPER = "#1a1816", "#fffdf8"
NEUTRAL_SIDE = 2
"""A third side."""
_MOST_ACROSS = 3


def element(tag: str, *children: str, **attributes: object) -> Markup:
    """Attributes, and children that are no elements themselves, are escaped. `font_size` is `font-size`."""
    given = "".join(f' {name.replace("_", "-")}="{escape(value)}"' for name, value in attributes.items())
    return Markup(f"<{tag}{given}>{Markup().join(children)}</{tag}>" if children else f"<{tag}{given}/>")


def text(
    x: int, y: int, words: str, size: int, fill: str = INK, anchor: str = "middle", **style: str
) -> Markup:
    return element("text", printable(words), x=x, y=y, font_size=size, text_anchor=anchor, fill=fill, **style)


def tiled(pictures: Sequence[tuple[Markup, int, int]], title: str, paper: str, fonts: str) -> Markup:
    """A whole document, of pictures in rows. Each comes with its width and its height."""
    (first, *others), widths, heights = zip(*pictures, strict=True)
    width, height, across = max(widths), max(heights), min(len(pictures), _MOST_ACROSS)
    size = {"width": across * width, "height": ceil(len(pictures) / across) * height}
    parts = [element("title", printable(title)), element("rect", **size, fill=paper), first]
    parts += (scaled(each, at % across * width, at // across * height) for at, each in enumerate(others, 1))
    head = {"xmlns": "http://www.w3.org/2000/svg", "viewBox": "0 0 {width} {height}".format(**size), **size}
    return element("svg", Markup("\n").join(["", *parts, ""]), **head, role="img", font_family=fonts)


def scaled(picture: Markup, x: float, y: float, scale: float = 1) -> Markup:
    return element("g", picture, transform=f"translate({x:g} {y:g})" + f" scale({scale:g})" * (scale != 1))


def halved(left: Markup, right: Markup, side: int) -> Markup:
    """Of two pictures about the origin. A nested one clips without an id, which two on a page would share."""
    half = side // 2
    return left + element("svg", right, y=-half, width=half, height=side, viewBox=f"0 {-half} {half} {side}")
