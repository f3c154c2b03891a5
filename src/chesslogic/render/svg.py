"""A diagram as a self-contained SVG picture."""

import textwrap
from collections.abc import Iterator, Sequence

from markupsafe import Markup

from chesslogic.explain.diagrams import Diagram, Sign
from chesslogic.formats.fen.pieces import side_of, square_fields
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.board import bits
from chesslogic.model.setup import CODE_FIELD, HOLE, WALL
from chesslogic.model.source import printable
from chesslogic.render import shapes
from chesslogic.render.boards import TITLES, joins, layout_of, on_one_board, shown_on
from chesslogic.render.elements import NEUTRAL_SIDE, PAPER, scaled, text, tiled
from chesslogic.render.figurines import distinct_glyphs, glyph_of, needs_key
from chesslogic.render.ground import WOOD, ground
from chesslogic.render.notes import notes, unspoken
from chesslogic.render.pieces import PieceArtist
from chesslogic.render.shapes import BLUE, CELL, PURPLE, RED

_Arrows = Sequence[tuple[int, int]]
_MARGIN, _LINE = 24, 18
_MOST_TRAILS = 8
_GREEN = "#15781b"
_NEWLINE = Markup("\n")
_FONTS = "'DejaVu Sans','Noto Sans CJK JP',sans-serif"
_WORDS = {
    (Sign.TARGET, False): "move",
    (Sign.TARGET, True): "capture",
    (Sign.HURDLE, True): "hurdle",
    (Sign.TAKEN, True): "taken",
    (Sign.BLOCKED, True): "blocker",
    (Sign.BLOCKED, False): "blocked",
    (Sign.ATTACKED, False): "attacked",
    (Sign.ATTACKED, True): "under attack",
    (Sign.CHANGED, False): "after a move",
}


def svg(ruleset: CheckedRules, *diagrams: Diagram, flipped: bool = False, pointers: _Arrows = ()) -> str:
    """The diagrams in rows. `pointers` are arrows of the caller's own; one from a square to itself rings it."""
    pictures = [_Picture(ruleset, diagram, flipped, pointers).drawn() for diagram in diagrams]
    return f"{tiled(pictures, diagrams[0].caption, PAPER, _FONTS)}\n"


class _Picture:
    def __init__(self, ruleset: CheckedRules, diagram: Diagram, flipped: bool, pointers: _Arrows) -> None:
        self.pointers = pointers
        self.ruleset, self.diagram, self.setup = ruleset, diagram, on_one_board(ruleset, diagram.setup)
        self.layout, self.shown = layout_of(ruleset, flipped), shown_on(ruleset, diagram)
        self.width = max(round(self.layout.width * CELL) + 2 * _MARGIN, 6 * CELL)
        self.caption = textwrap.wrap(printable(diagram.caption), int(self.width / 7.6), max_lines=4)
        has_heading = ruleset.second_board or ruleset.board.is_hexagonal
        self.top = _LINE * (len(self.caption) + bool(has_heading)) + _MARGIN // 2 + 4
        self.places = {(place.square, place.board): place for line in self.layout.lines for place in line}
        pieces = [*map(self.setup.piece_on, ruleset.board.cells), *(each.piece for each in diagram.effects)]
        pieces = sorted(set(pieces) - {0, WALL, HOLE}, reverse=True)
        self.kinds = {(piece & CODE_FIELD) >> 1: piece for piece in pieces}
        """For each kind that is drawn, one of its pieces."""
        wanted = {kind: glyph_of(ruleset, ruleset.pieces[kind]) for kind in sorted(self.kinds)}
        self.artist = PieceArtist(ruleset, distinct_glyphs(wanted), flipped)

    def _point(self, x: float, y: float) -> tuple[int, int]:
        return _MARGIN + round(x * CELL), self.top + round(y * CELL)

    def _centre(self, square: int) -> tuple[int, int]:
        """On the board that has the square's sign or, failing that, its piece."""
        fits = [(square in each.signs, each.squares >> square & 1) for each in self.shown]
        place = self.places[square, fits.index(max(fits))]
        return self._point(place.x, place.y)

    def _cells(self) -> Iterator[Markup]:
        setup, initial, places = self.setup, unspoken(self.ruleset, self.setup), sorted(self.places.values())
        filled = {effect.square for effect in self.diagram.effects if effect.piece}
        cell = shapes.hexagon if self.ruleset.board.is_hexagonal else shapes.square
        yield scaled(ground(self.ruleset, self.layout, WOOD), *self._point(0, 0))
        for square, which, x, y, _ in places:
            sign, is_here = self.shown[which].signs.get(square), self.shown[which].squares >> square & 1
            if sign is Sign.SUBJECT:
                yield cell(*self._point(x, y), "#f5d547")
            elif sign and not (sign is Sign.CHANGED and square in filled):
                yield shapes.mark(sign, bool(is_here and setup.cells[square]), *self._point(x, y))
            if is_here and (piece := setup.piece_on(square)):
                yield scaled(self.artist.piece(piece, initial.piece_on(square), square), *self._point(x, y))

    def _effects(self) -> Iterator[Markup]:
        effects, fields = self.diagram.effects, square_fields(self.ruleset)
        trails = {(each.target, each.square) for each in effects if each.piece and each.target != each.square}
        if len(trails) <= _MOST_TRAILS:
            yield from (shapes.trail(self._centre(start), self._centre(end)) for start, end in sorted(trails))
        for square in dict.fromkeys(each.square for each in effects):
            # Small and in a corner, so that what stands there now still shows. The notes list them all.
            left = (each.piece & ~fields for each in effects if each.square == square)
            (x, y), piece = self._centre(square), next(filter(None, left), 0)
            if piece:
                picture = scaled(self.artist.piece(piece, 0, square), 0, 0)
                body = shapes.mark(Sign.CHANGED, True, 0, 0, PAPER) + picture
                is_free = self.diagram.signs.get(square) is Sign.CHANGED and not self.setup.piece_on(square)
                yield scaled(body, x, y, 0.75) if is_free else scaled(body, x + 13, y - 13, 0.5)

    def _arrows(self) -> Iterator[Markup]:
        cells = self.setup.cells
        for origin, target in self.diagram.arrows:
            colour = RED if self.ruleset.is_royal(cells[target]) else (BLUE, PURPLE)[cells[origin] & 1]
            yield shapes.arrow(self._centre(origin), self._centre(target), colour)
        for origin, target in self.pointers:
            (x, y), radius = self._centre(target), CELL * 9 // 20
            if origin == target:
                yield shapes.circle(x, y, radius, "none", stroke=_GREEN, stroke_width=3)
            else:
                yield shapes.arrow(self._centre(origin), (x, y), _GREEN)

    def _frame(self) -> Iterator[Markup]:
        """The wrapped edges, the coordinates, and the boards' titles."""
        layout, (files_wrap, ranks_wrap) = self.layout, self.ruleset.board.wraps
        for (left, right), title in zip(layout.boards, TITLES, strict=False):
            seams = [((x, 0.0), (x, layout.height)) for x in (left, right) if files_wrap]
            seams += [((left, y), (right, y)) for y in (0.0, layout.height) if ranks_wrap]
            yield from (shapes.seam(self._point(*start), self._point(*end)) for start, end in seams)
            if layout.boards[1:]:
                yield text(*self._point((left + right) / 2, -0.15), title, 12)
        for label, x, y in layout.labels:
            yield text(*self._point(x, y + 1 / 12), label, 12)

    def _keys(self) -> list[tuple[Markup, str]]:
        setup, diagram = self.setup, self.diagram
        shown = {(sign, bool(setup.cells[square])) for square, sign in diagram.signs.items()}
        shown |= {(Sign.CHANGED, False)} if diagram.effects else set()
        used = (key for key in _WORDS if key in shown)
        keys = [(scaled(shapes.mark(*key, 0, 0), 0, 0, 0.45), _WORDS[key]) for key in used]
        for kind, glyph in self.artist.glyphs.items():
            side, each = side_of(self.kinds[kind]), self.ruleset.pieces[kind]
            keys += [(scaled(self.artist.token(kind, side), 0, 0, 0.45), each.noun)] * needs_key(each, glyph)
        for square in list(bits(setup.neutral))[:1]:
            halved = self.artist.token(setup.cells[square] >> 1, NEUTRAL_SIDE)
            keys.append((scaled(halved, 0, 0, 0.45), "neutral"))
        for piece, word, mask in ((WALL, "wall", setup.walls), (HOLE, "hole", setup.holes)):
            keys += [(scaled(self.artist.obstacle(piece), 0, 0, 0.4), word)] * bool(mask)
        keys += [(shapes.seam((-9, 0), (9, 0)), words) for words in joins(self.ruleset)]
        return keys + [(shapes.badge(*badge, 0, 0), name) for name, badge in self.artist.badges.items()]

    def drawn(self) -> tuple[Markup, int, int]:
        """Its elements, its width and its height."""
        ruleset, width = self.ruleset, self.width
        parts = _paragraph(self.caption, _LINE, 13)
        parts += [*self._cells(), *self._effects(), *self._arrows(), *self._frame()]
        bottom, keys = self._point(0, self.layout.height)[1], self._keys()
        x, y = _MARGIN, bottom + 38
        for picture, word in keys:
            if x + 30 + 7 * len(word) > width:
                x, y = _MARGIN, y + 24
            parts += [scaled(picture, x + 10, y, 1), text(x + 25, y + 4, word, 12, anchor="start")]
            x += 38 + 7 * len(word)
        held = " ".join(ruleset.symbols[code] for code in self.setup.hands)
        remarks = [f"In hand: {held}"] * bool(held) + notes(ruleset, self.diagram)
        lines = [line for remark in remarks for line in textwrap.wrap(remark, int(width / 7.6))]
        y += 22 if keys and lines else 0
        parts += _paragraph(lines, y + 4, 12)
        height = y + _LINE * max(1, len(lines)) if keys or lines else bottom + _MARGIN
        return _NEWLINE.join(parts), width, height


def _paragraph(lines: list[str], y: int, size: int) -> list[Markup]:
    return [text(_MARGIN, y + _LINE * at, line, size, anchor="start") for at, line in enumerate(lines)]
