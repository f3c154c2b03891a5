"""What the kernel works on: a state, a compiled game with its tables, and one thread's scratch space.

Codes here are the compiled game's own: `2 * kind + side`, with the kinds that can occur numbered from 2.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Self

from chesslogic.kernel.subset import Code, Index, Mask, Record, Short

ONTO_EMPTY, ONTO_ENEMY, ONTO_FRIEND = 1, 2, 4

HALTED, STACK_FULL, OUT_OF_BOUNDS, HAND_FULL, FIRST_SITE = range(1, 6)
"""Faults. From FIRST_SITE on, each stands for a place in the rules that has no value."""


@dataclass(slots=True)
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
        )


@dataclass(slots=True)
class Table(Record):
    """One piece on one square, or in hand. A *plain* way changes no other square and reads only occupancy."""

    quiet: Mask
    """The empty squares that it leaps to."""
    takes: Mask
    unusual: Mask
    """The targets of plain ways that may promote or leave marks."""
    wake: Mask
    """Unless it is `restless`, its special ways matter only if one of these squares is marked."""
    first_ride: Index
    end_ride: Index
    first_special: Index
    end_special: Index
    end_marking: Index
    """The plain ways that leave marks follow the special ones."""
    restless: Index
    promoting: Mask
    threatens: Mask
    """The squares that it attacks in some position."""


@dataclass(slots=True)
class Ride(Record):
    """Plain ways that together read few squares, so that their result for an occupancy can be remembered."""

    reads: Mask
    quiet: Mask
    takes: Mask
    memo: Index
    """Where its results begin in `Work.reach`; 0, and `reads` with it, if it reads too many squares."""
    first_way: Index
    end_way: Index


@dataclass(slots=True)
class Way(Record):
    """One solution of a clause's geometry, with what is left to ask of the position."""

    clear: Mask
    marked: Mask
    unmoved: Mask
    counted: Mask
    first_count: Index
    end_count: Index
    target: Index
    onto: Index
    partner: Index
    named: Index
    """The square by which coordinates know it."""
    rule: Index
    """Which generated code has the rest of its condition, and its effects."""
    args: Index
    """Where that code's arguments are in the pool."""
    tested: Index
    forks: Index
    """Whether the position may give it several solutions, with different effects."""
    twin: Index
    """Whether another way may give a move with the same coordinates."""


@dataclass(slots=True)
class Count(Record):
    """From `low` to `high` of these squares are occupied. A square counts twice by being in the next one too."""

    squares: Mask
    low: Index
    high: Index
    goes_on: Index


@dataclass(slots=True)
class Threat(Record):
    """One way in which a piece on one square attacks another square."""

    clear: Mask
    way: Index
    """0 if a clear path is all that it needs."""
    next: Index


@dataclass(slots=True)
class Work(Record):
    """One thread's stacks and memo. Once `fault` is set, every answer is meaningless and comes soon."""

    fault: int
    nested: int
    """Set while a ban asks about mate: the replies are then judged without such bans."""
    steps: int
    listed: int
    has_twins: int
    pending_top: int
    heap_top: int
    answer: Mask
    result: State
    moves: Annotated[list[int], "list_length"]
    pending: Annotated[list[int], "list_length"]
    """The changes of the moves being planned, and the items of the lists being built."""
    heap: Annotated[list[int], "heap_length"]
    reach: Annotated[list[Mask], "memo_length"]
    killers: Annotated[list[int], "ply_count"]
    history: Annotated[list[int], "history_length"]


Rule = Callable[["Game", Work, State, int, int, int], int]
"""Generated code. It takes the position to read, the depth of attacks (0 outside any clause, 1 in one, 2 in
one that another asked about), a move, and one number of its own."""


class Game(Record):
    """A compiled game. The arrays fill as play reaches them; all else is constant, and the translator folds it."""

    ready: Annotated[list[Mask], "code_count"]
    """By code, the squares whose tables are filled. That is so wherever a piece stands."""
    ready_in_hand: Annotated[list[Index], "code_count"]
    origins: Annotated[list[Mask], "table_count"]
    """By code and target, the ready squares from which that piece may attack it."""
    tables: Annotated[list[Table], "table_count"]
    first_threat: Annotated[list[Index], "threat_table_length"]
    """By code, target and origin."""
    rides: Annotated[list[Ride], "way_capacity"]
    ways: Annotated[list[Way], "way_capacity"]
    counts: Annotated[list[Count], "way_capacity"]
    threats: Annotated[list[Threat], "way_capacity"]
    pool: Annotated[list[int], "pool_length"]
    """Constant lists, each after its length, and the arguments of ways."""
    regions: Annotated[list[Mask], "region_count"]
    """Masks that generated code looks up by a square."""

    files: int
    ranks: int
    size: int
    """The number of squares, which also stands for no square: off the board, or in hand."""
    stride: int
    """The tables of one code: one for each square, and one for the hand."""
    turned: bool
    everywhere: Mask
    pairs: tuple[int, ...]
    """By side and square, the pair by which that side knows it."""

    side_count: int
    code_count: int
    hand_count: int
    counter_count: int
    table_count: int
    threat_table_length: int
    way_capacity: int
    pool_length: int
    region_count: int
    list_length: int
    heap_length: int
    memo_length: int
    ply_count: int
    history_length: int
    most_slots: int

    origin_shift: int
    code_shift: int
    lands_shift: int
    way_shift: int
    pick_shift: int
    square_field: int
    code_field: int
    way_field: int
    capture_flag: int
    castling_flag: int

    kinds: tuple[int, ...]
    common_kinds: tuple[int, ...]
    royal_kinds: tuple[int, ...]
    has_drops: bool
    is_royal: tuple[bool, ...]
    rides_by_kind: tuple[bool, ...]
    has_specials: tuple[bool, ...]
    is_ever_unusual: tuple[bool, ...]
    worths: tuple[int, ...]
    unpromoted: tuple[int, ...]
    standing: tuple[Mask, ...]
    """By code, where the piece may stand."""
    counter_limits: tuple[int, ...]
    tracks_promoted: bool
    has_aftermath: bool
    has_restraints: bool
    restrains_by_target: bool
    promotion_reads: bool
    own_check: bool
    own_legality: bool
    has_bans: bool
    preferences: int
    preferences_read: bool

    # The shortcuts that the compiler derived; `compiler.shortcuts` says what each means.
    exact: bool
    restrains_attacks: bool
    captures_first: bool
    restrainable: tuple[bool, ...]
    drop_restrainable: tuple[bool, ...]
    tries_quiet: tuple[bool, ...]
    tries_captures: tuple[bool, ...]
    tries_drops: tuple[bool, ...]
    minds_check: tuple[bool, ...]
    drop_minds_check: tuple[bool, ...]
    any_minds_check: bool
    minds_exposure: bool
    samples: tuple[int, ...]
    drop_sampled: tuple[bool, ...]
    checks_are_plain: bool

    solves: Rule
    """Whether the move's way has the solution that the move picks."""
    effects: Rule
    aftermath: Rule
    """Plans what whole-game rules add, for the victims among the changes from the given one on."""
    offers: Rule
    """Pushes the kinds that the mover may become, and says whether it must."""
    paralyses: Rule
    """The restraints that don't read the target."""
    restrains: Rule
    bans: Rule
    prefers: Rule
    counts_up: Rule
    resets_clock: Rule
    checks: Rule
    stops: Rule
    decides: Rule

    ground: Callable[[Work, int, int], None]
    """Fills the table of a code and an origin. Machine code calls back into Python for this."""
