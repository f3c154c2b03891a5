"""A board as a program holds it: an array of rows, in which an empty square is left blank."""

import re

from chesslogic.model.board import Board
from chesslogic.model.source import Source, Span
from chesslogic.syntax.tree import Word

_INNERMOST = re.compile(r"[\[{]([^\[\]{}]*)[\]}]")
_QUOTED = re.compile(r"""['"‘“]([^'"‘’“”]*)['"’”]""")
_NOTHING = ("", "null", "None", "nil", "undefined", "0")


def array_rows(source: Source, within: tuple[int, int], board: Board) -> list[tuple[list[Word], Span]]:
    """Each row's cells and its place. There are none unless this is an array with a blank cell."""
    groups = [source.span(*group.span(1)) for group in _INNERMOST.finditer(source.text, *within)]
    rows = [(cells, group) for group in groups if len(cells := _items(group, board)) > 1]
    if len(rows) == 1 and len(rows[0][0]) == board.ranks:
        rows = _spelt_out(rows[0][1], board) or rows
    return rows if any(not cell.text for cells, _ in rows for cell in cells) else []


def _items(group: Span, board: Board) -> list[Word]:
    source, items = group.source, []
    if "," not in source.text[group.start : group.end]:  # As NumPy prints a row.
        found = _QUOTED.finditer(source.text, group.start, group.end)
        return [Word(item[1].strip(), source.span(*item.span())) for item in found]
    start = group.start
    for item in source.text[group.start : group.end].split(","):
        text, at = item.strip(), start + len(item) - len(item.lstrip())
        quoted = _QUOTED.fullmatch(text)
        cell = quoted[1].strip() if quoted else "" if text in _NOTHING else text
        items.append(Word(cell, source.span(at, at + len(text))))
        start += len(item) + 1
    ends_in_comma = not items[-1].span.text
    leaves_items_out = any(not item.span.text for item in items[:-1])
    return items[:-1] if ends_in_comma and not (leaves_items_out and len(items) == board.files) else items


def _spelt_out(group: Span, board: Board) -> list[tuple[list[Word], Span]]:
    """The rows of an array of strings, with a character for each square."""
    source = group.source
    strings = [source.span(*item.span(1)) for item in _QUOTED.finditer(source.text, group.start, group.end)]
    if any(string.end - string.start != board.files for string in strings):
        return []
    return [
        ([Word(source.text[at].strip(), source.span(at)) for at in range(string.start, string.end)], string)
        for string in strings
    ]
