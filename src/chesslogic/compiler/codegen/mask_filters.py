"""Conditions on a square as masks, so that a loop over the board visits few squares or none."""

import re
from typing import NamedTuple

from chesslogic.compiler.analysis.dependence import settled
from chesslogic.compiler.codegen.scopes import Scope, Terms
from chesslogic.language.analysis import SQUARE_TESTS, form_of, is_total
from chesslogic.language.core import BOOL, PAIR, PAIRS, Node, Reads
from chesslogic.language.ops import Op
from chesslogic.model.board import mask_of
from chesslogic.model.errors import RuleError
from chesslogic.model.setup import HOLE, NEUTRAL, WALL

OCCUPIED = "(state.sides[0] | state.sides[1])"
_STATE = re.compile(r"\bstate\b")
_FLAGS = (Op.UNMOVED, Op.PROMOTED, Op.MARKED)
_WHOEVER = {
    Op.EMPTY: "~occupancy(game, state)",
    Op.OCCUPIED: OCCUPIED,
    Op.ROYAL: "(royals_of(game, state, 0) | royals_of(game, state, 1))",
}


class FilteredMask(NamedTuple):
    mask: str
    off_board: bool
    """The condition's value for a pair that is no square."""


def geometry_mask(test: Node, variable: str, scope: Scope) -> int | None:
    """The squares that pass a test of nothing but where they lie; None if it has no value for one."""
    view, value = scope.evaluator.view, scope.evaluator.value
    try:
        return view.mask(s for s in view.squares if value(test, None, **scope.constants, **{variable: s}))
    except RuleError:
        return None


def _is_steady(square: Node) -> bool:
    """Whether it may be worked out ahead of a loop, whichever rules attacks obey there."""
    return is_total(square) and not square.reads & Reads.ATTACKS


class MaskFilter:
    def __init__(self, codegen: Terms) -> None:
        self.codegen = codegen

    def passing(self, test: Node, scope: Scope) -> str | None:
        """Code for the squares that pass a test such as `enemy(s)`; None if it is no such test."""
        op, side, ruleset = test.op, scope.side, self.codegen.ruleset
        if op not in SQUARE_TESTS or test.type != BOOL:
            return None
        if op in (Op.NEUTRAL, Op.FLAG):
            plane = test.value.plane if op == Op.FLAG else NEUTRAL
            return f"state.attributes[{plane}]" if ruleset.planes else "0"
        if op == Op.OCCUPIED and ruleset.has_walls:
            return f"({OCCUPIED} | state.obstacles[WALLS])"
        if op in _FLAGS:
            return f"state.{op}"
        if op in _WHOEVER:
            return _WHOEVER[op]
        if op != Op.IS:
            white = int(scope.evaluator.flipped)
            owners = {Op.FRIEND: side, Op.ENEMY: 1 - side, Op.WHITE: white, Op.BLACK: 1 - white}
            return f"state.sides[{owners[op]}]"
        kinds, piece_set = self.codegen.constant(test.args[1], scope), self.codegen.piece_set
        if kinds is None:
            is_list = test.args[1].type.startswith("[")
            return None if is_list else f"of_kind(game, state, {self.codegen.text(test.args[1], scope)})"
        named = kinds if isinstance(kinds, tuple) else [kinds]
        own = [piece_set.own_kinds[kind] for kind in named if kind in piece_set.kinds]
        return f"({' | '.join(f'state.pieces[{2 * kind + s}]' for kind in own for s in (0, 1)) or 0})"

    def filtered_mask(self, node: Node, probe: Node, variable: str, scope: Scope) -> FilteredMask | None:
        """A condition as a mask, if it knows `variable` only by what stands on the square `probe`."""
        core = node.core
        op, args = core.op, core.args
        if op == Op.CHOICE and (test := settled(args[0], scope.evaluator, scope.constants)) is not None:
            return self.filtered_mask(args[1 if test else 2], probe, variable, scope)
        if self._is_before_the_move(core):
            then = self.filtered_mask(args[0], probe, variable, scope)
            return then and then._replace(mask=_STATE.sub("before", then.mask))
        is_comparison = op in (Op.EQ, Op.NE) and args[0].type == BOOL
        if op in (Op.AND, Op.OR, Op.NOT) or is_comparison:
            found = [self.filtered_mask(arg, probe, variable, scope) for arg in args]
            parts = [part for part in found if part]
            if len(parts) < len(found) or len(parts) > 64 or core.depth > 40:
                return None
            if is_comparison:
                (a, b), sign = parts, "~" * (op == Op.EQ)
                return FilteredMask(
                    f"({sign}({a.mask} ^ {b.mask}))", (a.off_board == b.off_board) == (op == Op.EQ)
                )
            if op == Op.NOT:
                return FilteredMask(f"(~{parts[0].mask})", not parts[0].off_board)
            mask = (" & " if op == Op.AND else " | ").join(part.mask for part in parts)
            return FilteredMask(f"({mask})", (all if op == Op.AND else any)(part.off_board for part in parts))
        compared = args[0].core if op in (Op.EQ, Op.NE) else None
        if compared and compared.op == Op.PIECE and form_of(compared.args[0]) == form_of(probe):
            obstacle = {WALL: "WALLS", HOLE: "HOLES"}.get(self.codegen.constant(args[1], scope))
            if obstacle and (self.codegen.ruleset.has_walls or self.codegen.ruleset.has_holes):
                return FilteredMask(f"({'~' * (op == Op.NE)}state.obstacles[{obstacle}])", op == Op.NE)
        if op not in SQUARE_TESTS or form_of(args[0]) != form_of(probe):
            return None
        if any(variable in arg.free or not is_total(arg) for arg in args[1:]):
            return None
        passing = self.passing(core, scope)
        return None if passing is None else FilteredMask(passing, False)

    def _is_before_the_move(self, core: Node) -> bool:
        """With a history, `before` is another entry of it."""
        return core.op == Op.BEFORE and "history" not in self.codegen.program.records

    def on_board(self, node: Node, variable: str, scope: Scope) -> tuple[str, bool] | None:
        """A mask of the squares for which a filter may hold, and whether it holds for them all."""
        core, probe = node.core, Node(Op.VAR, (), PAIR, node.span, variable)
        if filtered_mask := self.filtered_mask(core, probe, variable, scope):
            return filtered_mask.mask, True
        if core.op in (Op.EQ, Op.NE) and core.args[0].type == BOOL:
            for asked, other in (core.args, core.args[::-1]):
                found = variable not in other.free and self.filtered_mask(asked, probe, variable, scope)
                if found:
                    same = f"({self.codegen.text(other, scope)}) == {core.op == Op.EQ}"
                    holding, failing = f"game.everywhere & {found.mask}", f"game.everywhere & ~{found.mask}"
                    return f"({holding} if {same} else {failing})", True
        if not core.reads and core.free - scope.constants.keys() == {variable}:
            squares = geometry_mask(core, variable, scope)
            return None if squares is None else (str(squares), True)
        return self._in_range(core, probe, scope)

    def _in_range(self, core: Node, probe: Node, scope: Scope) -> tuple[str, bool] | None:
        """For a question about an attack, the squares that the tables leave. No rule adds to those."""
        variable = probe.value
        if core.op in (Op.OBEYING, Op.IGNORING):
            return self._in_range(core.args[-1].core, probe, scope)
        if self._is_before_the_move(core):
            found = self._in_range(core.args[0].core, probe, scope)
            return found and (_STATE.sub("before", found[0]), False)
        if core.op in (Op.STRIKES, Op.ENEMY_STRIKES):
            kind, origin, target = core.args
            is_itself = form_of(kind) == (Op.KIND, None, (form_of(probe),)) and form_of(origin) == form_of(
                probe
            )
            if is_itself and variable not in target.free and _is_steady(target):
                by = scope.side ^ (core.op != Op.STRIKES)
                return f"may_strike(game, state, {self.codegen.square(target, scope)}, {by})", False
        if core.op not in (Op.ATTACKS, Op.MAY_ATTACK):
            return None
        for at, narrowing in enumerate(("may_attack", "may_be_attacked")):
            other = core.args[1 - at]
            if form_of(core.args[at]) == form_of(probe) and variable not in other.free and _is_steady(other):
                return f"{narrowing}(game, state, {self.codegen.square(other, scope)})", False
        return None

    def region(self, steps: list[Node], scope: Scope, counts: bool) -> str | None:
        """A whole loop as one mask, where geometry gives its squares from one square or from none."""
        bind, *filters = steps
        variable = bind.value
        tests = [part for step in filters for part in step.walk() if part.op in SQUARE_TESTS]
        if bind.reads or not tests or any(step.op == Op.BIND for step in filters):
            return None
        probe = tests[0].args[0]
        listed = Node(Op.LIST, (probe, bind, *(step for step in filters if not step.reads)), PAIRS, bind.span)
        centres = [name for name in listed.free if name not in scope.constants]
        has_squares = all(name in scope.terms and scope.terms[name].square for name in centres)
        if listed.reads or centres[1:] or not has_squares:
            return None
        found = [self.filtered_mask(step, probe, variable, scope) for step in filters if step.reads]
        parts = [part for part in found if part]
        if len(parts) < len(found):
            return None
        view, masks = scope.evaluator.view, []
        for centre in [*view.pairs, view.nowhere] if centres else [None]:
            try:
                pairs = scope.evaluator.value(listed, **scope.constants, **dict.fromkeys(centres, centre))
            except RuleError:
                return None
            squares = [view.index[pair] for pair in pairs if pair in view.index]
            if len(squares) < len(pairs) and all(part.off_board for part in parts):
                return None
            if counts and len(set(squares)) < len(squares):
                return None
            masks.append(mask_of(squares))
        regions, region = self.codegen.program.regions, f"game.everywhere & {masks[0]}"
        if centres:
            region = f"game.regions[{len(regions)} + {scope.terms[centres[0]].square}]"
            regions += masks
        return " & ".join([region, *(part.mask for part in parts)])
