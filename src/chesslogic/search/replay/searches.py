"""Setting up the searches of a query that counts solutions."""

from typing import Any

from chesslogic.formats.context import Context
from chesslogic.language.core import Node
from chesslogic.model import limits
from chesslogic.runtime.engine import Engine
from chesslogic.search.problems.counter import SolutionCounter
from chesslogic.search.replay.replayer import MOST_STIPULATIONS
from chesslogic.syntax.stipulations import Stipulation


class Searches:
    def __init__(self, context: Context, stipulations: list[Stipulation]) -> None:
        self._counters = [SolutionCounter(context, each, side) for each in stipulations for side in (0, 1)]
        self.questions: tuple[Node, ...] = self._counters[0].records.queries
        """Those that the engine must answer."""
        self.can_compile = (
            len(stipulations) <= MOST_STIPULATIONS
            and not context.ruleset.rules_of("again")
            and all(
                c.records.queries == self.questions and c.plan.first.plies <= limits.DEPTH
                for c in self._counters
            )
        )

    def fields(self, engine: Engine) -> list[dict[str, Any]]:
        """Those of each `ProofState`. They share one table, so each gets keys of its own."""
        found = [counter.fields(engine) for counter in self._counters]
        for at, fields in enumerate(found):
            for step in fields["steps"]:
                step.salt ^= at << 40
        return found
