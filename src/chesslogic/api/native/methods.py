"""The methods that are installed in the classes, in the kernel's subset.

A class serves every game, so these are the same in all games' code. Each finds the position's engine, and calls one of
`answers` in that engine's code, or else the Python method.
"""

from collections.abc import Callable

from chesslogic.api.native import answers
from chesslogic.api.native.records import (
    METHOD_COUNT,
    Classes,
    Native,
    classes,
    engine_of,
    last_of,
    state_of,
)
from chesslogic.kernel.entry_points import (
    Entries,
)
from chesslogic.kernel.scratch import Work
from chesslogic.runtime.llvm.addresses import call_at, record_at
from chesslogic.runtime.llvm.cpython import (
    Arguments,
    Py_DecRef,
    PyErr_Occurred,
    PyLong_AsSsize_t,
    PyMethod_New,
    PyObject_CallNoArgs,
    PyObject_Vectorcall,
    PyTuple_GetItem,
    data_of,
    kept,
    length_of,
    slot,
)

_IS_CHECK, _ATTACKERS, _LEGAL_MOVES, _PLAY, _SAN, _OUTCOME, _FEN, _IS_VALID = range(8)
_GAME_PLAY, _GAME_OUTCOME, _POSITION = range(8, METHOD_COUNT)


def _call(
    which: int, receiver: int, position: int, engine: int, given: int, count: int, keywords: int
) -> int:
    shared, arguments = record_at(Classes, classes()), record_at(Arguments, given)
    method = shared.methods[which]
    interface = slot(engine, shared.engine_interface) if engine else shared.none
    address = PyLong_AsSsize_t(slot(interface, shared.interface_address)) if interface != shared.none else 0
    fits = method.needed <= count <= method.positional
    if keywords:
        fits = (
            count == method.needed
            and length_of(keywords) == 1
            and PyTuple_GetItem(keywords, 0) == method.keyword
        )
    native = record_at(Native, address)
    if address and fits and not native.is_busy:
        first = arguments.at[0] if method.needed else 0
        optional = arguments.at[method.needed] if keywords or count > method.needed else 0
        state = data_of(state_of(position)) if position else 0
        native.is_busy, native.calls_left, _ = 1, native.calls_left - 1, kept(engine)
        result = call_at(
            native.answers[which], native.tables, native.work, state, address, receiver, first, optional
        )
        is_faulty = record_at(Work, native.work).fault != 0
        if (is_faulty or native.calls_left < 0) and not PyErr_Occurred():
            reviewed = PyObject_CallNoArgs(native.review)
            if is_faulty or not reviewed:
                Py_DecRef(result)
                result = 0
            Py_DecRef(reviewed)
        native.is_busy = 0
        Py_DecRef(engine)
        if result or PyErr_Occurred():
            return result
    bound = PyMethod_New(method.definition, receiver)
    result = PyObject_Vectorcall(bound, arguments, count, keywords) if bound else 0
    Py_DecRef(bound)
    return result


def Position_is_check(this: int, given: int, count: int, keywords: int) -> int:
    return _call(_IS_CHECK, this, this, engine_of(this), given, count, keywords)


def Position_attackers(this: int, given: int, count: int, keywords: int) -> int:
    return _call(_ATTACKERS, this, this, engine_of(this), given, count, keywords)


def Position_legal_moves(this: int, given: int, count: int, keywords: int) -> int:
    return _call(_LEGAL_MOVES, this, this, engine_of(this), given, count, keywords)


def Position_play(this: int, given: int, count: int, keywords: int) -> int:
    return _call(_PLAY, this, this, engine_of(this), given, count, keywords)


def Position_san(this: int, given: int, count: int, keywords: int) -> int:
    return _call(_SAN, this, this, engine_of(this), given, count, keywords)


def Position_outcome(this: int, given: int, count: int, keywords: int) -> int:
    return _call(_OUTCOME, this, this, engine_of(this), given, count, keywords)


def Position_fen(this: int, given: int, count: int, keywords: int) -> int:
    return _call(_FEN, this, this, engine_of(this), given, count, keywords)


def Position_is_valid(this: int, given: int, count: int, keywords: int) -> int:
    return _call(_IS_VALID, this, this, engine_of(this), given, count, keywords)


def Game_play(this: int, given: int, count: int, keywords: int) -> int:
    return _call(_GAME_PLAY, this, last_of(this), engine_of(last_of(this)), given, count, keywords)


def Game_outcome(this: int, given: int, count: int, keywords: int) -> int:
    return _call(_GAME_OUTCOME, this, last_of(this), engine_of(last_of(this)), given, count, keywords)


def RuleSet_position(this: int, given: int, count: int, keywords: int) -> int:
    return _call(
        _POSITION, this, 0, slot(this, record_at(Classes, classes()).rules_engine), given, count, keywords
    )


METHODS: dict[Callable[..., int], Callable[..., int]] = {
    Position_is_check: answers.answer_is_check,
    Position_attackers: answers.answer_attackers,
    Position_legal_moves: answers.answer_legal_moves,
    Position_play: answers.answer_play,
    Position_san: answers.answer_san,
    Position_outcome: answers.answer_outcome,
    Position_fen: answers.answer_fen,
    Position_is_valid: answers.answer_is_valid,
    Game_play: answers.answer_game_play,
    Game_outcome: answers.answer_game_outcome,
    RuleSet_position: answers.answer_position,
}
"""In the order of their numbers."""
ENTRIES: Entries = (*METHODS, *METHODS.values())
