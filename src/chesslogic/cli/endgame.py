"""The command `endgame`."""

import click

from chesslogic.api import endgame_reports
from chesslogic.cli import arguments, options, output
from chesslogic.cli.progress import progress


@options.command("endgame")
@click.argument("material")
@options.position
@options.flag("--audit", help="Check every entry against one ply of play.")
@options.jobs
@options.native
@options.game
@options.json
def command(given: arguments.Given, material: str, audit: bool, jobs: int, native: bool | None) -> int:
    """Solve every position of some pieces, such as KQvKR.

    It reports on the table or, given a position, on that and each of its moves.
    """
    if given.after and given.position is None:
        raise click.UsageError("--after needs a POSITION to play from")
    position = None if given.position is None else given.game().position
    with progress("endgame", 1) as advance:
        table = given.rules.endgame(
            material,
            jobs=jobs,
            native=native,
            on_build=lambda estimate: output.note(f"building {estimate}"),
            on_progress=advance,
        )
        report = endgame_reports.of_position(table, position) if position else endgame_reports.of_table(table)
        wrong = table.audit() if audit else None
    output.answer(given.as_json, *(endgame_reports.audited(report, wrong) if audit else report))
    return int(wrong is not None)
