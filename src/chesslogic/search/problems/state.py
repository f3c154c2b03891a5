"""The state of one thread's search of a problem, with its table of who makes each ply and to what end."""

from dataclasses import dataclass
from typing import Annotated

from chesslogic.kernel.python_subset import Mask, Record
from chesslogic.kernel.state import State
from chesslogic.model import limits
from chesslogic.search.problems.distances import BoundTables
from chesslogic.search.problems.meeting import Meeting

MOST_PLIES, MOST_CONTESTED_PLIES, MOST_STEPS = limits.SERIES + 2, 2 * limits.MOVES + 2, 20_000
FAILS, GOES_ON, ENDS, ENDLESS = range(4)
"""What comes of a move: it doesn't work; it works by the play that follows; it reaches the goal; or nothing can be
said, since sides move again more than MOST_EXTRA_MOVES times in one line."""
MOST_EXTRA_MOVES = 200
OUTCOME, FACTS_SHIFT, MOST_FACTS = 3, 2, 56
"""Above a move's outcome are its *facts*: a bit for each goal that it reaches, of those that a later step asks about."""
NEVER, ALWAYS = range(2)
"""The numbers of the two steps that need no search."""
MOVES, GOAL, IF, BOTH, EITHER, LENGTHS = range(6)
"""The kinds of step: the moves of a position; a goal; and those of `steps.Kind` that choose by a test."""
RECENT_LINES = 1 << 12


@dataclass(slots=True)
class StepRecord(Record):
    """A `Step` of the plan. Where a side may move again, its moves are whole turns."""

    kind: int
    side: int
    test: int
    then: int
    otherwise: int
    shorter: int
    sooner: int
    plies: int
    goal: int
    """That of a GOAL, or the one by which a move works."""
    operand: int
    """The number of the goal's query, or that of the variable which lets a side leave itself in check."""
    squares: Mask
    facts: int
    """Of a GOAL, its bit. Of moves, the bits that the steps after them ask about."""
    resists: int
    spare: int
    concedes: int
    is_contested: int
    """Whether the order of moves matters."""
    is_last: int
    """Whether a move can work only by reaching the goal."""
    confines: int
    """Whether the goal leaves the other side no move."""
    is_bounded: int
    own_moves: int
    other_moves: int
    """How many moves are left, this one included, to the side that makes the last ply and to the other."""
    salt: int
    """Equal only for steps from which play is alike, or differs by a longer limit."""


@dataclass(slots=True)
class CountState(Record):
    """What `counting` needs besides."""

    first: int
    """The step at which play begins."""
    lists_lines: int
    may_begin_exposed: int
    squares: Mask
    """Those on which a piece is to be tried."""
    settings: int
    """How many positions have been counted."""
    last_solved: int
    solved_in: Annotated[list[int], RECENT_LINES]
    """By a hash of a line's first moves, the latest of those positions in which they began a solution."""


@dataclass(slots=True)
class ProofState(Record):
    side: int
    """The side that makes the last ply."""
    is_series: int
    has_verdicts: int
    """Whether the first query says how the game stands, since mate is not the whole story."""
    extra_moves: int
    """How often a side has moved again in the line that is being tried."""
    target: State
    compared_planes: int
    """A bit for each plane of attributes in which the target must be matched."""
    compares_hands: int
    least_mobile: int
    """The square of a piece that lately had few moves, where every move had to reach the goal."""
    stored: int
    """How many entries the shared table has yet to count."""
    fact_count: int
    facts: Annotated[list[int], MOST_FACTS]
    """The step of each fact's goal."""
    king_squares: Annotated[list[Mask], MOST_PLIES + 2]
    """By the number of plies left in the line being searched, the squares where the royal piece may still be mated."""
    counting: CountState
    bounds: BoundTables
    meeting: Meeting
    steps: Annotated[list[StepRecord], MOST_STEPS]
