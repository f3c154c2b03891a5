"""Composing in shares, which give the same settings in the same order whichever workers do them."""

import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice, tee
from random import Random
from typing import NamedTuple, TypeVar

from chesslogic.model.board import bits, mask_of
from chesslogic.model.errors import TimeLimitError
from chesslogic.model.setup import Setup
from chesslogic.search.composing.composer import Composer, Request
from chesslogic.solver.placement import Group
from chesslogic.system.cancellation import INCOMPLETE, timed
from chesslogic.system.workers.cluster import Cluster
from chesslogic.system.workers.pool import Pool

T = TypeVar("T")
_BRIEF_PLIES, _GROUPS_A_TASK, _SQUARES_A_PART = 3, 16, 8
_GRACE_SECONDS = 1.0
"""How long after the deadline the workers have to send what they found."""
_thread = threading.local()


class Setting(NamedTuple):
    setup: Setup
    change: str = ""
    """The twin that makes it from the diagram, unless pieces were simply added."""


class Task(NamedTuple):
    run: Callable[[Composer], Iterator[Setting]]
    weight: float


def parts(composer: Composer, group: Group, rng: Random) -> Iterator[Group]:
    """A deep search takes a few squares at a time, so that even one piece's are shared and reported as they come."""
    squares = rng.sample(list(bits(group.squares)), group.squares.bit_count())
    size = _SQUARES_A_PART if composer.counter.plan.first.plies > _BRIEF_PLIES + 1 else len(squares) or 1
    return (group._replace(squares=mask_of(squares[at : at + size])) for at in range(0, len(squares), size))


def batched(composer: Composer, items: Iterable[T]) -> Iterator[list[T]]:
    size, rest = _GROUPS_A_TASK if composer.counter.plan.first.plies <= _BRIEF_PLIES else 1, iter(items)
    return iter(lambda: list(islice(rest, size)), [])


def _until(deadline: float, task: Task, composer: Composer) -> Iterator[Setting | None]:
    """None says that the time is up, so that a worker can send what it found before."""
    try:
        yield from timed(deadline, task.run(composer))
    except TimeLimitError:
        yield None


def _in_worker(request: Request, deadline: float, task: Task) -> list[Setting | None]:
    """A thread's next task is likely of the same request. A Dask worker has several, which can't share a composer."""
    composer = getattr(_thread, "composer", None)
    if composer is None or composer.request != request:
        composer = _thread.composer = Composer(request)
    return list(_until(deadline, task, composer))


def settings_of(
    composer: Composer,
    tasks: Iterable[Task],
    workers: Callable[[], Pool | Cluster] | None,
    deadline: float,
    report: Callable[[float], None],
) -> Iterator[Setting]:
    """Each once. `report` gets the weight of the tasks that are done, and `deadline` is by the wall clock."""
    tasks, submitted = tee(timed(deadline + _GRACE_SECONDS, tasks))
    seen, done = set[Setup](), 0.0

    def results() -> Generator[Iterable[Setting | None], None, None]:
        if workers is None:
            yield from (_until(deadline, task, composer) for task in submitted)
        else:
            with closing(workers()) as shared:
                jobs = (partial(_in_worker, composer.request, deadline, task) for task in submitted)
                yield from timed(deadline + _GRACE_SECONDS, shared.results(jobs))

    with closing(results()) as found:
        for task, settings in zip(tasks, found, strict=True):
            for setting in settings:
                if setting is None:
                    raise TimeLimitError(INCOMPLETE)
                if setting.setup not in seen:
                    seen.add(setting.setup)
                    yield setting
            report(done := done + task.weight)
