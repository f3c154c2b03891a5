"""From a position to its node, and back."""

from collections.abc import Iterator

from chesslogic.kernel.board import code_for, occupancy, piece_at, replace
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.history import live_unmoved, marks_matter, mixed
from chesslogic.kernel.python_subset import Mask, bit, inline, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.model.setup import CODE_FIELD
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
def locate_in_block(
    game: GameData, base: Tables, table: Table, turn: int, prefix: int, place: int, placing: Placing
) -> None:
    placing.turn, placing.pair = turn, base.pool[table.prefixes_at + prefix]
    placing.squares[0], placing.squares[1] = placing.pair // game.size, placing.pair % game.size
    for done in range(table.men - table.leads):
        placing.squares[table.men - 1 - done], place = place % game.size, place // game.size


def locate(game: GameData, base: Tables, table: Table, node: int, placing: Placing) -> None:
    block = (node - table.first) // table.block
    turn, place = 1 if block >= table.prefixes else 0, node - table.first - block * table.block
    locate_in_block(game, base, table, turn, block - turn * table.prefixes, place, placing)


def set_up(game: GameData, work: Work, table: Table, placing: Placing, men: int, state: State) -> bool:
    """Put the first so many pieces on the board, unless they don't fit."""
    state.assign(table.empty)
    state.turn = placing.turn
    for man in range(men):
        if not bit(placing.squares[man]) & table.domains[man] & ~occupancy(game, state):
            return False
        replace(game, work, state, placing.squares[man], table.pieces[man])
    return True


def material_key(game: GameData, state: State) -> int:
    """It is above 0."""
    key = 1
    for square in squares(state.sides[0] | state.sides[1]):
        key += mixed(piece_at(game, state, square)) >> 8
    for code in range(game.hand_count):
        key = mixed(key + state.hands[code])
    for counter in range(game.counter_count):
        key = mixed(key + state.counters[counter])
    return key


def slot_of(base: Tables, key: int) -> int:
    slot = key & DIRECTORY - 1
    while base.directory[slot] and base.tables[base.directory[slot] - 1].key != key:
        slot = slot + 1 & DIRECTORY - 1
    return slot


def settle(game: GameData, work: Work, base: Tables, state: State) -> None:
    """Forget the clocks, and the rights that can make no difference."""
    state.clock, state.number = 0, 1
    for slot in range(game.variable_count):
        if game.is_tally[slot] and base.ignores_tallies:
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
        number = base.directory[slot_of(base, material_key(game, state))]
        if not number:
            return NEW_MATERIAL
        table, placing = base.tables[number - 1], base.placing.clone()
        if _find_pieces(game, table, state, placing):
            placing.turn = state.turn
            return node_at(game, base, table, placing)
    number = extras.buckets[bucket_of(extras, state.fingerprint())]
    return extras.items[number - 1].node if number else NEW_EXTRA
