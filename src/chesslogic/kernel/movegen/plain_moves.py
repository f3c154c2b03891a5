"""Listing or counting one piece's plain moves, given which of them must be played out."""

from chesslogic.kernel.game_data import BOARD, HAND, GameData
from chesslogic.kernel.move_encoding import move_of, mover_of, origin_of
from chesslogic.kernel.move_list import list_move
from chesslogic.kernel.movegen.trial_moves import list_arrivals
from chesslogic.kernel.python_subset import Mask, Static, bit, inline, popcount, rare, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.kernel.tables import ONTO_EMPTY, ONTO_ENEMY, Table

LISTING, COUNTING, SEEKING = range(3)
"""List every move; count them; or stop once there is known to be one."""


def _list_all(game: GameData, work: Work, start: int, targets: Mask, occupied: Mask) -> None:
    for target in squares(targets):
        list_move(game, work, start | target | (game.capture_flag if occupied & bit(target) else 0), 0)


@rare
def list_singly(
    game: GameData,
    work: Work,
    state: State,
    table: Table,
    start: int,
    targets: Mask,
    doubtful: Mask,
    mode: int,
) -> None:
    """List moves that may be doubtful, promote or leave marks. `start` is a move but for its target."""
    origin, first = origin_of(game, start), work.listed
    promoting = game.tables[mover_of(game, start) * game.stride + origin].promoting
    for target in squares(targets):
        move, here = start | target, bit(target)
        takes = state.cells[target] != 0 and target != origin
        if takes:
            move |= game.capture_flag
        if table.marking & here:
            for at in range(table.end_special, table.end_marking):
                way = game.ways[at]
                if way.target == target and way.onto & (ONTO_ENEMY if takes else ONTO_EMPTY):
                    move |= at << game.way_shift
        list_arrivals(game, work, state, move, not doubtful & here, promoting & here != 0)
        if mode == SEEKING and work.listed > first:
            break


@inline
def add_moves(
    game: GameData,
    work: Work,
    state: State,
    table: Table,
    kind: Static,
    origin: int,
    targets: Mask,
    doubtful: Mask,
    mode: Static,
) -> int:
    """List one piece's plain moves. The result counts those that a mode other than LISTING left unlisted."""
    singly = targets & doubtful
    if game.promotes_or_marks[kind]:
        singly |= targets & (table.promoting | table.marking if mode == LISTING else table.promoting)
    if mode == LISTING and singly:
        # `check_squares` doubts more while tables are unfilled, and the order of the list must not show that.
        if game.check_matters[BOARD][kind] or game.check_matters[HAND][kind] or game.flips[kind]:
            singly = targets
    if singly and (mode != SEEKING or singly == targets):
        start = move_of(game, 2 * kind + state.turn, origin, 0)
        list_singly(game, work, state, table, start, singly, doubtful, mode)
    if mode != LISTING:
        return popcount(targets ^ singly)
    if targets != singly:
        start = move_of(game, 2 * kind + state.turn, origin, 0)
        _list_all(game, work, start, targets ^ singly, state.sides[0] | state.sides[1])
    return 0
