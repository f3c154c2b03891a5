"""The targets of plain moves that may set off a rule, as a mask that is read before any of them is played.

After a plain move the board is as before but for its two ends. So a test of a square beside the target is a shift of
a mask. For any part that masks can't tell, the value that is safe to assume is taken.
"""

from chesslogic.compiler.analysis.side_effects import Guard, is_early
from chesslogic.compiler.codegen.mask_filters import MaskFilter
from chesslogic.compiler.codegen.scopes import Scope
from chesslogic.compiler.codegen.shifts import ALL, NONE, Shifter, Unfit
from chesslogic.language.analysis import SQUARE_TESTS
from chesslogic.language.core import BOOL, Node, Reads
from chesslogic.language.ops import Op

_PLAIN = {"castling": False, "passing": False, "promotion": False}
"""Promotions are judged apart."""
_ORIGIN = "bit_or_none(game, origin_of(game, move))"


def targets_where(mask_filter: MaskFilter, guard: Guard, scope: Scope, surely: bool = False) -> str | None:
    """Code for the targets at which a guard may hold, or surely holds. None if the target makes no difference to that."""
    node = guard.condition
    if node is None or "to" not in node.free or node.is_deep or mask_filter.codegen.ruleset.board.is_wrapped:
        return None
    bounder = _Bounder(mask_filter, guard, NONE if surely else ALL)
    mask = bounder.mask(node, scope._replace(constants={**scope.constants, **_PLAIN}))
    return mask if bounder.has_read_target and mask != bounder.assumed else None


class _Bounder(Shifter):
    def __init__(self, mask_filter: MaskFilter, guard: Guard, assumed: str) -> None:
        super().__init__(mask_filter, "to")
        self.guard, self.assumed, self.has_read_target = guard, assumed, False

    def mask(self, node: Node, scope: Scope) -> str:
        assumed = self.assumed
        if node.core.op in (Op.NOT, Op.ALL):
            self.assumed = ALL if assumed == NONE else NONE
        try:
            return self._bound(node.core, scope)
        except Unfit:
            return assumed
        finally:
            self.assumed = assumed

    def _bound(self, core: Node, scope: Scope) -> str:
        if core.op in SQUARE_TESTS and core.type == BOOL:
            square, *others = core.args
            if core.op == Op.MARKED or not all(self.is_known(each, scope) for each in others):
                raise Unfit
            if (square.core.op, square.core.value) == (Op.VAR, "from") and core.op != Op.EMPTY:
                return NONE
            if self.step(square, scope) == (0, 0):
                if core.op not in (Op.EMPTY, Op.OCCUPIED):
                    raise Unfit
                return ALL if core.op == Op.OCCUPIED else NONE
            self.has_read_target = True
        elif not core.reads and "to" in core.free:
            self.has_read_target = True
        return super().mask(core, scope)

    def is_known(self, node: Node, scope: Scope) -> bool:
        is_ignoring = self.guard.bit and node.reads & Reads.ATTACKS
        return not is_ignoring and is_early(node, self.guard.written, scope.constants.keys())

    def passing(self, test: Node, scope: Scope) -> str:
        """The mover has left its square."""
        mask = super().passing(test, scope)
        return f"({mask} | {_ORIGIN})" if test.op == Op.EMPTY else f"({mask} & ~{_ORIGIN})"
