"""Setting tables up: how a material's positions are numbered, and where its entries lie."""

from chesslogic.kernel.board import occupancy, replace
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.python_subset import bit, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.model.setup import CODE_FIELD, FIRST_PLANE_SHIFT, NEUTRAL
from chesslogic.search.endgames.index import (
    each_symmetry,
    image,
    locate,
    material_key,
    node_at,
    pair_of,
    prefix_of,
    slot_of,
)
from chesslogic.search.endgames.records import (
    Table,
    Tables,
)


def add_table(
    game: GameData, work: Work, state: State, base: Tables, men: int, symmetries: int, pool_at: int
) -> int:
    """Number the positions of `new_pieces`, with the hands and counters of an empty board, and count their nodes."""
    table, base.count = base.tables[base.count], base.count + 1
    table.empty.assign(state)
    table.men, table.leads, table.symmetries, table.block = men, min(men - 1, 2), symmetries, 1
    sample = state.clone()
    for done in range(men):
        man = men - 1 - done
        piece = base.new_pieces[man]
        code, is_neutral = (
            piece & CODE_FIELD,
            game.has_neutrals and piece >> FIRST_PLANE_SHIFT + NEUTRAL & 1 != 0,
        )
        table.pieces[man], table.domains[man] = piece, base.standing[code]
        table.movers[2 * man + (code & 1)] = code
        if is_neutral:
            table.movers[2 * man + 1] = code + 1
        if man >= table.leads:
            table.steps[man], table.block = table.block, table.block * game.size
        for square in squares(game.everywhere & ~occupancy(game, sample)):
            replace(game, work, sample, square, piece)
            break
    table.key = material_key(game, sample)
    table.pairs_at, table.prefixes_at = pool_at, pool_at + 2 * game.size * game.size
    _number_pairs(game, base, table)
    return 2 * table.prefixes * table.block


def _number_pairs(game: GameData, base: Tables, table: Table) -> None:
    """The least of the pairs that are alike stands for them all."""
    for first in squares(table.domains[0] if table.leads > 0 else 1):
        for second in squares(table.domains[1] & ~bit(first) if table.leads > 1 else 1):
            pair = first * game.size + second
            least, folds, scale = pair, 0, 1
            for symmetry in each_symmetry(table.symmetries):
                least = min(least, pair_of(game, base, table, symmetry, first, second))
            for symmetry in each_symmetry(table.symmetries):
                if pair_of(game, base, table, symmetry, first, second) == least:
                    folds, scale = folds + (symmetry + 1) * scale, scale * 16
            prefix = table.prefixes if least == pair else prefix_of(base, table, least)
            base.pool[table.pairs_at + 2 * pair], base.pool[table.pairs_at + 2 * pair + 1] = prefix, folds
            if least == pair:
                base.pool[table.prefixes_at + prefix], table.prefixes = pair, prefix + 1


def list_table(
    game: GameData, work: Work, state: State, base: Tables, number: int, first: int, is_regular: int
) -> int:
    """Enter a table in the directory, with its first node."""
    table = base.tables[number]
    table.first, table.is_regular = first, is_regular
    base.directory[slot_of(base, table.key)] = number + 1
    return 0


def start_tables(game: GameData, work: Work, state: State, base: Tables) -> int:
    """The state is an empty board."""
    base.empty.assign(state)
    base.history.length, base.history.counted = 2, 2
    for at in range(2):
        entry = base.history.entries[at]
        entry.has_no_move, entry.ply, entry.first, entry.repetitions = at, at, at, 1
    return 0


def copy_reversed(
    game: GameData,
    work: Work,
    state: State,
    base: Tables,
    number: int,
    start: int,
    end: int,
    other: int,
    symmetry: int,
) -> int:
    """Fill some rows of a table from an `other` with the colours reversed. `new_pieces` has each piece's place there."""
    table, source, placing, turned = (
        base.tables[number],
        base.tables[other],
        base.placing.clone(),
        base.placing.clone(),
    )
    last = table.men - 1
    for row in range(start, end):
        first = table.first + row * game.size
        locate(game, base, table, first, placing)
        turned.turn = 1 - placing.turn
        for man in range(last):
            turned.squares[base.new_pieces[man]] = image(game, base, symmetry, placing.squares[man])
        for square in squares(table.domains[last]):
            turned.squares[base.new_pieces[last]] = image(game, base, symmetry, square)
            base.values[first + square] = base.values[node_at(game, base, source, turned)]
    return 0
