"""Deciding a stipulation: one search, which a table of steps tells who moves and to what end."""

from chesslogic.kernel.attacks import in_check
from chesslogic.kernel.board import bit_or_none, skip_turn
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.make import make
from chesslogic.kernel.move_encoding import origin_of
from chesslogic.kernel.move_list import choice_at, keep_move, swap_moves
from chesslogic.kernel.movegen.generator import generate
from chesslogic.kernel.movegen.legal_moves import is_stopped, select
from chesslogic.kernel.movegen.plain_moves import LISTING
from chesslogic.kernel.python_subset import Mask, inline, rare
from chesslogic.kernel.scratch import HALTED, Work
from chesslogic.kernel.state import State
from chesslogic.search.problems.distances import PLACEMENT
from chesslogic.search.problems.goals import COUNTERMATE, NONE, OWN_MATE, POSITION_QUERY, WIN, reaches_goal
from chesslogic.search.problems.last_moves import keep_promising, promising_pieces
from chesslogic.search.problems.meeting import may_meet
from chesslogic.search.problems.pruning import goal_squares
from chesslogic.search.problems.state import (
    ALWAYS,
    ENDLESS,
    ENDS,
    FACTS_SHIFT,
    FAILS,
    GOAL,
    GOES_ON,
    MOST_EXTRA_MOVES,
    MOVES,
    OUTCOME,
    ProofState,
    StepRecord,
)
from chesslogic.search.problems.tt import UNKNOWN, TranspositionTable, prefetch_entry, probe, store
from chesslogic.search.verdicts import DRAWN, UNDECIDED, WON

_KILLER_SCORE = 1 << 60
_MOST_ORDERED = 5
"""Once so many likely moves have failed, probably all will."""


def decide(
    game: GameData,
    work: Work,
    state: State,
    proof: ProofState,
    tt: TranspositionTable,
    number: int,
    move: int,
    choice: int,
) -> int:
    """What comes of a move of the step with that `number`, with its facts; its position is left in `work.result`.

    With no move, whether the step holds, and `choice` is the facts of the move before.
    """
    step, after = proof.steps[number], state.clone()
    proof.king_squares[step.plies], proof.king_squares[step.plies + 1] = game.everywhere, game.everywhere
    outcome, proof.extra_moves = FAILS, 0
    if move:
        outcome = play_step(game, work, state, after, proof, step, move, choice)
        if outcome & OUTCOME == GOES_ON and not _goes_on(game, work, after.clone(), proof, tt, step, outcome):
            outcome -= GOES_ON
        work.result.assign(after)
    elif _holds(game, work, after, proof, tt, number, choice):
        outcome = GOES_ON
    if game.repeats_turns and proof.extra_moves > MOST_EXTRA_MOVES:
        work.fault = 0
        return ENDLESS
    return outcome


@rare
def play_step(
    game: GameData,
    work: Work,
    state: State,
    after: State,
    proof: ProofState,
    step: StepRecord,
    move: int,
    choice: int,
) -> int:
    """Make a move. ENDS if it reaches the step's goal, and FAILS if the game is over in another way."""
    victims, record, _ = make(game, work, state, after, move, choice, 0)
    after.clock, after.number = 0, 0  # No stipulation reads them, and they would hide transpositions.
    if step.goal != NONE and step.goal != WIN:
        if reaches_goal(game, work, state, after, proof, step, state.turn, move, victims, record):
            return ENDS
    outcome = GOES_ON
    for at in range(proof.fact_count if step.facts else 0):
        fact = proof.steps[proof.facts[at]]
        if step.facts & fact.facts:
            if reaches_goal(game, work, state, after, proof, fact, state.turn, move, victims, record):
                outcome |= fact.facts << FACTS_SHIFT
    if not proof.has_verdicts:
        return outcome
    verdict = game.asks(game, work, after, after, 0, move, 0)  # An ending reads one position.
    if verdict == UNDECIDED or (verdict == DRAWN and proof.is_series):  # A series may lift a stalemate.
        return outcome
    has_won = (verdict == WON) == (after.turn == state.turn)
    if verdict != DRAWN and (step.goal == WIN if has_won else step.concedes != 0):
        return ENDS
    return outcome if step.facts else FAILS  # A later step may ask about this very ending.


@inline
def _ends(game: GameData, work: Work, state: State, proof: ProofState, step: StepRecord, at: int) -> bool:
    """Whether a listed move reaches the goal."""
    return (
        play_step(game, work, state, state.clone(), proof, step, work.moves[at], choice_at(game, work, at))
        == ENDS
    )


@inline
def _goes_on(
    game: GameData,
    work: Work,
    state: State,
    proof: ProofState,
    tt: TranspositionTable,
    step: StepRecord,
    outcome: int,
) -> bool:
    """Whether the play works after a move of this step."""
    if game.repeats_turns and state.turn == step.side:
        proof.extra_moves += 1
        if proof.extra_moves > MOST_EXTRA_MOVES:
            work.fault = HALTED
        works = _reaches(game, work, state, proof, tt, step)
        proof.extra_moves -= not work.fault
        return works
    return _holds(game, work, state, proof, tt, step.then, outcome >> FACTS_SHIFT)


def _holds(
    game: GameData,
    work: Work,
    state: State,
    proof: ProofState,
    tt: TranspositionTable,
    number: int,
    facts: int,
) -> bool:
    """Whether a step works, after a move with these facts. It may pass the turn in `state`."""
    while number > ALWAYS:
        step = proof.steps[number]
        if state.turn != step.side:
            if in_check(game, work, state, state.turn):
                return False
            skip_turn(game, state)
            state.clock, state.number = 0, 0
        if step.kind == MOVES:
            return _reaches(game, work, state, proof, tt, step)
        if step.kind == GOAL:
            if step.goal > POSITION_QUERY:
                return facts & step.facts != 0
            return reaches_goal(game, work, state, state, proof, step, 1 - step.side, 0, 0, 0)
        _widen(game, proof, step, step.test)
        number = (
            step.then if _holds(game, work, state.clone(), proof, tt, step.test, facts) else step.otherwise
        )
        _widen(game, proof, step, number)
    return number == ALWAYS


@inline
def _widen(game: GameData, proof: ProofState, step: StepRecord, number: int) -> None:
    """A shorter branch would inherit the squares of some other line."""
    if game.go_by_own_ways and proof.steps[number].plies < step.plies:
        proof.king_squares[proof.steps[number].plies + 1] = game.everywhere


@rare
def list_step(
    game: GameData, work: Work, state: State, proof: ProofState, step: StepRecord, among: Mask
) -> int:
    """List the moves of the pieces on `among`, and perhaps those of others."""
    if is_stopped(game, work, state):
        return 0
    if game.variable_count and step.goal >= OWN_MATE and step.goal != NONE:
        if step.goal != COUNTERMATE or in_check(game, work, state, state.turn):
            return _list_with_self_checks(game, work, state, proof, step)
    if among == game.everywhere or game.is_selective[state.turn] or game.has_paths:
        return select(game, work, state, LISTING)
    return generate(game, work, state, among, False, LISTING)


def _list_with_self_checks(
    game: GameData, work: Work, state: State, proof: ProofState, step: StepRecord
) -> int:
    """The legal moves, and those that leave their side in check but reach the goal."""
    first, lenient = work.listed, state.clone()
    lenient.variables[step.operand] = 1
    select(game, work, lenient, LISTING)
    kept = first
    for at in range(first, work.listed):
        after = state.clone()
        outcome = play_step(game, work, state, after, proof, step, work.moves[at], choice_at(game, work, at))
        if outcome == ENDS or not in_check(game, work, after, state.turn):
            keep_move(game, work, at, kept)
            kept += 1
    work.listed = kept
    return kept - first


def _finishes(
    game: GameData, work: Work, state: State, proof: ProofState, step: StepRecord, among: Mask
) -> bool:
    """Whether some move reaches the goal or, if the step resists, there are moves and each does."""
    first, always = work.listed, step.resists != 0
    result = list_step(game, work, state, proof, step, among) != 0 and always
    if not always:
        keep_promising(game, work, state, step, first)
    elif result and not in_check(game, work, state, state.turn):
        proof.least_mobile = _least_mobile(game, work, first)
    for at in range(first, work.listed):
        if _ends(game, work, state, proof, step, at) != always:
            result = not always
            break
    work.listed = first
    return result


def _least_mobile(game: GameData, work: Work, first: int) -> int:
    """The square of the piece that has the fewest of the listed moves."""
    found, fewest, start = game.size, work.listed, first
    for at in range(first + 1, work.listed + 1):
        origin = origin_of(game, work.moves[start])
        if at == work.listed or origin_of(game, work.moves[at]) != origin:
            if at - start <= fewest:
                found, fewest = origin, at - start
            start = at
    return found


def _can_avoid_goal(game: GameData, work: Work, state: State, proof: ProofState, step: StepRecord) -> bool:
    """Whether one piece, chosen for having few moves, can avoid the goal. That spares listing the others'."""
    first, found = work.listed, False
    if not game.is_selective[state.turn] and not in_check(game, work, state, state.turn):
        generate(game, work, state, bit_or_none(game, proof.least_mobile), False, LISTING)
    for at in range(first, work.listed):
        found = found or not _ends(game, work, state, proof, step, at)
    work.listed = first
    return found


def _history_slot(game: GameData, move: int) -> int:
    return (move ^ move >> game.code_shift << 3) & game.history_length - 1


def _bring_forward(game: GameData, work: Work, at: int, end: int, plies: int) -> int:
    """Try next the move that last settled this ply, and then those that most often settled any."""
    best, best_score = at, -1
    for other in range(at, end):
        move = work.moves[other]
        score = _KILLER_SCORE if move == work.killers[plies] else work.history[_history_slot(game, move)]
        if score > best_score:
            best, best_score = other, score
    swap_moves(game, work, at, best)
    return best_score


def _reaches(
    game: GameData, work: Work, state: State, proof: ProofState, tt: TranspositionTable, step: StepRecord
) -> bool:
    if work.fault:
        return False
    plies, has_bounds = step.plies, game.go_by_own_ways and proof.bounds.bound != 0
    is_last = step.is_last != 0 and not game.repeats_turns
    among = promising_pieces(game, work, state, step) if is_last and not step.resists else game.everywhere
    if not among:
        return False
    if has_bounds and step.is_bounded and not goal_squares(game, work, state, proof, step, False):
        return False
    if proof.meeting.is_used and not may_meet(game, state, proof.target, proof.meeting, plies):
        return False
    if is_last and step.resists and _can_avoid_goal(game, work, state, proof, step):
        return False
    if is_last and step.is_contested:  # Here the table would seldom repay its reading.
        return _finishes(game, work, state, proof, step, among)
    key = state.fingerprint() ^ step.salt
    known = probe(tt, key, plies)
    if known != UNKNOWN:
        return known != 0
    if has_bounds and plies > 1:
        proof.king_squares[plies] = game.everywhere
        if step.is_bounded and proof.bounds.bound != PLACEMENT:
            proof.king_squares[plies] = goal_squares(game, work, state, proof, step, True)
    if is_last:
        result = _finishes(game, work, state, proof, step, among)
    else:
        result = _tries_moves(game, work, state, proof, tt, step)
    if not work.fault:
        store(tt, proof, key, plies, result)
    return result


@inline
def _prefetch(
    game: GameData, work: Work, state: State, tt: TranspositionTable, then: StepRecord, first: int
) -> None:
    """To make each listed move twice costs less than to wait for the table's entries one at a time."""
    for at in range(first, first if then.is_last and then.is_contested else work.listed):
        after = state.clone()
        make(game, work, state, after, work.moves[at], choice_at(game, work, at), 0)
        if after.turn != then.side:
            skip_turn(game, after)
        after.clock, after.number = 0, 0
        prefetch_entry(tt, after.fingerprint() ^ then.salt)


@inline
def _tries_moves(
    game: GameData, work: Work, state: State, proof: ProofState, tt: TranspositionTable, step: StepRecord
) -> bool:
    first, ordering, seeks, spare = work.listed, step.is_contested != 0, not step.resists, step.spare
    end = first + list_step(game, work, state, proof, step, game.everywhere)
    result, plies = end > first and not seeks, step.plies
    if seeks:
        _prefetch(game, work, state, tt, proof.steps[step.then], first)
    for at in range(first, end):
        ordering = ordering and at < first + _MOST_ORDERED and _bring_forward(game, work, at, end, plies) > 0
        move, choice, after = work.moves[at], choice_at(game, work, at), state.clone()
        outcome = play_step(game, work, state, after, proof, step, move, choice)
        works = outcome == ENDS or (
            outcome != FAILS and _goes_on(game, work, after, proof, tt, step, outcome)
        )
        if works == seeks:
            if step.is_contested:
                work.killers[plies] = move
                work.history[_history_slot(game, move)] += plies
            if not spare:
                result = seeks
                break
            spare -= 1
    work.listed = first
    return result
