"""The moves that no rule objects to. Most are found by masks, a piece at a time, and never played out."""

from chesslogic.kernel.board import fill_table
from chesslogic.kernel.borrowing import QUIET, move_source_of
from chesslogic.kernel.game_data import BOARD, HAND, GameData
from chesslogic.kernel.move_encoding import move_of
from chesslogic.kernel.movegen.borrowed_moves import NOTHING_BORROWED, list_borrowed
from chesslogic.kernel.movegen.check_info import (
    ANYWHERE,
    CheckInfo,
    passing_is_banned,
    set_check_info,
    sort_targets,
    sort_tied_targets,
)
from chesslogic.kernel.movegen.pins import discovered_checks
from chesslogic.kernel.movegen.plain_moves import LISTING, SEEKING, add_moves
from chesslogic.kernel.movegen.special_moves import list_specials
from chesslogic.kernel.movegen.trial_moves import keep_legal, play_out, unrestrained
from chesslogic.kernel.piece_reach import reach
from chesslogic.kernel.python_subset import Mask, Static, bit, inline, rare, squares
from chesslogic.kernel.scratch import Work, blame
from chesslogic.kernel.state import State


@inline
def _piece_moves(
    game: GameData,
    work: Work,
    state: State,
    info: CheckInfo,
    kind: Static,
    side: int,
    origin: int,
    is_tied: Static,
    allowed: Mask,
    doubtful: Mask,
    mode: Static,
) -> int:
    """`allowed` and `doubtful` are from `sort_targets`, except that a tied piece works out its own."""
    if game.borrowers[kind]:
        count = list_borrowed(game, work, state, info, origin, is_tied != 0, mode)
        if count != NOTHING_BORROWED:
            return count
    code = 2 * kind + side
    table = game.tables[code * game.stride + origin]
    targets = reach(game, work, table, kind, info.occupied, info.vacant, info.enemies)
    if game.lends:
        targets &= game.standing[code] | table.promoting
    if game.restrainable[BOARD][kind] and targets:
        targets = unrestrained(game, work, state, move_of(game, code, origin, 0), targets)
    if is_tied and targets:
        allowed, doubtful = sort_tied_targets(game, work, state, info, kind, origin, targets)
    count = add_moves(game, work, state, table, kind, origin, targets & allowed, doubtful, mode)
    if game.has_specials[kind] and (table.restless or table.wake & state.marked):
        doubtful = game.everywhere if is_tied else doubtful | ~allowed
        list_specials(game, work, state, info, table, move_of(game, code, origin, 0), 0, 0, doubtful)
    return count


@rare
def _pinned_moves(
    game: GameData, work: Work, state: State, info: CheckInfo, origin: int, mode: Static
) -> int:
    """Few pieces are pinned, so one copy of the code serves every kind."""
    return _piece_moves(
        game, work, state, info, state.cells[origin] >> 1, state.turn, origin, True, 0, 0, mode
    )


@inline
def _drops(game: GameData, work: Work, state: State, info: CheckInfo, kind: int, mode: Static) -> int:
    code = 2 * kind + state.turn
    if not game.ready_in_hand[code]:
        fill_table(game, work, code, game.size)
    table, start = game.tables[code * game.stride + game.size], move_of(game, code, game.size, 0)
    targets = reach(game, work, table, kind, info.occupied, info.vacant, 0) & game.standing[code]
    allowed, doubtful = sort_targets(game, work, state, HAND, kind, game.size, info.evasions, info.doubtful)
    if game.drop_sampled[kind] and passing_is_banned(game, work, state, start):
        allowed, doubtful = game.everywhere, game.everywhere
    if game.check_matters[HAND][kind]:
        _, discovering = discovered_checks(game, state)
        doubtful |= discovering
    targets &= allowed
    if game.restrainable[HAND][kind] and targets:
        targets = unrestrained(game, work, state, start, targets)
    count = add_moves(game, work, state, table, kind, game.size, targets, doubtful, mode)
    if table.restless or table.wake & state.marked:
        source = move_source_of(game, code, game.size, QUIET)
        list_specials(game, work, state, info, table, start, source, 0, doubtful | ~allowed)
    return count


@inline
def _board_moves(game: GameData, work: Work, state: State, info: CheckInfo, among: Mask, mode: Static) -> int:
    side, first, count = state.turn, work.listed, 0
    tied = (info.pinned | info.always_played | info.royals) & state.sides[side] & among
    if game.overlooks:
        for origin in squares(state.sides[side] & among):
            if mode != SEEKING or not (count or work.listed > first):
                count += list_borrowed(game, work, state, info, origin, tied & bit(origin) != 0, mode)
        return count
    free = among & ~tied
    # Unless it is in check, a royal piece is the dearest way to find that there is a move, so it waits.
    if mode != SEEKING or info.evasions != game.everywhere or info.doubtful == game.everywhere:
        for kind in game.royal_kinds:
            for origin in squares(state.pieces[2 * kind + side] & among):
                count += _piece_moves(game, work, state, info, kind, side, origin, True, 0, 0, mode)
            tied &= ~state.pieces[2 * kind + side]
    for kind in game.common_kinds:
        if mode == SEEKING and (count or work.listed > first):
            return count
        origins = state.pieces[2 * kind + side] & free
        if origins:
            allowed, doubtful = sort_targets(
                game, work, state, BOARD, kind, ANYWHERE, info.evasions, info.doubtful
            )
            for origin in squares(origins):
                if game.is_guarded[BOARD][kind]:
                    allowed, doubtful = sort_targets(
                        game, work, state, BOARD, kind, origin, info.evasions, info.doubtful
                    )
                count += _piece_moves(
                    game, work, state, info, kind, side, origin, False, allowed, doubtful, mode
                )
    for origin in squares(tied):
        if mode == SEEKING and (count or work.listed > first):
            break
        count += _pinned_moves(game, work, state, info, origin, mode)
    return count


@rare
def _list_enemy_moves(game: GameData, work: Work, state: State, among: Mask, captures_only: bool) -> None:
    """They are found as their owner would find them, and then judged as moves of the side whose turn it is."""
    first, turned, info = work.listed, state.clone(), CheckInfo()
    turned.turn = 1 - state.turn
    set_check_info(game, work, turned, info, captures_only)
    outer, work.unjudged_level = work.unjudged_level, work.level + 1
    _board_moves(game, work, turned, info, among & ~state.sides[state.turn], LISTING)
    work.unjudged_level = outer
    keep_legal(game, work, state, first)


def generate(game: GameData, work: Work, state: State, among: Mask, captures_only: bool, mode: Static) -> int:
    """How many moves the pieces on `among` have. With LISTING they are left on the list.

    Drops count if `among` is the whole board or none of it.
    """
    side, first, count = state.turn, work.listed, 0
    info = CheckInfo()
    set_check_info(game, work, state, info, captures_only)
    if game.moves_own_pieces:
        count = _board_moves(game, work, state, info, among, mode)
    if game.moves_enemy_pieces and not (mode == SEEKING and (count or work.listed > first)):
        _list_enemy_moves(game, work, state, among, captures_only)
    wants_drops = game.has_drops and (not among or among == game.everywhere)
    if wants_drops and not (mode == SEEKING and (count or work.listed > first)):
        for dropped in range(2, game.code_count // 2):
            spent = game.supplies[2 * dropped + side]
            if not spent or (game.hand_count and spent < game.code_count and state.hands[spent]):
                count += _drops(game, work, state, info, dropped, mode)
    if game.passes and among == game.everywhere and not captures_only:
        move = move_of(game, side, game.size, game.size)
        for when_stuck in range(2):
            if not (count or work.listed > first) or not (when_stuck or mode == SEEKING):
                if game.may_pass(game, work, state, state, 0, move, when_stuck):
                    play_out(game, work, state, move)

    blame(work, state)
    count += work.listed - first
    if mode != LISTING:
        work.listed = first
    return count
