"""Holding finished tables to one ply of forward play."""

from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.search.endgames.forward import GATHERING, final_entry, is_legal, reckon
from chesslogic.search.endgames.index import (
    each_symmetry,
    image,
    locate,
    set_up,
)
from chesslogic.search.endgames.records import (
    ILLEGAL,
    MISMATCH,
    Extras,
    Graph,
    Tables,
)


def _audit(
    game: GameData, work: Work, base: Tables, graph: Graph, extras: Extras, state: State, node: int
) -> int:
    is_in_table = is_legal(game, work, base, state)
    entry = final_entry(game, work, base, graph, extras, state) if is_in_table else ILLEGAL
    if entry >= 0 and entry != base.values[node]:
        work.result.assign(state)
        return MISMATCH
    return min(entry, 0)


def audit_rows(
    game: GameData,
    work: Work,
    state: State,
    base: Tables,
    graph: Graph,
    extras: Extras,
    number: int,
    start: int,
    end: int,
    gathers: bool,
) -> int:
    """Hold some rows to one ply of forward play, in every position that each entry stands for.

    If it `gathers`, it only adds the extras that this will need.
    """
    table, here = base.tables[number], state.clone()
    placing, turned = base.placing.clone(), base.placing.clone()
    for node in range(table.first + start * game.size, table.first + end * game.size):
        locate(game, base, table, node, placing)
        turned.turn = placing.turn
        for symmetry in each_symmetry(0 if work.fault else table.symmetries):
            for man in range(table.men):
                turned.squares[man] = image(game, base, symmetry, placing.squares[man])
            if not set_up(game, work, table, turned, table.men, here):
                continue
            if not gathers:
                fault = _audit(game, work, base, graph, extras, here, node)
            elif is_legal(game, work, base, here):
                fault = reckon(game, work, base, graph, extras, here, node, GATHERING)
            else:
                fault = 0
            if fault < 0:
                return fault
    return 0


def audit_extras(game: GameData, work: Work, state: State, base: Tables, graph: Graph, extras: Extras) -> int:
    for number in range(extras.count):
        extra = extras.items[number]
        fault = 0 if work.fault else _audit(game, work, base, graph, extras, extra.state, extra.node)
        if fault:
            return fault
    return 0
