"""Solving a retractor: some moves are taken back, and then a stipulation is fulfilled."""

from collections.abc import Callable, Iterator
from itertools import islice

from chesslogic.compiler.piece_set import kinds_in
from chesslogic.formats.context import Context
from chesslogic.formats.fen.piece_lists import placed_for_castling
from chesslogic.model.errors import PositionError
from chesslogic.model.setup import Setup, code_of
from chesslogic.retraction.retractor import Unmove, retractor_for
from chesslogic.search.problems.solutions import Path, Play, Wanted
from chesslogic.search.problems.solver import Findings, ProblemSolver
from chesslogic.search.problems.variations import Lines
from chesslogic.syntax.stipulations import Stipulation
from chesslogic.system import cancellation


class RetractorSolver(ProblemSolver):
    """If the diagram `has_rights` that are stated, it has just those. Else they are the most that it may have."""

    def __init__(
        self, context: Context, diagram: Setup, stipulation: Stipulation, wanted: Wanted, has_rights: bool
    ) -> None:
        if wanted.set_play or wanted.tries or stipulation.is_after_key:
            raise PositionError(
                f"{stipulation} is a retractor, and has no set play, tries or play after the key"
            )
        # Bounds are worked out from one position, and here play begins in many.
        super().__init__(context, diagram, stipulation, wanted._replace(prunes=False))
        self._diagram, self._retractor = diagram, retractor_for(context, diagram, wanted.native)
        self._goal, self._more_codes = self._retractor.goal(diagram, has_rights), self._codes()
        self._cells = {0, *self._more_codes}

    def _codes(self) -> list[int]:
        """What may be put back. Where promotions follow the diagram, as among fairy pieces, so do uncaptures."""
        ruleset, start = self._context.ruleset, self._context.reader.start_setup
        kinds = set(ruleset.pieces)
        if start and ruleset.reads_diagram:
            kinds = kinds_in(ruleset, start) | kinds_in(ruleset, self._diagram)
            promotions, squares = self._retractor.index.rules.promotions, ruleset.board.cells
            kinds |= {new >> 1 for kind in kinds for s in squares for new in promotions(code_of(kind, 0), s)}
        return [code_of(kind, side) for kind in kinds for side in (0, 1)]

    def _solve(self, report: Callable[[int, int], None]) -> bool:
        firsts = sorted(self._retractor.all_last_moves(self._goal), key=self._retractor.text)
        self.search.expect(self.plan.first.plies, len(firsts) ** self.stipulation.retractions)
        for done, found in enumerate(self._in_threads(self._findings, firsts), 1):
            report(done, len(firsts))
            self._add(found)
            if self.solution.count == self.wanted.most or (
                self.wanted.stops_on_short and self.solution.short
            ):
                self.solution.has_most = True
                return False
        return True

    def _findings(self, first: Unmove) -> Findings:
        found = (each for line in self._lines([first]) for each in self._solutions(line))
        return Findings(list(islice(found, self.wanted.most)), [])

    def _lines(self, line: list[Unmove]) -> Iterator[list[Unmove]]:
        """The ways to go on taking back, the latest move first."""
        cancellation.check()
        if not self._cells.issuperset(line[-1].before.cells):
            return
        if len(line) < self.stipulation.retractions:
            for unmove in self._retractor.all_last_moves(line[-1].earlier):
                yield from self._lines([*line, unmove])
        elif line[-1].before.turn == self.start.turn:
            yield line

    def _solutions(self, line: list[Unmove]) -> Iterator[Lines]:
        before = self._with_castling(line)
        state = self.engine.state(before)
        if self.search.holds(state, self.plan.first):
            taken_back = self._written([*line[:-1], line[-1]._replace(before=before)])
            for entry, moves in self._openings(state):
                for lines in (each for move in moves for each in self._examine(entry, move).solutions):
                    yield lines._replace(paths=[taken_back + path for path in lines.paths])

    def _with_castling(self, line: list[Unmove]) -> Setup:
        """The earliest position, with each right that the moves lose again or that the diagram may have."""
        before, writer = line[-1].before, self._context.writer
        for right in placed_for_castling(self._context.reader, before):
            if right & ~before.unmoved:
                granted = before._replace(unmoved=before.unmoved | right)
                positions = self._retractor.replayed(granted, line[::-1])
                if positions and not writer.live_unmoved(positions[-1]) & ~self._diagram.unmoved:
                    before = granted
        return before

    def _written(self, line: list[Unmove]) -> Path:
        retractor, fen = self._retractor, self._context.writer.fen
        return tuple(
            Play(
                retractor.move(each).uci(),
                retractor.text(each),
                text=retractor.text(each, self.wanted.letters),
                side=each.before.turn,
                before=fen(each.before),
            )
            for each in line
        )
