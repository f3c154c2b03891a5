"""Who attacks a square, from the attackers' own ways: bent paths are not symmetric."""

from chesslogic.kernel.board import occupancy, royals_of
from chesslogic.kernel.game_data import DEEPEST, GameData
from chesslogic.kernel.python_subset import Mask, bit, inline, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.kernel.threats import possible_attackers, sort_attackers
from chesslogic.kernel.trial_attacks import any_captures


@inline
def _any_attacks(
    game: GameData, work: Work, state: State, origins: Mask, target: int, by: int, depth: int
) -> bool:
    if origins and not game.overlooks:
        occupied = occupancy(game, state)
        attackers, origins = sort_attackers(game, state, origins, target, by, occupied, state.marked)
        if attackers and not game.attacks_need_trial:
            return True
        origins |= attackers
    return origins != 0 and any_captures(game, work, state, origins, target, by, depth + 1)


def attacks_for(
    game: GameData, work: Work, state: State, origin: int, target: int, by: int, depth: int
) -> bool:
    return _any_attacks(game, work, state, state.sides[by] & bit(origin), target, by, depth)


def attacks(
    game: GameData, work: Work, state: State, origin: int, target: int, viewer: int, depth: int
) -> bool:
    """Whether the piece on `origin` would capture an enemy on `target`. Either may be off the board.

    A neutral piece attacks for the viewer's enemy, unless that is whose piece the target is.
    """
    if depth & DEEPEST or origin == game.size or target == game.size or state.cells[origin] < 4:
        return False
    by = state.cells[origin] & 1
    if game.has_neutrals and state.sides[0] & state.sides[1] & bit(origin):
        by = viewer if state.sides[1 - viewer] & ~state.sides[viewer] & bit(target) else 1 - viewer
    return attacks_for(game, work, state, origin, target, by, depth)


def attacked(game: GameData, work: Work, state: State, target: int, by: int, depth: int) -> bool:
    if depth & DEEPEST or target == game.size:
        return False
    return _any_attacks(game, work, state, possible_attackers(game, state, target, by), target, by, depth)


def in_check(game: GameData, work: Work, state: State, side: int) -> bool:
    if game.own_check:
        return bool(game.checks(game, work, state, state, 0, 0, side))
    for royal in squares(royals_of(game, state, side)):
        if attacked(game, work, state, royal, 1 - side, 0):
            return True
    return False


def may_attack(game: GameData, state: State, target: int) -> Mask:
    """The pieces of either side that attack a square in some position."""
    if target == game.size:
        return 0
    return possible_attackers(game, state, target, 0) | possible_attackers(game, state, target, 1)


def may_strike(game: GameData, state: State, target: int, by: int) -> Mask:
    """The pieces of either side that, as pieces of the side `by`, would strike a square in some position."""
    found: Mask = 0
    for kind in game.kinds:
        code = 2 * kind + by
        origins = game.origins[code * game.stride + target] | ~game.ready[code]
        found |= (state.pieces[code] | state.pieces[code ^ 1]) & origins
    return found


def may_be_attacked(game: GameData, state: State, origin: int) -> Mask:
    """The squares that the piece on a square attacks in some position."""
    if origin == game.size:
        return 0
    code = state.cells[origin]
    found = game.tables[code * game.stride + origin].threatens
    return found | game.tables[(code ^ 1) * game.stride + origin].threatens if game.has_neutrals else found
