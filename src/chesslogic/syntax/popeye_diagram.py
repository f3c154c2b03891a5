"""The diagram that Popeye prints above a solution."""

import re
from itertools import pairwise, takewhile

from chesslogic.model.board import FILE_LETTERS, Board
from chesslogic.model.errors import PositionError
from chesslogic.model.source import Span
from chesslogic.syntax.problems import ListedPiece
from chesslogic.syntax.tree import Word

_BORDER = re.compile(r"\+(?:---[a-z])+---\+")
_COUNTS = re.compile(r"(\d{1,3}) \+ (\d{1,3})( \+ \d{1,3}n)?$")


def parse_diagram(lines: list[Span], board: Board) -> tuple[list[ListedPiece], list[str]] | None:
    """Its pieces, and the lines of its caption under the stipulation. None where there is no such diagram."""
    borders = [at for at, line in enumerate(lines) if _BORDER.fullmatch(line.text)]
    if len(borders) < 2:
        return None
    if borders[2:]:
        raise PositionError("this is a second position; give one at a time", lines[borders[2]])
    top, bottom = borders
    rows = [line for line in lines[top + 1 : bottom] if line.text.strip("| ")]
    if len(rows) != board.ranks:
        raise PositionError(f"the diagram has {len(rows)} rows; it needs {board.ranks}", lines[top])
    pieces = [piece for at, row in enumerate(rows) for piece in _row_pieces(row, board.ranks - at, board)]
    caption = _caption(lines[bottom:])
    if caption and (counts := _COUNTS.search(caption[0].text)):
        sides = [piece.side for piece in pieces if not piece.attributes]
        white, black = sides.count(0), sides.count(1)
        if (int(counts[1]), int(counts[2])) != (white, black):
            raise PositionError(f"the diagram has {white} + {black} pieces", caption[0])
        return pieces, [line.text for line in caption[1:]]
    return pieces, []


def _caption(lines: list[Span]) -> list[Span]:
    """The lines under the first, as far as a blank one."""
    text = lines[0].source.text
    pairs = takewhile(lambda pair: text.count("\n", pair[0].end, pair[1].start) == 1, pairwise(lines))
    return [line for _, line in pairs]


def _row_pieces(row: Span, rank: int, board: Board) -> list[ListedPiece]:
    words = list(re.finditer(r"\S+", row.written))
    if len(words) != board.files + 2 or {words[0][0], words[-1][0]} != {str(rank)}:
        raise PositionError(f"this row needs {board.files} cells, with its rank, {rank}, at each end", row)
    pieces = []
    for file, word in zip(FILE_LETTERS, words[1:-1], strict=False):
        cell, span = word[0], row.part(*word.span())
        if not re.fullmatch(r"\.|[-=]?[A-Z0-9]{1,2}", cell):
            raise PositionError("a cell of Popeye's is '.' or a code in capitals, after '-' for Black", span)
        if cell != ".":
            side, attributes = int(cell[0] == "-"), (Word("Neutral", span),) * (cell[0] == "=")
            pieces.append(ListedPiece(side, cell.lstrip("-="), f"{file}{rank}", span, attributes))
    return pieces
