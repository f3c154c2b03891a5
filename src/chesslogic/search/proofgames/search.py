"""Searching a narrowed case for its games. The moves are the kernel's, and each must be an edge of its piece's routes."""

from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.history import mixed
from chesslogic.kernel.make import make
from chesslogic.kernel.move_encoding import lands_of, origin_of, target_of, way_of
from chesslogic.kernel.move_list import choice_at, list_move, push
from chesslogic.kernel.movegen.generator import generate
from chesslogic.kernel.movegen.legal_moves import is_stopped, select
from chesslogic.kernel.movegen.plain_moves import LISTING
from chesslogic.kernel.python_subset import Mask, bit, inline, popcount, rare, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.search.problems.goals import matches_target
from chesslogic.search.problems.state import ProofState
from chesslogic.search.problems.tt import UNKNOWN, TranspositionTable, probe, store
from chesslogic.search.proofgames.armies import armies_may_finish, choose_guests
from chesslogic.search.proofgames.state import (
    CASTLES,
    FALLS,
    OPEN,
    QUIET,
    TAKES,
    TAKES_PIECE,
    Case,
    ProofGame,
)
from chesslogic.search.proofgames.waste import can_afford, pair_of, push_waste, put, take_edge

DEAD, ALIVE, FOUND, SPENT = range(4)
"""What comes of a position: no game; only games that were found before; a new one; or the end of the budget."""


@inline
def _edge_for(problem: ProofGame, number: int, label: int, code: int, target: int) -> int:
    """A piece's edge with this label, and if a `code` is given, to that node. 0 if it has none."""
    node = problem.nodes[problem.at[number]]
    for each in range(node.first_edge, node.end_edge):
        edge = problem.edges[each]
        if edge.label == label:
            if not code or (problem.nodes[edge.to].square == target and problem.nodes[edge.to].code == code):
                return each
    return 0


def _seat(game: GameData, problem: ProofGame, number: int) -> None:
    square = problem.nodes[problem.at[number]].square
    if square != game.size:
        problem.occupants[square] = number


@rare
def _victim(game: GameData, work: Work, state: State, problem: ProofGame, left: int) -> int:
    victims, _, _ = make(game, work, state, state.clone(), problem.line[left], problem.choices[left], 0)
    found = 0
    for square in squares(victims):
        found = problem.occupants[square]
    return found


@inline
def _try_move(
    game: GameData,
    work: Work,
    state: State,
    problem: ProofGame,
    case: Case,
    proof: ProofState,
    tt: TranspositionTable,
    left: int,
    first_waste: int,
    is_resumed: bool,
) -> int:
    """The move is that of the line with so many plies `left`. The `other` is its victim or its partner, if it has one."""
    move, side = problem.line[left], state.turn
    mover = problem.occupants[origin_of(game, move)]
    other, label, other_label = mover, QUIET, FALLS
    if move & game.castling_flag:
        other, label, other_label = problem.occupants[game.ways[way_of(game, move)].partner], CASTLES, CASTLES
    elif move & game.capture_flag:
        other = _victim(game, work, state, problem, left)
        label = TAKES if case.pieces[other].captor == OPEN else TAKES_PIECE + other
    edge = _edge_for(problem, mover, label, lands_of(game, move), target_of(game, move))
    other_edge = edge if other == mover else _edge_for(problem, other, other_label, 0, 0)
    if not edge or not other_edge or problem.edges[edge].excess > problem.slack[side]:
        return DEAD
    old, other_old, white, black = problem.at[mover], problem.at[other], problem.slack[0], problem.slack[1]
    top, outcome, moved = work.pending_top, DEAD, bit(mover) | bit(other)
    take_edge(problem, case, mover, edge)
    if other != mover:
        take_edge(problem, case, other, other_edge)
    if push_waste(game, work, problem, case, mover, game.everywhere) and (
        other == mover or push_waste(game, work, problem, case, other, ~moved)
    ):
        after = state.clone()
        make(game, work, state, after, move, problem.choices[left], 0)
        after.clock, after.number = 0, 0  # No stipulation reads them, and they would hide transpositions.
        key = after.fingerprint() ^ problem.key ^ mixed(problem.salt - left)
        if probe(tt, key, 0) == UNKNOWN:
            for at in range(first_waste, top):
                entry = work.pending[at]
                if not moved & pair_of(entry):
                    push(game, work, entry)
            if can_afford(work, problem, case, top) and armies_may_finish(
                game, work, problem, case, proof, tt, side
            ):
                _seat(game, problem, other)
                _seat(game, problem, mover)
                outcome = _extend(game, work, after, problem, case, proof, tt, left - 1, top, is_resumed)
                if outcome == DEAD and not work.fault:
                    store(tt, proof, key, left, 0)
    if other != mover:
        put(problem, case.pieces[other].side, other, other_old)
        _seat(game, problem, other)
    put(problem, side, mover, old)
    _seat(game, problem, mover)
    problem.slack[0], problem.slack[1], work.pending_top = white, black, top
    return outcome


@inline
def _list_moves(game: GameData, work: Work, state: State, problem: ProofGame) -> None:
    if game.preferences or game.exclusions or game.has_paths:
        select(game, work, state, LISTING)
        return
    among: Mask = 0
    for square in squares(state.sides[state.turn]):
        node = problem.nodes[problem.at[problem.occupants[square]]]
        if node.direct or (problem.slack[state.turn] and node.first_edge != node.end_edge):
            among |= bit(square)
    generate(game, work, state, among, False, LISTING)


def _extend(
    game: GameData,
    work: Work,
    state: State,
    problem: ProofGame,
    case: Case,
    proof: ProofState,
    tt: TranspositionTable,
    left: int,
    first_waste: int,
    is_resumed: bool,
) -> int:
    """With so many plies `left`. If it `is_resumed`, the line so far is that of the game that was found last."""
    side = state.turn
    if not left & 1 and left != problem.plies and state.sides[side] == proof.target.sides[side]:
        if matches_target(game, state, proof):  # A game that could have ended sooner is no solution.
            return DEAD if left else ALIVE if is_resumed else FOUND
    for each in range(2):
        victims = popcount(state.sides[each]) - popcount(proof.target.sides[each])
        if victims < 0 or victims > (left + (each != side)) // 2:
            return DEAD
    if not left or is_stopped(game, work, state):
        return DEAD
    problem.budget -= 1
    if problem.budget < 0 or work.fault:
        return SPENT
    first, outcome = work.listed, ALIVE if is_resumed else DEAD
    _list_moves(game, work, state, problem)
    for at in range(first, work.listed):
        move, choice = work.moves[at], choice_at(game, work, at)
        if is_resumed and (
            (move ^ problem.resumed[left]) & ~game.late_flag or choice != problem.resumed_choices[left]
        ):
            continue
        node = problem.nodes[problem.at[problem.occupants[origin_of(game, move)]]]
        if problem.slack[side] or node.direct & bit(target_of(game, move)):
            problem.line[left], problem.choices[left] = move, choice
            found = _try_move(game, work, state, problem, case, proof, tt, left, first_waste, is_resumed)
            outcome, is_resumed = max(outcome, found), False
            if outcome > ALIVE:
                break
    work.listed = first
    return outcome


@rare
def _begin(game: GameData, work: Work, problem: ProofGame, case: Case) -> None:
    problem.key = 0
    for side in range(2):
        problem.slack[side], problem.keys[side], problem.held[side] = case.allowance[side], 0, 0
        problem.armies[side] = 0
    for number in range(problem.piece_count):
        piece = case.pieces[number]
        node = problem.nodes[piece.start]
        problem.at[number], problem.ranks[number], problem.occupants[node.square] = (
            piece.start,
            node.rank,
            number,
        )
        problem.slack[piece.side] -= node.moves_after
        problem.held[piece.side] |= node.here
        problem.armies[piece.side] |= bit(number)
    for number in range(problem.piece_count):
        push_waste(game, work, problem, case, number, bit(number) - 1)


def find_game(
    game: GameData,
    work: Work,
    start: State,
    problem: ProofGame,
    proof: ProofState,
    tt: TranspositionTable,
    level: int,
    budget: int,
    is_resumed: int,
) -> int:
    """In the case that was narrowed last, within a budget of positions. A game that is FOUND is left on the list."""
    case, problem.budget, work.listed, work.pending_top = problem.cases[level], budget, 0, 0
    _begin(game, work, problem, case)
    choose_guests(problem, case)
    outcome = _extend(game, work, start, problem, case, proof, tt, problem.plies, 0, is_resumed != 0)
    for ply in range(problem.plies if outcome == FOUND else 0):
        list_move(game, work, problem.line[problem.plies - ply], problem.choices[problem.plies - ply])
    work.listed, work.pending_top = 0, 0
    return outcome
