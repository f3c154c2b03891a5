"""A board as a program holds it: an array of rows, in which an empty square is left blank."""

import re

from chesslogic.model.board import Board
from chesslogic.model.source import Source, Span
from chesslogic.syntax.tree import Word

_INNERMOST = re.compile(r"[\[{]([^\[\]{}]*)[\]}]")
_TUPLE = re.compile(r"""\(((?:[^()'"]|'[^'\n]*'|"[^"\n]*")*+)\)""")
_ESCAPE = re.compile(r"\\u([0-9A-Fa-f]{4})")
_CHARACTER = re.compile(rf"{_ESCAPE.pattern}|.", re.DOTALL)
_QUOTED = re.compile(r"""['"‘“]([^'"‘’“”]*)['"’”]""")
_NOTHING = ("", "null", "None", "nil", "undefined", "0")


def array_rows(source: Source, within: tuple[int, int], board: Board) -> list[tuple[list[Word], Span]]:
    """Each row's cells and its place. There are none unless this is an array with a blank or escaped cell."""
    tuples = _rows(_TUPLE, source, within, board)
    # Round brackets also hold a piece's name or part of a title, so they count only if they give a whole board.
    rows = tuples if len(tuples) == board.ranks else _rows(_INNERMOST, source, within, board)
    has_blank = any(not cell.text for cells, _ in rows for cell in cells)
    return rows if has_blank or _ESCAPE.search(source.text, *within) else []


def _rows(
    brackets: re.Pattern[str], source: Source, within: tuple[int, int], board: Board
) -> list[tuple[list[Word], Span]]:
    groups = [source.span(*group.span(1)) for group in brackets.finditer(source.text, *within)]
    rows = [(cells, group) for group in groups if len(cells := _items(group, board)) > 1]
    if len(rows) == 1 and len(rows[0][0]) == board.ranks:
        return _spelt_out(rows[0][1], board) or rows
    return rows


def _unescaped(text: str) -> str:
    """JSON writes a figurine by its code."""
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text).strip()


def _items(group: Span, board: Board) -> list[Word]:
    source, items = group.source, []
    if "," not in source.text[group.start : group.end]:  # As NumPy prints a row.
        found = _QUOTED.finditer(source.text, group.start, group.end)
        return [Word(_unescaped(item[1]), source.span(*item.span())) for item in found]
    start = group.start
    for item in source.text[group.start : group.end].split(","):
        text, at = item.strip(), start + len(item) - len(item.lstrip())
        quoted = _QUOTED.fullmatch(text)
        cell = _unescaped(quoted[1]) if quoted else "" if text in _NOTHING else text
        items.append(Word(cell, source.span(at, at + len(text))))
        start += len(item) + 1
    ends_in_comma = not items[-1].span.text
    leaves_items_out = any(not item.span.text for item in items[:-1])
    return items[:-1] if ends_in_comma and not (leaves_items_out and len(items) == board.files) else items


def _spelt_out(group: Span, board: Board) -> list[tuple[list[Word], Span]]:
    """The rows of an array of strings, with a character for each square."""
    source = group.source
    rows = []
    for string in _QUOTED.finditer(source.text, group.start, group.end):
        characters = _CHARACTER.finditer(source.text, *string.span(1))
        cells = [Word(_unescaped(each[0]), source.span(*each.span())) for each in characters]
        rows.append((cells, source.span(*string.span(1))))
    return rows if all(len(cells) == board.files for cells, _ in rows) else []
