"""The precomputed moves and attacks of each piece on each square. `compiler.tables` fills them.

A *way* is one solution of a clause's geometry: a target, with the squares that must be empty, and so on. A *plain*
way changes no other square and reads only the occupancy. Any other is *special*.
"""

from typing import Annotated

from chesslogic.kernel.python_subset import Index, Mask, Record, record

ONTO_EMPTY, ONTO_ENEMY, ONTO_FRIEND = 1, 2, 4


@record
class Table(Record):
    """One piece on one square, or in hand."""

    quiet: Mask
    """The empty squares that it leaps to."""
    takes: Mask
    promoting: Mask
    """The targets on which it may promote."""
    wake: Mask
    """Unless it is `restless`, its special ways matter only if one of these squares is marked."""
    first_ride: Index
    end_ride: Index
    first_special: Index
    end_special: Index
    end_marking: Index
    """The plain ways that leave marks follow the special ones."""
    restless: Index
    marking: Mask
    """The targets of those."""
    ends: Mask
    """Where it may be after a capture, as itself or promoted. Only a game that `lends` has ways to other squares."""
    threatens: Mask
    """The squares that it attacks in some position."""


@record
class Ride(Record):
    """Plain ways that together read few squares, so that their result for an occupancy can be remembered."""

    reads: Mask
    quiet: Mask
    takes: Mask
    memo: Index
    """Where its results begin in `Work.reach`; 0, and `reads` with it, if it reads too many squares."""
    first_way: Index
    end_way: Index


@record
class WayEntry(Record):
    """One solution of a clause's geometry, with what is left to ask of the position."""

    clear: Mask
    marked: Mask
    unmoved: Mask
    counted: Mask
    first_count: Index
    end_count: Index
    target: Index
    onto: Index = 0
    partner: Index = 0
    named: Index = 0
    """The square by which coordinates know it."""
    lender: Index = 0
    start: Index = 0
    """The code and the square of its table, which another piece may borrow."""
    removes: Index = 0
    is_personal: Index = 0
    """Whether it castles or changes places, which no borrowing gives or takes away."""
    is_bare: Index = 0
    """Whether it changes the board just as a plain way does."""
    rule: Index = 0
    """Which generated code has the rest of its condition, and its effects."""
    args: Index = 0
    """Where that code's arguments are in the pool."""
    tested: Index = 0
    has_branches: Index = 0
    """Whether the position may give it several solutions, with different effects."""
    namesake: Index = 0
    """Whether another way may give a move with the same coordinates."""


@record
class Count(Record):
    """From `low` to `high` of these squares are occupied. A square counts twice by being in the next one too."""

    squares: Mask
    low: Index
    high: Index
    goes_on: Index


@record
class Threat(Record):
    """One way in which a piece on one square attacks another square."""

    clear: Mask
    way: Index
    """0 if a clear path is all that it needs."""
    next: Index


class Tables:
    """The only part of a compiled game that changes: it fills as play reaches a piece on a square."""

    ready: Annotated[list[Mask], "code_count"]
    """By code, the squares whose tables are filled. That is so wherever a piece stands."""
    ready_in_hand: Annotated[list[Index], "code_count"]
    origins: Annotated[list[Mask], "table_count"]
    """By code and target, the ready squares from which that piece may attack it."""
    tables: Annotated[list[Table], "table_count"]
    first_threat: Annotated[list[Index], "threat_table_length"]
    """By code, target and origin."""
    rides: Annotated[list[Ride], "way_capacity"]
    ways: Annotated[list[WayEntry], "way_capacity"]
    counts: Annotated[list[Count], "way_capacity"]
    threats: Annotated[list[Threat], "way_capacity"]
    pool: Annotated[list[int], "pool_length"]
    """Constant lists, each after its length, and the arguments of ways."""
    regions: Annotated[list[Mask], "region_count"]
    """Masks that generated code looks up by a square."""
