"""The code of the built-ins that read a game's history, and of the endings. There, `move` is the index of an entry."""

from functools import partial

from chesslogic.compiler.codegen.dispatch import Dispatcher
from chesslogic.compiler.codegen.scopes import Term, joined
from chesslogic.kernel import history
from chesslogic.language.ops import Op

ENTRY = "history.entries[move]"
_COUNTED = "history.entries[counted(game, work, history, move)]"
FACTS = {
    Op.CLOCK: Term("state.clock"),
    Op.MOVE_NUMBER: Term("state.number"),
    Op.PLIES: Term(f"{ENTRY}.ply"),
    Op.LAST: Term(f"{ENTRY}.move"),
    Op.LATEST: Term(f"{ENTRY}.move"),
    Op.REPETITIONS: Term(f"{_COUNTED}.repetitions"),
    Op.CYCLE: Term(f"{_COUNTED}.cycle"),
    Op.CHECKED_THROUGHOUT: Term("checked_throughout(game, work, history, move, state.turn)", 1),
    Op.CHECKING_THROUGHOUT: Term("checked_throughout(game, work, history, move, 1 - state.turn)", 1),
}
_STUCK = f"({ENTRY}.has_no_move != 0 and in_check(game, work, state, state.turn) == {{}})"


def write_ending(hooks: Dispatcher) -> None:
    hooks.codegen.take_records(FACTS, history=history)
    cases = {}
    for side in (0, 1):
        out = hooks.program.function([])
        for number, ending in enumerate(hooks.ruleset.endings, 1):
            holds = hooks.condition(partial(hooks.codegen.text, ending.condition), side, _STUCK)
            with out.block(f"if {joined(['args != 0'] * ending.claimed + [holds], every=True)}"):
                out.add(f"return {number}")
        out.add("return 0")
        cases[side] = out.call
    hooks.dispatch("ending", "state.turn", cases)
