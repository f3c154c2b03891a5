"""A diagram as a grid that reads back as a position, or pastes into a test."""

from itertools import zip_longest

from chesslogic.authoring.ruletests import TestResult
from chesslogic.explain.diagrams import Diagram, Sign
from chesslogic.language.book import RuleBook
from chesslogic.model.board import FILE_LETTERS
from chesslogic.model.setup import Setup
from chesslogic.model.source import printable
from chesslogic.notation.context import Context

_LEGEND = {
    Sign.TARGET: "move or capture",
    Sign.HURDLE: "hurdle",
    Sign.BLOCKED: "blocked",
    Sign.TAKEN: "taken in passing",
    Sign.ATTACKED: "attacked",
}


def cell_texts(book: RuleBook, diagram: Diagram) -> list[list[tuple[int, str]]]:
    """Each row's squares with their texts, padded so that the columns line up."""

    def text(square: int) -> str:
        sign, symbol = diagram.signs.get(square), book.symbols[diagram.setup.cells[square]]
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


def grid(book: RuleBook, diagram: Diagram) -> list[str]:
    rows = cell_texts(book, diagram)
    lines = [f"{book.board.ranks - at:2} " + " ".join(cell for _, cell in row) for at, row in enumerate(rows)]
    return [line.rstrip() for line in (*lines, file_labels(rows))]


def legend(book: RuleBook, diagram: Diagram) -> str:
    hands = " ".join(book.symbols[code] for code in diagram.setup.hands)
    return f"in hand: {hands}   " * bool(hands) + "   ".join(
        f"{sign.value} {words}" for sign, words in _LEGEND.items() if sign in diagram.signs.values()
    )


def plain(book: RuleBook, diagram: Diagram) -> str:
    """The caption and the legend are comments, which readers of grids skip."""
    caption, key = (
        [f"# {printable(text)}"] if text else [] for text in (diagram.caption, legend(book, diagram))
    )
    return "\n".join([*caption, *grid(book, diagram), *key])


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

    if subject is not None and moves(setup) == moves(context.reader.setup(setup.cells, setup.turn)):
        body = ['picture """', *(f" {line}" for line in grid(book, diagram)), '"""']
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
