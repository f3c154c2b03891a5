"""Which plain moves are legal for certain, which are illegal, and which are doubtful and must be played out."""

from chesslogic.kernel.board import occupancy, pass_turn, royals_of
from chesslogic.kernel.game_data import BOARD, GameData
from chesslogic.kernel.move_encoding import move_of
from chesslogic.kernel.movegen.pins import check_squares, discovered_checks, find_pins, unsafe_squares
from chesslogic.kernel.movegen.source_pins import find_pins_by_sources
from chesslogic.kernel.python_subset import Mask, Record, Static, bit, inline, record
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State

ANYWHERE = -1
"""In place of an origin, to ask about all the pieces of a kind at once."""


@record
class CheckInfo(Record):
    """What is worked out once for all the moves of a position."""

    occupied: Mask = 0
    vacant: Mask = 0
    enemies: Mask = 0
    """The empty squares that moves may go to, and the pieces that they may capture."""
    royals: Mask = 0
    evasions: Mask = 0
    pinned: Mask = 0
    """The pieces whose leaving may open a threat on one of the `royals`. The enemy's blockers are here too."""
    doubtful: Mask = 0
    """The doubtful targets of a piece that is neither royal nor pinned."""
    doubtful_for_all: Mask = 0
    """Those of them that are doubtful for any piece, because of the game's other rules."""
    always_played: Mask = 0
    """Neutral pieces and, where some rule minds checks, the pieces that may discover one."""
    captures_only: int = 0


def passing_is_banned(game: GameData, work: Work, state: State, move: int) -> bool:
    """Whether the bans would object to a move with these facts that changed nothing."""
    passed = state.clone()
    pass_turn(passed)
    return bool(game.bans(game, work, state, passed, 0, move, 0))


@inline
def set_check_info(game: GameData, work: Work, state: State, info: CheckInfo, captures_only: bool) -> None:
    side, occupied = state.turn, occupancy(game, state)
    royals, their_royals = royals_of(game, state, side), royals_of(game, state, 1 - side)
    info.occupied, info.royals, info.captures_only = occupied, royals, captures_only
    info.vacant = 0 if captures_only else game.everywhere & ~occupied
    info.enemies = state.sides[1 - side] if game.own_legality else state.sides[1 - side] & ~their_royals
    if game.pins_by_sources:
        info.evasions = game.everywhere
        info.pinned, info.doubtful = find_pins_by_sources(game, work, state, royals)
        return
    if game.overlooks:
        info.evasions = game.everywhere
        info.doubtful, info.doubtful_for_all = game.everywhere, game.everywhere
        return
    info.evasions, info.pinned, info.doubtful = find_pins(game, state, royals, 1 - side, occupied)
    doubtful: Mask = their_royals if game.own_legality else 0
    if game.any_check_matters:
        info.always_played, discovering = discovered_checks(game, state)
        doubtful |= discovering
    if game.has_neutrals:
        info.always_played |= state.sides[0] & state.sides[1]
    # A position with no threat stands for every quiet move that makes none. One with a threat does not.
    if game.safety_matters and (info.evasions != game.everywhere or info.doubtful == game.everywhere):
        doubtful = game.everywhere
    if game.own_check and not game.own_legality and game.checks(game, work, state, state, 0, 0, side):
        doubtful = game.everywhere
    for sample in game.samples:
        move = sample | side << game.code_shift | side << game.lands_shift
        if doubtful != game.everywhere and passing_is_banned(game, work, state, move):
            doubtful = game.everywhere
    info.doubtful_for_all = doubtful
    info.doubtful |= doubtful


@inline
def sort_targets(
    game: GameData,
    work: Work,
    state: State,
    place: Static,
    kind: Static,
    origin: int,
    evasions: Mask,
    doubtful: Mask,
) -> tuple[Mask, Mask]:
    """The targets that may be legal for a piece, and the doubtful ones, given those that the pins leave."""
    played: Mask = 0  # Where the move may set off a rule that the pins don't allow for.
    banned: Mask = 0
    occupied = occupancy(game, state)
    if game.must_play_quiet[place][kind]:
        played, banned = _guarded_targets(
            game, work, state, place, kind, origin, 0, game.everywhere & ~occupied
        )
    if game.must_play_captures[kind] and place == BOARD:
        takes, barred = _guarded_targets(game, work, state, place, kind, origin, game.capture_flag, occupied)
        played, banned = played | takes, banned | barred
    if game.check_matters[place][kind]:
        doubtful |= check_squares(game, state, 2 * kind + state.turn)
    if game.flips[kind] and place == BOARD:
        doubtful |= check_squares(game, state, 2 * kind + 1 - state.turn)
    if game.has_exact_evasions[place][kind]:
        return (evasions | played) & ~banned, doubtful | played
    return game.everywhere & ~banned, doubtful | played | ~evasions


@inline
def _guarded_targets(
    game: GameData, work: Work, state: State, place: Static, kind: Static, origin: int, flag: int, among: Mask
) -> tuple[Mask, Mask]:
    """Of some targets, those where a move may set off a rule, and those where it is banned for certain."""
    if not game.is_guarded[place][kind] or origin == ANYWHERE:
        return among, among & 0
    start = move_of(game, 2 * kind + state.turn, origin, 0) | flag
    banned = among & work.answer if game.surely_bans(game, work, state, state, 0, start, 0) else among & 0
    if game.may_have_side_effects(game, work, state, state, 0, start, 0):
        return among & work.answer, banned
    return among & 0, banned


@inline
def sort_tied_targets(
    game: GameData, work: Work, state: State, info: CheckInfo, kind: Static, origin: int, targets: Mask
) -> tuple[Mask, Mask]:
    """As `sort_targets`, for a *tied* piece: one that is royal, pinned or `always_played`.

    With the piece lifted, its pin becomes a check, and it may go only to that check's evasions.
    """
    side, here = state.turn, bit(origin)
    if game.must_play_tied[kind]:
        return game.everywhere, game.everywhere
    lifted = info.occupied ^ here
    evasions: Mask = game.everywhere
    doubtful = game.everywhere if info.always_played & here else info.doubtful_for_all
    if info.royals != here:
        evasions, _, unclear = find_pins(game, state, info.royals & ~here, 1 - side, lifted)
        doubtful |= unclear
    if game.is_royal[kind] or (game.has_royal_attribute and info.royals & here):
        attacked, unclear = unsafe_squares(game, state, targets, 1 - side, lifted)
        evasions &= ~attacked
        doubtful |= unclear
    if game.has_neutrals and state.sides[1 - side] & here:
        evasions = game.everywhere  # It may itself be one of the threats.
    return sort_targets(game, work, state, BOARD, kind, origin, evasions, doubtful)
