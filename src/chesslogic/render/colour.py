"""A diagram in a terminal's colours. The text is that of the plain grid."""

from rich.text import Text

from chesslogic.explain.diagrams import Diagram, Sign
from chesslogic.language.book import RuleBook
from chesslogic.model.source import printable
from chesslogic.render.text import cell_texts, file_labels, legend

_SHADES = ("#c9a77c", "#efdcb8")
_TINTS = {
    Sign.SUBJECT: "#f5d547",
    Sign.TARGET: "#8fcb8f",
    Sign.HURDLE: "#8fb8ee",
    Sign.BLOCKED: "#a8a8a8",
    Sign.TAKEN: "#d9a0e8",
    Sign.ATTACKED: "#f0b078",
    Sign.CHANGED: "#7fd4d4",
}
_CAPTURE, _NEUTRAL = "#ee8877", "#6a1b7a"


def coloured(book: RuleBook, diagram: Diagram) -> Text:
    text, rows = Text(), cell_texts(book, diagram)
    text.append(f"# {printable(diagram.caption)}\n", "bold")
    for at, row in enumerate(rows):
        text.append(f"{book.board.ranks - at:2} ", "dim")
        for square, cell in row:
            sign, code = diagram.signs.get(square), diagram.setup.cells[square]
            shade = _SHADES[sum(divmod(square, book.board.files)) % 2]
            paper = (
                _CAPTURE if code and sign in (Sign.TARGET, Sign.ATTACKED) else _TINTS[sign] if sign else shade
            )
            ink = "#000000" if code & 1 or not code else "#0b3d91"
            text.append(
                f"{cell} ", f"bold {_NEUTRAL if diagram.setup.neutral >> square & 1 else ink} on {paper}"
            )
        text.append("\n")
    text.append(file_labels(rows) + "".join(f"\n{line}" for line in legend(book, diagram)), "dim")
    return text
