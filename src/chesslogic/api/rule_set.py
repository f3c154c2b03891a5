"""Loading rules, and what can be asked of them without a position."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from chesslogic.api.game import Game
from chesslogic.api.native.switch import with_native_methods
from chesslogic.api.position import Position, side_named
from chesslogic.formats.context import Context, context_of
from chesslogic.formats.fen.reader import Reading
from chesslogic.formats.sources import import_warnings, link
from chesslogic.language.library import Location, locate
from chesslogic.language.linker import Program, Recipe
from chesslogic.model import limits
from chesslogic.model.errors import PositionError, RuleError
from chesslogic.model.explanation import Explanation
from chesslogic.model.setup import EMPTY, Setup
from chesslogic.model.source import Source, Span
from chesslogic.model.tags import tag_tests
from chesslogic.system.files import read_text, tidy

if TYPE_CHECKING:
    from chesslogic.api.batch import Batch
    from chesslogic.api.composing import Settings as Settings
    from chesslogic.api.endgames import Endgame, Estimate
    from chesslogic.api.reachability import Reachability as Reachability
    from chesslogic.api.retractions import Retractions as Retractions
    from chesslogic.queries.questions import Question
    from chesslogic.runtime.engine import Engine
    from chesslogic.search.replay.records import Match, Skipped

_MOST_QUESTIONS = 256


def load(rules: str | os.PathLike[str] = "chess") -> "RuleSet":
    """Load a shipped rule set by name, a rule file by path, or a mix such as `"atomic+crazyhouse"`.

    `"variants.ini:NAME"` is a section of a file of Fairy-Stockfish's.
    """
    if not isinstance(rules, str | os.PathLike):
        raise RuleError(f"rules are a name or a path, not {type(rules).__name__}")
    named = rules if isinstance(rules, str) else Path(rules)
    roots = locate(named)
    if all(root.is_shipped for root in roots):
        return RuleSet(Recipe(str(named), tuple(roots), ()))
    return _checked(link(named))


def loads(text: str) -> "RuleSet":
    """Load rules from the text of a rule file. A `use "path"` in it starts from the working folder."""
    from hashlib import sha256

    if not isinstance(text, str):
        raise RuleError(f"rules are text, not {type(text).__name__}; `load` reads a file")
    # What is cached for a path is dropped when its text changes, so each text has a path of its own.
    path = os.path.abspath(f"<{sha256(text.encode(errors='replace')).hexdigest()}>")
    return _checked(Program("text", [Location(path, "text")], {path: tidy(text)}))


def _checked(program: Program) -> "RuleSet":
    if program.errors:
        from chesslogic.language import migration

        raise next(migration.errors_in(program), program.errors[0])
    return RuleSet(program.recipe, import_warnings(program.roots))


def source_of(text: str | os.PathLike[str], name: str, limit: int = limits.FILE_BYTES) -> Source:
    """A text under this name, or a file under its own."""
    if isinstance(text, str):
        return Source(name, tidy(text))
    if isinstance(text, os.PathLike):
        return Source(os.fspath(text), read_text(Path(text), PositionError, limit))
    raise PositionError(f"a {name} is text or a path, not {type(text).__name__}")


@with_native_methods("position")
class RuleSet:
    """The rules of one game. Get one from `load` or `loads`."""

    __slots__ = ("__dict__", "__weakref__", "_engine")  # Machine code reads that one.

    def __init__(self, recipe: Recipe, doubts: Iterable[tuple[str, Span]] = ()) -> None:
        self.recipe, self._warnings = recipe, list(doubts)
        self.context = context_of(recipe)
        self._identity = (tuple(root.path for root in recipe.roots), recipe.texts)

    @property
    def name(self) -> str:
        return self.recipe.name

    @property
    def pieces(self) -> list[str]:
        """The names of the pieces."""
        return [piece.name for piece in self.context.ruleset.pieces.values()]

    @property
    def squares(self) -> list[str]:
        """The names of the squares: `a1`, `b1` and so on."""
        board = self.context.ruleset.board
        return [board.names[square] for square in board.cells]

    @cached_property
    def question(self) -> "Callable[[str], Question]":
        """Queries are kept, since checking and compiling one takes longer than most answers."""
        from chesslogic.queries.questions import Question

        return lru_cache(_MOST_QUESTIONS)(partial(Question, self.context))

    def report(self, position: Position, seconds: float) -> None:
        position.report(None, seconds)

    def read_with(self, engine: "Engine") -> None:
        """Let an engine's machine code read the FENs that fit its piece set."""
        self._engine = engine

    @cached_property
    def start(self) -> "Position":
        return Position(self, self.context.reader.start)

    @cached_property
    def empty(self) -> "Position":
        return self.position_of(self.context.reader.setup((EMPTY,) * self.context.ruleset.board.size, 0))

    def position_of(self, setup: Setup) -> "Position":
        return Position(self, Reading.of_setup(setup))

    def position(self, text: str | os.PathLike[str], *, puzzle: bool | None = None) -> "Position":
        """Read a FEN, a grid or `"start"`; give a `Path` to read one from a file.

        For `is_check`, `checks` and `attackers`, a grid in one letter case with exactly one king is
        a puzzle, in which every other piece is the king's enemy. `puzzle` forces either reading.
        """
        return Position(self, self.context.reader.read(source_of(text, "position")), puzzle)

    def warnings(self) -> list[str]:
        """What is doubtful in the files, or in how they combine, each with its place."""
        return [f"{span.place}: {text}" for text, span in [*self._warnings, *self.context.ruleset.clashes]]

    def game(self, position: "Position | str | None" = None) -> "Game":
        """A game with a history, from the start or from a position."""
        return Game(self.start if position is None else self.own(position))

    def batch(
        self,
        n: int,
        position: "Position | str | None" = None,
        *,
        claim: bool = False,
        max_plies: int = limits.DEFAULT_BATCH_PLIES,
    ) -> "Batch":
        """`n` games that are played in step. With `claim`, whatever a player may claim ends a game."""
        from chesslogic.api.batch import Batch

        return Batch(self.game(position).position, n, claim, max_plies)

    def endgame(
        self,
        material: str,
        *,
        jobs: int = 1,
        native: bool | None = None,
        on_build: "Callable[[Estimate], None] | None" = None,
        on_progress: Callable[[float], None] | None = None,
    ) -> "Endgame":
        """The table of some pieces, such as `"KQvKR"`, from the cache or else built now.

        `on_build` is told first what that will take, and `on_progress` the share of it that is done.
        """
        from chesslogic.api.endgames import Endgame

        return Endgame(self.empty, material, jobs, native, on_build, on_progress)

    def retractions_of(self, position: Position) -> "Retractions":
        from chesslogic.api.retractions import retractions

        return retractions(position)

    def settings_of(self, sketch: Position, stipulation: str, add: str, **wanted: Any) -> "Settings":
        from chesslogic.api.composing import Settings

        return Settings(sketch, stipulation, add, **wanted)

    def reachability_of(self, position: Position, time_limit: float | None) -> "Reachability":
        from chesslogic.api.reachability import reachability

        return reachability(position, time_limit)

    def under(self, context: Context) -> "RuleSet":
        """The rules that a game's tags have picked."""
        return self if context is self.context else RuleSet(context.ruleset.recipe)

    def own(self, position: "Position | str") -> "Position":
        if isinstance(position, Position) and position.rules != self:
            raise PositionError(f"this position is of {position.rules.name}, not of {self.name}")
        return position if isinstance(position, Position) else self.position(position)

    def valid(self, previous: str, following: str) -> bool:
        """Whether a lone piece of some colour could play one move and then the other."""
        from chesslogic.explain.valid import Succession

        return Succession(self.context, previous, following).solution() is not None

    def why_valid(self, previous: str, following: str) -> Explanation:
        from chesslogic.explain.valid import Succession

        return Succession(self.context, previous, following).explanation()

    def attacking_queens(self, queens: Iterable[Sequence[int]], king: Sequence[int]) -> list[list[int]]:
        """Those of the queens that attack the king. Each is `[row, column]`, from 0."""
        from chesslogic.explain.queens import QueensPuzzle, place_of

        return QueensPuzzle(self.context, [place_of(queen) for queen in queens], place_of(king)).attackers()

    def place(
        self,
        pieces: str,
        query: str,
        *,
        on: "Position | str | None" = None,
        turn: str | None = None,
        seed: int | None = None,
        time_limit: float | None = None,
    ) -> "Iterator[Position]":
        """Every position, made by adding pieces such as `"8Q"`, that satisfies a query.

        A `seed` picks a varied order. If `time_limit` seconds pass first, the iterator raises TimeLimitError.
        """
        from chesslogic.queries.placement import Placements
        from chesslogic.system.cancellation import timed

        base = (self.empty if on is None else self.own(on)).setup
        if turn is not None and side_named(turn) != base.turn:
            base = base._replace(turn=1 - base.turn, marked=0)
        question = self.question(query)
        placements = Placements(self.context, pieces, question, base, lambda s: self.position_of(s).world())
        found = placements.all(seed)
        return map(self.position_of, found if time_limit is None else timed(time.time() + time_limit, found))

    def search(
        self,
        query: str,
        *files: str | os.PathLike[str] | IO[Any],
        tags: Mapping[str, str] | Iterable[str] | None = None,
        variations: bool = False,
        native: bool | None = None,
        either_colour: bool = False,
        lasting: int = 1,
        every_position: bool = False,
        letters: str | None = None,
        jobs: int = 1,
        on_skip: "Callable[[Skipped], None] | None" = None,
    ) -> "Iterator[Match]":
        """The games whose main line holds a matching position, in file order.

        Each game that can't be read to its end goes to `on_skip`, or else becomes a warning.
        """
        from chesslogic.api.databases import Search
        from chesslogic.search.replay.records import Job

        job = Job(self.recipe, query, tag_tests(tags or ()), either_colour, lasting, every_position, letters)
        job = job._replace(with_text=True, variations=variations, native=native)
        return Search(job, files, jobs).matches(on_skip)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RuleSet) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __reduce__(self) -> tuple[Any, ...]:
        return RuleSet, (self.recipe,)

    def __repr__(self) -> str:
        return f"<RuleSet {self.name}>"
