"""The sound settings that are made by adding pieces.

They are all found by a sweep over every placement. Where that is long, random walks come first. A setting that has a
solution, sound or not, is far likelier than others to have neighbours that do, so a walk moves one piece at a time
among such settings.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from math import factorial, prod
from random import Random

from chesslogic.model.setup import Setup
from chesslogic.search.composing.composer import Composer
from chesslogic.search.composing.tasks import Setting, Task, batched, parts
from chesslogic.solver.placement import Group

_FEWEST_GROUPS_TO_WALK = 1000
_LONGEST_WALK, _WALKS_SHARE = 2000, 4
"""A walk tries at most so many groups, and all walks together one in so many of the sweep's."""
_PATIENCE = 300
"""The steps after which a walk that has found nothing starts afresh, beyond those that its start took."""


def addition_tasks(composer: Composer, seed: int) -> tuple[Iterator[Task], float]:
    """The tasks in order, and about how many groups they will try."""
    placer, counts, rng = composer.placements.placer, composer.placements.counts, Random(seed)
    room, total = composer.request.base.cells.count(0), counts.total()
    groups = (
        prod(range(room - total + 2, room + 1))
        * max(counts.values())
        // prod(map(factorial, counts.values()))
    )
    walked = groups // _WALKS_SHARE if groups >= _FEWEST_GROUPS_TO_WALK else 0
    steps = max(1, min(_LONGEST_WALK, groups // 100))

    def tasks() -> Iterator[Task]:
        for _ in range(walked // steps):
            yield Task(partial(_walk, rng.getrandbits(64), steps), steps)
        shares = (part for group in placer.groups(rng) for part in parts(composer, group, rng))
        for batch in batched(composer, shares):
            weight = sum(group.squares.bit_count() for group in batch) / (room - total + 1)
            yield Task(partial(_sweep, rng.getrandbits(64), batch), weight)

    return tasks(), groups + walked


def _sweep(seed: int, groups: Sequence[Group], composer: Composer) -> Iterator[Setting]:
    rng = Random(seed)
    for group in groups:
        found = [setup for _, setup in composer.sound_settings(group)]
        yield from map(Setting, filter(composer.is_wanted, rng.sample(found, len(found))))


def _walk(seed: int, steps: int, composer: Composer) -> Iterator[Setting]:
    """The harder a start was to find, the longer it is kept. What it gives differs in most of its pieces."""
    rng, placer, wanted = Random(seed), composer.placements.placer, composer.request.solutions
    placed: list[tuple[int, int]] = []
    given: list[set[tuple[int, int]]] = []
    cost = age = 0
    for _ in range(steps):
        if age > cost + _PATIENCE * (not given):
            placed, given, cost, age = [], [], 0, 0
        if placed:
            _, code = placed.pop(rng.randrange(len(placed)))
            group, age = placer.beside(placed, code), age + 1
        else:
            group, cost = placer.sample(rng), cost + 1
        counts = composer.counts(group) if group.squares else {}
        solvable = [square for square, count in counts.items() if count]
        rng.shuffle(solvable)
        placed = [*group.placed, (solvable[0], group.code)] if solvable else []
        for square in (square for square in solvable if counts[square] == wanted):
            pieces = {*group.placed, (square, group.code)}
            if all(3 * len(pieces & other) <= len(pieces) for other in given):
                setup: Setup = composer.setting(group, square)
                if composer.is_wanted(setup):
                    given.append(pieces)
                    yield Setting(setup)
