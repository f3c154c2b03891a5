"""Reading text however it was saved, and finding the files that ship with the package."""

import codecs
import os
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from chesslogic.model import limits
from chesslogic.model.errors import ChessLogicError

_WINDOWS = "chesslogic-windows-1252"


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", errors="replace"), error.end


codecs.register_error(_WINDOWS, _as_windows)


@cache
def shipped(folder: str) -> Path:
    """The `grammar` or `rules` folder: inside the package in a wheel, at the top of a checkout."""
    package = Path(__file__).resolve().parent.parent
    checkout = package.parent.parent
    in_checkout = package.parent.name == "src" and (checkout / folder).is_dir()
    return (checkout if in_checkout else package) / folder


def zstd() -> Any:
    """The module for Zstandard, which is in Python's own library from 3.14."""
    return import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")


def table_rows(path: Path) -> list[list[str]]:
    """The rows under the heading of a shipped table, whose cells are parted by tabs."""
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:]]


def decoder(head: bytes) -> codecs.IncrementalDecoder:
    """For a text that begins with these bytes, which show whether it is UTF-8, UTF-16 or UTF-32.

    A byte that doesn't fit is Windows-1252, wherever it stands: databases are joined from files of both sorts.
    """
    from json import detect_encoding

    return codecs.getincrementaldecoder(detect_encoding(head))(_WINDOWS)


def decode(data: bytes) -> str:
    """A whole text, without a byte order mark and with plain line ends."""
    return tidy(decoder(data).decode(data, final=True))


def tidy(text: str) -> str:
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def is_file(path: str | Path) -> bool:
    """Whether something readable has this name. A FEN may be too long to be one at all."""
    return os.path.exists(path) and not os.path.isdir(path)


def read_text(
    path: Path, error: type[ChessLogicError] = ChessLogicError, limit: int = limits.FILE_BYTES
) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as cause:
        raise error(f"can't read {path}: {cause.strerror}") from None
    if len(data) > limit:
        raise error(f"{path} is larger than the limit of {round(limit / 1e6)} MB")
    return decode(data)
