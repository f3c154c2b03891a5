"""The changes that effects plan before a move, and applying them.

A change is one number on the pending stack: what to do, a square, a second square or a code, and the piece
that it has picked up.
"""

from chesslogic.kernel.board import lift, place
from chesslogic.kernel.moves import fail, push
from chesslogic.kernel.records import HAND_FULL, Game, State, Work
from chesslogic.kernel.subset import Mask, bit, inline
from chesslogic.model.limits import HAND

REMOVE, MOVE, PUT, MARK, TAKE, VICTIM = range(6)
"""The first five are `model.ways.Effect`. A VICTIM only notes a capture."""
_SQUARE, _VALUE, _CARRIED = 3, 13, 23
_FIELD = 1023
_WAS_PROMOTED = 1 << 33


def effect_of(change: int) -> int:
    return change & 7


def square_in(change: int) -> int:
    return change >> _SQUARE & _FIELD


def plan(game: Game, work: Work, effect: int, square: int, value: int) -> None:
    """A change that names no square or no piece does nothing."""
    names_piece = (effect == PUT) + (effect == TAKE)
    if square == game.size or (effect == MOVE and value == game.size):
        return
    if not names_piece or 4 <= value < game.code_count:
        push(game, work, effect | square << _SQUARE | value << _VALUE)


def note_victims(game: Game, work: Work, lifted: State, side: int, target: int, first: int) -> Mask:
    """The enemies captured by landing, or by the removals from `first` on. Each is also pushed, in order."""
    end, open_ = work.pending_top, lifted.sides[1 - side]
    for at in range(first, end):
        if effect_of(work.pending[at]) == MOVE:
            open_ &= ~bit(square_in(work.pending[at]))
    victims = open_ & bit(target)
    if victims:
        plan(game, work, VICTIM, target, 0)
    for at in range(first, end):
        square = square_in(work.pending[at])
        if effect_of(work.pending[at]) == REMOVE and open_ & ~victims & bit(square):
            victims |= bit(square)
            plan(game, work, VICTIM, square, 0)
    return victims


@inline
def replace(game: Game, work: Work, state: State, square: int, code: int, promoted: bool) -> None:
    """Whatever stood on the square goes, and its flags with it."""
    lift(state, square)
    state.unmoved &= ~bit(square)
    if game.tracks_promoted:
        state.promoted = state.promoted | bit(square) if promoted else state.promoted & ~bit(square)
    if code:
        place(game, work, state, square, code)


def pick_up(game: Game, work: Work, state: State, first: int) -> None:
    """Carried pieces leave the board before the mover lands."""
    for at in range(first, work.pending_top):
        change = work.pending[at]
        if effect_of(change) == MOVE:
            square = square_in(change)
            flag = _WAS_PROMOTED if state.promoted & bit(square) else 0
            work.pending[at] = change | state.cells[square] << _CARRIED | flag
            replace(game, work, state, square, 0, False)


def apply(game: Game, work: Work, state: State, first: int) -> None:
    for at in range(first, work.pending_top):
        change = work.pending[at]
        effect, square, value = effect_of(change), square_in(change), change >> _VALUE & _FIELD
        if effect == MARK:
            state.marked |= bit(square)
        elif effect == TAKE:
            _take(game, work, state, value)
        elif effect != VICTIM:
            if effect == MOVE:
                square, value = value, change >> _CARRIED & _FIELD
            if value or effect == REMOVE:
                replace(game, work, state, square, value, change & _WAS_PROMOTED != 0)


def _take(game: Game, work: Work, state: State, code: int) -> None:
    if game.hand_count:
        held = 0
        for each in range(game.hand_count):
            held += state.hands[each]
        if held == HAND:
            fail(work, HAND_FULL)
        else:
            state.hands[code] += 1
