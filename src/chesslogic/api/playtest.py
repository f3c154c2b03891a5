"""The computer playing itself, with what it finds and the files that it writes."""

from collections.abc import Callable
from functools import cached_property
from itertools import chain, count, pairwise
from pathlib import Path
from typing import Any

from chesslogic.api.advice import budget_of
from chesslogic.api.game import Game
from chesslogic.api.position import Position
from chesslogic.api.reports import Report
from chesslogic.api.session import COMPUTER
from chesslogic.authoring.playtest.findings import Findings
from chesslogic.authoring.playtest.mating import matings
from chesslogic.authoring.playtest.self_play import Finished, Schedule, self_play
from chesslogic.model.errors import ChessLogicError
from chesslogic.render.findings import summary
from chesslogic.runtime.history import Ply
from chesslogic.system import atomic
from chesslogic.system.workers.threads import cores

USUAL_NODES = 5_000


class Playtest:
    """`pgn` and `html` are where the games and the page go. They are checked at once, so that no game is played in vain."""

    def __init__(
        self,
        start: Position,
        games: int,
        seed: int,
        max_plies: int,
        pgn: str | None = None,
        html: str | None = None,
        overwrite: bool = False,
        native: bool | None = None,
        **limits: Any,
    ) -> None:
        self._pgn, self._html = (Path(name) if name else None for name in (pgn, html))
        if self._pgn and self._html and self._pgn.resolve() == self._html.resolve():
            raise ChessLogicError("--pgn and --html name the same file")
        for path in filter(None, (self._pgn, self._html)):
            atomic.require_writable(path, overwrite)
        budget = budget_of(**limits) if any(limits.values()) else budget_of(nodes=USUAL_NODES)
        if (outcome := start.outcome(claim=True)) or not start.legal_moves():
            raise ChessLogicError(f"the game is over before it begins: {outcome or 'there is no legal move'}")
        self._start, self._plan = start, Schedule(games, seed, budget, max_plies)
        self._native, self._overwrite = native, overwrite
        self._unsaved: list[str] = []
        """The finished games as PGN."""

    @cached_property
    def _findings(self) -> Findings:
        return Findings(self._start.opponent(), self._start.setup, self._plan)

    def run(self, jobs: int | None, on_game: Callable[[int], None], warn: Callable[[str], None]) -> None:
        findings = self._findings
        is_native = findings.opponent.get_ready(self._native)
        if not is_native and self._native is None:
            warn("without llvmlite this is some hundred times slower; try fewer --games and --nodes")
        for game in self_play(findings.opponent, findings.first, self._plan, is_native, jobs or cores()):
            if self._pgn:
                self._unsaved.append(self._record(game, findings.games + 1).pgn())
            findings.add(game)
            on_game(findings.games)
        if is_native:  # Python would take minutes.
            findings.matings = matings(findings.context, findings.first)

    def _record(self, finished: Finished, number: int) -> Game:
        """On the opponent's engine, which has machine code and knows these moves already."""
        engine = self._findings.engine
        positions = [Position.packed(self._start.rules, engine, Ply(finished.plies[0].state))]
        for before, after in pairwise(finished.plies):
            move = after.move and engine.name_of(before.state, after.move.number)
            positions.append(positions[-1].followed_by(move, after.state))
        game = Game(*positions)
        game.tags = {"Event": f"Playtest, seed {self._plan.seed}", "Round": str(number)}
        game.tags |= dict.fromkeys(("White", "Black"), COMPUTER)
        if finished.outcome:
            game.finish(finished.outcome)
        return game

    def report(self) -> Report:
        return Report(self._findings.as_json(), summary(self._findings))

    def save(self) -> None:
        if self._pgn:
            atomic.write_text(self._pgn, "".join(self._unsaved), self._overwrite)
            self._unsaved.clear()
        if self._html:
            from chesslogic.render.report import report_page

            atomic.write_text(self._html, report_page(self._findings), self._overwrite)

    def rescue_games(self, warn: Callable[[str], None]) -> None:
        """Put games that `save` never got to in a file that replaces none, and say what became of them."""
        path, games = self._pgn, f"the games that were finished ({len(self._unsaved):,})"
        if not path or not self._unsaved:
            return
        spares = (path.with_name(f"{path.stem}.partial{number}{path.suffix}") for number in count(1))
        spare = next(each for each in chain([path], spares) if not each.is_file())
        try:
            atomic.write_text(spare, "".join(self._unsaved), overwrite=False)
        except OSError as error:
            warn(f"{games} are lost: {spare}: {error.strerror}")
        else:
            warn(f"{games} are in {spare}")
