"""One piece's legal moves, where a rule asks whether it has any or has it play one.

They are found without the rules that themselves ask about moves, so that no rule leads back to itself.
"""

from chesslogic.kernel.board import replace
from chesslogic.kernel.choices import choose
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.make import attempt
from chesslogic.kernel.move_encoding import origin_of, target_of
from chesslogic.kernel.move_list import choice_at, keep_move
from chesslogic.kernel.movegen.generator import generate
from chesslogic.kernel.movegen.plain_moves import LISTING
from chesslogic.kernel.movegen.trial_moves import is_legal, is_legal_at
from chesslogic.kernel.python_subset import bit, rare
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.kernel.trial_attacks import can_hold
from chesslogic.model.limits import MATE_LEVELS


@rare
def _list_moves_from(game: GameData, work: Work, state: State, square: int) -> None:
    first, kept, ticket = work.listed, work.listed, work.ticket
    generate(game, work, state, bit(square), False, LISTING)
    work.ticket = ticket
    for at in range(first, work.listed):
        if origin_of(game, work.moves[at]) == square:
            keep_move(game, work, at, kept)
            kept += 1
    work.listed = kept


def could_move(game: GameData, work: Work, state: State, code: int, square: int) -> bool:
    """Whether a piece that stood on a square would have a legal move that is no capture."""
    if not can_hold(game, state, code, square):
        return False
    first, level, placed, found = work.listed, work.level, state.clone(), False
    replace(game, work, placed, square, code)
    placed.turn, work.level = code & 1, MATE_LEVELS
    outer, work.unjudged_level = work.unjudged_level, MATE_LEVELS + 1  # One legal move is enough.
    _list_moves_from(game, work, placed, square)
    work.unjudged_level = 0
    for at in range(first, work.listed):
        if not (found or work.moves[at] & game.capture_flag):
            found = is_legal_at(game, work, placed, at)
    work.unjudged_level = outer
    work.listed, work.level = first, level
    return found


def _chosen(game: GameData, work: Work, first: int) -> int:
    """The place of one of the listed moves. The quiet ones are one option at first, to keep a long series' number small."""
    captures = 0
    for at in range(first, work.listed):
        captures += work.moves[at] & game.capture_flag != 0
    quiet = work.listed - first - captures
    skipped, flag = choose(work, captures + (quiet > 0)), game.capture_flag
    if skipped == captures and quiet:
        skipped, flag = choose(work, quiet), 0
    for at in range(first, work.listed):
        if work.moves[at] & game.capture_flag == flag:
            if not skipped:
                return at
            skipped -= 1
    return first


def play_from(game: GameData, work: Work, before: State, state: State, record: int, square: int) -> int:
    """Go on with a move of the piece on a square. The result is the whole move's record, or 0 if there is no way on."""
    first, level, start = work.listed, work.level, state.clone()
    start.turn, work.level, work.ticket = before.turn, MATE_LEVELS, 0
    if square != game.size and is_legal(game, work, before, state, game.everywhere & 0, record):
        _list_moves_from(game, work, start, square)
    if work.listed == first or work.fault:
        record = 0
    else:
        at = _chosen(game, work, first)
        state.turn = start.turn
        _, last, _ = attempt(game, work, start, state, work.moves[at], choice_at(game, work, at), 0)
        state.clock, state.number = start.clock, start.number
        if square == target_of(game, record):
            record = record & ~game.square_field | target_of(game, last)
    work.listed, work.level = first, level
    return record
