"""Deciding when a search of databases has the work to repay machine code, and keeping that code."""

from functools import lru_cache
from typing import TYPE_CHECKING

from chesslogic.compiler.piece_set import PieceSet, kinds_from, kinds_in
from chesslogic.formats.context import Context
from chesslogic.model.errors import ChessLogicError
from chesslogic.model.setup import Setup
from chesslogic.runtime.llvm import object_code
from chesslogic.runtime.tiers import LOADING_SECONDS, OPTIMISING_SECONDS
from chesslogic.search.replay.codegen import can_compile, stipulations_in
from chesslogic.search.replay.driver import NativeMatcher
from chesslogic.search.replay.matcher import Matcher
from chesslogic.system import cache
from chesslogic.system.stack import deep_stack

if TYPE_CHECKING:
    from chesslogic.search.replay.searches import Searches

_MOST_PIECE_SETS = 8
_FEW_BYTES, _COST_OF_SOLVING = 30_000, 100
_SECONDS_A_BYTE = OPTIMISING_SECONDS / 20e6
"""So large a file gets the best code at once, before it is shared among workers."""
_WORTH_ASKING = 2 * LOADING_SECONDS
"""Even to learn whether the cache has its machine code, the query must be compiled to Python."""


class Accelerator:
    """A query's `matcher`, and its machine code for each piece set."""

    def __init__(self, context: Context, query: str, either_colour: bool) -> None:
        self.matcher, self.seconds_in_python = Matcher(context, query, either_colour), 0.0
        self._by_piece_set: dict[tuple[tuple[int, ...], ...], NativeMatcher] = {}
        self._is_possible = can_compile(self.matcher.node)
        self._searches: Searches | None = None
        if stipulations := stipulations_in(self.matcher.node):
            from chesslogic.search.replay import searches

            self._searches = searches.Searches(context, stipulations)
            self._is_possible &= self._searches.can_compile

    def native(self, setup: Setup, native: bool | None, size: int = 0) -> NativeMatcher | None:
        """`size` is that of the games to come, in bytes, as far as it is known."""
        size *= _COST_OF_SOLVING if self._searches else 1
        # As much again as Python has done is probably to come.
        work = size * _SECONDS_A_BYTE * (size > _FEW_BYTES) + 2 * self.seconds_in_python
        if native is False or not self._is_possible or not (native or object_code.has_llvm()):
            return None
        if not (native or self._by_piece_set or work > _WORTH_ASKING):
            return None
        found = self._compiled(setup)
        if found:
            found.get_ready(native, max(work, LOADING_SECONDS))
            self._is_possible = found.engine.tiers.may_go_native
        return found if found and found.is_ready else None

    @deep_stack()
    def _compiled(self, setup: Setup) -> NativeMatcher | None:
        ruleset = self.matcher.context.ruleset
        key = kinds_from(ruleset, [*kinds_in(ruleset, setup), *setup.diagram]), setup.diagram
        if key not in self._by_piece_set and len(self._by_piece_set) < _MOST_PIECE_SETS:
            try:
                piece_set = PieceSet(ruleset, *key, self._searches.questions if self._searches else ())
                self._by_piece_set[key] = NativeMatcher(self.matcher, piece_set, self._searches)
            except ChessLogicError:
                self._is_possible = False
        return self._by_piece_set.get(key)

    def keep(self) -> None:
        """Save what has been learnt, since a worker is ended without warning."""
        for each in self._by_piece_set.values():
            if each.is_ready:
                each.lexicon.save()
        cache.flush()


accelerator = lru_cache(maxsize=8)(Accelerator)
