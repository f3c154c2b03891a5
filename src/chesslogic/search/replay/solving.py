"""The built-ins that solve a problem, for a query in machine code."""

from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.search.problems.counting import UNLIMITED, count_solutions
from chesslogic.search.replay.replayer import Replay


def solutions_of(game: GameData, work: Work, state: State, replay: Replay, search: int) -> int:
    return count_solutions(game, work, state, replay.searches[2 * search + state.turn], replay.tt, UNLIMITED)


def is_sound(game: GameData, work: Work, state: State, replay: Replay, search: int) -> bool:
    return count_solutions(game, work, state, replay.searches[2 * search + state.turn], replay.tt, 2) == 1
