"""The quick path for an ordinary FEN, as machine code: all six fields or the first four, a space between each two.

It finds the parts of a FEN, and `ordinary_parts` says, once for each, what they mean. Whatever is unusual is left
to the reader and the writer, which are the definition.
"""

from typing import Annotated

from chesslogic.kernel.attacks import in_check
from chesslogic.kernel.board import code_for, obstacles, occupancy, piece_at, replace
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.history import marks_matter
from chesslogic.kernel.python_subset import Byte, Mask, Record, bit, popcount, record, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.model.limits import BOARD_SIDE, HAND
from chesslogic.model.setup import CODE_FIELD, FIRST_KIND, PROMOTED_BIT, UNMOVED_BIT
from chesslogic.runtime.llvm.addresses import Bytes, record_at
from chesslogic.runtime.llvm.cpython import (
    Py_DecRef,
    PyObject_CallOneArg,
    PyUnicode_FromStringAndSize,
    as_number,
    called,
    data_of,
    length_of,
)

ALL_MARKS, LIVE_MARKS, USABLE_MARKS, UNUSUAL_MARKS = range(4)
"""Which marks the en passant field shows."""
LONGEST = 1 << 16
_UNUSUAL = -1
_LETTERED_FILES = 10
"""The letter of the next file is a wing's too."""
_LINE_FEED, _SPACE, _OPEN, _CLOSE, _PLUS, _DASH, _SLASH, _ZERO, _NINE = b"\n ()+-/09"
_BRACKET, _END_BRACKET, _A, _B, _K, _Q, _W, _Z, _BRACE, _END_BRACE, _TILDE = b"[]abkqwz{}~"
_LOWER_CASE = 32


@record
class Fens(Record):
    """What one game's FENs need. Kinds and codes are the kernel's."""

    can_read: int
    can_write: int
    piece_named: int
    piece_text: int
    square_named: int
    square_text: int
    castle_together: int
    marking_origin: int
    is_diagram: int
    implies_diagram: int
    """These eight are the Python functions of `ordinary_parts.Parts`. The last two are 0 if no rule reads `diagram`."""
    empty: State
    order_length: int
    order: Annotated[list[int], BOARD_SIDE * (BOARD_SIDE + 1) + 1]
    """The squares as a FEN has them, with the board's size after each rank."""
    hand_order: Annotated[list[int], "code_count"]
    castles: Annotated[list[int], "code_count"]
    leaves_marks: Annotated[list[int], "code_count"]
    reads_marks: Annotated[list[int], "code_count"]
    is_written: Annotated[list[int], "variable_count"]
    may_castle_later: int
    rights_by_file: int
    marks_shown: int
    most: Annotated[list[int], "code_count"]
    stocks: Annotated[list[int], "code_count"]
    least_royals: Annotated[list[int], 2]
    most_in_all: int
    """These four are a `material.Allowance`."""
    length: int
    text: Annotated[list[Byte], LONGEST]
    """What is being written. Its length is LONGEST once it has met something unusual."""


def _is_digit(byte: int) -> bool:
    return _ZERO <= byte <= _NINE


def _number(text: Bytes, at: int, most_digits: int) -> tuple[int, int]:
    """A number and its end."""
    number, start = 0, at
    while at - start < most_digits and _is_digit(text.at[at]):
        number, at = 10 * number + text.at[at] - _ZERO, at + 1
    return number, at if at > start else _UNUSUAL


def _past(text: Bytes, at: int, last: int) -> int:
    while text.at[at] and text.at[at] != last:
        at += 1
    return at + (text.at[at] != 0)


def _meaning(function: int, address: int, start: int, end: int) -> int:
    word = PyUnicode_FromStringAndSize(address + start, end - start)
    meaning = as_number(PyObject_CallOneArg(function, word) if word else 0)
    Py_DecRef(word)
    return meaning


def _piece(fens: Fens, address: int, start: int) -> tuple[int, int]:
    """A piece, or 0, and the end of its text."""
    text = record_at(Bytes, address)
    at = start + (text.at[start] == _PLUS)
    at = _past(text, at, _CLOSE if text.at[at] == _OPEN else text.at[at])
    at += text.at[at] == _TILDE
    at = _past(text, at, _END_BRACE) if text.at[at] == _BRACE else at
    return _meaning(fens.piece_named, address, start, at), at


def _read_placement(game: GameData, work: Work, state: State, fens: Fens, address: int) -> int:
    text, at, index = record_at(Bytes, address), 0, 0
    while index < fens.order_length - 1:
        square, gap = fens.order[index], 1
        if square == game.size:
            if text.at[at] != _SLASH:
                return _UNUSUAL
            at += 1
        elif _ZERO < text.at[at] <= _NINE:
            gap, at = _number(text, at, 2)
            for passed in range(index, index + gap):
                if fens.order[passed] == game.size:
                    return _UNUSUAL
        else:
            piece, at = _piece(fens, address, at)
            if not piece:
                return _UNUSUAL
            replace(game, work, state, square, piece & ~UNMOVED_BIT)
            if work.fault or (game.obstacle_count and piece_at(game, state, square) != piece & ~UNMOVED_BIT):
                return _UNUSUAL
            state.unmoved |= bit(square) if piece & UNMOVED_BIT else 0
        index += gap
    return at


def _read_hands(state: State, fens: Fens, address: int, at: int) -> int:
    for _ in range(HAND):
        if record_at(Bytes, address).at[at] == _END_BRACKET:
            return at + 1
        piece, at = _piece(fens, address, at)
        if piece & CODE_FIELD < 2 * FIRST_KIND or piece & ~(CODE_FIELD | PROMOTED_BIT):
            break
        state.hands[piece & CODE_FIELD] += 1
    return _UNUSUAL


def _castlers(game: GameData, state: State, fens: Fens, side: int) -> Mask:
    found: Mask = 0
    for kind in range(game.code_count // 2):
        found |= state.pieces[2 * kind + side] if fens.castles[kind] else 0
    return found


def _fit(game: GameData, state: State, fens: Fens, side: int, castler: int, partner: int) -> bool:
    if partner == castler or not state.sides[side] & bit(partner):
        return False
    own, other = code_for(game, state, castler, side), code_for(game, state, partner, side)
    return as_number(called(fens.castle_together, 4, own, castler, other, partner)) != 0


def _partner(game: GameData, state: State, fens: Fens, side: int, castler: int, letter: int) -> int:
    """The one that a small letter names; the board's size if there is none."""
    first = castler - castler % game.files
    if letter == _K or letter == _Q:  # noqa: SIM109 - the subset has no `in`
        square, step = first + (game.files - 1) * (letter == _K), 1 - 2 * (letter == _K)
        while square != castler and not _fit(game, state, fens, side, castler, square):
            square += step
        return game.size if square == castler else square
    is_file = 0 <= letter - _A < min(game.files, _LETTERED_FILES)
    square = first + letter - _A
    return square if is_file and _fit(game, state, fens, side, castler, square) else game.size


def _read_rights(game: GameData, state: State, fens: Fens, text: Bytes, start: int) -> int:
    at = start
    while _A <= text.at[at] | _LOWER_CASE <= _Z:
        side, partner = 0 + (text.at[at] >= _A), game.size
        for castler in squares(_castlers(game, state, fens, side)):
            partner = _partner(game, state, fens, side, castler, text.at[at] | _LOWER_CASE)
            if partner != game.size:
                state.unmoved |= bit(castler) | bit(partner)
                break
        if partner == game.size:
            return _UNUSUAL
        at += 1
    return at if at > start else at + 1 if text.at[at] == _DASH else _UNUSUAL


def _read_marks(game: GameData, state: State, fens: Fens, address: int, at: int) -> int:
    """Only those that are all that some last move could have left."""
    text, first, last = record_at(Bytes, address), game.size, game.size
    if text.at[at] == _DASH:
        return at + 1
    while _A <= text.at[at] <= _Z and first == last:
        _, end = _number(text, at + 1, 2)
        square = _meaning(fens.square_named, address, at, max(at, end)) - 1
        if square < 0:
            return _UNUSUAL
        first, last, at = square if first == game.size else first, square, end
        state.marked |= bit(square)
    for arrival in squares(state.sides[1 - state.turn] if state.marked else 0):
        code = code_for(game, state, arrival, 1 - state.turn)
        if fens.leaves_marks[code >> 1]:
            origin = as_number(called(fens.marking_origin, 4, code, arrival, first, last)) - 1
            if origin >= 0 and not state.cells[origin]:
                return at
    return _UNUSUAL


def _field(text: Bytes, at: int, separator: int, most_digits: int) -> tuple[int, int]:
    if at < 0 or text.at[at] != separator:
        return 0, _UNUSUAL
    number, end = _number(text, at + 1, most_digits)
    return number, end


def _fits_diagram(game: GameData, state: State, function: int) -> bool:
    """Ask a function, if there is one, about the kinds on the board, of which it gets the bits."""
    kinds = 0
    for back in range(game.code_count // 2 if function else 0):
        code = game.code_count - 2 - 2 * back
        kinds = 2 * kinds + (state.pieces[code] | state.pieces[code + 1] != 0)
    return not function or as_number(called(function, 1, kinds, 0, 0, 0)) != 0


def read_fen(game: GameData, work: Work, state: State, fens: Fens, address: int, length: int) -> bool:
    """Fill a copy of `fens.empty` from a text, unless that is unusual or would bring a warning."""
    text = record_at(Bytes, address)
    at = _read_placement(game, work, state, fens, address) if fens.can_read else _UNUSUAL
    if game.hand_count and at > 0 and text.at[at] == _BRACKET:
        at = _read_hands(state, fens, address, at + 1)
    if at < 0 or text.at[at] != _SPACE or (text.at[at + 1] != _W and text.at[at + 1] != _B):
        return False
    state.turn = text.at[at + 1] == _B
    at = _read_rights(game, state, fens, text, at + 3) if text.at[at + 2] == _SPACE else _UNUSUAL
    at = _read_marks(game, state, fens, address, at + 1) if at > 0 and text.at[at] == _SPACE else _UNUSUAL
    for counter in range(game.counter_count):
        left, at = _field(text, at, _PLUS if counter & 1 else _SPACE, 2)
        if left > game.counter_limits[counter >> 1]:
            return False
        state.counters[counter] = game.counter_limits[counter >> 1] - left
    if at > 0 and text.at[at] == _SPACE:
        state.clock, at = _field(text, at, _SPACE, 9)
        state.number, at = _field(text, at, _SPACE, 9)
        state.number = max(1, state.number)
    return (
        at > 0 and at + (text.at[at] == _LINE_FEED) == length and _fits_diagram(game, state, fens.is_diagram)
    )


def _put(fens: Fens, byte: int) -> None:
    if fens.length < LONGEST:
        fens.text[fens.length] = byte
        fens.length += 1


def _put_number(fens: Fens, number: int) -> None:
    if number >= 10:
        _put_number(fens, number // 10)
    _put(fens, _ZERO + number % 10)


def _put_text(fens: Fens, text: int) -> None:
    """Bytes that a call has given."""
    for at in range(length_of(text) if text else 0):
        _put(fens, record_at(Bytes, data_of(text)).at[at])
    fens.length = fens.length if text else LONGEST
    Py_DecRef(text)


def _partners(game: GameData, state: State, fens: Fens, side: int) -> Mask:
    """Those with whom a side has the right to castle."""
    castlers = _castlers(game, state, fens, side)
    found: Mask = 0
    if castlers & state.unmoved and castlers & castlers - 1:
        fens.length = LONGEST
    for castler in squares(castlers & state.unmoved):
        for square in squares(state.unmoved):
            if square // game.files == castler // game.files and _fit(
                game, state, fens, side, castler, square
            ):
                found |= bit(square)
    return found


def _write_rights(game: GameData, state: State, fens: Fens, side: int, partners: Mask, by_file: bool) -> None:
    for castler in squares(_castlers(game, state, fens, side) if partners else 0):
        for back in range(game.files):
            file = game.files - 1 - back
            partner = castler - castler % game.files + file
            if partners & bit(partner):
                letter = _K if partner > castler else _Q
                if by_file or _partner(game, state, fens, side, castler, letter) != partner:
                    letter, fens.length = _A + file, fens.length if file < _LETTERED_FILES else LONGEST
                _put(fens, letter if side else letter - _LOWER_CASE)


def _write_placement(game: GameData, state: State, fens: Fens, without_rights: Mask) -> None:
    gap = 0
    for index in range(fens.order_length):
        square = fens.order[index]
        piece = piece_at(game, state, square)
        if gap and (piece or square == game.size):
            _put_number(fens, gap)
        gap = 0 if piece or square == game.size else gap + 1
        if piece:  # The square is told only for an unmoved piece, whose text may have to say so.
            _put_text(
                fens, called(fens.piece_text, 1 + (without_rights & bit(square) != 0), piece, square, 0, 0)
            )
        elif square == game.size and index < fens.order_length - 1:
            _put(fens, _SLASH)
    if game.hand_count:
        _put(fens, _BRACKET)
        for index in range(game.code_count - 2 * FIRST_KIND):
            for _ in range(state.hands[fens.hand_order[index]]):
                _put_text(fens, called(fens.piece_text, 1, fens.hand_order[index], 0, 0, 0))
        _put(fens, _END_BRACKET)


def _shown_marks(game: GameData, work: Work, state: State, fens: Fens) -> Mask:
    if fens.marks_shown == ALL_MARKS or not state.marked:
        return state.marked
    if fens.marks_shown == LIVE_MARKS:
        return state.marked if marks_matter(game, work, state) else 0
    for square in squares(state.sides[state.turn]):
        code = code_for(game, state, square, state.turn)
        table = game.tables[code * game.stride + square]
        if fens.reads_marks[code >> 1] and (table.restless or table.wake & state.marked):
            fens.length = LONGEST
    fens.length = LONGEST if fens.marks_shown == UNUSUAL_MARKS else fens.length
    return 0


def write_fen(game: GameData, work: Work, state: State, fens: Fens, shredder: bool) -> bool:
    """Leave the text in `fens`, unless it is unusual."""
    fens.length = 0 if fens.can_write and _fits_diagram(game, state, fens.implies_diagram) else LONGEST
    for slot in range(game.variable_count):
        if fens.is_written[slot] and state.variables[slot] != fens.empty.variables[slot]:
            return False
    if fens.length or obstacles(game, fens.empty) & ~occupancy(game, state):
        return False
    white, black = _partners(game, state, fens, 0), _partners(game, state, fens, 1)
    rights = white | black | (_castlers(game, state, fens, 0) if white else 0)
    rights |= _castlers(game, state, fens, 1) if black else 0
    _write_placement(game, state, fens, state.unmoved & ~rights if fens.may_castle_later else 0)
    _put(fens, _SPACE)
    _put(fens, _B if state.turn else _W)
    _put(fens, _SPACE)
    _write_rights(game, state, fens, 0, white, shredder or fens.rights_by_file != 0)
    _write_rights(game, state, fens, 1, black, shredder or fens.rights_by_file != 0)
    if not rights:
        _put(fens, _DASH)
    _put(fens, _SPACE)
    marks = _shown_marks(game, work, state, fens) if fens.length < LONGEST else 0
    for square in squares(marks):
        _put_text(fens, called(fens.square_text, 1, square, 0, 0, 0))
    if not marks:
        _put(fens, _DASH)
    for counter in range(game.counter_count):
        _put(fens, _PLUS if counter & 1 else _SPACE)
        _put_number(fens, game.counter_limits[counter >> 1] - state.counters[counter])
    _put(fens, _SPACE)
    _put_number(fens, state.clock)
    _put(fens, _SPACE)
    _put_number(fens, state.number)
    return fens.length < LONGEST


def _count(game: GameData, state: State, code: int) -> int:
    return popcount(state.pieces[code]) + (state.hands[code] if game.hand_count else 0)


def is_misplaced(game: GameData, work: Work, state: State) -> bool:
    """Whether a piece can't stand where it does, or the side not to move is in check."""
    for square in squares(state.sides[0] | state.sides[1]):
        if not game.standing[state.cells[square]] & bit(square):
            return True
    return in_check(game, work, state, 1 - state.turn)


def is_within_allowance(game: GameData, state: State, fens: Fens) -> bool:
    total = 0
    for side in range(2):
        royals = 0
        for kind in range(FIRST_KIND, game.code_count // 2):
            used = _count(game, state, 2 * kind + side)
            total, royals = total + used, royals + used * game.is_royal[kind]
            for other in range(FIRST_KIND, game.code_count // 2):
                if fens.stocks[other] == kind:
                    used += max(0, _count(game, state, 2 * other + side) - fens.most[2 * other + side])
            if used > fens.most[2 * kind + side] and not fens.stocks[kind]:
                return False
        if royals < fens.least_royals[side]:
            return False
    return total <= fens.most_in_all
