"""Making a case from a wider one, narrowing it, and listing what is then known."""

from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.move_list import list_move
from chesslogic.kernel.python_subset import Mask, bit, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.search.proofgames.pairs import cell_of, play_pairs
from chesslogic.search.proofgames.routes import copy_routes, is_stale, narrow_routes
from chesslogic.search.proofgames.state import FAR, OPEN, Case, ProofGame

_FEWEST_CELLS, _GROWTH = 64, 8
ENDS, MOVES_TO, FALLS_ON, CAPTURES_ON, WAITS = range(5)
FIELD = 10
"""A *fact* is one number: its kind, a piece, a square and two more fields, of so many bits each."""


def _copy(problem: ProofGame, level: int, victim: int, captor: int) -> None:
    case, wider = problem.cases[level], problem.cases[level - 1]
    case.node_count, case.edge_count = wider.node_count, wider.edge_count
    for side in range(2):
        case.allowance[side], case.open_victims[side] = problem.allowance[side], wider.open_victims[side]
    for number in range(problem.piece_count):
        piece, old = case.pieces[number], wider.pieces[number]
        piece.side, piece.least, piece.captor = (
            old.side,
            old.least,
            captor if number == victim else old.captor,
        )
        case.open_victims[piece.side] -= number == victim
        start = old.start if level > 1 else problem.starts[number]
        copy_routes(problem, case, piece, start, problem.fates[number], victim if number == captor else OPEN)


def narrow(
    game: GameData,
    work: Work,
    target: State,
    problem: ProofGame,
    level: int,
    victim: int,
    captor: int,
    most_cells: int,
) -> int:
    """Make the case at this level, with the fates that are set and one more captor. Unless it fails, give its edges' end.

    Small tables are worked to the end first, since what they rule out makes the others smaller.
    """
    case, cells = problem.cases[level], min(most_cells, _FEWEST_CELLS)
    _copy(problem, level, victim, captor)
    while not work.fault and narrow_routes(problem, case, target) and play_pairs(problem, case, cells):
        if not is_stale(problem, case):
            if cells == most_cells:
                return case.edge_count
            cells = min(most_cells, cells * _GROWTH)
    return 0


def _list_fact(game: GameData, work: Work, kind: int, piece: int, square: int, a: int, b: int) -> None:
    list_move(game, work, (((b << FIELD | a) << FIELD | square) << FIELD | piece) << FIELD | kind, 0)


def _list_squares(game: GameData, work: Work, kind: int, piece: int, mask: Mask) -> None:
    for square in squares(mask):
        _list_fact(game, work, kind, piece, square, 0, 0)


def list_ends(game: GameData, work: Work, target: State, problem: ProofGame, level: int) -> int:
    """Where each piece may end, with the fewest moves and the fewest captures of open victims."""
    case, work.listed = problem.cases[level], 0
    for number in range(problem.piece_count):
        piece = case.pieces[number]
        for rank in range(piece.count):
            node = problem.nodes[problem.ranked[piece.start + rank]]
            if node.is_end:
                moves = max(piece.least, node.moves_before)
                _list_fact(game, work, ENDS, number, node.square, moves, node.captures_before)
    count, work.listed = work.listed, 0
    return count


def _list_waits(game: GameData, work: Work, problem: ProofGame, case: Case, one: int) -> None:
    """The pieces that must have moved before this one makes its last move."""
    piece = case.pieces[one]
    end = problem.nodes[problem.ranked[piece.start]]
    is_last = end.here == piece.ends and not piece.falls and end.first_edge == end.end_edge
    for rank in range(1, min(2, piece.count)):
        is_last = is_last and not problem.nodes[problem.ranked[piece.start + rank]].is_end
    for other in range(problem.piece_count if is_last else 0):
        start = problem.nodes[case.pieces[other].start]
        if problem.partners[one] & bit(other) and start.here != end.here:
            if problem.joint[cell_of(problem, one, other, 0, start.rank)] == FAR:
                _list_fact(game, work, WAITS, one, end.square, other, 0)


def list_routes(game: GameData, work: Work, target: State, problem: ProofGame, level: int) -> int:
    """For the case that was narrowed last: where each piece may go, fall and capture, and whom it waits for."""
    case, work.listed = problem.cases[level], 0
    for number in range(problem.piece_count):
        piece = case.pieces[number]
        _list_waits(game, work, problem, case, number)
        targets: Mask = 0
        victims: Mask = 0
        for rank in range(piece.count):
            node = problem.nodes[problem.ranked[piece.start + rank]]
            for each in range(node.first_edge, node.end_edge):
                targets |= problem.nodes[problem.edges[each].to].here
                victims |= problem.edges[each].victims
        _list_squares(game, work, MOVES_TO, number, targets)
        _list_squares(game, work, FALLS_ON, number, piece.falls)
        _list_squares(game, work, CAPTURES_ON, number, victims)
    count, work.listed = work.listed, 0
    return count
