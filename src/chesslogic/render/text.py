"""A diagram as a grid that reads back as a position, or pastes into a test."""

from itertools import zip_longest

from chesslogic.authoring.ruletests import TestResult
from chesslogic.explain.diagrams import Diagram, Sign
from chesslogic.language.book import RuleBook
from chesslogic.model.board import FILE_LETTERS
from chesslogic.model.setup import Setup
from chesslogic.model.source import Source, printable
from chesslogic.notation.context import Context
from chesslogic.notation.men import OBSTACLES
from chesslogic.render.notes import notes, shown_men
from chesslogic.syntax.grid import STATE_LABEL

_LEGEND = {
    Sign.TARGET: "move or capture",
    Sign.HURDLE: "hurdle",
    Sign.BLOCKED: "blocked",
    Sign.TAKEN: "taken in passing",
    Sign.ATTACKED: "attacked",
    Sign.CHANGED: "changed by a move",
}


def cell_texts(book: RuleBook, diagram: Diagram, men: list[str] | None = None) -> list[list[tuple[int, str]]]:
    """Each row's squares with their texts, padded so that the columns line up. `men` has them as a FEN would."""
    symbols = men or shown_men(book, diagram.setup)

    def text(square: int) -> str:
        sign, symbol = diagram.signs.get(square), symbols[square]
        symbol = f"({symbol})" if symbol in OBSTACLES else symbol
        lone = sign in (Sign.TARGET, Sign.ATTACKED) and not symbol
        return f" {sign.value}" if sign and lone else f"{sign.value if sign else ' '}{symbol or '.'}"

    rows = [[(square, text(square)) for square in row] for row in book.board.rows()]
    widths = [max(len(row[file][1]) for row in rows) for file in range(book.board.files)]
    return [
        [(square, cell.ljust(width)) for (square, cell), width in zip(row, widths, strict=True)]
        for row in rows
    ]


def file_labels(rows: list[list[tuple[int, str]]]) -> str:
    return "   " + " ".join(
        f" {FILE_LETTERS[file]}".ljust(len(cell)) for file, (_, cell) in enumerate(rows[0])
    )


def grid(book: RuleBook, diagram: Diagram, men: list[str] | None = None) -> list[str]:
    rows = cell_texts(book, diagram, men)
    lines = [f"{book.board.ranks - at:2} " + " ".join(cell for _, cell in row) for at, row in enumerate(rows)]
    return [line.rstrip() for line in (*lines, file_labels(rows))]


def position_text(context: Context, setup: Setup) -> str:
    """A grid that, under a condition, is followed by the FEN's other fields."""
    book, writer = context.book, context.writer
    has_state = book.attributes or book.variables or book.obstacles
    if not (has_state or book.stages or book.borrows or "code" in book.program.settings):
        return "\n".join(grid(book, Diagram(setup, {})))
    placement, fields = writer.fen(setup).split(" ", 1)
    hand = "".join(placement.partition("[")[1:])
    rows = grid(book, Diagram(setup, {}), writer.men(setup, fields.split()[1]))
    return "\n".join([*rows, " ".join(filter(None, [STATE_LABEL, hand, fields]))])


def legend(book: RuleBook, diagram: Diagram) -> list[str]:
    """Its lines, as comments, which readers of grids skip."""
    setup = diagram.setup
    hands = " ".join(book.symbols[code] for code in setup.hands)
    keys = [f"{sign.value} {words}" for sign, words in _LEGEND.items() if sign in diagram.signs.values()]
    keys += ["(*) wall"] * bool(setup.walls) + ["(^) hole"] * bool(setup.holes)
    first = f"in hand: {hands}   " * bool(hands) + "   ".join(keys)
    return [f"# {printable(line)}" for line in (first, *notes(book, diagram)) if line]


def plain(book: RuleBook, diagram: Diagram) -> str:
    caption = [f"# {printable(diagram.caption)}"] if diagram.caption else []
    return "\n".join([*caption, *grid(book, diagram), *legend(book, diagram)])


def as_test(context: Context, diagram: Diagram) -> str:
    """A `test` block that holds for the diagram.

    It is a picture unless the moves depend on what a grid can't hold, such as en passant.
    """
    book, setup = context.book, diagram.setup
    subject = next((square for square, sign in diagram.signs.items() if sign is Sign.SUBJECT), None)

    def moves(board: Setup) -> list[str]:
        engine = context.engine(board)
        found = engine.legal(engine.state(board))
        return sorted(move.uci() for move in found if subject in (None, move.action.origin))

    rows = grid(book, diagram)
    pictured = context.reader.read(Source("picture", "\n".join(rows))).setup._replace(turn=setup.turn)
    if subject is not None and moves(setup) == moves(pictured):
        side = " black" * (setup.turn & setup.neutral >> subject)
        body = [f'picture{side} """', *(f" {line}" for line in rows), '"""']
    else:
        origin = "" if subject is None else f"from {book.board.names[subject]} "
        body = [f'position "{context.writer.fen(setup)}"', f'moves {origin}"{" ".join(moves(setup))}"']
    title = diagram.caption.partition(":")[0]
    return "\n".join([f'test "{title}" {{', *(f"  {line}" for line in body), "}"])


def failure_report(book: RuleBook, result: TestResult) -> str:
    """A failed test: its place, the cause, and expected beside actual."""
    columns = [[f"    {diagram.caption}".rstrip(), *grid(book, diagram)] for diagram in result.diagrams]
    width = max((len(line) for column in columns for line in column), default=0) + 4
    pictures = [
        "".join(line.ljust(width) for line in lines).rstrip() for lines in zip_longest(*columns, fillvalue="")
    ]
    return printable(
        "\n".join(
            [
                f'{result.span.place}: test "{result.title}" failed',
                f"  {result.failure}",
                *filter(None, pictures),
            ]
        )
    )
