"""A world in which a query can also ask how many solutions a stipulation has."""

import threading
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from chesslogic.formats.context import Context
from chesslogic.language.ops import Op
from chesslogic.queries.worlds import StateWorld

if TYPE_CHECKING:
    from chesslogic.search.problems.counter import SolutionCounter
    from chesslogic.syntax.stipulations import Stipulation


@lru_cache(maxsize=16)
def _counter(context: Context, stipulation: "Stipulation", side: int, thread: int) -> "SolutionCounter":
    from chesslogic.search.problems.counter import SolutionCounter

    return SolutionCounter(context, stipulation, side)


class SolvingWorld(StateWorld):
    def fact(self, name: str, *args: Any) -> Any:
        if name not in (Op.SOLUTIONS, Op.SOUND):
            return super().fact(name, *args)
        counter = _counter(self.context, args[0], self.turn, threading.get_ident())
        return (
            counter.count(self.snapshot())
            if name == Op.SOLUTIONS
            else counter.counts(self.snapshot(), 1) == [1]
        )
