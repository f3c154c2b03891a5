"""Giving up on a position from which the goal is too far for the moves that are left."""

from chesslogic.kernel.board import royals_of
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.python_subset import Mask, rare, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.search.problems.distances import PLACEMENT, BoundTables, ensure_distances, measure_pieces
from chesslogic.search.problems.mate_bounds import mate_squares
from chesslogic.search.problems.state import ProofState, StepRecord
from chesslogic.search.problems.target_bounds import may_arrive

_BOTH = 2


@rare
def goal_squares(
    game: GameData, work: Work, state: State, proof: ProofState, step: StepRecord, wants_all: bool
) -> Mask:
    """Nothing if the goal is out of range. Else squares where the royal piece may be mated, or the whole board.

    A move never brings a goal nearer by more than the move spent, so only the last position's squares are tried.
    """
    bounds = proof.bounds
    bounds.moves_left[proof.side], bounds.moves_left[1 - proof.side] = step.own_moves, step.other_moves
    among = proof.king_squares[step.plies + 1]
    measure_pieces(game, work, state, bounds)
    if bounds.bound != PLACEMENT:
        return _with_castling(game, work, state, bounds, _BOTH, among, wants_all, 0)
    for turn in range(2):  # The side that has just moved is the likelier to have lost its way.
        if not _with_castling(game, work, state, bounds, state.turn ^ turn ^ 1, among, False, 0):
            return 0
    return among


def _with_castling(
    game: GameData,
    work: Work,
    state: State,
    bounds: BoundTables,
    about: int,
    among: Mask,
    wants_all: bool,
    first: int,
) -> Mask:
    """Castling is the first move of both its pieces, and with nothing in the way it may as well come at once."""
    if not bounds.bound or work.fault:
        return among
    found: Mask = 0
    if about != _BOTH:
        found = among if may_arrive(game, state, bounds, about) else 0
    else:
        for royal in squares(royals_of(game, state, 1 - bounds.attacker)):
            found = mate_squares(game, work, state, bounds, royal, among, wants_all)
    for at in range(first, bounds.castling_count):
        castling, castled = bounds.castlings[at], bounds.castled
        if (found and not wants_all) or castling.unmoved & (castled | ~state.unmoved):
            continue
        side = state.cells[castling.origin] & 1
        if about != 1 - side and bounds.moves_left[side]:
            bounds.castled = castled | castling.unmoved
            bounds.landings[castling.origin] = castling.target
            bounds.landings[castling.partner] = castling.partner_target
            for square in squares(castling.unmoved):
                ensure_distances(game, work, bounds, state.cells[square], bounds.landings[square])
            bounds.moves_left[side] -= 1
            found |= _with_castling(game, work, state, bounds, about, among & ~found, wants_all, at + 1)
            bounds.moves_left[side] += 1
            bounds.castled = castled
    return found
