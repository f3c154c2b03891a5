"""Squares, and how each side sees them. A square is an index; a set of squares is a bit mask."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import compress
from typing import Any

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


FAR = 1_000_000
"""Where both edges wrap, (0, 0) is a square, so `nowhere` lies out here. Pairs wrap up to half as far."""
_HEXAGON_LETTERS = FILE_LETTERS.replace("j", "")


class _WrappedIndex(dict[Pair, int]):
    """The squares by their pairs, and by the images of those beyond a wrapped edge."""

    def __init__(self, index: dict[Pair, int], periods: Pair) -> None:
        super().__init__(index)
        self.periods = periods

    def _home(self, pair: Pair) -> Pair:
        (x, y), (files, ranks) = pair, self.periods
        if max(abs(x), abs(y)) > FAR // 2:
            return pair
        return (x - 1) % files + 1 if files else x, (y - 1) % ranks + 1 if ranks else y

    def __contains__(self, pair: Any) -> bool:
        return super().__contains__(self._home(pair))

    def __getitem__(self, pair: Pair) -> int:
        return super().__getitem__(self._home(pair))

    def get(self, pair: Pair, default: Any = None) -> Any:
        return super().get(self._home(pair), default)


class View:
    """The pairs `(file, rank)` by which one side knows the squares."""

    def __init__(self, side: int, board: "Board", pairs: list[Pair]) -> None:
        self.side, self.nowhere, self._periods = side, board.nowhere, board.periods
        self.pairs = tuple(pairs)
        self.index = {pairs[square]: square for square in board.cells}
        self.squares = tuple(sorted(self.index, key=lambda pair: pair[::-1]))
        if board.is_wrapped:
            self.index = _WrappedIndex(self.index, board.periods)
        # On a cylinder, a line of knight's steps goes twice as far around as it goes along.
        self._spans = [
            max(own, other if all(board.wraps) else 2 * other - 1) - 1
            for own, other in ((board.files, board.ranks), (board.ranks, board.files))
        ]
        self._sides = (board.files, board.ranks)

    def pair(self, square: int) -> Pair:
        return self.nowhere if square == NOWHERE else self.pairs[square]

    def mask(self, pairs: Iterable[Pair]) -> int:
        """Of those pairs that are squares."""
        return mask_of(self.index[pair] for pair in pairs if pair in self.index)

    def around(self, centre: Pair) -> tuple[Pair, ...]:
        """Where the other end of a move may lie: on any square or, across a wrapped edge, on an image of one."""
        if not any(self._periods) or centre not in self.index:
            return self.squares
        files, ranks = (
            range(at - span, at + span + 1) if period else range(1, side + 1)
            for at, span, period, side in zip(centre, self._spans, self._periods, self._sides, strict=True)
        )
        return tuple((file, rank) for rank in ranks for file in files)

    def nearest(self, square: int, centre: Pair) -> Pair:
        """The image of a square that is closest to a pair."""
        x, y = (
            near + (at - near + period // 2) % period - period // 2 if period and centre in self.index else at
            for at, near, period in zip(self.pairs[square], centre, self._periods, strict=True)
        )
        return x, y


class Board:
    """The size and shape of the board. Black sees it mirrored or, if `turned`, through a half turn.

    `wraps` says whether the files, and the ranks, go round. A hexagon lies on skewed axes, so that two corners
    of its rectangle are missing: those squares keep their numbers, but are not among the `cells`.
    """

    def __init__(
        self,
        files: int,
        ranks: int,
        turned: bool = False,
        wraps: tuple[bool, bool] = (False, False),
        is_hexagonal: bool = False,
    ) -> None:
        self.files, self.ranks, self.turned = files, ranks, turned or is_hexagonal
        self.wraps, self.is_wrapped, self.is_hexagonal = wraps, any(wraps), is_hexagonal
        self.shape = (files, ranks, self.turned, wraps, is_hexagonal)
        """All that it is made from."""
        self.periods = (files * wraps[0], ranks * wraps[1])
        self.nowhere = (-FAR, -FAR) if all(wraps) else (0, 0)
        self.size = files * ranks
        pairs = [(file, rank) for rank in range(1, ranks + 1) for file in range(1, files + 1)]
        is_cell = (not is_hexagonal or abs(file - rank) <= files // 2 for file, rank in pairs)
        self.cells = tuple(compress(range(self.size), is_cell))
        self.everywhere = mask_of(self.cells)
        self.views = (View(WHITE, self, pairs), View(BLACK, self, [self.seen_by(BLACK, p) for p in pairs]))
        names = {square: self._name(*pairs[square]) for square in self.cells}
        self.names = tuple(names.get(square, "") for square in range(self.size))
        self.by_name = {name: square for square, name in names.items()}
        self.names_in = lru_cache(maxsize=4096)(self._names_in)

    def __reduce__(self) -> tuple[Any, ...]:
        return Board, self.shape

    def _name(self, file: int, rank: int) -> str:
        """A hexagon's files leave out j, and each counts its cells from White's end."""
        if self.is_hexagonal:
            return f"{_HEXAGON_LETTERS[file - 1]}{rank - max(0, file - self.files // 2 - 1)}"
        return f"{FILE_LETTERS[file - 1]}{rank}"

    def pair_named(self, letter: str, number: int) -> Pair:
        """White's pair for a name, which need not be on the board."""
        if not self.is_hexagonal:
            return FILE_LETTERS.index(letter) + 1, number
        square = self.by_name.get(f"{letter}{number}")
        return self.nowhere if square is None else self.views[WHITE].pairs[square]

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

    def rows(self) -> list[list[int]]:
        """The squares of each rank, as their names have it, from the top. A hexagon's ranks bend in the middle."""
        return self._rows

    @cached_property
    def _rows(self) -> list[list[int]]:
        rows: list[list[int]] = [[] for _ in range(self.ranks)]
        for square in sorted(self.cells, key=lambda square: square % self.files):
            rows[-int(self.names[square][1:])].append(square)
        return rows
