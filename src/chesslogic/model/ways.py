"""Ways: the ground solutions of clauses, and what their moves do."""

from enum import IntEnum
from typing import NamedTuple

from chesslogic.model.formula import Formula


class Onto(IntEnum):
    """What a way may find on its target. EITHER is EMPTY | ENEMY."""

    EMPTY = 1
    ENEMY = 2
    EITHER = 3
    FRIEND = 4


class Effect(IntEnum):
    REMOVE = 0
    MOVE = 1
    PUT = 2
    MARK = 3
    TAKE = 4


class Change(NamedTuple):
    """One ground effect. `value` is a second square for MOVE, and a code for PUT and TAKE.

    Guards are read before the move, with the mover lifted. Pieces that MOVE are then picked up,
    the mover lands, and the changes apply in order.
    """

    effect: Effect
    square: int
    value: int = 0
    guard: Formula = True


class Action(NamedTuple):
    """What a move does, apart from when it may be made."""

    code: int
    origin: int
    """NOWHERE for a drop."""
    target: int
    lands: int
    """The code that arrives: another one after a promotion."""
    partner: int
    """The square of the piece castled with, or NOWHERE."""
    changes: tuple[Change, ...]


class Way(NamedTuple):
    action: Action
    onto: Onto
    test: Formula
    clause: int
    """The clause's place among those of its piece."""
