"""A query's written moves, in the form that the compiler takes."""

from collections.abc import Iterator
from itertools import product

from chesslogic.formats.san.patterns import pattern_of
from chesslogic.kernel.moves_as_values import CAPTURING, EITHER, QUIET_ONLY
from chesslogic.language.core import Node, rewritten
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.board import NOWHERE
from chesslogic.model.errors import RuleError
from chesslogic.model.setup import code_of
from chesslogic.model.ways import Action
from chesslogic.solver.coordinates import Naming


def with_moves_read(ruleset: CheckedRules, root: Node) -> Node:
    return rewritten(root, lambda node: _read(ruleset, node) if node.op == Op.WRITTEN else node)


def _read(ruleset: CheckedRules, node: Node) -> Node:
    text, is_earlier = node.value
    pattern = pattern_of(ruleset, text)
    written, fitting = pattern.written, filter(pattern.fits, _actions(ruleset, pattern.target))
    needs_names = ruleset.passes or Naming(ruleset).has_parts or written.passes or written.via
    if needs_names or pattern.otherwise or pattern.alias_kinds or (written.plus and written.is_coordinates):
        advice = "ask about last.to, last.mover or last.passing instead"
        raise RuleError(f"here, '{text}' can be read only by listing a position's moves; {advice}", node.span)
    actions = tuple(sorted(set(filter(pattern.fits_promotion, fitting))))
    may_capture = written.piece or written.file or written.castles
    sort = CAPTURING if written.takes else EITHER if may_capture else QUIET_ONLY
    return Node(Op.ONE_OF, (), node.type, node.span, (actions, is_earlier, sort), node.reads)


def _actions(ruleset: CheckedRules, target: int) -> Iterator[Action]:
    """Every move to a square that any piece might make, and every castling along a rank."""
    cells, files = ruleset.board.cells, ruleset.board.files
    for side in (0, 1):
        for kind, piece in ruleset.pieces.items():
            code = code_of(kind, side)
            arrivals = [code_of(each, side) for each in (ruleset.pieces if piece.promotions else [kind])]
            for origin, lands in product((*cells, NOWHERE), arrivals):
                yield Action(code, origin, target, lands, NOWHERE, ())
            for origin in cells if piece.castles else ():
                rank = range(origin - origin % files, origin - origin % files + files)
                yield from (Action(code, origin, to, code, partner, ()) for to in rank for partner in rank)
