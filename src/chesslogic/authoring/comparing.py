"""Holding a position to a test's text of it, in as much as the text states."""

from chesslogic.model.setup import UNMOVED_BIT, Setup
from chesslogic.notation.context import Context
from chesslogic.notation.men import man_text, square_fields
from chesslogic.notation.operations import DIAGRAM, variable_texts
from chesslogic.notation.positions import Said
from chesslogic.syntax.fen import print_rank


def as_stated(context: Context, setup: Setup, said: Said) -> str:
    """A FEN with only the fields, variables, unmoved flags and attributes' squares that were said."""
    book, fen = context.book, context.writer.fen(setup)
    optional, spoken_of = UNMOVED_BIT | square_fields(book), dict(said.attributes)

    def text(square: int) -> str:
        man = setup.man(square) | UNMOVED_BIT * (setup.unmoved >> square & 1)
        return man_text(book, man & ~(optional & ~spoken_of.get(square, 0)))

    placement, *rest = fen.split()
    ranks = "/".join(print_rank([text(square) for square in row]) for row in book.board.rows())
    count = 5 + len(book.counters)
    fields, operations = rest[:count], " ".join(rest[count:])
    diagram = operations.partition(";")[0] + ";"
    return " ".join(
        [
            ranks + "".join(placement.partition("[")[1:]),
            *fields[: said.fields - 1],
            *[diagram] * (DIAGRAM in said.opcodes and diagram.startswith(f"{DIAGRAM} ")),
            *(text for text in variable_texts(book, setup) if text.split()[0] in said.opcodes),
        ]
    )
