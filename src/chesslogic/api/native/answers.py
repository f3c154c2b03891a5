"""The methods' answers in one game, in the kernel's subset. Each may give 0, and leave the call to Python."""

from chesslogic.api.native.records import (
    FAR_BACK,
    LONGEST_LINE,
    MOST_LISTED,
    MOST_MOVES,
    Classes,
    Native,
    classes,
    engine_of,
    last_of,
    state_of,
)
from chesslogic.formats.fen.ordinary import Fens, is_misplaced, is_within_allowance, read_fen, write_fen
from chesslogic.kernel.attacks import in_check
from chesslogic.kernel.board import royals_of
from chesslogic.kernel.entry_points import (
    FORM_SHIFT,
    attackers,
    castling_form,
    check_sign,
    legal,
    list_among,
    may_reach,
    play,
    replay,
    replay_other,
)
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.history import History, count_as_new, put, truncate
from chesslogic.kernel.move_encoding import mover_of, origin_of, target_of
from chesslogic.kernel.move_list import choice_at
from chesslogic.kernel.movegen.legal_moves import can_move
from chesslogic.kernel.python_subset import Mask, bit, inline, popcount, rare, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.runtime.history import MOST_PLIES_KEPT
from chesslogic.runtime.llvm.addresses import Words, record_at
from chesslogic.runtime.llvm.cpython import (
    Header,
    Py_DecRef,
    PyBytes_FromStringAndSize,
    PyDict_GetItemWithError,
    PyErr_Occurred,
    PyList_Append,
    PyList_New,
    PyLong_AsSsize_t,
    PyLong_FromLongLong,
    PyObject_CallOneArg,
    PyObject_GC_UnTrack,
    PyType_GenericAlloc,
    PyUnicode_FromStringAndSize,
    PyUnicode_GetLength,
    as_number,
    ascii_of,
    called,
    data_of,
    fill_slot,
    item_of,
    kept,
    length_of,
    set_item,
    slot,
    type_of,
)
from chesslogic.search.retro.file_changes import have_strayed

_SPREAD = 0x2545F4914F6CDD1D


@inline
def _truth(holds: bool) -> int:
    shared = record_at(Classes, classes())
    return kept(shared.true if holds else shared.false)


@inline
def _flag(optional: int) -> int:
    """An argument that is False unless given; -1 if it is no bool."""
    shared = record_at(Classes, classes())
    return 0 if not optional or optional == shared.false else 1 if optional == shared.true else -1


@inline
def _is_ordinary(position: int) -> bool:
    shared = record_at(Classes, classes())
    return slot(position, shared.position_is_ordinary) == shared.true


def _looked_up(by_name: int, name: int) -> int:
    """-1 if it is not there."""
    found = (
        PyDict_GetItemWithError(by_name, name)
        if type_of(name) == record_at(Classes, classes()).str_type
        else 0
    )
    return PyLong_AsSsize_t(found) if found else -1


def answer_is_check(
    game: GameData, work: Work, state: State, native: Native, this: int, a: int, b: int
) -> int:
    return _truth(in_check(game, work, state, state.turn)) if _is_ordinary(this) else 0


def answer_attackers(
    game: GameData, work: Work, state: State, native: Native, this: int, name: int, by: int
) -> int:
    target, is_either = _looked_up(native.squares, name), not by or by == record_at(Classes, classes()).none
    sides = 3 if is_either else 1 + _looked_up(native.sides, by)
    if target < 0 or not sides or not _is_ordinary(this):
        return 0
    attackers(game, work, state, target, sides)
    found = work.answer
    names = PyList_New(popcount(found))
    for square in squares(found if names else 0):
        index = 0
        for other in squares(found):
            index += native.name_order[other] < native.name_order[square]
        set_item(names, index, kept(native.names[square]))
    return names


@inline
def _place(native: Native, word: int) -> int:
    """A move's place in `known`; 0 if Python raised."""
    at = word * _SPREAD >> 40 & 2 * MOST_MOVES - 1
    while native.places[at] and native.words[native.places[at]] != word:
        at = at + 1 & 2 * MOST_MOVES - 1
    return native.places[at] if native.places[at] else _learnt(native, word, at)


@rare
def _learnt(native: Native, word: int, at: int) -> int:
    if native.known_count == MOST_MOVES - 1:
        native.known_count, native.listed_state = 0, 0
        for each in range(2 * MOST_MOVES):
            native.places[each] = 0
        return _place(native, word)
    move = called(native.move_of, 1, word, 0, 0, 0)
    if not move:
        return 0
    native.known_count += 1
    native.places[at], native.words[native.known_count] = native.known_count, word
    set_item(native.known, native.known_count, move)
    return native.known_count


def _are_plainly_named(game: GameData, work: Work, native: Native, count: int) -> bool:
    """Whether each move that has been listed has the name that its word alone gives it."""
    for at in range(count if game.chooses else 0):
        if choice_at(game, work, at):
            return False
    return not (work.has_namesakes or native.names_need_position or work.fault)


def answer_legal_moves(
    game: GameData, work: Work, state: State, native: Native, this: int, a: int, b: int
) -> int:
    count = abs(legal(game, work, state))
    are_plain = _are_plainly_named(game, work, native, count)
    moves = 0 if work.fault else PyList_New(count)
    if not moves:
        return 0
    native.listed_state, native.listed_count = state_of(this), min(count, MOST_LISTED) * are_plain
    set_item(native.known, 0, kept(native.listed_state))
    for at in range(count):
        word, place, move = work.moves[at], 0, 0
        if not are_plain or _may_be_a_pass(game, word):
            move = _lazy_move(native, state_of(this), word, choice_at(game, work, at))
        else:
            place = _place(native, word)
        if place:
            move = item_of(native.known, place)
            record_at(Header, move).references += 1  # A move is never immortal, so this is Py_IncRef.
        if not move:
            Py_DecRef(moves)
            native.listed_state = 0
            return 0
        native.listed[min(at, MOST_LISTED - 1)] = place
        record_at(Words, record_at(Header, moves).items).at[at] = move
    return moves


def _may_be_a_pass(game: GameData, word: int) -> bool:
    """A pass is named as a move that ends where it began."""
    return game.passes and origin_of(game, word) == target_of(game, word)


@rare
def _lazy_move(native: Native, state: int, word: int, choice: int) -> int:
    shared = record_at(Classes, classes())
    move = PyType_GenericAlloc(shared.lazy_type, 0)
    if move:
        native.has_lazy_moves = 1
        fill_slot(move, shared.move_word, PyLong_FromLongLong(word))
        fill_slot(move, shared.lazy_choice, PyLong_FromLongLong(choice))
        fill_slot(move, shared.lazy_named, kept(shared.none))
        fill_slot(move, shared.lazy_namer, kept(native.name_of))
        fill_slot(move, shared.lazy_state, kept(state))
    return move


def _played(game: GameData, work: Work, state: State, native: Native, position: int, move: int) -> int:
    """Play a text or a Move, and give its word; 0 unless it is plainly legal."""
    shared = record_at(Classes, classes())
    if type_of(move) == shared.str_type:
        text = as_number(PyObject_CallOneArg(native.number_of, move))
        if text >> FORM_SHIFT:
            return replay_other(game, work, state, text)
        return replay(game, work, state, text) if text else 0
    for at in range(native.listed_count if native.listed_state == state_of(position) else 0):
        if item_of(native.known, native.listed[at]) == move:
            work.has_namesakes = 0
            return play(game, work, state, native.words[native.listed[at]], 0)
    if type_of(move) != shared.move_type or slot(move, shared.move_home) != native.moves:
        return 0
    word = PyLong_AsSsize_t(slot(move, shared.move_word))
    if _may_be_a_pass(game, word) or item_of(native.known, _place(native, word)) != move:
        return 0
    origin = origin_of(game, word)
    count = list_among(game, work, state, 0 if origin == game.size else bit(origin))
    for at in range(count if _are_plainly_named(game, work, native, count) else 0):
        if work.moves[at] == word:
            return play(game, work, state, word, 0)
    return 0


def _position(native: Native, state: State, rules: int, move: int, previous: int, index: int) -> int:
    """One that has no `previous` was read from a FEN."""
    shared = record_at(Classes, classes())
    position, ply = PyType_GenericAlloc(shared.position_type, 0), PyType_GenericAlloc(shared.ply_type, 0)
    packed, number = PyBytes_FromStringAndSize(state, native.state_size), PyLong_FromLongLong(index)
    if not (position and ply and packed and number):
        return 0
    if not native.has_lazy_moves:  # Those lead back to the engine, which may keep the ply.
        PyObject_GC_UnTrack(ply)
    if previous != shared.none:
        PyObject_GC_UnTrack(position)  # A rule set keeps its start, but no later position.
    fill_slot(ply, shared.ply_index, number)
    fill_slot(ply, shared.ply_move, kept(move))
    fill_slot(ply, shared.ply_previous, kept(previous))
    fill_slot(ply, shared.ply_state, packed)
    fill_slot(position, shared.position_as_read, kept(shared.none))
    fill_slot(position, shared.position_engine, kept(native.engine))
    fill_slot(position, shared.position_is_from_fen, _truth(previous == shared.none))
    fill_slot(position, shared.position_is_ordinary, kept(shared.true))
    fill_slot(position, shared.position_listed, kept(shared.none))
    fill_slot(position, shared.position_ply, ply)
    fill_slot(position, shared.position_puzzle, kept(shared.none))
    fill_slot(position, shared.position_rules, kept(rules))
    return position


def answer_play(
    game: GameData, work: Work, state: State, native: Native, this: int, move: int, b: int
) -> int:
    shared = record_at(Classes, classes())
    ply = slot(this, shared.position_ply)
    index = PyLong_AsSsize_t(slot(ply, shared.ply_index))
    if index >= MOST_PLIES_KEPT:
        return 0
    if type_of(move) == shared.lazy_type and slot(move, shared.lazy_state) == state_of(this):
        word, choice = slot(move, shared.move_word), slot(move, shared.lazy_choice)
        play(game, work, state, PyLong_AsSsize_t(word), PyLong_AsSsize_t(choice))
    else:
        word = _played(game, work, state, native, this, move)
        place = _place(native, word) if word else 0
        if not place:
            return 0
        move = item_of(native.known, place)
    return _position(native, work.result, slot(this, shared.position_rules), move, ply, index + 1)


def answer_game_play(
    game: GameData, work: Work, state: State, native: Native, this: int, move: int, b: int
) -> int:
    """One Move, in a game that has no notes or result to keep in step."""
    shared = record_at(Classes, classes())
    line, notes = slot(this, shared.game_positions), slot(this, shared.game_notes)
    if (
        (type_of(move) != shared.move_type and type_of(move) != shared.lazy_type)
        or notes != shared.none
        or slot(this, shared.game_stated) != shared.none
    ):
        return 0
    after = answer_play(game, work, state, native, last_of(this), move, 0)
    if after and (work.fault or PyList_Append(line, after) & 1):
        Py_DecRef(after)
        return 0
    return after


def answer_san(game: GameData, work: Work, state: State, native: Native, this: int, move: int, b: int) -> int:
    """Python spells each move once for each rival, of which there is seldom more than one."""
    word, rival = _played(game, work, state, native, this, move), 0
    if not word or work.has_namesakes:
        return 0
    form, code, target = castling_form(game, word), mover_of(game, word), target_of(game, word)
    others: Mask = 0
    if origin_of(game, word) != game.size:
        others = (
            game.everywhere
            if form
            else may_reach(game, work, state, code, target) & ~bit(origin_of(game, word))
        )
    count = list_among(game, work, state, others) if others else 0
    for at in range(count):
        other = work.moves[at]
        is_alike = mover_of(game, other) == code and target_of(game, other) == target
        is_elsewhere = origin_of(game, other) != origin_of(game, word) and origin_of(game, other) != game.size
        if other != word and castling_form(game, other) == form and (form or (is_alike and is_elsewhere)):
            if rival or form:
                return 0
            rival = other
    return called(native.san_of, 3, word, rival, check_sign(game, work, state, word, 0), 0)


def _follow(game: GameData, native: Native, ply: int, line: int, last: int) -> bool:
    """Make a history end with a ply at an index. Those before it are a game's `line`, or else its own."""
    shared, known, at = record_at(Classes, classes()), native.followed[line != 0], last
    history = record_at(History, native.histories[line != 0])
    while at >= 0 and (at >= history.length or item_of(known, at) != ply):
        truncate(game, history, min(at, history.length))
        set_item(known, at, kept(ply))
        at -= 1
        if line and at >= 0 and engine_of(item_of(line, at)) != native.engine:
            return False
        ply = (
            slot(item_of(line, at), shared.position_ply)
            if line and at >= 0
            else slot(ply, shared.ply_previous)
        )
    truncate(game, history, at + 1)
    for index in range(at + 1, last + 1):
        ply, word = item_of(known, index), 0
        if native.endings_look_back and (index or not line) and slot(ply, shared.ply_move) != shared.none:
            word = PyLong_AsSsize_t(slot(slot(ply, shared.ply_move), shared.move_word))
        put(game, history, record_at(State, data_of(slot(ply, shared.ply_state))), index, word)
        if not line:
            count_as_new(history, index)
    return True


def _outcome(
    game: GameData, work: Work, state: State, native: Native, position: int, line: int, claim: int
) -> int:
    shared, history = record_at(Classes, classes()), record_at(History, native.histories[line != 0])
    ply = slot(position, shared.position_ply)
    last = (
        length_of(line) - 1
        if line
        else PyLong_AsSsize_t(slot(ply, shared.ply_index)) * (native.endings_look_back == FAR_BACK)
    )
    if _flag(claim) < 0 or last >= LONGEST_LINE or not _follow(game, native, ply, line, last):
        return 0
    history.entries[last].has_no_move = not can_move(game, work, state)
    number = game.ending(game, work, state, state, 0, last, _flag(claim), history)
    return called(native.outcome_of, 2, number, state.turn, 0, 0) if number else kept(shared.none)


def answer_outcome(
    game: GameData, work: Work, state: State, native: Native, this: int, a: int, claim: int
) -> int:
    return _outcome(game, work, state, native, this, 0, claim)


def answer_game_outcome(
    game: GameData, work: Work, state: State, native: Native, this: int, a: int, claim: int
) -> int:
    line = slot(this, record_at(Classes, classes()).game_positions)
    return _outcome(
        game,
        work,
        state,
        native,
        item_of(line, length_of(line) - 1),
        line if length_of(line) > 1 else 0,
        claim,
    )


def answer_fen(
    game: GameData, work: Work, state: State, native: Native, this: int, a: int, shredder: int
) -> int:
    fens = record_at(Fens, native.fens)
    if (
        _flag(shredder) < 0
        or not write_fen(game, work, state, fens, _flag(shredder) == 1)
        or PyErr_Occurred()
    ):
        return 0
    return PyUnicode_FromStringAndSize(native.fen_text, fens.length)


def _looks_odd(game: GameData, work: Work, state: State, native: Native) -> bool:
    """Whether `search.retro.legality` would look closer."""
    if not native.may_be_odd:
        return False
    for code in range(game.code_count):
        lost = max(0, native.armies[~code & 1] - popcount(state.sides[~code & 1]))
        if native.homes[code] and have_strayed(state.pieces[code], native.homes[code], game.files, lost):
            return True
    checks = 0
    for royal in squares(royals_of(game, state, state.turn)):
        attackers(game, work, state, royal, 2 - state.turn)
        checks += popcount(work.answer)
    return checks > 1 or (checks > 0 and state.marked != 0)


def answer_is_valid(
    game: GameData, work: Work, state: State, native: Native, this: int, a: int, b: int
) -> int:
    shared = record_at(Classes, classes())
    if is_misplaced(game, work, state):
        return _truth(False)
    was_read = slot(this, shared.position_is_from_fen) == shared.true
    is_sure = not was_read or (
        is_within_allowance(game, state, record_at(Fens, native.fens))
        and not _looks_odd(game, work, state, native)
    )
    return _truth(True) if is_sure and _is_ordinary(this) else 0


def answer_position(
    game: GameData, work: Work, state: State, native: Native, this: int, text: int, puzzle: int
) -> int:
    shared, fens = record_at(Classes, classes()), record_at(Fens, native.fens)
    read = fens.empty.clone()
    address = (
        ascii_of(text) if type_of(text) == shared.str_type and (not puzzle or puzzle == shared.none) else 0
    )
    if not address or not read_fen(game, work, read, fens, address, PyUnicode_GetLength(text)):
        return 0
    return 0 if PyErr_Occurred() else _position(native, read, this, shared.none, shared.none, 0)
