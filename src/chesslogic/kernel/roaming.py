"""The moves of a piece that may borrow other ways, or overlook other pieces."""

from chesslogic.kernel.board import code_for, lift
from chesslogic.kernel.gaits import QUIET, TAKING, goals_of, hide, lender_of, push_gaits, start_of
from chesslogic.kernel.moves import landing_as, move_of
from chesslogic.kernel.records import Game, State, Work
from chesslogic.kernel.safety import Outlook
from chesslogic.kernel.subset import Mask, bit, rare
from chesslogic.kernel.trying import list_one_by_one, list_specials, merge_twins, unrestrained
from chesslogic.kernel.ways import reach


@rare
def list_roaming(game: Game, work: Work, state: State, outlook: Outlook, origin: int) -> None:
    code, here, listed, first = (
        code_for(game, state, origin, state.turn),
        bit(origin),
        work.listed,
        work.pending_top,
    )
    own, start, seen = game.tables[code * game.stride + origin], move_of(game, code, origin, 0), state.clone()
    lift(game, seen, origin)
    push_gaits(game, work, state, seen, 1, start)
    hidden: Mask = hide(game, work, state, seen, 1, start) if game.overlooks else 0
    occupied, allowed = outlook.occupied & ~here & ~hidden, game.standing[code] | own.promoting
    vacant, prey = outlook.vacant if outlook.captures_only else outlook.vacant | here, outlook.prey & occupied
    plain: Mask = 0
    for at in range(first, work.pending_top):
        gait = work.pending[at]
        lender = lender_of(gait)
        table = game.tables[lender * game.stride + start_of(gait)]
        targets = reach(
            game,
            work,
            table,
            lender >> 1,
            occupied,
            vacant if gait & QUIET else 0,
            prey if gait & TAKING else 0,
        )
        targets &= allowed & goals_of(game, gait)
        if game.has_restraints and targets:
            targets = unrestrained(game, work, state, landing_as(game, start, lender), targets)
        plain |= targets & ~table.marking
        if targets & table.marking:
            list_one_by_one(
                game, work, state, table, own.promoting, start, targets & table.marking, game.everywhere
            )
        if table.restless or table.wake & state.marked:
            list_specials(game, work, state, outlook, table, start, gait, hidden)
    may_repeat = work.listed > listed and work.pending_top > first + 1
    work.pending_top = first
    list_one_by_one(
        game, work, state, game.tables[0], own.promoting, start, plain, game.everywhere
    )  # No marks.
    if may_repeat:
        merge_twins(game, work, state, listed)
