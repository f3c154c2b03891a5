"""A game: positions in order, for the rules that look back."""

from typing import Any

from chesslogic.api.position import Position
from chesslogic.model.errors import MoveError
from chesslogic.model.move import Move, Outcome
from chesslogic.play.history import history_of
from chesslogic.solver.referee import History
from chesslogic.syntax.moves import split_moves


class Game:
    """Unlike a position, a game changes as it is played."""

    def __init__(self, position: Position) -> None:
        self._positions = [position]

    @property
    def position(self) -> Position:
        return self._positions[-1]

    @property
    def moves(self) -> list[Move]:
        return [after._step[1] for after in self._positions[1:] if after._step and after._step[1]]

    def play(self, moves: Move | str) -> Position:
        """Play a move, or a line such as `"1. e4 e5 2. Nf3"`. If one is refused, none is played."""
        line = [self.position]
        for move in split_moves(moves) if isinstance(moves, str) else [moves]:
            line.append(line[-1].play(move))
        self._positions += line[1:]
        return self.position

    def undo(self) -> Position:
        if len(self._positions) == 1:
            raise MoveError("there is no move to take back")
        self._positions.pop()
        return self.position

    def _history(self) -> History:
        states = [position._state() for position in self._positions]
        return history_of(self.position.rules._context, self.position._notation.engine, states)

    def repetitions(self) -> int:
        """How often the present position has stood, this time included."""
        return self._history().repetitions

    def outcome(self, *, claim: bool = False) -> Outcome | None:
        """How the game has ended, if it has. With `claim`, draws that a player may claim count."""
        return self.position._outcome(claim, self._history())

    def ask(self, query: str) -> Any:
        """Like `Position.ask`, with the history in view."""
        from chesslogic.queries.questions import Question

        return (
            Question(self.position.rules._context, query).answer(self.position._world(self._history())).value
        )

    def __repr__(self) -> str:
        return f"<Game of {len(self._positions) - 1} plies, at {self.position.fen()}>"
