"""What is asked of the solver, and what it answers."""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from chesslogic.runtime.engine import Engine
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.states import State
from chesslogic.syntax.stipulations import Stipulation

TABLE_MEGABYTES = 256


class Play(NamedTuple):
    """A move and the play that follows it."""

    uci: str
    """Where a side moves again, this is a whole turn: its moves are parted by spaces here, and in `san` by `/`."""
    san: str
    replies: "tuple[Play, ...]" = ()
    threats: "tuple[Play, ...]" = ()
    text: str = ""
    """As `Wanted.write` has it, or else the same as `san`."""
    side: int = 0
    goal: str = ""
    """The sign of the goal that it reaches."""
    refutes: bool = False
    before: str = ""
    """If the move is taken back, the FEN that this leaves. Its `san` is then as retro analysts write it."""

    @property
    def ends(self) -> bool:
        return bool(self.goal)


Path = tuple[Play, ...]
"""A line of play, from its first ply."""


class Wanted(NamedTuple):
    variations: bool = True
    set_play: bool = False
    tries: bool = False
    intended: int = 1
    native: bool | None = None
    jobs: int = 1
    seconds: float | None = None
    table_megabytes: int = TABLE_MEGABYTES
    depth: int = 3
    """Variations multiply with each move, so they are written out for this many."""
    write: Callable[[Engine, State, EngineMove, str], str] | None = None
    """Given a move and its `san`, its `text`."""
    letters: Callable[[int], str] | None = None
    """A piece's code in the `text` of a move that is taken back, if that is not its letter."""
    refutations: int = 1
    """The most that a try may have."""
    most: int | None = None
    """The search stops once it has this many solutions."""
    stops_on_short: bool = False
    first_moves: Container[tuple[int, int, int]] | None = None
    """Those to be tried, each by its two squares and the code that lands."""
    skips_short: bool = False
    prunes: bool = True
    why: bool = False
    """Whether a proof game's solution is to have its `deductions`."""
    themes: bool = False


@dataclass
class Solution:
    parsed_stipulation: Stipulation
    intended: int = 1
    complete: bool = False
    """False if the search was cut short, so that there may be more to find."""
    has_most: bool = False
    """Whether it was cut short for having as many solutions as were wanted, or short ones."""
    is_narrowed: bool = False
    """Whether options kept the search from some of the play, in which there may be more solutions."""
    lines: list[list[str]] = field(default_factory=list)
    """In coordinates: each key alone or, in help and series play, each whole line. Moves taken back come first."""
    count: int = 0
    """How many solutions there are. Lines that differ only by the defender's choice are one."""
    short: bool = False
    play: list[Play] = field(default_factory=list)
    """Each key or first move. After the key, each defence."""
    threats: list[Play] = field(default_factory=list)
    """After the key."""
    set_play: list[Play] | None = None
    tries: list[Play] | None = None
    """The replies of each are its refutations, and then its variations."""
    deductions: list[str] | None = None
    """If they were asked for, what was known of a proof game before it was searched."""
    themes: list[str] | None = None
    """Those that its lines show, if they were asked for."""
    popeye_accidents: list[str] = field(default_factory=list)
    """What Popeye does by accident under these conditions, so that its answer may differ."""
    objection: str = ""
    """Why this twin, or this half of a duplex, is illegal and so has no solution."""

    @property
    def stipulation(self) -> str:
        return str(self.parsed_stipulation)

    @property
    def whole_lines(self) -> bool:
        return self.parsed_stipulation.lists_lines

    @property
    def duals(self) -> int:
        """The defences, as deep as they are written, that have more than one quickest answer."""
        keys = [play for _, play in after_retractions(self.play)]
        keys = [self.missing_key] if self.parsed_stipulation.is_after_key else keys
        return 0 if self.whole_lines else sum(map(_duals, keys))

    @property
    def missing_key(self) -> Play:
        """Where play begins with a defence, a stand-in for the move before."""
        return Play("", "", tuple(self.play), tuple(self.threats))

    @property
    def verdict(self) -> str:
        """`sound`, `cooked`, `short`, `unsolvable` or `incomplete`."""
        if (self.complete or self.has_most) and (self.short or self.count > self.intended):
            return "short" if self.short else "cooked"
        return "incomplete" if not self.complete else "sound" if self.count else "unsolvable"


def _duals(attack: Play) -> int:
    answers = [defence.replies for defence in attack.replies]
    later = (each for group in (attack.threats, *answers) for each in group)
    return sum(len(group) > 1 for group in answers) + sum(map(_duals, later))


def after_retractions(plays: Iterable[Play], taken_back: Path = ()) -> Iterator[tuple[Path, Play]]:
    """Each first move forwards, with the moves that are taken back before it."""
    for play in plays:
        yield from (
            after_retractions(play.replies, (*taken_back, play)) if play.before else [(taken_back, play)]
        )


def paths(play: Play) -> Iterator[list[Play]]:
    """Each line of play through a tree."""
    waiting = [[play]]
    while waiting:
        path = waiting.pop()
        waiting += ([*path, reply] for reply in reversed(path[-1].replies))
        if not path[-1].replies:
            yield path


def trees(lines: Iterable[Path]) -> tuple[Play, ...]:
    """The reverse of `paths`. A line's last move keeps any replies that it has."""
    groups = groupby(filter(None, lines), lambda line: line[0])
    return tuple(
        [play._replace(replies=trees(line[1:] for line in group) or play.replies) for play, group in groups]
    )
