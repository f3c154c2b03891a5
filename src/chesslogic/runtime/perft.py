"""Counting lines of play."""

from collections.abc import Iterator
from functools import partial

from chesslogic.runtime.engine import Engine
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.searches import KernelSearch
from chesslogic.runtime.states import State
from chesslogic.runtime.tiers import Tier


def count(engine: Engine, state: State, depth: int, native: bool | None = None, jobs: int = 1) -> int:
    """The leaves alone. It needs no names for the first moves, of which there may be thousands."""
    search = KernelSearch(engine, native)
    if depth <= 2:
        return sum(_counts(search, [state], depth, depth, 1))
    moves = map(engine.moves.__getitem__, engine.legal_numbers(state)[0])
    return sum(_counts(search, [engine.make(state, move) for move in moves], depth - 1, depth, jobs))


def divide(
    engine: Engine, state: State, depth: int, native: bool | None = None, jobs: int = 1
) -> Iterator[tuple[EngineMove, int]]:
    """Each legal move with the leaves under it. `jobs` gains time only in machine code."""
    moves = engine.legal(state)
    counts = _counts(
        KernelSearch(engine, native), [engine.make(state, m) for m in moves], depth - 1, depth, jobs
    )
    yield from ((move, leaves) for leaves, move in zip(counts, moves, strict=True))


def _counts(search: KernelSearch, states: list[State], left: int, depth: int, jobs: int) -> Iterator[int]:
    """A count that is over before Ctrl-C or a quicker tier would be missed needs no thread."""
    is_settled = search.expect_positions(depth, len(states) ** left) > Tier.PYTHON or search.native is False
    perft = partial(search.perft, depth=left)
    return map(perft, states) if depth <= 1 + is_settled else search.in_threads(perft, states, jobs)
