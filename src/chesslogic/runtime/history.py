"""A game's plies, and the driver that keeps the kernel's history in step with them."""

from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from typing import Any

from chesslogic.kernel import history
from chesslogic.kernel.memory_layout import blank
from chesslogic.kernel.scratch import Work
from chesslogic.model import limits
from chesslogic.model.board import NOWHERE
from chesslogic.model.ways import Action
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.sessions import PythonSession
from chesslogic.runtime.states import State
from chesslogic.solver.referee import HistoryFacts
from chesslogic.system.stack import stack_for

MOST_PLIES_KEPT = 2 * limits.EXPANDED_NESTING
"""A position remembers as much of its past as any query can reach with `before`, and at most twice that."""
_NULL = Action(0, NOWHERE, NOWHERE, 0, NOWHERE, ())


class Ply:
    """A state, with the move that led to it and the ply before. A null move has a `previous` but no `move`."""

    __slots__ = ("index", "move", "previous", "state")

    def __init__(self, state: State, move: EngineMove | None = None, previous: "Ply | None" = None) -> None:
        self.state, self.move, self.previous = state, move, previous
        self.index: int = previous.index + 1 if previous else 0

    def last(self, count: int) -> "list[Ply]":
        """At most so many plies, ending with this one."""
        plies = [self]
        while len(plies) < count and (previous := plies[-1].previous):
            plies.append(previous)
        return plies[::-1]

    def shortened(self, count: int) -> "Ply":
        """The same ply, with no more than so many before it."""
        first, *later = self.last(count + 1)
        ply = Ply(first.state)
        for each in later:
            ply = Ply(each.state, each.move, ply)
        return ply

    def followed_by(self, state: State, move: EngineMove | None) -> "Ply":
        """For a position, which forgets what lies far behind it."""
        return Ply(
            state, move, self if self.index < MOST_PLIES_KEPT else self.shortened(MOST_PLIES_KEPT // 2)
        )


def follow(known: list[Ply], ply: Ply) -> list[Ply]:
    """Make `known` a line through a ply, and give the plies that are new to it."""
    fresh: list[Ply] = []
    each: Ply | None = ply
    while each and not (each.index < len(known) and known[each.index] is each):
        fresh.append(each)
        each = each.previous
    if fresh:
        fresh.reverse()
        known[fresh[0].index :] = fresh
    return fresh


class GameHistory:
    """The history of one line at a time. It runs as Python, so a game of any length fits and nothing is compiled."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._plies: list[Ply] = []
        self._history: history.History = blank(engine.compiled.memory.layout(history.History))

    def fact(self, ply: Ply, name: str) -> int:
        """`repetitions`, `cycle`, `checked_throughout` or `checking_throughout`."""
        engine, known = self._engine, self._history
        for each in follow(self._plies, ply):
            history.truncate(engine.game, known, each.index)
            known.states[each.index] = engine.states.unpack(each.state)
            history.add_entry(engine.game, known, each.index - 1, 0)
        if name in ("repetitions", "cycle"):
            at = ply.index if ply.index < known.counted else self._ask(history.counted, ply.index)
            return int(getattr(known.entries[at], name))
        side = ply.state[engine.turn_at] ^ (name == "checking_throughout")
        return self._ask(history.checked_throughout, ply.index, side)

    def _ask(self, function: Callable[..., int], *numbers: int) -> int:
        work = self._work
        with stack_for(self._engine.compiled.piece_set.is_deep):
            result = function(self._engine.game, work, self._history, *numbers)
        if work.fault:
            del self._work, self._plies[:]
            raise self._engine.error(work.fault)
        return result

    @cached_property
    def _work(self) -> Work:
        return PythonSession(self._engine.states).work

    def whole_history(self, ply: Ply) -> HistoryFacts:
        """With the earlier positions, which the referee can't look up by itself."""
        earlier = []
        for old, new in pairwise(ply.last(ply.index + 1)):
            action, captures = (new.move.action, new.move.captures) if new.move else (_NULL, False)
            earlier.append((self._engine.setup(old.state), action, captures))
        names = (name for name in HistoryFacts._fields if name != "earlier")
        facts: dict[str, Any] = {name: self.fact(ply, name) for name in names}
        return HistoryFacts(**facts, earlier=earlier)
