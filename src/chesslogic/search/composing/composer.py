"""Judging settings: which are sound, and which of those are what was asked for."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from typing import NamedTuple

from chesslogic.formats.context import context_of
from chesslogic.formats.fen.piece_lists import squares_with_state, with_added
from chesslogic.language.linker import Recipe
from chesslogic.model import limits
from chesslogic.model.board import bits
from chesslogic.model.errors import PositionError, RuleError
from chesslogic.model.setup import Setup
from chesslogic.queries.placement import Placements
from chesslogic.queries.questions import Question
from chesslogic.runtime.history import Ply
from chesslogic.search.composing.domains import squares_for
from chesslogic.search.problems.counter import SolutionCounter
from chesslogic.search.problems.solutions import Solution, Wanted
from chesslogic.search.problems.solver import ProblemSolver, require_victim
from chesslogic.search.problems.themes import Lines
from chesslogic.search.problems.worlds import SolvingWorld
from chesslogic.search.retro.legality import illegalities
from chesslogic.solver.placement import Group
from chesslogic.syntax.stipulations import Stipulation
from chesslogic.system import cancellation


class Request(NamedTuple):
    """What is to be composed, as it travels to a worker."""

    recipe: Recipe
    base: Setup
    stipulation: Stipulation
    pieces: str
    solutions: int
    query: str
    theme: str
    native: bool | None


class Composer:
    def __init__(self, request: Request) -> None:
        self.request, self.context = request, context_of(request.recipe)
        self.counter = SolutionCounter(self.context, request.stipulation, request.base.turn, request.native)
        self.counter.expected = request.base.cells.count(0)
        self._query = Question(self.context, request.query or "true")
        self._theme = Question(self.context, request.theme or "true")
        self._query.query.as_condition(), self._theme.query.as_condition()
        self.squares_for = cache(partial(squares_for, self.context))
        self.is_puzzle = not any(request.base.cells)

    @cached_property
    def placements(self) -> Placements:
        pieces, base = self.request.pieces, self.request.base
        return Placements(self.context, pieces, self._query, base, self._world, self.squares_for)

    def require_fit(self) -> None:
        """Refuse at once a request that no setting can meet."""
        request = self.request
        sample = request.base
        if request.pieces.strip():
            vacant = (square for square in self.context.ruleset.board.cells if not sample.piece_on(square))
            sample = self.changed(list(zip(vacant, self.placements.counts.elements(), strict=False)))
        elif self.is_puzzle:
            raise PositionError("an empty board has no twins, and nothing to trim")
        require_victim(self.context, sample, request.stipulation)

    def _world(self, setup: Setup) -> SolvingWorld:
        engine = self.context.engine(setup)
        return SolvingWorld(self.context, engine, Ply(engine.state(setup)))

    def changed(self, placed: Sequence[tuple[int, int]]) -> Setup:
        """The sketch with a code on each of some squares. EMPTY takes a piece away."""
        reader, base = self.context.reader, self.request.base
        return reader.marks.after_change(base, with_added(reader, base, placed))

    def setting(self, group: Group, square: int) -> Setup:
        return self.changed([*group.placed, (square, group.code)])

    def counts(self, group: Group) -> dict[int, int]:
        """By the square of the last piece, as `SolutionCounter.counts` gives them."""
        reader, wanted, (placed, code, squares) = self.context.reader, self.request.solutions, group
        others, found = self.changed(placed), dict[int, int]()
        apart = squares if self.request.base.marked else squares_with_state(reader, others, code, squares)
        for square in bits(apart):
            (found[square],) = self.counter.counts(
                self.setting(group, square), wanted, bars_idle=self.is_puzzle
            )
        if squares := squares & ~apart:
            sample = self.setting(group, first := squares.bit_length() - 1)
            others = others._replace(diagram=sample.diagram)
            counts = self.counter.counts(others, wanted, sample.piece_on(first), squares, self.is_puzzle)
            found |= zip(bits(squares), counts, strict=True)
        return dict(sorted(found.items()))

    def is_sound(self, setup: Setup) -> bool:
        return self.counter.counts(setup, self.request.solutions) == [self.request.solutions]

    def sound_settings(self, group: Group) -> Iterator[tuple[int, Setup]]:
        """Each with the square of its last piece."""
        counts = self.counts(group).items()
        return (
            (square, self.setting(group, square))
            for square, count in counts
            if count == self.request.solutions
        )

    def solution(self, setup: Setup, variations: bool = False) -> Solution:
        wanted = Wanted(variations, native=self.request.native, depth=limits.MOVES)
        solution = ProblemSolver(self.context, setup, self.request.stipulation, wanted).run()
        cancellation.check()  # A solver that is cut short gives what it has.
        return solution

    def is_wanted(self, setup: Setup) -> bool:
        """Of a sound setting."""
        request, query = self.request, self._query
        if request.query and not query.evaluator.value(query.query.node, self._world(setup)):
            return False
        if self.is_puzzle and not self._may_have_arisen(setup):
            return False
        return not request.theme or all(
            Lines(self.context, setup, self.solution(setup, True)).showing(self._theme)
        )

    def _may_have_arisen(self, setup: Setup) -> bool:
        """A check needs a last move that gave it. Under rules that can't be run backwards, there is to be none."""
        context, start, world = self.context, self.context.reader.start_setup, self._world(setup)
        if start and illegalities(context, start, setup):
            return False
        with suppress(RuleError):
            return not world.check(setup.turn) or bool(world.fact("retractions"))
        return False
