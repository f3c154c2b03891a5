"""What stands where, and all else that a position remembers.

A cell holds a code: 0 when empty, else `2 * kind + side`. Kind 1 is the stand-in, the nameless
enemy imagined on a square to ask whether it is attacked; a rule set's own kinds start at 2. A neutral piece
has White's code and the attribute. Walls and holes are flags on squares whose cells are 0.

A piece as a value is its code, whether it is promoted, and its attributes, in one number.
"""

from collections.abc import Iterable
from typing import NamedTuple

EMPTY = 0
STAND_IN = 1
FIRST_KIND = 2

BUILT_IN_ATTRIBUTES = ("neutral", "royal")
NEUTRAL, ROYAL = range(2)
"""Their planes, in any rule set that has attributes."""
CODE_FIELD, PROMOTED_BIT, FIRST_PLANE_SHIFT = 1023, 1 << 10, 11
UNMOVED_BIT = 1 << 40
"""Names that flag to `give` and `strip`. A piece as a value doesn't carry it."""
WALL, HOLE = 1, 1 | PROMOTED_BIT


def code_of(kind: int, side: int) -> int:
    return 2 * kind + side


def as_kind(piece: int, kind: int) -> int:
    """A piece of another kind, with the same side and flags."""
    return piece & ~(CODE_FIELD - 1) | 2 * kind


def as_victim(cell: int, attacker: int) -> int:
    """What a square holds while `attacker`'s attacks on it are read: its enemy, or the stand-in."""
    return cell if cell and cell & 1 != attacker else code_of(STAND_IN, 1 - attacker)


class Setup(NamedTuple):
    """A position as plain facts."""

    cells: tuple[int, ...]
    turn: int = 0
    unmoved: int = 0
    marked: int = 0
    promoted: int = 0
    hands: tuple[int, ...] = ()
    """The codes of the pieces in hand, sorted."""
    counters: tuple[int, ...] = ()
    """White's and Black's value of each counter."""
    clock: int = 0
    number: int = 1
    diagram: tuple[int, ...] = ()
    """The kinds in the position that play began from, if the rules ask for them."""

    attributes: tuple[int, ...] = ()
    """By plane, the squares of the pieces that have it set. An attribute that holds a square takes several."""
    variables: tuple[int, ...] = ()
    """By slot: a number, a truth value, a kind, a piece, or a square with 1 added so that 0 is none."""
    walls: int = 0
    holes: int = 0

    def put(self, square: int, code: int) -> "Setup":
        return Setup(self.cells[:square] + (code,) + self.cells[square + 1 :], *self[1:])

    def put_all(self, placed: Iterable[tuple[int, int]]) -> "Setup":
        cells = list(self.cells)
        for square, code in placed:
            cells[square] = code
        return Setup(tuple(cells), *self[1:])

    @property
    def neutral(self) -> int:
        return self.attributes[NEUTRAL] if self.attributes else 0

    def belongs(self, square: int, side: int) -> bool:
        """Whether a square holds a piece of a side, or a neutral one."""
        code = self.cells[square]
        return code != 0 and (code & 1 == side or self.neutral >> square & 1 == 1)

    def code_for(self, square: int, side: int) -> int:
        """A square's code, a neutral piece being taken for one of `side`."""
        code = self.cells[square]
        return code | side if code and self.neutral >> square & 1 else code

    def squares_of(self, side: int) -> list[int]:
        neutral = self.neutral
        return [at for at, code in enumerate(self.cells) if code and (code & 1 == side or neutral >> at & 1)]

    def piece_on(self, square: int) -> int:
        if not self.cells[square]:
            return WALL if self.walls >> square & 1 else HOLE if self.holes >> square & 1 else 0
        planes = sum((mask >> square & 1) << at for at, mask in enumerate(self.attributes, FIRST_PLANE_SHIFT))
        return self.cells[square] | PROMOTED_BIT * (self.promoted >> square & 1) | planes

    def pieces(self) -> dict[int, int]:
        """By square, without the walls and holes."""
        return {square: self.piece_on(square) for square, code in enumerate(self.cells) if code}

    def with_piece(self, square: int, packed: int) -> "Setup":
        """Whatever stood on the square goes, and its flags with it."""

        def flagged(mask: int, holds: object) -> int:
            return mask | 1 << square if holds else mask & ~(1 << square)

        piece, planes = 0 if packed in (WALL, HOLE) else packed, enumerate(self.attributes, FIRST_PLANE_SHIFT)
        return self.put(square, piece & CODE_FIELD & ~(piece >> FIRST_PLANE_SHIFT + NEUTRAL & 1))._replace(
            unmoved=flagged(self.unmoved, False),
            promoted=flagged(self.promoted, piece & PROMOTED_BIT),
            attributes=tuple(flagged(mask, piece >> shift & 1) for shift, mask in planes),
            walls=flagged(self.walls, packed == WALL),
            holes=flagged(self.holes, packed == HOLE),
        )

    def with_victim(self, square: int, attacker: int) -> "Setup":
        """The position in which `attacker`'s attacks on a square are read: its enemy there, or the stand-in."""
        if self.belongs(square, 1 - attacker):
            return self
        staged = self.put(square, code_of(STAND_IN, 1 - attacker))
        if not self.neutral:
            return staged
        return staged._replace(attributes=(self.neutral & ~(1 << square), *self.attributes[1:]))
