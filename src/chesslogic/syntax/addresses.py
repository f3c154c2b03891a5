"""The FEN in a web address, as lichess, lishogi, chess.com, pychess and the like write one."""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

from chesslogic.model.errors import PositionError
from chesslogic.model.source import Span

_ADDRESS = re.compile(
    r"<?(?:https?://[^/?#\s]+|[a-z0-9][\w-]*(?:\.[a-z0-9][\w-]*)*\.[a-z]{2,}(?=/))"
    r"(?P<path>[^?#]*)(?:\?(?P<query>[^#]*))?(?:#(?P<fragment>.*))?",
    re.IGNORECASE,
)
# A FEN cut out of an address. A grid has underscores too, but no digits.
_ENCODED = re.compile(
    r"(?=[^_\s]*[0-9])(?=\S*(?:/|%2[Ff]))[^_\s]+(?:(?:_|%20)[wb](?:(?:_|%20)\S*)?|\+[wb]\+[-\w]+\+[-0-9a-z]\S*)"
)
_PLUS_FOR_SPACE = re.compile(r"\+[wb](?:\+|$)")
_POSITION_KEYS = ("fen", "sfen", "epd", "position")


class Address(NamedTuple):
    fen: str
    words: list[str]
    """The rest of the path and the `variant` parameter, one of which may name the game."""
    has_moves: bool


def parse_address(line: Span, ranks: int, is_rank: Callable[[str], bool]) -> Address | None:
    """None for a line that is no address. `is_rank` tells where, in a path, a board of `ranks` begins."""
    text = line.text
    address = _ADDRESS.fullmatch(text.removesuffix(">"))
    if address is None:
        return Address(_decoded(text), [], False) if " " not in text and _ENCODED.fullmatch(text) else None
    parts = f"{address['query'] or ''}&{address['fragment'] or ''}".replace("?", "&").split("&")
    values = {key.lower(): value for key, _, value in (part.partition("=") for part in parts)}
    path = _decoded(address["path"]).lstrip("/").split("/")
    # Some sites give the FEN as the whole query, with no name.
    named = [values.get(key, "") for key in _POSITION_KEYS] + [part for part in parts if "=" not in part]
    fen = next((_decoded(value) for value in named if "/" in unquote(value)), "")
    if not fen:
        last = max(0, len(path) - ranks)
        first = next((at for at in range(last) if is_rank(path[at])), last)
        path, fen = path[:first], "/".join(path[first:]).rstrip("/")
        if fen.count("/") < min(3, ranks - 1) or not re.search("[0-9]", fen):
            raise PositionError("this address holds no position; copy the FEN from its page", line)
    return Address(fen, [*path, values.get("variant", "")], bool(values.get("moves") or values.get("pgn")))


def _decoded(text: str) -> str:
    if not re.search("[_ ]|%20", text) and _PLUS_FOR_SPACE.search(text.rpartition("/")[2]):
        text = text.replace("+", " ")
    return " ".join(unquote(text).replace("_", " ").replace(".", "+").split())  # pychess writes "." for "+".
