"""Numbering a position's legal moves, and playing a move in each game of a batch. It is in the kernel's subset."""

from typing import Annotated

from chesslogic.kernel.board import bit_or_none, occupancy
from chesslogic.kernel.entry_points import legal, list_among
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.history import History, put
from chesslogic.kernel.make import make
from chesslogic.kernel.move_encoding import lands_of, mover_of, origin_of, target_of, way_of
from chesslogic.kernel.move_list import choice_at
from chesslogic.kernel.movegen.legal_moves import can_move
from chesslogic.kernel.python_subset import Index, Mask, Record, bit, inline, popcount, rare, record, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import WALLS, State
from chesslogic.runtime.llvm.addresses import ANY_LENGTH, Bytes, record_at

NO_MOVE, TOO_LONG = -1, -2
"""How a game may end, other than by an ending's number."""
_MOST_KEYS = 1 << 20


@record
class Block(Record):
    """The actions of the moves that have the same two ends and the same promotion."""

    origin: Index
    promotion: Index
    first: Index
    width: Index
    places: Index
    """Where a square is chosen, the block is cut into so many equal parts, and that square picks one."""


@record
class Numbering(Record):
    block_count: int
    action_count: int
    offsets: Annotated[list[Index], "code_count"]
    """By code, the action within a part that is for bringing that piece from the hand."""
    first_block: Annotated[list[Index], _MOST_KEYS]
    """By `key_of`. The blocks of one key run up to those of the next."""
    blocks: Annotated[list[Block], ANY_LENGTH]


@record
class Slot(Record):
    """One game. Its history has the start at ply 0, so a step that fails leaves nothing to undo."""

    action: int
    ply: int
    next_ply: int
    ending: int


@record
class Slots(Record):
    at: Annotated[list[Slot], ANY_LENGTH]


@record
class Games(Record):
    count: int
    claim: int
    most_plies: int
    unnumbered: int
    """Set if a legal move has no action."""
    histories: Annotated[list[int], ANY_LENGTH]


@record
class Reached(Record):
    """The state of each game after a step, before any is restarted."""

    at: Annotated[list[State], ANY_LENGTH]


def key_of(game: GameData, kind: int, origin: int, end: int) -> int:
    """Drops are told apart by their kind, and a pass counts as a drop of none."""
    return (game.size + kind if origin == game.size else origin) * game.stride + end


@inline
def _block_of(game: GameData, numbering: Numbering, move: int) -> int:
    """-1 if it has none."""
    end = game.ways[way_of(game, move)].named if move & game.castling_flag else target_of(game, move)
    key = key_of(game, mover_of(game, move) >> 1, origin_of(game, move), end)
    promotion = 0 if lands_of(game, move) == mover_of(game, move) else lands_of(game, move) >> 1
    for at in range(numbering.first_block[key], numbering.first_block[key + 1]):
        if numbering.blocks[at].promotion == promotion:
            return at
    return -1


@rare
def _wanted_offset(
    game: GameData, work: Work, state: State, numbering: Numbering, block: Block, at: int
) -> int:
    """Where a listed move belongs in its block. That follows from its result, so it holds in other positions too."""
    after, move = state.clone(), work.moves[at]
    make(game, work, state, after, move, choice_at(game, work, at), 0)
    origin, offset = origin_of(game, move), 0
    chosen: Mask = after.obstacles[WALLS] & ~state.obstacles[WALLS] if game.obstacle_count else 0
    changed: Mask = 0
    for code in range(game.code_count):
        changed |= after.pieces[code] ^ state.pieces[code]
        if game.hand_count and origin != game.size and after.hands[code] < state.hands[code]:
            offset = numbering.offsets[code]
            chosen |= after.pieces[code] & ~state.pieces[code]
    if not chosen and not move & game.castling_flag:
        changed &= ~bit_or_none(game, origin) & ~bit_or_none(game, target_of(game, move))
        chosen = changed & occupancy(game, after) if changed & occupancy(game, after) else changed
    for square in squares(chosen):
        place = popcount(game.everywhere & bit(square) - 1) % block.places
        return place * (block.width // block.places) + offset
    return offset


@inline
def _mark(
    game: GameData, work: Work, state: State, numbering: Numbering, at: int, row: Bytes, start: int
) -> int:
    """Mark a listed move's action in the row at `start`, and give it; -1 if it has none."""
    found = _block_of(game, numbering, work.moves[at])
    if found < 0:
        return -1
    block = numbering.blocks[found]
    wanted = _wanted_offset(game, work, state, numbering, block, at) if block.width > 1 else 0
    for tried in range(block.width):
        action = block.first + ((wanted + tried) % block.width if block.width > 1 else 0)
        if not row.at[start + action]:
            row.at[start + action] = 1
            return action
    return -1


def actions(game: GameData, work: Work, state: State, numbering: Numbering, row: Bytes) -> int:
    """List the actions of the legal moves, in their order, and mark them in an empty row."""
    count = abs(legal(game, work, state))
    work.listed = count
    for at in range(count):
        work.moves[at] = _mark(game, work, state, numbering, at, row, 0)
    work.listed = 0
    return count


def _find(
    game: GameData, work: Work, state: State, numbering: Numbering, action: int, row: Bytes, start: int
) -> int:
    """List some moves, and give the place of an action's; -1 if it is not legal. The row is left empty."""
    low, high = 0, numbering.block_count
    while high - low > 1:
        middle = (low + high) >> 1
        is_before = action < numbering.blocks[middle].first
        low, high = low if is_before else middle, middle if is_before else high
    block, found = numbering.blocks[low], -1
    is_any = game.passes and block.origin == game.size
    among: Mask = game.everywhere if is_any else bit_or_none(game, block.origin)
    work.listed = list_among(game, work, state, among)
    for at in range(work.listed):
        if _block_of(game, numbering, work.moves[at]) == low:
            if _mark(game, work, state, numbering, at, row, start) == action:
                found = at
                break
    for each in range(block.first, block.first + block.width):
        row.at[start + each] = 0
    return found


def step(
    game: GameData,
    work: Work,
    start: State,
    numbering: Numbering,
    games: Games,
    slots: Slots,
    reached: Reached,
    rows: Bytes,
) -> int:
    """Play each game's action, and mark the next ones unless it has ended.

    It gives how many games it got through, which is not all if an action is illegal.
    """
    for number in range(games.count):
        slot, history = slots.at[number], record_at(History, games.histories[number])
        if not history.length:
            put(game, history, start, 0, 0)
        state, after, row = history.states[slot.ply], reached.at[number], number * numbering.action_count
        at = _find(game, work, state, numbering, slot.action, rows, row)
        if at < 0 or work.fault:
            work.listed = 0
            return number
        move, ply = work.moves[at], slot.ply + 1
        after.assign(state)
        make(game, work, state, after, move, choice_at(game, work, at), 0)
        put(game, history, after, ply, move)
        work.listed = 0
        count = abs(legal(game, work, after))
        work.listed = count
        history.entries[ply].has_no_move = not (count or can_move(game, work, after))
        ending = game.ending(game, work, after, after, 0, ply, games.claim, history)
        slot.ending = ending if ending else NO_MOVE if not count else TOO_LONG * (ply == games.most_plies)
        slot.next_ply = 0 if slot.ending else ply
        for at in range(0 if slot.ending else count):
            games.unnumbered |= _mark(game, work, after, numbering, at, rows, row) < 0
    work.listed = 0
    return games.count


ENTRIES = (step, actions)
