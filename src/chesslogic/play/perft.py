"""Counting lines of play, in plain Python or on the kernel."""

from collections.abc import Iterator

from chesslogic.engine.engine import Engine
from chesslogic.engine.moves import EngineMove
from chesslogic.engine.native.loading import runner_for
from chesslogic.engine.state import State


def branching(engine: Engine, state: State) -> float:
    """Roughly how many moves a position in this game has."""
    return float(max(engine.perft(state, 2), 1) ** 0.5)


def divide(
    engine: Engine, state: State, depth: int, native: bool | None = None, jobs: int = 1
) -> Iterator[tuple[EngineMove, int]]:
    """Each legal move with the leaves under it. `jobs` counts only on the kernel."""
    moves = engine.legal(state)
    runner = runner_for(
        engine, state, native, branching(engine, state) ** depth if native is None and depth > 2 else 0
    )
    if runner is None:
        return ((move, engine.perft(engine.make(state, move), depth - 1)) for move in moves)
    from chesslogic.play.workers import spread

    after = [engine.make(state, move) for move in moves]
    counts = spread(lambda child: runner.perft(child, depth - 1), after, jobs, runner.halt)
    return ((move, count) for (_, count), move in zip(counts, moves, strict=True))
