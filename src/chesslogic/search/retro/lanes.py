"""The captures that pieces need to get past each other, where they leave their files only by capturing.

A *lane piece* is the one kind that promotes, if its ways show that it goes straight up its file, jumps nothing,
steps one file aside to capture, and promotes only at the far end. The two that begin on a file can't pass unless one
of them captures or is captured. The count leaves out the order of the captures, so it never asks for too many.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from chesslogic.model.board import mask_of
from chesslogic.search.retro.journeys import CAPTURE, Journeys

_MOST_TRIES = 300_000
Sides = tuple[int, int]


class Lane(NamedTuple):
    counts: Sides
    is_opposed: bool
    """Whether a white one is below a black one, as they began."""


def lane_kind(journeys: Journeys) -> int:
    """0 if the rules have no lane piece."""
    ruleset, start = journeys.index.ruleset, journeys.start
    board, files = ruleset.board, ruleset.board.files
    nodes = {node for side in journeys.homes for home in side for node in journeys.costs(home, 0, True)}
    kinds = {code >> 1 for code, _ in nodes if journeys.promotes(code)}
    if len(kinds) != 1 or board.is_wrapped:
        return 0
    (kind,) = kinds
    columns = ([code & 1 for code in start.cells[file::files] if code >> 1 == kind] for file in range(files))
    if any(column != [0, 1] for column in columns):
        return 0
    for code, origin in (node for node in nodes if node[0] >> 1 == kind):
        forward = -files if code & 1 else files
        for new, target, clear, cost in journeys.steps(code, origin):
            passed = range(origin + forward, target, forward)
            is_straight = target in range(origin + forward, -1 if code & 1 else board.size, forward)
            is_quiet = is_straight and not mask_of(passed) & ~clear and cost < CAPTURE
            is_aside = cost > CAPTURE and abs(target % files - origin % files) == 1
            if not (is_quiet or is_aside) or (new != code and 0 <= target + forward < board.size):
                return 0
    return kind if journeys.index.captures_on_target_file(kind) else 0


def lanes_of(cells: tuple[int, ...], kind: int, files: int) -> tuple[Lane, ...]:
    columns = ([code & 1 for code in cells[file::files] if code >> 1 == kind] for file in range(files))
    return tuple(
        Lane((column.count(0), column.count(1)), 0 in column and 1 in column[column.index(0) :])
        for column in columns
    )


@lru_cache(maxsize=20_000)
def may_have_passed(lanes: tuple[Lane, ...], captures: Sides, losses: Sides) -> bool:
    """Whether the lanes can have come about, if each side made at most so many captures and lost so many from them.

    A lane piece that is neither lost nor still in a lane has promoted. Where it takes too long to tell, it is True.
    """
    tries = 0

    def crossings(spare: int, is_last: bool) -> list[Sides]:
        """One side's captures over the edge of a file: to the right, and to the left."""
        most = 0 if is_last else spare
        return sorted(((a, b) for a in range(most + 1) for b in range(most + 1 - a)), key=sum)

    def fates(
        file: int, side: int, behind: Sides, spare: int, losable: int
    ) -> Iterator[tuple[Sides, int, int, bool]]:
        """The captures over the next edge; how many enter the file, and are lost on it; whether any leaves or is."""
        for ahead in crossings(spare, file == len(lanes) - 1):
            entering, leaving = behind[0] + ahead[1], behind[1] + ahead[0]
            for lost in range(min(losable, 1 + entering - leaving - lanes[file].counts[side]) + 1):
                yield ahead, entering, lost, leaving + lost > 0

    @cache
    def fits(file: int, white: Sides, black: Sides, spare: Sides, losable: Sides) -> bool:
        nonlocal tries
        if file == len(lanes):
            return True
        both = product(
            fates(file, 0, white, spare[0], losable[0]), fates(file, 1, black, spare[1], losable[1])
        )
        for (w_ahead, w_in, w_lost, w_gone), (b_ahead, b_in, b_lost, b_gone) in both:
            if (tries := tries + 1) > _MOST_TRIES:
                return True
            # A piece that is lost to no lane piece's capture is lost to another's.
            left = (
                spare[0] - sum(w_ahead) - max(0, b_lost - w_in),
                spare[1] - sum(b_ahead) - max(0, w_lost - b_in),
            )
            if min(left) >= 0 and (w_gone or b_gone or lanes[file].is_opposed):
                if fits(file + 1, w_ahead, b_ahead, left, (losable[0] - w_lost, losable[1] - b_lost)):
                    return True
        return False

    return fits(0, (0, 0), (0, 0), captures, losses)
