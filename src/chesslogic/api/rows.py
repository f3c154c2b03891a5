"""Answering for many positions in one run, a row each. Imports are late so that one position doesn't pay for them."""

import io
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from chesslogic.api.game import Game
from chesslogic.api.inputs import Warn, played
from chesslogic.api.position import Position
from chesslogic.api.reports import Report
from chesslogic.api.rule_set import RuleSet
from chesslogic.model.errors import ChessLogicError, PositionError
from chesslogic.syntax.problem_files import holds_problems
from chesslogic.system.files import decode, is_file
from chesslogic.system.streams import Borrowed

if TYPE_CHECKING:
    from chesslogic.search.replay.rows import Row

_HEAD_BYTES = 1 << 16
_PACKED = (b"\x1f\x8b", b"BZh", b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18")


class Rows(NamedTuple):
    """In each row, the moves of the column `play` are played first, as in `Moves` or `Moves:1`, and then `after`."""

    rules: RuleSet
    source: str
    """A file's name, or `-`."""
    after: str
    play: str
    as_json: bool
    warn: Warn

    def answers(self, heading: str, ask: Callable[[Game], Report], separator: str = "; ") -> Iterator[str]:
        """Lines of CSV or of JSON. A row that has no answer is a warning, and keeps its place."""
        from chesslogic.render.spreadsheets import csv_row
        from chesslogic.search.replay.rows import rows

        count = answered = 0
        for count, row in enumerate(rows(self.source), 1):
            if count == 1 and not self.as_json:
                yield csv_row([*row.cells, heading])
            try:
                data, lines, _ = ask(self._game(row))
                answered += 1
            except ChessLogicError as error:
                self.warn(f"{row.place}: {error.message}")
                data, lines = {"error": error.message}, []
            if self.as_json:
                tags = row.record.tags
                yield json.dumps({"line": row.line, "fen": tags["FEN"], **data, "tags": tags})
            else:
                yield csv_row([*row.cells.values(), separator.join(lines)])
        if not answered:
            name = "standard input" if self.source == "-" else self.source
            cause = f"no position in {name} could be answered" if count else f"{name} has no position"
            raise PositionError(cause)

    def _game(self, row: "Row") -> Game:
        position = self._plain_position(row) or self._position(row)
        game = played(position, f"{self._moves(row)} {self.after}", "--play" if self.play else "--after")
        game.tags = row.record.tags
        return game

    def _plain_position(self, row: "Row") -> Position | None:
        """That of a whole FEN with nothing to remark on, which machine code can read."""
        from chesslogic.formats.fen.material import impossible_material
        from chesslogic.formats.pgn.variants import variant_tag

        record, fen = row.record, row.record.tags.get("FEN", "").strip()
        if record.flaw or record.record not in ("", fen) or variant_tag(record.tags):
            return None
        try:
            position = self.rules.position(fen)
        except PositionError:
            return None
        reading = position.reading
        if reading.warnings or not reading.turn_given or not reading.start:
            return None
        faults = impossible_material(position.context.ruleset, reading.start, reading.setup)
        return None if faults else position

    def _position(self, row: "Row") -> Position:
        from chesslogic.formats.pgn.start_positions import Unreadable, start_position

        try:
            if row.record.flaw:
                raise Unreadable(*row.record.flaw)
            start = start_position(self.rules.recipe, row.record)
        except Unreadable as cause:
            raise PositionError(cause.reason) from None
        for warning in start.warnings:
            self.warn(f"{row.place}: {warning}")
        return self.rules.under(start.context).position_of(start.setup)

    def _moves(self, row: "Row") -> str:
        from chesslogic.syntax.moves import split_moves

        if not self.play:
            return ""
        name, _, count = self.play.partition(":")
        moves = [value for tag, value in row.record.tags.items() if tag.casefold() == name.casefold()]
        if not moves:
            raise PositionError(f"there is no column or operation '{name}' to play")
        return " ".join(split_moves(moves[0])[: int(count) if count else None])


def gives_rows(source: str, are_asked_for: bool) -> bool:
    """Whether a POSITION argument is for many positions, as it must be if rows `are_asked_for`."""
    if source == "-" or (source != "start" and is_file(source)):
        return are_asked_for or _holds_rows(_head(source))
    if are_asked_for:
        raise PositionError(f"rows come from a file or from standard input, and there is no file {source}")
    return False


def _holds_rows(head: bytes) -> bool:
    if head.startswith(_PACKED):
        return True
    text = decode(head)
    is_short = text.count("/") < 6 or "\n" not in text.strip()
    if is_short and "fen" not in text.partition("\n")[0].lower():
        return False
    from chesslogic.search.replay.rows import holds_rows

    return holds_rows(text) and not holds_problems(text)


def _head(source: str) -> bytes:
    """Standard input can then be read from its start again. Whoever reads a file says why it can't be."""
    if source != "-":
        if os.path.isfile(source):  # What is read from a pipe would be lost.
            with suppress(OSError), open(source, "rb") as file:
                return file.read(_HEAD_BYTES)
        return b""
    if sys.stdin is None or sys.stdin.isatty():
        return b""
    head = sys.stdin.buffer.read(_HEAD_BYTES)
    sys.stdin = io.TextIOWrapper(io.BufferedReader(Borrowed(sys.stdin.buffer, head, sys.stdin)))
    return head
