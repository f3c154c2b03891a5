"""Composing in shares, which give the same settings in the same order whichever workers do them."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import islice, tee
from random import Random
from typing import NamedTuple, TypeVar

from chesslogic.model.board import bits, mask_of
from chesslogic.model.errors import TimeLimitError
from chesslogic.model.setup import Setup
from chesslogic.search.composing.composer import Composer, Request, composer_for
from chesslogic.solver.placement import Group
from chesslogic.system import cancellation
from chesslogic.system.workers.cluster import Cluster
from chesslogic.system.workers.pool import Pool

T = TypeVar("T")
_BRIEF_PLIES, _GROUPS_A_TASK, _SQUARES_A_PART = 3, 16, 8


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
    """None says that the time is up. The caller's own work, between settings, is not to be cancelled."""
    settings = task.run(composer)
    try:
        while True:
            with cancellation.until(lambda: time.time() > deadline):
                cancellation.check()
                setting = next(settings, None)
            if setting is None:
                return
            yield setting
    except TimeoutError:
        yield None


def _in_worker(request: Request, deadline: float, task: Task) -> list[Setting | None]:
    return list(_until(deadline, task, composer_for(request)))


def settings_of(
    composer: Composer,
    tasks: Iterable[Task],
    workers: Callable[[], Pool | Cluster] | None,
    deadline: float,
    report: Callable[[float], None],
) -> Iterator[Setting]:
    """Each once. `report` gets the weight of the tasks that are done, and `deadline` is by the wall clock."""
    tasks, submitted = tee(tasks)
    seen, done = set[Setting](), 0.0

    def results() -> Generator[Iterable[Setting | None], None, None]:
        if workers is None:
            yield from (_until(deadline, task, composer) for task in submitted)
        else:
            with closing(workers()) as shared:
                yield from shared.results(
                    partial(_in_worker, composer.request, deadline, task) for task in submitted
                )

    with closing(results()) as found:
        for task, settings in zip(tasks, found, strict=True):
            for setting in settings:
                if setting is None:
                    raise TimeLimitError("the time limit ended the search before it was complete")
                if setting not in seen:
                    seen.add(setting)
                    yield setting
            report(done := done + task.weight)
