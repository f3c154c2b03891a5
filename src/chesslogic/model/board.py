"""Squares, and how each side sees them. A square is an index; a set of squares is a bit mask."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from chesslogic.model.errors import PositionError

Pair = tuple[int, int]

WHITE, BLACK = 0, 1
SIDE_NAMES = ("White", "Black")
NOWHERE = -1
FILE_LETTERS = "abcdefghijklmnopqrstuvwxyz"


def bits(mask: int) -> Iterator[int]:
    """The squares of a mask, lowest first."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def mask_of(squares: Iterable[int]) -> int:
    mask = 0
    for square in squares:
        mask |= 1 << square
    return mask


class View:
    """The pairs `(file, rank)` by which one side knows the squares."""

    def __init__(self, side: int, pairs: list[Pair]) -> None:
        self.side = side
        self.pairs = tuple(pairs)
        self.index = {pair: square for square, pair in enumerate(pairs)}
        self.squares = tuple(sorted(pairs, key=lambda pair: pair[::-1]))

    def pair(self, square: int) -> Pair:
        return (0, 0) if square == NOWHERE else self.pairs[square]


class Board:
    """The size of the board. Black sees it mirrored or, if `turned`, through a half turn."""

    def __init__(self, files: int, ranks: int, turned: bool = False) -> None:
        self.files, self.ranks, self.turned = files, ranks, turned
        self.size = files * ranks
        self.everywhere = (1 << self.size) - 1
        pairs = [(file, rank) for rank in range(1, ranks + 1) for file in range(1, files + 1)]
        self.views = tuple(View(side, [self.seen_by(side, p) for p in pairs]) for side in (WHITE, BLACK))
        self.names = tuple(f"{FILE_LETTERS[file - 1]}{rank}" for file, rank in pairs)
        self.by_name = {name: square for square, name in enumerate(self.names)}
        self.names_in = lru_cache(maxsize=4096)(self._names_in)

    def seen_by(self, side: int, pair: Pair) -> Pair:
        """White's pair for a square as `side` sees it, and back again."""
        if side == WHITE:
            return pair
        return (self.files + 1 - pair[0] if self.turned else pair[0], self.ranks + 1 - pair[1])

    def square(self, name: str) -> int:
        square = self.by_name.get(name.strip().lower()) if isinstance(name, str) else None
        if square is None:
            raise PositionError(f"'{name}' is not a square of this board, a1 to {self.names[-1]}")
        return square

    def _names_in(self, mask: int) -> tuple[str, ...]:
        return tuple(sorted(self.names[square] for square in bits(mask)))

    def file_mask(self, file: int) -> int:
        """The squares of a file, counted from 0."""
        return mask_of(range(file, self.size, self.files))

    def rank_mask(self, rank: int) -> int:
        """The squares of a rank, counted from 0."""
        return ((1 << self.files) - 1) << rank * self.files

    def distance(self, a: int, b: int) -> int:
        """The square of the distance between two squares."""
        return (a % self.files - b % self.files) ** 2 + (a // self.files - b // self.files) ** 2

    def rows(self) -> list[range]:
        """The squares as a diagram shows them, top row first."""
        return [range(start, start + self.files) for start in range(self.size - self.files, -1, -self.files)]
