"""Whole moves by the solver alone: slow, plain, and the standard that the engine is held to."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, compress
from typing import Any, NamedTuple

from chesslogic.language.core import Reads
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import Clause, Ending, Rule, StageRule
from chesslogic.model import limits
from chesslogic.model.board import NOWHERE, SIDE_NAMES
from chesslogic.model.move import Outcome
from chesslogic.model.setup import Setup
from chesslogic.model.ways import Action
from chesslogic.solver.actions import droppable
from chesslogic.solver.clauses import BoardWorld, Route
from chesslogic.solver.coordinates import Naming, coordinates, identity, with_all_paths
from chesslogic.solver.effects import replaced
from chesslogic.solver.evaluator import Env, environment
from chesslogic.solver.solver import Solver
from chesslogic.solver.stages import Played, StagedMove
from chesslogic.solver.world import NO_MOVE, MoveValue, World, move_value

_POSITIONS_KEPT = 128


class Objection(NamedTuple):
    """Why a move that its clause allows is still illegal."""

    kind: str
    """`restrain`, `legal`, `forbid`, `check`, `royal lost`, `royal taken` or `stage`."""
    rule: Rule | StageRule | None = None


class HistoryFacts(NamedTuple):
    """What a game's past says about its present position."""

    repetitions: int = 1
    checked_throughout: bool = False
    checking_throughout: bool = False
    cycle: int = 0
    earlier: Sequence[tuple[Setup, Action, bool]] = ()
    """Each position before it, with the move that was made there and whether that captured."""


class GameWorld(BoardWorld):
    """A position in which the referee can also say whether any move is legal.

    `level` counts the questions about mate that led here. At the limit, the rules that ask about mate are left
    out; `mate` goes there at once, and `full_mate` a level at a time.
    """

    def __init__(self, referee: "Referee", setup: Setup, history: HistoryFacts | None = None) -> None:
        super().__init__(referee.solver, setup)
        self.referee, self.history = referee, history or HistoryFacts()
        self.level: int | None = None
        self.has_a_move = False
        """Whether that is taken for granted, as it is by the endings that stop play."""

    def stuck(self, in_check: bool, fully: bool = False) -> bool:
        if self.has_a_move or self.check(self.turn) != in_check:
            return False
        level = 0 if self.level is None else self.level + 1 if fully else limits.MATE_LEVELS
        return not self.referee.can_move(self.setup, level)

    def fact(self, name: str, *args: Any) -> Any:
        if name in (Op.CLOCK, Op.MOVE_NUMBER):
            return self.setup.clock if name == Op.CLOCK else self.setup.number
        earlier = self.history.earlier
        if name == Op.PLIES:
            return len(earlier)
        if name == Op.LATEST:
            return move_value("", *earlier[-1][1:]) if earlier else NO_MOVE
        if name == Op.AGO:
            if not 0 < args[0] <= len(earlier):
                return None if args[0] else self
            return GameWorld(self.referee, earlier[-args[0]][0], HistoryFacts(earlier=earlier[: -args[0]]))
        if name == Op.REPLIES:
            return tuple(self.referee.replies(self.setup))
        if name == Op.COULD_MOVE:
            return self._could_move(*args)
        if name == Op.AFTER_REPLY:
            after = self.referee.replies(self.setup).get(args[0])
            return after and self.referee.world_after(self.setup, after, self.level or 0)
        if name in (Op.WITHOUT, Op.SUPPOSING):
            there = super().fact(name, *args)
            there.has_a_move = False
            return there
        return getattr(self.history, name) if name in HistoryFacts._fields else super().fact(name, *args)

    def _could_move(self, code: int, square: int) -> bool:
        ruleset, setup = self.referee.ruleset, self.setup
        if code >> 1 not in ruleset.pieces or (setup.walls | setup.holes) >> square & 1:
            return False
        placed = replaced(ruleset, setup, square, code)._replace(turn=code & 1)
        return any(not played.victims for played in self.referee.plays_from(placed, square))


class Referee:
    def __init__(self, solver: Solver) -> None:
        self.solver, self.ruleset = solver, solver.ruleset
        self.naming = Naming(self.ruleset)
        self.replies = lru_cache(_POSITIONS_KEPT)(self._replies)
        """The moves that a rule asks about, with their results. An explanation asks for the same ones several times."""

    def board_movers(self, setup: Setup) -> list[tuple[int, int]]:
        """The code and the square of each piece on the board that the side to move may move."""
        own = setup.squares_of(setup.turn)
        found = [
            (setup.code_for(origin, setup.turn), origin) for origin in own
        ] * self.ruleset.moves_own_pieces
        others = setup.squares_of(1 - setup.turn) if self.ruleset.moves_enemy_pieces else ()
        return found + [(setup.cells[origin], origin) for origin in others if origin not in own]

    def movers(self, setup: Setup) -> list[tuple[int, int]]:
        """Those, and the pieces that it has to drop."""
        return self.board_movers(setup) + [(code, NOWHERE) for code in droppable(self.ruleset, setup)]

    def candidates(self, setup: Setup, movers: Iterable[tuple[int, int]] | None = None) -> Iterator[Route]:
        """What the clauses allow the side to move, promotions and drops included."""
        for code, origin in self.movers(setup) if movers is None else movers:
            for route in self.solver.piece_routes(setup, code, origin):
                yield from self.landings(setup, route)

    def passes(self, setup: Setup, keyword: str) -> list[Route]:
        """The pass that some rule with this keyword allows."""
        action = Action(setup.turn, NOWHERE, NOWHERE, setup.turn, NOWHERE, ())
        world = BoardWorld(self.solver, setup)
        for rule in self.ruleset.rules_of(keyword):
            if self.solver.evaluators[setup.turn].value(rule.condition, world):
                return [Route(action, Clause("pass", rule.label, (rule.condition,), (), rule.span), {})]
        return []

    def landings(self, setup: Setup, route: Route) -> list[Route]:
        """A route once for each piece that may arrive by it. Where moves go on, that is settled as they are played."""
        action = route.action
        if action.is_pass:
            return [route]
        if self.ruleset.continues and action.origin != NOWHERE and action.partner == NOWHERE:
            return [route] * self.solver.may_end(self.ruleset.piece_of(action.code), action)
        codes = self.solver.arrivals(self.solver.lifted(setup, action.origin), action)
        return [route._replace(action=action._replace(lands=code)) for code in codes]

    def outcomes(self, setup: Setup, route: Route, level: int = 0) -> Iterator[Played]:
        """A route played with each set of choices, legal or not."""
        return StagedMove(
            self.solver, setup, route, 0, self.with_replies(setup, level), self._further
        ).outcomes()

    def with_replies(self, before: Setup, level: int) -> Callable[[Setup, int], GameWorld] | None:
        if level >= limits.MATE_LEVELS:
            return None
        return lambda after, bit: self.world_after(before, after, level, bit)

    def _replies(self, setup: Setup) -> dict[MoveValue, Setup]:
        moves = self.unopposed(setup, limits.MATE_LEVELS).items()
        return {move_value(name, each.action, bool(each.victims)): each.after for name, each in moves}

    def plays_from(self, setup: Setup, square: int) -> Iterator[Played]:
        """One piece's permitted moves, without the rules that ask about moves."""
        movers = [mover for mover in self.board_movers(setup) if mover[1] == square]
        return self._unobjected(setup, self.candidates(setup, movers), limits.MATE_LEVELS)

    def _further(self, played: Played, square: int) -> Iterator[Played]:
        if not self._objection(played.before, played, limits.MATE_LEVELS):
            yield from self.plays_from(played.after._replace(turn=played.before.turn), square)

    def world_after(self, before: Setup, after: Setup, level: int, bit: int = 0) -> GameWorld:
        world = GameWorld(self, after)
        world.before, world.level, world.depth = before, level, bit
        return world

    def env_after(self, played: Played, level: int = 0, bit: int = 0) -> Env:
        """That in which rules about a played move are read."""
        return environment(self.world_after(played.before, played.after, level, bit), **played.facts)

    def holds_after(self, rule: Rule, played: Played, level: int = 0) -> bool:
        holds = self.solver.evaluators[played.action.code & 1].compile(rule.condition)
        return bool(holds(self.env_after(played, level, rule.bit)))

    def _in_force(self, keyword: str, level: int) -> list[Rule]:
        rules = self.ruleset.rules_of(keyword)
        return rules if level < limits.MATE_LEVELS else [r for r in rules if not r.reads & Reads.MOVES]

    def objection(self, setup: Setup, played: Played) -> Objection | None:
        restraint = self.solver.restraint(setup, played.action)
        return Objection("restrain", restraint) if restraint else self._objection(setup, played, 0)

    def _objection(self, setup: Setup, played: Played, level: int) -> Objection | None:
        solver, side = self.solver, setup.turn
        if played.refusal:
            return Objection("stage", played.refusal)
        if not self.ruleset.rules_of("legal"):
            if any(solver.is_royal_piece(setup, victim) for victim in played.victims):
                return Objection("royal taken")
            if len(solver.royal_pieces(played.after, side)) < len(solver.royal_pieces(setup, side)):
                return Objection("royal lost")
            if solver.in_check(played.after, side):
                return Objection("check")
        for keyword in ("legal", "forbid"):
            for rule in self._in_force(keyword, level):
                if self.holds_after(rule, played, level) == (keyword == "forbid"):
                    return Objection(keyword, rule)
        return None

    def permitted(self, setup: Setup, level: int = 0) -> Iterator[Played]:
        """The moves that no rule objects to, before any is selected among them."""
        is_stuck, routes = True, chain(self.candidates(setup), self.passes(setup, "pass"))
        for played in self._unobjected(setup, routes, level):
            is_stuck = False
            yield played
        if is_stuck:
            yield from self._unobjected(setup, self.passes(setup, "pass when stuck"), level)

    def _unobjected(self, setup: Setup, routes: Iterable[Route], level: int) -> Iterator[Played]:
        for route in routes:
            if not self.solver.restraint(setup, route.action):
                plays = self.outcomes(setup, route, level)
                yield from (played for played in plays if not self._objection(setup, played, level))

    def with_turn(self, played: Played) -> Played:
        """A move that has been judged, with the side that is to move after it."""
        if not any(self.holds_after(rule, played) for rule in self.ruleset.rules_of("again")):
            return played
        before = played.before
        return played._replace(after=played.after._replace(turn=before.turn, number=before.number))

    def score(self, rule: Rule, played: Played) -> tuple[bool, int]:
        """How much a preference likes a move."""
        holds, evaluator = self.holds_after(rule, played), self.solver.evaluators[played.action.code & 1]
        return holds, evaluator.compile(rule.measure)(self.env_after(played)) if holds and rule.measure else 0

    def selections(self, setup: Setup, level: int = 0) -> Iterator[tuple[Rule | None, list[Played]]]:
        """The permitted moves, each once for each of its paths, and then what each rule that selects leaves of them."""
        plays = self._distinct(self.permitted(setup, level))
        yield None, plays
        for rule in self._in_force("forbid several", level):
            held = [self.holds_after(rule, played, level) for played in plays]
            moves = {identity(self.ruleset, each.action, each.after) for each in compress(plays, held)}
            if len(moves) > 1:
                plays = [played for played, holds in zip(plays, held, strict=True) if not holds]
            yield rule, plays
        for rule in self.ruleset.rules_of("prefer"):
            scores = [self.score(rule, played) for played in plays]
            best = max(scores, default=None)
            plays = [played for played, score in zip(plays, scores, strict=True) if score == best]
            yield rule, plays

    def _distinct(self, plays: Iterable[Played]) -> list[Played]:
        distinct: dict[tuple[str, Setup], Played] = {}
        for played in plays:
            distinct.setdefault((coordinates(self.ruleset, played.action), played.after), played)
        return list(distinct.values())

    def can_move(self, setup: Setup, level: int = 0) -> bool:
        if self._in_force("forbid several", level):
            return all(plays for _, plays in self.selections(setup, level))
        return any(True for _ in self.permitted(setup, level))

    def stopped_by(self, setup: Setup) -> Ending | None:
        """The ending that leaves no moves in this position, other than for want of any."""
        evaluator, world = self.solver.evaluators[setup.turn], GameWorld(self, setup)
        world.has_a_move = True
        endings = (ending for ending in self.ruleset.endings if ending.stops_play)
        return next((ending for ending in endings if evaluator.value(ending.condition, world)), None)

    def legal_moves(self, setup: Setup) -> dict[str, Played]:
        """The legal moves by their coordinates."""
        return {} if self.stopped_by(setup) else self.unopposed(setup)

    def legal_to(self, setup: Setup, movers: Iterable[tuple[int, int]], target: int) -> dict[str, Played]:
        """The castlings of some movers, and their legal moves to a square; but all, where moves bear on each other."""
        ruleset = self.ruleset
        if (
            ruleset.passes
            or ruleset.continues
            or ruleset.rules_of("prefer")
            or ruleset.rules_of("forbid several")
        ):
            return self.legal_moves(setup)
        routes = self.candidates(setup, () if self.stopped_by(setup) else movers)
        near = (route for route in routes if route.action.target == target or route.action.partner != NOWHERE)
        return self._named(setup, self._distinct(self._unobjected(setup, near, 0)))

    def unopposed(self, setup: Setup, level: int = 0) -> dict[str, Played]:
        """The legal moves, endings aside."""
        plays = list(self.selections(setup, level))[-1][1]
        if self.ruleset.has_paths:
            actions = with_all_paths(self.ruleset, [(played.action, played.after) for played in plays])
            pairs = zip(plays, actions, strict=True)
            plays = [played.by(action) for played, action in pairs if played.action.path == action.path]
        return self._named(setup, plays)

    def _named(self, setup: Setup, plays: list[Played]) -> dict[str, Played]:
        names = self.naming.names(setup, [each.action for each in plays], lambda at: plays[at].after)
        return {name.text: self.with_turn(played) for name, played in zip(names, plays, strict=True)}

    def ending(self, world: World, claim: bool = False) -> Ending | None:
        evaluator = self.solver.evaluators[world.turn]
        endings = (ending for ending in self.ruleset.endings if claim or not ending.claimed)
        return next((ending for ending in endings if evaluator.value(ending.condition, world)), None)

    def outcome(self, world: World, claim: bool = False) -> Outcome | None:
        ending = self.ending(world, claim)
        return outcome_of(ending, world.turn) if ending else None


def outcome_of(ending: Ending, turn: int) -> Outcome:
    winner = SIDE_NAMES[turn ^ (ending.result == "loss")].lower()
    return Outcome(ending.label, None if ending.result == "draw" else winner)
