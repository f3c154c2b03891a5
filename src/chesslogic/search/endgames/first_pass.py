"""The first pass, which gives each position its entry from one ply of play; and the survey, which samples it."""

from chesslogic.kernel.board import occupancy, replace
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.history import mixed
from chesslogic.kernel.move_list import list_move
from chesslogic.kernel.python_subset import Mask, popcount, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.search.endgames.forward import (
    LINKING,
    SURVEYING,
    add_extra,
    evaluate,
    is_legal,
    reckon,
    store,
)
from chesslogic.search.endgames.index import locate, set_up
from chesslogic.search.endgames.quiet_moves import count_quiet_moves, own_quiet_moves
from chesslogic.search.endgames.records import (
    DEFERRED,
    NEW_MATERIAL,
    Extras,
    Graph,
    Rows,
    Table,
    Tables,
)


def _open_row(
    game: GameData,
    work: Work,
    base: Tables,
    graph: Graph,
    extras: Extras,
    rows: Rows,
    table: Table,
    row: int,
    level: int,
    only_deferred: bool,
) -> int:
    state, placing, counts = table.empty.clone(), base.placing.clone(), base.counts.clone()
    first, last, legal = table.first + row * game.size, table.men - 1, rows.legal[row]
    locate(game, base, table, first, placing)
    set_up(game, work, table, placing, last, state)
    piece, mover = table.pieces[last], table.movers[2 * last + placing.turn]
    is_regular = table.is_regular != 0
    occupied, half, deferred = occupancy(game, state), table.prefixes * table.block // game.size, 0
    targets = rows.legal[row - half if placing.turn else row + half]
    count_quiet_moves(game, base, rows, table, placing, occupied, legal, counts)
    for square in squares(legal):
        if only_deferred and base.values[first + square] != DEFERRED:
            continue
        quiet = counts.total - counts.lost[square]
        if mover:
            quiet += own_quiet_moves(game, work, mover, square, occupied, targets)
        replace(game, work, state, square, piece)
        entry = evaluate(game, work, base, graph, extras, state, first + square, level, quiet, is_regular)
        if entry < 0 and level == LINKING:
            return entry
        deferred += entry < 0
        store(game, base, graph, first + square, DEFERRED if entry < 0 else entry)
        replace(game, work, state, square, 0)
    return deferred


def open_rows(
    game: GameData,
    work: Work,
    state: State,
    base: Tables,
    graph: Graph,
    extras: Extras,
    rows: Rows,
    number: int,
    start: int,
    end: int,
    level: int,
    only_deferred: bool,
) -> int:
    """The first pass over some rows of a table. It gives how many entries it deferred, or what stopped it."""
    deferred = 0
    for row in range(start, end):
        if rows.legal[row] and not work.fault:
            found = _open_row(
                game, work, base, graph, extras, rows, base.tables[number], row, level, only_deferred
            )
            if found < 0:
                return found
            deferred += found
    return deferred


def open_extras(game: GameData, work: Work, state: State, base: Tables, graph: Graph, extras: Extras) -> int:
    """The first pass over the graph's extras, and those that they lead to. It gives how many there are in all."""
    number = graph.first_extra
    while number < extras.count and not work.fault:
        extra, number = extras.items[number], number + 1
        entry = reckon(game, work, base, graph, extras, extra.state, extra.node, LINKING)
        if entry < 0:
            return entry
        store(game, base, graph, extra.node, entry)
    return extras.count


def survey(
    game: GameData,
    work: Work,
    state: State,
    base: Tables,
    graph: Graph,
    extras: Extras,
    number: int,
    samples: int,
) -> int:
    """Play from random placings of a table's pieces, and list the edges to the extras and then to each table."""
    table, placing, here = base.tables[number], base.placing.clone(), state.clone()
    for target in range(base.count + 1):
        graph.words[target] = 0
    for sample in range(samples):
        placing.turn = sample & 1
        for man in range(table.men):
            left: Mask = table.domains[man]
            skipped = mixed(sample * table.men + man + 1) % max(1, popcount(left))
            for square in squares(left):
                placing.squares[man], skipped = square, skipped - 1
                if skipped < 0:
                    break
        if set_up(game, work, table, placing, table.men, here) and is_legal(game, work, base, here):
            if reckon(game, work, base, graph, extras, here, 0, SURVEYING) == NEW_MATERIAL:
                return NEW_MATERIAL
    for target in range(base.count + 1):
        list_move(game, work, graph.words[target], 0)
    work.listed = 0
    return base.count + 1


def seed(game: GameData, work: Work, state: State, graph: Graph, extras: Extras) -> int:
    return add_extra(game, graph, extras, state)
