"""Ways: the ground solutions of clauses, and what their moves do."""

from collections.abc import Iterable
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

from chesslogic.model.board import NOWHERE
from chesslogic.model.formula import Formula


class Onto(IntEnum):
    """What a way may find on its target. EITHER is EMPTY | ENEMY."""

    EMPTY, ENEMY, EITHER, FRIEND = 1, 2, 3, 4


class Effect(IntEnum):
    REMOVE, MOVE, PUT, MARK, TAKE, SET, TURN, FLIP, GIVE, STRIP, PROMOTE, REQUIRE, SPEND, PLAY = range(14)

    @property
    def alters_the_board(self) -> bool:
        return self not in (Effect.MARK, Effect.TAKE, Effect.SPEND, Effect.SET, Effect.REQUIRE)


class Change(NamedTuple):
    """One ground effect. `value` is a second square for MOVE, a piece for PUT, a code for TAKE and SPEND, a kind for
    TURN, and a piece's bit for GIVE and STRIP. For REMOVE it is 1 if even a friend counts as captured. SET has a
    variable's slot in place of a square.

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
    """NOWHERE for a drop or a pass."""
    target: int
    """NOWHERE for a pass, whose code is its side alone."""
    lands: int
    """The code that arrives: another one after a promotion."""
    partner: int
    """The square of the piece castled with, or NOWHERE."""
    changes: tuple[Change, ...]
    moving_as: int = 0
    """The kind whose way it borrowed, if any."""
    paths: tuple[tuple[int, ...], ...] = ()
    """For a move of several legs, the squares that it lands on by each of its routes. The first names it."""

    @property
    def path(self) -> tuple[int, ...]:
        return self.paths[0] if self.paths else (self.target,)

    def going_on(self, squares: Iterable[int]) -> "Action":
        """With further legs that end on these squares. A drop, a pass or a castling has no path."""
        path = tuple(square for square, _ in groupby([*self.path, *squares]))
        has_path = path[1:] and self.origin != NOWHERE and self.partner == NOWHERE
        return self._replace(paths=(path,)) if has_path else self

    @property
    def is_pass(self) -> bool:
        return self.target == NOWHERE

    @property
    def is_drop(self) -> bool:
        return self.origin == NOWHERE and self.target != NOWHERE


class Way(NamedTuple):
    action: Action
    onto: Onto
    test: Formula
    clause: int
    """The clause's place among those of its piece."""
