"""A table of positions as CSV: one with a column headed FEN, or with no heading and a FEN in a later column."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from chesslogic.syntax.pgn import GameText

_MOST_TITLES = 10
_FEN = re.compile(r"\s*(?:[\w+~*]+/){3,}\S+ [wbr]\b")
_PGN = re.compile(r'\s*\[\w+\s+"|[^",;\t]*\{')


class Columns(NamedTuple):
    delimiter: str
    names: list[str]
    """No two are alike."""
    fen: int
    start: int
    """Where in the text the first position's row begins."""


def columns_of(text: str) -> Columns | None:
    """None if the text begins no such table. A few lines of titles may stand above it."""
    start = 0
    for line in text.split("\n", _MOST_TITLES)[:_MOST_TITLES]:
        if _FEN.match(line) or _PGN.match(line):
            break
        end = start + len(line) + 1
        for delimiter in "" if line.startswith(("#", "%")) else ",\t;":
            cells = [cell.strip() for _, row in _rows(line, delimiter, 0) for cell in row]
            for at, cell in enumerate(cells):
                if cell.upper() == "FEN":
                    names = [f"{name} {n + 1}" if name in cells[:n] else name for n, name in enumerate(cells)]
                    return Columns(delimiter, names, at, end)
                if _FEN.match(cell):
                    names = ["FEN" if other == at else str(other + 1) for other in range(len(cells))]
                    return Columns(delimiter, names, at, start)
        start = end
    return None


def _rows(text: str, delimiter: str, start: int) -> Iterator[tuple[int, list[str]]]:
    """Each row's place and cells. A row with a stray quote is one line long, and that quote is part of its text."""
    lines = io.StringIO(text)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while lines.seek(start) < len(text):
        try:
            cells = next(reader)
        except csv.Error:
            lines.seek(start)
            cell = rf'{delimiter} *(?:"((?:[^"]|"")*+)" *(?={delimiter}|$)|([^{delimiter}\n]*))'
            found = re.findall(cell, delimiter + lines.readline())
            cells = [quoted.replace('""', '"') or bare for quoted, bare in found]
        yield start, cells
        start = lines.tell()


def middle_row(text: str, columns: Columns) -> int:
    """Where to cut the first part of a longer table; 0 if nowhere. A cell near its end may have more lines to come."""
    starts = (start for start, _ in _rows(text, columns.delimiter, columns.start))
    return next((start for start in starts if start > len(text) // 2), 0)


def scan_table(text: str, columns: Columns) -> Iterator[GameText]:
    """Each row that is not blank, as a game of no moves whose tags are its cells."""
    names = columns.names
    for start, cells in _rows(text, columns.delimiter, columns.start):
        if any(map(str.strip, cells)):
            game, tags = GameText(start), dict(zip(names, cells + [""] * len(names), strict=False))
            game.record = tags[names[columns.fen]].strip()
            game.tags = tags | {"FEN": game.record}
            if any(cells[len(names) :]):
                game.flaw = f"this row has {len(cells)} cells, where the first has {len(names)}", start
            elif not game.record:
                game.flaw = "this row has no FEN", start
            yield game
