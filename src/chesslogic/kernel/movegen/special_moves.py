"""The moves by special ways: those that have effects, or a condition that masks can't hold."""

from chesslogic.kernel.board import bit_or_none, lift
from chesslogic.kernel.borrowing import CASTLING, QUIET, TAKING, goals_of, hide
from chesslogic.kernel.effects import first_victim, note_victims
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.move_encoding import landing_as, mover_of, origin_of, record_of, way_of
from chesslogic.kernel.movegen.check_info import CheckInfo
from chesslogic.kernel.movegen.trial_moves import list_arrivals, merge_duplicates
from chesslogic.kernel.piece_reach import fits
from chesslogic.kernel.python_subset import Mask, bit, inline, rare
from chesslogic.kernel.scratch import STACK_FULL, Work, fail
from chesslogic.kernel.state import State
from chesslogic.kernel.tables import ONTO_ENEMY, Table
from chesslogic.kernel.trial_attacks import is_restrained


@rare
def list_specials(
    game: GameData,
    work: Work,
    state: State,
    info: CheckInfo,
    table: Table,
    start: int,
    source: int,
    hidden: Mask,
    doubtful: Mask,
) -> None:
    """List the moves by a table's special ways that a move source's modes allow. A source of 0 allows all.

    A plain move to any target that is not `doubtful` would be legal.
    """
    code, origin, first, has_namesakes = mover_of(game, start), origin_of(game, start), work.listed, False
    occupied = info.occupied & ~bit_or_none(game, origin) & ~hidden
    promoting = game.tables[code * game.stride + origin].promoting
    seen, is_lifted = state, origin == game.size
    for at in range(table.first_special, table.end_special):
        way = game.ways[at]
        if not fits(game, state, way, code & 1, occupied):
            continue
        here, castles = bit(way.target), way.partner != game.size
        if game.borrows_or_overlooks and source:
            takes = way.removes != 0 or (way.onto & ONTO_ENEMY != 0 and occupied & here != 0)
            mode = CASTLING if way.is_personal else TAKING if takes else QUIET
            if not source & mode or not goals_of(game, source) & here & ~hidden:
                continue
        may_promote = not castles and promoting & here != 0
        if not game.lends or may_promote or game.standing[code] & here:
            move = start | way.target | at << game.way_shift
            if not is_lifted:
                seen, is_lifted = state.clone(), True
                lift(game, seen, origin)
                if game.overlooks:
                    hide(game, work, state, seen, 1, move)
            is_safe = way.is_bare != 0 and not here & (doubtful | occupied & ~info.enemies)
            if castles:
                move |= game.castling_flag
            elif is_safe and occupied & here:
                move |= game.capture_flag
            _list_way(game, work, state, seen, info, move, is_safe, may_promote)
            has_namesakes = has_namesakes or way.namesake != 0
    if has_namesakes and work.listed > first + 1:
        merge_duplicates(game, work, state, first)


@inline
def _list_way(
    game: GameData,
    work: Work,
    state: State,
    seen: State,
    info: CheckInfo,
    move: int,
    is_safe: bool,
    may_promote: bool,
) -> None:
    way = game.ways[way_of(game, move)]
    while not way.tested or game.solves(game, work, state, seen, 1, move, way.args):
        if not (game.has_restraints or info.captures_only) or _is_wanted(game, work, state, seen, info, move):
            list_arrivals(game, work, state, move, is_safe, may_promote)
        if not way.has_branches or work.fault:
            break
        move += 1 << game.pick_shift
        if move >> 62:
            fail(work, STACK_FULL)


def _is_wanted(game: GameData, work: Work, state: State, seen: State, info: CheckInfo, move: int) -> bool:
    """Whether a special way is free of restraints, and captures if it must. Only its effects can tell."""
    way, origin = game.ways[way_of(game, move)], origin_of(game, move)
    first, lifted = work.pending_top, state.clone()
    if origin != game.size:
        lift(game, lifted, origin)
    game.effects(game, work, state, seen, 1, move, way.args)
    note_victims(game, work, lifted, state.turn, way.target, first)
    victim, work.pending_top = first_victim(game, work, first), first
    if info.captures_only and victim == game.size:
        return False
    record = record_of(game, landing_as(game, move, way.lender), victim)
    return not is_restrained(game, work, state, lifted, 1, record)
