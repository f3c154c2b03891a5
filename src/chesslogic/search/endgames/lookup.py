"""Consulting the tables that the cache has, without building any."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from chesslogic.formats.context import Context
from chesslogic.model.errors import ChessLogicError
from chesslogic.queries.worlds import EndingWorld
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.history import GameHistory, Ply
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.states import State
from chesslogic.search.endgames.material import Material
from chesslogic.search.endgames.names import may_have_table
from chesslogic.search.endgames.records import ILLEGAL, MOST_MEN
from chesslogic.search.endgames.values import DRAWN, Value, Values

if TYPE_CHECKING:
    from chesslogic.search.endgames.tablebase import Tablebase


class Verdict(NamedTuple):
    value: Value
    moves: list[EngineMove]
    """Those that are best."""
    line: list[EngineMove]
    """Best play. It is empty if any of those moves will do."""


@lru_cache(maxsize=2)
def _tablebase(context: Context, engine: Engine, native: bool | None) -> "Tablebase":
    from chesslogic.search.endgames.tablebase import Tablebase

    return Tablebase(context, engine, native=native, builds=False)


def known_values(context: Context, engine: Engine, state: State, native: bool | None = None) -> Values | None:
    """If the cache has this position's table. Asking of one that it lacks raises an error."""
    setup = engine.setup(state)
    if len(setup.cells) - setup.cells.count(0) > MOST_MEN:
        return None
    own = context.engine(setup)
    if not may_have_table(own.compiled, Material.of(setup)):
        return None
    base = _tablebase(context, own, native)
    is_alike = own.compiled.piece_set.kinds == engine.compiled.piece_set.kinds

    def entry(state: State) -> int:
        if is_alike:
            own.prepare(state)
        return base.entry(state if is_alike else own.state(engine.setup(state)))

    return None if entry(state) == ILLEGAL else Values(engine, entry)


def verdict_on(
    context: Context, engine: Engine, ply: Ply, among: Sequence[EngineMove], native: bool | None
) -> Verdict | None:
    """What tables say of a position in a game. `among` are the moves to choose from, unless it is empty."""
    try:
        values = known_values(context, engine, ply.state, native)
        return _verdict(context, values, ply, among) if values else None
    except ChessLogicError:  # Some table is missing or damaged, or has no room for this position.
        return None


def _verdict(context: Context, values: Values, ply: Ply, among: Sequence[EngineMove]) -> Verdict | None:
    """Tables know no clocks and no past, so the game may be drawn before a line's end. Another may then be better."""
    engine, history = values.engine, GameHistory(values.engine)

    def is_drawn(line: list[EngineMove]) -> bool:
        later = ply
        for move in line:
            later = Ply(engine.make(later.state, move), move, later)
            if outcome := context.referee.outcome(EndingWorld(context, engine, later, history), claim=True):
                return not outcome.winner
        return False

    moves = [(move, value) for move, value in values.moves(ply.state) if not among or move in among]
    wins = [(move, value) for move, value in moves if value.result == "win"]
    draws = [(move, value) for move, value in moves if value == DRAWN or is_drawn([move])]
    for move, value in wins or ([] if draws else moves[:1]):
        if not is_drawn(line := [move, *values.line(engine.make(ply.state, move))]):
            return Verdict(value, [move], line)
    # The draw may go unclaimed, so the table's order still counts.
    best = wins or draws or moves
    return Verdict(DRAWN, [move for move, value in best if value == best[0][1]], []) if best else None
