"""A matching game as PGN."""

from collections.abc import Sequence
from itertools import pairwise

from chesslogic.databases.records import Hit
from chesslogic.syntax.pgn import GameText


def marked(text: str, game: GameText, hits: Sequence[Hit]) -> str:
    """The game as it was written, with a comment at each match."""
    spans = game.move_spans(text)
    first = game.runs[0][0] if game.runs else game.end
    cuts = [game.start, *(spans[hit.ply - 1][1] if hit.ply else first for hit in hits), game.end]
    return (
        " {match} ".join(text[a:b] for a, b in pairwise(cuts))
        .replace("{match}  ", "{match} ")
        .replace("\n {match}", "\n{match}")
        .strip()
    )
