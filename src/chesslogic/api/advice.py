"""The opponent's answer about a position."""

import math
import time
from typing import NamedTuple

from chesslogic.model import limits
from chesslogic.model.errors import ChessLogicError
from chesslogic.model.move import Move
from chesslogic.runtime.history import Ply
from chesslogic.runtime.tiers import COMPILING_SECONDS, NATIVE_SPEED
from chesslogic.search.alphabeta.alphabeta import ENTRIES
from chesslogic.search.alphabeta.driver import Budget, Searcher, SearchResult
from chesslogic.search.alphabeta.game import named_line
from chesslogic.search.alphabeta.opponent import Opponent
from chesslogic.system.workers.threads import spread

USUAL_SECONDS = 1.0


class Advice(NamedTuple):
    """The best move that a search found. Scores are for the side to move."""

    move: Move
    score: float
    """In units of `value`, which in chess are pawns. It is infinite for a forced win or loss."""
    plies_to_end: int | None
    """For a forced win or loss, how far off it is."""
    line: list[Move]
    """The play that is expected, beginning with `move`."""
    depth: int
    nodes: int

    def score_in_words(self, turn: str) -> str:
        if self.plies_to_end is None:
            return f"{self.score:+.2f} for {turn.capitalize()}"
        plies = "1 ply" if self.plies_to_end == 1 else f"{self.plies_to_end} plies"
        return f"{turn.capitalize()} {'wins' if self.score > 0 else 'loses'} in {plies}"


def budget_of(time_limit: float | None = None, depth: int | None = None, nodes: int | None = None) -> Budget:
    if depth is not None and (type(depth) is not int or not 1 <= depth <= limits.DEPTH):
        raise ChessLogicError(f"a depth is a whole number from 1 to {limits.DEPTH}, not {depth!r}")
    if nodes is not None and (type(nodes) is not int or nodes < 1):
        raise ChessLogicError(f"a number of nodes is a whole number from 1, not {nodes!r}")
    if time_limit is not None and not (isinstance(time_limit, int | float) and time_limit > 0):
        raise ChessLogicError(f"a time limit is a number of seconds above 0, not {time_limit!r}")
    return Budget(time_limit if time_limit or depth or nodes else USUAL_SECONDS, depth, nodes)


def advise(opponent: Opponent, ply: Ply, budget: Budget, native: bool | None, salt: int) -> Advice:
    """`ply` is a position that has a legal move, with its past."""
    is_native = opponent.get_ready(native, budget.work)
    while not (result := _searched(Searcher(opponent, is_native), ply, budget, native, salt)):
        is_native = opponent.get_ready(native, math.inf if is_native else COMPILING_SECONDS)
    line: list[Move] = [*named_line(opponent.engine, ply.state, result.numbers)]
    score = result.score * float("inf") if result.plies_to_end else result.score / 100
    return Advice(line[0], score, result.plies_to_end, line, result.depth, result.nodes)


def _searched(
    searcher: Searcher, ply: Ply, budget: Budget, native: bool | None, salt: int
) -> SearchResult | None:
    """None if the search outgrew its tier. It is then begun again, so that the answer is the same in any."""
    began, is_outgrown = time.process_time(), False

    def review() -> None:
        nonlocal is_outgrown
        work = (time.process_time() - began) * (NATIVE_SPEED if searcher.is_native else 1)
        if native is None and not budget.seconds and searcher.engine.tiers.deserved(ENTRIES, work):
            is_outgrown = True
            searcher.stop()

    searcher.forget(salt)
    (result,) = spread(lambda _: searcher.choose(ply, budget), [None], 1, searcher.stop, review)
    return None if is_outgrown else result
