"""Searching one chunk of games. This is the part of a search that runs in each worker."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from chesslogic.databases.chunks import Chunk
from chesslogic.engine.state import NUMBER, TURN, State, passed
from chesslogic.language import library
from chesslogic.language.linking import Recipe
from chesslogic.language.node import Reads
from chesslogic.language.queries import check_query
from chesslogic.model import limits
from chesslogic.model.board import bits
from chesslogic.model.errors import MalformedMoveError, MoveError, PositionError, RuleError
from chesslogic.model.source import Source
from chesslogic.notation.context import Context, context_of
from chesslogic.notation.letters import translation
from chesslogic.notation.positions import Reading
from chesslogic.play.history import history_of
from chesslogic.queries.worlds import StateWorld
from chesslogic.solver.evaluator import METER, Compiled, Env, environment
from chesslogic.solver.masks import MaskEvaluator
from chesslogic.solver.referee import History
from chesslogic.syntax.pgn import NULL_MOVES, GameText, scan_games, scan_positions

_ONE_AT_A_TIME = threading.Lock()
"""A Dask worker may run several threads, and an engine's tables are not for sharing between them."""


class Job(NamedTuple):
    """All that a worker needs, the text of the user's rule files included."""

    recipe: Recipe
    query: str
    tags: tuple[tuple[str, str], ...] = ()
    either_colour: bool = False
    lasting: int = 1
    every_position: bool = False
    letters: str | None = None
    with_text: bool = False
    with_fens: bool = True


def tag_filters(tags: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    return tuple((name.strip().casefold(), text.casefold()) for name, text in tags)


class Hit(NamedTuple):
    ply: int
    move: str
    """Such as `12... Nf6`; empty for the position before any move."""
    fen: str


class Match(NamedTuple):
    """A game whose main line holds a matching position."""

    file: str
    game: int
    line: int
    tags: dict[str, str]
    hits: list[Hit]
    pgn: str | None


class Skipped(NamedTuple):
    """A game that could not be read to its end. Its positions up to there were searched."""

    file: str
    game: int
    line: int
    reason: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: game {self.game}: {self.reason}"


class ChunkResult(NamedTuple):
    games: int
    plies: int
    found: list[Match | Skipped]
    """Games are numbered from 1 within the chunk."""


class Unreadable(Exception):
    def __init__(self, reason: str, offset: int) -> None:
        self.reason, self.offset = reason, offset


class Matcher:
    """A query compiled for one rule set."""

    def __init__(self, context: Context, query: str, either_colour: bool) -> None:
        node = check_query(context.book, Source("query", query)).as_condition()
        evaluators = [
            MaskEvaluator(context.book, side, flipped=side == 1) for side in range(1 + either_colour)
        ]
        self.tests = [(evaluator.side, evaluator.compile(node)) for evaluator in evaluators]
        code_sets = [evaluator.codes_read(node) for evaluator in evaluators]
        codes = [
            code for code in range(context.book.codes) if any(code_set >> code & 1 for code_set in code_sets)
        ]
        self.relevant = itemgetter(*codes) if codes and -1 not in code_sets else None
        """Gives the part of a state that the query reads, if that is just some kinds' squares."""
        self.needs_history = any(
            part.reads & Reads.HISTORY and part.op in History._fields for part in node.walk()
        )

    def probe(self, world: StateWorld) -> Compiled:
        """For one game, a function that gives a bit for each side by whose view the position matches."""
        if len(self.tests) == 1 and not self.needs_history:
            return self.tests[0][1]
        states = []

        def viewers(env: Env) -> int:
            if self.needs_history:
                states.append(world.state)
                world.history = history_of(world.context, world.engine, states)
            found = 0
            for world.viewer, test in self.tests:
                found |= test(env) << world.viewer
            return found

        return viewers


matcher = lru_cache(maxsize=64)(Matcher)


def _plain(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


@lru_cache(maxsize=64)
def _recipe_for(given: Recipe, variant: str) -> Recipe | None:
    """The given rules serve games with no Variant tag, with their own name, or with that of plain play."""
    location = library.find_shipped(_plain(variant)) if _plain(variant) else None
    if (
        not variant.strip(" ?-")
        or location == library.find_shipped("standard")
        or _plain(variant) == _plain(Path(given.name).stem)
    ):
        return given
    if location is None or location in given.roots:
        return location and given
    return Recipe(
        _plain(variant), (location,), given.texts, tuple(r for r in given.roots if not r.is_shipped)
    )


def opening(recipe: Recipe, game: GameText) -> tuple[Context, Reading]:
    """The rules of a game and its first position."""
    variant, fen = game.tags.get("Variant", ""), game.tags.get("FEN", "").strip()
    chosen = _recipe_for(recipe, variant)
    if chosen is None:
        raise Unreadable(f"unknown variant '{variant}'", game.start)
    context = context_of(chosen)
    try:
        reading = context.reader.read(Source("FEN", fen)) if fen else context.reader.start
        if any("castling" in warning for warning in reading.warnings) and fen.split()[2].strip("KQkq"):
            # Rights by file that these rules can't use show a game with free castling.
            context = context_of(chosen._replace(roots=(*chosen.roots, library.require_shipped("shredder"))))
            reading = context.reader.read(Source("FEN", fen))
    except PositionError as error:
        raise Unreadable(f"bad FEN: {error.message}", game.start) from None
    return context, reading


def main_line(world: StateWorld, game: GameText, text: str, letters: str | None) -> Iterator[int]:
    """Step `world` through a game, yielding the number of plies played."""
    play, ply = world.context.notation(world.engine).play, 0
    table = translation(letters) if letters else None
    yield 0
    for word in game.moves:
        before = world.state
        try:
            move, world.state = play(before, word.translate(table) if table else word)
            world.step = (before, move)
        except MoveError as error:
            if word not in NULL_MOVES:
                foreign = isinstance(error, MalformedMoveError) and "letter" in error.message and not letters
                hint = "; for another language's letters, pass --letters, as in --letters de" * foreign
                number = f"{before[NUMBER]}{'...' if before[TURN] else '.'}"
                raise Unreadable(
                    f"move {number} {error.message}{hint}", game.move_spans(text)[ply][0]
                ) from None
            world.state, world.step = passed(before), (before, None)
        world.turn, ply = world.state[TURN], ply + 1
        yield ply
    if game.flaw:
        raise Unreadable(*game.flaw)


class _Replay:
    def __init__(self, job: Job, text: str, game: GameText) -> None:
        self.job, self.text, self.game = job, text, game
        self.hits: list[Hit] = []
        self.plies = 0

    def run(self) -> None:
        job, game = self.job, self.game
        if game.flaw and not game.moves:
            raise Unreadable(*game.flaw)
        context, reading = opening(job.recipe, game)
        engine = context.engine(reading.setup.diagram)
        world = StateWorld(context, engine, engine.state(reading.setup))
        query, env = matcher(context, job.query, job.either_colour), environment(world)
        meter, probe, plies = env[METER], query.probe(world), 0
        relevant, seen, viewers = query.relevant, None, 0
        streaks: dict[int, list[tuple[int, State]]] = {}
        line = main_line(world, game, self.text, job.letters)
        try:
            for plies in line:
                if relevant is None or seen != (seen := relevant(world.state)):
                    meter[0] = limits.STEPS
                    viewers = probe(env)
                if not viewers:
                    continue
                for viewer in bits(viewers):
                    streak = streaks.get(viewer, [])
                    streak = streaks[viewer] = streak if streak and streak[-1][0] == plies - 1 else []
                    streak.append((plies, world.state))
                    if len(streak) >= job.lasting:
                        self._record(world, *streak[-job.lasting])
                if self.hits and not job.every_position:
                    break
            for plies in line:  # noqa: B007 - the rest is played so that a fault in it is still reported
                pass
        finally:
            self.plies = plies

    def _record(self, world: StateWorld, ply: int, state: State) -> None:
        if not self.hits or self.hits[-1].ply != ply:
            number = f"{state[NUMBER]}. " if state[TURN] else f"{state[NUMBER] - 1}... "
            move = number + self.game.moves[ply - 1] if ply else ""
            fen = world.context.writer.fen(world.engine.setup(state)) if self.job.with_fens else ""
            self.hits.append(Hit(ply, move, fen))

    def marked(self) -> str:
        """The game as it was written, with a comment at each match."""
        game, text = self.game, self.text
        spans = game.move_spans(text)
        first = game.runs[0][0] if game.runs else game.end
        cuts = [game.start, *(spans[hit.ply - 1][1] if hit.ply else first for hit in self.hits), game.end]
        return (
            " {match} ".join(text[a:b] for a, b in pairwise(cuts))
            .replace("{match}  ", "{match} ")
            .replace("\n {match}", "\n{match}")
            .strip()
        )


def search_chunk(job: Job, chunk: Chunk) -> ChunkResult:
    with _ONE_AT_A_TIME:
        return _search_chunk(job, chunk)


def _search_chunk(job: Job, chunk: Chunk) -> ChunkResult:
    text, found, games, plies = chunk.text, list[Match | Skipped](), 0, 0
    line_of = _line_counter(text, chunk.line)
    for games, game in enumerate((scan_positions if chunk.is_position_list else scan_games)(text), 1):
        if job.tags and not all(wanted in _tag(game, name) for name, wanted in job.tags):
            continue
        replay, trouble = _Replay(job, text, game), None
        try:
            replay.run()
        except Unreadable as cause:
            trouble = cause
        except RuleError as error:
            trouble = Unreadable(f"the query can't be answered: {error.message}", game.start)
        plies += replay.plies
        if replay.hits:
            as_game = (
                f'[SetUp "1"]\n[FEN "{replay.hits[0].fen}"]\n\n{{match}} *'
                if chunk.is_position_list
                else None
            )
            pgn = (as_game or replay.marked()) if job.with_text else None
            found.append(Match(chunk.file, games, line_of(game.start), game.tags, replay.hits, pgn))
        if trouble:
            found.append(Skipped(chunk.file, games, line_of(trouble.offset), trouble.reason))
    if chunk.flaw:
        found.append(Skipped(chunk.file, games + 1, line_of(len(text)), chunk.flaw))
    return ChunkResult(games, plies, found)


def _tag(game: GameText, name: str) -> str:
    return next((value.casefold() for tag, value in game.tags.items() if tag.casefold() == name), "")


def _line_counter(text: str, first: int) -> Callable[[int], int]:
    """The line of each offset, which must be asked for in order."""
    last, line = 0, first

    def line_of(offset: int) -> int:
        nonlocal last, line
        last, line = offset, line + text.count("\n", last, offset)
        return line

    return line_of
