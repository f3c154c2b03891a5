"""Choosing a game's rules and its first position from its tags."""

import re
from functools import lru_cache
from pathlib import Path

from chesslogic.language import library
from chesslogic.language.linking import Recipe
from chesslogic.model.errors import PositionError
from chesslogic.model.source import Source
from chesslogic.notation.context import Context, context_of
from chesslogic.notation.positions import Reading
from chesslogic.syntax.pgn import GameText


class Unreadable(Exception):
    def __init__(self, reason: str, offset: int) -> None:
        self.reason, self.offset = reason, offset


def _plain(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


@lru_cache(maxsize=64)
def _recipe_for(given: Recipe, variant: str) -> Recipe | None:
    """The given rules serve games with no Variant tag, with their own name, or with that of plain play."""
    location = library.find_shipped(_plain(variant)) if _plain(variant) else None
    if (
        not variant.strip(" ?-")
        or location == library.find_shipped("standard")
        or _plain(variant) == _plain(Path(given.name).stem)
    ):
        return given
    if location is None or location in given.roots:
        return location and given
    return Recipe(
        _plain(variant), (location,), given.texts, tuple(r for r in given.roots if not r.is_shipped)
    )


def opening(recipe: Recipe, game: GameText) -> tuple[Context, Reading]:
    """The rules of a game and its first position."""
    variant, fen = game.tags.get("Variant", ""), game.tags.get("FEN", "").strip()
    chosen = _recipe_for(recipe, variant)
    if chosen is None:
        raise Unreadable(f"unknown variant '{variant}'", game.start)
    context = context_of(chosen)
    try:
        reading = context.reader.read(Source("FEN", fen)) if fen else context.reader.start
        if _has_unusable_file(context, reading, fen):
            # Rights by file that these rules can't use show a game with free castling.
            context = context_of(chosen._replace(roots=(*chosen.roots, library.require_shipped("shredder"))))
            reading = context.reader.read(Source("FEN", fen))
    except PositionError as error:
        raise Unreadable(f"bad FEN: {error.message}", game.start) from None
    return context, reading


def _has_unusable_file(context: Context, reading: Reading, fen: str) -> bool:
    rights = "".join(word for word in fen.split()[2:3] if word.isalpha())
    castling, cells = context.reader.castling, reading.setup.cells
    return bool(rights.strip("KQkq")) and not all(castling.read(cells, letter) for letter in rights)
