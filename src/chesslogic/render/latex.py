r"""Problems as a LaTeX document for the `diagram` package, whose letters are German: \pieces{wKa1, sDUb2}."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress

from chesslogic.formats.fen.pieces import attribute_texts, side_of
from chesslogic.model.errors import ChessLogicError
from chesslogic.model.glyphs import ORTHODOX, Glyph
from chesslogic.model.setup import HOLE, WALL, Setup
from chesslogic.model.source import printable
from chesslogic.render.magazine import PrintedProblem
from chesslogic.render.notes import unspoken

_LETTERS = dict(zip(ORTHODOX.values(), "KDTLSB", strict=True)) | {"equihopper": "E"}
_TURNS = {0: "", 90: "R", 180: "U", 270: "L"}
_COLOURS = "wsn"
_ESCAPES = {sign: f"\\{sign}" for sign in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "→": r"\ra{}",
    "↔": r"\lra{}",
    "−": "$-$",
    '"': r"\textquotedbl{}",
}
_PREAMBLE = r"""\documentclass[a4paper,12pt]{article}
\usepackage{iftex}
\iftutex\usepackage{fontspec}\else\usepackage[T1]{fontenc}\fi
\usepackage[margin=18mm]{geometry}
\usepackage{diagram}
\normalnames\diagcenter
\setlength{\parindent}{0pt}
\begin{document}
\raggedright\lineskip=5mm"""


def _text(words: str) -> str:
    """Signs that would join into a dash or a guillemet are parted."""
    escaped = "".join(_ESCAPES.get(sign, sign) for sign in printable(" ".join(words.split())))
    return re.sub(r"([-<>,])(?=\1)", r"\1{}", escaped)


def _command(name: str, items: Sequence[str], between: str = "; ") -> list[str]:
    """The package parts a list at each `between` that is not in braces."""
    return [f"\\{name}{{{between.join(items)}}}"] * bool(items)


def _texts(name: str, items: Sequence[str], between: str = "; ") -> list[str]:
    return _command(name, [f"{{{_text(each)}}}" for each in items if each], between)


def _symbol(glyph: Glyph) -> str:
    if not glyph.figurines:
        raise ChessLogicError("LaTeX's diagram package has too few figurines for so many kinds of piece")
    letter = _LETTERS[glyph.figurines[0]]
    return "X" if letter == "E" and glyph.turn % 180 else letter + _TURNS[glyph.turn] * (letter != "E")


def _diagram(problem: PrintedProblem, setup: Setup) -> Iterator[str]:
    ruleset, glyphs = problem.ruleset, problem.glyphs(list(_LETTERS))
    board, initial = ruleset.board, unspoken(ruleset, setup)
    if board.is_hexagonal:
        raise ChessLogicError("LaTeX's diagram package has no hexagonal board; --html and --svg do")
    at = [name if len(name) == 2 else f"{name[0]}{{{name[1:]}}}" for name in board.names]
    placed: list[str] = []
    marked: dict[str, list[str]] = {}
    for square, piece in setup.pieces().items():
        placed.append(f"{_COLOURS[side_of(piece)]}{_symbol(glyphs[setup.cells[square] >> 1])}{at[square]}")
        for each in set(attribute_texts(ruleset, piece, initial.piece_on(square))) - {"neutral"}:
            marked.setdefault(each, []).append(board.names[square])
    yield f"\\begin{{diagram}}[{board.files}x{board.ranks}]"
    yield from _texts("author", [problem.author])
    yield from _texts("source", problem.credits, r"\\ ")
    yield from _command("pieces", placed, ", ")
    signs = {WALL: r"\rule{1.1em}{1.1em}", HOLE: r"$\bigcirc$"}
    obstacles = ((signs.get(setup.piece_on(square)), square) for square in board.cells)
    yield from _command("fieldtext", [f"{{{sign}}}{at[square]}" for sign, square in obstacles if sign], ", ")
    yield from compress((r"\verticalcylinder", r"\horizontalcylinder"), board.wraps)
    if setup is not problem.setups[-1]:
        yield from (r"\stipulation{A}", r"\end{diagram}\hspace{7mm}")
        return
    yield from _texts("stipulation", ["B: " * bool(problem.setups[1:]) + problem.stipulation])
    yield from _texts("condition", problem.conditions)
    yield from _texts("twins", problem.twins)
    keys = [
        f"{{{''.join(_COLOURS[side] for side in sides)}}}{{{_symbol(glyphs[kind])}}}{{{_text(name)}}}"
        for kind, sides, name in problem.key(glyphs)
    ]
    yield from _command("piecedefs", keys)
    attributes = (f"{name}: {' '.join(squares)}" for name, squares in sorted(marked.items()))
    yield from _texts("remark", [*problem.remarks, *attributes])
    yield r"\Co+" if problem.is_sound else r"\nocomputer"
    indents = [(len(line) - len(line.lstrip()), line) for line in problem.solution]
    lines = [rf"\hspace*{{{spaces / 4:g}em}}{_text(line)}" for spaces, line in indents]
    yield from _command("solution", lines, "\\newline\n")
    yield r"\end{diagram}\hspace{7mm}"


def sheet_latex(problems: Sequence[PrintedProblem]) -> str:
    lines = (line for each in problems for setup in each.setups for line in _diagram(each, setup))
    return "\n".join([_PREAMBLE, *lines, r"\newpage", r"\putsol", r"\end{document}", ""])
