"""`solve`."""

from typing import TYPE_CHECKING

import click

from chesslogic.cli import common
from chesslogic.explain.checks import warnings_of
from chesslogic.model.board import SIDE_NAMES

if TYPE_CHECKING:
    from chesslogic.problems.solving import ProblemSolver


@click.command("solve")
@click.argument("position")
@click.argument("stipulation")
@click.option("--uci", is_flag=True, help="Print only the keys, or a helpmate's lines, in coordinates.")
@click.option("--set-play", is_flag=True, help="Add what would follow if the other side began.")
@click.option("--tries", is_flag=True, help="Add the first moves that just one reply refutes.")
@click.option(
    "--twin", "twins", multiple=True, metavar="CHANGES", help='Also solve a twin, such as "move a1 b2".'
)
@click.option(
    "--solutions", type=click.IntRange(1), default=1, help="How many solutions the composer intends."
)
@click.option(
    "--hash",
    "megabytes",
    type=click.IntRange(1, 65536),
    default=256,
    show_default=True,
    metavar="MB",
    help="The transposition table's size.",
)
@common.time_option
@common.native_option
@common.jobs_option
@common.rules_option
@common.json_option
def solve_command(
    position: str,
    stipulation: str,
    uci: bool,
    set_play: bool,
    tries: bool,
    twins: tuple[str, ...],
    solutions: int,
    megabytes: int,
    time_limit: float | None,
    native: bool | None,
    jobs: int,
    rules: str,
    as_json: bool,
) -> int:
    """Solve a problem: #n, =n, h#n, h=n, s#n or ~1.

    POSITION may also be Popeye's piece list, such as "White Ka1 Gd4 Black Kh8".
    """
    from chesslogic.problems.solving import ProblemSolver, Wanted, problem_of
    from chesslogic.render.solutions import solution_json, solution_lines, verdict_line

    context = common.load_rules(rules)._context
    reading = context.reader.read(common.read_source(position))
    parts = [problem_of(context, reading, stipulation, twin) for twin in ("", *twins)]
    for warning in warnings_of(context.solver, reading._replace(turn_given=False)):
        common.warn(warning)
    if reading.turn_given and (turn := parts[0][0].turn) != reading.setup.turn:
        common.warn(f"{SIDE_NAMES[turn]} begins {stipulation}, whatever the position says")
    wanted = Wanted(not uci or as_json, set_play, tries, solutions, native, jobs, time_limit, megabytes)
    answers, interrupted = [], False
    for number, (twin, (setup, aim)) in enumerate(zip(("", *twins), parts, strict=True)):
        solver = ProblemSolver(context, setup, aim, wanted)
        interrupted = _run(solver)
        solution = solver.solution
        answers.append({"twin": twin, "fen": context.writer.fen(setup), **solution_json(solution)})
        heading = [f"{chr(ord('a') + number % 26)}) {twin or 'diagram'}"] * bool(twins)
        if not as_json:
            common.say(
                heading + ([" ".join(line) for line in solution.lines] if uci else solution_lines(solution))
            )
        if (uci or as_json) and not (solution.complete and solution.lines):
            common.note(verdict_line(solution))
        if interrupted:
            break
    if as_json:
        common.answer(True, {"twins": answers} if twins else answers[0], [])
    if interrupted:
        raise KeyboardInterrupt
    return 0 if all(answer["complete"] for answer in answers) else common.INCOMPLETE


def _run(solver: "ProblemSolver") -> bool:
    """Whether the user interrupted it."""
    from chesslogic.cli.progress import progress

    try:
        with progress("solve") as report:
            solver.run(report)
    except KeyboardInterrupt:
        return True
    return False
