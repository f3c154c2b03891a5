"""The pieces that wait under others, in rules that keep them in the lists `buried` and `graves`."""

from collections.abc import Iterable

from chesslogic.formats.fen.piece_lists import PieceListReader, setup_of
from chesslogic.language.core import PAIRS, PIECE
from chesslogic.language.ruleset import CheckedRules, Variable
from chesslogic.model.errors import PositionError
from chesslogic.model.setup import Setup
from chesslogic.model.source import Span
from chesslogic.syntax.popeye_pieces import Covered

_LISTS = (("buried", f"[{PIECE}]"), ("graves", PAIRS))


def lists_of(ruleset: CheckedRules) -> list[Variable]:
    """Both, or none."""
    found = [each for key in _LISTS for each in ruleset.variables if (each.name, each.type) == key]
    return found if found[1:] else []


def buried_in(lists: list[Variable], setup: Setup) -> list[tuple[int, int]]:
    """Each piece, and its square."""
    pieces, graves = (setup.variables[each.slot + 1 :][: setup.variables[each.slot]] for each in lists)
    return [(piece, grave - 1) for piece, grave in zip(pieces, graves, strict=False)]


def with_covered(
    reader: PieceListReader, setup: Setup, covered: Iterable[Covered], a_to_b: Span | None
) -> Setup:
    """In other rules, they are gone. `a_to_b` is where the stipulation is, if it has two positions."""
    lists, values = lists_of(reader.ruleset), list(setup.variables)
    for piece, error in covered:
        if error and not lists:
            raise error
        if a_to_b and lists:
            raise PositionError("a=>b is not supported with a piece under another", a_to_b)
        square = reader.ruleset.board.square(piece.square)
        for each in lists:
            values[each.slot] += 1
            if values[each.slot] == each.width:
                raise PositionError(each.overflow, piece.span)
            value = square + 1 if each.type == PAIRS else setup_of(reader, [piece]).piece_on(square)
            values[each.slot + values[each.slot]] = value
    return setup._replace(variables=tuple(values))
