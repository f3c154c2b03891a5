"""The functions that the kernel calls for a game's rules: one for each stage of a move."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from chesslogic.compiler.expressions import Coder
from chesslogic.compiler.program import Function
from chesslogic.compiler.scopes import FALSE, Arguments, Scope, Term, denied, joined
from chesslogic.language.book import EffectRule, Piece, Rule
from chesslogic.language.node import BOOL, Node, Reads
from chesslogic.model.ways import Effect
from chesslogic.solver.dividing import Divider, Division

STAGES = [
    "solves",
    "effects",
    "aftermath",
    "offers",
    "paralyses",
    "restrains",
    "bans",
    "prefers",
    "counts_up",
    "resets_clock",
    "checks",
    "stops",
    "decides",
]
_MOVERS_SIDE = "mover_of(game, move) & 1"
_NO_CODE = 1
"""The rule of the special ways that masks decide and that have no effects."""
_SHALLOW = "depth >= DEEPEST"

Writer = Callable[[Function], None]


class WayCode(NamedTuple):
    """How the ways of one division and one side reach their code."""

    rule: int
    arguments: list[Node]


class Stages:
    def __init__(self, coder: Coder, divider: Divider) -> None:
        self.coder, self.cast, self.book, self.program = coder, coder.cast, coder.book, coder.program
        self.evaluators = divider.solver.evaluators
        self.ways: dict[tuple[Division, int], WayCode] = {}
        book = self.book
        clauses = [clause for piece in self.cast.pieces.values() for clause in piece.clauses] + book.drops
        self._clauses(list({division: None for clause in clauses for division in divider.divisions(clause)}))
        self._stage(
            "aftermath", _MOVERS_SIDE, {side: partial(self._aftermath, side) for side in (0, 1) if book.after}
        )
        promoting = {
            2 * kind + side: piece
            for kind, piece in self.cast.pieces.items()
            if piece.promotions
            for side in (0, 1)
        }
        self._stage(
            "offers",
            "mover_of(game, move)",
            {c: partial(self._offers, p, c & 1) for c, p in promoting.items()},
        )
        self._conditions()

    def _scope(self, side: int) -> Scope:
        scope = Scope(self.evaluators[side], {}, {"diagram": self.cast.diagram})
        terms = {
            "from": self.coder.at_square("origin_of(game, move)", scope),
            "to": self.coder.at_square("target_of(game, move)", scope),
            "mover": Term("(mover_of(game, move) >> 1)"),
            "capture": Term("(move & game.capture_flag != 0)", 1),
            "castling": Term("(move & game.castling_flag != 0)", 1),
            "drop": Term("(origin_of(game, move) == game.size)", 1),
            "promotion": Term("(lands_of(game, move) != mover_of(game, move))", 1),
        }
        return scope._replace(terms=terms)

    def _metered(self, write: Writer) -> str:
        """A function's call, with a fresh budget of steps if any of its loops might run long."""
        out, meters = self.program.function([]), self.coder.loops.meters
        write(out)
        return (
            out.call
            if self.coder.loops.meters == meters
            else f"close_meter(work, open_meter(work), {out.call})"
        )

    def _stage(self, name: str, selector: str, writers: dict[int, Writer]) -> None:
        self._dispatch(name, selector, {case: self._metered(write) for case, write in writers.items()})

    def _dispatch(self, name: str, selector: str, results: dict[int, str]) -> None:
        """The kernel asks only about the cases that are given, so they are told apart by halving."""
        out = self.program.function([], name)

        def among(cases: list[int]) -> None:
            if len({results[case] for case in cases}) <= 1:
                out.add(f"return {results[cases[0]] if cases else FALSE.text}")
                return
            with out.block(f"if {selector} < {cases[len(cases) // 2]}"):
                among(cases[: len(cases) // 2])
            among(cases[len(cases) // 2 :])

        among(sorted(results))

    def _condition(self, build: Callable[[Scope], str], side: int, sees_mate: bool = True) -> str:
        meters = self.coder.loops.meters
        text = build(self._scope(side)._replace(sees_mate=sees_mate))
        return text if self.coder.loops.meters == meters else f"close_meter(work, open_meter(work), {text})"

    def _conditions(self) -> None:
        book, text = self.book, self.coder.text

        def by_side(name: str, selector: str, build: Callable[[Scope], str], sees_mate: bool = True) -> None:
            self._dispatch(name, selector, {side: self._condition(build, side, sees_mate) for side in (0, 1)})

        def any_of(nodes: Sequence[Node]) -> Callable[[Scope], str]:
            return lambda scope: joined([text(node, scope) for node in nodes], every=False)

        def numbered(name: str, nodes: Sequence[Node]) -> None:
            cases = {
                2 * at + side: self._condition(any_of([node]), side)
                for at, node in enumerate(nodes)
                for side in (0, 1)
            }
            self._dispatch(name, f"2 * args + ({_MOVERS_SIDE})", cases)

        restraints, stopping = (
            book.rules_of("restrain"),
            [ending for ending in book.endings if ending.stops_play],
        )
        for name, reads_target in (("paralyses", False), ("restrains", True)):
            rules = [rule for rule in restraints if ("to" in rule.condition.free) == reads_target]
            by_side(name, _MOVERS_SIDE, partial(self._restraints, rules))
        by_side("bans", _MOVERS_SIDE, self._bans)
        by_side(
            "resets_clock", _MOVERS_SIDE, any_of([rule.condition for rule in book.rules_of("reset clock")])
        )
        by_side("checks", "args", any_of([rule.condition for rule in book.rules_of("check")]))
        by_side("stops", "args", any_of([ending.condition for ending in stopping]), sees_mate=False)
        by_side(
            "decides", "args", any_of([ending.condition for ending in stopping if ending.result != "draw"])
        )
        numbered("prefers", [rule.condition for rule in book.rules_of("prefer")])
        numbered("counts_up", [counter.condition for counter in book.counters])

    def _restraints(self, rules: list[Rule], scope: Scope) -> str:
        parts = []
        for rule in rules:
            guard = [denied(f"({_SHALLOW})")] if rule.condition.reads & Reads.ATTACKS else []
            parts.append(joined([*guard, self.coder.text(rule.condition, scope)], every=True))
        return joined(parts, every=False)

    def _bans(self, scope: Scope) -> str:
        parts = []
        for keyword in ("legal", "forbid"):
            for rule in self.book.rules_of(keyword):
                holds = self.coder.text(rule.condition, scope)
                guard = ["(not work.nested)"] if rule.condition.reads & Reads.MOVES else []
                parts.append(joined([*guard, holds if keyword == "forbid" else denied(holds)], every=True))
        return joined(parts, every=False)

    def _clauses(self, divisions: list[Division]) -> None:
        solves: dict[int, Writer] = {}
        effects: dict[int, Writer] = {_NO_CODE: lambda out: out.add("return True")}
        for division in divisions:
            for side in (0, 1):
                if not division.clause.effects and not division.rest:
                    self.ways[division, side] = WayCode(_NO_CODE, [])
                    continue
                arguments, rule = Arguments(division.fixed), len(self.ways) + _NO_CODE + 1
                scope = self._scope(side)._replace(arguments=arguments)
                self.ways[division, side] = WayCode(rule, arguments.nodes)
                effects[rule] = partial(self._effects, division, scope)
                if division.rest:
                    solves[rule] = partial(self._solves, division, scope, lambda inner, out: None)
        self._stage("solves", "game.ways[way_of(game, move)].rule", solves)
        self._stage("effects", "game.ways[way_of(game, move)].rule", effects)

    def _solves(
        self, division: Division, scope: Scope, then: Callable[[Scope, Function], None], out: Function
    ) -> None:
        """Find the solution that the move picks, and go on with `then`."""
        skipped = self.program.variable()
        if division.forks:
            out.add(f"{skipped} = move >> game.pick_shift")

        def found(inner: Scope) -> None:
            with out.block(f"if {skipped} == 0" if division.forks else "if True"):
                then(inner, out)
                out.add("return True")
            if division.forks:
                out.add(f"{skipped} -= 1")

        shallow = Node("var", (), BOOL, division.clause.span, "@shallow")
        steps = [
            Node("or", (shallow, s), BOOL, s.span) if s in division.asks_attacks else s for s in division.rest
        ]
        self.coder.loops.each(steps, scope.binding(shallow.value, Term(f"({_SHALLOW})", 1)), out, found)
        out.add("return False")

    def _effects(self, division: Division, scope: Scope, out: Function) -> None:
        def plan(inner: Scope, out: Function) -> None:
            for rule in division.clause.effects:
                self._effect(rule, inner, out)

        if division.forks:
            self._solves(division, scope, plan, out)
        else:
            plan(scope, out)
            out.add("return True")

    def _effect(self, rule: EffectRule, scope: Scope, out: Function) -> None:
        item, *steps = rule.items.args

        def plan(inner: Scope) -> None:
            square, value = "0", "0"
            if rule.effect in (Effect.PUT, Effect.TAKE):
                value = f"2 * {self.coder.text(item.args[0], inner)} + {inner.side ^ rule.hostile}"
            if rule.effect is not Effect.TAKE:
                square = self.coder.square(item.args[rule.effect is Effect.PUT], inner)
            if rule.effect is Effect.MOVE:
                value = self.coder.square(item.args[1], inner)
            out.add(f"plan(game, work, {rule.effect.name}, {square}, {value})")

        self.coder.loops.each(steps, scope, out, plan)

    def _aftermath(self, side: int, out: Function) -> None:
        scope, end, at, victim = self._scope(side), *(self.program.variable() for _ in range(3))
        out.add(f"{end} = work.pending_top")
        for clause in self.book.after:
            if clause.mode == "after move":
                for rule in clause.effects:
                    self._effect(rule, scope, out)
                continue
            with (
                out.block(f"for {at} in range(args, {end})"),
                out.block(f"if effect_of(work.pending[{at}]) == VICTIM"),
            ):
                out.add(f"{victim} = square_in(work.pending[{at}])")
                for rule in clause.effects:
                    self._effect(
                        rule, scope.binding("victim", self.coder.at_square(victim, scope, victim)), out
                    )
        out.add("return True")

    def _offers(self, piece: Piece, side: int, out: Function) -> None:
        forced = self.program.variable()
        out.add(f"{forced} = False")
        for promotion in piece.promotions:
            chosen, *steps = promotion.kinds.args

            def offer(inner: Scope, chosen: Node = chosen, compels: bool = promotion.forced) -> None:
                out.add(f"push(game, work, {self.coder.text(chosen, inner)})")
                if compels:
                    out.add(f"{forced} = True")

            self.coder.loops.each(steps, self._scope(side), out, offer)
        out.add(f"return {forced}")
