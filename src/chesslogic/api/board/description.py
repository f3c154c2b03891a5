"""A rule set as a board shows it: the board, its zones, and the pieces."""

from typing import Any

from chesslogic.api.rule_set import RuleSet
from chesslogic.language.dialects import Dialect
from chesslogic.language.ruleset import CheckedRules, Piece
from chesslogic.model.errors import PositionError
from chesslogic.model.glyphs import Glyph
from chesslogic.render.boards import TITLES, joins, layout_of, usi_labels
from chesslogic.render.figurines import glyph_of
from chesslogic.render.ground import WOOD, ground, is_chequered, zones_of
from chesslogic.render.shapes import CELL
from chesslogic.render.tokens import gloss, token, wall_token


def described(rules: RuleSet) -> dict[str, Any]:
    """The user's own pieces are tried out, so that a runaway one counts as a broken save."""
    context = rules.context
    ruleset, board = context.ruleset, context.ruleset.board
    own = {file.source.name for file in ruleset.program.tops[1:]}
    pieces = sorted(ruleset.pieces.values(), key=lambda piece: piece.span.source.name not in own)
    for piece in pieces:
        if piece.span.source.name in own:
            context.grounder.ways(2 * piece.kind, board.files * (board.ranks // 2) + board.files // 2)
    pictures = _Pictures(ruleset)
    return {
        "name": rules.name,
        "about": ruleset.about,
        "is_own": not all(root.is_shipped for root in rules.recipe.roots),
        "start_fault": _start_fault(rules),
        "files": board.files,
        "ranks": board.ranks,
        "layouts": [_layout(ruleset, flipped) for flipped in (False, True)],
        "hexagonal": board.is_hexagonal,
        "wraps": board.wraps,
        "joins": joins(ruleset),
        "passes": ruleset.passes,
        "hands": ruleset.has_hands or bool(ruleset.drops),
        "castles": any(piece.castles for piece in pieces),
        "neutrals": "neutral" in ruleset.attributes,
        "obstacles": ["wall"] * ruleset.has_walls + ["hole"] * ruleset.has_holes,
        "style": "squares" if is_chequered(ruleset) else ruleset.style,
        "cell": CELL,
        "sides": dict(zip(("white", "black"), ruleset.side_names, strict=True)),
        "wall": wall_token(ruleset),
        "wall_name": next(iter(ruleset.wall_glyph.figurines if ruleset.wall_glyph else ()), "wall"),
        **_zones(ruleset),
        "pieces": [
            {
                "name": piece.name,
                **pictures.of(piece),
                "letter": piece.letter or "",
                "code": piece.details.get("code", ""),
                "about": piece.details.get("about", ""),
            }
            for piece in pieces
        ],
        "pictures": list(pictures.drawn),
        "sources": {file.source.name: file.source.text for file in reversed(ruleset.program.files.values())},
    }


def _start_fault(rules: RuleSet) -> str:
    try:
        rules.position("start")
    except PositionError as error:
        return error.message if rules.context.ruleset.start else ""
    return ""


class _Pictures:
    """Each is sent once, and a piece has its numbers."""

    def __init__(self, ruleset: CheckedRules) -> None:
        self._ruleset, self.drawn = ruleset, dict[str, int]()
        pieces = sorted(ruleset.pieces.values(), key=lambda piece: not piece.letter)
        self._owners = {glyph_of(ruleset, piece): piece.name for piece in reversed(pieces)}

    def _by_side(self, piece: Piece, glyph: Glyph) -> dict[str, int]:
        sides = ("white", "black", "neutral")[: 2 + ("neutral" in self._ruleset.attributes)]
        tokens = {name: token(self._ruleset, glyph, at, piece.is_promoted) for at, name in enumerate(sides)}
        return {side: self.drawn.setdefault(each, len(self.drawn)) for side, each in tokens.items()}

    def of(self, piece: Piece) -> dict[str, Any]:
        """A gloss tells it from another piece with its picture. `lettered` is for a system that lacks its font."""
        glyph = glyph_of(self._ruleset, piece)
        letter, is_shared = gloss(glyph, piece.letter), self._owners[glyph] != piece.name
        return {
            "pictures": self._by_side(piece, glyph),
            "gloss": letter or (piece.letter or piece.details.get("code") or piece.name[:3]) * is_shared,
            "text": glyph.texts[0],
            "lettered": self._by_side(piece, Glyph(texts=(letter, letter))) if letter else None,
        }


def _layout(ruleset: CheckedRules, flipped: bool) -> dict[str, Any]:
    layout = layout_of(ruleset, flipped)
    lines = [
        [{**place._asdict(), "square": ruleset.board.names[place.square]} for place in line]
        for line in layout.lines
    ]
    far_labels = usi_labels(ruleset.board, layout) if Dialect.USI in ruleset.dialects else []
    return layout._asdict() | {
        "lines": lines,
        "far_labels": far_labels,
        "titles": TITLES if ruleset.second_board else [],
        "ground": "" if is_chequered(ruleset) else ground(ruleset, layout, WOOD),
    }


def _zones(ruleset: CheckedRules) -> dict[str, Any]:
    """A board that is not chequered shows them in its own lines."""
    names, zones, is_marked = ruleset.board.names, zones_of(ruleset), is_chequered(ruleset)
    return {
        "zones": [names[square] for square in sorted(zones.squares) if is_marked],
        "borders": [[names[square] for square in pair] for pair in sorted(zones.borders) if is_marked],
        "zone_names": {kind: sorted(set(found)) for kind, found in zones.names.items()},
    }
