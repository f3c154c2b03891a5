"""The records of a tablebase, and what a table's entry means.

A *node* is a position's place in `Tables.values`. A material's table has a node for each placing of its pieces. A
position with more to it, such as a right to castle or to capture en passant, is an *extra*, and is found by its hash.
"""

from typing import Annotated, Self

from chesslogic.kernel.history import History
from chesslogic.kernel.python_subset import Index, Mask, Record, Short, record
from chesslogic.kernel.state import State

MOST_MEN, MOST_TABLES, MOST_ENDINGS = 8, 1024, 1024
DIRECTORY, POOL = 2 * MOST_TABLES, 1 << 24

ILLEGAL, DEFERRED, DRAW, LOSS, WIN, PENDING = 0, 1, 2, 4, 6, 0xE000
PLY, MOVE, DOUBTFUL = 4, 2, 1
"""An entry is LOSS or WIN, and a PLY for each ply to the end. While its table is built, a win may yet get shorter, and
an open entry is PENDING, and a MOVE for each move that is not known to lose. One that is DOUBTFUL may be told of
moves that it doesn't have, so it is worked out again before it is decided."""
MOST_PLIES, MOST_MOVES = (PENDING - WIN) // PLY - 1, 0xFFE

NEW_MATERIAL, NEW_EXTRA, TOO_MANY_EXTRAS, TOO_MANY_EDGES, MISMATCH = range(-1, -6, -1)
"""What stops a pass. The position at fault is left in `work.result`."""

SYMMETRIES, INVERSES = 8, (0, 1, 2, 3, 4, 6, 5, 7)
"""A symmetry's bits mirror the files, mirror the ranks, and then exchange the two. Several are packed in one number,
four bits to each, with 1 added."""


@record
class Table(Record):
    """How one material's positions are numbered: by the turn, the prefix, and then the square of each other piece.

    The first two pieces *lead*. Their squares are a *pair*, and pairs that a symmetry turns into each other have one
    *prefix*. A *row* is the nodes that differ only in the last piece's square.
    """

    empty: State
    """Its hands and counters, on an empty board."""
    key: int
    first: int
    men: int
    leads: int
    symmetries: int
    prefixes: int
    block: int
    """The nodes of one prefix and one turn."""
    pairs_at: int
    """Where the pool has, for each pair, its prefix and the symmetries that take it there."""
    prefixes_at: int
    """Where it has the pair of each prefix."""
    is_regular: int
    """Whether a plain move is legal just if it leaves no check, and changes nothing else."""
    pieces: Annotated[list[int], MOST_MEN]
    domains: Annotated[list[Mask], MOST_MEN]
    steps: Annotated[list[int], MOST_MEN]
    """What a piece's square is multiplied by; 0 for the leads."""
    movers: Annotated[list[int], 2 * MOST_MEN]
    """By piece and side, the code that the side moves it as, or 0."""


@record
class Placing(Record):
    turn: int
    pair: int
    squares: Annotated[list[int], MOST_MEN]

    def clone(self) -> Self:
        return type(self)(self.turn, self.pair, self.squares.copy())


@record
class RowCounts(Record):
    """What is worked out once for all the nodes of a row."""

    total: int
    """The quiet moves of the pieces but the last, wherever that stands."""
    lost: Annotated[list[Short], "size"]
    """By the last piece's square, how many of those it makes illegal."""
    enabling: Annotated[list[Mask], "size"]
    """By a target of one piece, where the last may stand for a way there to be open."""

    def clone(self) -> Self:
        return type(self)(self.total, self.lost.copy(), self.enabling.copy())


@record
class Tables(Record):
    """All that lasts from one build to the next."""

    count: int
    allows_exposure: int
    """Whether play may leave the waiting side in check."""
    marks_are_local: int
    """Whether only the pieces' own clauses read the marks."""
    ignores_tallies: int
    """Whether they are forgotten, as the clocks are."""
    empty: State
    """The variables, walls and holes that a table's positions have."""
    placing: Placing
    counts: RowCounts
    """Blank ones, to copy."""
    verdicts: Annotated[list[Short], MOST_ENDINGS]
    """By an ending's number, its entry."""
    is_plain: Annotated[list[Short], "code_count"]
    """Whether a quiet move by a plain way is sure to change nothing else."""
    reads_marks: Annotated[list[Short], "code_count"]
    standing: Annotated[list[Mask], "code_count"]
    """Where a table has room for each code."""
    new_pieces: Annotated[list[int], MOST_MEN]
    directory: Annotated[list[Short], DIRECTORY]
    """By a material's key, 1 more than the number of its table."""
    tables: Annotated[list[Table], MOST_TABLES]
    is_inverted: Annotated[list[Short], "code_count"]
    sources: Annotated[list[Mask], "table_count"]
    """By code and target, the origins of the quiet plain ways that an empty board allows."""
    unsure: Annotated[list[Mask], "table_count"]
    """The origins that the next two don't settle."""
    blocked: Annotated[list[Mask], "threat_table_length"]
    enabled: Annotated[list[Mask], "threat_table_length"]
    """By code, target and square, the origins that a piece on that square rules out, or may be the hurdle for."""
    history: History
    """Two entries with no past, of which the second has no move."""
    pool: Annotated[list[Index], POOL]
    """It begins with each square's image under each symmetry."""
    values: Annotated[list[Short], "most_slots"]


@record
class Rows(Record):
    legal: Annotated[list[Mask], "most_slots"]
    """For each row of one table, the last piece's squares that make a legal position."""


@record
class Extra(Record):
    key: int
    material_key: int
    node: int
    state: State


@record
class Extras(Record):
    count: int
    capacity: int
    buckets: Annotated[list[Index], 1 << 24]
    """By a position's hash, 1 more than its number. `mask` says how many are in use."""
    mask: int
    items: Annotated[list[Extra], "most_slots"]


@record
class Graph(Record):
    """The nodes that are being solved together, and the *edges*: their moves that can't simply be taken back."""

    first: int
    """All nodes before it are solved."""
    first_extra: int
    extras_at: int
    """The number and the node of its first extra."""
    heads_at: int
    edges_at: int
    edges_end: int
    most_words: int
    words: Annotated[list[Index], "most_slots"]
    """For each row, how soon it is due; for each node, the latest edge that leads to it; and two for each edge."""
