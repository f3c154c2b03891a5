"""The problems of a Popeye file. Imports are late so that a short job pays only for what it uses."""

import os
import time
from functools import cached_property
from typing import TYPE_CHECKING

from chesslogic.api.position import Position
from chesslogic.api.ruleset import RuleSet, source_of
from chesslogic.importers.popeye import options_of, parts_of
from chesslogic.importers.popeye_twins import diagram_of, twins_of
from chesslogic.model.setup import Setup
from chesslogic.notation.context import Context, context_of
from chesslogic.notation.positions import Reading
from chesslogic.syntax.popeye import ProblemText, parse_problems
from chesslogic.syntax.problems import Stipulation

if TYPE_CHECKING:
    from chesslogic.problems.solving import Solution


def read_problems(text: str | os.PathLike[str]) -> "list[Problem]":
    """The problems in Popeye input, English or German; give a `Path` to read a file."""
    return [Problem(problem) for problem in parse_problems(source_of(text, "problem"))]


class Problem:
    """Get one from `read_problems`. What can't be read or isn't supported is raised by `position` and `solve`."""

    def __init__(self, text: ProblemText) -> None:
        self._text = text
        self.author, self.origin, self.title = (
            "\n".join(text.texts.get(command, ())) for command in ("Author", "Origin", "Title")
        )

    @cached_property
    def position(self) -> Position:
        """The diagram, under its own pieces and conditions, with the stipulation's first mover to play."""
        part = parts_of(self._text, diagram_of(self._text))[0]
        return Position(RuleSet(part.recipe), Reading(part.setup, True, False))

    def solve(self, time_limit: float | None = None) -> "list[Solution]":
        """A solution for each twin and each half of a duplex. They share `time_limit`, in seconds."""
        from chesslogic.problems.solving import ProblemSolver, Wanted, require_solvable

        started, solutions = time.monotonic(), []
        parts: list[tuple[Context, Setup, Stipulation]] = []
        for twin in twins_of(self._text):
            for recipe, setup, aim in parts_of(self._text, twin):
                where = f"in part {len(parts) + 1}, " * bool(parts)
                require_solvable(context := context_of(recipe), setup, aim, where, twin.stipulation.span)
                parts.append((context, setup, aim))
        options = options_of(self._text)
        for part in parts:
            left = None if time_limit is None else max(0.0, started + time_limit - time.monotonic())
            wanted = Wanted(set_play="SetPlay" in options, tries="Try" in options, seconds=left)
            solutions.append(ProblemSolver(*part, wanted).run())
        return solutions

    def __repr__(self) -> str:
        return f"<Problem at {self._text.span.citation}>"
