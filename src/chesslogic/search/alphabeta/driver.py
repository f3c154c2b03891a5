"""Choosing a move: one thread's search, deepened until its budget is spent."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from chesslogic.model import limits
from chesslogic.runtime.history import Ply, follow
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.records import AnyRecord, NativeRecord, PythonRecord
from chesslogic.runtime.states import State
from chesslogic.runtime.tiers import COMPILING_SECONDS, LOADING_SECONDS
from chesslogic.search.alphabeta.alphabeta import ENTRIES
from chesslogic.search.alphabeta.nodes import DECISIVE, WIN
from chesslogic.search.alphabeta.opponent import Opponent
from chesslogic.search.alphabeta.state import MAX_PLY, SearchState, TableEntry, tag_of
from chesslogic.search.endgames.lookup import verdict_on

_NO_LIMIT = 1 << 60
_LEAST_SECONDS = 0.001
_BRIEF_DEPTH, _BRIEF_NODES = 3, 3_000
_FULL_DEPTH = 5
"""Whoever asks only for a depth expects a mate within it to be found, so nothing is pruned this far."""
_FIRST_PLY_NODES = 5_000
"""The first ply may take this many, whatever the budget, so that every move is looked at."""


class Budget(NamedTuple):
    """The search ends at whichever comes first."""

    seconds: float | None = None
    depth: int | None = None
    nodes: int | None = None
    enough_seconds: float | None = None
    """After this long, no new depth is begun."""

    @property
    def work(self) -> float:
        """A guess, as `runtime.tiers` counts it. A search against the clock is the better for the best code."""
        if (self.depth or limits.DEPTH) <= _BRIEF_DEPTH or (self.nodes or _NO_LIMIT) <= _BRIEF_NODES:
            return LOADING_SECONDS
        return math.inf if self.seconds else COMPILING_SECONDS

    def less(self, spent: float) -> "Budget":
        """What is left after so many seconds."""
        spans = self.seconds, self.enough_seconds
        most, enough = (each and max(_LEAST_SECONDS, each - spent) for each in spans)
        return self._replace(seconds=most, enough_seconds=enough)


class SearchResult(NamedTuple):
    numbers: list[int]
    """The best line, as the opponent's engine numbers moves."""
    score: int
    """For the side to move, in hundredths of a `value`."""
    plies_to_end: int | None
    """If it has found that the game is won or lost by force."""
    depth: int
    nodes: int
    seconds: float


class Searcher:
    """It remembers what it has searched until told to `forget`."""

    def __init__(self, opponent: Opponent, is_native: bool, table_megabytes: float = 16) -> None:
        self.opponent, self.engine, self.is_native = opponent, opponent.engine, is_native
        self._table_bytes = int(table_megabytes * (1 << 20))
        self._lock = threading.Lock()
        self._stopped, self._is_late, self._salt = False, False, 0
        self._restart()

    def forget(self, salt: int = 0) -> None:
        """Begin a new game. The `salt` decides between equal moves."""
        memory = self.engine.compiled.memory
        slots = 1 << max(1, self._table_bytes // memory.layout(TableEntry).size).bit_length() - 1
        state: AnyRecord = (NativeRecord if self.is_native else PythonRecord)(memory, SearchState, slots)
        state.fill(salt=salt, table_mask=slots - 1, weights=self.opponent.weights)
        self._state, self._salt, self._followed = state, salt, list[Ply]()

    def go_native(self) -> None:
        """Take up the machine code that the opponent now has. What Python has searched is forgotten."""
        if not self.is_native:
            self.is_native = True
            self._restart()

    def _restart(self) -> None:
        self._session = self.engine.tiers.session(ENTRIES, self.is_native)
        self.forget(self._salt)

    def stop(self) -> None:
        """Make the search that is under way, and any later one, give its answer soon. Any thread may call this."""
        self._stopped = True
        self._interrupt()

    def _interrupt(self) -> None:
        with self._lock:
            self._is_late = True
            self._state.fill(most_nodes=0)

    def resume(self) -> None:
        self._stopped = False

    def _call(self, entry: str, state: State, *numbers: int) -> int:
        answer: int = getattr(self._session, entry)(state, self._state.argument, *numbers)
        if fault := self._session.status[0]:
            error = self.engine.error(fault, self._session)
            self._restart()
            raise error
        return answer

    def _follow(self, ply: Ply) -> None:
        room = self.engine.game.history_length - 2 * MAX_PLY
        ply = ply.shortened(room) if ply.index > room else ply
        del self._followed[ply.index :]  # The search begins at the last entry, so later ones must go.
        for each in follow(self._followed, ply):
            self._call("follow", each.state, each.index, each.move.word if each.move and each.index else 0)

    def choose(
        self,
        ply: Ply,
        budget: Budget,
        among: Sequence[EngineMove] = (),
        report: Callable[[SearchResult], None] = lambda result: None,
    ) -> SearchResult:
        """As `search`, unless the cache has endgame tables for the position. In a draw, it searches the moves that hold."""
        began, native = time.perf_counter(), None if self.is_native else False
        verdict = verdict_on(self.opponent.context, self.engine, ply, among, native)
        spent = time.perf_counter() - began
        if verdict is None:
            return self.search(ply, budget, among=among, report=report)
        if plies := verdict.value.plies:
            score = WIN - plies if verdict.value.result == "win" else plies - WIN
            report(
                result := SearchResult([move.number for move in verdict.line], score, plies, plies, 0, spent)
            )
            return result

        def drawn(result: SearchResult) -> SearchResult:
            return result._replace(score=0, plies_to_end=None)

        return drawn(
            self.search(ply, budget.less(spent), 0, verdict.moves, lambda result: report(drawn(result)))
        )

    def search(
        self,
        ply: Ply,
        budget: Budget,
        noise: int = 0,
        among: Sequence[EngineMove] = (),
        report: Callable[[SearchResult], None] | None = None,
    ) -> SearchResult:
        """The position must have a legal move. Up to half the `noise` is added to, or taken from, each evaluation."""
        began, game = time.perf_counter(), self.engine.game
        self._follow(ply)
        tags = [tag_of(game, self._salt, move.word, move.choice) for move in among]
        full_depth = _FULL_DEPTH if budget.depth and budget == Budget(depth=budget.depth) else 0
        self._state.fill(nodes=0, full_depth=full_depth, noise=noise, allowed_count=len(tags), allowed=tags)
        self._is_late = False
        if budget.seconds is None:
            return self._deepen(ply.state, budget, began, report)
        seconds = min(budget.seconds - (time.perf_counter() - began), threading.TIMEOUT_MAX)
        alarm = threading.Timer(seconds, self._interrupt)
        alarm.daemon = True
        alarm.start()
        try:
            return self._deepen(ply.state, budget, began, report)
        finally:
            alarm.cancel()
            alarm.join()

    def _deepen(
        self, state: State, budget: Budget, began: float, report: Callable[[SearchResult], None] | None
    ) -> SearchResult:
        most_nodes, result = min(budget.nodes or _NO_LIMIT, _NO_LIMIT), SearchResult([], 0, None, 0, 0, 0)
        for depth in range(1, min(budget.depth or limits.DEPTH, limits.DEPTH) + 1):
            with self._lock:
                allowed = max(most_nodes, _FIRST_PLY_NODES) if depth == 1 else most_nodes
                self._state.fill(most_nodes=0 if self._stopped or self._is_late else allowed)
            score = self._call("search_root", state, depth)
            numbers = self._session.listed(self._call("best_line", state))
            nodes, seconds = self._call("nodes_searched", state), time.perf_counter() - began
            result = result._replace(nodes=abs(nodes), seconds=seconds)
            if numbers:
                plies = WIN - abs(score) if abs(score) > DECISIVE else None
                worth = score if plies else round(score * 100 / self.opponent.weights.unit)
                result = SearchResult(numbers, worth, plies, depth - (nodes < 0), abs(nodes), seconds)
                if report:
                    report(result)
            is_proved = result.plies_to_end is not None and depth >= 2 * result.plies_to_end
            if nodes < 0 or is_proved or seconds > (budget.enough_seconds or _NO_LIMIT):
                break
        return result
