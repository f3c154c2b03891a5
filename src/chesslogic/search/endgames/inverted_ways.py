"""Where a piece may have come from: its quiet plain ways, by their targets."""

from chesslogic.kernel.board import ensure_table
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.piece_reach import counts_hold, reach
from chesslogic.kernel.python_subset import Mask, bit, inline, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.search.endgames.records import (
    Tables,
)


def invert_ways(game: GameData, work: Work, state: State, base: Tables, code: int) -> int:
    for origin in squares(0 if base.is_inverted[code] else base.standing[code]):
        ensure_table(game, work, code, origin)
        for target in squares(game.everywhere & ~game.tables[code * game.stride + origin].promoting):
            _invert(game, base, code, origin, target)
    base.is_inverted[code] = not work.fault
    return 0


def _invert(game: GameData, base: Tables, code: int, origin: int, target: int) -> None:
    ways, at, here = game.tables[code * game.stride + origin], code * game.stride + target, bit(origin)
    if ways.quiet & bit(target):
        base.sources[at] |= here
        return
    count, row = 0, (code * game.size + target) * game.size
    blocking: Mask = game.everywhere & ~bit(target)
    for ride in range(ways.first_ride, ways.end_ride):
        for number in range(game.rides[ride].first_way, game.rides[ride].end_way):
            way = game.ways[number]
            if way.target == target and game.rides[ride].quiet & bit(target):
                count, blocking = count + 1, blocking & way.clear
                if count > 1 or way.counted:
                    base.unsure[at] |= here
                if counts_hold(game, way, here):
                    base.sources[at] |= here
                for square in squares(way.counted & ~bit(target)):
                    base.enabled[row + square] |= here
    for square in squares(blocking if count else 0):
        base.blocked[row + square] |= here


@inline
def origins_of(game: GameData, work: Work, base: Tables, code: int, target: int, occupied: Mask) -> Mask:
    """The squares from which a quiet plain way leads to an occupied one, once that is empty."""
    found, unsure = base.sources[code * game.stride + target], base.unsure[code * game.stride + target]
    if game.has_rides[code >> 1]:
        row, here = (code * game.size + target) * game.size, bit(target)
        blocked = occupied
        for square in squares(occupied ^ here):
            blocked |= base.blocked[row + square]
            if unsure:
                found |= base.enabled[row + square]
        found &= ~blocked
        for origin in squares(found & unsure):
            ways = game.tables[code * game.stride + origin]
            if not reach(game, work, ways, code >> 1, occupied ^ here | bit(origin), here, 0):
                found ^= bit(origin)
    return found & ~occupied
