"""Choosing a game's rules and its first position from its tags."""

from functools import lru_cache
from typing import NamedTuple

from chesslogic.formats.context import Context, context_of
from chesslogic.formats.fen.material import impossible_material
from chesslogic.formats.fen.reader import Reading
from chesslogic.formats.pgn.variants import TaggedRules, variant_of, variant_tag, with_castling
from chesslogic.language.linker import Recipe
from chesslogic.model.errors import PositionError, RuleError
from chesslogic.model.setup import Setup
from chesslogic.model.source import Source
from chesslogic.syntax.fen import is_dash, parse_fen
from chesslogic.syntax.pgn import GameText

_CLOCK_OPERATIONS = ("hmvc", "fmvn")


class Unreadable(Exception):
    def __init__(self, reason: str, offset: int) -> None:
        self.reason, self.offset = reason, offset


class StartPosition(NamedTuple):
    context: Context
    setup: Setup
    warnings: tuple[str, ...]
    named: Context
    """The rules before the FEN had its say on castling."""


def start_position(recipe: Recipe, game: GameText) -> StartPosition:
    tag = variant_tag(game.tags)
    variant = variant_of(recipe, tag)
    if variant is None:
        raise Unreadable(f"unknown variant '{tag}'", game.start)
    context = _loaded(variant.recipe)
    if context is None:
        raise Unreadable(f"the rules for variant '{tag}' make no game", game.start)
    named = context
    try:
        reading = _first_position(context, game)
        # A right that can't be used always brings a warning, so most games need no second look.
        if reading.warnings:
            context = _castling_otherwise(variant, context, reading.setup, game) or context
            reading = reading if context is named else _first_position(context, game)
    except PositionError as error:
        raise Unreadable(f"bad FEN: {error.message}", game.start) from None
    warnings = reading.warnings
    if reading.start and variant.castlings:  # The wild games start with other material.
        warnings += tuple(impossible_material(context.ruleset, reading.start, reading.setup))
    return StartPosition(context, reading.setup, warnings, named)


@lru_cache(maxsize=32)
def _loaded(recipe: Recipe) -> Context | None:
    try:
        return context_of(recipe)
    except RuleError:
        return None


def _first_position(context: Context, game: GameText) -> Reading:
    fen = game.tags.get("FEN", "").strip()
    if not fen:
        return context.reader.start
    try:
        return context.reader.read(Source("FEN", game.record or fen))
    except PositionError:
        # Lists put scores and results after a FEN, in forms of their own.
        has_clocks = any(opcode in game.tags for opcode in _CLOCK_OPERATIONS)
        if game.record in ("", fen) or len(fen.split()) < 4 or has_clocks:
            raise
    reading = context.reader.read(Source("FEN", fen))
    return reading._replace(warnings=(*reading.warnings, "the text after the FEN is no EPD, and is ignored"))


def _castling_otherwise(rules: TaggedRules, context: Context, setup: Setup, game: GameText) -> Context | None:
    """The same rules with another way of castling, if the FEN's rights call for that."""
    try:
        field = parse_fen(Source("FEN", game.tags.get("FEN", "").strip()).whole).castling
    except PositionError:
        return None
    rights = field.text if field and not is_dash(field) else ""
    lost = [letter for letter in rights if not context.reader.castling.read(setup.cells, letter)]
    by_file = bool(rights.strip("KQkq"))  # Such rights ask for the last way, which is castling from any file.
    for name in rules.castlings[-by_file:] if lost else ():
        other = _loaded(with_castling(rules.recipe, name))
        if other and other.ruleset.symbols == context.ruleset.symbols:
            regained = [bool(other.reader.castling.read(setup.cells, letter)) for letter in lost]
            # KQkq is often left standing after a side has castled, and then one of its rights fits no rules.
            if all(regained) or (any(regained) and by_file):
                return other
    return None
