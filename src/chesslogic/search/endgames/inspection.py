"""Reading finished tables: a probe, a census, and a position that has some entry."""

from chesslogic.kernel.attacks import in_check
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.move_list import list_move
from chesslogic.kernel.python_subset import bit
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.model.setup import CODE_FIELD
from chesslogic.search.endgames.forward import is_legal
from chesslogic.search.endgames.index import (
    block_at,
    each_symmetry,
    folds_of,
    locate,
    node_of,
    set_up,
    settle,
)
from chesslogic.search.endgames.records import (
    ILLEGAL,
    MOVE,
    PENDING,
    Extras,
    Table,
    Tables,
)

CENSUS = PENDING // MOVE
"""How many different entries a finished table may have."""


def probe(game: GameData, work: Work, state: State, base: Tables, extras: Extras) -> int:
    """A position's entry, or what is missing. The result is the position, settled."""
    settled = state.clone()
    settle(game, work, base, settled)
    if not is_legal(game, work, base, settled):
        return ILLEGAL
    work.result.assign(settled)
    node = node_of(game, base, extras, settled)
    return node if node < 0 else base.values[node]


def _is_ordinary(game: GameData, work: Work, base: Tables, table: Table, node: int) -> bool:
    """Whether a node's position could be set up without a warning. The result is that position."""
    placing, state = base.placing.clone(), table.empty.clone()
    locate(game, base, table, node, placing)
    set_up(game, work, table, placing, table.men, state)
    for man in range(table.men):
        if not game.standing[table.pieces[man] & CODE_FIELD] & bit(placing.squares[man]):
            return False
    work.result.assign(state)
    return not in_check(game, work, state, 1 - state.turn)


def _count(packed: int) -> int:
    count = 0
    for _ in each_symmetry(packed):
        count += 1
    return count


def census(game: GameData, work: Work, state: State, base: Tables, number: int, turn: int) -> int:
    """List, for each entry, how many placings with this turn have it. Those that symmetry folded away count too."""
    table, has_odd = base.tables[number], base.allows_exposure != 0
    for man in range(table.men):
        has_odd = has_odd or table.domains[man] & ~game.standing[table.pieces[man] & CODE_FIELD] != 0
    for _ in range(CENSUS):
        list_move(game, work, 0, 0)
    for prefix in range(table.prefixes):
        folds = folds_of(base, table, base.pool[table.prefixes_at + prefix])
        first, weight = block_at(table, turn, prefix), _count(table.symmetries) // _count(folds)
        for node in range(first, first if work.fault else first + table.block):
            if not has_odd or (base.values[node] and _is_ordinary(game, work, base, table, node)):
                work.moves[base.values[node] >> 1] += weight
    work.listed = 0
    return CENSUS


def find_entry(
    game: GameData, work: Work, state: State, base: Tables, number: int, turn: int, entry: int
) -> bool:
    """The result is the first position that has it."""
    table = base.tables[number]
    for node in range(block_at(table, turn, 0), block_at(table, turn + 1, 0)):
        if base.values[node] == entry and _is_ordinary(game, work, base, table, node):
            return True
    return False


def next_material(game: GameData, work: Work, state: State, extras: Extras, key: int) -> int:
    """The least key of the extras' materials that is above this one, or 0. The result is an extra that has it."""
    found = 0
    for number in range(extras.count):
        extra = extras.items[number]
        if extra.material_key > key and (not found or extra.material_key < found):
            found = extra.material_key
            work.result.assign(extra.state)
    return found
