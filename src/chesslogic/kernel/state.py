"""A position as the kernel holds it.

A piece's *code* is `2 * kind + side`. Codes are the compiled game's own: the kinds that can occur are numbered from 2.
"""

from typing import Annotated, Self

from chesslogic.kernel.python_subset import Code, Mask, Record, Short, record

WALLS, HOLES = range(2)


@record
class State(Record):
    """All that a position remembers. Packed, its bytes are the position's one representation."""

    sides: Annotated[list[Mask], "side_count"]
    pieces: Annotated[list[Mask], "code_count"]
    unmoved: Mask
    marked: Mask
    promoted: Mask
    turn: int
    clock: int
    number: int
    cells: Annotated[list[Code], "size"]
    hands: Annotated[list[Short], "hand_count"]
    counters: Annotated[list[Short], "counter_count"]
    attributes: Annotated[list[Mask], "plane_count"]
    obstacles: Annotated[list[Mask], "obstacle_count"]
    variables: Annotated[list[int], "variable_count"]

    def clone(self) -> Self:
        return type(self)(
            self.sides[:],
            self.pieces[:],
            self.unmoved,
            self.marked,
            self.promoted,
            self.turn,
            self.clock,
            self.number,
            self.cells[:],
            self.hands[:],
            self.counters[:],
            self.attributes[:],
            self.obstacles[:],
            self.variables[:],
        )
