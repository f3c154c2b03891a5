"""Whether a move reaches a stipulation's goal."""

from chesslogic.kernel.attacks import in_check
from chesslogic.kernel.board import bit_or_none, pass_turn
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.move_encoding import target_of, way_of
from chesslogic.kernel.movegen.legal_moves import can_move, is_stopped
from chesslogic.kernel.python_subset import Mask, bit, inline, popcount, rare
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.search.problems.state import ProofState, StepRecord
from chesslogic.search.verdicts import LOST

MATE, STALEMATE, DOUBLE_STALEMATE, STUCK = range(4)
"""The goals that leave the other side no move. STUCK is either of the first two, for a game in which both win."""
CHECK, OWN_STALEMATE, TARGET = range(4, 7)
WIN, POSITION_QUERY = range(7, 9)
"""Those that a compiled question decides. WIN takes the place of MATE where mate is not the whole story."""
CAPTURE, GAIN, ARRIVAL, EN_PASSANT, CASTLING, ANY_MOVE, QUERY = range(9, 16)
"""From here on, a goal is about the move and not only its position."""
OWN_MATE, DOUBLE_MATE, COUNTERMATE = range(16, 19)
"""Those whose move leaves its own side in check."""
NONE = 19


@inline
def reaches_goal(
    game: GameData,
    work: Work,
    before: State,
    after: State,
    proof: ProofState,
    step: StepRecord,
    mover: int,
    move: int,
    victims: Mask,
    record: int,
) -> bool:
    if step.goal == MATE:
        return in_check(game, work, after, 1 - mover) and not _has_move(game, work, after)
    return _reaches_other_goal(game, work, before, after, proof, step, mover, move, victims, record)


@rare
def _reaches_other_goal(
    game: GameData,
    work: Work,
    before: State,
    after: State,
    proof: ProofState,
    step: StepRecord,
    mover: int,
    move: int,
    victims: Mask,
    record: int,
) -> bool:
    goal = step.goal
    if goal == CHECK:
        return in_check(game, work, after, 1 - mover)
    if goal == STUCK:
        return not _has_move(game, work, after)
    if goal == STALEMATE or goal == DOUBLE_STALEMATE:
        if (
            after.turn == mover
            or _has_move(game, work, after)
            or in_check(game, work, after, after.turn)
            or is_stopped(game, work, after)
        ):
            return False
        return goal == STALEMATE or _is_stuck(game, work, after, mover)
    if goal == OWN_STALEMATE:
        return not in_check(game, work, after, 1 - mover) and _is_stuck(game, work, after, mover)
    if goal == CAPTURE or goal == GAIN:
        has_lost = popcount(after.sides[1 - mover]) < popcount(before.sides[1 - mover])
        return victims != 0 and (goal == CAPTURE or has_lost)
    if goal == ARRIVAL:
        arrival = bit_or_none(game, target_of(game, record))
        return arrival & step.squares & (after.sides[0] | after.sides[1]) != 0
    if goal == EN_PASSANT:
        return victims & ~bit_or_none(game, target_of(game, move)) != 0 and _needs_mark(game, before, move)
    if goal == CASTLING:
        return move & game.castling_flag != 0
    if goal == TARGET:
        return matches_target(game, after, proof)
    if game.variable_count and goal >= OWN_MATE:
        return _mates_mover(game, work, before, after, step)
    if goal == ANY_MOVE:
        return True
    answer = game.asks(game, work, before, after, 0, move, step.operand)
    return answer == LOST if goal == WIN else answer != 0


@rare
def _is_stuck(game: GameData, work: Work, state: State, side: int) -> bool:
    passed = state.clone()
    if passed.turn != side:
        pass_turn(passed)
    return not _has_move(game, work, passed)


@rare
def _mates_mover(game: GameData, work: Work, before: State, after: State, step: StepRecord) -> bool:
    """A countermate answers a mate, and a double mate is made by a side that could have moved otherwise."""
    mover, goal = before.turn, step.goal
    if not in_check(game, work, after, mover):
        return False
    both = after.clone()
    both.variables[step.operand + 1] = 1  # With both sides in check, to take the king may be a way out.
    if goal != OWN_MATE:
        if not in_check(game, work, after, 1 - mover) or _has_move(game, work, both):
            return False
        if _has_move(game, work, before) != (goal == DOUBLE_MATE):
            return False
        if goal == COUNTERMATE and not in_check(game, work, before, mover):
            return False
    return _is_stuck(game, work, both, mover)


@rare
def _has_move(game: GameData, work: Work, state: State) -> bool:
    return can_move(game, work, state)


def _needs_mark(game: GameData, before: State, move: int) -> bool:
    """A way's table holds its test of a mark, unless that has to wait for the way's code."""
    way = game.ways[way_of(game, move)]
    return way.marked != 0 or (way.tested != 0 and before.marked & bit(way.target) != 0)


def matches_target(game: GameData, state: State, proof: ProofState) -> bool:
    target = proof.target
    for code in range(game.code_count):
        if state.pieces[code] != target.pieces[code]:
            return False
    for plane in game.planes:
        if proof.compared_planes >> plane & 1 and state.attributes[plane] != target.attributes[plane]:
            return False
    for code in range(game.hand_count):
        if proof.compares_hands and state.hands[code] != target.hands[code]:
            return False
    return True
