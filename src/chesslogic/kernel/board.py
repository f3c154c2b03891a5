"""Reading and changing the squares of a state. A neutral piece is in the masks of both sides."""

from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.python_subset import Mask, bit, inline, rare
from chesslogic.kernel.scratch import HALTED, Work, fail
from chesslogic.kernel.state import HOLES, WALLS, State
from chesslogic.model.setup import CODE_FIELD, FIRST_PLANE_SHIFT, HOLE, NEUTRAL, PROMOTED_BIT, ROYAL, WALL


def royals_of(game: GameData, state: State, side: int) -> Mask:
    found: Mask = state.attributes[ROYAL] & state.sides[side] if game.has_royal_attribute else 0
    for kind in game.royal_kinds:
        found |= state.pieces[2 * kind + side]
    return found


def obstacles(game: GameData, state: State) -> Mask:
    return state.obstacles[WALLS] | state.obstacles[HOLES] if game.obstacle_count else 0


def occupancy(game: GameData, state: State) -> Mask:
    """The squares that are not empty."""
    return state.sides[0] | state.sides[1] | obstacles(game, state)


def bit_or_none(game: GameData, square: int) -> Mask:
    return 0 if square == game.size else bit(square)


def code_for(game: GameData, state: State, square: int, side: int) -> int:
    """The code of a piece that is known to be one of `side` or neutral."""
    return state.cells[square] & ~1 | side if game.has_neutrals else state.cells[square]


def piece_at(game: GameData, state: State, square: int) -> int:
    if square == game.size:
        return 0
    here, piece = bit(square), state.cells[square]
    if not piece:
        return 0 if not obstacles(game, state) & here else WALL if state.obstacles[WALLS] & here else HOLE
    if game.tracks_promoted and state.promoted & here:
        piece |= PROMOTED_BIT
    for plane in game.planes:
        if state.attributes[plane] & here:
            piece |= 1 << FIRST_PLANE_SHIFT + plane
    return piece


@rare
def fill_table(game: GameData, work: Work, code: int, origin: int) -> None:
    """An error in Python can't pass through machine code, so it shows as a table that is still unfilled."""
    game.ground(work, code, origin)
    if not (game.ready_in_hand[code] != 0 if origin == game.size else game.ready[code] & bit(origin) != 0):
        fail(work, HALTED)


@inline
def ensure_table(game: GameData, work: Work, code: int, square: int) -> None:
    if not game.ready[code] & bit(square):
        fill_table(game, work, code, square)


@inline
def lift(game: GameData, state: State, square: int) -> None:
    """Take up the piece on a square. Its flags are left as they are."""
    code = state.cells[square]
    if code:
        others = ~bit(square)
        state.pieces[code] &= others
        state.sides[code & 1] &= others
        state.cells[square] = 0
        if game.has_neutrals:
            state.pieces[code ^ 1] &= others
            state.sides[1 - (code & 1)] &= others


@inline
def put_back(game: GameData, lifted: State, state: State, square: int) -> None:
    """Undo `lift` in a copy of a state."""
    code = state.cells[square]
    lifted.cells[square] = code
    for side in range(2):
        lifted.sides[side], lifted.pieces[code ^ side] = state.sides[side], state.pieces[code ^ side]


@inline
def _enter(game: GameData, work: Work, state: State, square: int, code: int) -> None:
    state.pieces[code] |= bit(square)
    state.sides[code & 1] |= bit(square)
    state.cells[square] = code
    ensure_table(game, work, code, square)


@inline
def replace(game: GameData, work: Work, state: State, square: int, piece: int) -> None:
    """Whatever stood on the square goes, and its flags with it. A hole stays a hole."""
    here = bit(square)
    if game.obstacle_count:
        if state.obstacles[HOLES] & here:
            return
        state.obstacles[WALLS] &= ~here
        if piece & CODE_FIELD == WALL:
            state.obstacles[WALLS if piece == WALL else HOLES] |= here
            piece = 0
    lift(game, state, square)
    state.unmoved &= ~here
    if game.tracks_promoted:
        state.promoted = state.promoted | here if piece & PROMOTED_BIT else state.promoted & ~here
    for plane in game.planes:
        flagged = state.attributes[plane]
        state.attributes[plane] = (
            flagged | here if piece >> FIRST_PLANE_SHIFT + plane & 1 else flagged & ~here
        )
    if game.has_neutrals and piece >> FIRST_PLANE_SHIFT + NEUTRAL & 1:
        _enter(game, work, state, square, piece & CODE_FIELD | 1)
        piece &= ~1
    if piece:
        _enter(game, work, state, square, piece & CODE_FIELD)


def pass_turn(state: State) -> None:
    state.number += state.turn
    state.turn = 1 - state.turn
    state.marked = 0
    state.clock += 1


def skip_turn(game: GameData, state: State) -> None:
    """Between two moves of a series. A restraint still sees that a pawn could be taken en passant."""
    marked = state.marked
    pass_turn(state)
    if game.has_restraints and not (game.has_neutrals or game.moves_enemy_pieces):
        state.marked = marked
