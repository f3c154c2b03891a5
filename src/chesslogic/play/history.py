"""What the positions of a game so far say about its last one."""

from collections.abc import Hashable

from chesslogic.engine.engine import Engine
from chesslogic.engine.state import TURN, State
from chesslogic.notation.context import Context
from chesslogic.solver.referee import History


def history_of(context: Context, engine: Engine, states: list[State]) -> History:
    def identity(state: State) -> Hashable:
        return context.writer.identity(engine.setup(state))

    last, cells = states[-1], slice(engine.layout.cells, engine.layout.hands)
    alike = [
        at for at, state in enumerate(states) if state[TURN] == last[TURN] and state[cells] == last[cells]
    ]
    if len(alike) > 1:
        present = identity(last)
        alike = [at for at in alike if identity(states[at]) == present]
    if len(alike) == 1:
        return History()
    since = states[alike[0] + 1 :]
    checked = [
        all(engine.in_check(s, side) for s in since if s[TURN] == side)
        for side in (last[TURN], 1 - last[TURN])
    ]
    return History(len(alike), *checked)
