"""The command `solve`."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from chesslogic.api import inputs
from chesslogic.cli import arguments, failures, options, output
from chesslogic.cli.printing import Printing, sheet_options
from chesslogic.cli.progress import progress
from chesslogic.model import limits
from chesslogic.model.errors import ChessLogicError

if TYPE_CHECKING:
    from chesslogic.api.printing import PrintedProblem
    from chesslogic.api.problem import Collection, Needs, Problem
    from chesslogic.api.solving import Solvable


class _Form(NamedTuple):
    """How to solve and to print. None leaves a matter to the input."""

    notation: str | None
    diagram: bool | None
    uci: bool
    as_json: bool
    printing: Printing
    wanted: dict[str, Any]

    @property
    def is_prose(self) -> bool:
        return not (self.uci or self.as_json or self.printing.takes_output)


class _Console:
    """Where a problem's answer goes as it is found."""

    def __init__(self, collection: "Collection | None" = None) -> None:
        self._collection = collection
        self.printed: list[PrintedProblem] = []

    def warn_of(self, needs: "Needs") -> None:
        if self._collection:
            output.warn(*self._collection.new_warnings(needs))

    def write(self, call: Callable[..., None], *arguments: object) -> None:
        call(*arguments)

    def progress(self, job: str) -> AbstractContextManager[Callable[..., None]]:
        return progress(job)


class _Transcript(_Console):
    """In a worker, what is to be written once the problem's turn has come."""

    def __init__(self) -> None:
        super().__init__()
        self.needs: list[Needs] = []
        self.calls: list[Callable[[], None]] = []
        self.verdict = ""

    def write(self, call: Callable[..., None], *arguments: object) -> None:
        self.calls.append(partial(call, *arguments))

    def progress(self, job: str) -> AbstractContextManager[Callable[..., None]]:
        return nullcontext(lambda done, total: None)

    def warn_of(self, needs: "Needs") -> None:
        self.needs.append(needs)

    def replayed(self, console: _Console) -> str:
        console.printed += self.printed
        for needs in self.needs:
            console.warn_of(needs)
        for call in self.calls:
            call()
        return self.verdict


@options.command("solve")
@click.argument("position", metavar="POSITION|FILE")
@click.argument("stipulation", required=False)
@options.flag("--uci", help="Print only the keys, or a helpmate's lines, in coordinates.")
@options.flag("--set-play", help="Add what would follow if the other side began.")
@options.flag("--tries", help="Add the first moves that just one reply refutes.")
@options.flag("--why", help="Add what is deduced about a proof game before it is searched.")
@options.flag("--themes", help="Name the themes that the play shows.")
@click.option(
    "--twin", "twins", multiple=True, metavar="CHANGES", help='Also solve a twin, such as "move a1 b2".'
)
@options.number("--solutions", "intended", help="How many solutions the composer intends.  [default: 1]")
@options.number("--depth", default=4, help="Write play out up to this move.")
@click.option(
    "--notation",
    type=click.Choice(["algebraic", "popeye"], case_sensitive=False),
    help="Short moves, or long ones with Popeye's codes.  [default: popeye for a file of problems]",
)
@click.option(
    "--diagram/--no-diagram", default=None, help="Print the diagram first.  [default: for a file of problems]"
)
@options.number("--problem", "chosen", multiple=True, metavar="N", help="Only a file's Nth problem.")
@click.option(
    "--hash",
    "table_megabytes",
    type=click.IntRange(1, 65536),
    default=256,
    metavar="MB",
    help="The transposition table's size.",
)
@options.time_limit("seconds")
@options.native
@options.jobs
@click.option("--scheduler", metavar="ADDRESS", help="Solve a file's problems on this Dask cluster.")
@sheet_options
@options.rules
@options.json
def command(
    given: arguments.Given,
    stipulation: str | None,
    twins: tuple[str, ...],
    chosen: tuple[int, ...],
    scheduler: str | None,
    **wanted: Any,
) -> int:
    """Solve a problem, or each problem of a Popeye file or a YAML collection.

    STIPULATION is as Popeye has it: #2, h#3, s=2, r#2, hs#3, ser-h#9, dia4.5, -1->#1 and so on. A file has its own.
    POSITION may also be Popeye's piece list, such as "White Ka1 Gd4 Black Kh8".
    """
    from chesslogic.api.problem import Collection

    # A problem loads the rules that it needs, so the default would be loaded for nothing.
    own = None if given.rules_name == "chess" else given.rules
    source = given.source("a position or a file of problems", limits.COLLECTION_BYTES)
    form = _Form(
        wanted.pop("notation"),
        wanted.pop("diagram"),
        wanted.pop("uci"),
        given.as_json,
        Printing(wanted),
        wanted,
    )
    if form.printing.takes_output and (form.uci or form.as_json):
        raise click.UsageError("a sheet can't share standard output with --uci or --json")
    wanted["variations"] = not form.uci or form.as_json or form.printing.is_wanted
    wanted["depth"] -= 1
    if inputs.is_problem_file(source):
        return _solve_all(Collection(source, own, chosen, stipulation, twins), form, bool(chosen), scheduler)
    if stipulation is None or chosen or scheduler:
        hint = "A file of problems begins with BeginProblem, or is YAML with `algebraic` fields."
        option = "--problem" if chosen else "--scheduler" if scheduler else ""
        cause = f"{option} is for a file of problems" if option else "Missing argument 'STIPULATION'"
        raise click.UsageError(f"{cause}. {hint}")
    problem = inputs.problem_in(given.rules, source, stipulation, twins, output.warn)
    verdict = _solve(problem, form, "solve", {}, console := _Console())
    form.printing.write(console.printed)
    return _status([verdict])


def _solve_all(collection: "Collection", form: _Form, are_chosen: bool, scheduler: str | None) -> int:
    """A problem that is refused leaves the others to be solved, and makes the status that of bad input."""
    verdicts, count, jobs = list[str](), len(collection.problems), form.wanted["jobs"]
    of_all, is_shared = f" of {count}" * (not are_chosen), bool(scheduler) or min(jobs, count) > 1
    form.wanted["jobs"] = jobs if scheduler else max(1, jobs // count)
    transcripts = collection.shared(partial(_transcribed, form, of_all), jobs, scheduler, output.warn)

    console = _Console(collection)

    try:
        for number, problem in collection.problems.items():
            with progress(f"problem {number}{of_all}") if is_shared else nullcontext():
                transcript = next(transcripts) if is_shared else None
            if form.is_prose or (form.uci and not form.as_json and (are_chosen or count > 1)):
                output.say(*[""] * bool(verdicts), *problem.heading(number, form.is_prose))
            if transcript:
                verdicts.append(transcript.replayed(console))
            else:
                verdicts.append(_attempt(form, of_all, number, problem, console))
        if "refused" not in verdicts:
            output.warn(*collection.last_warnings())
    finally:
        transcripts.close()
        output.note(collection.summary(verdicts))
    form.printing.write(console.printed)
    return _status(verdicts)


def _transcribed(form: _Form, of_all: str, number: int, problem: "Problem") -> _Transcript:
    transcript = _Transcript()
    transcript.verdict = _attempt(form, of_all, number, problem, transcript)
    return transcript


def _attempt(form: _Form, of_all: str, number: int, problem: "Problem", console: _Console) -> str:
    about = problem.as_json(number)
    try:
        console.warn_of(problem.needs())
        return _solve(problem.solvable, form, f"problem {number}{of_all}", about, console)
    except ChessLogicError as error:
        failure = failures.failure_of(error)
        if form.as_json:
            console.write(output.answer, True, about | failure.as_json())
        elif form.is_prose:
            console.write(output.say, f"refused: {error.message}")
        console.write(output.note, failure.report(form.as_json))
        return "refused"


def _status(verdicts: Sequence[str]) -> int:
    is_bad = "refused" in verdicts or "illegal" in verdicts
    return failures.BAD_INPUT if is_bad else failures.INCOMPLETE * ("incomplete" in verdicts)


def _solve(problem: "Solvable", form: _Form, job: str, about: dict[str, Any], console: _Console) -> str:
    """Print each solution, and give the worst verdict. Ctrl-C still prints what has been found."""
    if form.is_prose and (problem.shows_diagram if form.diagram is None else form.diagram):
        console.write(output.say, *problem.diagram_lines(form.notation))
    answers, records, verdicts, interrupted = problem.answers(form.notation, **form.wanted), [], [], False
    finished = []
    for answer in answers:
        finished += [answer] * form.printing.is_wanted
        try:
            with console.progress(job) as report:
                answer.run(report)
        except KeyboardInterrupt:
            interrupted = True
        solution = answer.solution
        if form.as_json:
            records.append(answer.as_json())
        elif not form.printing.takes_output:
            lines = map(" ".join, solution.lines) if form.uci else answer.lines()
            console.write(output.say, *answer.label, *lines)
        if answer.objection and answer.is_excused:
            console.write(output.warn, f"{job}: {answer.objection.message}")
        else:
            verdicts.append(answer.verdict)
            if answer.objection:
                console.write(output.note, failures.failure_of(answer.objection).report(form.as_json))
            elif not form.is_prose and not (solution.complete and solution.count):
                console.write(output.note, f"{job}: " * bool(about) + answer.verdict_line())
        if interrupted:
            break
    if form.as_json:
        has_several = len(records) > 1 or (interrupted and next(answers, None))
        console.write(output.answer, True, about | ({"twins": records} if has_several else records[0]))
    if interrupted:
        raise KeyboardInterrupt
    if form.printing.is_wanted:
        from chesslogic.api.printing import printed

        console.printed.append(printed(problem, finished, form.notation, **form.printing.credits))
    return problem.worst(verdicts)
