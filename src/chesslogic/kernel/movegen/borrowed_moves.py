"""The moves of a piece that borrows other pieces' ways, or that overlooks some pieces.

In Annan chess, a pawn in front of a friendly knight moves as a knight. So in each position the rules give the piece a
list of *move sources*, here "a knight on the pawn's square", and its moves are read from the table of each. Two
sources may reach one square, and that is still one move.
"""

from chesslogic.kernel.board import code_for, lift
from chesslogic.kernel.borrowing import (
    ALL_MODES,
    QUIET,
    TAKING,
    goals_of,
    lender_of,
    lift_all,
    move_source_of,
    overlooked,
    push_move_sources,
    start_of,
)
from chesslogic.kernel.game_data import BOARD, GameData
from chesslogic.kernel.move_encoding import landing_as, move_of, mover_of, origin_of
from chesslogic.kernel.movegen.check_info import ANYWHERE, CheckInfo, sort_targets, sort_tied_targets
from chesslogic.kernel.movegen.plain_moves import LISTING, SEEKING, list_singly
from chesslogic.kernel.movegen.special_moves import list_specials
from chesslogic.kernel.movegen.trial_moves import merge_duplicates, unrestrained
from chesslogic.kernel.piece_reach import reach
from chesslogic.kernel.python_subset import Mask, bit, inline, popcount, rare
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.kernel.tables import Table

NOTHING_BORROWED = -1


@rare
def list_borrowed(
    game: GameData, work: Work, state: State, info: CheckInfo, origin: int, is_tied: bool, mode: int
) -> int:
    """List a piece's moves, and count those left unlisted; or give NOTHING_BORROWED if it just moves as itself."""
    code, first_move, first_source = code_for(game, state, origin, state.turn), work.listed, work.pending_top
    start, lifted = move_of(game, code, origin, 0), state.clone()
    lift(game, lifted, origin)
    hidden: Mask = overlooked(game, work, state, lifted, 1, start) if game.overlooks else 0
    if game.overlooks and game.borrows:
        lift_all(game, lifted, hidden)
    push_move_sources(game, work, state, lifted, 1, start, game.size)
    if not game.overlooks and work.pending_top == first_source + 1:
        if work.pending[first_source] == move_source_of(game, code, origin, ALL_MODES):
            work.pending_top = first_source
            return NOTHING_BORROWED

    # A borrowed way may start elsewhere and so end on the piece's own square, which the pins don't allow for.
    _, doubtful = sort_targets(game, work, state, BOARD, code >> 1, ANYWHERE, info.evasions, info.doubtful)
    doubtful = game.everywhere if is_tied else doubtful | bit(origin)
    plain, may_repeat = _read_sources(game, work, state, info, start, first_source, hidden, doubtful)
    work.pending_top = first_source
    if is_tied and plain and not game.overlooks:
        _, doubtful = sort_tied_targets(game, work, state, info, code >> 1, origin, plain)
        doubtful |= bit(origin)

    promoting = game.tables[code * game.stride + origin].promoting
    counted: Mask = 0 if mode == LISTING or may_repeat else plain & ~doubtful & ~promoting
    if plain != counted and not (mode == SEEKING and counted):
        without_marks = game.tables[0]
        list_singly(game, work, state, without_marks, start, plain ^ counted, doubtful, mode)
    if may_repeat:
        merge_duplicates(game, work, state, first_move)
    return popcount(counted)


@inline
def _read_sources(
    game: GameData,
    work: Work,
    state: State,
    info: CheckInfo,
    start: int,
    first: int,
    hidden: Mask,
    doubtful: Mask,
) -> tuple[Mask, bool]:
    """Go through the sources pushed from `first` on, and list the moves that are special or leave marks.

    It gives the targets of the other moves, and whether some move may have come from two sources.
    """
    plain: Mask = 0
    marking: Mask = 0
    may_repeat = False
    for at in range(first, work.pending_top):
        source, listed = work.pending[at], work.listed
        table = game.tables[lender_of(source) * game.stride + start_of(source)]
        targets = _targets(game, work, state, info, table, start, source, hidden)
        plain |= targets & ~table.marking
        if table.restless or table.wake & state.marked:
            list_specials(game, work, state, info, table, start, source, hidden, game.everywhere)
            may_repeat = may_repeat or work.listed > listed
        targets &= table.marking
        if targets:
            list_singly(game, work, state, table, start, targets, doubtful, LISTING)
            may_repeat = may_repeat or marking & targets != 0
            marking |= targets
    return plain, (may_repeat or marking & plain != 0) and work.pending_top > first + 1


@inline
def _targets(
    game: GameData,
    work: Work,
    state: State,
    info: CheckInfo,
    table: Table,
    start: int,
    source: int,
    hidden: Mask,
) -> Mask:
    """Where one source's plain ways take the piece, which must be able to stand there or else promote."""
    code, origin, lender = mover_of(game, start), origin_of(game, start), lender_of(source)
    occupied = info.occupied & ~bit(origin) & ~hidden
    vacant: Mask = info.vacant | bit(origin) if source & QUIET and not info.captures_only else 0
    enemies: Mask = info.enemies & occupied if source & TAKING else 0
    targets = reach(game, work, table, lender >> 1, occupied, vacant, enemies) & goals_of(game, source)
    targets &= game.standing[code] | game.tables[code * game.stride + origin].promoting
    if game.has_restraints and targets:
        return unrestrained(game, work, state, landing_as(game, start, lender), targets)
    return targets
