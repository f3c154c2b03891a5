"""The questions that the rest of the program puts to the kernel.

Each takes a state, which it leaves as it is. Moves are answered in `work.moves`, squares in `work.answer`
and a state in `work.result`.
"""

from collections.abc import Callable

from chesslogic.kernel.attacks import attacks, attacks_for, in_check, may_attack, may_be_attacked
from chesslogic.kernel.board import code_for, ensure_table, occupancy
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.make import list_legs, make
from chesslogic.kernel.move_encoding import lands_of, mover_of, origin_of, target_of, way_of
from chesslogic.kernel.move_list import choice_at
from chesslogic.kernel.movegen.generator import generate
from chesslogic.kernel.movegen.legal_moves import can_move, is_stopped, list_routes, select
from chesslogic.kernel.movegen.plain_moves import LISTING
from chesslogic.kernel.piece_reach import reach
from chesslogic.kernel.python_subset import Mask, bit, rare, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.kernel.threats import possible_attackers

SHORT_CASTLING, LONG_CASTLING, DROP, COORDINATES = range(1, 5)
FORM_SHIFT, _FIELD = 56, 1023
SIGNS = ("", "+", "#")


def prepare(game: GameData, work: Work, state: State) -> int:
    """Fill the tables of a state that was read rather than played to. Every other question needs them."""
    for side in range(2):
        for square in squares(state.sides[side]):
            ensure_table(game, work, code_for(game, state, square, side), square)
    return 0


def unopposed(game: GameData, work: Work, state: State) -> int:
    """List the legal moves, endings aside. The count is negative if some share their coordinates."""
    work.listed, work.has_namesakes = 0, 0
    count = select(game, work, state, LISTING)
    work.listed = 0
    return -count if work.has_namesakes else count


def legal(game: GameData, work: Work, state: State) -> int:
    return 0 if is_stopped(game, work, state) else unopposed(game, work, state)


def routes(game: GameData, work: Work, state: State) -> int:
    """As `unopposed`, but a move is listed once for each path that it may take."""
    work.listed = 0
    if game.has_paths:
        list_routes(game, work, state, LISTING)
    count, work.listed = work.listed, 0
    return count


def legs(game: GameData, work: Work, state: State, move: int, choice: int) -> int:
    work.listed = 0
    if game.has_paths:
        list_legs(game, work, state, move, choice)
    count, work.listed = work.listed, 0
    return count


def play(game: GameData, work: Work, state: State, move: int, choice: int) -> int:
    work.result.assign(state)
    work.answer, _, _ = make(game, work, state, work.result, move, choice, 0)
    return move


def written(kind: int, file: int, rank: int, target: int, lands: int, captures: bool) -> int:
    """A move as algebraic notation gives it, for `replay`. Files and ranks count from 1; 0 is any."""
    return ((((lands << 10 | kind) << 10 | file) << 10 | rank) << 10 | target) << 1 | captures


def written_as(form: int, kind: int = 0, origin: int = 0, target: int = 0) -> int:
    """A move of a form that `written` lacks. The kind is that dropped or promoted to."""
    return form << FORM_SHIFT | (kind << 10 | origin) << 10 | target


def with_target(text: int, target: int) -> int:
    """A move that is written with a target, with another in its place."""
    return text & ~_FIELD | target if text >> FORM_SHIFT else text & ~(_FIELD << 1) | target << 1


def castling_form(game: GameData, move: int) -> int:
    """0 for a move that is no castling."""
    if not move & game.castling_flag:
        return 0
    origin, partner = origin_of(game, move), game.ways[way_of(game, move)].partner
    gap = partner % game.files - origin % game.files
    return SHORT_CASTLING if gap > 0 or (gap == 0 and partner > origin) else LONG_CASTLING


def _may_be(game: GameData, move: int, text: int) -> bool:
    form, origin = text >> FORM_SHIFT, origin_of(game, move)
    if form <= LONG_CASTLING:
        return castling_form(game, move) == form
    kind, lands = text >> 20 & _FIELD, lands_of(game, move)
    if target_of(game, move) != text & _FIELD or origin != text >> 10 & _FIELD:
        return False
    if form == DROP:
        return mover_of(game, move) >> 1 == kind
    return kind == (0 if lands == mover_of(game, move) else lands >> 1)


@rare
def replay_other(game: GameData, work: Work, state: State, text: int) -> int:
    found = 0
    for at in range(abs(legal(game, work, state))):
        if _may_be(game, work.moves[at], text):
            if found or choice_at(game, work, at):
                return 0
            found = work.moves[at]
    if not found or work.has_namesakes:
        return 0
    if text >> FORM_SHIFT != COORDINATES and (
        found & game.capture_flag or lands_of(game, found) != mover_of(game, found)
    ):
        return 0
    return play(game, work, state, found, 0)


def may_reach(game: GameData, work: Work, state: State, code: int, target: int) -> Mask:
    """The pieces of a code, without those whose tables show that they can't go to a square."""
    found, goal, occupied = state.pieces[code], bit(target), occupancy(game, state)
    for origin in squares(0 if game.borrows_or_overlooks or not found & found - 1 else found):
        table = game.tables[code * game.stride + origin]
        is_plain = not (table.restless or table.wake & state.marked)
        if is_plain and not reach(game, work, table, code >> 1, occupied, goal, goal):
            found ^= bit(origin)
    return found


def list_among(game: GameData, work: Work, state: State, among: Mask) -> int:
    """List the legal moves of some pieces, and perhaps those of others."""
    if game.preferences or game.exclusions or game.has_paths:
        return abs(legal(game, work, state))
    work.listed, work.has_namesakes = 0, 0
    count = 0 if is_stopped(game, work, state) else generate(game, work, state, among, False, LISTING)
    work.listed = 0
    return count


def replay(game: GameData, work: Work, state: State, text: int) -> int:
    """Play the one legal move that fits what is written. 0 leaves any other case to the caller."""
    target, rank, file = text >> 1 & _FIELD, text >> 11 & _FIELD, text >> 21 & _FIELD
    code, lands = 2 * (text >> 31 & _FIELD) + state.turn, 2 * (text >> 41) + state.turn
    found = 0
    for at in range(list_among(game, work, state, may_reach(game, work, state, code, target))):
        move = work.moves[at]
        if target_of(game, move) != target or mover_of(game, move) != code or lands_of(game, move) != lands:
            continue
        origin = origin_of(game, move)
        if origin == game.size or move & game.castling_flag:
            continue
        if (file == 0 or origin % game.files + 1 == file) and (rank == 0 or origin // game.files + 1 == rank):
            if found or choice_at(game, work, at) or (move & game.capture_flag != 0) != text & 1:
                return 0
            found = move
    return play(game, work, state, found, 0) if found else 0


def attackers(game: GameData, work: Work, state: State, target: int, sides: int) -> int:
    """`sides` has a bit for each side whose pieces are asked about."""
    found: Mask = 0
    for by in range(2):
        for origin in squares(possible_attackers(game, state, target, by) if sides & by + 1 else 0):
            if attacks_for(game, work, state, origin, target, by, 0):
                found |= bit(origin)
    work.answer = found
    return 0


def is_attacking(game: GameData, work: Work, state: State, origin: int, target: int, viewer: int) -> bool:
    return attacks(game, work, state, origin, target, viewer, 0)


def targets(game: GameData, work: Work, state: State, origin: int, viewer: int) -> int:
    found: Mask = 0
    for target in squares(may_be_attacked(game, state, origin)):
        if attacks(game, work, state, origin, target, viewer, 0):
            found |= bit(target)
    work.answer = found
    return 0


def in_range(game: GameData, work: Work, state: State, square: int, is_attacker: int) -> int:
    work.answer = may_be_attacked(game, state, square) if is_attacker else may_attack(game, state, square)
    return 0


def is_decided(game: GameData, work: Work, state: State) -> bool:
    """Whether play has stopped with a winner."""
    return bool(game.decides(game, work, state, state, 0, 0, state.turn))


def check_sign(game: GameData, work: Work, state: State, move: int, choice: int) -> int:
    """The index in SIGNS of what algebraic notation ends a move with."""
    after = state.clone()
    make(game, work, state, after, move, choice, 0)
    checks = in_check(game, work, after, 1 - state.turn)
    if is_decided(game, work, after):
        return 2
    must_answer = checks and after.turn != state.turn
    return 2 if must_answer and (is_stopped(game, work, after) or not can_move(game, work, after)) else checks


ENTRIES = (
    prepare,
    legal,
    unopposed,
    routes,
    legs,
    play,
    replay,
    attackers,
    is_attacking,
    targets,
    in_range,
    in_check,
    can_move,
    is_stopped,
    is_decided,
    check_sign,
)
"""All machine code has these. It also has the entries of one search, so that none pays for compiling another."""
Entries = tuple[Callable[..., int], ...]
