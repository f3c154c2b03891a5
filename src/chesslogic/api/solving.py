"""Solving a diagram and its twins, with each solution as text and as JSON."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from chesslogic.formats.context import context_of
from chesslogic.formats.popeye.accidents import accidents_in
from chesslogic.formats.popeye.move_numbers import chosen_moves, is_numbered
from chesslogic.formats.popeye.options import RANGE, number_of, options_of
from chesslogic.formats.popeye.problems import Twin
from chesslogic.model.board import SIDE_NAMES
from chesslogic.model.errors import PositionError
from chesslogic.model.setup import Setup
from chesslogic.render.problem_moves import Lettering, MoveWriter
from chesslogic.render.solutions import Link, solution_json, solution_lines, verdict_line, verdict_of
from chesslogic.search.problems.solutions import Solution, Wanted
from chesslogic.search.problems.solver import ProblemSolver, require_solvable, start_of
from chesslogic.syntax.popeye import ProblemText
from chesslogic.syntax.popeye_words import LANGUAGES

_WORST_FIRST = ("illegal", "incomplete", "unsolvable", "short", "cooked", "fewer", "sound")


class Answer:
    """For one twin, or one half of a duplex. `solution` fills as `run` goes, so an interrupted one has what was found.

    Its moves are written with that language's codes or, given none, in algebraic notation.
    """

    def __init__(
        self, part: Twin, label: list[str], wanted: Wanted, language: str | None, is_excused: bool
    ) -> None:
        self._context, self.part, self._is_long = context_of(part.recipe), part, language is not None
        wanted = wanted._replace(
            write=MoveWriter(self._context, language), variations=wanted.variations or wanted.themes
        )
        self._names_themes = wanted.themes
        context, setup, stipulation = self._context, part.setup, part.stipulation
        if stipulation.retractions:
            from chesslogic.search.problems.retractors import RetractorSolver

            wanted = wanted._replace(letters=Lettering(context, language).mover if language else None)
            self._solver: ProblemSolver = RetractorSolver(
                context, setup, stipulation, wanted, part.has_rights
            )
        elif stipulation.is_proof_game:
            from chesslogic.search.proofgames.solver import ProofGameSolver

            self._solver = ProofGameSolver(context, setup, stipulation, wanted, part.target, part.set_marks)
        else:
            self._solver = ProblemSolver(context, setup, stipulation, wanted, part.target, part.set_marks)
        self.solution, self.objection = self._solver.solution, part.objection
        if wanted.why and not stipulation.is_proof_game:
            self.solution.deductions = ["None: only a proof game is solved by deduction."]
        self.solution.popeye_accidents = accidents_in(context.ruleset)
        self.start = self._solver.start
        """Where play begins, which in a proof game is not the diagram."""
        self.label = label
        """The lines that say which twin or half this is."""
        self.is_excused = is_excused
        """Whether its `objection` is no fault: with a side in check, only one half of a duplex can be played."""

    def run(self, report: Callable[[int, int], None] = lambda done, total: None) -> Solution:
        if self.objection:
            self.solution.complete, self.solution.objection = True, self.objection.message
            return self.solution
        self._solver.run(report)
        if self._names_themes:
            from chesslogic.search.problems.themes import Lines

            self.solution.themes = Lines(self._context, self.start, self.solution).themes()
        return self.solution

    @property
    def verdict(self) -> str:
        return verdict_of(self.solution)

    def verdict_line(self) -> str:
        return verdict_line(self.solution)

    def lines(self, link: Link | None = None) -> list[str]:
        """The play, and last the verdict."""
        return solution_lines(self.solution, self._is_long, link)

    def as_json(self) -> dict[str, Any]:
        fen = self._context.writer.fen(self.part.setup)
        return {"twin": self.part.twin, "fen": fen, **solution_json(self.solution)}


class Solvable:
    """A diagram, and the `parts` to be solved. `text` is the problem as its file has it; a lone position has none.

    An illegal twin, or half of a duplex, leaves the others to be solved. If all are illegal, that is raised.
    A `notation` is `algebraic`, `popeye`, or None for that of the input.
    """

    def __init__(
        self, diagram: Callable[[], Twin], parts: Sequence[Twin], text: ProblemText | None = None
    ) -> None:
        """The diagram is made on demand, since a zero position need not be fit to play."""
        self.diagram, self.text, self._options = diagram, text, options_of(text) if text else {}
        self.shows_diagram = text is not None and "NoBoard" not in self._options
        self.parts = [self._judged(part) for part in parts]
        objections = [part.objection for part in self.parts if part.objection]
        if len(objections) == len(parts):
            raise objections[0]

    def _judged(self, part: Twin) -> Twin:
        context, where = context_of(part.recipe), f"in the twin '{part.twin}', " * bool(part.twin)
        kingless = "NoWk" in self._options or "NoBk" in self._options
        try:
            require_solvable(context, part.setup, part.stipulation, where, part.span, kingless)
        except PositionError as error:
            return part._replace(objection=error)
        return part

    def language(self, notation: str | None) -> str | None:
        if notation is None and self.text:
            return self.text.language
        return LANGUAGES[0] if notation == "popeye" else None

    def answers(
        self, notation: str | None = None, intended: int | None = None, **asked: Any
    ) -> Iterator[Answer]:
        """The keywords are the fields of `Wanted`, to which the problem's own options are added.

        Run each as it comes, since the twins of a file's problem share the time.
        """
        options, wanted, started = self._options, Wanted(**asked), time.monotonic()
        wanted = wanted._replace(
            intended=intended or (self.text.intended if self.text else 1),
            set_play=wanted.set_play or "SetPlay" in options,
            tries=wanted.tries or "Try" in options or options.get("Defence", (0,)) != (0,),
            refutations=number_of(options, "Defence") or 1,
            most=number_of(options, "MaxSolutions") or wanted.most,
            stops_on_short="StopOnShortSolutions" in options,
        )
        seconds = number_of(options, "MaxTime") if wanted.seconds is None else wanted.seconds
        for part, label in zip(self.parts, self._labels(), strict=True):
            left = max(0.0, seconds - (time.monotonic() - started)) if seconds and self.text else seconds
            halves = (each for each in self.parts if each.twin == part.twin and each.swapped != part.swapped)
            is_excused = bool(part.objection) and not all(each.objection for each in halves)
            its_own = self._in_range(part, wanted._replace(seconds=left))
            yield Answer(part, label, its_own, self.language(notation), is_excused)

    def solved(self, **asked: Any) -> list[Answer]:
        """The `answers`, each of which has been run."""
        finished = []
        for answer in self.answers(**asked):
            answer.run()
            finished.append(answer)
        return finished

    def _in_range(self, part: Twin, wanted: Wanted) -> Wanted:
        """A range of move numbers also leaves out the shorter lines, as in Popeye."""
        if self._options.keys().isdisjoint(RANGE):
            return wanted
        start, options = self._numbered_start(part), self._options
        chosen = chosen_moves(context_of(part.recipe), start, options) if start else None
        return wanted._replace(first_moves=chosen, skips_short="Intelligent" not in options)

    def _numbered_start(self, part: Twin) -> Setup | None:
        """Where play begins, if Popeye's numbers for its moves are known."""
        context = context_of(part.recipe)
        start = start_of(context, part.setup, part.stipulation)
        return start if is_numbered(context, start, part.stipulation, self._options) else None

    def warnings(self) -> list[str]:
        """About the options that don't do what they say."""
        if self.text is None:
            return []
        found = [(each, "stands after a twin, where it has no effect") for each in self.text.late_options]
        for option in (each for each in self.text.options if each.name in RANGE):
            if not all(map(self._numbered_start, self.parts)):
                cause = "counts moves in an order of Popeye's own, so every first move is tried"
                found.append((option, cause))
            elif self._options[option.name][1:]:
                found.append((option, "is followed for the first move alone"))
        return [f"{option.span.citation}: the option {option.name} {cause}" for option, cause in found]

    def _labels(self) -> Iterator[list[str]]:
        parts = self.parts
        has_twins, is_duplex = any(part.twin for part in parts), len({part.swapped for part in parts}) > 1
        for at, part in enumerate(parts):
            second_half = is_duplex and part.swapped
            twin = f"{chr(ord('a') + at // (1 + is_duplex) % 26)}) {part.twin or 'diagram'}"
            begins = f"{SIDE_NAMES[part.setup.turn ^ bool(part.stipulation.retractions)]} begins:"
            yield [twin] * (has_twins and not second_half) + [begins] * (is_duplex or part.swapped)

    @staticmethod
    def worst(verdicts: Sequence[str]) -> str:
        """The verdict on the whole, given those on its twins."""
        return min(verdicts, key=_WORST_FIRST.index)

    def diagram_lines(self, notation: str | None) -> list[str]:
        from chesslogic.render.problem_diagram import diagram_lines

        part = self.diagram()
        remarks = _remarks(self.text, part.recipe.name) if self.text else []
        context, language = context_of(part.recipe), self.language(notation)
        if part.target is None:
            return diagram_lines(context, part.setup, language, str(part.stipulation), remarks)
        first = diagram_lines(context, part.setup, language, "A")
        return first + diagram_lines(context, part.target, language, f"B: {part.stipulation}", remarks)


def _remarks(text: ProblemText, rules: str) -> list[str]:
    options = [" ".join([option.name, *(word.text for word in option.words)]) for option in text.options]
    remarks = [f"rules: {rules}"] * (rules != "chess") + [f"options: {', '.join(options)}"] * bool(options)
    return remarks + ["zero position"] * text.zero_position
