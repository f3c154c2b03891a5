"""The pieces and obstacles of one position, drawn with their attributes."""

from markupsafe import Markup

from chesslogic.formats.fen.pieces import NEUTRAL_BIT, attribute_texts, side_of
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.glyphs import Glyph
from chesslogic.model.setup import CODE_FIELD, HOLE, WALL
from chesslogic.render import shapes
from chesslogic.render.elements import element, scaled, text
from chesslogic.render.tokens import gloss, token, wall_token

_SCALE = shapes.CELL / 100


class PieceArtist:
    """`glyphs` are by kind. `badges` fills with those that it has drawn, by attribute, for a key."""

    def __init__(self, ruleset: CheckedRules, glyphs: dict[int, Glyph], flipped: bool = False) -> None:
        self._ruleset, self._flipped, self.glyphs = ruleset, flipped, glyphs
        self._all_badges, self.badges = shapes.badges_of(ruleset), dict[str, tuple[str, str]]()

    def obstacle(self, packed: int) -> Markup:
        if packed == WALL and (picture := wall_token(self._ruleset)):
            return scaled(element("title", "wall") + picture, 0, 0, _SCALE)
        return scaled(shapes.obstacle(packed), 0, 0, 0.8 if self._ruleset.board.is_hexagonal else 1)

    def token(self, kind: int, side: int) -> Markup:
        promoted = self._ruleset.pieces[kind].is_promoted
        return scaled(token(self._ruleset, self.glyphs[kind], side, promoted, self._flipped), 0, 0, _SCALE)

    def piece(self, packed: int, implied: int, square: int) -> Markup:
        """About the origin. `implied` is the same piece with the attributes that go without saying."""
        if packed in (WALL, HOLE):
            return self.obstacle(packed)
        ruleset, side = self._ruleset, side_of(packed)
        piece = ruleset.piece_of(packed & CODE_FIELD)
        owner = (*ruleset.side_names, "neutral")[side].lower()
        title = f"{owner} {piece.name} on {ruleset.board.names[square]}"
        picture = element("title", title) + self.token(piece.kind, side)
        if letter := gloss(self.glyphs[piece.kind], piece.letter):
            picture += text(23, -15, letter, 9, anchor="end")
        for at, each in enumerate(attribute_texts(ruleset, packed & ~NEUTRAL_BIT, implied & ~NEUTRAL_BIT)):
            name, _, value = each.partition("=")
            letter, colour = self.badges[name] = self._all_badges[name]
            picture += shapes.badge(value or letter, colour, at // 3 * 16 - 16, 16 - at % 3 * 15)
        return picture
