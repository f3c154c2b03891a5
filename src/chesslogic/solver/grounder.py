"""A piece's ways as formulas over an open position, for reasoning about rules: lint, diagrams and `place`.

A formula says what it can of a condition, and `unknown` for the rest. Play never depends on one.
"""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import Any

from chesslogic.language.core import Node
from chesslogic.language.ruleset import Clause
from chesslogic.model import formula
from chesslogic.model.board import NOWHERE
from chesslogic.model.formula import UNKNOWN, VACANT, Formula, all_of, any_of, holds_one_of, negate
from chesslogic.model.setup import EMPTY, code_of
from chesslogic.model.ways import Effect, Onto, Way
from chesslogic.solver.actions import changes_of, facts_of
from chesslogic.solver.branches import Branch
from chesslogic.solver.division import Divider
from chesslogic.solver.evaluator import BudgetError, Env, environment
from chesslogic.solver.solver import Solver
from chesslogic.solver.symbolic import OpenWorld, Symbolic, Undecidable, items_of
from chesslogic.system.stack import stack_for


class Grounder:
    """Everything here is lazy and memoised, so an edited rule file answers at once."""

    def __init__(self, solver: Solver) -> None:
        self.solver, self.ruleset = solver, solver.ruleset
        self.symbolic = (Symbolic(self.ruleset, 0), Symbolic(self.ruleset, 1))
        self._values: dict[tuple[Any, ...], Any] = {}
        self.routes, self.attacks = cache(self._routes), cache(self._attacks)
        self.marking_arrivals = cache(self._marking_arrivals)

    @cached_property
    def knows_attacks(self) -> bool:
        """Whether `attacks` has all that decides them: a piece's own ways, and restraints on their squares."""
        ruleset = self.ruleset
        facts = {name for rule in ruleset.rules_of("restrain") for name in rule.condition.free}
        stranger = ruleset.borrows or ruleset.obeyed or ruleset.rules_of("overlook") or ruleset.attributes
        return not (stranger or ruleset.has_walls or ruleset.has_holes or facts & {"victim", "threat"})

    def _value(self, node: Node, side: int, lifted: int, facts: dict[str, Any]) -> Any:
        """A whole-game expression, worked out once for each value of the facts that it reads."""
        key = (node, side, lifted if node.reads else NOWHERE, *[facts[name] for name in node.free])
        if key not in self._values:
            world = OpenWorld(self.ruleset, side, lifted)
            self._values[key] = self.symbolic[side].value(node, world, **facts)
        return self._values[key]

    def clause_ways(self, code: int, origin: int, clause: Clause, number: int) -> Iterator[Way]:
        """One clause's ways, before promotion and the whole-game rules."""
        try:
            with stack_for(self.ruleset.is_deep):
                return iter(list(self._clause_ways(code, origin, clause, number)))
        except (Undecidable, BudgetError):
            # There are too many cases for a formula, though one position may be quick to judge: keep the geometry.
            divider = Divider(self.solver)
            found = (way for d in divider.divisions(clause) for way in divider.solutions(d, code, origin))
            return (Way(each.action, clause.onto, UNKNOWN, number) for each in found)

    def _clause_ways(self, code: int, origin: int, clause: Clause, number: int) -> Iterator[Way]:
        side, symbolic = code & 1, self.symbolic[code & 1]
        start = self.solver.clause_env(OpenWorld(self.ruleset, side, origin), clause, code, origin)
        for branch in self.solver.branches(clause):
            for bindings in self.solver.solve(symbolic, clause, branch, branch.geometry, start):
                env = start | bindings
                if (action := self.solver.bare_action(clause, code, origin, env)) is None:
                    continue
                test, onto = all_of(_conditions(symbolic, branch, env)), clause.onto
                if clause.partner:
                    test = all_of([holds_one_of(action.partner, self.ruleset.side_codes[side]), test])
                    onto = Onto.FRIEND if action.partner == action.target else onto
                if onto is Onto.EMPTY:
                    test = formula.assume(test, action.target, EMPTY)
                if test is not False:
                    effects = ((rule, items_of(symbolic.compile(rule.items)(env))) for rule in clause.effects)
                    changes = tuple(c for each in effects for c in changes_of(symbolic, *each))
                    yield Way(action._replace(changes=changes) if changes else action, onto, test, number)

    def _routes(self, code: int, origin: int) -> list[Way]:
        """A piece's ways before promotion; its drops if `origin` is NOWHERE."""
        clauses = enumerate(self.solver.clauses(code, origin))
        found = (way for at, each in clauses for way in self.clause_ways(code, origin, each, at))
        return [way for way in dict.fromkeys(map(self._restrained, found)) if way.test is not False]

    def _restrained(self, way: Way) -> Way:
        action, side = way.action, way.action.code & 1
        for rule in self.ruleset.rules_of("restrain"):
            facts = (facts_of(action, self.symbolic[side].view, taken) for taken in ([], [action.target]))
            quiet, taking = (self._value(rule.condition, side, action.origin, each) for each in facts)
            if quiet != taking:
                enemies = self.ruleset.side_codes[1 - side]
                takes = any_of(all_of([f, holds_one_of(s, enemies)]) for s, f in victims(way).items())
                quiet = any_of([all_of([takes, taking]), all_of([negate(takes), quiet])])
            way = way._replace(test=all_of([way.test, formula.denial(quiet)]))
        return way

    def ways(self, code: int, origin: int, diagram: tuple[int, ...] = ()) -> list[Way]:
        """A piece's ways, once for each piece that may arrive by them."""
        piece, side, found = self.ruleset.piece_of(code), code & 1, []
        if not piece.promotions and not piece.stands:
            return self.routes(code, origin)
        for way in self.routes(code, origin):
            action, forced = way.action, list[Formula]()
            offers: dict[int, list[Formula]] = {code >> 1: []}
            facts = facts_of(action, self.symbolic[side].view) | {"diagram": diagram}
            for promotion in piece.promotions if origin != NOWHERE and action.partner == NOWHERE else ():
                try:
                    offered = items_of(self._value(promotion.kinds, side, origin, facts))
                except Undecidable:
                    offered = [(UNKNOWN, kind) for kind in self.ruleset.pieces]
                for guard, kind in offered:
                    offers.setdefault(kind, []).append(guard)
                    forced += [guard] * promotion.forced
            offers[code >> 1].append(negate(any_of(forced)))
            for kind, guards in offers.items():
                test, lands = all_of([way.test, any_of(guards)]), code_of(kind, side)
                exists = test is not False and kind in self.ruleset.pieces
                if exists and not self.solver.misplacement(lands, action.target):
                    found.append(way._replace(action=action._replace(lands=lands), test=test))
        return found

    def _attacks(self, code: int, origin: int) -> dict[int, Formula]:
        """For each square that the piece may attack, when it does, given an enemy there."""
        piece, tests = self.ruleset.piece_of(code), dict[int, list[Formula]]()
        for way in self.routes(code, origin):
            if (taken := victims(way)) and (not piece.stands or self.solver.may_end(piece, way.action)):
                for square, guard in taken.items():
                    room = square == way.action.target or self.room(way)
                    test = way.test if room is guard is True else all_of([room, way.test, guard])
                    tests.setdefault(square, []).append(test)
        return {square: any_of(each) for square, each in tests.items() if square != origin}

    def room(self, way: Way) -> Formula:
        """That the way's target holds what it may land on."""
        friend, enemy = self.ruleset.side_codes[:: -1 if way.action.code & 1 else 1]
        code_sets = {Onto.EMPTY: VACANT, Onto.ENEMY: enemy, Onto.EITHER: VACANT | enemy, Onto.FRIEND: friend}
        return way.action.target == way.action.origin or holds_one_of(way.action.target, code_sets[way.onto])

    def _marking_arrivals(self, code: int, target: int) -> list[Way]:
        """The ways by which a piece reaches a square and leaves marks: what an en passant field implies."""
        side, view, found = code & 1, self.symbolic[code & 1].view, list[Way]()
        for number, clause in enumerate(self.ruleset.piece_of(code).clauses):
            for branch in self.solver.branches(clause) if clause.has_effect(Effect.MARK) else ():
                env = environment(OpenWorld(self.ruleset, side), mover=code >> 1, to=view.pairs[target])
                solutions = self.solver.solve(self.symbolic[side], clause, branch, branch.geometry, env)
                for origin in {view.index[each["from"]] for each in solutions}:
                    found += self.clause_ways(code, origin, clause, number)
        return [way for way in found if way.action.target == target]


def _conditions(symbolic: Symbolic, branch: Branch, env: Env) -> Iterator[Formula]:
    """What a solution of a branch's geometry asks of the position."""
    for unknown in branch.open_domains:
        items = items_of(symbolic.compile(unknown.args[0])(env))
        yield any_of(guard for guard, item in items if item == env[unknown.value])
    for conjunct in branch.positional:
        yield symbolic.compile(conjunct.node)(env)


def victims(way: Way) -> dict[int, Formula]:
    """The squares on which a way would capture an enemy, each with its guard."""
    action = way.action
    landing: dict[int, Formula] = {action.target: True} if way.onto & Onto.ENEMY else {}
    if not action.changes:
        return landing
    guards = {square: [guard] for square, guard in landing.items()}
    for change in action.changes:
        if change.effect is Effect.REMOVE and change.square != action.target:
            guards.setdefault(change.square, []).append(change.guard)
    carried = [change for change in action.changes if change.effect is Effect.MOVE]
    return {
        square: all_of([any_of(each), *(negate(c.guard) for c in carried if c.square == square)])
        for square, each in guards.items()
    }
