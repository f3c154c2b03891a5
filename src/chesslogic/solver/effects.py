"""What each effect does to a position."""

from collections.abc import Sequence

from chesslogic.language.ruleset import CheckedRules
from chesslogic.model import limits
from chesslogic.model.board import NOWHERE
from chesslogic.model.setup import HOLE, PROMOTED_BIT, UNMOVED_BIT, Setup, as_kind
from chesslogic.model.ways import Change, Effect
from chesslogic.solver.actions import hand_overflow


def replaced(ruleset: CheckedRules, setup: Setup, square: int, packed: int) -> Setup:
    """A hole stays a hole, and a piece is flagged as promoted only if some rule asks."""
    kept = packed if ruleset.tracks_promoted or packed == HOLE else packed & ~PROMOTED_BIT
    return setup if setup.holes >> square & 1 else setup.with_piece(square, kept)


def applied(
    ruleset: CheckedRules, setup: Setup, changes: Sequence[Change], mover: int, landing: int = 0
) -> tuple[Setup, int]:
    """The position after some changes, and the mover's square.

    Pieces that MOVE are picked up first. The piece `landing`, if there is one, then comes down on `mover`.
    """
    carried, lands_on = [], mover if landing else NOWHERE
    for effect, square, value, _ in changes:
        if effect is Effect.MOVE:
            is_stuck = setup.holes & (1 << square | 1 << value)
            carried.append(0 if is_stuck else setup.piece_on(square))
            setup = setup if is_stuck else replaced(ruleset, setup, square, 0)
    if landing:
        setup = replaced(ruleset, setup, mover, landing)
    stood = NOWHERE if landing else mover
    for change in changes:
        if change.effect is not Effect.MOVE:
            is_landed_on = change.effect is Effect.REMOVE and change.value and change.square == lands_on
            setup = setup if is_landed_on else _changed(ruleset, setup, change)
        elif piece := carried.pop(0):
            setup = replaced(ruleset, setup, change.value, piece)
            mover = change.value if change.square == stood else mover
    return setup, mover


def _changed(ruleset: CheckedRules, setup: Setup, change: Change) -> Setup:
    effect, square, value, _ = change
    match effect:
        case Effect.REMOVE | Effect.PUT:
            return replaced(ruleset, setup, square, value if effect is Effect.PUT else 0)
        case Effect.MARK:
            return setup._replace(marked=setup.marked | 1 << square)
        case Effect.TAKE:
            if len(setup.hands) == limits.HAND:
                raise hand_overflow(ruleset)
            return setup._replace(hands=tuple(sorted([*setup.hands, value])))
        case Effect.SPEND:
            at = setup.hands.index(value) if value in setup.hands else len(setup.hands)
            return setup._replace(hands=setup.hands[:at] + setup.hands[at + 1 :])
        case Effect.SET:
            variables = (*setup.variables[:square], value, *setup.variables[square + 1 :])
            return setup._replace(variables=variables)
    if not setup.cells[square]:
        return setup
    piece, here = setup.piece_on(square), 1 << square
    if effect in (Effect.TURN, Effect.FLIP):
        return replaced(ruleset, setup, square, as_kind(piece, value) if effect is Effect.TURN else piece ^ 1)
    piece |= UNMOVED_BIT if setup.unmoved & here else 0
    piece = piece | value if effect is Effect.GIVE else piece & ~value
    setup = replaced(ruleset, setup, square, piece & ~UNMOVED_BIT)
    return setup._replace(unmoved=setup.unmoved | here) if piece & UNMOVED_BIT else setup
