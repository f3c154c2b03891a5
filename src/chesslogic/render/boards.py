"""A game's one or two boards, laid out for a picture, and what each of them shows."""

import math
from typing import NamedTuple

from chesslogic.explain.diagrams import Diagram, Sign
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.board import FILE_LETTERS, Board
from chesslogic.model.layout import file_letters, lines_of_cells, rank_begun, shade
from chesslogic.model.setup import Setup

SHADES = ("#c9a77c", "#efdcb8", "#dcc29a")
TITLES = ("first board", "second board")
HEXAGON_HEIGHT = 2 / math.sqrt(3)
"""That of hexagons whose files are one unit apart."""
_GAP = 0.75


class Point(NamedTuple):
    square: int
    board: int
    x: float
    y: float
    shade: int


class Label(NamedTuple):
    text: str
    x: float
    y: float


class BoardLayout(NamedTuple):
    """In units of one file's width, from the top left of the cells. Places and labels are given by their centres."""

    width: float
    height: float
    lines: list[list[Point]]
    labels: list[Label]
    boards: list[tuple[float, float]]
    """Each one's left and right."""


def layout_of(ruleset: CheckedRules, flipped: bool = False) -> BoardLayout:
    board, lines = ruleset.board, lines_of_cells(ruleset.board)
    tall, rim = (HEXAGON_HEIGHT, 1 / 6) if board.is_hexagonal else (1, 0)
    step, wide = tall / (1 + board.is_hexagonal), board.files + 2 * rim
    lefts = [at * (wide + _GAP) for at in range(2 if ruleset.second_board else 1)]

    def place(square: int, which: int, level: int) -> Point:
        column = board.files - 1 - square % board.files if flipped else square % board.files
        x, y = lefts[which] + rim + column + 0.5, level * step + tall / 2
        return Point(square, which, x, y, shade(board, square))

    placed: list[list[Point]] = []
    labels, lowest = list[Label](), dict[tuple[int, int], Point]()
    for level, line in enumerate(lines[::-1] if flipped else lines):
        placed.append([])
        for which in range(len(lefts)):
            places = [place(square, which, level) for square in (line[::-1] if flipped else line)]
            placed[-1] += places
            lowest |= {(which, each.square % board.files): each for each in places}
            if rank := rank_begun(board, line):
                labels += _rank_labels(rank, places, board.is_hexagonal, flipped)
    letters = file_letters(board)
    labels += [Label(letters[file], each.x, each.y + tall / 2 + 0.22) for (_, file), each in lowest.items()]
    height = (len(lines) - 1) * step + tall
    return BoardLayout(lefts[-1] + wide, height, placed, labels, [(left, left + wide) for left in lefts])


def _rank_labels(rank: str, places: list[Point], is_bent: bool, flipped: bool) -> list[Label]:
    """A bent rank is numbered at both ends, in line with each half."""
    if not is_bent:
        return [Label(rank, places[0].x - 0.75, places[0].y)]
    y = places[0].y + (0.42 if flipped else -0.42)
    return [Label(rank, places[0].x - 0.72, y), Label(rank, places[-1].x + 0.72, y)]


def usi_labels(board: Board, layout: BoardLayout) -> list[Label]:
    """Along the top and the right, as on a shogi board: files by number and ranks by letter, from White's far right."""
    top, right = layout.lines[0], [line[-1] for line in layout.lines]
    files = [Label(str(board.files - each.square % board.files), each.x, -0.22) for each in top]
    letters = FILE_LETTERS[: board.ranks][::-1]
    return files + [Label(letters[each.square // board.files], each.x + 0.7, each.y) for each in right]


def on_second(ruleset: CheckedRules, setup: Setup) -> int:
    """The squares whose pieces stand on the second board."""
    return setup.attributes[ruleset.second_board.plane] if ruleset.second_board and setup.attributes else 0


def on_one_board(ruleset: CheckedRules, setup: Setup) -> Setup:
    """Without the attribute that a drawing shows by where a piece stands."""
    if not ruleset.second_board:
        return setup
    planes = (0 if at == ruleset.second_board.plane else mask for at, mask in enumerate(setup.attributes))
    return setup._replace(attributes=tuple(planes))


class Shown(NamedTuple):
    """One board's part of a diagram."""

    squares: int
    """Those whose contents it shows."""
    signs: dict[int, Sign]


def shown_on(ruleset: CheckedRules, diagram: Diagram) -> list[Shown]:
    """A sign goes with its square's piece. Otherwise it is on the board of the piece that moves or attacks."""
    if not ruleset.second_board:
        return [Shown(-1, diagram.signs)]
    setup, second = diagram.setup, on_second(ruleset, diagram.setup)
    first = sum(1 << square for square, code in enumerate(setup.cells) if code) & ~second
    subject = next((square for square, sign in diagram.signs.items() if sign is Sign.SUBJECT), None)
    shown = []
    for which, (own, other) in enumerate(((first, second), (second, first))):
        free = diagram.attacked_on[which] if subject is None else -(own >> subject & 1)
        squares = own | free & ~other
        shown.append(Shown(~other, {s: sign for s, sign in diagram.signs.items() if squares >> s & 1}))
    return shown


def joins(ruleset: CheckedRules) -> list[str]:
    """The wrapped edges, in words."""
    board, letters = ruleset.board, file_letters(ruleset.board)
    edges = (f"files {letters[0]} and {letters[-1]}", f"ranks 1 and {board.ranks}")
    return [f"{edge} are joined" for edge, wraps in zip(edges, board.wraps, strict=True) if wraps]
