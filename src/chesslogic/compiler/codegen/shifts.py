"""A condition on every square at once: a test of `s + step` is a shift of that test's mask."""

from collections.abc import Sequence

from chesslogic.compiler.codegen.mask_filters import MaskFilter, geometry_mask
from chesslogic.compiler.codegen.scopes import Scope
from chesslogic.language.analysis import SQUARE_TESTS, is_total, sought
from chesslogic.language.core import Node, Reads
from chesslogic.language.ops import Op
from chesslogic.model.board import Pair, mask_of

_MOST_TERMS = 600
ALL, NONE = "game.everywhere", "0"


class Unfit(Exception):
    """The condition is not one that masks can work out."""


def squares_where(mask_filter: MaskFilter, node: Node, variable: str, scope: Scope) -> str | None:
    """Code for the mask of the squares that satisfy a condition as the value of `variable`."""
    board = mask_filter.codegen.ruleset.board
    if board.is_wrapped or node.is_deep or node.reads & Reads.ATTACKS or not is_total(node):
        return None
    try:
        return Shifter(mask_filter, variable).mask(node, scope)
    except Unfit:
        return None


def joined_masks(masks: list[str], every: bool) -> str:
    decisive, neutral = (NONE, ALL) if every else (ALL, NONE)
    open_ = [mask for mask in dict.fromkeys(masks) if mask != neutral]
    if decisive in open_ or not open_:
        return decisive if open_ else neutral
    return f"({(' & ' if every else ' | ').join(open_)})" if open_[1:] else open_[0]


def _denied(mask: str) -> str:
    return {ALL: NONE, NONE: ALL}.get(mask, f"({ALL} & ~{mask})")


class Shifter:
    def __init__(self, mask_filter: MaskFilter, variable: str) -> None:
        self.codegen, self.mask_filter = mask_filter.codegen, mask_filter
        self.variable, self.terms = variable, 0
        self._reaching: dict[Pair, tuple[int, int]] = {}

    def mask(self, node: Node, scope: Scope) -> str:
        core = node.core
        op, args = core.op, core.args
        self.terms += op in SQUARE_TESTS or not core.reads
        if self.terms > _MOST_TERMS:
            raise Unfit
        if self.is_known(core, scope):
            text = self.codegen.text(core, scope)
            return {"True": ALL, "False": NONE}.get(text, f"({ALL} if {text} else 0)")
        if not core.reads and core.free - scope.constants.keys() == {self.variable}:
            if (squares := geometry_mask(core, self.variable, scope)) is None:
                raise Unfit
            return f"({ALL} & {squares})"
        match op:
            case Op.AND | Op.OR:
                return self._junction(args, scope, op == Op.AND)
            case Op.NOT:
                return _denied(self.mask(args[0], scope))
            case Op.CHOICE if (test := self.codegen.constant(args[0], scope)) is not None:
                return self.mask(args[1 if test else 2], scope)
            case Op.CHOICE if self.is_known(args[0], scope):
                then, otherwise = (self.mask(arm, scope) for arm in args[1:])
                return f"({then} if {self.codegen.text(args[0], scope)} else {otherwise})"
            case Op.ANY | Op.ALL:
                found = self._some(sought(core), scope)
                return found if op == Op.ANY else _denied(found)
        if op not in SQUARE_TESTS or any(self.variable in arg.free for arg in args[1:]):
            raise Unfit
        origins, by = self._shift(self.step(args[0], scope), scope)
        return f"(shifted({ALL} & {self.passing(core, scope)}, {by}) & {origins})" if origins else NONE

    def is_known(self, node: Node, scope: Scope) -> bool:
        """Whether it has one value for all squares, which ordinary code can give."""
        return self.variable not in node.free

    def passing(self, test: Node, scope: Scope) -> str:
        if (passing := self.mask_filter.passing(test, scope)) is None:
            raise Unfit
        return passing

    def _junction(self, parts: Sequence[Node], scope: Scope, every: bool) -> str:
        masks: list[str] = []
        for part in parts:
            if masks[-1:] != [NONE if every else ALL]:
                masks.append(self.mask(part, scope))
        return joined_masks(masks, every)

    def _some(self, steps: list[Node], scope: Scope) -> str:
        """The squares for which some binding of constants passes the filters."""
        at = next((at for at, step in enumerate(steps) if step.op == Op.BIND), len(steps))
        filtered = self._junction(steps[:at], scope, every=True)
        if at == len(steps) or filtered == NONE:
            return filtered
        bind, items = steps[at], self.codegen.constant(steps[at].args[0], scope)
        if items is None or self.terms > _MOST_TERMS:
            raise Unfit
        cases = [self._some(steps[at + 1 :], scope.knowing(bind.value, item)) for item in items]
        return joined_masks([filtered, joined_masks(cases, every=False)], every=True)

    def step(self, square: Node, scope: Scope) -> Pair:
        """How far a square lies from the variable's, where that is a constant."""
        core = square.core
        if core.op == Op.VAR and core.value == self.variable:
            return 0, 0
        if core.op == Op.CHOICE and (test := self.codegen.constant(core.args[0], scope)) is not None:
            return self.step(core.args[1 if test else 2], scope)
        if core.op in (Op.PAIR_ADD, Op.PAIR_SUB):
            sign = 1 if core.op == Op.PAIR_ADD else -1
            for moving, fixed in (core.args, core.args[::-1]) if sign == 1 else (core.args,):
                if (step := self.codegen.constant(fixed, scope)) is not None:
                    x, y = self.step(moving, scope)
                    return x + sign * step[0], y + sign * step[1]
        raise Unfit

    def _shift(self, step: Pair, scope: Scope) -> tuple[int, int]:
        """The squares from which a step stays on the board, and the shift that brings its ends back to them."""
        if step not in self._reaching:
            index = scope.evaluator.view.index
            ends = {at: index.get((x + step[0], y + step[1])) for (x, y), at in index.items()}
            shifts = {at: at - end for at, end in ends.items() if end is not None}
            self._reaching[step] = mask_of(shifts), next(iter(shifts.values()), 0)
        return self._reaching[step]
