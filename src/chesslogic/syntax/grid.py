"""A board drawn as a grid, however it was typed, to rows of cells."""

import re
from collections.abc import Callable
from itertools import islice, product
from typing import NamedTuple

from chesslogic.model.board import Board
from chesslogic.model.errors import PositionError
from chesslogic.model.layout import file_letters, lines_of_cells, rank_begun
from chesslogic.model.source import Source, Span
from chesslogic.syntax.parser import branches, parse, span_of, token, tokens, word_of
from chesslogic.syntax.symbols import HOLE_SIGN, WALL_SIGN, plain_symbol
from chesslogic.syntax.tree import Word


class GridCell(NamedTuple):
    symbol: str
    """Empty for an empty square."""
    sign: str
    span: Span
    promoted: bool = False
    braces: Word | None = None


class Grid(NamedTuple):
    cells: list[GridCell]
    """By square."""
    turn: int | None
    state: Span | None = None
    """The line that gives a FEN's other fields."""
    second: int = 0
    """The squares whose pieces are on the second of two boards."""


class _Row(NamedTuple):
    cells: list[GridCell]
    label: int | None
    span: Span


STATE_LABEL = "state:"
_COLOUR = re.compile(r"\b(?:white|black)\b", re.IGNORECASE)
_ABOUT_THE_TURN = re.compile(r"\b(?:moves?|plays?|turn|starts?|begins?)\b", re.IGNORECASE)
_COLOURED = re.compile(r"([wb])([A-Za-z])")
_EMPTY_MARK = re.compile(r"(?<!\w)[_.·-](?![^\W_])")


def lines_of(text: Span) -> list[Span]:
    """The lines that aren't blank, without the space around them."""
    return [text.part(*line.span()) for line in re.finditer(r"\S(?:[^\n]*\S)?", text.written)]


def turn_in_title(line: Span) -> int | None:
    """The side in "Black to move", "Turn: white" and the like: the colour named nearest to such a word."""
    found = product(_COLOUR.finditer(line.text), _ABOUT_THE_TURN.finditer(line.text))
    pairs = [(abs(colour.start() - word.start()), colour[0].lower()) for colour, word in found]
    return int(min(pairs)[1] == "black") if pairs else None


def stated_turn(lines: list[Span]) -> int | None:
    return next((turn for turn in map(turn_in_title, lines) if turn is not None), None)


def _with_blanks_filled(text: Span, board: Board) -> Span:
    """A spreadsheet's rows, with a mark in each cell that was left blank."""
    source, lines = text.source, text.written.split("\n")
    for separator in ",;\t":
        rows = [line.split(separator) for line in lines]
        full = [row for row in rows if len(row) == board.files > 1]
        if len(full) == board.ranks and not all(cell.strip() for row in full for cell in row):
            for row in full:
                row[:] = (cell.strip() or "_" for cell in row)
            filled = source.text[: text.start] + "\n".join(map(separator.join, rows))
            return Source(source.name, filled).span(text.start, len(filled))
    return text


def parse_grid(text: Span, board: Board, known: Callable[[str], bool], boards: int = 1) -> Grid:
    """Read a grid for `board`, or for so many side by side. `known` tells a piece's symbol from a title's letter."""
    from chesslogic.syntax.arrays import array_rows

    rows = [_Row(list(map(_array_cell, items)), None, span) for items, span in array_rows(text, board)]
    if rows:
        return Grid(_by_square(rows, board, None, []), stated_turn(lines_of(text)))
    titles: list[Span] = []
    turn, files_reversed, state = None, None, None
    letters = file_letters(board)
    lines, flaws = lines_of(_with_blanks_filled(text, board)), []
    for line in lines:
        if rows and line.text.startswith(f"{STATE_LABEL} "):
            if state:
                raise PositionError("the state is given twice", line)
            state = line
            continue
        if (stated := turn_in_title(line)) is not None:
            turn = stated
        if stated is not None or line.text.startswith(("#", "```")):
            continue
        try:
            row = _row(line, board, boards)
        except PositionError as flaw:
            if rows or len(_EMPTY_MARK.findall(line.text)) * 2 > board.files:
                raise
            titles.append(line)
            flaws.append(flaw)
            continue
        spelt = "".join(cell.symbol or "." for cell in row.cells).lower()
        if row.label is None and spelt in (letters, letters[::-1], letters * boards) and board.files > 2:
            files_reversed = spelt == letters[::-1]
        elif not rows and _is_title(row, board, known):
            titles.append(line)
        elif row.cells:
            rows.append(row)
    if not rows:
        if flaws and len(lines) >= board.ranks > 1:
            raise flaws[0]
        message = "this is no position: give a FEN, a grid, a piece list or 'start'"
        raise PositionError(message, lines[0]) if lines else PositionError("the position is empty")
    if boards > 1 and len(rows[0].cells) == 2 * len(_shape(rows, board)[0]):
        return _side_by_side(rows, board, titles)._replace(turn=turn, state=state)
    return Grid(_by_square(rows, board, files_reversed, titles), turn, state)


def _side_by_side(rows: list[_Row], board: Board, titles: list[Span]) -> Grid:
    """Two boards as one, since no square has a piece on both."""
    if odd := [row for row in rows if len(row.cells) % 2]:
        raise PositionError("this row needs as many cells for the second board as for the first", odd[0].span)
    left = [row._replace(cells=row.cells[: len(row.cells) // 2]) for row in rows]
    right = [row._replace(cells=row.cells[len(row.cells) // 2 :]) for row in rows]
    cells, others = (_by_square(half, board, None, titles) for half in (left, right))
    second = 0
    for square, (one, other) in enumerate(zip(cells, others, strict=True)):
        is_obstacle = other.symbol in (WALL_SIGN, HOLE_SIGN)
        if one.symbol and other.symbol and not (is_obstacle and one.symbol == other.symbol):
            raise PositionError(f"{board.names[square]} is occupied on both boards", other.span)
        second |= (bool(other.symbol or other.sign == "@") and not is_obstacle) << square
        cells[square] = (other if other.symbol else one)._replace(sign=one.sign or other.sign)
    return Grid(cells, None, second=second)


def _array_cell(item: Word) -> GridCell:
    symbol = plain_symbol(item.text.rstrip("\ufe0e\ufe0f"))
    if coloured := _COLOURED.fullmatch(symbol):
        symbol = coloured[2].lower() if coloured[1] == "b" else coloured[2].upper()
    return GridCell("" if _EMPTY_MARK.fullmatch(symbol) else symbol, "", item.span)


def _row(line: Span, board: Board, boards: int) -> _Row:
    parsed = parse("grid", "line", line, PositionError)
    cells = []
    for cell in branches(parsed):
        piece, sign = token(cell, "PIECE"), token(cell, "SIGN") or token(cell, "LONE_SIGN")
        span, braces = span_of(piece or tokens(cell)[-1], line), token(cell, "ATTRIBUTES")
        symbol = plain_symbol(str(piece)) if piece else (token(cell, "OBSTACLE") or "").strip("()")
        attributes = word_of(braces, line) if braces else None
        cells.append(GridCell(symbol, str(sign or ""), span, bool(token(cell, "PROMOTED")), attributes))
    numbers = tokens(parsed, "NUMBER")
    for number in numbers if cells and boards == 1 else ():
        if number is not parsed.children[0] and number is not parsed.children[-1]:
            place = span_of(number, line)
            raise PositionError("a number can't stand among the cells; write _ for an empty square", place)
    if len(cells) > board.files and set(line.text) <= set("-| "):
        cells = []
    labels = {int(number.rstrip(":)")) for number in numbers}
    if cells and len(labels) > 1:
        raise PositionError("this row has two different rank labels", line)
    return _Row(cells, next(iter(labels), None), line)


def _is_title(row: _Row, board: Board, known: Callable[[str], bool]) -> bool:
    """Words are told from a row with a wrong letter by having few empty cells and running together."""
    symbols = (cell.symbol for cell in row.cells if cell.symbol not in ("", WALL_SIGN, HOLE_SIGN))
    strangers = sum(not known(symbol) for symbol in symbols)
    if not strangers:
        return False
    if len(row.cells) == board.files and strangers * 4 <= board.files and " " not in row.span.text:
        return False
    empties = sum(not cell.symbol for cell in row.cells)
    return empties * 3 < len(row.cells) and bool(re.search(r"[^\W\d_]{2}", row.span.text))


def _shape(rows: list[_Row], board: Board) -> list[list[int]]:
    """A hexagon is drawn with its files staggered, or typed a rank to a row."""
    return lines_of_cells(board) if len(rows) > board.ranks else board.rows()


def _by_square(rows: list[_Row], board: Board, mirrored: bool | None, titles: list[Span]) -> list[GridCell]:
    shape = _shape(rows, board)
    if len(rows) == 1 and board.ranks > 1 and len(rows[0].cells) > board.files:
        cells, _, span = rows[0]
        if len(cells) != len(board.cells):
            message = f"a board on one line needs {len(board.cells)} cells, but this has {len(cells)}"
            raise PositionError(message, span)
        rest = iter(cells)
        rows = [_Row(list(islice(rest, len(squares))), None, span) for squares in shape]
    for number, row in enumerate(rows, 1):
        needed = len(shape[min(number, len(shape)) - 1])
        if len(row.cells) != needed:
            raise PositionError(f"row {number} has {len(row.cells)} cells; it needs {needed}", row.span)
    if len(rows) != len(shape):
        message = f"the grid has {len(rows)} row{'s' * (len(rows) > 1)}; it needs {len(shape)}"
        if titles and len(rows) < len(shape):
            message += f" (line {titles[-1].line} is no row of pieces, and was taken for a title)"
        raise PositionError(message, rows[min(len(rows) - 1, len(shape))].span)
    return _hexagon(rows, shape, board, mirrored) if board.is_hexagonal else _rectangle(rows, board, mirrored)


def _hexagon(rows: list[_Row], shape: list[list[int]], board: Board, mirrored: bool | None) -> list[GridCell]:
    if mirrored:
        raise PositionError("the files run backwards; draw a hexagon with White at the bottom", rows[0].span)
    cells = [GridCell("", "", rows[0].span)] * board.size
    for row, squares in zip(rows, shape, strict=True):
        if row.label is not None and str(row.label) != rank_begun(board, squares):
            first = board.names[squares[0]]
            raise PositionError(f"this row begins at {first}, but is labelled {row.label}", row.span)
        for square, cell in zip(squares, row.cells, strict=True):
            cells[square] = cell
    return cells


def _rectangle(rows: list[_Row], board: Board, mirrored: bool | None) -> list[GridCell]:
    upward = list(range(1, board.ranks + 1))
    labels = [row.label for row in rows]
    if labels == upward and board.ranks > 1:
        if mirrored is None:
            message = "the ranks are numbered from the top; add file letters to show which way the files run"
            raise PositionError(message, rows[0].span)
    else:
        for row, rank in zip(rows, reversed(upward), strict=True):
            if row.label not in (None, rank):
                raise PositionError(f"this row is rank {rank}, but is labelled {row.label}", row.span)
        if mirrored and not any(labels):
            message = "the files run backwards; add rank numbers to show which way the ranks run"
            raise PositionError(message, rows[0].span)
        rows = rows[::-1]
    return [cell for row in rows for cell in (row.cells[::-1] if mirrored else row.cells)]
