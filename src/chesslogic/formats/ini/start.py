"""The start position, read as loosely as Fairy-Stockfish reads it: any field but the first may be left out."""

import re
from functools import partial
from typing import NamedTuple

from chesslogic.formats.ini.variant import Variant
from chesslogic.model.board import Pair

WALL = "*"
_FEN = re.compile(
    r"""(?P<board>[^\s\[]+) (\[(?P<hand>[^\]\s]*)\]?)?
    (\s+(?P<turn>[wb]) (\s+(?P<rights>[-A-Za-z]+))? (\s+(?P<marks>-|([a-z]\d+)+))?
    (\s+(?P<checks>\d\+\d))? (?P<numbers>(\s+(\d{1,6}|-)){0,3}) (\s+\+(?P<given>\d\+\d))? )?""",
    re.VERBOSE,
)


class Start(NamedTuple):
    cells: dict[Pair, str]
    """The symbol on each square that is not empty."""
    hand: str
    turn: str
    rights: str
    marks: str
    checks: tuple[int, ...]
    """How many each side has left to give."""
    numbers: list[str]


def start_of(variant: Variant) -> Start:
    text, refusal = variant.word("startFen"), partial(variant.refusal, option="startFen")
    match = _FEN.fullmatch(text)
    if not match:
        raise refusal(f"startFen takes a FEN, not '{text}'")
    rows, hand = match["board"].removesuffix("/").split("/"), match["hand"] or ""
    if len(rows) == variant.ranks + 1 and not hand and rows[-1].isalpha():
        hand = rows.pop()
    if len(rows) != variant.ranks:
        raise refusal(f"startFen has {len(rows)} ranks, and the board {variant.ranks}")
    cells = {}
    for rank, row in zip(range(variant.ranks, 0, -1), rows, strict=True):
        file = 0
        for gap, symbol in re.findall(r"([0-9]{1,2})|(\+?.~?)", row):
            file += int(gap or 1)
            if symbol:
                cells[file, rank] = symbol if symbol == WALL else _known(variant, symbol)
        if any(f > variant.files for f, _ in cells):
            raise refusal(f"rank {rank} of startFen has {file} files, and the board {variant.files}")
    checks = tuple(map(int, (match["checks"] or "1+1").split("+")))
    if match["given"]:
        checks = tuple(max(3 - int(given), 0) for given in match["given"].split("+"))
    numbers = re.findall(r"\d+", match["numbers"] or "")
    if match["rights"] and not (match["marks"] or match["checks"] or len(numbers) > 2):
        numbers = numbers[1:]  # The first stands where the en passant square is due.
    hand = "".join(_known(variant, letter) for letter in hand.strip("-"))
    turn, rights, marks = match["turn"] or "w", (match["rights"] or "").strip("-"), match["marks"] or "-"
    return Start(cells, hand, turn, rights, marks, checks, [*numbers, *["0", "1"][len(numbers) :]])


def _known(variant: Variant, symbol: str) -> str:
    letter = symbol.strip("+~")
    spellings = [*variant.values["synonyms"].items(), *variant.letters.items()]
    piece_type = {each: piece_type for piece_type, each in spellings}.get(letter.upper())
    if piece_type is None or (symbol[0] == "+" and not variant.promoted_type(piece_type)):
        raise variant.refusal(f"startFen has '{symbol}', which is no piece of this game", "startFen")
    own = variant.letters[piece_type]
    return symbol.replace(letter, own if letter.isupper() else own.lower())
