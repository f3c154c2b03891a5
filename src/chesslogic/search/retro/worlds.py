"""A position as a world for queries, which also knows its last moves."""

from typing import Any

from chesslogic.language.ops import Op
from chesslogic.queries.worlds import StateWorld
from chesslogic.solver.world import MoveValue, move_value


class QueryWorld(StateWorld):
    def fact(self, name: str, *args: Any) -> Any:
        return self._retractions() if name == Op.RETRACTIONS else super().fact(name, *args)

    def _retractions(self) -> tuple[MoveValue, ...]:
        """The imports are late, since few queries ask."""
        from chesslogic.search.retro.reasons import text_of
        from chesslogic.search.retro.retractor import retractor_for

        retractor = retractor_for(self.context, self.snapshot())
        last_moves = retractor.last_moves(retractor.goal(self.snapshot()))
        last_moves.require_few()
        found = (
            move_value(text_of(retractor, each), each.action, bool(each.victims))
            for each in last_moves.singles()
        )
        return tuple(sorted(found))
