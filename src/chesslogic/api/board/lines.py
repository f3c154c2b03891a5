"""A line of play to step through, in which the turn may change hands with no move."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from chesslogic.api.board.named import texts_of
from chesslogic.api.board.setups import with_turn_changed
from chesslogic.api.game import Game
from chesslogic.api.position import NULL_MOVE, Position
from chesslogic.api.rule_set import RuleSet
from chesslogic.api.solving import Answer
from chesslogic.formats.pgn.writer import numbered_move
from chesslogic.model.errors import ChessLogicError, PositionError
from chesslogic.model.move import Move
from chesslogic.search.problems.solutions import Play, after_retractions
from chesslogic.syntax.movetext import labels_of

NO_MOVE = f"({NULL_MOVE})"
"""The turn changes hands with no move, as in a series or before a threat. A pass is something else."""


@dataclass(eq=False)
class PlayedMove:
    """A position, and the move that led to it."""

    position: Position
    move: Move | None = None
    san: str = ""

    @cached_property
    def texts(self) -> dict[str, str]:
        return texts_of(self.position)

    @property
    def uci(self) -> str:
        return self.move.uci() if self.move else NO_MOVE


@lru_cache(maxsize=64)
def step_at(rules: RuleSet, text: str) -> PlayedMove:
    return start_of(rules) if text == "start" else PlayedMove(rules.position(text, puzzle=False))


@lru_cache(maxsize=16)
def start_of(rules: RuleSet) -> PlayedMove:
    """Rules with no start have an empty board."""
    try:
        return PlayedMove(rules.start)
    except PositionError:
        return PlayedMove(rules.empty)


@lru_cache(maxsize=4096)
def step_after(step: PlayedMove, text: str) -> PlayedMove:
    if text == NO_MOVE:
        setup = with_turn_changed(step.position).setup
        return PlayedMove(
            step.position.rules.position_of(setup._replace(number=setup.number + 1 - setup.turn))
        )
    move = step.position.move(text)
    return PlayedMove(step.position.play(move), move, step.position.san(move))


class Line(NamedTuple):
    steps: list[PlayedMove]
    at: int = 0
    """The step that is on the board."""
    notice: str | None = None

    @property
    def step(self) -> PlayedMove:
        return self.steps[self.at]

    @property
    def position(self) -> Position:
        return self.step.position

    def game(self) -> Game:
        """The play so far, since the turn last changed hands with no move."""
        first = max(at for at in range(self.at + 1) if self.steps[at].move is None)
        return Game(*(step.position for step in self.steps[first : self.at + 1]))

    def played(self, text: str) -> "Line":
        """The rest of the line stays if this is its next move."""
        step, at = step_after(self.step, text), self.at + 1
        follows = at < len(self.steps) and self.steps[at].uci == step.uci
        return Line(self.steps if follows else [*self.steps[:at], step], at)

    def as_json(self) -> dict[str, Any]:
        return {**self.steps[0].texts, "moves": [step.uci for step in self.steps[1:]], "at": self.at}

    def score(self) -> list[dict[str, str]]:
        """Each move in algebraic notation, with its number where one is due."""
        pairs = [(before, step) for before, step in pairwise(self.steps) if step.move]
        labels = labels_of([numbered_move(*before.position.playable(), step.san) for before, step in pairs])
        return [{"number": next(labels) if step.move else "", "san": step.san} for step in self.steps[1:]]


def variations_of(rules: RuleSet, answer: Answer) -> Iterator[Line]:
    """The lines of a solution, each for as far as the rules of play allow it."""
    for taken_back, play in after_retractions(answer.solution.play):
        start = rules.position(taken_back[-1].before) if taken_back else rules.position_of(answer.start)
        for moves in _paths(play):
            steps = [PlayedMove(start)]
            with suppress(ChessLogicError):
                for move in moves:
                    steps.append(step_after(steps[-1], move))
            yield Line(steps, len(steps) - 1)


def _paths(play: Play) -> Iterator[list[str]]:
    """A threat is played out too, at any depth, so that a line ends with the goal."""
    if not play.threats and not play.replies:
        yield play.uci.split()
    for following in (*play.threats, *play.replies):
        for rest in _paths(following):
            yield play.uci.split() + [NO_MOVE] * (following.side == play.side) + rest
