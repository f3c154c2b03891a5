"""Counting the moves that the backward pass will take back, a row at a time.

Those are the quiet moves by plain ways that lead to a legal position. So one mask for each row, of the last piece's squares
that make a legal position, settles a move of another piece for all the row's nodes at once.
"""

from chesslogic.kernel.board import occupancy, replace, royals_of
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.movegen.pins import check_squares, find_pins
from chesslogic.kernel.piece_reach import counts_hold, reach
from chesslogic.kernel.python_subset import Mask, bit, inline, popcount, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.kernel.tables import WayEntry
from chesslogic.model.setup import CODE_FIELD
from chesslogic.search.endgames.forward import is_legal
from chesslogic.search.endgames.index import folds_of, image, locate, node_at, pair_of, set_up
from chesslogic.search.endgames.records import INVERSES, Placing, RowCounts, Rows, Table, Tables


def mark_legal(
    game: GameData, work: Work, state: State, base: Tables, rows: Rows, number: int, start: int, end: int
) -> int:
    table, placing, here = base.tables[number], base.placing.clone(), state.clone()
    for row in range(start, end):
        locate(game, base, table, table.first + row * game.size, placing)
        if not work.fault and set_up(game, work, table, placing, table.men - 1, here):
            rows.legal[row] = _legal_squares(game, work, base, table, here)
    return 0


def _legal_squares(game: GameData, work: Work, base: Tables, table: Table, state: State) -> Mask:
    piece, occupied = table.pieces[table.men - 1], occupancy(game, state)
    code, vacant = piece & CODE_FIELD, table.domains[table.men - 1] & ~occupied
    legal: Mask = 0
    doubtful = vacant
    is_royal = game.has_royal_attribute or game.is_royal[code >> 1]
    if table.is_regular and not (game.own_check or game.attacks_need_trial or is_royal):
        legal, _, doubtful = find_pins(
            game, state, royals_of(game, state, 1 - state.turn), state.turn, occupied
        )
        if code & 1 == state.turn:
            doubtful |= check_squares(game, state, code) & legal
    legal &= vacant & ~doubtful
    for square in squares(doubtful & vacant):
        replace(game, work, state, square, piece)
        legal |= bit(square) if is_legal(game, work, base, state) else 0
        replace(game, work, state, square, 0)
    return legal


@inline
def _enabling(game: GameData, way: WayEntry, occupied: Mask) -> Mask:
    """Where one more piece may stand, for a way whose path is clear to be open."""
    found = game.everywhere & ~way.counted if not way.counted or counts_hold(game, way, occupied) else 0
    for square in squares(way.counted & ~occupied):
        found |= bit(square) if counts_hold(game, way, occupied | bit(square)) else 0
    return found & ~way.clear


@inline
def _targets(game: GameData, code: int, origin: int, occupied: Mask, counts: RowCounts) -> Mask:
    """A piece's quiet targets, wherever the last piece stands. Each gets its item of `enabling`."""
    ways = game.tables[code * game.stride + origin]
    found = ways.quiet & ~occupied
    for target in squares(found):
        counts.enabling[target] = game.everywhere
    for at in range(ways.first_ride, ways.end_ride):
        ride = game.rides[at]
        for number in range(ride.first_way, ride.end_way):
            way = game.ways[number]
            if ride.quiet & ~occupied & bit(way.target) and not way.clear & occupied:
                before = counts.enabling[way.target] if found & bit(way.target) else 0
                counts.enabling[way.target] = before | _enabling(game, way, occupied)
                found |= bit(way.target)
    return found & ~ways.promoting


@inline
def _legal_in(game: GameData, base: Tables, rows: Rows, table: Table, placing: Placing) -> Mask:
    """The mask of a placing's row, as it is before any symmetry folds it."""
    legal = rows.legal[(node_at(game, base, table, placing) - table.first) // game.size]
    pair = pair_of(game, base, table, 0, placing.squares[0], placing.squares[1])
    symmetry = INVERSES[(folds_of(base, table, pair) & 15) - 1]
    if not symmetry or not legal:
        return legal
    turned = game.everywhere
    for square in squares(game.everywhere & ~legal):
        turned ^= bit(image(game, base, symmetry, square))
    return turned


def count_quiet_moves(
    game: GameData,
    base: Tables,
    rows: Rows,
    table: Table,
    placing: Placing,
    occupied: Mask,
    legal: Mask,
    counts: RowCounts,
) -> None:
    """Those of the pieces but the last, which stand on `occupied`, for the last's `legal` squares. `counts` is blank."""
    moved = placing.clone()
    moved.turn = 1 - placing.turn
    for man in range(table.men - 1):
        code = table.movers[2 * man + placing.turn]
        if not code:
            continue
        for target in squares(
            _targets(game, code, placing.squares[man], occupied, counts) & table.domains[man]
        ):
            moved.squares[man] = target
            allowing = legal & counts.enabling[target] & _legal_in(game, base, rows, table, moved)
            if allowing:
                counts.total += 1
                for square in squares(legal ^ allowing):
                    counts.lost[square] += 1
        moved.squares[man] = placing.squares[man]


@inline
def own_quiet_moves(game: GameData, work: Work, code: int, square: int, occupied: Mask, legal: Mask) -> int:
    """Those of the last piece, to its `legal` squares with the other side to move."""
    ways = game.tables[code * game.stride + square]
    return popcount(
        reach(game, work, ways, code >> 1, occupied | bit(square), legal & ~(bit(square) | ways.promoting), 0)
    )
