"""Streaming a file of games in chunks of whole games, however it is packed and encoded."""

import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO, Any, NamedTuple

from chesslogic.model.errors import ChessLogicError
from chesslogic.syntax.csv_tables import Columns, columns_of, middle_row, scan_table
from chesslogic.syntax.foreign_notations import file_refusal
from chesslogic.syntax.pgn import GameText, last_boundary
from chesslogic.syntax.position_lists import is_position_list, scan_positions
from chesslogic.system.files import decoder, is_file, zstd
from chesslogic.system.streams import Borrowed

Input = str | IO[Any]
CHUNK_CHARACTERS = 96_000
_LONGEST_GAME = 16_000_000


class Chunk(NamedTuple):
    file: str
    text: str
    line: int
    is_position_list: bool
    bytes_read: int
    """Of the file as it lies on disk, so far."""
    flaw: str | None = None
    """Why the file can't be read beyond this chunk."""
    columns: Columns | None = None
    """If the list of positions is a table."""

    def positions(self) -> Iterator[GameText]:
        """Those of a list or a table."""
        return scan_table(self.text, self.columns) if self.columns else scan_positions(self.text)


class LineCounter:
    """Gives the line of a place in a chunk. It counts from the place last asked for, which is always near."""

    def __init__(self, chunk: Chunk) -> None:
        self._text, self._offset, self._line = chunk.text, 0, chunk.line

    def __call__(self, offset: int) -> int:
        text, last, self._offset = self._text, self._offset, offset
        self._line += text.count("\n", last, offset) - text.count("\n", offset, last)
        return self._line


def _unpacked(raw: "io.BufferedReader[Any]") -> tuple[IO[bytes], tuple[type[Exception], ...]]:
    """The contents, by the file's first bytes rather than its name, and how reading them may fail."""
    magic, errors = raw.peek(4), (OSError, EOFError, zlib.error)
    if magic.startswith(b"\x1f\x8b"):
        import gzip

        return gzip.open(raw), errors  # type: ignore[return-value]
    if magic.startswith(b"BZh"):
        import bz2

        return bz2.open(raw), errors
    if magic.startswith(b"\x28\xb5\x2f\xfd") or magic[1:4] == b"\x2a\x4d\x18":
        # `zstd --long` may use a window of 2 GB, which a reader refuses unless told otherwise.
        window = zstd().DecompressionParameter.window_log_max
        return zstd().open(raw, options={window: window.bounds()[1]}), (*errors, zstd().ZstdError)
    return raw, errors


def named_source(source: str | os.PathLike[str] | IO[Any]) -> Input:
    """A stream as it is, or the name of a file that is there."""
    if hasattr(source, "read"):
        return source  # type: ignore[return-value]
    if not isinstance(source, str | os.PathLike):
        raise ChessLogicError(f"games come from a path or an open stream, not from {type(source).__name__}")
    name = os.fspath(source)
    if name != "-" and not is_file(name):
        cause = f"{name} is a folder; name its files" if os.path.isdir(name) else f"there is no file {name}"
        raise ChessLogicError(cause)
    return name


def _opened(source: Input, stack: ExitStack) -> tuple[str, Any]:
    if not isinstance(source, str):
        name = getattr(source, "name", None)
        return name if isinstance(name, str) else "stream", Borrowed(source)
    try:
        if source == "-":
            return "standard input", sys.stdin.buffer
        return source, stack.enter_context(open(source, "rb"))
    except OSError as cause:
        raise ChessLogicError(f"can't read {source}: {cause.strerror}") from None


def chunks(source: Input, by_line: bool = False, scale: int = 1) -> Iterator[Chunk]:
    """`-` is standard input. `by_line` says that it is known to hold no games."""
    with ExitStack() as stack:
        name, raw = _opened(source, stack)
        raw = raw if hasattr(raw, "peek") else io.BufferedReader(raw)
        packed, errors = _unpacked(raw)
        text, line, lines, flaw, columns, listed = "", 1, None, None, None, by_line
        while True:
            try:
                data = packed.read1(CHUNK_CHARACTERS)  # type: ignore[attr-defined]
            except errors as cause:
                data, flaw = b"", f"the file is damaged or cut short ({cause})"
            lines = lines or io.IncrementalNewlineDecoder(decoder(data), translate=True)
            text += lines.decode(data, final=not data).replace("\ufeff", "").replace("\x1a", "")
            if data and len(text) < scale * CHUNK_CHARACTERS:
                continue
            if line == 1:
                # To a search, a lone heading is a line of a list, whose EPD operations may hold commas.
                columns = columns_of(text) if by_line or not text.startswith("FEN\n") else None
                listed = by_line or bool(columns) or is_position_list(text)
                if refusal := file_refusal(text):
                    text, data, flaw = "", b"", refusal
            cut = _cut(text, listed, columns) if data else len(text)
            if "\0" in text[:200] or (not cut and len(text) > _LONGEST_GAME):
                text, data, flaw = "", b"", "this is no PGN, EPD, CSV or list of FENs"
            if cut or flaw:
                bytes_read = raw.tell() if raw.seekable() else 0
                yield Chunk(name, text[:cut], line, listed, bytes_read, flaw, columns)
                text, line = text[cut:], line + text.count("\n", 0, cut)
                columns = columns and columns._replace(start=0)
            if not data:
                return


def _cut(text: str, listed: bool, columns: Columns | None) -> int:
    """Where a chunk may end, with more text to come."""
    if columns:
        return middle_row(text[: text.rfind("\n") + 1], columns)
    return text.rfind("\n") + 1 if listed else last_boundary(text)
