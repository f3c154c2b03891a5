"""Solving a retractor: a problem in which moves are taken back before the stipulation is fulfilled."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from chesslogic.formats.context import Context
from chesslogic.model.board import NOWHERE, mask_of
from chesslogic.model.setup import Setup
from chesslogic.search.problems.solutions import Play, Retracted, Solution, Wanted
from chesslogic.search.problems.solver import ProblemSolver
from chesslogic.search.retro.reachability import NO, genealogy_for
from chesslogic.search.retro.reasons import text_of
from chesslogic.search.retro.retractor import Goal, Unmove, retractor_for
from chesslogic.solver.coordinates import coordinates
from chesslogic.syntax.stipulations import Stipulation
from chesslogic.system import cancellation

_PLIES_FOR_A_RIGHT, _POSITIONS_FOR_A_DOUBT = 2, 40


class RetractorSolver:
    """`solution` fills as `run` goes. Unless the diagram `has_rights` that were stated, it may have had any."""

    def __init__(
        self, context: Context, setup: Setup, stipulation: Stipulation, wanted: Wanted, has_rights: bool
    ) -> None:
        self.start, self.solution = setup, Solution(stipulation, wanted.intended)
        self._context, self._wanted, self._forward = context, wanted, stipulation._replace(retracted=0)
        self._retractor = retractor = retractor_for(context, setup)
        self._goal = retractor.goal(setup) if has_rights else retractor.goal(setup._replace(unmoved=0), False)
        self._solved: dict[Setup, Solution] = {}

    def run(self, report: Callable[[int, int], None] = lambda done, total: None) -> Solution:
        solution, seconds = self.solution, self._wanted.seconds
        deadline = math.inf if seconds is None else time.monotonic() + seconds
        with suppress(TimeoutError), cancellation.until(lambda: time.monotonic() > deadline):
            firsts = self._last_moves(self._goal)
            for done, first in enumerate(firsts, 1):
                for line in self._lines([first]):
                    self._solve(line, deadline)
                    if self._wanted.most and solution.count >= self._wanted.most:
                        solution.has_most = True
                        return solution
                report(done, len(firsts))
            solution.complete = True
        return solution

    def _last_moves(self, goal: Goal) -> list[Unmove]:
        last_moves = self._retractor.last_moves(goal)
        last_moves.require_few()
        return list(last_moves.singles())

    def _lines(self, line: list[Unmove]) -> Iterator[list[Unmove]]:
        cancellation.check()
        if len(line) == self.solution.parsed_stipulation.retracted:
            yield line
        else:
            for earlier in self._last_moves(line[-1].earlier):
                yield from self._lines([*line, earlier])

    def _goes_back(self, goal: Goal, plies: int) -> bool:
        last_moves = self._retractor.last_moves(goal) if plies else None
        if last_moves is None or last_moves.large:
            return True
        return any(self._goes_back(each.earlier, plies - 1) for each in last_moves.singles())

    def _with_castling(self, line: list[Unmove]) -> Setup:
        """A right is there unless the diagram lacks it for no reason that was taken back, or it leaves no last move."""
        diagram, setup, castling = self.start, line[-1].before, self._context.reader.castling
        ends = (square for each in line for square in (*each.action[1:3], each.action.partner))
        touched = mask_of(square for square in ends if square != NOWHERE)
        held = map(mask_of, castling.possible(diagram.cells, neutral=diagram.neutral))
        lacked = {pair for pair in held if pair & ~diagram.unmoved and not pair & touched}

        def has_a_past(unmoved: int) -> bool:
            return self._goes_back(Goal(setup._replace(unmoved=unmoved), False, line[-1].free), _PLIES_FOR_A_RIGHT)

        unmoved = setup.unmoved | diagram.unmoved & ~touched & ~mask_of(self._castlers(diagram))
        for pair in map(mask_of, castling.possible(setup.cells, neutral=setup.neutral)):
            if pair not in lacked and (has_a_past(setup.unmoved | pair) or not has_a_past(setup.unmoved)):
                unmoved |= pair
        return setup._replace(unmoved=unmoved, clock=0, number=1)

    def _castlers(self, setup: Setup) -> list[int]:
        pairs = self._context.reader.castling.possible(setup.cells, neutral=setup.neutral)
        return [square for pair in pairs for square in pair]

    def _solve(self, line: list[Unmove], deadline: float) -> None:
        setup, solution = self._with_castling(line), self.solution
        if (forward := self._solved.get(setup)) is None:
            seconds = None if deadline == math.inf else max(0.0, deadline - time.monotonic())
            forward = ProblemSolver(self._context, setup, self._forward, self._wanted._replace(seconds=seconds)).run()
            if forward.count:
                self._solved[setup] = forward
        if forward.count:
            texts = [text_of(self._retractor, each) for each in line]
            ucis = [coordinates(self._context.ruleset, each.action) for each in line]
            plays = tuple(forward.play)
            for each, text, uci in reversed(list(zip(line, texts, ucis, strict=True))):
                plays = (Play(uci, text, plays, text=text, side=each.before.turn),)
            solution.play += plays
            solution.lines += ([*ucis, *moves] for moves in forward.lines)
            solution.retractions.append(Retracted(texts, forward, self._doubt(setup)))
            solution.count += forward.count
            solution.short |= forward.short
        if not (forward.complete or forward.has_most):
            raise TimeoutError

    def _doubt(self, setup: Setup) -> str:
        """Why no game can have reached the position that was gone back to, if that shows at once."""
        if (start := self._context.reader.start_setup) is None or self._context.ruleset.reads_diagram:
            return ""
        verdict = genealogy_for(self._retractor, start).attempt(setup, _POSITIONS_FOR_A_DOUBT)
        return verdict.reason if verdict.answer == NO else ""
