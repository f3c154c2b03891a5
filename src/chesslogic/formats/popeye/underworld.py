"""The pieces that wait under others, in rules that keep them in the lists `buried` and `graves`."""

from collections.abc import Iterable

from chesslogic.language.core import PAIRS, PIECE
from chesslogic.language.ruleset import CheckedRules, Variable
from chesslogic.model.errors import PositionError
from chesslogic.model.setup import Setup
from chesslogic.model.source import Span

_LISTS = (("buried", f"[{PIECE}]"), ("graves", PAIRS))


def lists_of(ruleset: CheckedRules) -> list[Variable]:
    """Both, or none."""
    found = [each for key in _LISTS for each in ruleset.variables if (each.name, each.type) == key]
    return found if found[1:] else []


def buried_in(lists: list[Variable], setup: Setup) -> list[tuple[int, int]]:
    """Each piece, and its square."""
    pieces, graves = (setup.variables[each.slot + 1 :][: setup.variables[each.slot]] for each in lists)
    return [(piece, grave - 1) for piece, grave in zip(pieces, graves, strict=False)]


def with_buried(lists: list[Variable], setup: Setup, pieces: Iterable[tuple[int, int, Span]]) -> Setup:
    values = list(setup.variables)
    for piece, square, span in pieces:
        for each, value in zip(lists, (piece, square + 1), strict=True):
            values[each.slot] += 1
            if values[each.slot] == each.width:
                raise PositionError(each.overflow, span)
            values[each.slot + values[each.slot]] = value
    return setup._replace(variables=tuple(values))
