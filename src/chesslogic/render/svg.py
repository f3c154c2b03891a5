"""A diagram as a self-contained SVG picture."""

import math
import re
import textwrap
from html import escape

from chesslogic.explain.diagrams import Diagram, Sign
from chesslogic.language.book import Piece, RuleBook
from chesslogic.model.board import FILE_LETTERS
from chesslogic.model.source import printable

_CELL, _MARGIN, _LINE = 48, 24, 18
_SQUARE = f'width="{_CELL}" height="{_CELL}"'
_SHADES = ("#c9a77c", "#efdcb8")
_INK, _PAPER = "#22201c", "#fffdf8"
_GREEN, _RED, _BLUE, _GREY, _PURPLE, _ORANGE = (
    "#1f7a3d",
    "#c62828",
    "#1f5fbf",
    "#5c5c5c",
    "#8e24aa",
    "#c25e00",
)
_FONTS = "'DejaVu Sans','Segoe UI Symbol','Apple Symbols','Noto Sans CJK JP',sans-serif"
_WORDS = {
    (Sign.TARGET, False): "move",
    (Sign.TARGET, True): "capture",
    (Sign.HURDLE, True): "hurdle",
    (Sign.TAKEN, True): "taken",
    (Sign.BLOCKED, True): "blocker",
    (Sign.BLOCKED, False): "blocked",
    (Sign.ATTACKED, False): "attacked",
    (Sign.ATTACKED, True): "under attack",
}


def token_text(piece: Piece) -> str:
    """What a piece's token shows: its glyph, its letter, or two letters of its name."""
    initials = "".join(re.findall(r"[A-Z0-9]", piece.name))
    return (
        piece.details.get("glyph", "")[:2]
        or piece.letter
        or (initials[:3] if initials[1:] else piece.name[:2])
    )


def is_figurine(text: str) -> bool:
    return len(text) == 1 and "♚" <= text <= "♟"


def svg(book: RuleBook, diagram: Diagram) -> str:
    board, setup = book.board, diagram.setup
    width = max(board.files * _CELL + 2 * _MARGIN, 6 * _CELL)
    caption = textwrap.wrap(printable(diagram.caption), int(width / 7.6), max_lines=4)
    top = _LINE * len(caption) + _MARGIN // 2 + 4

    def centre(square: int) -> tuple[int, int]:
        rank, file = divmod(square, board.files)
        return _MARGIN + file * _CELL + _CELL // 2, top + (board.ranks - 1 - rank) * _CELL + _CELL // 2

    parts = [_text(_MARGIN, _LINE * (at + 1), line, 13, anchor="start") for at, line in enumerate(caption)]
    for square, code in enumerate(setup.cells):
        (x, y), sign = centre(square), diagram.signs.get(square)
        shade = "#f5d547" if sign is Sign.SUBJECT else _SHADES[sum(divmod(square, board.files)) % 2]
        parts.append(f'<rect x="{x - _CELL // 2}" y="{y - _CELL // 2}" {_SQUARE} fill="{shade}"/>')
        if sign and sign is not Sign.SUBJECT:
            parts.append(_mark(sign, bool(code), x, y))
        if code:
            parts.append(_piece(book.piece_of(code), code & 1, x, y, board.names[square]))
    for origin, target in diagram.arrows:
        colour = _RED if book.is_royal(setup.cells[target]) else (_BLUE, _PURPLE)[setup.cells[origin] & 1]
        parts.append(_arrow(centre(origin), centre(target), colour))
    bottom = top + board.ranks * _CELL
    parts += [_text(centre(file)[0], bottom + 15, FILE_LETTERS[file], 12) for file in range(board.files)]
    parts += [
        _text(_MARGIN // 2, centre(rank * board.files)[1] + 4, str(rank + 1), 12)
        for rank in range(board.ranks)
    ]

    x, y = _MARGIN, bottom + 38
    shown = {(sign, bool(setup.cells[square])) for square, sign in diagram.signs.items()}
    for (sign, occupied), word in _WORDS.items():
        if (sign, occupied) in shown:
            if x + 30 + 7 * len(word) > width:
                x, y = _MARGIN, y + 24
            parts.append(
                f'<g transform="translate({x + 10} {y}) scale(.45)">{_mark(sign, occupied, 0, 0)}</g>'
            )
            parts.append(_text(x + 25, y + 4, word, 12, anchor="start"))
            x += 38 + 7 * len(word)
    if setup.hands:
        y += 22 * (x > _MARGIN)
        parts.append(
            _text(
                _MARGIN,
                y + 4,
                "In hand: " + " ".join(book.symbols[c] for c in setup.hands),
                12,
                anchor="start",
            )
        )
    height = y + 18 if x > _MARGIN or setup.hands else bottom + _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
        f'width="{width}" height="{height}" '
        f'role="img" font-family="{_FONTS}">\n<title>{escape(printable(diagram.caption))}</title>\n'
        f'<rect width="{width}" height="{height}" fill="{_PAPER}"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )


def _text(
    x: int, y: int, text: str, size: int, fill: str = _INK, anchor: str = "middle", extra: str = ""
) -> str:
    body = escape(printable(text.replace("\ufe0e", ""))) + "\ufe0e" * is_figurine(text)
    return (
        f'<text x="{x}" y="{y}" font-size="{size}" text-anchor="{anchor}" fill="{fill}"{extra}>{body}</text>'
    )


def _piece(piece: Piece, side: int, x: int, y: int, square: str) -> str:
    text, (body, ink) = token_text(piece), ((_PAPER, _INK), (_INK, _PAPER))[side]
    title = f"<title>{('white', 'black')[side]} {escape(piece.name)} on {square}</title>"
    if is_figurine(text):
        # The hollow figurine, six code points back, outlines White's solid one.
        outline = "" if side else _text(x, y + 14, chr(ord(text) - 6), 40)
        return f"<g>{title}{_text(x, y + 14, text, 40, body)}{outline}</g>"
    size = (22, 16, 12)[min(len(text), 3) - 1]
    disc = f'<circle cx="{x}" cy="{y}" r="17" fill="{body}" stroke="{_INK}" stroke-width="2"/>'
    if piece.letter and not text.isascii():  # For those who can't read the glyph, or lack its font.
        disc += _text(x + 23, y - 14, piece.letter, 10, anchor="end")
    bold = ' font-weight="bold"'
    return f"<g>{title}{disc}{_text(x, y + round(size * 0.36), text, size, ink, extra=bold)}</g>"


def _mark(sign: Sign, occupied: bool, x: int, y: int) -> str:
    """Each sign has its own shape as well as its own colour."""
    frame = f'<rect x="{x - 22}" y="{y - 22}" width="44" height="44" stroke-width="3" fill-opacity=".22"'
    ring = f'<circle cx="{x}" cy="{y}" r="22" stroke-width="3.5" fill-opacity=".3"'
    match sign, occupied:
        case Sign.TARGET, False:
            return f'<circle cx="{x}" cy="{y}" r="9" fill="{_GREEN}"/>'
        case Sign.TARGET, True:
            return f'{ring} stroke="{_RED}" fill="{_RED}"/>'
        case Sign.TAKEN, _:
            return f'{ring} stroke="{_PURPLE}" fill="{_PURPLE}" stroke-dasharray="7 4"/>'
        case Sign.HURDLE, _:
            return f'{frame} rx="6" stroke="{_BLUE}" fill="{_BLUE}"/>'
        case Sign.BLOCKED, True:
            return f'{frame} stroke="{_GREY}" fill="{_GREY}" stroke-dasharray="4 4"/>'
        case Sign.BLOCKED, False:
            return f'<path d="M{x - 7} {y - 7}l14 14m0 -14l-14 14" stroke="{_GREY}" stroke-width="3"/>'
        case _, True:
            return f'{ring} stroke="{_ORANGE}" fill="{_ORANGE}"/>'
    return f'<path d="M{x} {y - 7}l7 7l-7 7l-7 -7z" fill="{_ORANGE}"/>'


def _arrow(start: tuple[int, int], end: tuple[int, int], colour: str) -> str:
    length = math.dist(start, end)
    angle = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
    shape = f"M14 -2H{length - 26:.1f}v-5l12 7l-12 7v-5H14z"
    turn = f"translate({start[0]} {start[1]}) rotate({angle:.1f})"
    return f'<path d="{shape}" transform="{turn}" fill="{colour}" opacity=".7"/>'
