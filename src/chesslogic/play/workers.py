"""Running work on threads, so that the caller stays free for Ctrl-C and the clock."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def spread(
    work: Callable[[T], R],
    items: Sequence[T],
    jobs: int,
    halt: Callable[[], None],
    deadline: float | None = None,
) -> Iterator[tuple[T, R]]:
    """Each item with its result, in order. Past the deadline it raises TimeoutError.

    If it ends early for any reason, `halt` must make the work that is under way return.
    """
    pool, finished = ThreadPoolExecutor(jobs), False
    try:
        futures = [pool.submit(work, item) for item in items]
        for at, (item, future) in enumerate(zip(items, futures, strict=True)):
            while not future.done():
                if deadline is not None and time.monotonic() > deadline:
                    raise TimeoutError
                wait(futures[at:], timeout=0.05)  # For all of them, since waking for each slows short jobs.
            yield item, future.result()
        finished = True
    finally:
        if not finished:
            halt()
        pool.shutdown(cancel_futures=True)
