"""A game between people and the computer, which can be saved and resumed."""

import random
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from chesslogic.api.advice import Advice, budget_of
from chesslogic.api.diagrams import Drawing
from chesslogic.api.game import Game
from chesslogic.api.reading import only_game
from chesslogic.api.rule_set import RuleSet, source_of
from chesslogic.model.errors import ChessLogicError, MoveError, PositionError
from chesslogic.model.move import Move, Outcome
from chesslogic.syntax.pgn import scan_games
from chesslogic.system import atomic
from chesslogic.system.files import read_text

COMPUTER = "chesslogic"
_OTHER = {"white": "black", "black": "white"}
_WINNERS = {"1-0": "white", "0-1": "black", "1/2-1/2": None}
_RESIGNATION = "resignation"


def saved_game(rules: RuleSet, name: str) -> Game:
    game = only_game(source_of(Path(name), name), rules)
    game.tags["Result"] = game.result()
    return game


class PlaySession:
    """People play the sides in `humans`. By default that is the side to move, or those that they had in a saved game."""

    def __init__(
        self,
        game: Game,
        humans: set[str],
        is_new: bool,
        seed: int | None = None,
        native: bool | None = None,
        **limits: Any,
    ) -> None:
        if is_new:
            game.tags |= {"Date": time.strftime("%Y.%m.%d"), "Round": "-"}
        elif not humans:
            humans = {side for side in _OTHER if game.tags.get(side.capitalize()) != COMPUTER}
        humans = humans or {game.position.turn}
        self.game, self._humans, self._budget, self._native = game, humans, budget_of(**limits), native
        self._salt = random.Random(seed).getrandbits(40)
        for side in _OTHER:
            if game.tags.get(side.capitalize(), "?") in ("?", COMPUTER):
                game.tags[side.capitalize()] = "?" if side in humans else COMPUTER
        self._agreed = None if game.outcome() else self._recorded_outcome()
        """A result that the rules don't force, such as a claim or a resignation."""
        self._saved = game.moves, self._agreed
        self._last_save: tuple[Path, str] | None = None

    def _recorded_outcome(self) -> Outcome | None:
        result, claim = self.game.result(), self.game.outcome(claim=True)
        if result not in _WINNERS:
            return None
        if _RESIGNATION in self.game.notes[-1].comments:
            return Outcome(_RESIGNATION, _WINNERS[result])
        return claim if claim and claim.result == result else Outcome("as recorded", _WINNERS[result])

    def outcome(self) -> Outcome | None:
        return self._agreed or self.game.outcome()

    def has_changed(self) -> bool:
        """Since it began, or was last saved."""
        return self._saved != (self.game.moves, self._agreed)

    def _require_play(self) -> None:
        if outcome := self.outcome():
            raise MoveError(f"The game is over: {outcome}. You may undo, save or quit.")

    def advice(self) -> Advice:
        self._require_play()
        return self.game.advice(self._budget, self._native, self._salt)

    def play(self, move: Move | str) -> str:
        """Gives the move with its number."""
        self._require_play()
        before = self.game.position
        return Game(before, self.game.play(before.move(move))).movetext()

    def replies(self) -> Iterator[str]:
        """Let the computer move for as long as the turn is its own."""
        game = self.game
        while game.position.turn not in self._humans and not self.outcome() and game.position.legal_moves():
            advice, claim = self.advice(), game.outcome(claim=True)
            if claim and (claim.winner == game.position.turn or (not claim.winner and advice.score <= 0)):
                self._agreed = claim
            else:
                yield self.play(advice.move)

    def claim(self) -> None:
        self._require_play()
        self._agreed = self.game.outcome(claim=True)
        if not self._agreed:
            raise MoveError("there is nothing to claim")

    def resign(self) -> None:
        self._require_play()
        self._agreed = Outcome(_RESIGNATION, _OTHER[self.game.position.turn])

    def undo(self) -> None:
        """Back to before the last move of a human's; or to before a claim or a resignation of one."""
        game = self.game
        if self._agreed and game.position.turn in self._humans:
            game.reopen(self._agreed)
        elif not any(position.turn in self._humans for position in game.positions[:-1]):
            raise MoveError("there is no move of yours to take back")
        else:
            while game.undo().turn not in self._humans:
                pass
        self._agreed = None

    def save(self, path: Path, may_replace: Callable[[], bool]) -> bool:
        """False if `may_replace` says no. It is asked about any file but this session's own, unchanged."""
        if path.is_dir():
            raise PositionError(f"{path} is a folder")
        old, exists = read_text(path) if path.is_file() else "", path.exists()
        if len(list(islice(scan_games(old), 2))) > 1:
            raise ChessLogicError(f"{path} holds several games, which would be lost; give another name")
        if exists and self._last_save != (path, old) and not may_replace():
            return False
        if (outcome := self.outcome()) and self.game.tags.get("Result", "*") == "*":
            self.game.finish(outcome)
        pgn = self.game.pgn()
        atomic.write_text(path, pgn, overwrite=exists)
        self._last_save, self._saved = (path, pgn), (self.game.moves, self._agreed)
        return True

    def board(self, square: str = "") -> Drawing:
        """The position and the state of play, or the moves of the piece on a square."""
        position = self.game.position
        return Drawing(position.context, [position.diagram(square or None, self._caption())])

    def _caption(self) -> str:
        position = self.game.position
        if outcome := self.outcome():
            return f"The game is over: {outcome}"
        if not position.legal_moves():
            return f"{position.turn.capitalize()} has no move, and the rules don't say what follows"
        caption = f"{position.turn.capitalize()} to move" + ", in check" * position.is_check()
        claim = self.game.outcome(claim=True)
        return f"{caption}; `claim` ends the game {claim}" if claim else caption
