"""The operations that follow the fields of an EPD record."""

import re

from chesslogic.model.errors import PositionError
from chesslogic.syntax.tree import Word

_STANDARD = re.compile(
    r"(ac[dnst]|[abdps]m|[cv][0-9]|ce|draw_\w+|eco|fmvn|hmvc|id|nic|noop|pv|rc|resign|tc(gs|ri|si))(?![^\s;])"
)
_OPERATION = re.compile(r'([^\s;"]+)\s*((?:(?<!\\)"(?:[^"\\]|\\.)*+"|[^;])*+)')


def _first_word(rest: Word) -> Word:
    text = rest.text.split()[0]
    return Word(text, rest.span._replace(end=rest.span.start + len(text)))


def is_standard(rest: Word) -> bool:
    return bool(_STANDARD.match(rest.text))


def clocks_of(rest: Word, fields_complete: bool) -> dict[str, int]:
    """The values of `hmvc` and `fmvn`.

    An opcode of a program's own needs all four fields before it and its semicolon, or a slip in the
    fields would pass for one.
    """
    first = _first_word(rest)
    if first.text == "moves":
        raise PositionError("give the position alone, and play the moves with --after", first.span)
    if not (rest.text.startswith(";") or is_standard(rest) or (fields_complete and ";" in rest.text)):
        message = f"'{first.text[:40]}' is no field of a FEN, and no EPD operation that ends in ';'"
        raise PositionError(message, first.span)
    clocks = {}
    for operation in _OPERATION.finditer(rest.text):
        if operation[1] in ("hmvc", "fmvn"):
            if not (number := re.fullmatch(r'"?([0-9]{1,9})("\]?)?\s*', operation[2])):
                span = rest.span.source.span(*(rest.span.start + at for at in operation.span()))
                raise PositionError(f"{operation[1]} takes one whole number", span)
            clocks[operation[1]] = int(number[1])
    return clocks


def operands_of(rest: Word, opcode: str) -> list[Word] | None:
    """The words after an opcode; None if there is no such operation."""
    for operation in _OPERATION.finditer(rest.text):
        if operation[1] == opcode:
            start, words = rest.span.start + operation.start(2), re.finditer(r'[^\s"]+', operation[2])
            return [
                Word(word[0], rest.span.source.span(start + word.start(), start + word.end()))
                for word in words
            ]
    return None
