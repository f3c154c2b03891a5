"""A list of FENs or EPD records, as games of no moves."""

import re
from collections.abc import Iterator

from chesslogic.syntax.parser import pattern
from chesslogic.syntax.pgn import TAG_LINE, GameText

_LEAD = r"\s*(?:(?i:position[ \t]+)?(?i:s?fen):?[ \t]+)?"
_PLACEMENT = re.compile(rf"{_LEAD}(\S+)")
_FEN_FIELDS = re.compile(
    rf"{_LEAD}(\S+(?:[ \t]+[wbr]\b"
    r"(?:[ \t]+[-A-Za-z]+[ \t]+(?:-|(?:[a-z]\d+)+)|[ \t]+(?:-|\w+(?=[ \t]+\d+[ \t]*$)))?"
    r"(?:[ \t]+[\d+]+(?![^\s;]))*)?)"
)


def is_position_list(text: str) -> bool:
    """Whether a file begins with a FEN or an EPD record, perhaps under a heading."""
    head = text[:20_000]
    lines = (_PLACEMENT.match(line) for line in head.split("\n") if line.lstrip()[:1] not in "#%;")
    words = [found[1] for found in lines if found][:2]
    has_ranks = any(word.count("/") >= 3 for word in words)
    return has_ranks and not any(word[0] in "[{" for word in words) and not TAG_LINE.search(head)


def scan_positions(text: str) -> Iterator[GameText]:
    """A line's operations become tags. What they say of the position is for the reader of `record`."""
    operation = re.compile(pattern("pgn", "operations", "OPERATION"))
    for line in re.finditer(r"(?m)^[ \t]*[^\s#%;][^\n]*", text):
        game, fen = GameText(line.start()), _FEN_FIELDS.match(line[0])
        assert fen is not None
        operations = operation.findall(line[0], fen.end())
        game.tags = {name: value.strip().strip('"') for name, value in operations} | {"FEN": fen[1]}
        game.record, game.end = line[0].strip(), line.end()
        if "/" not in game.record and game.record != fen[1]:
            game.flaw = ("this line is no FEN or EPD record", line.start())
        yield game
