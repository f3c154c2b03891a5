"""Composing: the sound settings of a problem, as they are found."""

import math
import time
from collections.abc import Callable, Generator, Iterator
from functools import partial
from itertools import islice
from typing import Any

from chesslogic.api.position import Position
from chesslogic.api.solving import Solvable
from chesslogic.formats.popeye import writer
from chesslogic.formats.popeye.position_twins import parts_of_position
from chesslogic.model.errors import ChessLogicError
from chesslogic.model.setup import Setup
from chesslogic.queries.variety import varied
from chesslogic.search.composing.additions import addition_tasks
from chesslogic.search.composing.changes import trim_tasks, twin_tasks
from chesslogic.search.composing.composer import Composer, Request
from chesslogic.search.composing.tasks import Setting, settings_of
from chesslogic.system.cancellation import before
from chesslogic.system.workers.cluster import workers_for


class Settings:
    """An iterator of positions. Get one from `Position.compose`."""

    POPEYE_END = writer.END

    def __init__(
        self,
        sketch: Position,
        stipulation: str,
        add: str = "",
        *,
        solutions: int = 1,
        query: str = "",
        theme: str = "",
        twins: bool = False,
        trim: bool = False,
        seed: int | None = None,
        limit: int | None = None,
        jobs: int = 1,
        scheduler: str | None = None,
        native: bool | None = None,
        time_limit: float | None = None,
    ) -> None:
        if bool(add.strip()) + twins + trim != 1:
            raise ChessLogicError("ask for one of these: pieces to add, twins, or pieces to trim")
        counts = {"solutions": solutions, "limit": 1 if limit is None else limit, "jobs": jobs}
        for name, number in counts.items():
            if type(number) is not int or not 0 < number < 1 << 30:
                raise ChessLogicError(f"{name} is a whole number above 0, not {number!r}")
        self.report: Callable[[float, float], None] = lambda done, total: None
        self.warn: Callable[[str], None] = lambda text: None
        """These two are told of the progress, and of a cluster's troubles."""
        deadline = time.time() + (math.inf if time_limit is None else time_limit)
        (part,) = parts_of_position(sketch.context, sketch.reading, stipulation)
        composer = Composer(
            Request(part.recipe, part.setup, part.stipulation, add, solutions, query, theme, native)
        )
        composer.require_fit()
        self._sketch, self._stipulation, self._has_twins = sketch, part.stipulation, twins
        self._composer, self._changes = composer, dict[Position, str]()

        def found() -> Generator[Setting, None, None]:
            plan = twin_tasks if twins else trim_tasks if trim else addition_tasks
            with before(deadline):
                tasks, total = plan(composer, seed or 0)
            shared = partial(workers_for, jobs, scheduler, self.warn) if scheduler or jobs > 1 else None
            yield from settings_of(composer, tasks, shared, deadline, lambda done: self.report(done, total))

        self._search = found()
        settings: Iterator[Setting] = self._search
        if add.strip() and (seed is not None or composer.is_puzzle):
            settings = varied(settings, sketch.context.ruleset.board, part.setup, lambda each: each.setup)
        self._settings = islice(settings, limit)

    def __iter__(self) -> "Settings":
        return self

    def __next__(self) -> Position:
        try:
            setup, change = next(self._settings)
        except BaseException:
            self.close()
            raise
        position = self._position(setup)
        if change:
            self._changes[position] = change
        return position

    def close(self) -> None:
        """Stop the search and its workers."""
        self._search.close()

    def _position(self, setup: Setup) -> Position:
        """Under the sketch's rules, to which some goals have added."""
        rules, context = self._sketch.rules, self._composer.context
        if context is rules.context:
            return rules.position_of(setup)
        empty = rules.empty.setup
        return rules.position_of(
            setup._replace(variables=empty.variables, attributes=setup.attributes[: len(empty.attributes)])
        )

    def change(self, setting: Position) -> str:
        """With `twins` or `trim`, what makes one of the settings from the sketch, as `solve` takes a twin."""
        return self._changes.get(setting, "")

    def _as_printed(self, setting: Position) -> tuple[Position, str]:
        """A twin stands under its diagram."""
        if not self._has_twins:
            return setting, ""
        return self._position(self._composer.request.base), self.change(setting)

    def problem(self, setting: Position) -> Solvable:
        diagram, twin = self._as_printed(setting)
        return diagram.problem(str(self._stipulation), [twin] * bool(twin))

    def as_json(self, setting: Position) -> dict[str, Any]:
        stipulation, change = str(self._stipulation), self.change(setting)
        lines = [" ".join(line) for line in setting.solve(stipulation, variations=False).lines]
        data = {"fen": setting.fen(), "stipulation": stipulation, "solutions": lines}
        return data | ({"change": change} if change else {})

    def require_popeye(self) -> None:
        writer.condition_words(self._sketch.context)

    def popeye(self, setting: Position, is_first: bool) -> list[str]:
        """Its lines in a file for Popeye, which `POPEYE_END` closes."""
        diagram, twin = self._as_printed(setting)
        lines = writer.problem_lines(diagram.context, diagram.setup, self._stipulation, twin)
        return [writer.BEGIN if is_first else writer.NEXT, *lines]
