"""Searching files of games, a chunk to a task, with results in file order."""

import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice

from chesslogic.databases.chunks import Chunk, chunks
from chesslogic.databases.games import search_chunk
from chesslogic.databases.records import ChunkResult, Job, Match, Skipped
from chesslogic.databases.replay import matcher
from chesslogic.model.errors import ChessLogicError
from chesslogic.model.files import is_file
from chesslogic.notation.context import context_of
from chesslogic.notation.letters import translation

_CHUNKS_FOR_A_POOL = 3
_AHEAD_PER_WORKER = 4


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Search:
    """Iterate once for the matches and the skipped games. The counts grow as it goes."""

    def __init__(self, job: Job, files: Sequence[str], jobs: int, scheduler: str | None = None) -> None:
        matcher(context_of(job.recipe), job.query, job.either_colour)  # A bad query fails before any work.
        if job.letters:
            translation(job.letters)
        for name in files:
            if name != "-" and not is_file(name):
                raise ChessLogicError(
                    f"{name} is a folder; name its files"
                    if os.path.isdir(name)
                    else f"there is no file {name}"
                )
        self._job, self._files, self._jobs, self._scheduler = job, files, jobs, scheduler
        self.games = self.plies = self.matched = self.skipped = 0
        self.on_progress: Callable[[int], None] = lambda bytes_read: None

    def __iter__(self) -> Generator[Match | Skipped, None, None]:
        earlier_games = earlier_bytes = bytes_read = 0
        for chunk, result in self._results():
            if chunk.line == 1:
                earlier_games, earlier_bytes = self.games, earlier_bytes + bytes_read
            for item in result.found:
                self.matched += isinstance(item, Match)
                self.skipped += isinstance(item, Skipped)
                yield item._replace(game=item.game + self.games - earlier_games)
            self.games, self.plies, bytes_read = (
                self.games + result.games,
                self.plies + result.plies,
                chunk.bytes_read,
            )
            self.on_progress(earlier_bytes + bytes_read)

    def _results(self) -> Iterator[tuple[Chunk, ChunkResult]]:
        stream = chain.from_iterable(map(chunks, self._files))
        first = list(islice(stream, _CHUNKS_FOR_A_POOL))
        if not self._scheduler and (self._jobs == 1 or len(first) < _CHUNKS_FOR_A_POOL):
            yield from ((chunk, search_chunk(self._job, chunk)) for chunk in chain(first, stream))
            return
        with _cluster(self._scheduler) if self._scheduler else _pool(self._jobs) as (executor, workers):
            # Only so many chunks are under way, which keeps memory flat.
            waiting: deque[tuple[Chunk, Future[ChunkResult]]] = deque()
            for chunk in chain(first, stream):
                waiting.append((chunk._replace(text=""), executor.submit(search_chunk, self._job, chunk)))
                if len(waiting) > _AHEAD_PER_WORKER * workers:
                    done, future = waiting.popleft()
                    yield done, future.result()
            yield from ((done, future.result()) for done, future in waiting)


@contextmanager
def _pool(jobs: int) -> Iterator[tuple[Executor, int]]:
    pool = ProcessPoolExecutor(jobs, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        yield pool, jobs
    except BrokenExecutor:
        raise ChessLogicError("a worker process died; try again with --jobs 1") from None
    except BaseException:
        for process in list(pool._processes.values()):  # There is no public way before Python 3.14.
            process.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError:
        raise ChessLogicError(
            "--scheduler needs Dask: install chesslogic with its extra, chesslogic[cluster]"
        ) from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as cause:
        raise ChessLogicError(f"can't reach a Dask scheduler at {address}: {cause}") from None
    with client:
        yield client.get_executor(pure=False), max(1, sum(client.nthreads().values()))
