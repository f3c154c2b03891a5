"""What the methods' machine code knows of our objects, and keeps for each engine."""

# mypy: disable-error-code="empty-body"

from typing import Annotated

from chesslogic.kernel.python_subset import Mask, Record, Short, inline, record
from chesslogic.runtime.llvm.addresses import linked, record_at
from chesslogic.runtime.llvm.cpython import (
    item_of,
    length_of,
    slot,
    type_of,
)

MOST_MOVES, LONGEST_LINE, MOST_LISTED = 1 << 15, 1 << 13, 1 << 10
LAST_MOVE, FAR_BACK = 1, 2
METHOD_COUNT = 11


@record
class Method(Record):
    definition: int
    """The Python function that it stands for."""
    needed: int
    positional: int
    """How many arguments it must have, and may have by position."""
    keyword: int
    """The name of the one that may be left out."""


@record
class Classes(Record):
    """What all games share: some objects, and the offsets of the slots of Position, Ply and the rest."""

    none: int
    true: int
    false: int
    str_type: int
    position_type: int
    ply_type: int
    move_type: int
    lazy_type: int
    position_as_read: int
    position_engine: int
    position_is_from_fen: int
    position_is_ordinary: int
    position_listed: int
    position_ply: int
    position_puzzle: int
    position_rules: int
    ply_index: int
    ply_move: int
    ply_previous: int
    ply_state: int
    move_home: int
    move_word: int
    lazy_choice: int
    lazy_named: int
    lazy_namer: int
    lazy_state: int
    game_notes: int
    game_positions: int
    game_stated: int
    rules_engine: int
    engine_interface: int
    interface_address: int
    methods: Annotated[list[Method], METHOD_COUNT]


@record
class Native(Record):
    """What one engine's methods need. The GIL guards it, and `is_busy` while they call back into Python."""

    is_busy: int
    calls_left: int
    review: int
    """Called when there are none, or after a fault."""
    tables: int
    work: int
    answers: Annotated[list[int], METHOD_COUNT]
    engine: int
    state_size: int
    fens: int
    fen_text: int
    moves: int
    move_of: int
    name_of: int
    number_of: int
    san_of: int
    outcome_of: int
    sides: int
    squares: int
    """These are Python's: an engine's `moves`, five functions, and two dictionaries by name."""
    names: Annotated[list[int], "size"]
    name_order: Annotated[list[int], "size"]
    names_need_position: int
    has_lazy_moves: int
    endings_look_back: int
    """0, or as far as the LAST_MOVE, or FAR_BACK."""
    histories: Annotated[list[int], 2]
    followed: Annotated[list[int], 2]
    """For a lone position and for a game, the history that was last asked about, and a list of its plies."""
    may_be_odd: int
    armies: Annotated[list[int], 2]
    homes: Annotated[list[Mask], "code_count"]
    """How many pieces each side starts with, and by code the squares of those that promote."""
    listed_state: int
    listed_count: int
    listed: Annotated[list[Short], MOST_LISTED]
    """The state whose moves were listed last, and their places in `known`. It is the first item of that list."""
    known_count: int
    known: int
    words: Annotated[list[int], MOST_MOVES]
    """A list of the moves met so far, from item 1, and their words. They lie close, to stay in the cache."""
    places: Annotated[list[Short], 2 * MOST_MOVES]
    """A hash table of their places."""


@linked
def classes() -> int: ...


def engine_of(position: int) -> int:
    """0 for a position that is not packed, or for anything else."""
    shared = record_at(Classes, classes())
    ply = slot(position, shared.position_ply) if type_of(position) == shared.position_type else 0
    return slot(position, shared.position_engine) if ply and ply != shared.none else 0


@inline
def state_of(position: int) -> int:
    shared = record_at(Classes, classes())
    return slot(slot(position, shared.position_ply), shared.ply_state)


def last_of(game: int) -> int:
    line = slot(game, record_at(Classes, classes()).game_positions)
    return item_of(line, length_of(line) - 1) if line and length_of(line) else game
