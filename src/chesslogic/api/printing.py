"""Problems as a magazine prints them: a picture, a page with the solutions overleaf, or LaTeX."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from chesslogic.api.position import Position
from chesslogic.api.problem import Problem
from chesslogic.api.solving import Answer, Solvable
from chesslogic.explain.diagrams import Diagram
from chesslogic.formats.context import context_of
from chesslogic.formats.popeye.problems import Twin
from chesslogic.model.errors import ChessLogicError
from chesslogic.render.captions import conditions_of, twin_caption
from chesslogic.render.latex import sheet_latex
from chesslogic.render.magazine import PrintedProblem, sheet_html, sheet_svg
from chesslogic.render.notes import notes
from chesslogic.system.atomic import require_writable, write_text

__all__ = ["PrintedProblem", "Sheet", "printed", "require_writable", "solved"]


def printed(
    problem: Solvable,
    answers: Sequence[Answer],
    notation: str | None = None,
    author: str = "",
    source: str = "",
) -> PrintedProblem:
    """`answers` have been run. `author` and `source` take the place of the problem's own."""
    diagram, text, solutions = problem.diagram(), problem.text, [answer.solution for answer in answers]
    own = text.texts if text else {}
    credits = [*([source] if source else own.get("Origin", ())), *own.get("Award", ()), *own.get("Title", ())]
    intended = max((each.intended for each in solutions), default=1)
    stipulation = str(diagram.stipulation) + "*" * any(each.set_play for each in solutions)
    is_sound = bool(answers) and all(answer.verdict == "sound" for answer in answers)
    lines = [line for a in answers for line in (*a.label, *a.lines()[: -1 if a.verdict == "sound" else None])]
    conditions = [diagram.conditions] * bool(diagram.conditions) if text else conditions_of(diagram.recipe)
    return PrintedProblem(
        diagram.recipe,
        (diagram.setup, *filter(None, [diagram.target])),
        stipulation + f", {intended} solutions" * (intended > 1),
        author or " & ".join(own.get("Author", ())),
        tuple(credits),
        tuple(_twins(problem, diagram, problem.language(notation))),
        tuple(conditions),
        tuple(_remarks(problem, diagram)),
        tuple(filter(None, lines)),
        is_sound,
    )


def solved(
    problem: Solvable, solutions: int | None, seconds: float | None = None, author: str = "", source: str = ""
) -> PrintedProblem:
    return printed(problem, problem.solved(intended=solutions, seconds=seconds), None, author, source)


def _twins(problem: Solvable, diagram: Twin, language: str | None) -> Iterator[str]:
    twins = [part for part in problem.parts if part.swapped == problem.parts[0].swapped]
    yield from ["Zero position"] * bool(twins[0].twin)
    for at, twin in enumerate(twins):
        if twin.twin:
            yield f"{chr(ord('a') + at % 26)}) {twin_caption(diagram, twin, language)}"


def _remarks(problem: Solvable, diagram: Twin) -> Iterator[str]:
    ruleset, setup = context_of(diagram.recipe).ruleset, diagram.setup
    if len({part.swapped for part in problem.parts}) > 1:
        yield "Duplex"
    elif setup.turn != diagram.stipulation.first_side and not diagram.stipulation.retractions:
        yield f"{ruleset.side_names[setup.turn]} begins"
    for side, name in enumerate(ruleset.side_names):
        if held := [ruleset.symbols[code].upper() for code in setup.hands if code & 1 == side]:
            yield f"{name} holds {' '.join(held)}"
    yield from notes(ruleset, Diagram(setup, {}))


class Sheet:
    """Problems to be printed together, in the order in which they are added."""

    def __init__(self, problems: Sequence[PrintedProblem] = ()) -> None:
        self.problems = list(problems)

    def add(
        self,
        problem: Problem | Position,
        stipulation: str = "",
        *,
        twins: Sequence[str] = (),
        solutions: int | None = None,
        author: str = "",
        source: str = "",
        time_limit: float | None = None,
    ) -> None:
        """Solve a problem of a file, or a position under a stipulation, and add it."""
        if isinstance(problem, Problem) and (stipulation or twins):
            raise ChessLogicError("a problem of a file has its own stipulation and twins")
        solvable = problem.solvable if isinstance(problem, Problem) else problem.problem(stipulation, twins)
        self.problems.append(solved(solvable, solutions, time_limit, author, source))

    def _filled(self) -> list[PrintedProblem]:
        if not self.problems:
            raise ChessLogicError("there is no problem to print")
        return self.problems

    def svg(self) -> str:
        """The diagrams alone, three to a row."""
        return sheet_svg(self._filled())

    def html(self) -> str:
        """A page of diagrams, and then one of solutions."""
        return sheet_html(self._filled())

    def latex(self) -> str:
        """The same as a document for the `diagram` package."""
        return sheet_latex(self._filled())

    def save(self, path: Path, form: str, overwrite: bool) -> None:
        """`form` is `svg`, `html` or `latex`."""
        write_text(path, getattr(self, form)(), overwrite)

    def _repr_svg_(self) -> str | None:
        return self.svg() if self.problems else None
