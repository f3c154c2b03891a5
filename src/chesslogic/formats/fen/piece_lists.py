"""Positions as problemists give them: lists of pieces."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from chesslogic.formats.fen.castling import CastlingRights
from chesslogic.language.ruleset import Attribute, CheckedRules
from chesslogic.model.board import bits, mask_of
from chesslogic.model.errors import PositionError, suggestion
from chesslogic.model.setup import EMPTY, Setup, code_of
from chesslogic.model.source import Span
from chesslogic.solver.variables import attribute_on, with_attribute
from chesslogic.syntax.problems import ListedPiece
from chesslogic.syntax.tree import Word


class PieceListReader(Protocol):
    """What a piece list needs of a rule set's reader of positions."""

    ruleset: CheckedRules
    castling: CastlingRights

    @property
    def start_setup(self) -> Setup | None: ...

    def setup(self, cells: tuple[int, ...], turn: int) -> Setup: ...

    def faces(self, cells: tuple[int, ...]) -> int: ...


def kind_coded(ruleset: CheckedRules, code: Word) -> int:
    """A letter serves only for a piece with no code, since Popeye's N is no knight."""
    word, span = code.text.upper(), code.span
    if not word or word.startswith("("):
        return ruleset.find(word or ruleset.bare, PositionError, span).kind
    coded = [piece for piece in ruleset.pieces.values() if piece.details.get("code", "").upper() == word]
    lettered = [piece for piece in ruleset.letters.get(word, []) if "code" not in piece.details]
    if not coded + lettered:
        holder = next(iter(ruleset.letters.get(word, [])), None)
        hint = f" (the {holder.noun}'s is {holder.details['code']})" if holder else ""
        raise PositionError(
            f"{ruleset.name} has no piece with Popeye's code {word}{hint}; is --rules right?", span
        )
    return (lettered or coded[::-1])[0].kind


def _flags(ruleset: CheckedRules) -> list[Attribute]:
    """The attributes that a piece has or lacks."""
    return [attribute for attribute in ruleset.attributes.values() if attribute.initial is None]


def _attribute(ruleset: CheckedRules, word: Word) -> Attribute:
    known = {name.lower(): each for each in _flags(ruleset) for name in (each.code, each.name)}
    if word.text.lower() not in known:
        hint = suggestion(word.text, known) or "; is --rules right?"
        raise PositionError(f"{ruleset.name} has no {word.text.lower()} pieces{hint}", word.span)
    return known[word.text.lower()]


def _placed(reader: PieceListReader, pieces: Iterable[ListedPiece], board: Setup) -> Setup:
    """The pieces alone, clear of another position's walls and holes."""
    ruleset, cells, promoted = reader.ruleset, [EMPTY] * reader.ruleset.board.size, 0
    carried: list[tuple[Attribute, int]] = []
    for piece in pieces:
        square = ruleset.board.by_name.get(piece.square)
        if square is None:
            raise PositionError(f"{piece.square} is not on the board", piece.span)
        if cells[square]:
            raise PositionError(f"{piece.square} is given two pieces", piece.span)
        if (board.walls | board.holes) >> square & 1:
            obstacle = "wall" if board.walls >> square & 1 else "hole"
            raise PositionError(f"{piece.square} is a {obstacle}, and can't hold a piece", piece.span)
        cells[square] = code_of(kind_coded(ruleset, Word(piece.code, piece.span)), piece.side)
        carried += [(_attribute(ruleset, each), square) for each in piece.attributes]
        promoted |= piece.promoted << square
    setup = reader.setup(tuple(cells), 0)._replace(promoted=promoted)
    for attribute, square in carried:
        setup = setup._replace(attributes=with_attribute(setup.attributes, attribute, square, 1))
    return setup


def setup_of(reader: PieceListReader, pieces: Iterable[ListedPiece]) -> Setup:
    """The position of a piece list, with White to move."""
    empty = reader.setup((EMPTY,) * reader.ruleset.board.size, 0)
    return with_castling(reader, _placed(reader, pieces, empty))


def pieces_of(ruleset: CheckedRules, setup: Setup, span: Span) -> dict[str, ListedPiece]:
    """By their squares, with their names for codes."""
    pieces, flags = {}, _flags(ruleset)
    for square, code in enumerate(setup.cells):
        if code:
            name, kind = ruleset.board.names[square], f"({ruleset.piece_of(code).name})"
            words = tuple(Word(f.name, span) for f in flags if attribute_on(setup.attributes, f, square))
            pieces[name] = ListedPiece(code & 1, kind, name, span, words, bool(setup.promoted >> square & 1))
    return pieces


def placed_for_castling(reader: PieceListReader, setup: Setup) -> list[int]:
    """Sets of squares whose pieces a problem takes to be unmoved. A neutral piece serves either side."""
    castling = reader.castling
    found = [mask_of(right) for right in castling.possible(setup.cells, neutral=setup.neutral)]
    # A lone piece's partner may yet be reborn.
    if reader.ruleset.may_castle_later and (start := reader.start_setup):
        homes = {square for right in castling.possible(start.cells) for square in right}
        found += [1 << s for s in homes if setup.code_for(s, start.cells[s] & 1) == start.cells[s]]
    return found


def with_castling(reader: PieceListReader, setup: Setup) -> Setup:
    """By the convention of problems, pieces that are placed for castling may castle."""
    squares = (square for right in placed_for_castling(reader, setup) for square in bits(right))
    return setup._replace(unmoved=setup.unmoved | mask_of(squares))


def with_pieces(reader: PieceListReader, setup: Setup, pieces: Iterable[ListedPiece], span: Span) -> Setup:
    """With these pieces in place of its own. It keeps all else, and what it knows of each piece that stays."""
    ruleset, twin = reader.ruleset, _placed(reader, pieces, setup)
    old, new = pieces_of(ruleset, setup, span), pieces_of(ruleset, twin, span)
    changed = mask_of(ruleset.board.by_name[name] for name in {*old, *new} if old.get(name) != new.get(name))
    return _merged(reader, setup, twin, changed)


def with_added(reader: PieceListReader, setup: Setup, placed: Sequence[tuple[int, int]]) -> Setup:
    """The same, for a code on each of some squares. EMPTY takes a piece away."""
    for square, code in placed:
        setup = setup.with_piece(square, code)
    twin, changed = reader.setup(setup.cells, 0), mask_of(square for square, _ in placed)
    promoted = setup.promoted | reader.faces(setup.cells) & changed
    return _merged(reader, setup, twin._replace(promoted=promoted), changed)


def squares_with_state(reader: PieceListReader, setup: Setup, code: int, squares: int) -> int:
    """Those on which a piece that is added might get a right or an attribute, or give a right to another."""
    ruleset, start, castling = reader.ruleset, reader.start_setup, reader.castling
    if any(attribute.initial for attribute in ruleset.attributes.values()):
        return squares
    asks_unmoved = ruleset.may_castle_later or ruleset.unmoved_codes >> code & 1
    found = mask_of(s for s in bits(squares * asks_unmoved) if not start or start.cells[s] == code)
    for square in bits(squares & castling.ranks[code & 1]):
        rank = ruleset.board.rank_mask(square // ruleset.board.files)
        rights = castling.possible(setup.put(square, code).cells, rank, setup.neutral)
        found |= any(square in right for right in rights) << square
    return found


def _merged(reader: PieceListReader, setup: Setup, twin: Setup, changed: int) -> Setup:
    planes = zip(twin.attributes, setup.attributes, strict=True)
    fresh = {s for right in placed_for_castling(reader, twin) if right & changed for s in bits(right)}
    return setup._replace(
        cells=twin.cells,
        diagram=twin.diagram,
        attributes=tuple(new & changed | old & ~changed for new, old in planes),
        promoted=twin.promoted,
        unmoved=twin.unmoved & changed | setup.unmoved & ~changed | mask_of(fresh),
    )
