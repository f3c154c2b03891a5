"""A rule set with its solver, and its engines once something needs one."""

import threading
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from chesslogic.language.core import Node
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.setup import Setup
from chesslogic.solver.solver import Solver

if TYPE_CHECKING:
    from chesslogic.runtime.engine import Engine
    from chesslogic.solver.division import Divider
    from chesslogic.solver.grounder import Grounder
    from chesslogic.solver.referee import Referee

MOST_ENGINES = 16


class Runtime:
    """Imports are late here because a question for the solver alone should not pay for the compiler."""

    def __init__(self, ruleset: CheckedRules) -> None:
        self.ruleset = ruleset
        self.solver = Solver(ruleset)
        self._engines: list[Engine] = []
        self._lock = threading.Lock()

    @cached_property
    def referee(self) -> "Referee":
        from chesslogic.solver.referee import Referee

        return Referee(self.solver)

    @cached_property
    def grounder(self) -> "Grounder":
        from chesslogic.solver.grounder import Grounder

        return Grounder(self.solver)

    @cached_property
    def divider(self) -> "Divider":
        from chesslogic.solver.division import Divider

        return Divider(self.solver)

    def describe(self, setup: Setup) -> str:
        """A position, for a message."""
        return str(setup)

    def engine(
        self, setup: Setup, more_codes: Iterable[int] = (), questions: tuple[Node, ...] = ()
    ) -> "Engine":
        """An engine for play from a position, to which pieces of `more_codes` may be added.

        Its hook `asks` answers the `questions`.
        """
        from chesslogic.compiler.piece_set import PieceSet, kinds_from, kinds_in

        present = kinds_in(self.ruleset, setup) | {code >> 1 for code in more_codes}
        with self._lock:
            for engine in self._engines:
                piece_set = engine.compiled.piece_set
                is_alike = piece_set.diagram == setup.diagram and piece_set.questions == questions
                if is_alike and present.issubset(piece_set.kinds):
                    return engine
            from chesslogic.compiler.game import CompiledGame
            from chesslogic.runtime.engine import Engine

            kinds = kinds_from(self.ruleset, [*present, *setup.diagram])
            compiled = CompiledGame(PieceSet(self.ruleset, kinds, setup.diagram, questions), self.divider)
            self._engines = [Engine(compiled, self.describe), *self._engines[: MOST_ENGINES - 1]]
            return self._engines[0]
