"""The operations that follow the fields of an EPD record."""

import re

from chesslogic.model.errors import PositionError
from chesslogic.syntax.tree import Word

_STANDARD = re.compile(
    r"(ac[dnst]|[abdps]m|[cv][0-9]|ce|draw_\w+|eco|fmvn|hmvc|id|nic|noop|pv|rc|resign|tc(gs|ri|si))(?![^\s;])"
)
_OPERATION = re.compile(r'([^\s;"]+)\s*((?:(?<!\\)"(?:[^"\\]|\\.)*+"|[^;])*+)')
_OPERAND = re.compile(r'(?:\{[^{}]*\}|[^\s"])+')


def _first_word(rest: Word) -> Word:
    text = rest.text.split()[0]
    return Word(text, rest.span._replace(end=rest.span.start + len(text)))


def is_standard(rest: Word) -> bool:
    return bool(_STANDARD.match(rest.text))


def is_standard_opcode(name: str) -> bool:
    return bool(_STANDARD.fullmatch(name))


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


def operations_of(rest: Word) -> list[tuple[Word, list[Word]]]:
    """Each opcode, with the words after it."""

    def word(start: int, end: int) -> Word:
        return Word(
            rest.text[start:end], rest.span.source.span(rest.span.start + start, rest.span.start + end)
        )

    return [
        (word(*found.span(1)), [word(*each.span()) for each in _OPERAND.finditer(rest.text, *found.span(2))])
        for found in _OPERATION.finditer(rest.text)
        if found[1] != "]"  # The end of a FEN tag.
    ]
