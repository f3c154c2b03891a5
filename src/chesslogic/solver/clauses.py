"""Solving clauses against one position: the moves that a piece has, by its own ways or by borrowed ones."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any, NamedTuple

from chesslogic.language.builtins import AS_ANOTHER_PIECE
from chesslogic.language.core import Reads
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import Borrowing, CheckedRules, Clause, Piece, Rule
from chesslogic.model.board import NOWHERE, Pair, bits, mask_of
from chesslogic.model.formula import OCCUPIED, Atom, Cells, Formula, Tally
from chesslogic.model.setup import CODE_FIELD, EMPTY, FIRST_KIND, ROYAL, Setup, code_of
from chesslogic.model.ways import Action, Effect, Onto
from chesslogic.solver.actions import changes_in, facts_of, victims_of
from chesslogic.solver.branches import Branch, Conjuncts, branches
from chesslogic.solver.constraints import Bindings, ConstraintProblem
from chesslogic.solver.effects import replaced
from chesslogic.solver.evaluator import METER, Env, Evaluator, environment
from chesslogic.solver.world import World

DEEPEST = 2
"""At this depth of questions about attacks, nothing attacks."""


def is_skipped(reads: int, bit: int, depth: int) -> bool:
    """Whether a rule is left out where an attack is being judged, so that no question leads back to itself."""
    return bool(depth & bit or (depth & DEEPEST and reads & Reads.ATTACKS) or (depth and reads & Reads.CHECK))


class Route(NamedTuple):
    """One solution of a clause in a position."""

    action: Action
    clause: Clause
    bindings: Bindings
    borrowing: Borrowing | None = None


class MoveSource(NamedTuple):
    """Whose clauses a piece moves by, from where, and in which modes."""

    code: int
    start: int
    quiet: bool
    taking: bool
    goal: int | None = None
    borrowing: Borrowing | None = None

    def is_blocked(self, lifted: Setup) -> bool:
        return bool(self.borrowing and lifted.piece_on(self.start))


class BoardWorld(World):
    """A position whose attacks the solver decides.

    The two lowest bits of `depth` are 0 outside any clause, 1 in a clause, and 2 in one that another clause
    asked about. Its other bits are those of the rules that attacks ignore here.
    """

    def __init__(
        self, solver: "ClauseSolver", setup: Setup, depth: int = 0, before: Setup | None = None
    ) -> None:
        self.solver, self.setup, self.depth, self.turn, self.before = solver, setup, depth, setup.turn, before

    def snapshot(self) -> Setup:
        return self.setup

    def before_the_move(self) -> Setup:
        return self.before or self.setup

    def fact(self, name: str, *args: Any) -> Any:
        if name == Op.PATHS:
            return self.solver.paths(self.setup, *args)
        if name in AS_ANOTHER_PIECE:
            return self.solver.as_another_piece(self.setup, *args)
        world = copy(self)
        if name == Op.BEFORE:
            world.setup = self.before_the_move()
            world.turn = world.setup.turn
        elif name == Op.WITHOUT:
            world.setup = self.setup if args[0] == NOWHERE else self.setup.put(args[0], EMPTY)
            world.before = self.before_the_move()
        elif name == Op.SUPPOSING:
            square, piece = args[0], args[1] if args[1] & CODE_FIELD >= 2 * FIRST_KIND else EMPTY
            ruleset = self.solver.ruleset
            world.setup = self.setup if square == NOWHERE else replaced(ruleset, self.setup, square, piece)
            world.before = self.before_the_move()
        else:
            world.depth = self.depth & ~(DEEPEST | 1) | args[0]
        return world

    def cell(self, square: int) -> int:
        return self.setup.cells[square]

    def attacked(self, square: int, by: int) -> bool:
        origins = () if self.depth & DEEPEST else self.setup.squares_of(by)
        return any(self.solver.attack(self.setup, origin, square, self.depth, by) for origin in origins)

    def attacks(self, origin: int, target: int, viewer: int = 0) -> bool:
        setup, depth = self.setup, self.depth
        by = viewer if setup.belongs(target, 1 - viewer) and not setup.belongs(target, viewer) else 1 - viewer
        return not depth & DEEPEST and self.solver.attack(setup, origin, target, depth, by) is not None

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


class ClauseSolver:
    """What clauses say. They may ask about attacks and check, which `Solver` adds."""

    def __init__(self, ruleset: CheckedRules) -> None:
        self.ruleset = ruleset
        self.evaluators = (Evaluator(ruleset, 0), Evaluator(ruleset, 1))
        self._branches: dict[int, list[Branch]] = {}
        self._symbolic: dict[int, Evaluator] = {}
        self._plans: dict[tuple[Any, ...], ConstraintProblem] = {}
        self._reach: dict[tuple[int, int, int], tuple[int, int]] = {}
        self._images: dict[tuple[Branch, int, Pair], list[Pair]] = {}

    def branches(self, clause: Clause) -> list[Branch]:
        if id(clause) not in self._branches:
            self._branches[id(clause)] = branches(clause.steps)
        return self._branches[id(clause)]

    def solve(
        self, evaluator: Evaluator, clause: Clause, branch: Branch, parts: Conjuncts, env: Env
    ) -> list[Bindings]:
        """The solutions of some of a branch's conjuncts, for whichever of `from` and `to` the env lacks."""
        known = frozenset(end for end in ("from", "to") if end in env)
        if (key := (branch, evaluator, known, *(part.node for part in parts))) not in self._plans:
            self._plans[key] = ConstraintProblem(evaluator, branch.unknowns, parts, known, clause.span)
        return self._plans[key].solve(dict(env))

    def clauses(self, code: int, origin: int) -> Sequence[Clause]:
        """A piece's own or, if `origin` is NOWHERE, those for drops."""
        return self.ruleset.drops if origin == NOWHERE else self.ruleset.piece_of(code).clauses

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
                for bindings in self.solve(evaluator, clause, branch, branch.geometry, env):
                    bound = env | bindings
                    targets |= 1 << index[bound["to"]]
                    for items in removals if removed != -1 else ():
                        removed |= evaluator.view.mask(s for (s,) in evaluator.compile(items)(bound))
            self._reach[key] = targets, removed
        return self._reach[key]

    def clause_env(
        self, world: World | None, clause: Clause, code: int, origin: int, target: int | None = None
    ) -> Env:
        view = self.ruleset.board.views[code & 1]
        env = environment(world, mover=code >> 1)
        env["from"] = view.pair(origin)
        if clause.mode == "stays":
            target = origin
        if target is not None:
            env["to"] = view.nearest(target, env["from"])
        return env

    def attack(
        self, setup: Setup, origin: int, target: int, asker: int = 0, by: int | None = None
    ) -> Route | None:
        raise NotImplementedError

    def paths(self, setup: Setup, code: int, start: int, target: int) -> list[int]:
        raise NotImplementedError

    def in_check(self, setup: Setup, side: int) -> bool:
        raise NotImplementedError

    def restraint(self, setup: Setup, action: Action) -> Rule | None:
        raise NotImplementedError

    def is_royal_piece(self, setup: Setup, square: int) -> bool:
        """By its kind or its attribute, whatever the position."""
        by_attribute = setup.attributes and setup.cells[square] and setup.attributes[ROYAL] >> square & 1
        return self.ruleset.is_royal(setup.cells[square]) or bool(by_attribute)

    def royal_pieces(self, setup: Setup, side: int) -> list[int]:
        return [square for square in setup.squares_of(side) if self.is_royal_piece(setup, square)]

    def lifted(self, setup: Setup, origin: int, asker: int = 0) -> BoardWorld:
        """The world in which a move from `origin` is read, when one of depth `asker` asks."""
        return BoardWorld(self, setup if origin == NOWHERE else setup.put(origin, EMPTY), asker + 1, setup)

    def borrowings(self, world: BoardWorld, code: int, origin: int) -> Iterator[tuple[Borrowing, Any]]:
        """Those in force for a piece, each with its items."""
        evaluator = self.evaluators[code & 1]
        facts = {"from": evaluator.view.pair(origin), "mover": code >> 1}
        for borrowing in self.ruleset.piece_of(code).borrowings if origin != NOWHERE else ():
            if not is_skipped(borrowing.reads, borrowing.bit, world.depth):
                inner = BoardWorld(self, world.setup, world.depth | borrowing.bit, world.before)
                if evaluator.value(borrowing.guard, inner, **facts):
                    yield borrowing, evaluator.value(borrowing.items, inner, **facts)

    def sources(self, world: BoardWorld, code: int, origin: int) -> list[MoveSource]:
        """A piece's own moves, and then those that it borrows, even from a square that is taken."""
        own, index, found = MoveSource(code, origin, True, True), self.evaluators[code & 1].view.index, []
        for borrowing, items in self.borrowings(world, code, origin):
            quiet, taking = borrowing.mode != "captures", borrowing.mode != "moves"
            if borrowing.instead:
                own = own._replace(quiet=own.quiet and not quiet, taking=own.taking and not taking)
            for kind, start, *goal in items:
                if kind in self.ruleset.pieces and all(pair in index for pair in (start, *goal)):
                    lender, target = code_of(kind, code & 1), index[goal[0]] if goal else None
                    found.append(MoveSource(lender, index[start], quiet, taking, target, borrowing))
        return [own, *dict.fromkeys(found)]

    def overlooked(self, world: BoardWorld, code: int, origin: int) -> dict[int, Rule]:
        """The squares of the pieces that are not there for the one that moves, each with the rule that says so."""
        evaluator, found = self.evaluators[code & 1], dict[int, Rule]()
        for rule in self.ruleset.rules_of("overlook") if origin != NOWHERE else ():
            facts = {"from": evaluator.view.pairs[origin], "mover": code >> 1}
            for square in bits(world.where(OCCUPIED) & ~mask_of(found)):
                if evaluator.value(rule.condition, world, here=evaluator.view.pairs[square], **facts):
                    found[square] = rule
        return found

    def seen(
        self, setup: Setup, code: int, origin: int, asker: int = 0
    ) -> tuple[BoardWorld, dict[int, Rule]]:
        """The world that a piece's clauses and borrowings read, and what it overlooks to get that."""
        world = self.lifted(setup, origin, asker)
        hidden = self.overlooked(world, code, origin)
        for square in hidden:
            world = BoardWorld(self, world.setup.put(square, EMPTY), world.depth, setup)
        return world, hidden

    def piece_routes(
        self, setup: Setup, code: int, origin: int, asker: int = 0, victim: int | None = None
    ) -> Iterator[Route]:
        """All of a piece's routes or, with `victim`, at least those that capture there. From NOWHERE, its drops."""
        seen, hidden = self.seen(setup, code, origin, asker)
        for source in self.sources(seen, code, origin) if victim not in hidden else ():
            for route in () if source.is_blocked(seen.setup) else self._source_routes(seen, source, victim):
                if route.action.target not in hidden:
                    moving_as = source.code >> 1 if source.borrowing else 0
                    action = route.action._replace(code=code, origin=origin, lands=code, moving_as=moving_as)
                    yield route._replace(action=action, borrowing=source.borrowing)

    def _source_routes(self, world: BoardWorld, source: MoveSource, victim: int | None) -> Iterator[Route]:
        for clause in self.clauses(source.code, source.start):
            removes, target = clause.has_effect(Effect.REMOVE), source.goal
            if clause.is_personal and source.borrowing:
                continue
            if victim is not None:
                if not (clause.onto & Onto.ENEMY or removes):
                    continue
                lands, may_remove = (m >> victim & 1 for m in self.reach(clause, source.code, source.start))
                if not (lands or may_remove):
                    continue
                target = source.goal if may_remove or source.goal is not None else victim
            for route in self.routes_in(world, source.code, source.start, clause, target):
                takes = removes or (clause.onto & Onto.ENEMY and world.cell(route.action.target))
                if clause.is_personal or (source.taking if takes else source.quiet):
                    yield route

    def as_another_piece(self, setup: Setup, code: int, start: int, victim: int | None = None) -> list[int]:
        """Where a piece could go from a square without capturing or, with `victim`, by capturing there."""
        ends = mask_of([start, start if victim is None else victim])
        if code >> 1 not in self.ruleset.pieces or (setup.walls | setup.holes) & ends:
            return []
        staged = setup if victim is None else setup.with_victim(victim, code & 1)
        world, is_quiet = self.lifted(staged, start, 1), victim is None
        routes = self._source_routes(world, MoveSource(code, start, is_quiet, not is_quiet), victim)
        own = [route for route in routes if not route.clause.partner]
        if victim is None:
            targets = {route.action.target for route in own if not route.clause.has_effect(Effect.REMOVE)}
            return sorted(target for target in targets - {start} if not staged.cells[target])
        actions = [route.action for route in own]
        return [each.target for each in actions if victim in victims_of(each, each.changes, world.setup)]

    def arrivals(self, world: BoardWorld, action: Action) -> list[int]:
        """The codes that may end an action: the mover's own, unless it must promote, and those that it may become."""
        side, kinds = action.code & 1, [action.code >> 1]
        if action.origin != NOWHERE and action.partner == NOWHERE:
            evaluator = self.evaluators[side]
            facts, forced = facts_of(action, evaluator.view), False
            for promotion in self.ruleset.piece_of(action.code).promotions:
                offered = evaluator.value(promotion.kinds, world, diagram=world.setup.diagram, **facts)
                kinds += offered
                forced |= promotion.forced and bool(offered)
            kinds = kinds[forced:]
        codes = [code_of(kind, side) for kind in dict.fromkeys(kinds) if kind in self.ruleset.pieces]
        return [code for code in codes if not self.misplacement(code, action.target)]

    def routes(
        self, setup: Setup, code: int, origin: int, clause: Clause, target: int | None = None
    ) -> Iterator[Route]:
        """The solutions of a clause that land where it may, before promotion and the whole-game rules."""
        return self.routes_in(self.lifted(setup, origin), code, origin, clause, target)

    def routes_in(
        self, world: BoardWorld, code: int, origin: int, clause: Clause, target: int | None
    ) -> Iterator[Route]:
        evaluator, start = self.evaluators[code & 1], self.clause_env(world, clause, code, origin)
        for branch, env in self._aims(clause, code, start, target):
            parts = branch.geometry + (branch.shallow if world.depth & DEEPEST else branch.positional)
            for bindings in self.solve(evaluator, clause, branch, parts, env):
                bound = env | bindings
                action = self.bare_action(clause, code, origin, bound)
                if action and target in (None, action.target) and self.has_room(world.setup, clause, action):
                    changes = tuple(c for rule in clause.effects for c in changes_in(bound, evaluator, rule))
                    yield Route(action._replace(changes=changes), clause, bindings)

    def _aims(self, clause: Clause, code: int, start: Env, goal: int | None) -> Iterator[tuple[Branch, Env]]:
        """Each branch with what is known of its move. Across a wrapped edge, a goal has several images."""
        evaluator, is_wrapped = self.evaluators[code & 1], self.ruleset.board.is_wrapped
        for branch in self.branches(clause):
            env = start | {METER: start[METER][:]}
            if goal is None or "to" in env or (is_wrapped and branch.open_domains):
                yield branch, env
            elif not is_wrapped:
                yield branch, env | {"to": evaluator.view.pairs[goal]}
            else:
                if (key := (branch, code, env["from"])) not in self._images:
                    solutions = self.solve(evaluator, clause, branch, branch.geometry, env)
                    self._images[key] = list(dict.fromkeys(each["to"] for each in solutions))
                images = (to for to in self._images[key] if evaluator.view.index[to] == goal)
                yield from ((branch, env | {"to": to}) for to in images)

    def bare_action(self, clause: Clause, code: int, origin: int, env: Env) -> Action | None:
        """The action of a solution, without its effects; None if its squares make no move."""
        index = self.ruleset.board.views[code & 1].index
        target = index[env["to"]]
        partner = index.get(env[clause.partner], origin) if clause.partner else NOWHERE
        goes_nowhere = target == origin and clause.mode not in ("stays", "castles")
        if goes_nowhere or (clause.partner and partner == origin):
            return None
        return Action(code, origin, target, code, partner, ())

    def has_room(self, lifted: Setup, clause: Clause, action: Action) -> bool:
        side = action.code & 1
        if clause.partner and not lifted.belongs(action.partner, side):
            return False
        if action.target == action.partner:
            return True
        if not lifted.cells[action.target]:
            return bool(clause.onto & Onto.EMPTY) and not lifted.piece_on(action.target)
        return bool(clause.onto & (Onto.ENEMY if lifted.belongs(action.target, 1 - side) else Onto.FRIEND))

    def misplacement(self, code: int, square: int) -> Rule | None:
        """The `stands` rule that keeps a piece off a square, if any."""
        evaluator, rules = self.evaluators[code & 1], self.ruleset.piece_of(code).stands
        facts: Env = {"here": evaluator.view.pairs[square], "mover": code >> 1}
        return next((rule for rule in rules if not evaluator.value(rule.condition, **facts)), None)

    def may_end(self, piece: Piece, action: Action) -> bool:
        """Whether the piece can be on the action's target, as itself or promoted, in some position."""
        if self.misplacement(action.code, action.target) is None:
            return True
        from chesslogic.solver.symbolic import OpenWorld, Symbolic, Undecidable, items_of

        side = action.code & 1
        if side not in self._symbolic:
            self._symbolic[side] = Symbolic(self.ruleset, side)
        symbolic, world = self._symbolic[side], OpenWorld(self.ruleset, side, action.origin)
        facts = facts_of(action, symbolic.view) | {"diagram": ()}
        try:
            return any(items_of(symbolic.value(each.kinds, world, **facts)) for each in piece.promotions)
        except Undecidable:
            return True
