"""From a position to its node, and back."""

from collections.abc import Iterator

from chesslogic.kernel.board import code_for, occupancy, piece_at, replace
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.history import live_unmoved, marks_matter, mixed
from chesslogic.kernel.python_subset import Mask, bit, inline, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.model.setup import CODE_FIELD, FIRST_PLANE_SHIFT, NEUTRAL
from chesslogic.search.endgames.records import (
    DIRECTORY,
    NEW_EXTRA,
    NEW_MATERIAL,
    Extras,
    Placing,
    Table,
    Tables,
)


def each_symmetry(packed: int) -> Iterator[int]:
    left = packed
    while left:
        symmetry, left = (left & 15) - 1, left >> 4
        yield symmetry


def image(game: GameData, base: Tables, symmetry: int, square: int) -> int:
    return base.pool[symmetry * game.size + square]


@inline
def pair_of(game: GameData, base: Tables, table: Table, symmetry: int, first: int, second: int) -> int:
    pair = image(game, base, symmetry, first) * game.size if table.leads > 0 else 0
    return pair + image(game, base, symmetry, second) if table.leads > 1 else pair


def prefix_of(base: Tables, table: Table, pair: int) -> int:
    return base.pool[table.pairs_at + 2 * pair]


def folds_of(base: Tables, table: Table, pair: int) -> int:
    """The symmetries that take a pair to the one that stands for its prefix. A position is folded by the first."""
    return base.pool[table.pairs_at + 2 * pair + 1]


def block_at(table: Table, turn: int, prefix: int) -> int:
    return table.first + (turn * table.prefixes + prefix) * table.block


@inline
def place_in_block(game: GameData, base: Tables, table: Table, symmetry: int, placing: Placing) -> int:
    place = 0
    for man in range(table.leads, table.men):
        place += image(game, base, symmetry, placing.squares[man]) * table.steps[man]
    return place


@inline
def node_at(game: GameData, base: Tables, table: Table, placing: Placing) -> int:
    pair = pair_of(game, base, table, 0, placing.squares[0], placing.squares[1])
    place = place_in_block(game, base, table, (folds_of(base, table, pair) & 15) - 1, placing)
    return block_at(table, placing.turn, prefix_of(base, table, pair)) + place


@inline
def locate(game: GameData, base: Tables, table: Table, node: int, placing: Placing) -> None:
    block = (node - table.first) // table.block
    place = node - table.first - block * table.block
    placing.turn = block >= table.prefixes
    placing.pair = base.pool[table.prefixes_at + block - placing.turn * table.prefixes]
    placing.squares[0], placing.squares[1] = placing.pair // game.size, placing.pair % game.size
    for done in range(table.men - table.leads):
        placing.squares[table.men - 1 - done], place = place % game.size, place // game.size


def set_up(game: GameData, work: Work, table: Table, placing: Placing, men: int, state: State) -> bool:
    """Put the first so many pieces on the board, unless they don't fit."""
    state.assign(table.empty)
    state.turn = placing.turn
    for man in range(men):
        if not bit(placing.squares[man]) & table.domains[man] & ~occupancy(game, state):
            return False
        replace(game, work, state, placing.squares[man], table.pieces[man])
    return True


def _material_key(game: GameData, state: State) -> int:
    key = 0
    for square in squares(state.sides[0] | state.sides[1]):
        key += mixed(piece_at(game, state, square)) >> 8
    for code in range(game.hand_count):
        key = mixed(key + state.hands[code])
    for counter in range(game.counter_count):
        key = mixed(key + state.counters[counter])
    return key


def _slot_of(base: Tables, key: int) -> int:
    slot = key & DIRECTORY - 1
    while base.directory[slot] and base.tables[base.directory[slot] - 1].key != key:
        slot = slot + 1 & DIRECTORY - 1
    return slot


def settle(game: GameData, work: Work, base: Tables, state: State) -> None:
    """Forget the clocks, and the rights that can make no difference."""
    state.clock, state.number = 0, 1
    for slot in range(game.variable_count):
        if game.is_tally[slot]:
            state.variables[slot] = base.empty.variables[slot]
    if state.unmoved:
        state.unmoved = live_unmoved(game, state)
    if state.marked and not (_may_read_marks(game, base, state) and marks_matter(game, work, state)):
        state.marked = 0


def _may_read_marks(game: GameData, base: Tables, state: State) -> bool:
    for side in range(2):
        for square in squares(state.sides[side]):
            code = code_for(game, state, square, side)
            ways = game.tables[code * game.stride + square]
            if ways.wake & state.marked or (ways.restless and base.reads_marks[code]):
                return True
    return not base.marks_are_local


def _has_more(game: GameData, base: Tables, state: State) -> bool:
    """Whether a position has more to it than a table holds."""
    for slot in range(game.variable_count):
        if state.variables[slot] != base.empty.variables[slot]:
            return True
    for obstacle in range(game.obstacle_count):
        if state.obstacles[obstacle] != base.empty.obstacles[obstacle]:
            return True
    return state.marked | state.unmoved != 0


def bucket_of(extras: Extras, key: int) -> int:
    bucket = key & extras.mask
    while extras.buckets[bucket] and extras.items[extras.buckets[bucket] - 1].key != key:
        bucket = bucket + 1 & extras.mask
    return bucket


@inline
def _find_pieces(game: GameData, table: Table, state: State, placing: Placing) -> bool:
    left = state.sides[0] | state.sides[1]
    for man in range(table.men):
        piece = table.pieces[man]
        found: Mask = 0 if piece else table.domains[man]
        for square in squares(state.pieces[piece & CODE_FIELD] & left & table.domains[man]):
            if piece_at(game, state, square) == piece:
                found = bit(square)
        if not found:
            return False
        for square in squares(found):
            placing.squares[man] = square
        left &= ~found
    return True


def node_of(game: GameData, base: Tables, extras: Extras, state: State) -> int:
    """Of a settled position. It is NEW_MATERIAL or NEW_EXTRA if there is none yet."""
    if not _has_more(game, base, state):
        number = base.directory[_slot_of(base, _material_key(game, state))]
        if not number:
            return NEW_MATERIAL
        table, placing = base.tables[number - 1], base.placing.clone()
        if _find_pieces(game, table, state, placing):
            placing.turn = state.turn
            return node_at(game, base, table, placing)
    number = extras.buckets[bucket_of(extras, state.fingerprint())]
    return extras.items[number - 1].node if number else NEW_EXTRA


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
    table.key = _material_key(game, sample)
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
    base.directory[_slot_of(base, table.key)] = number + 1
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
