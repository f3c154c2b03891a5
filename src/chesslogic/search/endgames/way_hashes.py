"""Whether a piece's ways are symmetric, by a hash of its tables."""

from chesslogic.kernel.board import ensure_table
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.history import mixed
from chesslogic.kernel.python_subset import Mask, bit, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.kernel.tables import WayEntry
from chesslogic.search.endgames.index import (
    image,
)
from chesslogic.search.endgames.records import (
    Tables,
)


def _mask_hash(game: GameData, base: Tables, symmetry: int, mask: Mask, salt: int) -> int:
    total = salt
    for square in squares(mask & game.everywhere):
        total ^= mixed(image(game, base, symmetry, square) + 1)
    return mixed(total + salt)


def _way_hash(game: GameData, base: Tables, symmetry: int, way: WayEntry, salt: int) -> int:
    total, group = _mask_hash(game, base, symmetry, way.clear, salt), 0
    for at in range(way.first_count, way.end_count):
        count = game.counts[at]
        group = _mask_hash(game, base, symmetry, count.squares, group + count.low + (count.high << 12))
        if not count.goes_on:
            total, group = total + (group >> 8), 0
    return mixed(total + image(game, base, symmetry, way.target)) >> 16


def _ways_hash(game: GameData, base: Tables, symmetry: int, code: int, origin: int) -> int:
    """Of a piece's ways from one square as a symmetry turns them, in any order. Of a special way it has the target."""
    ways = game.tables[code * game.stride + origin]
    total = _mask_hash(game, base, symmetry, ways.quiet, game.standing[code] & bit(origin) != 0)
    total = _mask_hash(game, base, symmetry, ways.takes, total)
    total = _mask_hash(game, base, symmetry, ways.promoting, total) >> 16
    for at in range(ways.first_ride, ways.end_ride):
        ride = game.rides[at]
        for number in range(ride.first_way, ride.end_way):
            target = bit(game.ways[number].target)
            modes = 2 + (ride.quiet & target != 0) + 2 * (ride.takes & target != 0)
            total += _way_hash(game, base, symmetry, game.ways[number], modes)
    special: Mask = 0
    for at in range(ways.first_special, ways.end_special):
        special |= 0 if game.ways[at].unmoved else bit(game.ways[at].target)
    return _mask_hash(game, base, symmetry, special, total)


def has_symmetric_ways(
    game: GameData, work: Work, state: State, base: Tables, code: int, symmetry: int, other: int
) -> bool:
    """Whether a symmetry turns one code's ways into those of an `other`, which may be the same."""
    for origin in squares(base.standing[code]):
        turned = image(game, base, symmetry, origin)
        ensure_table(game, work, code, origin)
        ensure_table(game, work, other, turned)
        if _ways_hash(game, base, symmetry, code, origin) != _ways_hash(game, base, 0, other, turned):
            return False
    return True
