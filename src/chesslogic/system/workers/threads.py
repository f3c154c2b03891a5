"""Running work on threads, so that the caller stays free for Ctrl-C and the clock."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeVar

from chesslogic.system import cancellation

T = TypeVar("T")
R = TypeVar("R")
_CHECK_SECONDS = 0.02
_BATCH_SECONDS = 0.005
"""Results gather for this long before one is waited for, since waking for each would slow short jobs."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def wait_for(queue: SimpleQueue[T], check: Callable[[], None] = lambda: None) -> T:
    """The next item, as soon as it comes. Until then, `check` or a cancellation can end the wait by raising."""
    while True:
        cancellation.check()
        check()
        with suppress(Empty):
            return queue.get(timeout=_CHECK_SECONDS)


def spread(
    work: Callable[[T], R],
    items: Sequence[T],
    jobs: int,
    halt: Callable[[], None],
    check: Callable[[], None] = lambda: None,
) -> Iterator[R]:
    """The results, in order. Once the caller has given up, it raises TimeoutError.

    While it waits, it calls `check` now and then.
    If it ends early for any reason, `halt` must make the work that is under way return. Plain threads serve,
    since importing `concurrent.futures` takes as long as a short count does.
    """
    waiting, results, awaited = deque(enumerate(items)), dict[int, R](), -1
    news, ending = SimpleQueue[BaseException | None](), threading.Event()

    def run() -> None:
        try:
            while True:
                try:
                    at, item = waiting.popleft()
                except IndexError:
                    return
                results[at] = work(item)
                if at == awaited:
                    news.put(None)
        except BaseException as error:
            news.put(error)
        finally:
            ending.set()

    threads = [threading.Thread(target=run, daemon=True) for _ in range(min(max(1, jobs), len(items)))]
    try:
        for thread in threads:
            thread.start()
        for at in range(len(items)):
            if at not in results:
                cancellation.check()
                check()
                ending.wait(_BATCH_SECONDS)
            awaited = at
            while at not in results:
                if error := wait_for(news, check):
                    raise error
            yield results.pop(at)
    except BaseException:
        waiting.clear()
        halt()
        raise
    finally:
        for thread in threads:
            if thread.ident:
                thread.join()
