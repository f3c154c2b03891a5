"""Whole moves by the solver alone: slow, plain, and the standard that the engine is held to."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from chesslogic.language.book import Ending, Rule
from chesslogic.language.node import Reads
from chesslogic.model import limits
from chesslogic.model.board import BLACK, NOWHERE, SIDE_NAMES, mask_of
from chesslogic.model.move import Outcome
from chesslogic.model.setup import EMPTY, Setup, code_of
from chesslogic.model.ways import Action, Change, Effect
from chesslogic.solver.actions import (
    changes_of,
    coordinates,
    distinguishing,
    facts_of,
    hand_overflow,
    victims_of,
)
from chesslogic.solver.solver import BoardWorld, Route, Solver
from chesslogic.solver.world import World


class Played(NamedTuple):
    route: Route
    victims: list[int]
    after: Setup


class Objection(NamedTuple):
    """Why a move that its clause allows is still illegal."""

    kind: str
    """`restrain`, `legal`, `forbid`, `check`, `royal lost` or `royal taken`."""
    rule: Rule | None = None


class History(NamedTuple):
    """What a game's past says about its present position."""

    repetitions: int = 1
    checked_throughout: bool = False
    checking_throughout: bool = False


class GameWorld(BoardWorld):
    """A position in which the referee can also say whether any move is legal."""

    def __init__(self, referee: "Referee", setup: Setup, history: History | None = None) -> None:
        super().__init__(referee.solver, setup)
        self.referee, self.history = referee, history or History()

    def stuck(self, in_check: bool) -> bool:
        return self.check(self.turn) == in_check and not self.referee.can_move(self.setup)

    def fact(self, name: str, *args: Any) -> Any:
        if name in ("clock", "move_number"):
            return self.setup.clock if name == "clock" else self.setup.number
        return getattr(self.history, name)


class _NestedWorld(GameWorld):
    """A rule that asks for mate sees the moves that are legal but for such rules."""

    def stuck(self, in_check: bool) -> bool:
        return self.check(self.turn) == in_check and not self.referee.can_move(self.setup, nested=True)


class _MovingWorld(GameWorld):
    def stuck(self, in_check: bool) -> bool:
        return False


class Referee:
    def __init__(self, solver: Solver) -> None:
        self.solver, self.book = solver, solver.book

    def candidates(self, setup: Setup) -> Iterator[Route]:
        """What the clauses allow the side to move, promotions and drops included."""
        for origin in setup.squares_of(setup.turn):
            code = setup.cells[origin]
            for clause in self.book.piece_of(code).clauses:
                for route in self.solver.routes(setup, code, origin, clause):
                    yield from self.landings(setup, route)
        for code in sorted({code for code in setup.hands if code & 1 == setup.turn}):
            for clause in self.book.drops:
                for route in self.solver.routes(setup, code, NOWHERE, clause):
                    yield from self.landings(setup, route)

    def landings(self, setup: Setup, route: Route) -> list[Route]:
        """A route once for each piece that may arrive by it."""
        action, side = route.action, route.action.code & 1
        kinds = [action.code >> 1]
        if action.origin != NOWHERE and action.partner == NOWHERE:
            evaluator = self.solver.evaluators[side]
            facts, forced = facts_of(action, evaluator.view, False), False
            for promotion in self.book.piece_of(action.code).promotions:
                world = self.solver.lifted(setup, action.origin)
                offered = evaluator.value(promotion.kinds, world, diagram=setup.diagram, **facts)
                kinds += offered
                forced |= promotion.forced and bool(offered)
            kinds = kinds[forced:]
        codes = [code_of(kind, side) for kind in dict.fromkeys(kinds) if kind in self.book.pieces]
        fitting = [code for code in codes if not self.solver.misplacement(code, action.target)]
        return [route._replace(action=action._replace(lands=code)) for code in fitting]

    def play(self, setup: Setup, route: Route) -> Played:
        action, side = route.action, route.action.code & 1
        evaluator, world = self.solver.evaluators[side], self.solver.lifted(setup, action.origin)
        victims = victims_of(action, action.changes, setup.cells)
        facts = facts_of(action, evaluator.view, bool(victims))
        changes = list(action.changes)
        for clause in self.book.after:
            for victim in victims if clause.mode == "after capture" else [NOWHERE]:
                for rule in clause.effects:
                    items = evaluator.value(rule.items, world, victim=evaluator.view.pair(victim), **facts)
                    changes += changes_of(rule, evaluator.view, [(True, args) for args in items])
        resets = any(evaluator.value(rule.condition, **facts) for rule in self.book.rules_of("reset clock"))
        after = self._changed(world.setup, action, changes)._replace(
            turn=1 - side, clock=0 if resets else setup.clock + 1, number=setup.number + (side == BLACK)
        )
        counters = list(after.counters)
        for index, counter in enumerate(self.book.counters):
            if evaluator.value(counter.condition, BoardWorld(self.solver, after), **facts):
                counters[2 * index + side] = min(counter.limit, counters[2 * index + side] + 1)
        return Played(route, victims, after._replace(counters=tuple(counters)))

    def _changed(self, lifted: Setup, action: Action, changes: list[Change]) -> Setup:
        cells, hands = list(lifted.cells), list(lifted.hands)
        promoted = {square for square in range(len(cells)) if lifted.promoted >> square & 1}
        touched, marked = set(), set()

        def put(square: int, code: int, is_promoted: bool = False) -> None:
            cells[square] = code
            touched.add(square)
            (promoted.add if is_promoted and self.book.tracks_promoted else promoted.discard)(square)

        arrives_promoted = action.origin in promoted or action.lands != action.code
        if action.origin == NOWHERE:
            hands.remove(action.code)
        else:
            put(action.origin, EMPTY)
        carried = []
        for change in changes:
            if change.effect is Effect.MOVE:
                carried.append((cells[change.square], change.square in promoted))
                put(change.square, EMPTY)
        put(action.target, action.lands, arrives_promoted)
        for effect, square, value, _ in changes:
            if effect is Effect.MOVE:
                code, is_promoted = carried.pop(0)
                if code:
                    put(value, code, is_promoted)
            elif effect is Effect.TAKE:
                if len(hands) == limits.HAND:
                    raise hand_overflow(self.book)
                hands.append(value)
            elif effect is Effect.MARK:
                marked.add(square)
            else:
                put(square, value)
        return lifted._replace(
            cells=tuple(cells),
            unmoved=lifted.unmoved & ~mask_of(touched),
            marked=mask_of(marked),
            promoted=mask_of(promoted),
            hands=tuple(sorted(hands)),
        )

    def after_world(self, played: Played) -> tuple[World, dict[str, Any]]:
        """The world and the variables in which rules about a played move are read."""
        action = played.route.action
        view = self.book.board.views[action.code & 1]
        return _NestedWorld(self, played.after), facts_of(action, view, bool(played.victims))

    def holds_after(self, rule: Rule, played: Played) -> bool:
        world, facts = self.after_world(played)
        return bool(
            self.solver.evaluators[played.route.action.code & 1].value(rule.condition, world, **facts)
        )

    def objection(self, setup: Setup, played: Played, nested: bool = False) -> Objection | None:
        solver, side = self.solver, setup.turn
        if restraint := solver.restraint(setup, played.route.action):
            return Objection("restrain", restraint)
        if not self.book.rules_of("legal"):
            if any(self.book.is_royal(setup.cells[victim]) for victim in played.victims):
                return Objection("royal taken")
            if len(solver.royals(played.after, side)) < len(solver.royals(setup, side)):
                return Objection("royal lost")
            if solver.in_check(played.after, side):
                return Objection("check")
        for keyword in ("legal", "forbid"):
            for rule in self.book.rules_of(keyword):
                ignored = nested and rule.condition.reads & Reads.MOVES
                if not ignored and self.holds_after(rule, played) == (keyword == "forbid"):
                    return Objection(keyword, rule)
        return None

    def _unopposed(self, setup: Setup, nested: bool = False) -> Iterator[Played]:
        plays = (self.play(setup, route) for route in self.candidates(setup))
        return (played for played in plays if not self.objection(setup, played, nested))

    def can_move(self, setup: Setup, nested: bool = False) -> bool:
        return any(True for _ in self._unopposed(setup, nested))

    def stopped_by(self, setup: Setup) -> Ending | None:
        """The ending that leaves no moves in this position, other than for want of any."""
        evaluator, world = self.solver.evaluators[setup.turn], _MovingWorld(self, setup)
        return next(
            (e for e in self.book.endings if e.stops_play and evaluator.value(e.condition, world)), None
        )

    def legal_moves(self, setup: Setup) -> dict[str, Played]:
        """The legal moves by their coordinates."""
        return {} if self.stopped_by(setup) else self.unopposed(setup)

    def unopposed(self, setup: Setup) -> dict[str, Played]:
        """The legal moves, endings aside."""
        plays = list(self._unopposed(setup))
        for rule in self.book.rules_of("prefer"):
            plays = [played for played in plays if self.holds_after(rule, played)] or plays
        alike: dict[str, dict[Setup, Played]] = {}
        for played in plays:
            alike.setdefault(coordinates(self.book, played.route.action), {}).setdefault(played.after, played)
        moves = {}
        for text, by_result in alike.items():
            twins = [(played.route.action, after) for after, played in by_result.items()]
            for suffix, played in zip(
                distinguishing(self.book, setup, twins), by_result.values(), strict=True
            ):
                moves[text + suffix] = played
        return moves

    def ending(self, world: World, claim: bool = False) -> Ending | None:
        evaluator = self.solver.evaluators[world.turn]
        endings = (ending for ending in self.book.endings if claim or not ending.claimed)
        return next((ending for ending in endings if evaluator.value(ending.condition, world)), None)

    def outcome(self, world: World, claim: bool = False) -> Outcome | None:
        ending = self.ending(world, claim)
        if ending is None:
            return None
        winner = SIDE_NAMES[world.turn ^ (ending.result == "loss")].lower()
        return Outcome(ending.label, None if ending.result == "draw" else winner)
