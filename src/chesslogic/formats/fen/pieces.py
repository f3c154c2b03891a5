"""What stands on a square, as text: a piece with its attributes, a wall or a hole."""

from chesslogic.language.ruleset import Attribute, CheckedRules
from chesslogic.model.board import bits, mask_of
from chesslogic.model.errors import PositionError, suggestion
from chesslogic.model.setup import (
    BUILT_IN_ATTRIBUTES,
    CODE_FIELD,
    FIRST_PLANE_SHIFT,
    HOLE,
    NEUTRAL,
    PROMOTED_BIT,
    UNMOVED_BIT,
    WALL,
    Setup,
    code_of,
)
from chesslogic.model.source import Span
from chesslogic.syntax.attributes import AttributeText, parse_attributes
from chesslogic.syntax.symbols import HOLE_SIGN, WALL_SIGN
from chesslogic.syntax.tree import Word

OBSTACLES = {WALL_SIGN: WALL, HOLE_SIGN: HOLE}
NEUTRAL_BIT = 1 << FIRST_PLANE_SHIFT + NEUTRAL
NONE = "-"
_UNMOVED = "unmoved"


def side_of(piece: int) -> int:
    """0 for White, 1 for Black and 2 for a neutral piece."""
    return 2 if piece & NEUTRAL_BIT else piece & 1


def code_named(ruleset: CheckedRules, symbol: str, span: Span | None) -> int:
    piece = ruleset.find(symbol, PositionError, span)
    if not (symbol.isupper() or symbol.islower()):
        message = f"write {symbol.upper()} for White's piece, or {symbol.lower()} for Black's"
        raise PositionError(message, span)
    return code_of(piece.kind, symbol.islower())


def obstacle_named(ruleset: CheckedRules, sign: str, span: Span) -> int:
    noun, is_known = ("wall", ruleset.has_walls) if sign == WALL_SIGN else ("hole", ruleset.has_holes)
    if not is_known:
        message = f"'{sign}' is a {noun}, and {ruleset.name} has no {noun}s; is --rules right?"
        raise PositionError(message, span)
    return OBSTACLES[sign]


def square_named(ruleset: CheckedRules, word: Word) -> int:
    """As a position stores one: with 1 added, so that 0 is none."""
    if word.text != NONE and word.text not in ruleset.board.by_name:
        message = f"'{word.text}' is not a square of this board, a1 to {ruleset.board.names[-1]}, or '{NONE}'"
        raise PositionError(message, word.span)
    return ruleset.board.by_name.get(word.text, -1) + 1


def square_text(ruleset: CheckedRules, number: int) -> str:
    return ruleset.board.names[number - 1] if number else NONE


def field_of(attribute: Attribute) -> int:
    """The bits of a piece that hold an attribute: just one, unless it holds a square."""
    return (1 << attribute.planes) - 1 << _shift(attribute)


def _shift(attribute: Attribute) -> int:
    return FIRST_PLANE_SHIFT + attribute.plane


def square_fields(ruleset: CheckedRules) -> int:
    """The bits of a piece for all the attributes that hold a square."""
    return sum(field_of(attribute) for attribute in ruleset.attributes.values() if attribute.initial)


def _attribute(ruleset: CheckedRules, name: Word) -> Attribute:
    if name.text in ruleset.attributes:
        return ruleset.attributes[name.text]
    hint = suggestion(name.text, [*ruleset.attributes, _UNMOVED])
    if name.text in BUILT_IN_ATTRIBUTES:
        hint = f"; add +{name.text} to --rules"
    known = f" (its attributes: {' '.join(ruleset.attributes) or 'none'})"
    raise PositionError(f"{ruleset.name} has no attribute '{name.text}'{hint or known}", name.span)


def _bits(ruleset: CheckedRules, item: AttributeText) -> tuple[int, int]:
    """The bits of a piece that an item speaks of, and what it makes them."""
    attribute = None if item.name.text == _UNMOVED else _attribute(ruleset, item.name)
    field = field_of(attribute) if attribute else UNMOVED_BIT
    if attribute and attribute.initial:
        if item.value is None:
            raise PositionError(f"{attribute.name} holds a square: write {attribute.name}=a1", item.name.span)
        return field, square_named(ruleset, item.value) << _shift(attribute)
    if item.value:
        raise PositionError(f"'{item.name.text}' takes no value: a piece has it or lacks it", item.value.span)
    return field, 0 if item.denied else field


def piece_named(ruleset: CheckedRules, symbol: Word, braces: Word | None) -> tuple[int, int]:
    """A piece or an obstacle, and the bits that its braces speak of. `UNMOVED_BIT` may be in both."""
    if symbol.text in OBSTACLES:
        return obstacle_named(ruleset, symbol.text, symbol.span), 0
    code = code_named(ruleset, symbol.text, symbol.span)
    items = [_bits(ruleset, item) for item in parse_attributes(braces)] if braces else []
    given = sum(value for _, value in items)
    # A neutral piece has White's code, in whichever case it is written.
    return code & ~bool(given & NEUTRAL_BIT) | given, sum(field for field, _ in items)


def attribute_texts(ruleset: CheckedRules, piece: int, implied: int = 0) -> list[str]:
    """What must be said of a piece to one who would take it for `implied`. Either may have `UNMOVED_BIT`."""
    texts = []
    for attribute in sorted(ruleset.attributes.values(), key=lambda attribute: attribute.plane):
        field, shift = field_of(attribute), _shift(attribute)
        if (piece ^ implied) & field:
            value = f"={square_text(ruleset, (piece & field) >> shift)}" if attribute.initial else ""
            texts.append(attribute.name + value)
    if (piece ^ implied) & UNMOVED_BIT:
        texts.append(_UNMOVED if piece & UNMOVED_BIT else f"-{_UNMOVED}")
    return texts


def piece_text(ruleset: CheckedRules, piece: int, implied: int = 0) -> str:
    """Empty for an empty square."""
    if piece in (WALL, HOLE):
        return WALL_SIGN if piece == WALL else HOLE_SIGN
    texts = attribute_texts(ruleset, piece, implied)
    braces = f"{{{','.join(texts)}}}" if texts else ""
    return ruleset.symbols[piece & CODE_FIELD] + "~" * bool(piece & PROMOTED_BIT) + braces


class Placement:
    """What the cells of a FEN or a grid say."""

    def __init__(self, ruleset: CheckedRules) -> None:
        self.ruleset = ruleset
        self.cells, self.promoted = [0] * ruleset.board.size, 0
        self.stated: dict[int, tuple[int, int]] = {}
        """Where a cell says more than a code, what `piece_named` has for it."""

    def put(self, square: int, symbol: Word, braces: Word | None) -> None:
        piece, _ = self.stated[square] = piece_named(self.ruleset, symbol, braces)
        self.cells[square] = 0 if piece in (WALL, HOLE) else piece & CODE_FIELD

    def put_on_second_board(self, squares: int) -> None:
        bit = field_of(self.ruleset.second_board) if self.ruleset.second_board else 0
        for square in bits(squares):
            piece, spoken_of = self.stated.get(square, (0, 0))
            self.stated[square] = piece | bit, spoken_of | bit

    def placed(self, setup: Setup) -> Setup:
        """With the attributes, walls and holes."""
        if not self.stated:
            return setup
        stated = self.stated.items()
        walls, holes = (mask_of(s for s, (piece, _) in stated if piece == each) for each in (WALL, HOLE))
        planes = [self.flagged(mask, 1 << FIRST_PLANE_SHIFT + at) for at, mask in enumerate(setup.attributes)]
        walls, holes = setup.walls & ~holes | walls, setup.holes & ~walls | holes
        return setup._replace(attributes=tuple(planes), walls=walls, holes=holes)

    def spoken_of(self) -> tuple[tuple[int, int], ...]:
        return tuple((square, fields) for square, (_, fields) in self.stated.items() if fields)

    def flagged(self, implied: int, bit: int) -> int:
        """The squares whose pieces have a bit: those where it is implied, unless their braces say otherwise."""
        for square, (piece, spoken_of) in self.stated.items():
            if spoken_of & bit:
                implied = implied & ~(1 << square) | bool(piece & bit) << square
        return implied
