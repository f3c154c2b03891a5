"""A game's positions in order, and when one repeats another. Games, the opponent and databases all count here.

An entry's index is its ply. A query's `after` adds an entry that branches off, whose index is larger.
"""

from typing import Annotated

from chesslogic.kernel.attacks import in_check
from chesslogic.kernel.board import code_for, occupancy, piece_at
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.make import make
from chesslogic.kernel.move_list import choice_at
from chesslogic.kernel.movegen.legal_moves import is_stopped, select
from chesslogic.kernel.movegen.plain_moves import LISTING
from chesslogic.kernel.python_subset import Index, Mask, Record, bit, rare, record, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.model.setup import PROMOTED_BIT

_KEY_FIELD = (1 << 62) - 1
_SPREAD, _STIR = 0x2545F4914F6CDD1D, 0x1E3779B97F4A7C15
_MOST_SQUARES, _BUCKETS = 1 << 10, 1 << 12


@record
class Entry(Record):
    """One position. The fields from `key` on are set by `counted`."""

    move: int = 0
    """The move that led here, without its way; 0 at the start and after a null move."""
    previous: int = 0
    ply: int = 0
    oldest: int = 0
    """The first entry that it may repeat."""
    has_no_move: int = 0
    """Set by a search that has found so."""
    key: int = 0
    """A hash of all but the clocks, the tallies, the marks and the unmoved pieces."""
    board_key: int = 0
    next_in_bucket: int = 0
    repetitions: int = 0
    first: int = 0
    """The ply at which the position first stood."""
    cycle: int = 0


@record
class History(Record):
    length: int
    counted: int
    """How many entries have their repetitions counted."""
    buckets: Annotated[list[Index], _BUCKETS]
    """By part of a key, 1 more than the latest entry that has it."""
    entries: Annotated[list[Entry], "history_length"]
    states: Annotated[list[State], "history_length"]


def add_entry(game: GameData, history: History, previous: int, move: int) -> int:
    """Add an entry for the state that has been put after the last, and give its index."""
    at = history.length
    entry, history.length = history.entries[at], at + 1
    entry.move, entry.previous, entry.has_no_move = move & game.late_flag - 1, previous, 0
    entry.ply = history.entries[previous].ply + 1 if at else 0
    entry.oldest = history.entries[previous].oldest if at else 0
    return at


def truncate(game: GameData, history: History, length: int) -> None:
    history.length = length
    while history.counted > length:
        history.counted -= 1
        entry = history.entries[history.counted]
        history.buckets[entry.key & _BUCKETS - 1] = entry.next_in_bucket


def put(game: GameData, history: History, state: State, ply: int, move: int) -> None:
    """Make a state the last, at the given ply."""
    truncate(game, history, ply)
    history.states[ply].assign(state)
    add_entry(game, history, ply - 1, move)


def ago(history: History, at: int, plies: int) -> int:
    """The entry so many plies before another; -1 if there is none."""
    while plies > 0 and history.entries[at].ply != at:
        at, plies = history.entries[at].previous, plies - 1
    return at - plies if 0 <= plies <= at else -1


def counted(game: GameData, work: Work, history: History, at: int) -> int:
    """Count repetitions as far as an entry, and give its index back. What never asks pays nothing."""
    while history.counted <= at:
        _count(game, work, history, history.counted)
        entry = history.entries[history.counted]
        bucket = entry.key & _BUCKETS - 1
        history.counted += 1
        entry.next_in_bucket, history.buckets[bucket] = history.buckets[bucket], history.counted
    return at


def count_as_new(history: History, at: int) -> None:
    """In place of counting, for the last entry of a history in which nothing is to count as repeated."""
    entry, history.counted = history.entries[at], at + 1
    entry.repetitions, entry.first = 1, entry.ply


def _count(game: GameData, work: Work, history: History, at: int) -> None:
    entry, state = history.entries[at], history.states[at]
    entry.board_key = _board_key(game, history, at)
    entry.key = _key(game, state, entry.board_key)
    entry.repetitions, entry.first, entry.cycle = 1, entry.ply, 0
    other = history.buckets[entry.key & _BUCKETS - 1] - 1
    while other >= entry.oldest:
        earlier = history.entries[other]
        if earlier.key == entry.key and ago(history, at, entry.ply - earlier.ply) == other:
            if have_same_rights(game, work, state, history.states[other]):
                entry.repetitions, entry.first = earlier.repetitions + 1, earlier.first
                entry.cycle = entry.ply - earlier.ply
                return
        other = earlier.next_in_bucket - 1


def checked_throughout(game: GameData, work: Work, history: History, at: int, side: int) -> bool:
    """Whether a position has stood before, and a side has been in check at each of its turns since it first did."""
    entry = history.entries[counted(game, work, history, at)]
    for _ in range(entry.ply - entry.first):
        if history.states[at].turn == side and not in_check(game, work, history.states[at], side):
            return False
        at = history.entries[at].previous
    return entry.repetitions > 1


def mixed(number: int) -> int:
    """A hash that Python and machine code agree on, so that they search alike."""
    spread = number * _SPREAD & _KEY_FIELD
    spread = (spread ^ spread >> 31) * _STIR & _KEY_FIELD
    return spread ^ spread >> 29


def _square_key(game: GameData, state: State, square: int) -> int:
    piece = piece_at(game, state, square)
    if game.tracks_promoted and game.is_always_promoted[state.cells[square]]:
        piece |= PROMOTED_BIT
    return mixed(piece * _MOST_SQUARES + square) if piece else 0


def _board_key(game: GameData, history: History, at: int) -> int:
    """From the previous entry's, by the squares that have changed."""
    state, key = history.states[at], 0
    changed = occupancy(game, state)
    if at:
        previous = history.entries[at].previous
        before, key = history.states[previous], history.entries[previous].board_key
        changed = state.promoted ^ before.promoted
        for code in range(game.code_count):
            changed |= state.pieces[code] ^ before.pieces[code]
        for plane in game.planes:
            changed |= state.attributes[plane] ^ before.attributes[plane]
        for obstacle in range(game.obstacle_count):
            changed |= state.obstacles[obstacle] ^ before.obstacles[obstacle]
        for square in squares(changed):
            key ^= _square_key(game, before, square)
    for square in squares(changed):
        key ^= _square_key(game, state, square)
    return key


def _key(game: GameData, state: State, board_key: int) -> int:
    key = board_key ^ state.turn
    for code in range(game.hand_count):
        if state.hands[code]:
            key ^= mixed((state.hands[code] * _MOST_SQUARES + code) * _MOST_SQUARES + game.size)
    for counter in range(game.counter_count):
        key = mixed(key + state.counters[counter])
    for slot in range(game.variable_count):
        if not game.is_tally[slot]:
            key = mixed(key + state.variables[slot])
    return key


@rare
def have_same_rights(game: GameData, work: Work, one: State, other: State) -> bool:
    """Of states with one key. A right that can make no difference is none, as in the laws of chess."""
    if one.unmoved != other.unmoved and live_unmoved(game, one) != live_unmoved(game, other):
        return False
    return one.marked == other.marked or not (
        marks_matter(game, work, one) or marks_matter(game, work, other)
    )


def live_unmoved(game: GameData, state: State) -> Mask:
    """The unmoved pieces that could castle together, or whose first move some other rule asks about."""
    live: Mask = 0
    for side in range(2):
        unmoved, held = state.unmoved & state.sides[side], 0
        for kind in range(game.hand_count // 2):
            held += state.hands[2 * kind + side]
        for square in squares(unmoved):
            code = code_for(game, state, square, side)
            if held or not game.gates_close:
                live |= game.first_move_squares[code] & bit(square)
            table = game.tables[code * game.stride + square]
            for at in range(table.first_special, table.end_special):
                partner = game.ways[at].partner
                if partner != game.size and unmoved & bit(partner):
                    live |= bit(square) | bit(partner)
    return live


def marks_matter(game: GameData, work: Work, state: State) -> bool:
    if not state.marked:
        return False
    unmarked = state.clone()
    unmarked.marked = 0
    return _future(game, work, state) != _future(game, work, unmarked)


@rare
def _future(game: GameData, work: Work, state: State) -> int:
    """A hash of all that marks can change: check, the endings, and the legal moves with their results."""
    future = mixed(game.marked_endings(game, work, state, state, 0, 0, state.turn))
    for side in range(2):
        future = mixed(future + in_check(game, work, state, side))
    first = work.listed
    count = 0 if is_stopped(game, work, state) else select(game, work, state, LISTING)
    for at in range(first, first + count):
        after, move = state.clone(), work.moves[at]
        make(game, work, state, after, move, choice_at(game, work, at), 0)
        future += mixed(after.fingerprint() + (move & game.late_flag - 1))
    work.listed = first
    return future
