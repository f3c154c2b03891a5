"""The hooks for what a move itself does: its clause's condition and effects, the `after` rules, and promotion."""

from collections.abc import Iterator, Sequence
from functools import partial

from chesslogic.compiler.codegen.dispatch import Dispatcher
from chesslogic.compiler.codegen.expressions import CodeGenerator
from chesslogic.compiler.codegen.program import NO_CODE, GeneratedFunction, WayCode
from chesslogic.compiler.codegen.scopes import TRUE, Arguments, Scope, Term
from chesslogic.compiler.codegen.stages import write_effect
from chesslogic.language.core import BOOL, Node
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import Promotion
from chesslogic.solver.division import Divider, Division

_WAY = "game.ways[way_of(game, move)]"


class ClauseHooks(Dispatcher):
    def __init__(self, codegen: CodeGenerator, divider: Divider) -> None:
        super().__init__(codegen, divider)
        self.ways: dict[tuple[int, int], WayCode] = {}
        """By side, and by a division's place among those of the piece set."""
        self._clauses(self.piece_set.divisions(divider))
        self.by_mover("aftermath", self._aftermath, bool(self.ruleset.after))
        self.by_piece("offers", "promotions", self._offers)

    def _clauses(self, divisions: list[Division]) -> None:
        solves, effects = {}, {NO_CODE: TRUE.text}
        for at, division in enumerate(divisions):
            for side in (0, 1):
                if not division.clause.effects and not division.rest:
                    self.ways[side, at] = WayCode(NO_CODE, [])
                    continue
                arguments, rule = Arguments(division.fixed, side), len(self.ways) + NO_CODE + 1
                scope = self.scope(side)._replace(arguments=arguments)
                if self.ruleset.borrows:  # The piece that moves may be another, on another square.
                    scope = scope.binding("from", self.codegen.at_square(f"{_WAY}.start", scope))
                    scope = scope.binding("mover", Term(f"({_WAY}.lender >> 1)"))
                if self.ruleset.board.is_wrapped:  # Only the way knows which image of its target it goes to.
                    scope = scope._replace(terms={k: term for k, term in scope.terms.items() if k != "to"})
                self.ways[side, at] = WayCode(rule, arguments.nodes)
                if division.rest:
                    solves[rule] = self.metered(partial(self._solves, division), scope)
                effects[rule] = self.metered(partial(self._effects, division), scope)
        self.dispatch("solves", f"{_WAY}.rule", solves)
        self.dispatch("effects", f"{_WAY}.rule", effects)

    def _picked(self, division: Division, scope: Scope, out: GeneratedFunction) -> Iterator[Scope]:
        """Find the solution that the move picks."""
        skipped = self.program.variable()
        if division.has_branches:
            out.add(f"{skipped} = move >> game.pick_shift")
        shallow = Node(Op.VAR, (), BOOL, division.clause.span, "@shallow")
        steps = [
            Node(Op.OR, (shallow, s), BOOL, s.span) if s in division.asks_attacks else s
            for s in division.rest
        ]
        scope = scope.binding(shallow.value, Term("(depth & DEEPEST != 0)", 1))
        for inner in self.codegen.loops.each(steps, scope, out):
            with out.when(f"{skipped} == 0" if division.has_branches else TRUE.text):
                yield inner
            if division.has_branches:
                out.add(f"{skipped} -= 1")
        out.add("return False")

    def _solves(self, division: Division, scope: Scope, out: GeneratedFunction) -> None:
        for _ in self._picked(division, scope, out):
            out.add("return True")

    def _effects(self, division: Division, scope: Scope, out: GeneratedFunction) -> None:
        for inner in self._picked(division, scope, out) if division.has_branches else [scope]:
            for rule in division.clause.effects:
                write_effect(self.codegen, rule, inner, out)
            out.add("return True")

    def _aftermath(self, scope: Scope, out: GeneratedFunction) -> None:
        end, at, victim = (self.program.variable() for _ in range(3))
        with_victim = scope.binding("victim", self.codegen.at_square(victim, scope, victim))
        out.add(f"{end} = work.pending_top")
        for clause in self.ruleset.after:
            if clause.mode == "after move":
                for rule in clause.effects:
                    write_effect(self.codegen, rule, scope, out)
                continue
            with (
                out.block(f"for {at} in range(args, {end})"),
                out.when(f"effect_of(work.pending[{at}]) == VICTIM"),
            ):
                out.add(f"{victim} = square_in(work.pending[{at}])")
                for rule in clause.effects:
                    write_effect(self.codegen, rule, with_victim, out)
        out.add("return True")

    def _offers(self, promotions: Sequence[Promotion], scope: Scope, out: GeneratedFunction) -> None:
        forced = self.program.variable()
        out.add(f"{forced} = False")
        for promotion in promotions:
            chosen, *steps = promotion.kinds.args
            for inner in self.codegen.loops.each(steps, scope, out):
                out.add(f"push(game, work, {self.codegen.text(chosen, inner)})")
                if promotion.forced:
                    out.add(f"{forced} = True")
        out.add(f"return {forced}")
