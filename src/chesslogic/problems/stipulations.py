"""A stipulation as the kernel's search for its aim."""

from chesslogic.kernel.searching import DIRECT, HELP, SELF
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.searches import Search
from chesslogic.syntax.problems import Stipulation

TABLE_MEGABYTES = 256
_PLAY = {"direct": DIRECT, "self": SELF, "help": HELP}


def search_for(engine: Engine, aim: Stipulation, native: bool | None, table_megabytes: int) -> Search:
    search = Search(engine, native)
    # A short problem would only scatter its few entries over memory that it must then wait for.
    enough = 8 << (4 * aim.plies - 2 if aim.kind == "help" else 3 * aim.plies)
    search.aim_at(_PLAY[aim.kind], aim.mate, min(table_megabytes << 20, max(enough, 1 << 20)))
    return search
