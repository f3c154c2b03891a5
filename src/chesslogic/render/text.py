"""A diagram as a grid that reads back as a position, or pastes into a test."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from chesslogic.explain.diagrams import Diagram, Sign
from chesslogic.formats.context import Context
from chesslogic.formats.fen.pieces import OBSTACLES
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.board import NOWHERE, Board
from chesslogic.model.layout import file_letters, lines_of_cells, rank_begun
from chesslogic.model.setup import Setup
from chesslogic.model.source import Source, printable
from chesslogic.render.boards import TITLES, joins, on_one_board, shown_on
from chesslogic.render.notes import notes, shown_pieces
from chesslogic.syntax.grid import STATE_LABEL

_LEGEND = {
    Sign.TARGET: "move or capture",
    Sign.HURDLE: "hurdle",
    Sign.BLOCKED: "blocked",
    Sign.TAKEN: "taken in passing",
    Sign.ATTACKED: "attacked",
    Sign.CHANGED: "changed by a move",
}


class Segment(NamedTuple):
    """A stretch of a grid's line."""

    text: str
    square: int = NOWHERE
    """The cell whose colour it has."""
    sign: Sign | None = None
    is_occupied: bool = False


def _cells(ruleset: CheckedRules, diagram: Diagram, pieces: list[str] | None) -> list[dict[int, Segment]]:
    """Each board's cells, padded so that the columns line up. `pieces` has them as a FEN would."""
    symbols = pieces or shown_pieces(ruleset, on_one_board(ruleset, diagram.setup))
    files = ruleset.board.files
    boards = []
    for shown in shown_on(ruleset, diagram):
        cells = {}
        for square in ruleset.board.cells:
            sign, symbol = shown.signs.get(square), symbols[square] * (shown.squares >> square & 1)
            mark, is_piece = sign.value if sign else " ", bool(symbol) and symbol not in OBSTACLES
            symbol = f"({symbol})" if symbol in OBSTACLES else symbol
            lone = sign in (Sign.TARGET, Sign.ATTACKED) and not symbol
            cells[square] = Segment(f" {mark}" if lone else mark + (symbol or "."), square, sign, is_piece)
        widths = [max(len(c.text) for s, c in cells.items() if s % files == at) + 1 for at in range(files)]
        boards.append({s: c._replace(text=c.text.ljust(widths[s % files])) for s, c in cells.items()})
    return boards


def _board_lines(board: Board, cells: dict[int, Segment]) -> list[list[Segment]]:
    """One board with its labels, in lines of one length. A hexagon's cell is two lines tall."""
    widths = [len(cells[square].text) for square in board.rows()[-1]]
    left, right = ("<", ">") if board.wraps[0] else ("", "")
    margin, end = 3 + len(left), 3 * board.is_hexagonal + len(right)

    def across(lead: str, texts: Iterable[str]) -> list[Segment]:
        body = "".join(f" {text}".ljust(width) for text, width in zip(texts, widths, strict=True))
        return [Segment(lead.ljust(margin) + body + " " * end)]

    lines, above = [across("#", "^" * board.files)] * board.wraps[1], list[int]()
    for line in lines_of_cells(board) + [[]] * board.is_hexagonal:
        slots = [Segment(" " * width) for width in (margin, *widths, end)]
        for square in above if board.is_hexagonal else ():
            slots[square % board.files + 1] = cells[square]._replace(text=" " * len(cells[square].text))
        for square in line:
            slots[square % board.files + 1] = cells[square]
        if rank := line and rank_begun(board, line):
            before, after = line[0] % board.files, line[-1] % board.files + 2
            slots[before] = Segment(f"{rank} {left}".rjust(len(slots[before].text)))
            label = f" {rank}" if board.is_hexagonal else right
            slots[after] = Segment(label.ljust(len(slots[after].text)))
        lines.append(slots)
        above = line
    return lines + [across("#", "v" * board.files)] * board.wraps[1] + [across("", file_letters(board))]


def grid_lines(
    ruleset: CheckedRules, diagram: Diagram, pieces: list[str] | None = None
) -> list[list[Segment]]:
    first, *second = (_board_lines(ruleset.board, cells) for cells in _cells(ruleset, diagram, pieces))
    if not second:
        return first
    width = sum(len(segment.text) for segment in first[0])
    heading = Segment(f"#   {TITLES[0]}".ljust(width + 7) + TITLES[1])
    lines = ([*left, Segment("   "), *right] for left, right in zip(first, second[0], strict=True))
    return [[heading], *lines]


def grid(ruleset: CheckedRules, diagram: Diagram, pieces: list[str] | None = None) -> list[str]:
    return ["".join(each.text for each in line).rstrip() for line in grid_lines(ruleset, diagram, pieces)]


def position_text(context: Context, setup: Setup) -> str:
    """A grid that, under a condition, is followed by the FEN's other fields."""
    ruleset, writer = context.ruleset, context.writer
    has_state = ruleset.attributes or ruleset.variables or ruleset.obstacles
    if not (has_state or ruleset.stages or ruleset.borrows or "code" in ruleset.program.settings):
        return "\n".join(grid(ruleset, Diagram(setup, {})))
    placement, fields = writer.fen(setup).split(" ", 1)
    hand = "".join(placement.partition("[")[1:])
    pieces = writer.square_texts(on_one_board(ruleset, setup), fields.split()[1])
    rows = grid(ruleset, Diagram(setup, {}), pieces)
    return "\n".join([*rows, " ".join(filter(None, [STATE_LABEL, hand, fields]))])


def legend(ruleset: CheckedRules, diagram: Diagram) -> list[str]:
    """Its lines, as comments, which readers of grids skip."""
    setup = diagram.setup
    hands = " ".join(ruleset.symbols[code] for code in setup.hands)
    keys = [f"{sign.value} {words}" for sign, words in _LEGEND.items() if sign in diagram.signs.values()]
    keys += ["(*) wall"] * bool(setup.walls) + ["(^) hole"] * bool(setup.holes)
    first = f"in hand: {hands}   " * bool(hands) + "   ".join(keys)
    lines = [first, "; ".join(joins(ruleset)), *notes(ruleset, diagram)]
    return [f"# {printable(line)}" for line in lines if line]


def plain(ruleset: CheckedRules, diagram: Diagram) -> str:
    caption = [f"# {printable(diagram.caption)}"] if diagram.caption else []
    return "\n".join([*caption, *grid(ruleset, diagram), *legend(ruleset, diagram)])


def as_test(context: Context, diagram: Diagram) -> str:
    """A `test` block that holds for the diagram.

    It is a picture unless the moves depend on what a grid can't hold, such as en passant.
    """
    ruleset, setup = context.ruleset, diagram.setup
    subject = next((square for square, sign in diagram.signs.items() if sign is Sign.SUBJECT), None)

    def moves(board: Setup) -> list[str]:
        engine = context.engine(board)
        found = engine.legal(engine.state(board))
        return sorted(move.uci() for move in found if subject in (None, move.action.origin))

    rows = grid(ruleset, diagram)
    pictured = context.reader.read(Source("picture", "\n".join(rows))).setup._replace(turn=setup.turn)
    if subject is not None and moves(setup) == moves(pictured):
        side = " black" * (setup.turn & setup.neutral >> subject)
        body = [f'picture{side} """', *(f" {line}" for line in rows), '"""']
    else:
        origin = "" if subject is None else f"from {ruleset.board.names[subject]} "
        body = [f'position "{context.writer.fen(setup)}"', f'moves {origin}"{" ".join(moves(setup))}"']
    title = diagram.caption.partition(":")[0]
    return "\n".join([f'test "{title}" {{', *(f"  {line}" for line in body), "}"])


def side_by_side(ruleset: CheckedRules, diagrams: Sequence[Diagram]) -> list[str]:
    columns = [[f"    {diagram.caption}".rstrip(), *grid(ruleset, diagram)] for diagram in diagrams]
    width = max((len(line) for column in columns for line in column), default=0) + 4
    lines = ("".join(part.ljust(width) for part in parts) for parts in zip_longest(*columns, fillvalue=""))
    return [line.rstrip() for line in lines if line.strip()]
