"""Solving a proof game by deduction, where the rules allow it, and else by the general search."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice

from chesslogic.model.errors import ChessLogicError
from chesslogic.model.setup import Setup
from chesslogic.search.problems.bounds import BoundFinder
from chesslogic.search.problems.meeting import SLOTS, UNBOUNDED, slot_of
from chesslogic.search.problems.solver import Findings, ProblemSolver
from chesslogic.search.problems.variations import Entry, Lines
from chesslogic.search.proofgames.backwards import earlier_positions, shows_everything
from chesslogic.search.proofgames.deductions import Deductions
from chesslogic.search.proofgames.driver import CaseSearch, Game
from chesslogic.search.proofgames.fills import Fills
from chesslogic.search.proofgames.graph import Graph, holds_for
from chesslogic.system import cancellation
from chesslogic.system.stack import deep_stack

_BRIEF = 6
"""The general search of no more plies is over before the routes would be worked out."""
_FEW_CAPTURES, _MASSACRE = 8, 0.6
"""A game with more captures, and in a greater share of its moves, is not split into cases."""
_PATIENCE = 1.0
"""The seconds that a search runs before moves are taken back to meet it."""
_MANY_POSITIONS = 1 << 60


class ProofGameSolver(ProblemSolver):
    def _solve(self, report: Callable[[int, int], None]) -> bool:
        wanted, first, compiled = self.wanted, self.plan.first, self.engine.compiled
        is_narrowed = wanted.first_moves is not None or self.stipulation.options.goal_is_end
        if is_narrowed or not wanted.prunes or (first.plies <= _BRIEF and not wanted.why):
            return super()._solve(report)
        assert self._target is not None
        finder = BoundFinder(compiled.piece_set, compiled.divider, self.start)
        target, unpack = self.engine.states.state(self._target), self.engine.states.unpack
        if self._is_massacre(self._target):
            self._say("Most moves must capture, which leaves few lines to try.")
        elif holds_for(compiled, finder, first.plies):
            graph = Graph(compiled, finder, unpack(self.root), unpack(target), first.moves)
            if graph.fits():
                return self._deduce(CaseSearch(self.search, graph, self.root, target), graph)
        return self._search_forwards(finder, report)

    def _is_massacre(self, target: Setup) -> bool:
        """Then the ways to choose the victims and their captors far outnumber the lines of play."""
        captures, plies = target.cells.count(0) - self.start.cells.count(0), self.plan.first.plies
        return captures > max(_FEW_CAPTURES, _MASSACRE * plies)

    def _search_forwards(self, finder: BoundFinder, report: Callable[[int, int], None]) -> bool:
        if self.engine.game.repeats_turns:
            self._say("A side may move again, so every line is tried.")
            return super()._solve(report)
        fills, is_over = Fills(finder), threading.Event()
        self.search.update(meeting=(fields := fills.fields()))
        if fields["fills"] != UNBOUNDED:
            self._say(f"One move brings at most {fields['fills']} of the diagram's pieces to their squares.")
        backwards = threading.Thread(target=self._meet, args=[fills, is_over], daemon=True)
        backwards.start()
        try:
            return super()._solve(report)
        finally:
            is_over.set()
            backwards.join()

    def _say(self, *lines: str) -> None:
        if self.wanted.why:
            known = self.solution.deductions or ["The pieces' routes are not deduced."]
            self.solution.deductions = [*known, *lines]

    def _meet(self, fills: Fills, is_over: threading.Event) -> None:
        """While a long search runs forwards, take moves back. It stops where the rules can't be undone."""
        if not is_over.wait(_PATIENCE):
            with suppress(TimeoutError, ChessLogicError), cancellation.until(is_over.is_set), deep_stack():
                self.take_back(fills, self.plan.first.plies // 2)

    def take_back(self, fills: Fills, plies: int) -> None:
        """Tell the search where play must be, for each number of plies before the end."""
        engine, cells, slots = self.engine, self.start.cells, [0] * SLOTS
        assert self._target is not None
        if not shows_everything(engine, self.start):
            return
        target = self._target._replace(turn=1 - self._last_side, diagram=self.start.diagram)
        most = len(cells) - cells.count(0) * fills.never_add_pieces()
        for depth, positions in enumerate(
            islice(earlier_positions(self._context, engine, target, most), plies), 1
        ):
            for setup in positions:
                slots[slot_of(engine.game, engine.states.unpack(engine.states.state(setup)), depth)] = 1
            # The earlier slots stay, so the search is right at any moment.
            self.search.update(meeting={"placements": slots, "depth": depth})
            self._say(f"Taking back {depth} of the single moves leaves {len(positions):,} positions to meet.")

    def _deduce(self, cases: CaseSearch, graph: Graph) -> bool:
        wanted, solution, first = self.wanted, self.solution, self.plan.first
        # Cases can't move from Python to machine code part-way, so that comes at once.
        cases.expect_positions(first.plies, _MANY_POSITIONS)
        self.engine.prepare(self.root)
        if wanted.why:
            deduced = partial(Deductions, self.engine.compiled.piece_set, graph, first.moves)
            (deductions,) = cases.in_threads(lambda moves: deduced(cases.facts(moves)), [first.moves], 1)
            solution.deductions = deductions.lines()
        if wanted.set_play:
            (solution.set_play,) = self._in_threads(self._set_play, [self.root])
        for entry in self._variations.entries(self.root, first):
            if entry.is_short and wanted.skips_short:
                continue
            found: dict[Game, Lines] = {}
            try:
                (_,) = cases.in_threads(partial(self._collect, cases, found), [entry], 1, is_deep=True)
            finally:
                self._add(Findings(sorted(found.values()), []))
            if solution.count == wanted.most or (wanted.stops_on_short and solution.short):
                solution.has_most = True
                return False
        return True

    def _collect(self, cases: CaseSearch, found: dict[Game, Lines], entry: Entry) -> None:
        late = self.engine.game.late_flag
        firsts = {move.number | late for move in self._first_moves(entry)} if self.wanted.first_moves else ()
        for game in cases.games(entry.step.moves):
            if game not in found and (self.wanted.first_moves is None or game[0] | late in firsts):
                found[game] = self._variations.written(entry, game, self.stipulation.goal)
            if self.solution.count + len(found) == self.wanted.most:
                return
