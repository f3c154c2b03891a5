"""Where a rule is read, and what it may ask there.

There are four contexts: before a move, during it, after it, and a position alone. A statement knows all that its
context does, but for what it is itself deciding, which would lead back to it.
"""

from typing import NamedTuple

from chesslogic.language.builtins import MOVE_FACTS
from chesslogic.language.core import Reads


class Place(NamedTuple):
    name: str
    """What a message calls it."""
    variables: frozenset[str] = frozenset()
    reads: int = 0

    def of(self, name: str, knows: str | None = None, but: int = 0) -> "Place":
        variables = self.variables if knows is None else frozenset(knows.split())
        return Place(name, variables, self.reads & ~int(but))


_BOARD = Reads.BOARD | Reads.UNMOVED | Reads.PROMOTED | Reads.ATTACKS | Reads.RULES
_MATE = Reads.CHECK | Reads.MOVES
_FACTS = " ".join(sorted(MOVE_FACTS))

BEFORE = Place("a rule that is read before the move", MOVE_FACTS, _BOARD | Reads.PAST)
DURING = Place("a stage", MOVE_FACTS | {"victim", "arrival", "diagram", "threat"}, BEFORE.reads | _MATE)
AFTER = Place("a rule that is read after the move", DURING.variables - {"diagram", "threat"}, DURING.reads)
POSITION = Place("an ending", frozenset(), _BOARD | _MATE | Reads.HISTORY)

CONSTANT = Place("a constant")
CLAUSE = BEFORE.of("a piece's clause", "from to mover", but=Reads.RULES)
BORROWING = BEFORE.of("the choice of whose moves to borrow", "from mover")
_CHECK = POSITION.of("the definition of check", but=_MATE | Reads.HISTORY)
PLACES = {
    "stands": CONSTANT.of("'stands', which is about the square `here` alone", "here mover"),
    "supply": CONSTANT.of("'supply', which is about the kind `mover` alone", "mover"),
    "reset clock": CONSTANT.of("'reset clock', which is about the move alone", _FACTS),
    "drops": CLAUSE.of("'drops'", "to mover"),
    "promotes": CLAUSE.of("a promotion", "from to mover diagram", but=Reads.PAST),
    "overlook": CLAUSE.of("'overlook'", "from mover here", but=Reads.ATTACKS),
    "after move": CLAUSE.of("'after move'", _FACTS),
    "after capture": CLAUSE.of("'after capture'", f"{_FACTS} victim"),
    "restrain": BEFORE.of("'restrain'", "from to mover capture drop castling victim moving_as threat"),
    **{word: AFTER.of(f"'{word}'") for word in ("legal", "also legal", "forbid several")},
    "forbid": AFTER.of("'forbid'", f"{_FACTS} victim arrival threat"),
    **{word: AFTER.of(f"'{word}'", but=Reads.MOVES) for word in ("prefer", "again", "counter")},
    **{word: POSITION.of("'pass'", but=Reads.MOVES | Reads.HISTORY) for word in ("pass", "pass when stuck")},
    **dict.fromkeys(("check", "also check", "never check"), _CHECK),
    "favour": _CHECK.of("'favour'", but=Reads.RULES),
    "also royal": _CHECK.of("'also royal'", "here", but=Reads.ATTACKS | Reads.RULES),
    "ending": POSITION,
    "query": Place("a query", frozenset(), POSITION.reads | Reads.QUERY | Reads.PAST),
}
