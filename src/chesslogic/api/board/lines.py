"""A line of play to step through, in which the turn may change hands with no move."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from chesslogic.api.board.named import texts_of
from chesslogic.api.board.setups import with_turn_changed
from chesslogic.api.game import Game
from chesslogic.api.position import NULL_MOVE, Position
from chesslogic.api.rule_set import RuleSet
from chesslogic.explain.diagrams import crosses
from chesslogic.explain.effects import side_effects
from chesslogic.formats.fen.piece_lists import with_castling
from chesslogic.model.board import NOWHERE
from chesslogic.model.errors import PositionError
from chesslogic.model.move import Outcome
from chesslogic.model.setup import WALL
from chesslogic.render.problem_moves import MoveWriter

if TYPE_CHECKING:
    from chesslogic.runtime.moves import EngineMove

NO_MOVE = f"({NULL_MOVE})"
"""The turn changes hands with no move, as in a series or before a threat. A pass is something else."""


@dataclass(eq=False)
class PlayedMove:
    """A position, and the one before it if it is not the first of its line."""

    position: Position
    before: Position | None = None
    outcomes: list[Outcome | None] = field(default_factory=list)
    """Once it is known, how the game has ended by now, if it has."""

    @property
    def move(self) -> "EngineMove | None":
        return self.position.last_move

    @cached_property
    def texts(self) -> dict[str, str]:
        return texts_of(self.position, all_marks=self.before is None)

    @property
    def uci(self) -> str:
        return self.move.uci() if self.move else NO_MOVE

    @cached_property
    def written(self) -> dict[str, Any]:
        """For a move list. Effects are written as problemists do, unless it is a shipped game's plain move."""
        before, move, text = self.before, self.move, ""
        assert before is not None
        if move:
            context, text = before.context, before.san(move)
            program = context.ruleset.program
            if "code" in program.settings or not all(root.is_shipped for root in program.recipe.roots):
                text = MoveWriter(context)(*before.playable(), move, text)
        return {"uci": self.uci, "text": text, "number": before.move_number, "side": before.turn}

    def changed_squares(self) -> list[str]:
        """By the move's effects. A move to the other board, or a wall of the player's choice, is none."""
        before, move = self.before, self.move
        if not (before and move) or move.action.origin == NOWHERE:
            return []
        context, setup = before.context, before.setup
        return [
            context.ruleset.board.names[each.square]
            for each in side_effects(*before.playable(), move)
            if not crosses(context, setup, move, each)
            if not (move.wall and WALL in (each.piece, setup.piece_on(each.square)))
        ]


@lru_cache(maxsize=64)
def step_at(rules: RuleSet, text: str) -> PlayedMove:
    """As in `solve`, a position that doesn't state its castling rights has all that it can."""
    if text == "start":
        return start_of(rules)
    position = rules.position(text, puzzle=False)
    if position.reading.is_grid or not position.reading.turn_given:
        position = rules.position_of(with_castling(rules.context.reader, position.setup))
    return PlayedMove(position)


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
        numbered = setup._replace(number=setup.number + 1 - setup.turn)
        return PlayedMove(step.position.rules.position_of(numbered), step.position)
    return PlayedMove(step.position.play(text), step.position)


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

    def _since_turn_changed(self) -> list[PlayedMove]:
        first = max(at for at in range(self.at + 1) if self.steps[at].move is None)
        return self.steps[first : self.at + 1]

    def game(self) -> Game:
        """The play so far, since the turn last changed hands with no move."""
        return Game(*(step.position for step in self._since_turn_changed()))

    def outcome(self) -> Outcome | None:
        """The first ending that play has come to, which stands even if the players go on."""
        steps, game = self._since_turn_changed(), None
        for at, step in enumerate(steps):
            if game and step.move:
                game.play(step.move)
            if not step.outcomes:
                game = game or Game(*(each.position for each in steps[: at + 1]))
                step.outcomes.append(game.outcome())
            if step.outcomes[0]:
                return step.outcomes[0]
        return None

    def played(self, text: str) -> "Line":
        """The rest of the line stays if this is its next move."""
        step, at = step_after(self.step, text), self.at + 1
        follows = at < len(self.steps) and self.steps[at].uci == step.uci
        return Line(self.steps if follows else [*self.steps[:at], step], at)

    def as_json(self) -> dict[str, Any]:
        return {**self.steps[0].texts, "moves": [step.uci for step in self.steps[1:]], "at": self.at}

    def score(self) -> list[dict[str, Any]]:
        return [step.written for step in self.steps[1:]]
