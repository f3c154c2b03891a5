"""The en passant field: which of a position's marks it names, and which marks a field stands for."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from chesslogic.language.core import Node, Reads
from chesslogic.language.dialects import Dialect
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import Clause
from chesslogic.model.board import bits, mask_of
from chesslogic.model.errors import PositionError
from chesslogic.model.setup import Setup
from chesslogic.model.ways import Action, Effect
from chesslogic.runtime.runtime import Runtime
from chesslogic.solver.referee import GameWorld
from chesslogic.syntax.tree import Word


def _read_marks(roots: Iterable[Node]) -> bool:
    return any(node.op == Op.MARKED for root in roots for node in root.walk())


class Marks:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime, self.ruleset, self.board = runtime, runtime.ruleset, runtime.ruleset.board

    def written(self, setup: Setup) -> str:
        dialects, marks = self.ruleset.dialects, setup.marked
        if marks and Dialect.ALL_MARKS not in dialects:
            marks = self._usable(setup) if Dialect.FAIRY_STOCKFISH in dialects else self.live(setup)
        return "".join(self.board.names[square] for square in bits(marks)) or "-"

    def _usable(self, setup: Setup) -> int:
        """The marks that give some piece a move by its own clauses, legal or not."""

        def actions(marked: int) -> set[Action]:
            return {
                route.action
                for origin in setup.squares_of(setup.turn)
                for code in [setup.code_for(origin, setup.turn)]
                for clause in self.clauses_on_marks[code >> 1]
                for route in self.runtime.solver.routes(setup._replace(marked=marked), code, origin, clause)
            }

        with_all = actions(setup.marked)
        usable = mask_of(s for s in bits(setup.marked) if actions(setup.marked & ~(1 << s)) != with_all)
        return usable or (self.live(setup) if self.are_read_elsewhere else 0)

    @cached_property
    def clauses_on_marks(self) -> dict[int, list[Clause]]:
        pieces = self.ruleset.pieces.items()
        return {kind: [c for c in piece.clauses if _read_marks(c.nodes())] for kind, piece in pieces}

    @cached_property
    def are_read_elsewhere(self) -> bool:
        """Whether a mark can matter though it gives no piece a move of its own."""
        own = {id(root) for clauses in self.clauses_on_marks.values() for c in clauses for root in c.nodes()}
        others = (root for root in self.ruleset.expressions() if id(root) not in own)
        return self.ruleset.borrows or _read_marks(others)

    def live(self, setup: Setup) -> int:
        """The marks, if they make any difference: to check, to the endings, or to what a move can lead to."""
        if setup.marked and (self._futures_differ(setup) or self._endings_differ(setup)):
            return setup.marked
        return 0

    def _futures_differ(self, setup: Setup) -> bool:
        engine = self.runtime.engine(setup)

        def future(state: bytes) -> object:
            results = {move.uci(): engine.make(state, move) for move in engine.legal(state)}
            return results, [engine.in_check(state, side) for side in (0, 1)]

        return future(engine.state(setup)) != future(engine.state(setup._replace(marked=0)))

    def _endings_differ(self, setup: Setup) -> bool:
        referee, evaluator = self.runtime.referee, self.runtime.solver.evaluators[setup.turn]
        worlds = [GameWorld(referee, each) for each in (setup, setup._replace(marked=0))]
        return any(
            self.are_read_elsewhere or self._usable(setup)
            if ending.condition.reads & Reads.HISTORY
            else len({evaluator.value(ending.condition, world) for world in worlds}) > 1
            for ending in self.ruleset.endings_on_marks
        )

    def left_by(self, setup: Setup, arrival: int) -> Iterator[tuple[int, int]]:
        """Each square from which a piece of the waiting side may have come leaving marks, with those marks."""
        for way in self.runtime.grounder.marking_arrivals(setup.code_for(arrival, 1 - setup.turn), arrival):
            yield way.action.origin, mask_of(c.square for c in way.action.changes if c.effect is Effect.MARK)

    def after_change(self, old: Setup, new: Setup) -> Setup:
        """A mark goes if the change rules out the move that left it. Of one that no plain move leaves, nothing is known."""
        return new._replace(marked=self._explained(new)) if self._explained(old) else new

    def _explained(self, setup: Setup) -> int:
        """Those of its marks that the waiting side's last move may have left."""
        found = 0
        for arrival in setup.squares_of(1 - setup.turn) if setup.marked else ():
            for origin, marks in self.left_by(setup, arrival):
                passed = {origin, *bits(marks)} - {arrival}
                if not (marks & ~setup.marked or any(setup.cells[square] for square in passed)):
                    found |= marks
        return found

    def read(self, setup: Setup, words: list[Word], warnings: list[str]) -> int:
        """The marks of the last move, found from those that the FEN names."""
        for word in words:
            if word.text not in self.board.by_name:
                raise PositionError(f"the en passant square {word.text} is not on the board", word.span)
        named = mask_of(self.board.by_name[word.text] for word in words)
        if not named or any(clause.has_effect(Effect.MARK) for clause in self.ruleset.after):
            return named
        fitting = {
            marks
            for arrival in setup.squares_of(1 - setup.turn)
            for origin, marks in self.left_by(setup, arrival)
            if marks & named == named and (origin == arrival or not setup.cells[origin])
        }
        if not fitting and self._hides_last_move:
            return named
        text = "".join(word.text for word in words)
        if not fitting:
            warnings.append(f"en passant square {text} is dropped: no last move could have left it")
        elif len(fitting) > 1 and named not in fitting:
            raise PositionError(
                f"several last moves fit {text}; add the square of the piece that moved", words[0].span
            )
        return named if named in fitting else min(fitting, default=0)

    @cached_property
    def _hides_last_move(self) -> bool:
        """Whether a move that leaves marks may leave its piece changed or elsewhere, or its origin filled."""
        ruleset = self.ruleset
        effects = {rule.effect for clause in ruleset.after for rule in clause.effects}
        refills = effects - {Effect.REMOVE, Effect.TAKE}
        return bool(ruleset.stages or ruleset.borrows or ruleset.rules_of("overlook") or refills)
