"""What the pieces stand on: chequered squares or hexagons, a plain grid, or the lines between points."""

from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from chesslogic.language.ruleset import CheckedRules
from chesslogic.render import shapes
from chesslogic.render.boards import SHADES, BoardLayout
from chesslogic.render.elements import INK, element
from chesslogic.render.shapes import CELL
from chesslogic.solver.solver import Solver


class Palette(NamedTuple):
    shades: tuple[str, ...]
    plain: str
    line: str


WOOD = Palette(SHADES, "#e9c987", "#6b4c22")
PRINT = Palette(("#c8c8c8", "#fff", "#e6e6e6"), "#fff", INK)


class Zones(NamedTuple):
    """A small zone is marked by its squares. A large one, such as one bank of a river, is marked by its border."""

    squares: set[int]
    borders: set[tuple[int, int]]
    """Each is two neighbours, the lower first."""
    names: dict[str, list[str]]
    """Those of the zones of each sort."""


def zones_of(ruleset: CheckedRules) -> Zones:
    board, found = ruleset.board, Zones(set(), set(), {"zone": [], "border": []})
    neighbours = [(s, s + 1) for s in range(board.size) if (s + 1) % board.files]
    neighbours += [(s, s + board.files) for s in range(board.size - board.files)]
    for each in Solver(ruleset).evaluators:
        for name, node in ruleset.zones.items():
            zone = {each.view.index[pair] for pair in each.value(node) if pair in each.view.index}
            if 0 < 4 * len(zone) <= board.size:
                found.squares.update(zone)
                found.names["zone"].append(name)
            elif not board.is_hexagonal and (cut := {p for p in neighbours if len(zone & {*p}) == 1}):
                found.borders.update(cut)
                found.names["border"].append(name)
    return found


def is_chequered(ruleset: CheckedRules) -> bool:
    return ruleset.style == "squares" or ruleset.board.is_hexagonal


def ground(ruleset: CheckedRules, layout: BoardLayout, palette: Palette) -> Markup:
    """From the origin, with cells of the usual size."""
    places = [place for line in layout.lines for place in line]
    if is_chequered(ruleset):
        cell = shapes.hexagon if ruleset.board.is_hexagonal else shapes.square
        cells = (cell(round(p.x * CELL), round(p.y * CELL), palette.shades[p.shade]) for p in sorted(places))
        return Markup().join(cells)
    zones, drawn = zones_of(ruleset), []
    for which, (left, right) in enumerate(layout.boards):
        size = {"width": round((right - left) * CELL), "height": round(layout.height * CELL)}
        drawn.append(element("rect", x=round(left * CELL), **size, fill=palette.plain))
        centres = {p.square: (p.x * CELL, p.y * CELL) for p in places if p.board == which}
        lines = (_between_points if ruleset.style == "points" else _around_cells)(ruleset, zones, centres)
        drawn.append(element("path", d="".join(lines), fill="none", stroke=palette.line))
    return Markup().join(drawn)


def _between_points(
    ruleset: CheckedRules, zones: Zones, centres: dict[int, tuple[float, float]]
) -> Iterator[str]:
    """Only the outer files cross a border, which makes a river. A small zone has its diagonals, as a palace does."""
    files = ruleset.board.files
    for square in centres:
        is_inner = 0 < square % files < files - 1
        ends = [square + 1] * (square % files < files - 1)
        ends += [square + files] * (not is_inner or (square, square + files) not in zones.borders)
        corners = [square + across + up for across in (-1, 1) for up in (-files, files)]
        ends += corners * (is_inner and zones.squares.issuperset([square, *corners]))
        yield from (
            "M{:g} {:g}L{:g} {:g}".format(*centres[square], *centres[end]) for end in ends if end in centres
        )


def _around_cells(
    ruleset: CheckedRules, zones: Zones, centres: dict[int, tuple[float, float]]
) -> Iterator[str]:
    """A level border has a dot at each third of its length."""
    files = ruleset.board.files
    yield from (f"M{x - CELL / 2:g} {y - CELL / 2:g}h{CELL}v{CELL}h-{CELL}z" for x, y in centres.values())
    for below, above in sorted(zones.borders):
        if above - below == files and files % 3 == 0 and (below + 1) % files in (files // 3, 2 * files // 3):
            x, y = ((one + other) / 2 for one, other in zip(centres[below], centres[above + 1], strict=True))
            yield from (f"M{x:g} {y - radius:g}a{radius} {radius} 0 1 0 .01 0" for radius in (1, 2))
