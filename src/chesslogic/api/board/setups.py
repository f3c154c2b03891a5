"""Setting up a position by hand, with no regard for the rules of play. What an edit doesn't speak of is kept."""

from typing import Any

from chesslogic.api.position import Position
from chesslogic.formats.fen.pieces import NEUTRAL_BIT, field_of, square_fields
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.board import bits, mask_of
from chesslogic.model.errors import PositionError
from chesslogic.model.setup import CODE_FIELD, EMPTY, HOLE, PROMOTED_BIT, WALL, code_of
from chesslogic.solver.effects import replaced

HAND = "hand"


def with_turn_changed(position: Position) -> Position:
    setup = position.setup
    return position.rules.position_of(setup._replace(turn=1 - setup.turn, marked=0))


def _possible_rights(position: Position) -> list[tuple[int, int]]:
    setup = position.setup
    return position.context.reader.castling.possible(setup.cells, neutral=setup.neutral)


def castling_rights(position: Position) -> list[dict[str, Any]]:
    """The rights that the pieces could have where they stand, and whether they do."""
    unmoved, names = position.setup.unmoved, position.context.ruleset.board.names
    return [
        {"squares": [names[square] for square in right], "held": not mask_of(right) & ~unmoved}
        for right in _possible_rights(position)
    ]


def _flag_bits(ruleset: CheckedRules) -> dict[str, int]:
    """The bit of a piece for each thing that a piece has or lacks, and that the palette doesn't choose."""
    flags = {
        name: field_of(each)
        for name, each in ruleset.attributes.items()
        if not each.initial and name != "neutral" and each != ruleset.second_board
    }
    return flags | ({"promoted": PROMOTED_BIT} if ruleset.tracks_promoted else {})


def flags_on(position: Position, square: int) -> dict[str, bool]:
    piece = position.setup.piece_on(square)
    return {name: bool(piece & bit) for name, bit in _flag_bits(position.context.ruleset).items()}


def with_rights(position: Position, squares: list[str]) -> Position:
    """`squares` are those of the pieces that may castle."""
    setup, board = position.setup, position.context.ruleset.board
    able = mask_of(square for right in _possible_rights(position) for square in right)
    chosen = mask_of(board.square(name) for name in squares)
    return position.rules.position_of(setup._replace(unmoved=setup.unmoved & ~able | chosen & able))


def with_flag_changed(position: Position, name: str, flag: str) -> Position:
    setup, ruleset = position.setup, position.context.ruleset
    square = ruleset.board.square(name)
    if not setup.cells[square] or flag not in _flag_bits(ruleset):
        raise PositionError(f"no piece on {name} can be {flag}")
    edited = replaced(ruleset, setup, square, setup.piece_on(square) ^ _flag_bits(ruleset)[flag])
    return position.rules.position_of(edited._replace(unmoved=setup.unmoved))


def cleared(position: Position) -> Position:
    setup = position.setup
    empty = position.context.reader.setup((EMPTY,) * len(setup.cells), setup.turn)
    return position.rules.position_of(empty._replace(counters=setup.counters))


def code_named(position: Position, piece: str, side: str, obstacle: str = "") -> int:
    """A piece of a side, or `"wall"` or `"hole"`, as a set-up holds it. With no name, it is an empty square."""
    ruleset = position.context.ruleset
    if obstacle:
        return WALL * ruleset.has_walls if obstacle == "wall" else HOLE * ruleset.has_holes
    if not piece:
        return EMPTY
    code = code_of(ruleset.find(f"({piece})", PositionError).kind, side == "black")
    return code | NEUTRAL_BIT * (side == "neutral" and "neutral" in ruleset.attributes)


def rearranged(
    position: Position, origin: str, target: str, piece: int, on_board: int | None, owner: str = ""
) -> Position:
    """Move a piece. Each end is a square, `"hand"` or nothing. With no square to take it from, it is `piece`.

    A piece that is put in a hand joins the side of its `owner`, if one is named.
    """
    setup, reader, ruleset = position.setup, position.context.reader, position.context.ruleset
    board, hands = ruleset.board, list(setup.hands)
    before = [setup.piece_on(square) for square in range(board.size)]
    pieces = before.copy()
    # An attribute that holds a square is worked out anew for a placed piece, unless it had been changed.
    fields, follows = square_fields(ruleset), True
    if origin == HAND and piece in hands:
        hands.remove(piece)
    elif origin and origin != HAND:
        source = board.square(origin)
        piece, pieces[source] = pieces[source], EMPTY
        follows = not (piece ^ reader.setup(setup.cells, setup.turn).piece_on(source)) & fields
    is_piece = piece not in (EMPTY, WALL, HOLE)
    to = board.square(target) if target not in ("", HAND) else None
    if ruleset.second_board and on_board is not None and is_piece:
        bit = field_of(ruleset.second_board)
        piece = piece & ~bit | bit * bool(on_board)
    if to is not None:
        pieces[to] = piece
    elif target and ruleset.has_hands and is_piece:
        held, listed = ruleset.piece_of(piece & CODE_FIELD), ruleset.hand_order
        if held.royal and not (listed and held.kind in position.context.solver.evaluators[0].value(listed)):
            raise PositionError(f"a hand can't hold the {held.noun}")
        hands.append(code_of(held.kind, owner == "black") if owner else piece & CODE_FIELD)
    fresh = reader.setup(tuple(EMPTY if p in (WALL, HOLE) else p & CODE_FIELD for p in pieces), setup.turn)
    if to is not None and follows:
        pieces[to] = pieces[to] & ~fields | fresh.piece_on(to) & fields
    changed = mask_of(square for square, each in enumerate(pieces) if each != before[square])
    edited = setup._replace(holes=setup.holes & ~changed, diagram=fresh.diagram)
    for square in bits(changed):
        edited = replaced(ruleset, edited, square, pieces[square])
    # A marked square tells of the last move, which an edit of its file belies.
    stands = not any(board.file_mask(square % board.files) & changed for square in bits(setup.marked))
    unmoved = fresh.unmoved & changed | setup.unmoved & ~changed
    return position.rules.position_of(
        edited._replace(unmoved=unmoved, hands=tuple(sorted(hands)), marked=setup.marked * stands)
    )
