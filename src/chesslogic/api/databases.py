"""Searching files of games, a chunk to a task, with results in file order."""

import os
import warnings
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import IO, Any

from chesslogic.formats.context import context_of
from chesslogic.formats.san.letters import translation
from chesslogic.language.linker import Recipe
from chesslogic.model.errors import ChessLogicError
from chesslogic.render.matches import TABLE_HEADING, match_lines
from chesslogic.search.replay.accelerator import accelerator
from chesslogic.search.replay.chunks import chunks, named_source
from chesslogic.search.replay.games import search_chunk
from chesslogic.search.replay.records import ChunkResult, Job, Match, Notice, Skipped
from chesslogic.system.workers import process
from chesslogic.system.workers.cluster import workers_for
from chesslogic.system.workers.threads import cores

_CHUNKS_FOR_A_POOL = 3
_CLUSTER_SCALE = 10
"""Dask spends milliseconds on a task, which is as long as an ordinary chunk takes."""
_MOST_NOTICES = 100
_LARGE_BYTES = 500_000
_BYTES_FOR_A_FORK = 100_000


def job_for(form: str, recipe: Recipe, **options: Any) -> Job:
    """One whose matches hold only what a form shows: `table`, `jsonl`, `fen`, `pgn` or `count`."""
    options |= {"with_text": form == "pgn", "with_fens": form not in ("table", "count")}
    return Job(recipe, only_counts=form == "count", **options)


class Search:
    """Go through its `matches` once; the counts grow meanwhile. With None for `jobs`, all cores are used."""

    def __init__(
        self,
        job: Job,
        files: Sequence[str | os.PathLike[str] | IO[Any]],
        jobs: int | None,
        scheduler: str | None = None,
    ) -> None:
        jobs = cores() if jobs is None else jobs
        if min(job.lasting, jobs) < 1:
            raise ChessLogicError("`lasting` and `jobs` are at least 1")
        accelerator(context_of(job.recipe), job.query, job.either_colour)  # A bad query fails at once.
        if job.letters:
            translation(job.letters)
        self._files = [named_source(file) for file in files]
        names = (file for file in self._files if isinstance(file, str) and file != "-")
        self.size = sum(map(os.path.getsize, names))
        """In bytes, of the files that have one."""
        self._job, self._scheduler = job._replace(size=self.size), scheduler
        self._jobs = jobs if process.can_start() else 1
        self.games = self.plies = self.matched = self.skipped = self.notices = 0
        self.read = 0
        """The games with the wanted tags that could be read, at least in part."""
        self.may_fork = False
        """Only a program that knows its own threads can allow it."""
        self.on_warning: Callable[[str], None] = lambda text: warnings.warn(text, stacklevel=2)
        self.on_progress: Callable[[int], None] = lambda bytes_read: None

    def matches(self, on_skip: Callable[[Skipped], None] | None = None) -> Generator[Match, None, None]:
        """Without `on_skip`, a skipped game is a warning."""
        on_skip = on_skip or (lambda skipped: warnings.warn(str(skipped), stacklevel=3))
        games_in_file = earlier_bytes = bytes_read = 0
        with closing(self._results()) as results:
            for result in results:
                if result.begins_file:
                    games_in_file, earlier_bytes = 0, earlier_bytes + bytes_read
                for item in result.found:
                    if isinstance(item, Notice):
                        self._pass_on(item)
                    elif isinstance(item, Skipped):
                        self.skipped += 1
                        on_skip(item._replace(game=games_in_file + item.game))
                    else:
                        self.matched += 1
                        yield item._replace(game=games_in_file + item.game)
                games_in_file, bytes_read = games_in_file + result.games, result.bytes_read
                self.matched += result.counted
                self.games += result.games
                self.plies += result.plies
                self.read += result.read
                self.on_progress(earlier_bytes + bytes_read)

    def _pass_on(self, notice: Notice) -> None:
        self.notices += 1
        if self.notices <= _MOST_NOTICES:
            self.on_warning(str(notice))
        elif self.notices == _MOST_NOTICES + 1:
            self.on_warning("more is read past; from here on, only skipped games are reported")

    def _results(self) -> Generator[ChunkResult, None, None]:
        scale = _CLUSTER_SCALE if self._scheduler and self.size > _LARGE_BYTES else 1
        stream = chain.from_iterable(chunks(file, scale=scale) for file in self._files)
        first = list(islice(stream, _CHUNKS_FOR_A_POOL))
        search = partial(search_chunk, self._job)
        if not self._scheduler and (self._jobs == 1 or len(first) < _CHUNKS_FOR_A_POOL):
            yield from map(search, chain(first, stream))
            return
        forks, done = 0, []
        if self.may_fork and self.size > _LARGE_BYTES and process.CAN_FORK and not self._scheduler:
            # What the first chunk loads and compiles, the workers then have.
            forks, done = self.size // _BYTES_FOR_A_FORK, [search(first.pop(0))]
        with closing(workers_for(self._jobs, self._scheduler, self.on_warning, forks)) as workers:
            yield from done
            try:
                yield from workers.results(partial(search, chunk) for chunk in chain(first, stream))
            except process.WorkerError as error:
                raise process.WorkerError(f"{error.message}; try again with fewer --jobs") from None

    def lines(self, match: Match, form: str) -> list[str]:
        """The latest match as text."""
        heading = [TABLE_HEADING] * (form == "table" and self.matched == 1)
        return [] if form == "count" else heading + match_lines(match, form)

    def require_games(self, place: str) -> None:
        """That no game has the wanted tags is an answer, unless something could not be read."""
        if not self.read and self.skipped:
            raise ChessLogicError(f"no game or position in {place} could be searched")
        if not self.read and not self.games:
            raise ChessLogicError(f"there is no game or position in {place}")

    def summary(self) -> str:
        skipped = f"; {self.skipped:,} skipped, from where each could not be read" * bool(self.skipped)
        return f"{self.matched:,} of {self.games:,} games match ({self.plies:,} plies){skipped}"
