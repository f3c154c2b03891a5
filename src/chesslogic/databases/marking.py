"""A matching game as PGN: its own text, a comment at each match, and the tags needed to read it again."""

from collections.abc import Sequence

from chesslogic.databases.openings import Opening
from chesslogic.databases.records import Hit
from chesslogic.databases.variants import tag_for
from chesslogic.syntax.pgn import GameText

LETTERS_TAG = "PieceLetters"
_MARK = "{match}"
_RESULTS = ("1-0", "0-1", "1/2-1/2")

_Edit = tuple[int, int, str]
"""A stretch of the text, and what takes its place."""


def marked(text: str, game: GameText, hits: Sequence[Hit], opening: Opening, letters: str | None) -> str:
    written = game.tags.get("Variant", "")
    # Other programs look for the tag of a game with free castling, though its FEN is enough for us.
    variant = tag_for(opening.named.book.program, written) or tag_for(opening.context.book.program, "")
    if game.record:
        tags = {"Variant": variant, "SetUp": "1", "FEN": hits[0].fen}
        return "\n".join([*(_pair(*tag) for tag in tags.items() if tag[1]), "", f"{_MARK} *"])
    added, edits = list[str](), list[_Edit]()
    if variant != written and game.variant_span:
        edits.append((*game.variant_span, _pair("Variant", variant)))
    elif variant != written:
        added.append(_pair("Variant", variant))
    if letters and LETTERS_TAG not in game.tags:
        added.append(_pair(LETTERS_TAG, letters))
    start = game.start if game.tags else game.lead
    if added and game.tags:
        edits.append((game.tags_end, game.tags_end, "".join(f"\n{pair}" for pair in added)))
    elif added:
        edits.append((start, start, "\n".join(added) + "\n\n"))
    pieces = []
    for begin, end, new in (*edits, *_marks(text, game, hits)):
        pieces += [text[start:begin], new]
        start = end
    whole = "".join([*pieces, text[start : game.end]]).strip()
    if game.has_result or game.flaw:
        return whole
    # With no result, the next game's moves would be read as more of this one's.
    result, last_line = game.tags.get("Result"), whole.rpartition("\n")[2]
    gap = "\n" if ";" in last_line or last_line.startswith("%") else " "
    return f"{whole}{gap}{result if result in _RESULTS else '*'}"


def _marks(text: str, game: GameText, hits: Sequence[Hit]) -> list[_Edit]:
    spans, marks = game.move_spans(text), list[_Edit]()
    for hit in hits:
        if hit.ply:
            at, mark = spans[hit.ply - 1][1], f" {_MARK}"
        elif game.runs:
            at, mark = game.runs[0][0], f"{_MARK} "
        else:
            at, mark = game.end, f"\n\n{_MARK}"
        marks.append((at, at, mark))
    return marks


def _pair(name: str, value: str) -> str:
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return f'[{name} "{escaped}"]'
