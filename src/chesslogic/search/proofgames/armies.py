"""Playing one side without the other, or against just one enemy, its *guest*. What fails then fails in the game too.

A side alone has far fewer positions than the two together, so each answer is used many times.
"""

from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.history import mixed
from chesslogic.kernel.python_subset import Mask, bit, inline, popcount, rare, squares
from chesslogic.kernel.scratch import Work
from chesslogic.search.problems.state import ProofState
from chesslogic.search.problems.tt import UNKNOWN, TranspositionTable, probe, store
from chesslogic.search.proofgames.state import CASTLES, OPEN, Case, ProofGame
from chesslogic.search.proofgames.waste import push_waste, put, take_edge

_MOST_SLACK = 6
"""With more, a side is all but sure to finish."""
_AMPLE = 3
"""A guest with so much slack is limited only by its turns, so that its positions share their answers."""


@rare
def choose_guests(problem: ProofGame, case: Case) -> None:
    """Each side's is the enemy with a long way to go among many of its pieces. It is nobody's victim or named captor."""
    captors: Mask = 0
    for number in range(problem.piece_count):
        if case.pieces[number].captor != OPEN:
            captors |= bit(case.pieces[number].captor)
    for side in range(2):
        problem.guests[side], most = OPEN, 0
        for number in squares(problem.armies[1 - side] & ~captors):
            piece = case.pieces[number]
            weight = piece.least * popcount(problem.partners[number] & problem.armies[side])
            if weight > most and not piece.falls and problem.slack[1 - side] > problem.slack[side] + 1:
                problem.guests[side], most = number, weight


@inline
def _checks(problem: ProofGame, case: Case, side: int) -> Mask:
    """The squares on which a side gives a check that can't be blocked, by a piece that can't be captured there."""
    found: Mask = 0
    for number in squares(problem.armies[side]):
        node = problem.nodes[problem.at[number]]
        found |= 0 if case.pieces[number].falls & node.here else node.checks
    return found


def _guest_may_reply(
    game: GameData,
    work: Work,
    problem: ProofGame,
    case: Case,
    proof: ProofState,
    tt: TranspositionTable,
    side: int,
    guest: int,
    left: int,
    checked: Mask,
) -> bool:
    """It comes nearer to its end, or else waits, or else goes out of its way."""
    old, slack, first, result = problem.at[guest], problem.slack[1 - side], work.pending_top, False
    node = problem.nodes[old]
    for wastes in range(2):
        if wastes and not result and not node.exposed & checked:
            result = _may_finish(game, work, problem, case, proof, tt, side, guest, left)
        for each in range(node.first_edge, node.end_edge):
            edge = problem.edges[each]
            if (
                not result
                and min(1, edge.excess) == wastes
                and edge.excess <= slack
                and not (edge.clear & problem.held[side] or problem.nodes[edge.to].exposed & checked)
            ):
                take_edge(problem, case, guest, each)
                result = push_waste(game, work, problem, case, guest, problem.armies[side])
                work.pending_top = first
                result = result and _may_finish(game, work, problem, case, proof, tt, side, guest, left)
                put(problem, 1 - side, guest, old)
                problem.slack[1 - side] = slack
    return result


def _may_finish(
    game: GameData,
    work: Work,
    problem: ProofGame,
    case: Case,
    proof: ProofState,
    tt: TranspositionTable,
    side: int,
    guest: int,
    left: int,
) -> bool:
    """Whether a side, which is to move, can get to its ends by just the edges that it has `left`."""
    slack, first, held, others = (
        problem.slack[side],
        work.pending_top,
        problem.held[side],
        problem.armies[side],
    )
    key = problem.keys[side] ^ mixed(problem.salt + 2 * slack + side)
    if guest != OPEN:
        there = problem.nodes[problem.at[guest]]
        if there.moves_after > left:
            return False
        key ^= mixed(mixed(problem.at[guest]) + min(_AMPLE, problem.slack[1 - side]))
        held, others = held | there.here, others | bit(guest)
    known = probe(tt, key, 0) if left else 1
    if known != UNKNOWN or problem.budget < 0 or work.fault:
        return known != 0
    problem.budget -= 1
    result = False
    for number in squares(problem.armies[side]):
        old = problem.at[number]
        for each in range(problem.nodes[old].first_edge, problem.nodes[old].end_edge):
            edge = problem.edges[each]
            if not result and edge.excess <= slack and not edge.clear & held:
                take_edge(problem, case, number, each)
                result = push_waste(game, work, problem, case, number, others)
                work.pending_top = first
                if result and guest == OPEN:
                    result = _may_finish(game, work, problem, case, proof, tt, side, guest, left - 1)
                elif result:
                    # Castling is two edges, and the guest waits for the second. The game may end in check.
                    minds = case.pieces[guest].exposed != 0 and edge.label != CASTLES and left > 1
                    checked = _checks(problem, case, side) if minds else 0
                    result = _guest_may_reply(
                        game, work, problem, case, proof, tt, side, guest, left - 1, checked
                    )
                put(problem, side, number, old)
                problem.slack[side] = slack
    if not work.fault:
        store(tt, proof, key, 0, result)
    return result


@inline
def _edges_left(problem: ProofGame, side: int) -> int:
    left = problem.slack[side]
    for number in squares(problem.armies[side]):
        left += problem.nodes[problem.at[number]].moves_after
    return left


@inline
def armies_may_finish(
    game: GameData,
    work: Work,
    problem: ProofGame,
    case: Case,
    proof: ProofState,
    tt: TranspositionTable,
    moved: int,
) -> bool:
    """The side that has `moved` is played alone, and the other against its guest."""
    side, slack = 1 - moved, problem.slack[moved]
    if slack <= _MOST_SLACK:
        if not _may_finish(game, work, problem, case, proof, tt, moved, OPEN, _edges_left(problem, moved)):
            return False
    guest = problem.guests[side]
    if guest == OPEN or problem.slack[side] > _MOST_SLACK or not problem.nodes[problem.at[guest]].moves_after:
        return True
    left = _edges_left(problem, side)
    problem.slack[moved] = slack if slack < _AMPLE else left + _AMPLE
    result = _may_finish(game, work, problem, case, proof, tt, side, guest, left)
    problem.slack[moved] = slack
    return result
