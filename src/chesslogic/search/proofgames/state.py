"""The state of the solving of a proof game: each piece's routes as a graph, in each case that is being tried.

A *case* supposes something of the game, such as who castles. It starts as a copy of a wider case, and is narrowed.
To be captured counts here as a move of the victim's, and castling as a move of each of its two pieces. So every edge
is one move, and a side's `allowance` is raised to match.
"""

from dataclasses import dataclass
from typing import Annotated

from chesslogic.kernel.python_subset import Byte, Index, Mask, Record
from chesslogic.search.problems.state import MOST_PLIES

MOST_PIECES = 128
"""Pieces are numbered from 0. There are no more of them than squares, so a set of them is a mask too."""
MOST_EDGES, MOST_CELLS, MOST_CASES = 1 << 21, 1 << 23, MOST_PIECES + 4
FAR = 255
"""More moves than any allowance."""
QUIET, CASTLES, FALLS, TAKES, TAKES_PIECE = range(5)
"""An edge's label. TAKES is the capture of any piece whose captor is open; TAKES_PIECE + n, that of the piece n."""
OPEN = -1
"""A fate or a captor that the case doesn't suppose."""


@dataclass(slots=True)
class Node(Record):
    """A piece on a square, or captured. A piece's first node is apart from any later one on the same square."""

    code: Index
    square: Index
    here: Mask
    checks: Mask
    """The squares on which it gives a check that nothing can block."""
    exposed: Mask
    """Its square, if it is royal."""
    is_end: Index
    first_edge: Index = 0
    end_edge: Index = 0
    moves_before: Index = 0
    moves_after: Index = 0
    captures_before: Index = 0
    captures_after: Index = 0
    """The fewest on any route through it. Only the edges labelled TAKES count as captures."""
    rank: Index = 0
    """Its place among its piece's nodes, nearest to an end first."""
    is_used: Index = 0
    source: Index = 0
    """Twice the node that it is a copy of, plus 1 once the piece has taken its newest victim."""
    key: int = 0
    """A hash of its piece and square."""
    direct: Mask = 0
    """The targets of its edges that have no excess."""


@dataclass(slots=True)
class Edge(Record):
    clear: Mask
    """The squares on which no other piece stands, but for its victim."""
    victims: Mask
    to: Index
    label: Index
    excess: Index = 0
    """The moves that it wastes, against a shortest route from where it starts."""
    is_used: Index = 0


@dataclass(slots=True)
class Piece(Record):
    """One of the start's, in one case. Its nodes lie together, from `start` on."""

    start: int = 0
    end_node: int = 0
    side: int = 0
    captor: int = OPEN
    least: int = 0
    """The fewest moves that it makes."""
    count: int = 0
    """How many of its nodes are on a route."""
    is_stale: int = 0
    """Whether it has lost an edge or an end since it was measured."""
    stands: Mask = 0
    needs: Mask = 0
    checks: Mask = 0
    exposed: Mask = 0
    ends: Mask = 0
    falls: Mask = 0
    """Over all its routes: where it stands, what it needs clear, where it checks or is royal, ends and is captured."""


@dataclass(slots=True)
class Case(Record):
    node_count: int
    edge_count: int
    allowance: Annotated[list[int], "side_count"]
    spare: Annotated[list[int], "side_count"]
    """The allowance, less each piece's fewest moves."""
    open_victims: Annotated[list[int], "side_count"]
    """How many of a side's pieces are captured by an open captor."""
    pieces: Annotated[list[Piece], MOST_PIECES]


@dataclass(slots=True)
class Pair(Record):
    """Where the table of one piece with another lies. It has a *cell* for each two nodes, by their ranks."""

    first: int
    stride: int
    other_stride: int


@dataclass(slots=True)
class ProofGame(Record):
    """The first case is the graph of all the ways, which the pieces share."""

    piece_count: int
    plies: int
    salt: int
    """It differs from case to case, since they share the table of positions."""
    fates: Annotated[list[int], MOST_PIECES]
    """For the case to be made: where each piece ends; the board's size if it is captured."""
    starts: Annotated[list[int], MOST_PIECES]
    """For a case that is made from the first: each piece's node, which says whether it castles."""
    allowance: Annotated[list[int], "side_count"]
    resumed: Annotated[list[int], MOST_PLIES]
    resumed_choices: Annotated[list[int], MOST_PLIES]
    """The game that was found last, if the search is to go on from there. Like `line`, it is by the plies left."""

    takes: Annotated[list[Mask], 2 * (TAKES_PIECE + MOST_PIECES)]
    """By label and side, the squares on which such edges capture."""
    cell_count: int
    partners: Annotated[list[Mask], MOST_PIECES]
    """For each piece, those with which it has a table."""
    pairs: Annotated[list[Pair], MOST_PIECES * MOST_PIECES]

    budget: int
    key: int
    """A hash of which piece stands where."""
    armies: Annotated[list[Mask], "side_count"]
    slack: Annotated[list[int], "side_count"]
    """The moves that a side may still waste."""
    guests: Annotated[list[int], "side_count"]
    """The enemy that stays on the board while the side is played alone; OPEN if none."""
    keys: Annotated[list[int], "side_count"]
    held: Annotated[list[Mask], "side_count"]
    """Of the side's pieces' nodes: a hash, and their squares."""
    at: Annotated[list[int], MOST_PIECES]
    ranks: Annotated[list[int], MOST_PIECES]
    extra: Annotated[list[int], MOST_PIECES]
    occupants: Annotated[list[Byte], "size"]
    line: Annotated[list[int], MOST_PLIES]
    choices: Annotated[list[int], MOST_PLIES]

    cases: Annotated[list[Case], MOST_CASES]
    nodes: Annotated[list[Node], MOST_EDGES]
    ranked: Annotated[list[Index], MOST_EDGES]
    """Each piece's nodes by rank, from its `start` on."""
    copies: Annotated[list[Index], 2 * MOST_EDGES]
    """By `Node.source`, while a piece is copied."""
    edges: Annotated[list[Edge], MOST_EDGES]
    joint: Annotated[list[Byte], MOST_CELLS]
    own: Annotated[list[Byte], 2 * MOST_CELLS]
    """By cell, the fewest moves that the two pieces must waste: together, and each of them."""
    waiting: Annotated[list[Byte], MOST_CELLS]
