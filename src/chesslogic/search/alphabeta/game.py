"""A game in progress, on an opponent's engine. The referee, not the search, says when it is over."""

from chesslogic.model.move import NO_LEGAL_MOVE, Outcome
from chesslogic.model.setup import Setup
from chesslogic.queries.worlds import EndingWorld
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.history import GameHistory, Ply
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.states import State
from chesslogic.search.alphabeta.opponent import Opponent


class OpponentGame:
    def __init__(self, opponent: Opponent, first: Setup) -> None:
        self.context, self.engine = opponent.context, opponent.engine
        self.ply = Ply(self.engine.state(first))
        self.choices: list[int] = []
        """How many legal moves there were at each ply."""
        self._game_history = GameHistory(self.engine)

    @property
    def turn(self) -> int:
        return self.ply.state[self.engine.turn_at]

    def legal(self) -> list[int]:
        return self.engine.legal_numbers(self.ply.state)[0]

    def outcome(self) -> Outcome | None:
        """Whatever may be claimed is."""
        world = EndingWorld(self.context, self.engine, self.ply, self._game_history)
        outcome = self.context.referee.outcome(world, claim=True)
        return outcome or (None if self.engine.can_move(self.ply.state) else NO_LEGAL_MOVE)

    def play(self, number: int) -> None:
        move = self.engine.moves[number]
        self.choices.append(len(self.legal()))
        self.ply = Ply(self.engine.make(self.ply.state, move), move, self.ply)

    def plies(self) -> list[Ply]:
        return self.ply.last(self.ply.index + 1)


def named_line(engine: Engine, state: State, numbers: list[int]) -> list[EngineMove]:
    line = []
    for number in numbers:
        line.append(engine.name_of(state, number))
        state = engine.make(state, line[-1])
    return line
