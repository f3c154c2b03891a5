"""Workers on a Dask cluster."""

import logging
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from chesslogic.model.errors import ChessLogicError
from chesslogic.system import cancellation
from chesslogic.system.workers import process
from chesslogic.system.workers.pool import AHEAD_PER_WORKER, Pool, in_order
from chesslogic.system.workers.process import result_of

R = TypeVar("R")
_TIMEOUT_SECONDS = 2.0


def _portable() -> Callable[[bytes], bytes | str]:
    """An inner function travels by value, so the scheduler can pass it on without having this package.

    It gives a job's last reply, or what is wrong with the worker.
    """
    from importlib import metadata

    ours = metadata.version("chesslogic")

    def run(request: bytes) -> bytes | str:
        try:
            if (theirs := metadata.version("chesslogic")) != ours:
                return f"has chesslogic {theirs}; install version {ours} on every worker"
            from chesslogic.system.workers.process import replies_to
        except ImportError as cause:
            return f"can't import chesslogic ({cause}); install version {ours} on every worker"
        return list(replies_to(request))[-1]

    return run


class Cluster:
    def __init__(self, address: str, warn: Callable[[str], None]) -> None:
        try:
            from distributed import Client
        except ImportError:
            cure = "install chesslogic with its extra, chesslogic[cluster]"
            raise ChessLogicError(f"--scheduler needs Dask: {cure}") from None
        for name in ("distributed", "distributed.client"):  # They log tracebacks of what we report in a line.
            logging.getLogger(name).setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as cause:
            raise ChessLogicError(f"can't reach a Dask scheduler at {address}: {cause}") from None
        self._address, self._warn, self._run = address, warn, _portable()
        self._size = 1
        """How many jobs it can run at once, when last asked."""
        self._is_empty = False
        self._count_workers()

    def results(self, jobs: Iterable[Callable[[], R]], ahead: int = AHEAD_PER_WORKER) -> Iterator[R]:
        """In the order of the jobs."""
        return in_order(map(self._submit, jobs), lambda: self._size, ahead)

    def _submit(self, job: Callable[[], R]) -> Callable[[], R]:
        request = pickle.dumps((job, 0))
        with self._connected():
            return partial(self._result, self._client.submit(self._run, request, pure=False))

    def close(self) -> None:
        self._client.close()

    def _count_workers(self) -> None:
        # Waiting is right: a cluster that scales with its load starts workers only once it has jobs.
        with self._connected():
            threads = sum(self._client.nthreads().values())
        if not threads and not self._is_empty:
            self._warn(f"the Dask cluster at {self._address} has no workers; waiting for one to join")
        self._size, self._is_empty = max(1, threads), not threads

    @contextmanager
    def _connected(self) -> Iterator[None]:
        """A client that has lost its scheduler raises errors of many classes, `Exception` among them."""
        from distributed import KilledWorker

        try:
            yield
        except KilledWorker:
            raise ChessLogicError(f"workers of the Dask cluster at {self._address} keep dying") from None
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError | CancelledError):
                raise
            message = f"the Dask scheduler at {self._address} was lost, or dropped the work"
            raise ChessLogicError(message) from None

    def _result(self, future: Any) -> Any:
        while True:
            with self._connected():
                try:
                    answer: bytes | str = future.result(timeout=_TIMEOUT_SECONDS)
                    break
                except TimeoutError:
                    self._count_workers()
            cancellation.check()
        if self._is_empty:
            self._count_workers()
        if isinstance(answer, str):
            raise ChessLogicError(f"a worker of the Dask cluster at {self._address} {answer}")
        return result_of(*pickle.loads(answer))


def workers_for(
    jobs: int, scheduler: str | None, warn: Callable[[str], None], most_forks: int = sys.maxsize
) -> Pool | Cluster:
    """The cluster at an address, or else so many processes, which are forked where they can be."""
    return Cluster(scheduler, warn) if scheduler else Pool(jobs, most_forks * process.CAN_FORK)
