"""Solving a composed problem exhaustively: its keys, their play, and whether it is sound."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from chesslogic.explain.checks import royal_noun
from chesslogic.model import patience
from chesslogic.model.board import SIDE_NAMES
from chesslogic.model.errors import PositionError
from chesslogic.model.setup import Setup
from chesslogic.model.source import Span
from chesslogic.notation.context import Context
from chesslogic.notation.piecelists import twin_of, with_castling
from chesslogic.notation.positions import Reading
from chesslogic.play.workers import spread
from chesslogic.problems.stipulations import TABLE_MEGABYTES, search_for
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.states import State
from chesslogic.syntax.problems import ANY_MOVE, Stipulation, parse_stipulation, parse_twin

T = TypeVar("T")
R = TypeVar("R")
_MOVES_SHOWN = 3
"""Variations multiply with each move, so they are written out this deep."""


class Play(NamedTuple):
    """A move and the play that follows it."""

    uci: str
    san: str
    replies: "tuple[Play, ...]" = ()
    threats: "tuple[Play, ...]" = ()


@dataclass
class Solution:
    stipulation: str
    intended: int = 1
    complete: bool = False
    """False if the search was cut short, so that there may be more to find."""
    lines: list[list[str]] = field(default_factory=list)
    """In coordinates: each key alone or, in help play, each whole line."""
    short: bool = False
    play: list[Play] = field(default_factory=list)
    set_play: list[Play] | None = None
    tries: list[Play] | None = None
    """Each has its refutation as its only reply."""

    @property
    def verdict(self) -> str:
        """`sound`, `cooked`, `short`, `unsolvable` or `incomplete`."""
        if not self.complete:
            return "incomplete"
        if not self.lines:
            return "unsolvable"
        return "short" if self.short else "cooked" if len(self.lines) > self.intended else "sound"


class Wanted(NamedTuple):
    variations: bool = True
    set_play: bool = False
    tries: bool = False
    intended: int = 1
    native: bool | None = None
    jobs: int = 1
    seconds: float | None = None
    table_megabytes: int = TABLE_MEGABYTES


def problem_of(
    context: Context, reading: Reading, stipulation: str, twin: str = ""
) -> tuple[Setup, Stipulation]:
    """A position that doesn't state its castling rights has all that it can."""
    setup, aim = reading.setup, parse_stipulation(stipulation)
    if reading.is_grid or not reading.turn_given:
        setup = with_castling(context.reader, setup)
    if twin:
        changes = parse_twin(twin)
        setup = twin_of(context.reader, setup, changes)
        aim = next((change.stipulation for change in changes if change.stipulation), aim)
    setup = starting_side(aim, setup)
    require_solvable(context, setup, aim, f"in the twin '{twin}', " * bool(twin))
    return setup, aim


def require_solvable(
    context: Context, setup: Setup, aim: Stipulation, where: str = "", span: Span | None = None
) -> None:
    solver, victim = context.solver, setup.turn ^ aim.plies % 2
    if aim.mate and context.book.royal_code_set and not solver.royals(setup, victim):
        raise PositionError(f"{where}{SIDE_NAMES[victim]} has no {royal_noun(solver)} to be mated", span)
    if solver.in_check(setup, 1 - setup.turn):
        raise PositionError(
            f"{where}{SIDE_NAMES[1 - setup.turn]} is in check, but the other side begins {aim}", span
        )


def starting_side(aim: Stipulation, setup: Setup) -> Setup:
    """Black begins help play and White ends it. Other problems begin with the position's own side."""
    turn = (aim.plies + 1) % 2 if aim.kind == "help" else setup.turn
    return setup if turn == setup.turn else setup._replace(turn=turn, marked=0)


class ProblemSolver:
    """`solution` fills as `run` goes, so an interrupted search still has what it found."""

    def __init__(self, context: Context, setup: Setup, aim: Stipulation, wanted: Wanted) -> None:
        self._context, self._setup, self.aim, self.wanted = context, setup, aim, wanted
        self.solution = Solution(str(aim), wanted.intended)

    def _get_engine(self) -> None:
        self.engine = engine = self._context.engine(self._setup)
        self.notation, self.root = self._context.notation(engine), engine.states.state(self._setup)
        self.search = search_for(engine, self.aim, self.wanted.native, self.wanted.table_megabytes)

    def _reaches(self, state: State, plies: int) -> bool:
        if self.aim.goal == ANY_MOVE:
            return not plies or bool(self.engine.legal(state))
        return self.search.reaches(state, plies)

    def run(self, report: Callable[[int, int], None] = lambda done, total: None) -> Solution:
        wanted, solution, plies = self.wanted, self.solution, self.aim.plies
        deadline = None if wanted.seconds is None else time.monotonic() + wanted.seconds
        examine = self._help if self.aim.kind == "help" else self._first_move
        solution.tries = [] if wanted.tries and self.aim.kind != "help" else None

        def in_thread(work: Callable[[T], R], items: Sequence[T], jobs: int = 1) -> Iterator[tuple[T, R]]:
            def patiently(item: T) -> R:
                with patience.until(lambda: self.search.halted):
                    return work(item)

            return spread(patiently, items, jobs, self.search.halt, deadline)

        try:
            with patience.until(lambda: deadline is not None and time.monotonic() > deadline):
                self._get_engine()
            ((_, firsts),) = in_thread(self._first_moves, [self.root])
            for done, (_, found) in enumerate(in_thread(examine, firsts, wanted.jobs), 1):
                report(done, len(firsts))
                if found is None:
                    continue
                play, needed = found
                if needed is None and solution.tries is not None:
                    solution.tries.append(play)
                elif needed is not None:
                    solution.play.append(play)
                    solution.lines += _lines(play) if self.aim.kind == "help" else [[play.uci]]
                    solution.short |= needed < plies
            if wanted.set_play:
                ((_, solution.set_play),) = in_thread(self._set_play, [self.root])
            solution.complete = True
        except TimeoutError:
            pass
        return solution

    def _first_moves(self, root: State) -> list[tuple[EngineMove, State]]:
        self.search.get_ready(self.aim.plies)
        self.engine.prepare(root)
        return sorted(self._children(root), key=lambda child: child[0].uci())

    def _children(self, state: State) -> list[tuple[EngineMove, State]]:
        return [(move, self.engine.make(state, move)) for move in self.engine.legal(state)]

    def _play(
        self, state: State, move: EngineMove, replies: tuple[Play, ...] = (), threats: tuple[Play, ...] = ()
    ) -> Play:
        return Play(move.uci(), self.notation.san(state, move), replies, threats)

    def _needed(self, state: State, plies: int) -> int | None:
        """The fewest plies, of at most these, in which the aim is reached."""
        if not self._reaches(state, plies):
            return None
        return next((n for n in range(plies % 2, plies, 2) if self._reaches(state, n)), plies)

    def _first_move(self, child: tuple[EngineMove, State]) -> tuple[Play, int | None] | None:
        (move, after), plies = child, self.aim.plies
        needed = self._needed(after, plies - 1)
        if needed is not None:
            return self._attack(
                self.root, move, after, needed, _MOVES_SHOWN * self.wanted.variations
            ), needed + 1
        if not self.wanted.tries or plies < 2:
            return None
        refutations = []
        for reply, state in self._children(after):
            if not self._reaches(state, plies - 2):
                refutations.append(reply)
                if refutations[1:]:
                    return None
        if not refutations:
            return None
        threats = self._threats(after, plies - 1, 0)
        return self._play(self.root, move, (self._play(after, refutations[0]),), threats), None

    def _attack(self, state: State, move: EngineMove, after: State, plies: int, depth: int) -> Play:
        """A move that works in `plies` more, with its threats and the defences that parry them."""
        if not plies or not depth:
            return self._play(state, move)
        threats = self._threats(after, plies, depth - 1)
        return self._play(
            state, move, self._defences(after, plies, depth, {play.uci for play in threats}), threats
        )

    def _threats(self, state: State, plies: int, depth: int) -> tuple[Play, ...]:
        if self.engine.in_check(state, state[self.engine.turn_at]):
            return ()
        return self._continuations(self.engine.states.passed(state), plies - 1, depth)

    def _continuations(self, state: State, plies: int, depth: int) -> tuple[Play, ...]:
        """The quickest ways on. Duals are listed, but only the first is followed."""
        needed = self._needed(state, plies) if plies > 0 else None
        if not needed:
            return ()
        good = [(move, after) for move, after in self._children(state) if self._reaches(after, needed - 1)]
        return tuple(
            self._attack(state, move, after, needed - 1, depth * (not at))
            for at, (move, after) in enumerate(good)
        )

    def _defences(self, state: State, plies: int, depth: int, threats: set[str]) -> tuple[Play, ...]:
        found = []
        for move, after in sorted(self._children(state), key=lambda child: child[0].uci()):
            carried_out = (child for each, child in self._children(after) if each.uci() in threats)
            if not any(self._reaches(child, plies - 2) for child in carried_out) and self._reaches(
                after, plies - 1
            ):
                found.append(self._play(state, move, self._continuations(after, plies - 1, depth - 1)))
        return tuple(found)

    def _help(self, child: tuple[EngineMove, State]) -> tuple[Play, int | None] | None:
        play = self._helped(self.root, *child, self.aim.plies - 1)
        return play and (play, min(map(len, _lines(play))))

    def _helped(self, state: State, move: EngineMove, after: State, plies: int) -> Play | None:
        if not self._reaches(after, plies):
            return None
        children = sorted(self._children(after), key=lambda child: child[0].uci()) if plies else []
        return self._play(
            state, move, tuple(filter(None, (self._helped(after, *child, plies - 1) for child in children)))
        )

    def _set_play(self, state: State) -> list[Play]:
        """What would follow if the other side began."""
        plies = self.aim.plies - 1
        if not plies or self.engine.in_check(state, state[self.engine.turn_at]):
            return []
        state = self.engine.states.passed(state)
        if self.aim.kind == "help":
            return list(
                filter(None, (self._helped(state, *child, plies - 1) for child in self._children(state)))
            )
        return list(self._defences(state, plies, _MOVES_SHOWN, set()))


def paths(play: Play) -> Iterator[list[Play]]:
    """Each line of play through a tree."""
    if not play.replies:
        yield [play]
    for reply in play.replies:
        yield from ([play, *rest] for rest in paths(reply))


def _lines(play: Play) -> list[list[str]]:
    return [[each.uci for each in path] for path in paths(play)]
