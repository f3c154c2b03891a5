"""Positions as problemists give them: piece lists, and twins."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from chesslogic.language.book import Attribute, RuleBook
from chesslogic.model.board import bits, mask_of
from chesslogic.model.errors import PositionError, suggestion
from chesslogic.model.setup import EMPTY, Setup, code_of
from chesslogic.notation.castling import CastlingRights
from chesslogic.solver.stored import attribute_on, with_attribute
from chesslogic.syntax.problems import Man, TwinChange
from chesslogic.syntax.tree import Word


class Reader(Protocol):
    """What a piece list needs of a rule set's reader of positions."""

    book: RuleBook
    castling: CastlingRights

    @property
    def _start_setup(self) -> Setup | None: ...

    def setup(self, cells: tuple[int, ...], turn: int) -> Setup: ...


def _square(book: RuleBook, word: Word) -> int:
    if word.text not in book.board.by_name:
        raise PositionError(f"{word.text} is not on the board", word.span)
    return book.board.by_name[word.text]


def _code(book: RuleBook, man: Man) -> int:
    """A letter serves only for a piece with no code, since Popeye's N is no knight."""
    word = man.code.upper()
    if not word or word.startswith("("):
        return code_of(book.find(word or book.bare, PositionError, man.span).kind, man.side)
    coded = [piece for piece in book.pieces.values() if piece.details.get("code", "").upper() == word]
    lettered = [piece for piece in book.letters.get(word, []) if "code" not in piece.details]
    if not coded + lettered:
        holder = next(iter(book.letters.get(word, [])), None)
        hint = f" (the {holder.noun}'s is {holder.details['code']})" if holder else ""
        raise PositionError(
            f"{book.name} has no piece with Popeye's code {word}{hint}; is --rules right?", man.span
        )
    return code_of((lettered or coded[::-1])[0].kind, man.side)


def _flags(book: RuleBook) -> list[Attribute]:
    """The attributes that a piece has or lacks."""
    return [attribute for attribute in book.attributes.values() if attribute.initial is None]


def _attribute(book: RuleBook, word: Word) -> Attribute:
    known = {name.lower(): each for each in _flags(book) for name in (each.code, each.name)}
    if word.text.lower() not in known:
        hint = suggestion(word.text, known) or "; is --rules right?"
        raise PositionError(f"{book.name} has no {word.text.lower()} pieces{hint}", word.span)
    return known[word.text.lower()]


def _with_attributes(setup: Setup, carried: Iterable[tuple[int, Sequence[Attribute]]]) -> Setup:
    planes = setup.attributes
    for square, attributes in carried:
        for attribute in attributes:
            planes = with_attribute(planes, attribute, square, 1)
    return setup._replace(attributes=planes)


def _require_room(setup: Setup, square: int, word: Word) -> None:
    if (setup.walls | setup.holes) >> square & 1:
        obstacle = "wall" if setup.walls >> square & 1 else "hole"
        raise PositionError(f"{word.text} is a {obstacle}, and can't hold a piece", word.span)


def setup_of(reader: Reader, men: Iterable[Man]) -> Setup:
    """The position of a piece list, with White to move."""
    book, cells, carried = reader.book, [EMPTY] * reader.book.board.size, []
    empty = reader.setup(tuple(cells), 0)
    for man in men:
        square = _square(book, word := Word(man.square, man.span))
        if cells[square]:
            raise PositionError(f"{man.square} is given two pieces", man.span)
        _require_room(empty, square, word)
        cells[square] = _code(book, man)
        carried.append((square, [_attribute(book, each) for each in man.attributes]))
    return with_castling(reader, _with_attributes(reader.setup(tuple(cells), 0), carried))


def _placed_for_castling(reader: Reader, setup: Setup) -> list[int]:
    """Sets of squares whose pieces a problem takes to be unmoved. A neutral piece serves either side."""
    castling, start = reader.castling, reader._start_setup
    found = [mask_of(right) for right in castling.possible(setup.cells, neutral=setup.neutral)]
    if castling.looks_ahead and start:  # A lone piece's partner may yet be reborn.
        homes = {square for right in castling.possible(start.cells) for square in right}
        found += [1 << s for s in homes if setup.code_for(s, start.cells[s] & 1) == start.cells[s]]
    return found


def with_castling(reader: Reader, setup: Setup) -> Setup:
    """By the convention of problems, pieces that are placed for castling may castle."""
    squares = (square for right in _placed_for_castling(reader, setup) for square in bits(right))
    return setup._replace(unmoved=setup.unmoved | mask_of(squares))


def twin_of(reader: Reader, setup: Setup, changes: list[TwinChange]) -> Setup:
    book = reader.book
    before = [
        (code, [each for each in _flags(book) if attribute_on(setup.attributes, each, square)])
        for square, code in enumerate(setup.cells)
    ]
    pieces = list(before)
    for verb, words, men, _ in changes:
        squares = [_square(book, word) for word in words]
        for word, square in zip(words if verb == "swap" else words[:1], squares, strict=False):
            if not pieces[square][0]:
                raise PositionError(f"there is no piece on {word.text} to {verb}", word.span)
        if verb == "swap":
            pieces[squares[0]], pieces[squares[1]] = pieces[squares[1]], pieces[squares[0]]
        elif squares:
            piece, pieces[squares[0]] = pieces[squares[0]], (EMPTY, [])
            for word, square in zip(words[1:], squares[1:], strict=True):
                _require_room(setup, square, word)
                pieces[square] = piece
        for man in men:
            square = _square(book, word := Word(man.square, man.span))
            _require_room(setup, square, word)
            pieces[square] = (_code(book, man), [_attribute(book, each) for each in man.attributes])
    changed = mask_of(square for square, piece in enumerate(pieces) if piece != before[square])
    twin = reader.setup(tuple(code for code, _ in pieces), setup.turn)
    twin = _with_attributes(twin, enumerate(attributes for _, attributes in pieces))
    planes = zip(twin.attributes, setup.attributes, strict=True)
    fresh = {s for right in _placed_for_castling(reader, twin) if right & changed for s in bits(right)}
    return setup._replace(
        cells=twin.cells,
        diagram=twin.diagram,
        attributes=tuple(new & changed | old & ~changed for new, old in planes),
        promoted=setup.promoted & ~changed,
        unmoved=twin.unmoved | setup.unmoved & ~changed | mask_of(fresh),
        marked=0 if changed else setup.marked,
        clock=twin.clock,
        number=twin.number,
    )
