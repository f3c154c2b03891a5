"""Whether a game can have reached a position."""

import time
from typing import NamedTuple

from chesslogic.api.game import Game
from chesslogic.api.position import Position
from chesslogic.model.errors import ChessLogicError
from chesslogic.retraction.retractor import retractor_for
from chesslogic.search.retro.reachability import NO, UNKNOWN, YES, Verdict, game_finder
from chesslogic.system import cancellation

USUAL_POSITIONS, USUAL_SECONDS = 20_000, 60
"""Where there is no time limit, the search ends after so many of either."""


class Reachability(NamedTuple):
    """`answer` is `"yes"`, with a `game`; `"no"`, with a `reason`; or `"unknown"`."""

    answer: str
    game: Game | None = None
    reason: str | None = None

    def __bool__(self) -> bool:
        return self.answer == YES

    def __str__(self) -> str:
        told = self.game.movetext() if self.game else self.reason
        return self.answer + f"\n{told}" * bool(told)


def reachability(position: Position, time_limit: float | None) -> Reachability:
    if time_limit is not None and not (isinstance(time_limit, int | float) and time_limit > 0):
        raise ChessLogicError(f"a time limit is a number of seconds above 0, not {time_limit!r}")
    rules, setup, began = position.rules, position.setup, time.monotonic()
    start = rules.start.setup._replace(diagram=setup.diagram)
    retractor = retractor_for(rules.context, setup)
    goal = retractor.goal(setup, position.reading.said.has_rights)
    try:
        with cancellation.until(lambda: time.monotonic() - began > (time_limit or USUAL_SECONDS)):
            verdict = game_finder(retractor, start).verdict(goal, None if time_limit else USUAL_POSITIONS)
    except TimeoutError:
        verdict = Verdict(UNKNOWN)
    if verdict.answer != YES:
        return Reachability(verdict.answer, None, verdict.reason if verdict.answer == NO else None)
    game = rules.game(rules.position_of(start))
    for after in verdict.positions:
        moves = game.position.legal_moves()
        game.play(next(move for move in moves if game.position.play(move).setup == after))
    return Reachability(YES, game)
