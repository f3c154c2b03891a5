"""Many games of one rule set, played in step through NumPy arrays."""

from functools import cached_property
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike, NDArray

from chesslogic.api.position import AnyMove, Position
from chesslogic.model import limits
from chesslogic.model.errors import ChessLogicError, IllegalMoveError, PositionError
from chesslogic.model.move import NO_LEGAL_MOVE, Move, Outcome
from chesslogic.runtime.moves import EngineMove
from chesslogic.search.batch.driver import Stepper
from chesslogic.search.batch.steps import NO_MOVE, TOO_LONG
from chesslogic.solver.referee import outcome_of

CUT_SHORT = Outcome("max_plies", None)
_SCORES = {"win": 1, "draw": 0, "loss": -1}


def _whole(name: str, value: object, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise ChessLogicError(f"{name} is a whole number from {least} to {most:,}, not {value!r}")
    return int(value)


class Batch:
    """Get one from `RuleSet.batch`. Each step makes new arrays, so those of earlier steps may be kept."""

    def __init__(self, start: Position, count: int, claim: bool, max_plies: int) -> None:
        count = _whole("the number of games", count, 1, limits.BATCH_GAMES)
        max_plies = _whole("max_plies", max_plies, 1, limits.BATCH_PLIES)
        if outcome := start.outcome(claim=claim):
            raise PositionError(f"the game is over before its first move: {outcome}")
        if not start.playable()[0].can_move(start.ply.state):
            raise PositionError("the first position has no legal move")
        self.rules, self._count = start.rules, count
        self._stepper = stepper = Stepper(start.context, start.setup, count, bool(claim), max_plies)
        self._engine, self._endings = stepper.engine, stepper.engine.ruleset.endings
        self.fingerprint, self.plane_names = stepper.game.fingerprint, stepper.game.planes.names
        self._scores = np.array([0, *(_SCORES[each.result] for each in self._endings), 0, 0], np.int8)
        """By the kernel's number for an ending, of which two are negative, for the side to move."""
        self._start, self._first_actions = (
            np.frombuffer(stepper.start, np.uint8),
            stepper.actions(stepper.start),
        )
        self.reset()

    def __len__(self) -> int:
        return self._count

    def reset(self) -> None:
        """Restart every game."""
        self._stepper.restart()
        legal = np.zeros((self._count, self._stepper.action_count), bool)
        states, endings = np.tile(self._start, (self._count, 1)), np.zeros(self._count, np.int64)
        self._enter(states, endings, legal, np.arange(self._count))

    def _enter(
        self,
        reached: NDArray[np.uint8],
        endings: NDArray[np.int64],
        legal: NDArray[np.bool_],
        new: NDArray[np.intp],
    ) -> None:
        """The `new` games begin again."""
        self._reached, self._states, self._ended, self.legal = reached, reached, endings, legal
        if len(new):
            self._states = reached.copy()
            self._states[new], legal[new[:, None], self._first_actions] = self._start, True
        self._named: tuple[int, dict[int, EngineMove]] = -1, {}
        vars(self).pop("planes", None)

    @cached_property
    def planes(self) -> NDArray[np.float32]:
        """By game, plane, rank and file."""
        return self._stepper.game.planes.of(self._states)

    @property
    def reached_planes(self) -> NDArray[np.float32]:
        """As `planes`, but a game that the last step ended is shown as it ended."""
        return self._stepper.game.planes.of(self._reached)

    @property
    def turn(self) -> NDArray[np.int8]:
        """By game, 0 if White is to move and 1 if Black is."""
        return self._states[:, self._engine.turn_at].astype(np.int8)

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Play an action in each game, and give the movers' rewards and which games ended. Those begin again.

        If any action is refused, none is played.
        """
        try:
            given = np.asarray(actions)
        except ValueError:
            raise self._refusal("lists of different lengths") from None
        if given.shape != (self._count,) or given.dtype.kind not in "iu":
            raise self._refusal(f"an array of {given.dtype} with the shape {given.shape}")
        reached, endings, legal = self._stepper.step(given)
        has_same_turn = reached[:, self._engine.turn_at] == self._states[:, self._engine.turn_at]
        scores = self._scores[endings]
        self._enter(reached, endings, legal, endings.nonzero()[0])
        return np.where(has_same_turn, scores, -scores).astype(np.float32), endings != 0

    def _refusal(self, found: str) -> ChessLogicError:
        return ChessLogicError(f"a step takes {self._count:,} whole numbers, one for each game, not {found}")

    def _game(self, game: int) -> int:
        return _whole("a game", game, -self._count, self._count - 1) % self._count

    def _position(self, state: NDArray[np.uint8]) -> Position:
        return self.rules.position_of(self._engine.setup(state.tobytes()))

    def position(self, game: int) -> Position:
        return self._position(self._states[self._game(game)])

    def reached(self, game: int) -> Position:
        """As `position`, but a game that the last step ended is given as it ended."""
        return self._position(self._reached[self._game(game)])

    def outcome(self, game: int) -> Outcome | None:
        """How the last step ended a game, if it did."""
        game = self._game(game)
        ending, turn = int(self._ended[game]), int(self._reached[game, self._engine.turn_at])
        if ending > 0:
            return outcome_of(self._endings[ending - 1], turn)
        return {NO_MOVE: NO_LEGAL_MOVE, TOO_LONG: CUT_SHORT}.get(ending)

    def _moves(self, game: int) -> dict[int, EngineMove]:
        if (game := self._game(game)) != self._named[0]:
            self._named = game, self._stepper.moves(self._states[game].tobytes())
        return self._named[1]

    def move(self, game: int, action: int) -> Move:
        """The move that a legal action stands for."""
        move = self._moves(game).get(
            _whole("an action", np.asarray(action)[()], -limits.INTEGER, limits.INTEGER)
        )
        if move is None:
            raise IllegalMoveError(f"action {action} is not legal in game {game}")
        return move

    def action(self, game: int, move: AnyMove | str) -> int:
        """The action that stands for a legal move."""
        wanted = self.position(game).move(move)
        return next(action for action, each in self._moves(game).items() if each == wanted)

    def __reduce__(self) -> tuple[object, ...]:
        raise TypeError("a batch can't be pickled or copied; make one in each process from its rule set")

    def __repr__(self) -> str:
        return f"<Batch of {self._count} games of {self.rules.name}>"
