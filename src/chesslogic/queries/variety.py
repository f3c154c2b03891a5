"""Putting off the positions that are too like earlier ones."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from chesslogic.model.board import Board
from chesslogic.model.errors import TimeLimitError
from chesslogic.model.setup import Setup

T = TypeVar("T")
_MOST_WAITING = 2000
"""With so many put off, there is little else to come."""


def varied(found: Iterable[T], board: Board, base: Setup, setup_of: Callable[[T], Setup]) -> Iterator[T]:
    """All of them, each made by adding pieces to `base`.

    One waits if it is an earlier one turned, reflected or shifted, or that with one of several pieces moved.
    """
    known, waiting = set[Hashable](), list[T]()
    try:
        for each in found:
            likenesses = set(_likenesses(board, base, setup_of(each)))
            if known.isdisjoint(likenesses):
                known |= likenesses
                yield each
            else:
                waiting.append(each)
                if len(waiting) > _MOST_WAITING:
                    yield waiting.pop(0)
    except TimeLimitError:
        yield from waiting
        raise
    yield from waiting


def _likenesses(board: Board, base: Setup, setup: Setup) -> Iterator[Hashable]:
    squares = [square for square, code in enumerate(setup.cells) if code]
    pieces = [(*divmod(square, board.files), setup.cells[square]) for square in squares]
    images = [pieces, [(board.ranks - 1 - y, x, code) for y, x, code in pieces]]
    images += [[(y, board.files - 1 - x, code) for y, x, code in image] for image in images]
    if board.files == board.ranks:
        images += [[(x, y, code) for y, x, code in image] for image in images]
    yield "shape", min(map(_shape, images))
    added = [at for at, square in enumerate(squares) if not base.cells[square]]
    for at in added if added[1:] else ():
        yield min(tuple(sorted(image[:at] + image[at + 1 :])) for image in images)


def _shape(pieces: list[tuple[int, int, int]]) -> tuple[tuple[int, ...], ...]:
    top, left, _ = min(pieces)
    return tuple(sorted((y - top, x - left, code) for y, x, code in pieces))
