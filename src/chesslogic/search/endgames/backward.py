"""Passing decided entries back to the positions before them, one level of plies at a time.

A quiet plain move is taken back through its piece's ways, inverted. Any other move is an edge.
"""

from chesslogic.kernel.board import obstacles
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.python_subset import Mask, Static, bit, inline, rare, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.search.endgames.forward import reckon, schedule, store
from chesslogic.search.endgames.index import (
    block_at,
    each_symmetry,
    folds_of,
    image,
    locate,
    locate_in_block,
    pair_of,
    place_in_block,
    prefix_of,
    set_up,
)
from chesslogic.search.endgames.inverted_ways import origins_of
from chesslogic.search.endgames.records import (
    DOUBTFUL,
    DRAW,
    INVERSES,
    LOSS,
    MOVE,
    PENDING,
    PLY,
    WIN,
    Extras,
    Graph,
    Placing,
    Table,
    Tables,
)

ANY_SQUARE = -1
_IDENTITY = 1
"""As packed symmetries."""


@rare
def _rework(
    game: GameData, work: Work, base: Tables, graph: Graph, extras: Extras, node: int, level: int
) -> None:
    state, placing = base.empty.clone(), base.placing.clone()
    if node >= graph.extras_at:
        state.assign(extras.items[node - graph.extras_at + graph.first_extra].state)
    for number in range(base.count if node < graph.extras_at else 0):
        table = base.tables[number]
        if table.first <= node < block_at(table, 2, 0):
            locate(game, base, table, node, placing)
            set_up(game, work, table, placing, table.men, state)
    store(game, base, graph, node, max(reckon(game, work, base, graph, extras, state, node, level), DRAW))


@inline
def _tell(
    game: GameData,
    work: Work,
    base: Tables,
    graph: Graph,
    extras: Extras,
    node: int,
    level: int,
    wins: Static,
) -> None:
    """Tell a node that one of its moves wins, or loses, in `level` more plies."""
    entry, decided = base.values[node], (WIN if wins else LOSS) + PLY * (level + 1)
    if not wins:
        base.values[node] = entry - MOVE * (entry >= PENDING)
    if entry > decided + DOUBTFUL if wins else entry | DOUBTFUL == PENDING + MOVE + DOUBTFUL:
        if entry & DOUBTFUL:
            _rework(game, work, base, graph, extras, node, level)
        else:
            base.values[node] = decided
            schedule(game, graph, node, decided)


@inline
def _take_back_lead(
    game: GameData,
    work: Work,
    base: Tables,
    graph: Graph,
    extras: Extras,
    table: Table,
    placing: Placing,
    pair: int,
    level: int,
    wins: Static,
) -> None:
    """Tell each node whose move, once folded, gives this placing. `pair` is where the leads came from."""
    for symmetry in each_symmetry(folds_of(base, table, pair)):
        moved = pair_of(game, base, table, symmetry, placing.squares[0], placing.squares[1])
        if (folds_of(base, table, moved) & 15) - 1 == INVERSES[symmetry]:
            block = block_at(table, 1 - placing.turn, prefix_of(base, table, pair))
            place = place_in_block(game, base, table, symmetry, placing)
            _tell(game, work, base, graph, extras, block + place, level, wins)


@inline
def _take_back(
    game: GameData,
    work: Work,
    base: Tables,
    graph: Graph,
    extras: Extras,
    table: Table,
    placing: Placing,
    block: int,
    place: int,
    occupied: Mask,
    level: int,
    wins: Static,
) -> None:
    """`block` is that of the same prefix with the other side to move, and `place` is the node's within its own."""
    side = 1 - placing.turn
    is_unique = folds_of(base, table, placing.pair) == _IDENTITY
    for man in range(table.men):
        code, target = table.movers[2 * man + side], placing.squares[man]
        if not code:
            continue
        origins, step = origins_of(game, work, base, code, target, occupied), table.steps[man]
        if step:
            start = block + place - target * step
            for origin in squares(origins):
                _tell(game, work, base, graph, extras, start + origin * step, level, wins)
            continue
        step, start, size = 1 if man else game.size, block_at(table, side, 0) + place, table.block
        for origin in squares(origins):
            pair = placing.pair + (origin - target) * step
            if is_unique and folds_of(base, table, pair) == _IDENTITY:
                _tell(
                    game, work, base, graph, extras, start + prefix_of(base, table, pair) * size, level, wins
                )
            else:
                _take_back_lead(game, work, base, graph, extras, table, placing, pair, level, wins)


def _due(game: GameData, base: Tables, graph: Graph, first: int, level: int, is_last: bool) -> Mask:
    """The squares of a row's entries of this level. After the last look at them, the row is due at its next."""
    low, soonest = LOSS + PLY * level, PENDING
    found: Mask = 0
    for square in range(game.size):
        gap = base.values[first + square] - low
        found |= bit(square) if gap & -PLY == 0 else 0
        soonest = min(soonest, gap - PLY & 0xFFFF)
    if is_last:
        graph.words[(first - graph.first) // game.size] = max(0, PENDING - (low + PLY + soonest & -PLY))
    return found


def _orbit(game: GameData, base: Tables, table: Table, square: int) -> int:
    least = square
    for symmetry in each_symmetry(table.symmetries):
        least = min(least, image(game, base, symmetry, square))
    return least


def _take_back_block(
    game: GameData,
    work: Work,
    base: Tables,
    graph: Graph,
    extras: Extras,
    table: Table,
    turn: int,
    prefix: int,
    level: int,
) -> int:
    own, block = block_at(table, turn, prefix), block_at(table, 1 - turn, prefix)
    placing, first_row = base.placing.clone(), (own - graph.first) // game.size
    now, any_due = PENDING - LOSS - PLY * level, 0
    for row in range(table.block // game.size):
        any_due |= graph.words[first_row + row]
        if graph.words[first_row + row] != now:
            continue
        first, others = own + row * game.size, obstacles(game, base.empty)
        locate_in_block(game, base, table, turn, prefix, row * game.size, placing)
        for man in range(table.men - 1):
            others |= bit(placing.squares[man])
        for square in squares(_due(game, base, graph, first, level, True)):
            placing.squares[table.men - 1] = square
            place, occupied = row * game.size + square, others | bit(square)
            if base.values[first + square] & WIN - LOSS:
                _take_back(game, work, base, graph, extras, table, placing, block, place, occupied, level, 0)
            else:
                _take_back(game, work, base, graph, extras, table, placing, block, place, occupied, level, 1)
    return any_due


def take_back_moves(
    game: GameData,
    work: Work,
    state: State,
    base: Tables,
    graph: Graph,
    extras: Extras,
    number: int,
    turn: int,
    orbit: int,
    level: int,
) -> int:
    """Pass back a table's entries of one level and one turn, and say whether any row was still due.

    With an `orbit`, it takes only those where the lead of the side to move is on an image of that square. No move
    that is taken back changes that, so threads that have different orbits never write to the same row.
    """
    table, any_due = base.tables[number], 0
    for prefix in range(table.prefixes):
        pair = base.pool[table.prefixes_at + prefix]
        lead = pair % game.size if turn else pair // game.size
        if not work.fault and (orbit == ANY_SQUARE or _orbit(game, base, table, lead) == orbit):
            any_due |= _take_back_block(game, work, base, graph, extras, table, turn, prefix, level)
    return any_due


def follow_edges(
    game: GameData, work: Work, state: State, base: Tables, graph: Graph, extras: Extras, level: int
) -> int:
    """As `take_back_moves`, which must come after it, for the whole graph's edges."""
    end, any_due = graph.extras_at + extras.count - graph.first_extra, 0
    rows = (end - graph.first + game.size - 1) // game.size
    for row in range(rows if graph.edges_end > graph.edges_at else 0):
        any_due |= graph.words[row]
        if graph.words[row] != PENDING - LOSS - PLY * level or work.fault:
            continue
        first = graph.first + row * game.size
        for square in squares(_due(game, base, graph, first, level, first >= graph.extras_at)):
            edge = graph.words[graph.heads_at + row * game.size + square]
            is_won = base.values[first + square] & WIN - LOSS != 0
            while edge:
                node, edge = graph.words[graph.edges_at + edge - 2], graph.words[graph.edges_at + edge - 1]
                if is_won == (edge & 1 != 0):
                    _tell(game, work, base, graph, extras, node, level, 1)
                else:
                    _tell(game, work, base, graph, extras, node, level, 0)
                edge &= ~1
    return any_due


def close_entries(game: GameData, work: Work, state: State, base: Tables, start: int, end: int) -> int:
    """What is still open is drawn."""
    for node in range(start, end):
        entry = base.values[node]
        base.values[node] = DRAW if entry >= PENDING else entry & ~DOUBTFUL
    return 0
