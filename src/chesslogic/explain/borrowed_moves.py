"""Whose way of moving a piece used, or why none that it has takes it to a square."""

from chesslogic.explain.misses import Miss, miss_of, nearest
from chesslogic.explain.reasons import citing
from chesslogic.language.core import PIECE
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import Clause
from chesslogic.model.explanation import Reason
from chesslogic.model.setup import EMPTY, Setup
from chesslogic.model.source import Span
from chesslogic.model.ways import Effect, Onto
from chesslogic.solver.blame import bindings_of, described, noun_on, obstacle_on, with_article
from chesslogic.solver.clauses import MoveSource, Route
from chesslogic.solver.solver import Solver

_DECISIVE = (3, 0)


class MoveSources:
    """The ways of moving that the piece on one square has: its own, and those that it borrows."""

    def __init__(self, solver: Solver, setup: Setup, code: int, origin: int) -> None:
        self.solver, self.ruleset = solver, solver.ruleset
        self.setup, self.code, self.origin = setup, code, origin
        self.names, self.noun = self.ruleset.board.names, self.ruleset.piece_of(code).noun
        self.world, self.hidden = solver.seen(setup, code, origin)
        self.evaluator = solver.evaluators[code & 1]
        self.own, *lent = solver.sources(self.world, code, origin)
        self.borrowed = [source for source in lent if not source.is_blocked(self.world.setup)]
        self.blocked = [source for source in lent if source.is_blocked(self.world.setup)]

    def board_for(self, source: MoveSource) -> Setup:
        """The position as the source's clauses see it, before the piece is lifted from its start."""
        setup = self.setup.put_all((square, EMPTY) for square in self.hidden)
        if source.start == self.origin:
            return setup
        return setup.put(self.origin, EMPTY).put(source.start, self.code)

    def reaches(self, source: MoveSource, clause: Clause, target: int) -> bool:
        return any(self.solver.routes(self.board_for(source), source.code, source.start, clause, target))

    def miss(self, source: MoveSource, clause: Clause, target: int) -> Miss | None:
        return miss_of(self.solver, self.board_for(source), source.code, source.start, clause, target)

    def manner(self, source: MoveSource) -> str:
        """Such as "as a knight from b1"."""
        kind = f"as {with_article(self.ruleset.piece_of(source.code).noun)}"
        if source.start == self.origin:
            return kind
        return f"{kind} " * (source.code != self.code) + f"from {self.names[source.start]}"

    def _source_of(self, route: Route) -> MoveSource:
        target, lender = route.action.target, (route.borrowing, route.action.moving_as)
        for source in self.borrowed:
            is_lender = (source.borrowing, source.code >> 1) == lender and source.goal in (None, target)
            if is_lender and self.reaches(source, route.clause, target):
                return source
        return self.own

    def held(self, route: Route, text: str) -> list[Reason]:
        """The clause that held, with its bindings, and then, if it is another's, the rule that lends it."""
        source, clause = self._source_of(route), route.clause
        env = self.solver.clause_env(None, clause, self.code, source.start, route.action.target)
        unknowns = (unknown for branch in self.solver.branches(clause) for unknown in branch.unknowns)
        bindings = bindings_of(self.evaluator, unknowns, env | route.bindings)
        reasons = [Reason(text + f" ({clause.label})" * bool(clause.label), clause.span, bindings)]
        if source.borrowing:
            reasons.append(citing(source.borrowing, f"the {self.noun} moves {self.manner(source)}"))
        return reasons

    def barrier(self, target: int) -> Reason | None:
        """What keeps the piece off a square however it moves."""
        name = self.names[target]
        if obstacle := obstacle_on(self.setup, target):
            return Reason(f"{name} is a {obstacle}", self._maker(obstacle), squares=(name,))
        if (rule := self.hidden.get(target)) is None:
            return None
        other = described(self.ruleset, self.setup, target)
        return citing(rule, f"{name} is taken, and {other} is out of this {self.noun}'s reach", name)

    def _maker(self, obstacle: str) -> Span | None:
        """A rule that brings in walls, or holes, unless only the position does."""
        setting = self.ruleset.obstacles.get(f"{obstacle}s")
        if setting and self.evaluator.value(setting):
            return setting.span
        for rule in self.ruleset.stages:
            placed = (effect.arguments[0] for effect in rule.effects if effect.effect is Effect.PUT)
            if any(each.type == PIECE and each.core.op == Op.CONST for each in placed):
                return rule.span
        return None

    def nearest_miss(self, target: int, clause_filter: Onto | None = None) -> Miss | None:
        """Of all the clauses of all the sources, castling aside. The filter keeps those that land so."""
        return nearest(
            self._attempt(source, clause, target)
            for source in (self.own, *self.borrowed, *self.blocked)
            for clause in self.solver.clauses(source.code, source.start)
            if clause_filter is None or clause.onto & clause_filter
            if not (clause.partner or (clause.is_personal and source.borrowing))
            if source.goal in (None, target)
        )

    def _attempt(self, source: MoveSource, clause: Clause, target: int) -> Miss | None:
        is_taken = self.board_for(source).cells[target] and target != source.start
        takes = clause.has_effect(Effect.REMOVE) or bool(is_taken and clause.onto & Onto.ENEMY)
        is_allowed = clause.is_personal or (source.taking if takes else source.quiet)
        holds = self.reaches(source, clause, target)
        if source.borrowing is None:
            if holds:
                return None if is_allowed else Miss(_DECISIVE, self._instead(takes))
            miss = self.miss(source, clause, target)
            return Miss((0, -2), self._instead(not source.taking)) if miss and not is_allowed else miss
        how, start = self.manner(source), self.names[source.start]
        if source not in self.borrowed:
            there = obstacle_on(self.setup, source.start) or noun_on(self.ruleset, self.setup, source.start)
            text = f"the {self.noun} would move {how}, but {start} has {with_article(there)}"
            return Miss(_DECISIVE, citing(source.borrowing, text, start)) if is_allowed and holds else None
        if not is_allowed:
            text = f"the {self.noun} moves {how} only {'without capturing' if takes else 'to capture'}"
            return Miss(_DECISIVE, citing(source.borrowing, text)) if holds else None
        miss = None if holds else self.miss(source, clause, target)
        lent = citing(source.borrowing, f"the {self.noun} moves {how} ({source.borrowing.span.citation})")
        return miss and miss._replace(reason=miss.reason._replace(text=f"{lent.text}: {miss.reason.text}"))

    def _instead(self, takes: bool) -> Reason:
        other_mode, verb = ("moves", "capture") if takes else ("captures", "move")
        in_force = self.solver.borrowings(self.world, self.code, self.origin)
        borrowing = next(each for each, _ in in_force if each.instead and each.mode != other_mode)
        sources = (source for source in (*self.borrowed, *self.blocked) if source.borrowing is borrowing)
        manners = " or ".join(list(dict.fromkeys(map(self.manner, sources)))[:4])
        text = f"the {self.noun} on {self.names[self.origin]} can't {verb} in its own way"
        text += f": it {verb}s {manners} instead" * bool(manners)
        return citing(borrowing, text)
