"""Sharing jobs among several workers, and the pool of those on this machine."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from chesslogic.system.workers.process import Fork, Worker, WorkerError

R = TypeVar("R")
AHEAD_PER_WORKER = 4


def in_order(waits: Iterable[Callable[[], R]], size: Callable[[], int], ahead: int) -> Iterator[R]:
    """The results of jobs that start as `waits` is read. To save memory, each worker has so many `ahead`."""
    started = deque[Callable[[], R]]()
    for wait in waits:
        started.append(wait)
        if len(started) > ahead * size():
            yield started.popleft()()
    while started:
        yield started.popleft()()


class Pool:
    """Up to `size` workers. Each starts when there is first work for it, unless it is one of the `forks`.

    With a module to `preload`, one starts at once, and any that was stopped is replaced at once.
    """

    def __init__(self, size: int, forks: int = 0, preload: str = "") -> None:
        self._size, self._preload = size, preload
        self._threads, self._lock, self._is_closed = ThreadPoolExecutor(size), threading.Lock(), False
        forked: list[Fork] = []
        with suppress(OSError):  # Then they are started in the other way, which says what is wrong.
            for _ in range(min(size, forks)):
                forked.append(Fork(forked))
        self._idle = [Worker(fork=each) for each in forked] or ([Worker(preload)] if preload else [])
        self._busy: set[Worker] = set()

    def results(self, jobs: Iterable[Callable[[], R]], ahead: int = AHEAD_PER_WORKER) -> Iterator[R]:
        """In the order of the jobs."""
        return in_order((self.submit(job).result for job in jobs), lambda: self._size, ahead)

    def submit(self, job: Callable[[], R], **options: Any) -> Future[R]:
        """The options are those of `Worker.run`."""
        return self._threads.submit(self._run, job, options)

    def _run(self, job: Callable[[], R], options: dict[str, Any]) -> R:
        with self._lock:
            if self._is_closed:
                raise WorkerError("the workers have been stopped")
            while self._idle and not self._idle[-1].is_alive:
                self._idle.pop().close()
            # The worker that ran last is the likeliest to have the rules loaded.
            worker = self._idle.pop() if self._idle else Worker(self._preload)
            self._busy.add(worker)
        try:
            return worker.run(job, **options)
        finally:
            with self._lock:
                self._busy.remove(worker)
                self._idle.append(worker)
                if self._preload and not worker.is_alive and not self._is_closed:
                    self._idle.insert(0, Worker(self._preload))

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for worker in (*self._busy, *self._idle):
                worker.kill()
        self._threads.shutdown(cancel_futures=True)
        while self._idle:
            self._idle.pop().close()
