"""Who attacks a square, from the attackers' own ways: bent paths are not symmetric."""

from chesslogic.kernel.board import lift, royals_of
from chesslogic.kernel.changes import note_victims
from chesslogic.kernel.moves import move_of
from chesslogic.kernel.records import Game, State, Work
from chesslogic.kernel.subset import Mask, bit, inline, rare, squares
from chesslogic.kernel.ways import counts_hold, fits

DEEPEST = 2
"""At this depth of questions about attacks, nothing attacks."""
_STAND_IN = 2


@inline
def suspects(game: Game, state: State, target: int, by: int) -> Mask:
    """The pieces of one side that attack a square in some position."""
    found: Mask = 0
    for kind in game.kinds:
        code = 2 * kind + by
        found |= state.pieces[code] & game.origins[code * game.stride + target]
    return found


def first_threat(game: Game, code: int, origin: int, target: int) -> int:
    return game.first_threat[(code * game.size + target) * game.size + origin]


def is_restrained(game: Game, work: Work, lifted: State, depth: int, move: int) -> bool:
    return bool(
        game.paralyses(game, work, lifted, depth, move, 0)
        or game.restrains(game, work, lifted, depth, move, 0)
    )


@rare
def _would_capture(
    game: Game, work: Work, state: State, origin: int, target: int, at: int, depth: int
) -> bool:
    """Stage an enemy on the target, and put the question to the way's own code and to the restraints."""
    code, way = state.cells[origin], game.ways[at]
    side, staged = code & 1, state.clone()
    lift(staged, origin)
    if not staged.sides[1 - side] & bit(target):
        lift(staged, target)
        staged.cells[target] = _STAND_IN + 1 - side
        staged.sides[1 - side] |= bit(target)
        staged.pieces[_STAND_IN + 1 - side] |= bit(target)
    if not way.rule:
        return not is_restrained(
            game, work, staged, depth, move_of(game, code, origin, target) | game.capture_flag
        )
    if not fits(game, staged, way, side, staged.sides[0] | staged.sides[1]):
        return False
    move = move_of(game, code, origin, way.target) | at << game.way_shift | game.capture_flag
    if way.partner != game.size:
        move |= game.castling_flag
    while not way.tested or game.solves(game, work, staged, depth, move, way.args):
        first = work.pending_top
        game.effects(game, work, staged, depth, move, way.args)
        victims = note_victims(game, work, staged, side, way.target, first)
        work.pending_top = first
        if victims & bit(target):
            return not is_restrained(game, work, staged, depth, move)
        if not way.forks or work.fault:
            break
        move += 1 << game.pick_shift
    return False


@inline
def _strikes(game: Game, work: Work, state: State, origin: int, target: int, depth: int) -> bool:
    occupied = state.sides[0] | state.sides[1]
    at = first_threat(game, state.cells[origin], origin, target)
    while at:
        threat = game.threats[at]
        at = threat.next
        if threat.clear & occupied:
            continue
        if threat.way:
            way = game.ways[threat.way]
            if way.marked & ~state.marked or not (way.rule or counts_hold(game, way, occupied)):
                continue
            if not way.rule and not game.restrains_attacks:
                return True
        elif not game.restrains_attacks:
            return True
        if _would_capture(game, work, state, origin, target, threat.way, depth + 1):
            return True
    return False


def attacks(game: Game, work: Work, state: State, origin: int, target: int, depth: int) -> bool:
    """Whether the piece on `origin` would capture an enemy on `target`. Either may be off the board."""
    if depth >= DEEPEST or origin == game.size or target == game.size:
        return False
    return _strikes(game, work, state, origin, target, depth)


def attacked(game: Game, work: Work, state: State, target: int, by: int, depth: int) -> bool:
    if depth < DEEPEST and target != game.size:
        for origin in squares(suspects(game, state, target, by)):
            if _strikes(game, work, state, origin, target, depth):
                return True
    return False


def in_check(game: Game, work: Work, state: State, side: int) -> bool:
    if game.own_check:
        return bool(game.checks(game, work, state, 0, 0, side))
    for royal in squares(royals_of(game, state, side)):  # noqa: SIM110 - the subset has no generators
        if attacked(game, work, state, royal, 1 - side, 0):
            return True
    return False


def may_attack(game: Game, state: State, target: int) -> Mask:
    """The pieces of either side that attack a square in some position."""
    return 0 if target == game.size else suspects(game, state, target, 0) | suspects(game, state, target, 1)


def may_be_attacked(game: Game, state: State, origin: int) -> Mask:
    """The squares that the piece on a square attacks in some position."""
    return 0 if origin == game.size else game.tables[state.cells[origin] * game.stride + origin].threatens
