"""Reading a file of games as `Game`s."""

import io
import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import IO, Any, TypeVar

from chesslogic.api.game import Game, Note
from chesslogic.api.position import Position
from chesslogic.api.rule_set import RuleSet, load
from chesslogic.formats.pgn.moves import LETTERS_TAG, refusal, respelt
from chesslogic.formats.pgn.start_positions import Unreadable, start_position
from chesslogic.formats.pgn.variants import variant_tag
from chesslogic.formats.pgn.writer import numbered_move
from chesslogic.formats.san.letters import translation
from chesslogic.model.errors import MoveError, PositionError
from chesslogic.model.setup import Setup
from chesslogic.model.source import Source
from chesslogic.search.replay.chunks import Chunk, LineCounter, chunks, named_source
from chesslogic.search.replay.records import Notice, Skipped
from chesslogic.syntax.movetext import WrittenLine, read_line
from chesslogic.syntax.pgn import GameText, Remark, result_of, scan, scan_tags

T = TypeVar("T")
_FILE_NAME = re.compile(r"\s*\S+\s*|.*\.(pgn|epd|fen|csv|tsv|txt|gz|bz2|zst)", re.IGNORECASE)
"""What is taken for a file's name, and not for games, even if there is no such file."""


def read_games(
    source: str | os.PathLike[str] | IO[Any],
    rules: RuleSet | str | os.PathLike[str] = "chess",
    *,
    letters: str | None = None,
) -> Iterator[Game]:
    """The games of a file, an open stream or a text, one at a time, each with its tags and notes.

    A `Variant` tag picks a game's rules, and `rules` serves the rest. A fault is a warning: the game is given
    as far as it could be read, and has the fault in its `errors`. One with no first position is left out.
    """
    if letters:
        translation(letters)
    return _games(_chunks(source), rules if isinstance(rules, RuleSet) else load(rules), letters)


def read_tags(source: str | os.PathLike[str] | IO[Any]) -> Iterator[dict[str, str]]:
    """The tags of each game, as they are written. The moves are not read, so a fault in them goes unnoticed."""
    return (tags for *_, tags in _numbered(_chunks(source), _tags_in))


def _chunks(source: str | os.PathLike[str] | IO[Any]) -> Iterator[Chunk]:
    is_text = isinstance(source, str) and not os.path.exists(source) and not _FILE_NAME.fullmatch(source)
    return chunks(named_source(io.StringIO(str(source)) if is_text else source))


def _tags_in(chunk: Chunk) -> Iterable[dict[str, str]]:
    return (each.tags for each in chunk.positions()) if chunk.is_position_list else scan_tags(chunk.text)


def _games_in(chunk: Chunk) -> Iterable[GameText | Remark]:
    return chunk.positions() if chunk.is_position_list else scan(chunk.text)


def _numbered(
    parts: Iterator[Chunk], items_in: Callable[[Chunk], Iterable[T]]
) -> Iterator[tuple[Chunk, LineCounter, int, T]]:
    """Each item with the count of games so far. It warns of a file that breaks off, and of text that holds no game."""
    games, file_with_text = 0, ""
    for chunk in parts:
        line_of = LineCounter(chunk)
        for item in items_in(chunk):
            games += not isinstance(item, Remark)
            yield chunk, line_of, games, item
        if chunk.flaw:
            line = line_of(len(chunk.text))
            warnings.warn(str(Skipped(chunk.file, games + 1, line, chunk.flaw)), stacklevel=3)
        elif chunk.text and not chunk.text.isspace():
            file_with_text = chunk.file
    if file_with_text and not games:
        warnings.warn(f"{file_with_text}: there is no game or position in this text", stacklevel=3)


def _games(parts: Iterator[Chunk], rules: RuleSet, letters: str | None, only: int = 0) -> Iterator[Game]:
    position_of = lru_cache(1)(RuleSet.position_of)  # Most games share their first position.
    for chunk, line_of, number, item in _numbered(parts, _games_in):
        if only and number != only:
            continue
        reader = _Reader(chunk.text, rules, letters, position_of)
        game = reader.game(item) if isinstance(item, GameText) else None
        remarks = item.remarks if isinstance(item, GameText) else [item]
        errors = [str(Skipped(chunk.file, number, line_of(at), reason)) for reason, at in reader.faults]
        for text in (*(str(Notice(chunk.file, line_of(at), said)) for said, at in remarks), *errors):
            warnings.warn(text, stacklevel=2)
        if game is not None:
            game.errors = errors
            yield game


def numbered_game(source: IO[Any], rules: RuleSet, number: int) -> Game:
    """One game of many, counted from 1 as `read_tags` gives them. If it has no first position, the cause is raised."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        game = next(_games(_chunks(source), rules, None, number), None)
    if game is None:
        raise PositionError(str(caught[0].message) if caught else f"there is no game {number}")
    return game


def only_game(source: Source, rules: RuleSet) -> Game:
    """The one game of a file, to go on with. Its `errors` name what is left out; a fault in its main line is raised."""
    items = list(scan(source.text))
    games = [item for item in items if isinstance(item, GameText)]
    if len(games) != 1:
        raise PositionError(f"{source.name} holds {len(games)} games; --resume takes a file with one")
    reader, (written,) = _Reader(source.text, rules, None, RuleSet.position_of), games
    game = reader.game(written)
    if game is None or written.flaw or len(game.positions) <= len(written.moves):
        reason, at = reader.faults[-1]
        if game is None and variant_tag(written.tags):
            reason += "; if the game is your own, name its rule file with --rules"
        raise PositionError(reason, source.span(at))
    remarks = [*(item for item in items if isinstance(item, Remark)), *written.remarks]
    remarks += (
        Remark(f"the rest of a variation is kept as a comment, since {reason}", at)
        for reason, at in reader.faults
    )
    game.errors = [f"{source.span(at).place}: {said}" for said, at in remarks]
    return game


class _Reader:
    def __init__(
        self,
        text: str,
        rules: RuleSet,
        letters: str | None,
        position_of: Callable[[RuleSet, Setup], Position],
    ) -> None:
        self._text, self._rules, self._letters, self._position_of = text, rules, letters, position_of
        self.faults: list[tuple[str, int]] = []

    def game(self, written: GameText) -> Game | None:
        try:
            if written.flaw and not written.moves:
                raise Unreadable(*written.flaw)
            start = start_position(self._rules.recipe, written)
            written.remarks += (Remark(warning, written.start) for warning in start.warnings)
            rules = self._rules.under(start.context)
            first = self._position_of(rules, start.setup)
            game = self._only_moves(first, written) or self._with_notes(first, written)
        except Unreadable as cause:
            self.faults.append((cause.reason, cause.offset))
            return None
        self.faults += [written.flaw] if written.flaw else []
        # The game will be written in standard notation.
        tags = {name: value for name, value in written.tags.items() if name != LETTERS_TAG}
        if tags.get("Format", "").strip().upper() == "ICCS":
            del tags["Format"]
        game.take_heading(tags, result_of(written) or "*", fen_stands=not written.record)
        return game

    def _only_moves(self, first: Position, written: GameText) -> Game | None:
        """None if there is more to the game than legal moves."""
        if not written.has_only_moves(self._text):
            return None
        try:
            moves = respelt(first.context.ruleset, written, written.moves, self._letters)
            return Game(first, *[first := first.play(move) for move in moves])
        except MoveError:
            return None

    def _with_notes(self, first: Position, written: GameText) -> Game:
        line = read_line(self._text, written)
        for move, word in zip(line.moves, written.moves, strict=False):
            move.text = word  # The scanner knows a move that the result touches.
        return self._line(first, line, written, [])

    def _line(self, first: Position, line: WrittenLine, written: GameText, earlier: list[str]) -> Game:
        positions, notes, ruleset = [first], [Note(line.comments)], first.context.ruleset
        words = earlier + [move.text for move in line.moves]
        standard = respelt(ruleset, written, words, self._letters)
        for at, move in enumerate(line.moves, len(earlier)):
            before = positions[-1]
            try:
                after = before.play_or_pass(standard[at])
            except MoveError as error:
                has_letters = bool(self._letters or written.tags.get(LETTERS_TAG))
                refused = numbered_move(*before.playable(), standard[at])
                reason = refusal(ruleset, refused, move.text, error, has_letters)
                self.faults.append((reason, move.end - len(move.text)))
                if line.end:  # So that a variation loses nothing when it is written again.
                    notes[-1].comments.append(" ".join(self._text[self.faults[-1][1] : line.end].split()))
                break
            variations = [self._line(before, each, written, words[:at]) for each in move.variations]
            positions.append(after)
            notes.append(Note(move.comments, move.glyphs, variations))
        return Game(*positions, notes=notes)
