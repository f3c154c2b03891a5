"""Whether a game can have reached a position: a search backwards that tries the nearest to the start first."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count, islice
from random import Random
from typing import NamedTuple

from chesslogic.formats.context import Context
from chesslogic.model.board import NOWHERE, SIDE_NAMES, bits
from chesslogic.model.setup import Setup
from chesslogic.model.ways import Action
from chesslogic.retraction.refusals import IrreversibleError
from chesslogic.retraction.retractor import Retractor, RetroGoal, Unmove, retractor_for
from chesslogic.search.retro.balance import joined
from chesslogic.search.retro.estimates import Estimate, Estimator
from chesslogic.solver.blame import described
from chesslogic.system import cancellation

YES, NO, UNKNOWN = "yes", "no", "unknown"
_FIRST_POSITIONS, _MOST_POSITIONS, _MOST_TOLD, _MEMBERS_TRIED = 400, 30_000, 4, 3
_LOST_RIGHT = 4
"""About how many moves it takes to lose a right to castle and come home again."""


class Verdict(NamedTuple):
    answer: str
    reason: str = ""
    positions: Sequence[Setup] = ()
    """After each move of a game from the start."""


class _Node(NamedTuple):
    goal: RetroGoal
    lost: tuple[int, ...]
    """The pairs of squares whose pieces are at home, though their right to castle has gone."""
    unmove: Unmove | None = None
    later: "_Node | None" = None

    @property
    def line(self) -> list[Unmove]:
        """The moves from here on."""
        found, node = [], self
        while node.unmove and node.later:
            found.append(node.unmove)
            node = node.later
        return found


class GameFinder:
    """Searches for games in one rule set."""

    def __init__(self, retractor: Retractor, start: Setup) -> None:
        self.retractor, self.start, self.ruleset = retractor, start, retractor.ruleset
        self.estimator = Estimator(retractor.index, start)

    def verdict(self, goal: RetroGoal, most_positions: int | None) -> Verdict:
        """Raises TimeoutError if it is cancelled.

        An early mistake may show only much later. So a search that takes long is begun again, with other ties broken.
        """
        spent, most = 0, _FIRST_POSITIONS
        for attempt in count():
            search = _Search(self, goal, Random(attempt))
            verdict = search.run(most)
            spent, most = spent + most, min(most + most // 8, _MOST_POSITIONS)
            if (
                verdict.answer != UNKNOWN
                or not search.waiting
                or (most_positions and spent >= most_positions)
            ):
                break
        return verdict


@lru_cache(maxsize=8)
def game_finder(retractor: Retractor, start: Setup) -> GameFinder:
    return GameFinder(retractor, start)


def _priority(white: int, black: int, turn: int) -> int:
    """The side with fewer moves left has to mark time. Moves alternate, and the side not to move made the last."""
    return 2 * (white + black) + abs(white - black - turn)


class _Search:
    def __init__(self, finder: GameFinder, goal: RetroGoal, random: Random) -> None:
        self.random = random
        self.finder, self.retractor, self.start = finder, finder.retractor, finder.start
        self.context, self.goal = self.retractor.context, goal
        self.is_complete = True
        """Whether every earlier position has been tried, or will be."""
        self.dead_ends: list[tuple[_Node, str]] = []
        self.waiting: list[tuple[int, int, _Node, Unmove | int | None]] = []
        self.order = count(0, -1)

    def run(self, most_positions: int) -> Verdict:
        setup, seen = self.goal.setup, set[object]()
        pairs = (
            1 << a | 1 << b
            for a, b in self.context.reader.castling.possible(self.start.cells, self.start.unmoved)
        )
        at_home = (pair for pair in pairs if all(setup.cells[s] == self.start.cells[s] for s in bits(pair)))
        lost = tuple(pair for pair in at_home if pair & ~setup.unmoved and self.goal.is_exact)
        self.waiting.append((0, 0, _Node(self.goal, lost), None))
        while self.waiting:
            cancellation.check()
            if len(seen) > most_positions:
                return Verdict(UNKNOWN)
            guess, _, node, step = heappop(self.waiting)
            if step is not None:
                node = self._earlier(node, step)
                key = (node.goal.setup._replace(clock=0, number=0), node.lost)
                if key in seen:
                    continue
                seen.add(key)
            if (positions := self._game(node)) is not None:
                return Verdict(YES, positions=positions)
            estimate = self.finder.estimator.estimate(node.goal.setup)
            if isinstance(estimate, str):
                self._ended(node, estimate)
                self.is_complete &= not self.retractor.index.has_other_starts
            elif (
                priority := self._priority(node, *estimate.moves, node.goal.setup.turn)
            ) > guess and step is not None:
                heappush(self.waiting, (priority, next(self.order), node, None))
            else:
                self._expand(node, estimate)
        return Verdict(NO, self._reason()) if self.is_complete else Verdict(UNKNOWN)

    def _priority(self, node: _Node, white: int, black: int, turn: int) -> int:
        return _priority(white, black, turn ^ self.start.turn) + 2 * _LOST_RIGHT * len(node.lost)

    def _earlier(self, node: _Node, step: Unmove | int) -> _Node:
        unmove = self.retractor.unmove(node.goal, step) if isinstance(step, int) else step
        ends = sum(1 << square for square in {unmove.action.target, unmove.action.partner} - {NOWHERE})
        lost = tuple(pair for pair in node.lost if not pair & (ends | unmove.victims))
        # What follows is checked only once a whole game is found, so that lines may share a position.
        return _Node(RetroGoal(unmove.before, False, unmove.free), lost, unmove, node)

    def _game(self, node: _Node) -> list[Setup] | None:
        """The positions after each move, if this is the start, and its line can be played and ends as it should."""
        if not self.retractor.reaches(self.start, node.goal):
            return None
        found = self.retractor.replayed(self.start, node.line)
        self.is_complete = self.is_complete and bool(node.lost)
        return found

    def _expand(self, node: _Node, estimate: Estimate) -> None:
        steps, estimator = list(self._steps(node)), self.finder.estimator
        self.random.shuffle(steps)
        for step, action, victims in steps:
            if isinstance(step, int) or estimator.balancer:
                white, black = estimate.after(action, victims)
            else:
                white, black = estimator.roughly(step.before).moves
            priority = self._priority(node, white, black, action.code & 1)
            heappush(self.waiting, (priority, next(self.order), node, step))
        if not steps:
            self._ended(node, "")

    def _steps(self, node: _Node) -> Iterator[tuple[Unmove | int, Action, list[tuple[int, int]]]]:
        """The kernel's unmoves stay numbers until they are tried."""
        last_moves, seen = self.retractor.last_moves(node.goal), set[object]()
        for number in last_moves.numbers():
            action, victim = self.retractor.unpacked(number)
            yield number, action, [(victim, action.target)] if victim else []
        found = list(last_moves.proposed(seen))
        for family in last_moves.large:
            self.is_complete = False
            for member in islice(family.members(), _MEMBERS_TRIED):
                found += last_moves.verified(family, member, seen)
        for each in found:
            victims = [(each.before.cells[square], square) for square in bits(each.victims)]
            yield each, each.action, victims

    def _ended(self, node: _Node, fault: str) -> None:
        if len(self.dead_ends) < 10_000:
            self.dead_ends.append((node, fault))

    def _reason(self) -> str:
        """The longest line back from each of the first few last moves, and what ends it."""
        longest: dict[str, list[Unmove]] = {}
        faults: dict[str, str] = {}
        for node, fault in self.dead_ends:
            if not (line := node.line):
                return fault or _why_stuck(self.context, node.goal.setup)
            if len(line) > len(longest.get(last := self.retractor.text(line[-1]), ())):
                longest[last], faults[last] = line, fault
        ranked, told = sorted(longest, key=lambda last: (-len(longest[last]), last)), []
        for last in ranked[:_MOST_TOLD]:
            moves = " ".join(self.retractor.text(each) for each in longest[last])
            told.append(
                f"before {moves}, {faults[last] or _why_stuck(self.context, longest[last][0].before)}"
            )
        told += [f"{len(ranked) - _MOST_TOLD} more last moves fail too"] * (len(ranked) > _MOST_TOLD)
        return "\n  ".join(["retracting runs out:", *(told or ["the pieces can only go to and fro"])])


def _why_stuck(context: Context, setup: Setup) -> str:
    solver, last = context.solver, SIDE_NAMES[1 - setup.turn]
    if solver.in_check(setup, 1 - setup.turn):
        return f"{last} has just moved, and is in check"
    royals = solver.royals(setup, setup.turn) if solver.in_check(setup, setup.turn) else []
    origins = sorted(
        {route.action.origin for s in royals for route in solver.attackers(setup, s, 1 - setup.turn)}
    )
    checkers = [described(context.ruleset, setup, origin) for origin in origins]
    return (
        f"no move of {last}'s can have given check by {joined(checkers)}"
        if origins
        else f"{last} has no last move"
    )


def quick_faults(
    context: Context, start: Setup, setup: Setup, of_journeys: bool, of_checks: bool
) -> list[str]:
    """What can be told without a search, of the pieces' journeys and of the last move."""
    try:
        retractor = retractor_for(context, setup)
        balancer, found = game_finder(retractor, start).estimator.balancer, list[str]()
        if balancer and of_journeys:
            both = [balancer.of_side(setup, side, heeds_frozen=False) for side in (0, 1)]
            found += filter(None, [balancer.fault(setup, both, is_quick=True)])
        last_moves = of_checks and retractor.last_moves(retractor.goal(setup, has_rights=False))
        if last_moves and not (last_moves.large or any(last_moves.singles())):
            found.append(_why_stuck(context, setup))
    except IrreversibleError:
        return []
    return found
