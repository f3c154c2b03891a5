"""Solving clauses against one position: the reference meaning of moves, attacks and check."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from chesslogic.language.book import Clause, Piece, Rule, RuleBook
from chesslogic.language.node import Reads
from chesslogic.model.board import NOWHERE, bits, mask_of
from chesslogic.model.formula import Atom, Cells, Formula, Tally
from chesslogic.model.setup import EMPTY, Setup, as_victim
from chesslogic.model.ways import Action, Effect, Onto
from chesslogic.solver.actions import changes_of, facts_of, victims_of
from chesslogic.solver.branches import Branch, Conjunct, branches
from chesslogic.solver.evaluator import Env, Evaluator, environment
from chesslogic.solver.plans import Bindings, Plan
from chesslogic.solver.world import World


class Route(NamedTuple):
    """One solution of a clause in a position."""

    action: Action
    clause: Clause
    bindings: Bindings


class BoardWorld(World):
    """A position whose attacks the solver decides.

    `depth` is 0 outside any clause, 1 in a clause, and 2 in one that another clause asked about.
    """

    def __init__(self, solver: "Solver", setup: Setup, depth: int = 0) -> None:
        self.solver, self.setup, self.depth, self.turn = solver, setup, depth, setup.turn

    def cell(self, square: int) -> int:
        return self.setup.cells[square]

    def where(self, code_set: int) -> int:
        return mask_of(square for square, code in enumerate(self.setup.cells) if code_set >> code & 1)

    def flag(self, name: str, square: int) -> bool:
        return bool(getattr(self.setup, name) >> square & 1)

    def attacked(self, square: int, by: int) -> bool:
        return any(self.attacks(origin, square) for origin in self.setup.squares_of(by))

    def attacks(self, origin: int, target: int) -> bool:
        return self.depth < 2 and self.solver.attack(self.setup, origin, target, self.depth == 1) is not None

    def hand(self, code: int) -> int:
        return self.setup.hands.count(code)

    def counter(self, index: int) -> int:
        return self.setup.counters[index]

    def check(self, side: int) -> bool:
        return self.solver.in_check(self.setup, side)

    def satisfies(self, formula: Formula) -> bool:
        """Whether a way's formula holds. What grounding could not express is taken to."""
        match formula:
            case Cells(code_set, mask, low, high):
                return low <= sum(code_set >> self.cell(square) & 1 for square in bits(mask)) <= high
            case Tally(parts, low, high):
                return low <= sum(map(self.satisfies, parts)) <= high
            case Atom("attacked" | "attacks" as name, a, b, holds):
                return bool(getattr(self, name)(a, b)) == holds
            case Atom("hand" | "counter" as name, a, b, holds):
                return bool(getattr(self, name)(a) >= b) == holds
            case Atom(name, a, _, holds):
                return name == "unknown" or self.flag(name, a) == holds
        return formula


def asks_about_attacks(rule: Conjunct | Rule) -> bool:
    return bool((rule.node if isinstance(rule, Conjunct) else rule.condition).reads & Reads.ATTACKS)


def lands_on(onto: Onto, cell: int, side: int) -> bool:
    return bool(onto & (Onto.EMPTY if not cell else Onto.FRIEND if cell & 1 == side else Onto.ENEMY))


class Solver:
    def __init__(self, book: RuleBook) -> None:
        self.book = book
        self.evaluators = (Evaluator(book, 0), Evaluator(book, 1))
        self._branches: dict[int, list[Branch]] = {}
        self._symbolic: dict[int, Evaluator] = {}
        self._plans: dict[tuple[Any, ...], Plan] = {}
        self._reach: dict[tuple[int, int, int], tuple[int, int]] = {}

    def branches(self, clause: Clause) -> list[Branch]:
        if id(clause) not in self._branches:
            self._branches[id(clause)] = branches(clause.steps)
        return self._branches[id(clause)]

    def solve(
        self, clause: Clause, branch: Branch, side: int, parts: tuple[Conjunct, ...], env: Env
    ) -> list[Bindings]:
        """The solutions of some of a branch's conjuncts, for whichever of `from` and `to` the env lacks."""
        known = frozenset(end for end in ("from", "to") if end in env)
        key = (branch, side, known, *(part.node for part in parts))
        if key not in self._plans:
            self._plans[key] = Plan(self.evaluators[side], branch.unknowns, parts, known, clause.span)
        return self._plans[key].solve(env)

    def reach(self, clause: Clause, code: int, origin: int) -> tuple[int, int]:
        """The squares that a clause's geometry lets it land on, and those that it might remove.

        It spares solving for squares out of reach, whatever the position.
        """
        key = (id(clause), code, origin)
        if key not in self._reach:
            evaluator, env = self.evaluators[code & 1], self.clause_env(None, clause, code, origin)
            removals = [rule.items for rule in clause.effects if rule.effect is Effect.REMOVE]
            index, targets, removed = evaluator.view.index, 0, -any(items.reads for items in removals)
            for branch in self.branches(clause):
                if branch.open_domains:
                    return -1, -1
                for bindings in self.solve(clause, branch, code & 1, branch.geometry, dict(env)):
                    bound = env | bindings
                    targets |= 1 << index[bound["to"]]
                    for items in removals if removed != -1 else ():
                        removed |= mask_of(index[s] for (s,) in evaluator.compile(items)(bound) if s in index)
            self._reach[key] = targets, removed
        return self._reach[key]

    def clause_env(
        self, world: World | None, clause: Clause, code: int, origin: int, target: int | None = None
    ) -> Env:
        view = self.book.board.views[code & 1]
        env = environment(world, mover=code >> 1)
        env["from"] = view.pair(origin)
        if clause.mode == "stays":
            target = origin
        if target is not None:
            env["to"] = view.pairs[target]
        return env

    def lifted(self, setup: Setup, origin: int, shallow: bool = False) -> BoardWorld:
        """The world in which a move from `origin` is read."""
        return BoardWorld(self, setup if origin == NOWHERE else setup.put(origin, EMPTY), 1 + shallow)

    def routes(
        self,
        setup: Setup,
        code: int,
        origin: int,
        clause: Clause,
        target: int | None = None,
        shallow: bool = False,
    ) -> Iterator[Route]:
        """The solutions of a clause that land where it may, before promotion and the whole-game rules."""
        side, world = code & 1, self.lifted(setup, origin, shallow)
        evaluator = self.evaluators[side]
        for branch in self.branches(clause):
            env = self.clause_env(world, clause, code, origin, target)
            parts = branch.geometry + tuple(
                c for c in branch.positional if not (shallow and asks_about_attacks(c))
            )
            for bindings in self.solve(clause, branch, side, parts, dict(env)):
                bound = env | bindings
                action = self.bare_action(clause, code, origin, bound)
                if action and target in (None, action.target) and self.has_room(world.setup, clause, action):
                    changes = [
                        change
                        for rule in clause.effects
                        for change in changes_of(
                            rule,
                            evaluator.view,
                            [(True, args) for args in evaluator.compile(rule.items)(bound)],
                        )
                    ]
                    yield Route(action._replace(changes=tuple(changes)), clause, bindings)

    def bare_action(self, clause: Clause, code: int, origin: int, env: Env) -> Action | None:
        """The action of a solution, without its effects; None if its squares make no move."""
        index = self.book.board.views[code & 1].index
        target = index[env["to"]]
        partner = index.get(env[clause.partner], origin) if clause.partner else NOWHERE
        if (target == origin and clause.mode not in ("stays", "castles")) or (
            clause.partner and partner == origin
        ):
            return None
        return Action(code, origin, target, code, partner, ())

    def has_room(self, lifted: Setup, clause: Clause, action: Action) -> bool:
        side = action.code & 1
        if clause.partner and not lands_on(Onto.FRIEND, lifted.cells[action.partner], side):
            return False
        return action.target == action.partner or lands_on(clause.onto, lifted.cells[action.target], side)

    def restraint(self, setup: Setup, action: Action, shallow: bool = False) -> Rule | None:
        """The `restrain` rule that keeps a piece from this action, if any."""
        rules = [
            rule for rule in self.book.rules_of("restrain") if not (shallow and asks_about_attacks(rule))
        ]
        if not rules:
            return None
        world, evaluator = self.lifted(setup, action.origin, shallow), self.evaluators[action.code & 1]
        facts = facts_of(action, evaluator.view, bool(victims_of(action, action.changes, setup.cells)))
        return next((rule for rule in rules if evaluator.value(rule.condition, world, **facts)), None)

    def misplacement(self, code: int, square: int) -> Rule | None:
        """The `stands` rule that keeps a piece off a square, if any."""
        evaluator = self.evaluators[code & 1]
        here = evaluator.view.pairs[square]
        for rule in self.book.piece_of(code).stands:
            if not evaluator.value(rule.condition, here=here, mover=code >> 1):
                return rule
        return None

    def may_end(self, piece: Piece, action: Action) -> bool:
        """Whether the piece can be on the action's target, as itself or promoted, in some position."""
        if self.misplacement(action.code, action.target) is None:
            return True
        from chesslogic.solver.symbolic import OpenWorld, Symbolic, Undecidable, items_of

        side = action.code & 1
        if side not in self._symbolic:
            self._symbolic[side] = Symbolic(self.book, side)
        symbolic, world = self._symbolic[side], OpenWorld(self.book, side, action.origin)
        facts = facts_of(action, symbolic.view, True)
        try:
            return any(
                items_of(symbolic.value(p.kinds, world, diagram=(), **facts)) for p in piece.promotions
            )
        except Undecidable:
            return True

    def attack(self, setup: Setup, origin: int, target: int, shallow: bool = False) -> Route | None:
        """How the piece on `origin` would capture an enemy on `target`, if it would."""
        code = setup.cells[origin]
        if code >> 1 not in self.book.pieces or origin == target:
            return None
        piece = self.book.piece_of(code)
        for clause in piece.clauses:
            if not (clause.onto & Onto.ENEMY or clause.has_effect(Effect.REMOVE)):
                continue
            lands, removes = (mask >> target & 1 for mask in self.reach(clause, code, origin))
            if lands or removes:
                setup = setup.put(target, as_victim(setup.cells[target], code & 1))
                for route in self.routes(setup, code, origin, clause, None if removes else target, shallow):
                    action = route.action
                    if (
                        target in victims_of(action, action.changes, setup.cells)
                        and self.may_end(piece, action)
                        and not self.restraint(setup, action, shallow)
                    ):
                        return route
        return None

    def attackers(self, setup: Setup, target: int, by: int) -> list[Route]:
        found = (self.attack(setup, origin, target) for origin in setup.squares_of(by))
        return [route for route in found if route]

    def royals(self, setup: Setup, side: int) -> list[int]:
        return [square for square in setup.squares_of(side) if self.book.is_royal(setup.cells[square])]

    def in_check(self, setup: Setup, side: int) -> bool:
        world = BoardWorld(self, setup)
        for rule in self.book.rules_of("check"):
            return bool(self.evaluators[side].value(rule.condition, world))
        return any(world.attacked(square, 1 - side) for square in self.royals(setup, side))
