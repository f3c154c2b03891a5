"""Whether a proof game can still reach its target, under rules that do more to a piece than move it.

`search.proofgames` derives the numbers from the rules, and finds the earlier placements by taking moves back.
"""

from dataclasses import dataclass
from typing import Annotated

from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.history import mixed
from chesslogic.kernel.python_subset import Byte, Mask, Record, popcount, rare, squares
from chesslogic.kernel.state import State

SLOTS, UNBOUNDED = 1 << 18, -1


@dataclass(slots=True)
class Meeting(Record):
    """A move *fills* a square if it leaves a piece there that is new or changed."""

    is_used: int
    fills: int
    """The most that one move does."""
    by_capture: int
    by_castling: int
    """The most beyond the mover's square. The first is UNBOUNDED unless no other move fills more and no piece appears."""
    castles: Annotated[list[Byte], "code_count"]
    depth: int
    placements: Annotated[list[Byte], SLOTS]
    """By hash, whether the target may follow from a placement in `depth` plies."""


def slot_of(game: GameData, state: State, plies: int) -> int:
    key = mixed(plies)
    for square in squares(state.sides[0] | state.sides[1]):
        key ^= mixed(state.cells[square] * game.stride + square + SLOTS)
    return key & SLOTS - 1


@rare
def may_meet(game: GameData, state: State, target: State, meeting: Meeting, plies: int) -> bool:
    lacking: Mask = 0  # A neutral piece is among those of both sides, and counts once.
    excess = 0
    for side in range(2):
        missing, moves = 0, (plies + (side == state.turn)) // 2
        for kind in game.kinds:
            code = 2 * kind + side
            castlers: Mask = state.pieces[code] & state.unmoved if meeting.castles[code] else 0
            lacking |= target.pieces[code] & ~state.pieces[code]
            missing += popcount(target.pieces[code] & ~state.pieces[code])
            moves += meeting.by_castling * popcount(castlers)
        excess += max(0, missing - moves)
    if meeting.fills != UNBOUNDED and popcount(lacking) > meeting.fills * plies:
        return False
    if meeting.by_capture != UNBOUNDED:
        captures = popcount(state.sides[0] | state.sides[1]) - popcount(target.sides[0] | target.sides[1])
        if captures < 0 or excess > meeting.by_capture * captures:
            return False
    return plies != meeting.depth or meeting.placements[slot_of(game, state, plies)] != 0
