"""Setting up the methods' machine code: once for the classes, and once for each engine."""

import inspect
import threading
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from chesslogic.api.native.methods import METHODS
from chesslogic.api.native.records import (
    FAR_BACK,
    LAST_MOVE,
    LONGEST_LINE,
    MOST_MOVES,
    Classes,
    Method,
    Native,
)
from chesslogic.formats.context import Context
from chesslogic.formats.fen.ordinary import Fens
from chesslogic.formats.fen.ordinary_parts import Parts
from chesslogic.kernel.entry_points import SIGNS
from chesslogic.kernel.history import History
from chesslogic.kernel.scratch import HALTED, Work
from chesslogic.language.ops import Op
from chesslogic.model.board import SIDE_NAMES
from chesslogic.model.errors import ChessLogicError
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.history import Ply
from chesslogic.runtime.llvm import cpython
from chesslogic.runtime.llvm.session import MachineCode
from chesslogic.runtime.moves import EngineMove, LazyMove
from chesslogic.runtime.records import NativeRecord
from chesslogic.search.retro.legality import may_be_judged, promoting_homes
from chesslogic.solver.referee import outcome_of

_CALLS_A_REVIEW, _SECONDS_A_CALL = 20_000, 30e-6
"""The latter is about what Python would have taken."""
_MOST_TEXTS = 1 << 15
_installing = threading.Lock()
_shared: list[NativeRecord] = []
_installed_tier = [0]


def _address(record: NativeRecord) -> int:
    return record.argument.value or 0


def _method(definition: Callable[..., Any]) -> Method:
    _, *parameters = inspect.signature(definition).parameters.values()
    needed = sum(each.default is each.empty for each in parameters)
    positional = sum(each.kind is not each.KEYWORD_ONLY for each in parameters)
    return Method(id(definition), needed, positional, id(parameters[-1].name) if parameters[needed:] else 0)


def link(
    code: MachineCode,
    classes: Mapping[str, type],
    definitions: Mapping[str, Any],
    install: Callable[[str, Any], None],
) -> None:
    """Link the code, and give the classes its methods unless they have some that are as quick."""
    position = classes["Position"]
    owners: dict[str, Any] = {"position": position, "ply": Ply, "move": EngineMove, "engine": Engine}
    owners |= {"lazy": LazyMove}
    owners |= {"game": classes["Game"], "rules": classes["RuleSet"], "interface": classes["Interface"]}
    with _installing:
        if not _shared:
            objects: dict[str, object] = {"none": None, "true": True, "false": False, "str_type": str}
            objects |= {"position_type": position, "ply_type": Ply, "move_type": EngineMove}
            objects |= {"lazy_type": LazyMove}
            shared = NativeRecord(code.compiled.memory, Classes)
            shared.fill(**{name: id(each) for name, each in objects.items()})
            shared.fill(methods=[_method(definitions[method.__name__]) for method in METHODS])
            for field in Classes.__slots__[len(objects) : -1]:
                owner, _, name = field.partition("_")
                name = name if f"_{name}" not in owners[owner].__slots__ else f"_{name}"
                shared.fill(**{field: cpython.slot_offset(owners[owner], name)})
            _shared.append(shared)
        cpython.link(code.address, {"classes": _address(_shared[0])})
        if code.tier > _installed_tier[0]:
            _installed_tier[0] = code.tier
            for name in (method.__name__ for method in METHODS):
                kept = code.address, _shared, definitions  # The first keeps the code, but not the game.
                kind = classes[name.partition("_")[0]]
                install(name, cpython.method_of(kind, definitions[name], code.address(name), kept))


class Driver:
    """One engine's `Native` record, and the objects that it points to."""

    def __init__(self, context: Context, engine: Engine, on_work: Callable[[float], None]) -> None:
        self._engine, self._notation, self._on_work = engine, context.notation(engine), on_work
        memory, board, endings = engine.compiled.memory, engine.ruleset.board, engine.ruleset.endings
        self._parts = Parts(context.reader, context.writer, engine)
        self._fens, self._native = NativeRecord(memory, Fens), NativeRecord(memory, Native)
        self._fens.fill(**self._parts.fields())
        self._histories = [NativeRecord(memory, History, LONGEST_LINE) for _ in range(2)]
        self._followed = [[None] * LONGEST_LINE for _ in range(2)]
        self._objects = {
            "review": self._review,
            "engine": engine,
            "moves": engine.moves,
            "move_of": engine.moves.__getitem__,
            "name_of": engine.name_of,
            "number_of": self._notation.number_of,
            "san_of": lru_cache(_MOST_TEXTS)(self._san),
            "outcome_of": lru_cache(None)(lambda number, turn: outcome_of(endings[number - 1], turn)),
            "sides": {name.lower(): side for side, name in enumerate(SIDE_NAMES)},
            "squares": board.by_name,
            "known": [None] * MOST_MOVES,
        }
        order = {name: index for index, name in enumerate(sorted(board.names))}
        ops = {node.op for ending in endings for node in ending.condition.walk()}
        self._native.fill(
            **{name: id(each) for name, each in self._objects.items()},
            calls_left=_CALLS_A_REVIEW,
            state_size=engine.states.size,
            fens=_address(self._fens),
            fen_text=_address(self._fens) + self._fens.span("text").start,
            names=list(map(id, board.names)),
            name_order=[order[name] for name in board.names],
            names_need_position=engine.moves.naming.has_parts,
            has_lazy_moves=bool(engine.moves.need_position or engine.game.chooses),
            endings_look_back=FAR_BACK if ops & {Op.AGO, Op.PLIES} else LAST_MOVE * (Op.LATEST in ops),
            histories=list(map(_address, self._histories)),
            followed=list(map(id, self._followed)),
        )
        if (start := context.reader.start_setup) and may_be_judged(context):
            homes = promoting_homes(context, start)
            self._native.fill(
                may_be_odd=True,
                armies=[len(start.squares_of(side)) for side in (0, 1)],
                homes=[homes.get(code, 0) for code in engine.compiled.piece_set.ruleset_codes],
            )
        self.address, self._work = _address(self._native), self._fresh_work()

    def use(self, code: MachineCode) -> None:
        """A call that is under way goes on in the old code, which the engine keeps."""
        self._native.fill(
            tables=code.tables.value, answers=[code.address(each.__name__) for each in METHODS.values()]
        )

    def _fresh_work(self) -> NativeRecord:
        work = NativeRecord(self._engine.compiled.memory, Work)
        self._native.fill(work=_address(work))
        return work

    def _san(self, word: int, rival: int, sign: int) -> str:
        moves = self._engine.moves
        return f"{self._notation.written(moves[word], [moves[rival]] if rival else [])}{SIGNS[sign]}"

    def _review(self) -> None:
        """After a fault Python answers the call, and so words any fault of the rules."""
        if not (fault := self._work.words("fault")[0]):
            self._native.fill(calls_left=_CALLS_A_REVIEW)
            self._on_work(_CALLS_A_REVIEW * _SECONDS_A_CALL)
            return
        self._work = self._fresh_work()
        self._native.fill(listed_state=0)
        for plies in self._followed:
            plies[:] = [None] * LONGEST_LINE
        if fault == HALTED and not isinstance(error := self._engine.error(fault), ChessLogicError):
            raise KeyboardInterrupt if type(error) is TimeoutError and not error.__traceback__ else error
