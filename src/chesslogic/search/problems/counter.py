"""How many solutions one stipulation has in each of many positions, with one search and one table for them all."""

from collections.abc import Hashable
from functools import partial
from typing import Any

from chesslogic.formats.context import Context
from chesslogic.model import limits
from chesslogic.model.board import bits
from chesslogic.model.errors import ChessLogicError
from chesslogic.model.setup import Setup
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.sessions import Session
from chesslogic.runtime.states import State
from chesslogic.search.problems.counting import UNLIMITED, screen
from chesslogic.search.problems.driver import ProofSearch
from chesslogic.search.problems.records import Records
from chesslogic.search.problems.steps import Plan
from chesslogic.syntax.stipulations import Stipulation

_TABLE_BYTES = 64 << 20
_MOST_SEARCHES = 16
_LINES_A_PLY = 8


class _Screening(ProofSearch):
    ENTRIES = (screen,)

    def counts(self, state: State, piece: int, wanted: int, bars_idle: bool, squares: int) -> list[int]:
        def call(session: Session) -> int:
            proof, tt = self.records(session)
            proof.fill(counting={"squares": squares})
            return session.screen(state, proof.argument, tt.argument, piece, wanted, bars_idle)

        self.engine.prepare(state)
        self._tier()  # No one call may be long enough to be reviewed.
        if (listed := self._run(call)) < 0:
            raise self._endless()
        counts: list[int] = self._local.session.listed(listed)
        return counts


class SolutionCounter:
    """For positions in which `side` begins. It serves one thread."""

    def __init__(
        self, context: Context, stipulation: Stipulation, side: int, native: bool | None = None
    ) -> None:
        if stipulation.has_target or stipulation.retractions:
            raise ChessLogicError(f"only `solve` takes a proof game or a retractor, such as {stipulation}")
        self._context, self._stipulation, self._native = context, stipulation, native
        self.plan = Plan(stipulation, side)
        self.records = Records(context.ruleset, stipulation, self.plan, side ^ stipulation.ending_side)
        self._searches: dict[Hashable, _Screening] = {}
        self.expected = 1
        """About how many positions are to come."""

    def fields(self, engine: Engine) -> dict[str, Any]:
        """Those of a `ProofState`, with no bounds."""
        counting = {"first": self.plan.first.number, "lists_lines": self._stipulation.lists_lines}
        counting["may_begin_exposed"] = engine.ruleset.may_begin_exposed
        return self.records.fields(engine, None) | {"counting": counting}

    def _search(self, setup: Setup) -> _Screening:
        """Positions share one if they have the same bounds, which rest on their royal pieces and castlings."""
        context = self._context
        engine = context.engine(setup, (), self.records.queries)
        royals = (setup.cells[at] for side in (0, 1) for at in context.solver.royal_pieces(setup, side))
        rights = context.reader.castling.possible(setup.cells, setup.unmoved, setup.neutral)
        key = (engine, *sorted(royals), *((a, setup.cells[a], b, setup.cells[b]) for a, b in rights))
        search = self._searches.pop(key, None)
        if search is None or search.halted:
            fields = self.fields(engine) | {"bounds": self.records.bound_fields(engine, setup)}
            search, plies = _Screening(engine, self._native, fields, _TABLE_BYTES), self.plan.first.plies
            search.expect_positions(plies, self.expected * _LINES_A_PLY**plies)
        self._searches[key] = search
        if len(self._searches) > _MOST_SEARCHES:
            del self._searches[next(iter(self._searches))]
        return search

    def counts(
        self, setup: Setup, wanted: int, piece: int = 0, squares: int = 1, bars_idle: bool = False
    ) -> list[int]:
        """With a piece on each of some squares, or else for the position as it is.

        A count over `wanted` says only that the setting is cooked, has a short solution or has an idle piece.
        """
        search = self._search(setup.with_piece(next(iter(bits(squares))), piece) if piece else setup)
        engine = search.engine
        own = piece and engine.compiled.piece_set.own_piece(piece)
        work = partial(search.counts, engine.states.state(setup), own, wanted, bars_idle)
        is_deep = self.plan.first.plies > limits.DEPTH or engine.game.repeats_turns
        (counts,) = search.in_threads(work, [squares], 1, is_deep)
        return counts

    def count(self, setup: Setup) -> int:
        """As `solve` gives it, short solutions included."""
        return self.counts(setup, UNLIMITED - 1)[0]
