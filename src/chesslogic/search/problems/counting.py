"""Counting a position's solutions as `variations` would list them, and screening many settings by that count."""

from chesslogic.kernel.attacks import in_check
from chesslogic.kernel.board import replace, royals_of, skip_turn
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.history import mixed
from chesslogic.kernel.move_list import choice_at, list_move
from chesslogic.kernel.python_subset import rare, squares
from chesslogic.kernel.scratch import HALTED, Work, fail
from chesslogic.kernel.state import State
from chesslogic.search.problems.proof import decide, list_step, play_step
from chesslogic.search.problems.state import (
    ALWAYS,
    BOTH,
    ENDLESS,
    ENDS,
    FACTS_SHIFT,
    FAILS,
    GOAL,
    IF,
    LENGTHS,
    MOST_EXTRA_MOVES,
    MOVES,
    OUTCOME,
    RECENT_LINES,
    ProofState,
)
from chesslogic.search.problems.tt import TranspositionTable

UNLIMITED = 1 << 40
"""As the most solutions to count. With any other limit, a short solution counts as so many."""
_RECENT_SETTINGS = 64


@rare
def _works(
    game: GameData,
    work: Work,
    state: State,
    proof: ProofState,
    tt: TranspositionTable,
    number: int,
    move: int,
    choice: int,
) -> bool:
    """As `decide` has it. An endless search halts, and leaves `extra_moves` to say so."""
    found = FAILS if work.fault else decide(game, work, state, proof, tt, number, move, choice)
    if found == ENDLESS:
        fail(work, HALTED)
    return found & OUTCOME != FAILS


def _count(
    game: GameData,
    work: Work,
    state: State,
    proof: ProofState,
    tt: TranspositionTable,
    number: int,
    facts: int,
    most: int,
    line: int,
    since: int,
) -> int:
    """The solutions from a step, after a move with these facts, until there are `most`. It may pass the turn.

    `line` is a hash of the moves so far. With a setting's number for `since`, only the lines are tried that have
    been solutions since then.
    """
    found = 0
    while number > ALWAYS and found < most:
        step = proof.steps[number]
        if state.turn != step.side:
            if in_check(game, work, state, state.turn):
                return found
            skip_turn(game, state)
            state.clock, state.number = 0, 0
        if step.kind == MOVES:
            return found + _count_moves(game, work, state, proof, tt, number, most, line, since, 0)
        if step.kind == GOAL or step.kind == BOTH:
            return found + _works(game, work, state, proof, tt, number, 0, facts)
        if step.kind == LENGTHS:
            short = _count(game, work, state.clone(), proof, tt, step.test, facts, _any(most), line, since)
            found += short if most == UNLIMITED or not short else UNLIMITED
            number = step.otherwise
        elif _works(game, work, state, proof, tt, step.test, 0, facts):
            number = step.then if step.kind == IF else step.test
        else:
            number = step.otherwise
    return found + (number == ALWAYS)


def _any(most: int) -> int:
    return most if most == UNLIMITED else 1


def _count_moves(
    game: GameData,
    work: Work,
    state: State,
    proof: ProofState,
    tt: TranspositionTable,
    number: int,
    most: int,
    line: int,
    since: int,
    extra_moves: int,
) -> int:
    """`extra_moves` are those of the turn so far, where a side may move again."""
    step, counting = proof.steps[number], proof.counting
    if extra_moves > MOST_EXTRA_MOVES:
        proof.extra_moves = extra_moves
        return fail(work, HALTED)
    if step.shorter and not extra_moves and (line or most != UNLIMITED):
        if _works(game, work, state, proof, tt, step.shorter, 0, 0):
            if not line:
                return UNLIMITED
            return _count_moves(game, work, state, proof, tt, step.shorter, most, line, since, 0)
    if step.resists or (counting.lists_lines and not since):
        if not _works(game, work, state, proof, tt, number, 0, 0):
            return 0
    first, found = work.listed, 0
    end = first + list_step(game, work, state, proof, step, game.everywhere)
    if step.resists and (end > first + 1 or not counting.lists_lines):
        found, end = 1, first  # The defender's choices make one solution.
    for at in range(first, end):
        move, choice = work.moves[at], choice_at(game, work, at)
        longer = mixed(line ^ mixed(move + number) ^ choice) | 1
        if found >= most or work.fault:
            break
        if counting.solved_in[longer >> 1 & RECENT_LINES - 1] < since:
            continue
        after, more = state.clone(), 0
        outcome = play_step(game, work, state, after, proof, step, move, choice)
        if outcome == ENDS or outcome == FAILS:
            more = 0 + (outcome == ENDS)
        elif game.repeats_turns and after.turn == step.side:
            more = _count_moves(game, work, after, proof, tt, number, most, longer, since, extra_moves + 1)
        elif counting.lists_lines:
            more = _count(
                game, work, after, proof, tt, step.then, outcome >> FACTS_SHIFT, most, longer, since
            )
        else:
            more = 0 + _works(game, work, after, proof, tt, step.then, 0, outcome >> FACTS_SHIFT)
        if more and not (step.sooner and _ends_sooner(game, work, state, proof, tt, number, at)):
            found += more
            counting.solved_in[longer >> 1 & RECENT_LINES - 1] = counting.settings
            counting.last_solved = counting.settings
    work.listed = first
    return found


def _ends_sooner(
    game: GameData, work: Work, state: State, proof: ProofState, tt: TranspositionTable, number: int, at: int
) -> bool:
    """A line is over once the goal is reached or forced, so one that plays on from there is no solution."""
    sooner, move, choice = proof.steps[number].sooner, work.moves[at], choice_at(game, work, at)
    if game.repeats_turns:
        after = state.clone()
        outcome = play_step(game, work, state, after, proof, proof.steps[sooner], move, choice)
        if outcome != ENDS and after.turn == state.turn:
            return False
    return _works(game, work, state, proof, tt, sooner, move, choice)


def count_solutions(
    game: GameData, work: Work, state: State, proof: ProofState, tt: TranspositionTable, most: int
) -> int:
    """It stops at `most` or more. A position whose waiting side is in check has none.

    Settings that are alike have cooks that are alike, so the latest solutions are tried before any search.
    """
    counting, start = proof.counting, state.clone()
    if not counting.may_begin_exposed and in_check(game, work, state, 1 - state.turn):
        return 0
    counting.settings += 1
    start.clock, start.number, since = 0, 0, max(1, counting.settings - _RECENT_SETTINGS)
    if counting.lists_lines and counting.last_solved >= since and most != UNLIMITED:
        if _count(game, work, start.clone(), proof, tt, counting.first, 0, most, 0, since) >= most:
            return most
    return _count(game, work, start, proof, tt, counting.first, 0, most, 0, 0)


def screen(
    game: GameData,
    work: Work,
    state: State,
    proof: ProofState,
    tt: TranspositionTable,
    piece: int,
    wanted: int,
    bars_idle: bool,
) -> int:
    """Try a piece on each of `counting.squares`, or with none the position as it is, and list each count.

    With `bars_idle`, one is added for a setting that would be sound without one of its pieces that are not royal.
    Gives how many are listed, or -1 if the search has no end.
    """
    first = work.listed
    for square in squares(proof.counting.squares):
        setting = state.clone()
        if piece:
            replace(game, work, setting, square, piece)
        count = count_solutions(game, work, setting, proof, tt, wanted + 1)
        if count == wanted and bars_idle:
            royals = royals_of(game, setting, 0) | royals_of(game, setting, 1)
            for other in squares((setting.sides[0] | setting.sides[1]) & ~royals):
                without = setting.clone()
                replace(game, work, without, other, 0)
                if count == wanted and count_solutions(game, work, without, proof, tt, wanted + 1) == wanted:
                    count += 1
        list_move(game, work, min(count, UNLIMITED), 0)
    count, work.listed = work.listed - first, first
    if game.repeats_turns and proof.extra_moves > MOST_EXTRA_MOVES:
        work.fault = 0
        return -1
    return count
