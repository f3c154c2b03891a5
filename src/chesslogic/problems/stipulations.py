"""Deciding whether a stipulation's aim can be reached, in plain Python or on the kernel."""

from array import array
from typing import Protocol

from chesslogic.engine.engine import Engine
from chesslogic.engine.moves import EngineMove
from chesslogic.engine.native import layout
from chesslogic.engine.native.loading import runner_for
from chesslogic.engine.state import MARKED, PROMOTED, TURN, UNMOVED, State
from chesslogic.play.perft import branching
from chesslogic.syntax.problems import Stipulation

TABLE_MEGABYTES = 256
_PYTHON_ENTRY_BYTES = 450
_MODES = {"direct": layout.DIRECT, "self": layout.SELF, "help": layout.HELP}


class Search(Protocol):
    def reaches(self, state: State, plies: int) -> bool:
        """Whether the aim is reached within `plies`. With an even number left, its victim is to move."""

    def halt(self) -> None:
        """Make every call return soon, with an answer that means nothing."""


def search_for(
    engine: Engine, state: State, aim: Stipulation, native: bool | None, table_megabytes: int
) -> Search:
    # A refutation usually comes first, so only the side that seeks tries every move.
    width = aim.plies * 0.85 if aim.kind == "help" else aim.plies // 2 + 1.5
    runner = runner_for(engine, state, native, 4 * branching(engine, state) ** width if native is None else 0)
    if runner is None:
        return PlainSearch(engine, aim, (table_megabytes << 20) // _PYTHON_ENTRY_BYTES)
    # A short problem would only scatter its few entries over memory that it must then wait for.
    enough = 8 << (4 * aim.plies - 2 if aim.kind == "help" else 3 * aim.plies)
    runner.aim(_MODES[aim.kind], aim.mate, min(table_megabytes << 20, enough))
    return runner


class PlainSearch:
    """The kernel's search, step for step, with killer moves and a transposition table."""

    def __init__(self, engine: Engine, aim: Stipulation, entries: int) -> None:
        self.engine, self.aim, self.entries = engine, aim, entries
        self.table: dict[tuple[int, int, int, int, int, bytes], bool] = {}
        self.killers: dict[int, list[EngineMove]] = {}
        self.halted = False

    def halt(self) -> None:
        self.halted = True

    def reaches(self, state: State, plies: int) -> bool:
        engine, (kind, mate, _), victim = self.engine, self.aim, plies % 2 == 0
        placed = victim and engine.in_check(state, state[TURN]) == mate
        if self.halted or (plies == 0 and not placed):
            return False
        if engine.is_stopped(state):
            return placed and mate
        if plies == 0:
            return not engine.can_move(state)
        pieces = array("H", state[engine.cells : engine.layout.fields]).tobytes()
        key = (plies, state[TURN], state[UNMOVED], state[MARKED], state[PROMOTED], pieces)
        if (known := self.table.get(key)) is not None:
            return known
        seeks = kind == "help" or victim == (kind == "self")
        moves = engine.unopposed(state)
        result = not seeks if moves else placed
        if seeks and plies == 1 and mate:
            moves = engine.may_check(state, moves)
        killers = self.killers.setdefault(plies, [])
        if kind != "help" and killers:
            # A killer that fails is met again further on, when the table answers for it.
            own = set(map(id, moves))
            moves = [move for move in killers if id(move) in own] + moves
        for move in moves:
            if self.reaches(engine.make(state, move), plies - 1) == seeks:
                killers[:] = [move, *(killer for killer in killers[:3] if killer is not move)]
                result = seeks
                break
        if len(self.table) >= self.entries:
            self.table.clear()
        self.table[key] = result
        return result
