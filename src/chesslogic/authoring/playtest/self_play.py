"""Many games of an opponent against itself. Each depends on the seed and its own number alone."""

import random
import threading
from collections.abc import Iterator
from typing import NamedTuple

from chesslogic.model.move import Outcome
from chesslogic.model.setup import Setup
from chesslogic.runtime.history import Ply
from chesslogic.search.alphabeta.driver import Budget, Searcher
from chesslogic.search.alphabeta.game import OpponentGame
from chesslogic.search.alphabeta.opponent import Opponent
from chesslogic.system.workers.threads import spread

_OPENING_PLIES = 8
_OPENING_NOISE, _LATER_NOISE = 160, 16
_TABLE_BYTES_FOR_A_NODE, _MOST_MEGABYTES = 200, 16


class Schedule(NamedTuple):
    games: int
    seed: int
    budget: Budget
    most_plies: int


class Finished(NamedTuple):
    plies: list[Ply]
    choices: list[int]
    outcome: Outcome | None
    """None if the game was cut short."""


def self_play(
    opponent: Opponent, first: Setup, plan: Schedule, is_native: bool, jobs: int
) -> Iterator[Finished]:
    """The games in order. Openings vary because the first few moves are chosen by a noisy evaluation."""
    searchers: dict[int, Searcher] = {}
    halted = threading.Event()
    megabytes = min(_MOST_MEGABYTES, (plan.budget.nodes or 1 << 20) * _TABLE_BYTES_FOR_A_NODE / (1 << 20))

    def play(number: int) -> Finished:
        if threading.get_ident() not in searchers:
            searchers[threading.get_ident()] = Searcher(opponent, is_native, megabytes)
        searcher, contest = searchers[threading.get_ident()], OpponentGame(opponent, first)
        searcher.forget(random.Random(f"{plan.seed} {number}").getrandbits(40))
        while not ((outcome := contest.outcome()) or contest.ply.index >= plan.most_plies or halted.is_set()):
            noise = _OPENING_NOISE if contest.ply.index < _OPENING_PLIES else _LATER_NOISE
            contest.play(searcher.search(contest.ply, plan.budget, noise).numbers[0])
        return Finished(contest.plies(), contest.choices, outcome)

    def halt() -> None:
        halted.set()
        for searcher in list(searchers.values()):
            searcher.stop()

    # Threads gain nothing where the kernel runs as Python.
    yield from spread(play, range(plan.games), jobs if is_native else 1, halt)
