"""Which last moves can't reach the goal, and so need not be played.

A mate must give check. A mate or a stalemate must also take away every reply. So a reply that is legal now is
imagined made, and only those moves are kept that might get in its way or attack a royal piece after it.
"""

from chesslogic.kernel.board import bit_or_none, code_for, occupancy, royals_of
from chesslogic.kernel.game_data import BOARD, HAND, GameData
from chesslogic.kernel.move_encoding import is_pass, lands_of, mover_of, origin_of, target_of, way_of
from chesslogic.kernel.move_list import keep_move
from chesslogic.kernel.movegen.pins import check_squares, find_pins
from chesslogic.kernel.piece_reach import reach
from chesslogic.kernel.python_subset import Mask, Static, bit, inline, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.kernel.threats import may_hit
from chesslogic.search.problems.goals import CHECK, MATE
from chesslogic.search.problems.state import StepRecord

_MOST_REPLIES = 2
"""By pieces that are not royal. More would leave little but the checks, as these do."""


def promising_pieces(game: GameData, work: Work, state: State, step: StepRecord) -> Mask:
    """The pieces that may have a move which reaches the goal. Their tables tell that, with no move listed."""
    if game.own_check or game.overlooks or game.moves_enemy_pieces or game.has_drops or game.passes:
        return game.everywhere
    side, occupied = state.turn, occupancy(game, state)
    royals, enemies = royals_of(game, state, 1 - side), state.sides[1 - side]
    flights = _flights(game, state, royals) if _confines(game, step) else 0
    once: Mask = 0
    twice: Mask = 0
    for origin in squares(state.sides[side] if flights else 0):
        threatened = game.tables[state.cells[origin] * game.stride + origin].threatens
        once, twice = once | threatened, twice | once & threatened
    evasions: Mask = 0
    discoverers: Mask = 0
    doubtful: Mask = 0
    if step.goal == MATE or step.goal == CHECK:
        evasions, discoverers, doubtful = find_pins(game, state, royals, side, occupied)
    found: Mask = 0
    for origin in squares(state.sides[side]):
        code, targets = code_for(game, state, origin, side), game.everywhere
        kind, table = code >> 1, game.tables[code * game.stride + origin]
        if (
            game.borrowers[kind]
            or game.alters_quiet[BOARD][kind]
            or table.restless
            or table.wake & state.marked
        ):
            found |= bit(origin)
            continue
        for flight in squares(flights & ~twice & (~once | table.threatens)):
            targets &= game.origins[code * game.stride + flight] | bit(flight)
        if targets and evasions == game.everywhere and not discoverers & bit(origin):
            targets &= check_squares(game, state, code) | doubtful | royals
        targets |= game.everywhere & ~game.ready[code] | table.promoting | table.marking
        targets |= enemies if game.alters_captures[kind] else 0
        if targets and reach(game, work, table, kind, occupied, targets & ~occupied, targets & enemies):
            found |= bit(origin)
    return found


@inline
def _confines(game: GameData, step: StepRecord) -> bool:
    """Whether the goal takes away every reply, in a game where some are legal for certain."""
    if game.safety_matters or game.samples or game.exclusions or game.has_neutrals:
        return False
    return step.confines != 0


def _flights(game: GameData, state: State, royals: Mask) -> Mask:
    """The sure leaps of a lone royal piece."""
    for royal in squares(0 if royals & royals - 1 else royals):
        return _sure_leaps(game, state, BOARD, state.cells[royal], royal)
    return 0


def keep_promising(game: GameData, work: Work, state: State, step: StepRecord, first: int) -> None:
    """Drop from the list some moves that can't reach the goal."""
    goal, royals, confines = step.goal, royals_of(game, state, 1 - state.turn), _confines(game, step)
    if game.own_check or game.overlooks or game.moves_enemy_pieces:
        return
    if confines:
        _keep_covering(game, work, state, first, royals)
    if goal == MATE or goal == CHECK:
        _keep_attacking(game, work, state, first, royals, occupancy(game, state), royals)
    elif confines:
        _keep_hindering(game, work, state, first, royals)


@inline
def _sure_leaps(game: GameData, state: State, place: Static, code: int, origin: int) -> Mask:
    """The empty squares that a piece may leap or be dropped to, if that leaves no royal piece attacked."""
    kind = code >> 1
    if game.alters_quiet[place][kind] or game.must_play_quiet[place][kind] or game.restrainable[place][kind]:
        return 0
    if game.check_matters[place][kind] or (
        game.drop_sampled[kind] if place == HAND else game.borrowers[kind]
    ):
        return 0
    table = game.tables[code * game.stride + origin]
    return table.quiet & ~table.promoting & game.standing[code] & ~occupancy(game, state)


def _keep_covering(game: GameData, work: Work, state: State, first: int, royals: Mask) -> None:
    """A move must by itself take away all the flights of a lone royal piece that no other piece ever attacks."""
    flights = _flights(game, state, royals)
    for square in squares(state.sides[state.turn] if flights else 0):
        flights &= ~game.tables[state.cells[square] * game.stride + square].threatens
    if not flights:
        return
    kept = first
    for at in range(first, work.listed):
        move = work.moves[at]
        lands, target = lands_of(game, move), target_of(game, move)
        if (
            not _is_plain(game, move)
            or not game.ready[lands] & bit(target)
            or not flights & ~bit(target) & ~game.tables[lands * game.stride + target].threatens
        ):
            keep_move(game, work, at, kept)
            kept += 1
    work.listed = kept


def _keep_hindering(game: GameData, work: Work, state: State, first: int, royals: Mask) -> None:
    """A move must take away a few replies by other pieces, and then each move of a royal one."""
    side, occupied, replies = 1 - state.turn, occupancy(game, state), 0
    for kind in range(0 if game.has_later_effects or not game.has_drops else game.hand_count // 2):
        code = 2 * kind + side  # Where there are later effects, a move might empty the other hand.
        if state.hands[code] and game.supplies[code] == code and game.ready_in_hand[code]:
            targets = _sure_leaps(game, state, HAND, code, game.size)
            if targets and replies < _MOST_REPLIES:
                one = targets & ~(targets - 1)
                _keep_attacking(game, work, state, first, royals, occupied | one, one)
                replies += 1
    for origin in squares(state.sides[side] & ~royals):
        if replies == _MOST_REPLIES or work.listed == first:
            break
        targets = _sure_leaps(game, state, BOARD, state.cells[origin], origin)
        if targets:
            ends = bit(origin) | targets & ~(targets - 1)
            _keep_attacking(game, work, state, first, royals, occupied ^ ends, ends)
            replies += 1
    for origin in squares(royals):
        for target in squares(_sure_leaps(game, state, BOARD, state.cells[origin], origin)):
            ends = bit(origin) | bit(target)
            _keep_attacking(game, work, state, first, royals ^ ends, occupied ^ ends, ends)


def _keep_attacking(
    game: GameData, work: Work, state: State, first: int, royals: Mask, occupied: Mask, touched: Mask
) -> None:
    """Keep the moves that land on `touched`, or after which one of `royals` might be attacked."""
    if work.listed == first:
        return
    evasions, discoverers, doubtful = find_pins(game, state, royals, state.turn, occupied)
    if evasions != game.everywhere or doubtful == game.everywhere:
        return
    kept = first
    for at in range(first, work.listed):
        move = work.moves[at]
        lands, target = lands_of(game, move), target_of(game, move)
        left = bit_or_none(game, origin_of(game, move))
        if (
            not _is_plain(game, move)
            or discoverers & left | (touched | doubtful | ~game.ready[lands]) & bit(target)
            or may_hit(game, lands, target, royals, occupied & ~left)
        ):
            keep_move(game, work, at, kept)
            kept += 1
    work.listed = kept


def _is_plain(game: GameData, move: int) -> bool:
    """Whether a move changes no square but its own two."""
    kind = mover_of(game, move) >> 1
    if way_of(game, move) or is_pass(game, move):
        return False
    if origin_of(game, move) == game.size:
        return not game.alters_quiet[HAND][kind]
    return not (game.alters_captures[kind] if move & game.capture_flag else game.alters_quiet[BOARD][kind])
