"""The operations that follow the fields of an EPD record."""

import re
from functools import cache, lru_cache

from chesslogic.model.errors import PositionError
from chesslogic.syntax.parser import pattern
from chesslogic.syntax.tree import Word

_STANDARD = re.compile(
    r"(ac[dnst]|[abdps]m|[cv][0-9]|ce|draw_\w+|eco|fmvn|hmvc|id|nic|noop|pv|rc|resign|tc(gs|ri|si))(?![^\s;])"
)


def is_standard(operation: str) -> bool:
    """Whether EPD defines its opcode."""
    return bool(_STANDARD.match(operation))


def clocks_of(rest: Word, fields_complete: bool) -> dict[str, int]:
    """The values of `hmvc` and `fmvn`.

    An opcode of a program's own needs all four fields before it and its semicolon, or a mistake in the
    fields would pass for one.
    """
    first = rest.text.split()[0]
    place = rest.span.part(0, len(first))
    if first == "moves":
        raise PositionError("give the position alone, and play the moves with --after", place)
    if not (first.startswith(";") or is_standard(first) or (fields_complete and ";" in rest.text)):
        message = f"'{first[:40]}' is no field of a FEN, and no EPD operation that ends in ';'"
        raise PositionError(message, place)
    clocks = {}
    for opcode, operands in operations_of(rest):
        if opcode.text in ("hmvc", "fmvn"):
            if not re.fullmatch("[0-9]{1,9}", number := " ".join(word.text for word in operands)):
                raise PositionError(f"{opcode.text} takes one whole number", opcode.span)
            clocks[opcode.text] = int(number)
    return clocks


@cache
def _scanner() -> re.Pattern[str]:
    """Built from the grammar's terminals, since its parser would slow the reading of a list by a sixth."""
    string, word = (pattern("epd", "operations", name) for name in ("STRING", "WORD"))
    return re.compile(rf'{string}|{word}|;|"\]')


@lru_cache(maxsize=1)  # Each reader of a record asks in turn.
def operations_of(rest: Word) -> list[tuple[Word, list[Word]]]:
    """Each opcode, with the words and the quoted texts after it."""
    operations: list[list[Word]] = [[]]
    for found in _scanner().finditer(rest.text):
        if found[0] in (";", '"]'):
            operations.append([])
        else:
            operations[-1].append(Word(found[0].strip('"'), rest.span.part(*found.span())))
    return [(words[0], words[1:]) for words in operations if words]
