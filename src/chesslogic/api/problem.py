"""The problems of a problemist's file."""

import os
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property, partial
from importlib import import_module
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from chesslogic.api.position import Position
from chesslogic.api.rule_set import RuleSet, load, source_of
from chesslogic.formats.fen.reader import Reading
from chesslogic.formats.popeye.codes import Codes, shipped_codes
from chesslogic.formats.popeye.problems import Twin, parts_of
from chesslogic.formats.popeye.twins import diagram_of, twins_of
from chesslogic.model import limits
from chesslogic.model.errors import PositionError
from chesslogic.model.source import Source
from chesslogic.syntax.popeye import ProblemText, parse_changes
from chesslogic.syntax.problem_files import problems_in
from chesslogic.syntax.tree import Word

if TYPE_CHECKING:
    from chesslogic.api.solving import Solvable
    from chesslogic.search.problems.solutions import Solution

R = TypeVar("R")
_BYTES_A_PROBLEM = 1 << 18
"""A problem carries its file's text to a worker, so those of a large file travel several at a time."""
_BATCHES_AHEAD = 64
"""While one worker has a long problem, the others go on so far."""


def read_problems(
    text: str | os.PathLike[str], rules: RuleSet | str | os.PathLike[str] | None = None
) -> "list[Problem]":
    """The problems in Popeye's input or in a YAML collection; give a `Path` to read a file.

    `rules` adds pieces and conditions of your own.
    """
    source = source_of(text, "problem", limits.COLLECTION_BYTES)
    return list(problems_of(source, rules if rules is None or isinstance(rules, RuleSet) else load(rules)))


def problems_of(
    source: Source, rules: RuleSet | None, stipulation: str | None = None, twins: Sequence[str] = ()
) -> "Iterator[Problem]":
    """Each is read when it is asked for. `stipulation` replaces its own, and `twins` are added to its own."""
    codes = shipped_codes().with_own(rules.context.ruleset) if rules else shipped_codes()
    changes = [parse_changes(Source("twin", twin)) for twin in twins]
    given = stipulation and Word(stipulation, Source("stipulation", stipulation).whole)
    return (
        Problem(replace(text, stipulation=given or text.stipulation, twins=text.twins + changes), codes)
        for text in problems_in(source)
    )


class Needs(NamedTuple):
    """What a problem's rules and options come with."""

    warnings: list[str]
    files: list[str]
    """The paths of its rule files."""


class Problem:
    """Get one from `read_problems`. What can't be read or isn't supported is raised by `position` and `solve`."""

    def __init__(self, text: ProblemText, codes: Codes) -> None:
        self._text, self.codes = text, codes
        self.author, self.origin, self.title, self.award = (
            "\n".join(text.texts.get(command, ())) for command in ("Author", "Origin", "Title", "Award")
        )
        self.stipulation = text.stipulation.text if text.stipulation else ""

    def heading(self, number: int, with_credits: bool) -> list[str]:
        credits = filter(None, (self.author, self.origin, self.award, self.title))
        return [f"Problem {number} ({self._text.span.citation})", *(credits if with_credits else ())]

    def as_json(self, number: int) -> dict[str, Any]:
        return {"problem": number, "author": self.author, "origin": self.origin, "title": self.title}

    @cached_property
    def position(self) -> Position:
        """The diagram, under its own pieces and conditions, with the stipulation's first mover to play."""
        # Its rights are the most that it may have, as in any list of pieces.
        return Position(RuleSet(self._diagram.recipe), Reading(self._diagram.setup, True, False))

    @cached_property
    def _diagram(self) -> Twin:
        return parts_of(self._text, diagram_of(self._text), self.codes)[0]

    @cached_property
    def solvable(self) -> "Solvable":
        from chesslogic.api.solving import Solvable

        parts = [part for twin in twins_of(self._text) for part in parts_of(self._text, twin, self.codes)]
        return Solvable(lambda: self._diagram if self._text.zero_position else parts[0], parts, self._text)

    def solve(self, time_limit: float | None = None) -> "list[Solution]":
        """A solution for each twin and each half of a duplex. They share `time_limit`, in seconds."""
        return [answer.run() for answer in self.solvable.answers(seconds=time_limit)]

    def needs(self) -> Needs:
        mixes = [RuleSet(recipe) for recipe in dict.fromkeys(part.recipe for part in self.solvable.parts)]
        warnings = [*self.solvable.warnings(), *(text for mix in mixes for text in mix.warnings())]
        paths = [path for mix in mixes for path in mix.context.ruleset.paths]
        return Needs(list(dict.fromkeys(warnings)), paths)

    def __repr__(self) -> str:
        return f"<Problem at {self._text.span.citation}>"


def _each(work: Callable[[int, Problem], R], numbered: list[tuple[int, Problem]]) -> list[R]:
    return [work(number, problem) for number, problem in numbered]


class Collection:
    """A file's problems by number, all or the `chosen` ones, and what there is to say of them together."""

    def __init__(
        self,
        source: Source,
        rules: RuleSet | None,
        chosen: Sequence[int],
        stipulation: str | None = None,
        twins: Sequence[str] = (),
    ) -> None:
        self._started, last = time.monotonic(), max(chosen, default=None)
        found = list(islice(problems_of(source, rules, stipulation, twins), last))
        if not found:
            raise PositionError(f"{source.name} holds no problem")
        if last and last > len(found):
            raise PositionError(f"there is no problem {last}; the last in {source.name} is {len(found)}")
        self.problems = {number: found[number - 1] for number in chosen or range(1, len(found) + 1)}
        self._size = len(source.text)
        self._warned = set(rules.warnings() if rules else ())
        self._unused = dict(found[0].codes.given)
        """The user's rule files that no problem has needed so far, by path."""

    def new_warnings(self, needs: Needs) -> list[str]:
        """Those of a problem that no earlier one has given."""
        found = [warning for warning in needs.warnings if warning not in self._warned]
        self._warned.update(found)
        for path in needs.files:
            self._unused.pop(path, None)
        return found

    def shared(
        self, work: Callable[[int, Problem], R], jobs: int, scheduler: str | None, warn: Callable[[str], None]
    ) -> Generator[R, None, None]:
        """What `work` makes of each problem and its number, in order, in so many processes or on a Dask cluster."""
        from chesslogic.system.workers.cluster import workers_for

        import_module("chesslogic.api.solving")  # A fork then has it.
        numbered, size = list(self.problems.items()), 1 + self._size // _BYTES_A_PROBLEM
        batches = (partial(_each, work, numbered[at : at + size]) for at in range(0, len(numbered), size))
        with closing(workers_for(min(jobs, len(numbered)), scheduler, warn)) as workers:
            for results in workers.results(batches, _BATCHES_AHEAD):
                yield from results

    def last_warnings(self) -> list[str]:
        """Once every problem has given its own."""
        names = sorted({root.name for root in self._unused.values()})
        return [f"{name} was not used: it has a `code`, which no problem's conditions name" for name in names]

    def summary(self, verdicts: list[str]) -> str:
        from chesslogic.render.solutions import summary_line

        return summary_line(verdicts, time.monotonic() - self._started)
