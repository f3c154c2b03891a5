"""The braces after a piece, such as `{royal,origin=a1}`."""

import re
from typing import NamedTuple

from chesslogic.model.errors import PositionError
from chesslogic.syntax.tree import Word

BRACES = re.compile(r"\{[^{}\n]*\}")
_ITEM = re.compile(r"\s*(-?)([^\W\d]\w*)\s*(?:=\s*([^\s=]+)\s*)?")


class AttributeText(NamedTuple):
    name: Word
    denied: bool
    value: Word | None


def parse_attributes(braces: Word) -> list[AttributeText]:
    source, start = braces.span.source, braces.span.start + 1
    found: list[AttributeText] = []
    for text in braces.text[1:-1].split(","):
        item = _ITEM.fullmatch(text)
        if item is None or (item[1] and item[3]):
            message = "write attributes by name, with commas between them, as in {royal,origin=a1}"
            raise PositionError(message, source.span(start, start + max(1, len(text))))
        name, value = (
            Word(item[at] or "", source.span(start + item.start(at), start + item.end(at))) for at in (2, 3)
        )
        if any(other.name.text == name.text for other in found):
            raise PositionError(f"'{name.text}' is given twice", name.span)
        found.append(AttributeText(name, bool(item[1]), value if value.text else None))
        start += len(text) + 1
    return found
