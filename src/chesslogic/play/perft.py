"""Counting lines of play."""

from collections.abc import Iterator

from chesslogic.play.workers import spread
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.searches import Search
from chesslogic.runtime.states import State

_BRIEF = 2
"""A count this shallow is over before Ctrl-C would be missed."""


def divide(
    engine: Engine, state: State, depth: int, native: bool | None = None, jobs: int = 1
) -> Iterator[tuple[EngineMove, int]]:
    """Each legal move with the leaves under it. `jobs` gains time only in machine code."""
    search = Search(engine, native)
    search.get_ready(depth)
    moves = engine.legal(state)
    after = [engine.make(state, move) for move in moves]
    if depth <= _BRIEF:
        yield from ((move, search.perft(child, depth - 1)) for move, child in zip(moves, after, strict=True))
        return
    counts = spread(lambda child: search.perft(child, depth - 1), after, jobs, search.halt)
    yield from ((move, count) for (_, count), move in zip(counts, moves, strict=True))
