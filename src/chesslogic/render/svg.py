"""A diagram as a self-contained SVG picture."""

import math
import re
import textwrap
from html import escape

from chesslogic.explain.diagrams import Diagram, Sign
from chesslogic.language.book import Piece, RuleBook
from chesslogic.model.board import FILE_LETTERS
from chesslogic.model.setup import CODE_FIELD, HOLE, WALL
from chesslogic.model.source import printable
from chesslogic.notation.men import NEUTRAL_BIT, attribute_texts, square_fields
from chesslogic.render.notes import notes, unspoken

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
_TEAL = "#00838f"
_MOST_TRAILS = 8
_NEUTRAL = 2
"""A third side."""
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
    (Sign.CHANGED, False): "after a move",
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
    initial, badges = unspoken(book, setup), _badges(book)
    worn: dict[str, None] = {}

    def drawn(man: int, implied: int, x: int, y: int, square: int) -> str:
        if man in (WALL, HOLE):
            return _obstacle(man, x, y)
        texts = [text for text in attribute_texts(book, man, implied) if text != "neutral"]
        worn.update(dict.fromkeys(text.partition("=")[0] for text in texts))
        side = _NEUTRAL if man & NEUTRAL_BIT else man & 1
        marks = [text.partition("=")[2] or badges[text][0] for text in texts]
        colours = [badges[text.partition("=")[0]][1] for text in texts]
        return _piece(book.piece_of(man & CODE_FIELD), side, x, y, board.names[square]) + "".join(
            _badge(mark, colour, x - 16 + at // 3 * 16, y + 16 - at % 3 * 15)
            for at, (mark, colour) in enumerate(zip(marks, colours, strict=True))
        )

    for square, code in enumerate(setup.cells):
        (x, y), sign = centre(square), diagram.signs.get(square)
        shade = "#f5d547" if sign is Sign.SUBJECT else _SHADES[sum(divmod(square, board.files)) % 2]
        parts.append(f'<rect x="{x - _CELL // 2}" y="{y - _CELL // 2}" {_SQUARE} fill="{shade}"/>')
        if sign and sign is not Sign.SUBJECT and not (sign is Sign.CHANGED and _gains(diagram, square)):
            parts.append(_mark(sign, bool(code), x, y))
        if man := setup.man(square):
            parts.append(drawn(man, initial.man(square), x, y, square))
    left: dict[int, dict[int, None]] = {}
    for effect in diagram.effects:
        left.setdefault(effect.square, {})[effect.man & ~square_fields(book)] = None
    trails = {
        (each.target, each.square) for each in diagram.effects if each.man and each.target != each.square
    }
    if len(trails) <= _MOST_TRAILS:
        parts += [_trail(centre(start), centre(end)) for start, end in sorted(trails)]
    for square, men in left.items():
        # Small and in a corner, so that what stands there now still shows. The notes list them all.
        (x, y), man = centre(square), next(filter(None, men), 0)
        if man:
            body = _mark(Sign.CHANGED, True, 0, 0, _PAPER) + drawn(man, 0, 0, 0, square)
            is_free = diagram.signs.get(square) is Sign.CHANGED and not setup.man(square)
            parts.append(_scaled(body, x, y, 0.75) if is_free else _scaled(body, x + 13, y - 13, 0.5))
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
    shown |= {(Sign.CHANGED, False)} if diagram.effects else set()
    keys = [(_scaled(_mark(*key, 0, 0), 0, 0, 0.45), word) for key, word in _WORDS.items() if key in shown]
    keys += [(_scaled(_disc(_NEUTRAL, 0, 0), 0, 0, 0.5), "neutral")] * bool(setup.neutral)
    for man, word, mask in ((WALL, "wall", setup.walls), (HOLE, "hole", setup.holes)):
        keys += [(_scaled(_obstacle(man, 0, 0), 0, 0, 0.4), word)] * bool(mask)
    keys += [(_badge(*badges[name], 0, 0), name) for name in worn]
    for picture, word in keys:
        if x + 30 + 7 * len(word) > width:
            x, y = _MARGIN, y + 24
        parts.append(_scaled(picture, x + 10, y, 1))
        parts.append(_text(x + 25, y + 4, word, 12, anchor="start"))
        x += 38 + 7 * len(word)
    hands = ["In hand: " + " ".join(book.symbols[code] for code in setup.hands)] * bool(setup.hands)
    lines = hands + [line for note in notes(book, diagram) for line in textwrap.wrap(note, int(width / 7.6))]
    y += 22 if keys and lines else 0
    parts += [_text(_MARGIN, y + 4 + _LINE * at, line, 12, anchor="start") for at, line in enumerate(lines)]
    height = y + _LINE * max(1, len(lines)) if keys or lines else bottom + _MARGIN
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


def _gains(diagram: Diagram, square: int) -> bool:
    return any(effect.man for effect in diagram.effects if effect.square == square)


def _scaled(picture: str, x: int, y: int, scale: float) -> str:
    return f'<g transform="translate({x} {y}) scale({scale})">{picture}</g>'


def _right_half(picture: str, x: int, y: int) -> str:
    """A nested picture clips without an id, which two diagrams on one page would share."""
    box = f"{x} {y - 24} 24 48"
    return f'<svg x="{x}" y="{y - 24}" width="24" height="48" viewBox="{box}">{picture}</svg>'


def _disc(side: int, x: int, y: int) -> str:
    if side == _NEUTRAL:
        return _disc(0, x, y) + _right_half(_disc(1, x, y), x, y)
    return (
        f'<circle cx="{x}" cy="{y}" r="17" fill="{(_PAPER, _INK)[side]}" stroke="{_INK}" stroke-width="2"/>'
    )


def _token(text: str, side: int, x: int, y: int) -> str:
    if side == _NEUTRAL:
        return _token(text, 0, x, y) + _right_half(_token(text, 1, x, y), x, y)
    body, ink = ((_PAPER, _INK), (_INK, _PAPER))[side]
    if is_figurine(text):
        # The hollow figurine, six code points back, outlines White's solid one.
        return _text(x, y + 14, text, 40, body) + ("" if side else _text(x, y + 14, chr(ord(text) - 6), 40))
    size = (22, 16, 12)[min(len(text), 3) - 1]
    return _disc(side, x, y) + _text(x, y + round(size * 0.36), text, size, ink, extra=' font-weight="bold"')


def _piece(piece: Piece, side: int, x: int, y: int, square: str) -> str:
    text = token_text(piece)
    title = f"<title>{('white', 'black', 'neutral')[side]} {escape(piece.name)} on {square}</title>"
    # The letter is for those who can't read the glyph, or lack its font.
    is_glossed = not (text.isascii() or is_figurine(text))
    gloss = _text(x + 23, y - 14, piece.letter, 10, anchor="end") if piece.letter and is_glossed else ""
    return f"<g>{title}{_token(text, side, x, y)}{gloss}</g>"


def _badges(book: RuleBook) -> dict[str, tuple[str, str]]:
    """By attribute, a letter that no other has, if its name allows, and a colour."""
    colours = (_RED, _BLUE, _GREEN, _PURPLE, _ORANGE, _TEAL)
    badges: dict[str, tuple[str, str]] = {}
    for at, name in enumerate(name for name in book.attributes if name != "neutral"):
        taken = {letter for letter, _ in badges.values()}
        letter = next((c for c in name if c.isalnum() and c not in taken), str(at))
        badges[name] = letter, colours[at % len(colours)]
    return badges


def _badge(text: str, colour: str, x: int, y: int) -> str:
    width = 8 + 6 * len(text)
    plate = f'<rect x="{x - 7}" y="{y - 7}" width="{width}" height="14" rx="7" fill="{colour}" stroke="{_PAPER}"/>'
    return plate + _text(x - 7 + width // 2, y + 3, text, 10, _PAPER, extra=' font-weight="bold"')


def _obstacle(man: int, x: int, y: int) -> str:
    square = f'<rect x="{x - 24}" y="{y - 24}" {_SQUARE}'
    if man == HOLE:
        return f'<g><title>hole</title>{square} fill="{_PAPER}"/><circle cx="{x}" cy="{y}" r="19" fill="{_GREY}"/></g>'
    mortar = f"M{x - 24} {y - 8}h48m-48 16h48m-24 -32v16m-12 0v16m24 0v-16m-12 16v16"
    return f'<g><title>wall</title>{square} fill="#8d4a36"/><path d="{mortar}" stroke="{_PAPER}" stroke-width="2"/></g>'


def _trail(start: tuple[int, int], end: tuple[int, int]) -> str:
    """From where a move goes to a square that it changes."""
    path = f"M{start[0]} {start[1]}L{end[0]} {end[1]}"
    return f'<path d="{path}" stroke="{_TEAL}" stroke-width="2" stroke-dasharray="2 4" opacity=".8"/>'


def _mark(sign: Sign, occupied: bool, x: int, y: int, paper: str = "none") -> str:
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
        case Sign.CHANGED, _:
            box = f'<rect x="{x - 22}" y="{y - 22}" width="44" height="44" rx="10" fill="{paper}"'
            return f'{box} stroke="{_TEAL}" stroke-width="3" stroke-dasharray="6 3"/>'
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
