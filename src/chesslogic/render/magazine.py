"""A problem's diagram as a magazine prints it, as SVG, and a sheet of them as a page."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import Markup

from chesslogic.formats.context import context_of
from chesslogic.formats.fen.pieces import side_of
from chesslogic.language.linker import Recipe
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.glyphs import Glyph
from chesslogic.model.setup import CODE_FIELD, Setup
from chesslogic.render import shapes
from chesslogic.render.boards import layout_of, on_one_board, on_second
from chesslogic.render.elements import INK, element, scaled, text, tiled
from chesslogic.render.figurines import distinct_glyphs, glyph_of, needs_key
from chesslogic.render.ground import PRINT, ground
from chesslogic.render.html import template
from chesslogic.render.notes import unspoken
from chesslogic.render.pieces import PieceArtist
from chesslogic.render.problem_diagram import piece_count
from chesslogic.render.shapes import CELL

_MARGIN, _SIZE, _LINE = 14, 21, 27
_LETTER = 0.53 * _SIZE
"""A generous width for a letter of ordinary text."""
_FONTS = "Charter,'Bitstream Charter',Georgia,'Liberation Serif','Times New Roman',serif"


class PrintedProblem(NamedTuple):
    """Plain data, so that a worker can send it."""

    recipe: Recipe
    setups: tuple[Setup, ...]
    """Two for `a=>b`."""
    stipulation: str
    author: str
    credits: tuple[str, ...]
    """The source, the award and the title, in lines."""
    twins: tuple[str, ...]
    conditions: tuple[str, ...]
    remarks: tuple[str, ...]
    solution: tuple[str, ...]
    is_sound: bool

    @property
    def ruleset(self) -> CheckedRules:
        return context_of(self.recipe).ruleset

    def sides_by_kind(self) -> dict[int, list[int]]:
        shown = (piece for setup in self.setups for piece in setup.pieces().values())
        pieces = {((piece & CODE_FIELD) >> 1, side_of(piece)) for piece in shown}
        return {kind: sorted(side for each, side in pieces if each == kind) for kind, _ in sorted(pieces)}

    def glyphs(self, figurines: Sequence[str] = ()) -> dict[int, Glyph]:
        """By kind. Letters give way to figurines; so does all else but `figurines`, if those are all there are."""
        ruleset = self.ruleset
        wanted = {kind: glyph_of(ruleset, ruleset.pieces[kind]) for kind in self.sides_by_kind()}
        if figurines:
            drawable = [(name,) for name in figurines]
            spared = [k for k, each in wanted.items() if each.figurines not in drawable]
        else:
            spared = [k for k, each in wanted.items() if ruleset.style == "squares" and not each.figurines]
        return distinct_glyphs(wanted, spared)

    def key(self, glyphs: dict[int, Glyph]) -> list[tuple[int, list[int], str]]:
        """Each kind that a reader wouldn't know, with the sides that have one, and its name."""
        pieces = self.ruleset.pieces
        return [
            (kind, sides, pieces[kind].noun.capitalize())
            for kind, sides in self.sides_by_kind().items()
            if needs_key(pieces[kind], glyphs[kind])
        ]


class _Diagram:
    def __init__(self, problem: PrintedProblem, number: int | None) -> None:
        self._problem, self._ruleset = problem, problem.ruleset
        self._layout, self._artist = layout_of(self._ruleset), PieceArtist(self._ruleset, problem.glyphs())
        self._width = max(round(self._layout.width * CELL), 7 * CELL)
        name = " ".join([f"{number}."] * bool(number) + [problem.author]).strip()
        self.heading = [(line, "bold", "normal") for line in self._wrapped(name, 1.12)]
        credits = (line for each in problem.credits for line in self._wrapped(each))
        self.heading += [(line, "normal", "italic") for line in credits]

    def _wrapped(self, words: str, wider: float = 1, spare: int = 0) -> list[str]:
        return textwrap.wrap(words, max(8, int((self._width - spare) / _LETTER / wider)))

    def _board(self, setup: Setup) -> Markup:
        ruleset, layout = self._ruleset, self._layout
        initial, second = unspoken(ruleset, setup), on_second(ruleset, setup)
        parts, flat = [ground(ruleset, layout, PRINT)], on_one_board(ruleset, setup)
        for square, which, x, y, _ in (place for line in layout.lines for place in line):
            if (piece := flat.piece_on(square)) and second >> square & 1 == which:
                picture = self._artist.piece(piece, initial.piece_on(square), square)
                parts.append(scaled(picture, round(x * CELL), round(y * CELL)))
        for left, right in () if ruleset.board.is_hexagonal else layout.boards:
            parts += (self._frame(left, right, gap, weight) for gap, weight in ((0, 1), (4, 2.5)))
        return scaled(Markup().join(parts), (self._width - layout.width * CELL) // 2, 0)

    def _frame(self, left: float, right: float, gap: int, weight: float) -> Markup:
        """An edge that is joined to the opposite one is left open."""
        x = left * CELL - gap
        wide, tall = (right - left) * CELL + 2 * gap, self._layout.height * CELL + 2 * gap
        down, across = ("m" if wraps else "l" for wraps in self._ruleset.board.wraps)
        edges = f"M{x:g} {-gap}{across}{wide:g} 0{down}0 {tall:g}{across}{-wide:g} 0{down}0 {-tall:g}"
        return element("path", d=edges, fill="none", stroke=INK, stroke_width=weight, stroke_linecap="square")

    def drawn(self, heading_lines: int) -> tuple[Markup, int, int]:
        """Its elements, its width and its height. The heading has room for so many lines."""
        problem, parts = self._problem, list[Markup]()
        y = _LINE * (heading_lines - len(self.heading))

        def write(lines: Sequence[str], x: int = 0, anchor: str = "start", **style: str) -> None:
            nonlocal y
            for line in lines:
                y += _LINE
                parts.append(text(x, y, line, _SIZE, anchor=anchor, **style))

        for line, weight, slant in self.heading:
            write([line], self._width // 2, "middle", font_weight=weight, font_style=slant)
        for setup in problem.setups:
            parts.append(scaled(self._board(setup), 0, y + 16))
            y += 20 + round(self._layout.height * CELL)
            is_last = setup is problem.setups[-1]
            count = "C+  " * (problem.is_sound and is_last) + f"({piece_count(setup).replace(' ', '')})"
            parts.append(text(self._width, y + _LINE, count, _SIZE, anchor="end"))
            label = "B: " * bool(problem.setups[1:]) + problem.stipulation if is_last else "A"
            write(self._wrapped(label, spare=round(len(count) * _LETTER)))
        for words in (*problem.twins, *problem.conditions, *problem.remarks):
            write(self._wrapped(words))
        artist = self._artist
        keys = [([artist.token(k, s) for s in sides], name) for k, sides, name in problem.key(artist.glyphs)]
        for name, badge in artist.badges.items():
            keys.append(([scaled(shapes.badge(*badge, 0, 0), 0, 0, 2)], name))
        for pictures, name in keys:
            y += 4
            parts += (scaled(each, 14 + 30 * at, y + _LINE - 7, 0.62) for at, each in enumerate(pictures))
            write(self._wrapped(f"= {name}", spare=30 * len(pictures)), 30 * len(pictures) + 4)
        return scaled(Markup("\n").join(parts), _MARGIN, 0), self._width + 2 * _MARGIN, y + _MARGIN


def _pictures(problems: Sequence[PrintedProblem]) -> list[tuple[Markup, int, int]]:
    """Several are numbered, and the boards of each three stand level."""
    diagrams = [_Diagram(each, number if problems[1:] else None) for number, each in enumerate(problems, 1)]
    rows = (diagrams[at : at + 3] for at in range(0, len(diagrams), 3))
    return [each.drawn(max(len(other.heading) for other in row)) for row in rows for each in row]


def _svg(pictures: Sequence[tuple[Markup, int, int]], title: str) -> Markup:
    return tiled(pictures, title, "#fff", _FONTS)


def sheet_svg(problems: Sequence[PrintedProblem]) -> str:
    return f"{_svg(_pictures(problems), ', '.join(each.stipulation for each in problems))}\n"


def sheet_html(problems: Sequence[PrintedProblem]) -> str:
    pictures = [_svg([each], p.stipulation) for each, p in zip(_pictures(problems), problems, strict=True)]
    return template("sheet.html").render(problems=problems, pictures=pictures)
