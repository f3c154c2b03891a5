"""Solving a composed problem exhaustively: its keys or its lines, and whether it is sound."""

import math
import time
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeVar

from chesslogic.explain.checks import royal_noun
from chesslogic.formats.context import Context
from chesslogic.language.core import KIND
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model import limits
from chesslogic.model.board import SIDE_NAMES
from chesslogic.model.errors import PositionError
from chesslogic.model.setup import Setup
from chesslogic.model.source import Span
from chesslogic.model.ways import Effect
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.states import State
from chesslogic.search.problems.driver import ProofSearch
from chesslogic.search.problems.goal_queries import is_won_by_mate
from chesslogic.search.problems.records import Records
from chesslogic.search.problems.solutions import Play, Solution, Wanted, trees
from chesslogic.search.problems.steps import Kind, Plan
from chesslogic.search.problems.variations import Entry, Lines, Variations, lengths
from chesslogic.syntax.stipulations import A_TO_B, DIAGRAM, Stipulation
from chesslogic.system import cancellation

T = TypeVar("T")
R = TypeVar("R")


class Findings(NamedTuple):
    solutions: list[Lines]
    """The lines of each, or its key alone."""
    tries: list[Play]


def require_solvable(
    context: Context,
    setup: Setup,
    stipulation: Stipulation,
    where: str = "",
    span: Span | None = None,
    kingless: bool = False,
) -> None:
    """`kingless` lets a mate be asked for of a side that has nothing to be mated."""
    solver, start = context.solver, start_of(context, setup, stipulation)
    if not kingless:
        require_victim(context, start, stipulation, where, span)
    first = setup if stipulation.retractions else start
    if not context.ruleset.may_begin_exposed and solver.in_check(first, 1 - first.turn):
        cause = "has just moved in" if stipulation.retractions else "the other side begins"
        raise PositionError(
            f"{where}{SIDE_NAMES[1 - first.turn]} is in check, but {cause} {stipulation}", span
        )


def require_victim(
    context: Context, start: Setup, stipulation: Stipulation, where: str = "", span: Span | None = None
) -> None:
    solver, ruleset, victim = context.solver, context.ruleset, start.turn ^ stipulation.ending_side ^ 1
    needs_king = stipulation.mate and ruleset.royal_code_set and is_won_by_mate(ruleset)
    if needs_king and not solver.royals(start, victim) and not _puts_royals(ruleset):
        raise PositionError(f"{where}{SIDE_NAMES[victim]} has no {royal_noun(solver)} to be mated", span)


def _puts_royals(ruleset: CheckedRules) -> bool:
    """Whether some effect names a royal kind to put on the board."""
    placed = (rule.arguments[0].core for rule in ruleset.effects() if rule.effect is Effect.PUT)
    return any((k.op, k.type) == (Op.CONST, KIND) and ruleset.is_royal(2 * k.value) for k in placed)


def start_of(context: Context, setup: Setup, stipulation: Stipulation) -> Setup:
    """Where play begins: a proof game's diagram is where it ends. Of a retractor, only the turn is known."""
    if stipulation.goal != DIAGRAM:
        return setup._replace(turn=setup.turn ^ stipulation.retractions % 2)
    start = context.reader.start.setup
    return start._replace(turn=setup.turn, diagram=tuple(sorted({*start.diagram, *setup.diagram})))


def shortest_win(
    context: Context,
    setup: Setup,
    moves: int,
    *,
    among: Container[str] | None = None,
    native: bool | None = None,
    given_up: Callable[[], bool] = bool,
) -> list[str] | None:
    """The main line, in coordinates, of the quickest win that the side to move can force within so many moves.

    Its first move is one `among` these. Once `given_up` holds, TimeoutError is raised.
    """
    stipulation = Stipulation("direct", "#", 2 * min(moves, limits.MOVES) - 1)
    with cancellation.until(given_up):
        return ProblemSolver(context, setup, stipulation, Wanted(native=native)).main_line(among)


class ProblemSolver:
    """`solution` fills as `run` goes, so an interrupted search still has what it found.

    `set_marks` are the marks, such as en passant's, that hold if the other side begins.
    """

    def __init__(
        self,
        context: Context,
        setup: Setup,
        stipulation: Stipulation,
        wanted: Wanted,
        target: Setup | None = None,
        set_marks: int = 0,
    ) -> None:
        if stipulation.goal == A_TO_B and target is None:
            raise PositionError(f"{stipulation} needs a second position, the one to be reached")
        self._context, self.stipulation, self.wanted = context, stipulation, wanted
        self.start = start_of(context, setup, stipulation)
        self._target = setup if stipulation.goal == DIAGRAM else target
        self._more_codes = [*self._target.cells, *self._target.hands] if self._target else []
        self._set_marks, self._last_side = set_marks, self.start.turn ^ stipulation.ending_side
        self.plan = Plan(stipulation, self.start.turn)
        self._records = Records(context.ruleset, stipulation, self.plan, self._last_side)
        self.solution = Solution(stipulation, wanted.intended)
        self.solution.is_narrowed = (
            self.plan.is_narrowed or wanted.first_moves is not None or wanted.skips_short
        )

    @contextmanager
    def _searching(self) -> Iterator[None]:
        """Make the `search`, and give its memory back afterwards."""
        context, wanted, target = self._context, self.wanted, self._target
        self.engine = engine = context.engine(self.start, self._more_codes, self._records.queries)
        self.root = engine.states.state(self.start)
        fields = self._records.fields(engine, target)
        if wanted.prunes:
            fields["bounds"] = self._records.bound_fields(engine, self.start)
            if target:
                fields["bounds"]["target"] = fields["target"]
        self.search = ProofSearch(engine, wanted.native, fields, wanted.table_megabytes << 20)
        self._variations = Variations(self.search, self._records, context.notation(engine), wanted)
        try:
            yield
        finally:
            self.search.forget()

    def _in_threads(self, work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
        is_deep = self.plan.first.plies > limits.DEPTH or self.engine.game.repeats_turns
        return self.search.in_threads(work, items, self.wanted.jobs, is_deep)

    def main_line(self, among: Container[str] | None) -> list[str] | None:
        """Of direct play, with the quickest key that is `among` these moves."""

        def quickest(root: State) -> list[str] | None:
            variations, first = self._variations, self.plan.first
            self.engine.prepare(root)
            moves = [move for move in variations.moves(root, first) if among is None or move.uci() in among]
            for step in lengths(first):
                self.search.expect(step.plies)
                for turn in variations.turns(root, step, moves):
                    if variations.needed(turn, step):
                        return variations.main_line(turn, step)
            return None

        with self._searching():
            (line,) = self._in_threads(quickest, [self.root])
        return line

    def run(self, report: Callable[[int, int], None] = lambda done, total: None) -> Solution:
        wanted, solution = self.wanted, self.solution
        deadline = math.inf if wanted.seconds is None else time.monotonic() + wanted.seconds
        has_keys = not (self.stipulation.lists_lines or self.stipulation.is_after_key)
        solution.tries = [] if wanted.tries and has_keys else None
        with (
            suppress(TimeoutError),
            cancellation.until(lambda: time.monotonic() > deadline),
            self._searching(),
        ):
            solution.complete = self._solve(report)
        return solution

    def _solve(self, report: Callable[[int, int], None]) -> bool:
        """Whether it went on to the end."""
        wanted, solution = self.wanted, self.solution
        (openings,) = self._in_threads(self._openings, [self.root])
        if wanted.set_play:
            (solution.set_play,) = self._in_threads(self._set_play, [self.root])
        if self.stipulation.is_after_key and not self.stipulation.lists_lines:
            (_,) = self._in_threads(self._after_key, [[entry for entry, _ in openings]])
            return True
        for entry, shares in openings:
            for done, found in enumerate(self._in_threads(partial(self._examine, entry), shares), 1):
                if not entry.is_short:  # The shorter lengths take little of the time.
                    report(done, len(shares))
                self._add(found)
                has_short = wanted.stops_on_short and solution.short and self.stipulation.lists_lines
                if solution.count == wanted.most or (
                    has_short and (done == len(shares) or not entry.is_short)
                ):
                    solution.has_most = True
                    return False
        return True

    def _openings(self, root: State) -> list[tuple[Entry, Sequence[EngineMove | None]]]:
        """Where play begins for each length, with the first moves that can be examined apart."""
        engine, search, variations, step = self.engine, self.search, self._variations, self.plan.first
        search.expect(step.plies)
        engine.prepare(root)
        passed, positions = variations.passed(root), 1
        widths = len(engine.legal(root)), len(engine.legal(passed)) if passed else 1
        while step.plies > 1:
            positions *= widths[step.side != self.start.turn] if step.kind is Kind.SOME else 1
            step = max(step.otherwise, step.then, step.test, key=lambda each: each.plies)
        search.expect(self.plan.first.plies, positions)
        entries = variations.entries(root, self.plan.first)
        return [
            (entry, self._shares(entry))
            for entry in entries
            if not (entry.is_short and self.wanted.skips_short)
        ]

    def _shares(self, entry: Entry) -> Sequence[EngineMove | None]:
        return self._first_moves(entry) if entry.step.kind is Kind.SOME else [None]

    def _first_moves(self, entry: Entry) -> list[EngineMove]:
        chosen, moves = self.wanted.first_moves, self._variations.moves(entry.state, entry.step)
        actions = ((move, (move.action.origin, move.action.target, move.action.lands)) for move in moves)
        return [move for move, action in actions if chosen is None or action in chosen]

    def _examine(self, entry: Entry, move: EngineMove | None) -> Findings:
        """All that begins with a move, or else all the play."""
        variations, (state, step, _, is_short) = self._variations, entry
        if move is None and self.stipulation.lists_lines:
            return Findings(list(islice(variations.lines(entry), self.wanted.most)), [])
        if move is None:  # Several things must be done, which together are one solution.
            parts = [part for part in variations.parts([entry]) if part.step.is_move]
            keys = (self._examine(part, each) for part in parts for each in variations.moves(*part[:2]))
            return Findings(
                [Lines([path for found in keys for key in found.solutions for path in key.paths])], []
            )
        found = Findings([], [])
        for turn in variations.turns(state, step, [move], self.solution.tries is not None):
            needed = variations.needed(turn, step) if step.is_contested else step
            if needed and self.stipulation.lists_lines:
                lines = variations.lines_from(turn, needed, is_short or needed is not step)
                found.solutions.extend(islice(lines, self.wanted.most))
            elif needed:
                found.solutions.append(
                    Lines([(variations.attack(turn, needed, variations.depth),)], needed is not step)
                )
            elif self.solution.tries is not None and (play := variations.attempt(turn, step)):
                found.tries.append(play)
            if self.wanted.most and len(found.solutions) >= self.wanted.most:
                break
        return found

    def _add(self, found: Findings) -> None:
        solution, most = self.solution, self.wanted.most
        kept = found.solutions[: most and most - solution.count]
        lines = [line for each in kept for line in each.paths]
        solution.play += trees(lines)
        solution.lines += ([move for play in line for move in play.uci.split()] for line in lines)
        solution.count += len(kept)
        solution.short |= any(each.is_short for each in kept)
        if solution.tries is not None:
            solution.tries += found.tries

    def _after_key(self, entries: list[Entry]) -> None:
        """There is one solution if no defence refutes the key. The `lines` are then the defences that are written."""
        variations, solution, depth = self._variations, self.solution, max(1, self.wanted.depth)
        for entry in variations.parts(entries):
            solution.count = int(self.search.holds(entry.state, entry.step, entry.facts))
            solution.threats += (threats := variations.threats(entry, depth - 1))
            solution.play += variations.defences(entry, depth, threats)
            solution.play += () if solution.count else variations.refutations(entry)
        solution.lines = [play.uci.split() for play in solution.play] * solution.count

    def _set_play(self, state: State) -> list[Play]:
        """What would follow if the other side began."""
        variations = self._variations
        if not (passed := variations.passed(state)):
            return []
        passed = self.engine.state(self.engine.setup(passed)._replace(marked=self._set_marks))
        entries = variations.entries(passed, self.plan.set_play)
        if not self.stipulation.lists_lines:
            depth = max(1, self.wanted.depth)
            return [play for entry in variations.parts(entries) for play in variations.defences(entry, depth)]
        return list(trees(path for lines in variations.lines_of(entries) for path in lines.paths))
