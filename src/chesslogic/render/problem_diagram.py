"""A problem's diagram with all that is printed around one, so that the input can be checked."""

from collections import Counter
from collections.abc import Sequence

from chesslogic.formats.context import Context
from chesslogic.formats.fen.pieces import field_of, side_of
from chesslogic.formats.popeye import imitators
from chesslogic.model.board import FILE_LETTERS, Board
from chesslogic.model.setup import HOLE, WALL, Setup
from chesslogic.render.problem_moves import Lettering

_SQUARES = {0: ".", WALL: "*", HOLE: ""}
_SIGNS = ("", "-", "=")
"""Before a white, a black and a neutral piece."""


def piece_count(setup: Setup) -> str:
    counts = Counter(map(side_of, setup.pieces().values()))
    return f"{counts[0]} + {counts[1]}" + f" + {counts[2]}n" * bool(counts[2])


def _hexagon(context: Context, setup: Setup) -> list[str]:
    from chesslogic.explain.diagrams import Diagram
    from chesslogic.render.text import grid

    return grid(context.ruleset, Diagram(setup, {}))


def _framed(board: Board, letters: Lettering, setup: Setup) -> list[str]:
    imitated = imitators.squares_in(imitators.list_of(letters.ruleset), setup)

    def cell(square: int) -> str:
        if square in imitated:
            return imitators.LETTER
        piece = setup.piece_on(square)
        return _SQUARES[piece] if piece in _SQUARES else _SIGNS[side_of(piece)] + letters.kind(piece)

    cells = [[cell(square) for square in row] for row in board.rows()]
    width, margin = max(4, *(len(text) + 1 for row in cells for text in row)), len(str(len(cells)))
    rows = ["".join(text.rjust(width) for text in row) for row in cells]
    files = "".join(letter.rjust(width, "-") for letter in FILE_LETTERS[: len(cells[0])])
    edge = f"{'+':>{margin}}{files}---+"
    numbered = (f"{len(rows) - at:{margin}}{row}   {len(rows) - at}" for at, row in enumerate(rows))
    return [edge, *numbered, edge]


def diagram_lines(
    context: Context, setup: Setup, language: str | None, stipulation: str, remarks: Sequence[str] = ()
) -> list[str]:
    """Under the board are the stipulation, the count of pieces, the pieces with attributes, and `remarks`."""
    letters, board, pieces = Lettering(context, language), context.ruleset.board, setup.pieces()
    drawn = _hexagon(context, setup) if board.is_hexagonal else _framed(board, letters, setup)
    count = piece_count(setup)
    flags = (flag for flag in letters.flags if flag.name != "neutral")
    marked = {f.code: [board.names[s] for s, piece in pieces.items() if piece & field_of(f)] for f in flags}
    return [
        *drawn,
        f"  {stipulation}  ".ljust(max(map(len, drawn)) - len(count) - 2) + count,
        *(f"  {word} {' '.join(squares)}" for word, squares in marked.items() if squares),
        *(f"  {remark}" for remark in remarks),
        "",
    ]
