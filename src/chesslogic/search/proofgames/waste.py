"""Moving the pieces along their routes in a search, and counting the moves that they must still waste on each other."""

from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.history import mixed
from chesslogic.kernel.move_list import push
from chesslogic.kernel.python_subset import Mask, bit, inline, squares
from chesslogic.kernel.scratch import Work
from chesslogic.search.proofgames.pairs import cell_of, own_waste
from chesslogic.search.proofgames.state import Case, ProofGame

_PIECE_BITS, _PIECE_FIELD = 7, 127


@inline
def put(problem: ProofGame, side: int, number: int, at: int) -> None:
    """Move a piece to a node. To put it back undoes all of this."""
    old = problem.at[number]
    problem.keys[side] ^= mixed(old) ^ mixed(at)
    problem.key ^= problem.nodes[old].key ^ problem.nodes[at].key
    problem.held[side] ^= problem.nodes[old].here ^ problem.nodes[at].here
    problem.at[number], problem.ranks[number] = at, problem.nodes[at].rank


@inline
def take_edge(problem: ProofGame, case: Case, number: int, each: int) -> None:
    side = case.pieces[number].side
    problem.slack[side] -= problem.edges[each].excess
    put(problem, side, number, problem.edges[each].to)


@inline
def push_waste(game: GameData, work: Work, problem: ProofGame, case: Case, one: int, others: Mask) -> bool:
    """Push the pairs of this piece that must waste moves, each with its cell, unless one is too costly by itself."""
    slack = problem.slack[case.pieces[one].side]
    for other in squares(others & problem.partners[one]):
        cell = cell_of(problem, one, other, problem.ranks[one], problem.ranks[other])
        if problem.joint[cell]:
            side = case.pieces[other].side
            joint = slack if side == case.pieces[one].side else slack + problem.slack[side]
            if (
                problem.joint[cell] > joint
                or own_waste(problem, cell, one, other) > slack
                or own_waste(problem, cell, other, one) > problem.slack[side]
            ):
                return False
            push(game, work, (cell << _PIECE_BITS | other) << _PIECE_BITS | one)
    return True


def can_afford(work: Work, problem: ProofGame, case: Case, first: int) -> bool:
    """Whether the slack covers what the pairs on the stack waste. No piece's waste is counted twice."""
    white, black, both = problem.slack[0], problem.slack[1], 0
    counted: Mask = 0
    for at in range(first, work.pending_top):
        problem.extra[work.pending[at] & _PIECE_FIELD] = 0
        problem.extra[work.pending[at] >> _PIECE_BITS & _PIECE_FIELD] = 0
    for at in range(2 * first, 2 * work.pending_top):
        entry = work.pending[at >> 1]
        one, other = entry & _PIECE_FIELD, entry >> _PIECE_BITS & _PIECE_FIELD
        if at & 1:
            one, other = other, one
        more = max(0, own_waste(problem, entry >> 2 * _PIECE_BITS, one, other) - problem.extra[one])
        problem.extra[one] += more
        white, black = white - more * (1 - case.pieces[one].side), black - more * case.pieces[one].side
    for at in range(first, work.pending_top):
        entry = work.pending[at]
        one, other = entry & _PIECE_FIELD, entry >> _PIECE_BITS & _PIECE_FIELD
        more = problem.joint[entry >> 2 * _PIECE_BITS] - problem.extra[one] - problem.extra[other]
        if more > 0 and not counted & (bit(one) | bit(other)):
            counted |= bit(one) | bit(other)
            blacks = case.pieces[one].side + case.pieces[other].side
            white, black = white - more * (blacks == 0), black - more * (blacks == 2)
            both += more * (blacks == 1)
    return white >= 0 and black >= 0 and white + black >= both


@inline
def pair_of(entry: int) -> Mask:
    return bit(entry & _PIECE_FIELD) | bit(entry >> _PIECE_BITS & _PIECE_FIELD)
