"""The command `search`."""

from contextlib import closing
from typing import Any

import click

from chesslogic.cli import arguments, options, output
from chesslogic.cli.progress import progress
from chesslogic.model.errors import ChessLogicError
from chesslogic.model.tags import TagTest, tag_tests


def _tests(ctx: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> tuple[TagTest, ...]:
    try:
        return tag_tests(texts)
    except ChessLogicError as error:
        ctx.fail(f"--tag: {error.message}")


@options.command("search")
@click.argument("query")
@click.argument("files", metavar="FILE...", nargs=-1)
@click.option("--format", "form", type=click.Choice(["table", "jsonl", "fen", "pgn"]), default="table")
@options.flag("--count", help="Print only how many games match.")
@options.flag("--all", "every_position", help="Give every matching position, not each game's first.")
@click.option(
    "--tag",
    "tags",
    multiple=True,
    metavar="TEST",
    callback=_tests,
    help="Only games whose tag passes: White=Tal contains, ECO==B90 equals, 'WhiteElo>2600' compares.",
)
@options.flag("--variations", help="Search the variations too.")
@options.flag("--either-colour", "--either-color", help="Also match with the colours swapped.")
@options.number("--lasting", default=1, metavar="N", help="The query must hold N plies in a row.")
@click.option("--letters", metavar="LANGUAGE", help="The moves' piece letters: a code such as de, or KDTLS.")
@options.all_jobs
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@options.native
@options.rules
@options.json
def command(given: arguments.Given, files: tuple[str, ...], form: str, count: bool, **asked: Any) -> None:
    """Find the games, in PGN, EPD, FEN or CSV files, that hold a position matching QUERY."""
    from chesslogic.api.databases import Search, job_for

    if not files and not arguments.is_piped():
        raise click.UsageError("give a PGN, EPD, FEN or CSV file, or pipe one to standard input")
    if given.as_json and form == "pgn" and not count:
        raise click.UsageError("--format pgn and --json both write to standard output; give one of them")
    form, files = "count" if count else "jsonl" if given.as_json else form, files or ("-",)
    jobs, scheduler = asked.pop("jobs"), asked.pop("scheduler")
    search = Search(job_for(form, given.rules.recipe, **asked), files, jobs, scheduler)
    search.on_warning, search.may_fork = output.warn, True
    found = search.matches(lambda skipped: output.warn(str(skipped)))
    with progress("search", search.size or None) as search.on_progress, closing(found) as matches:
        for match in matches:
            output.stream(search.lines(match, form))
    search.require_games("these files" if files[1:] else "standard input" if files == ("-",) else files[0])
    if count:
        counts = {"count": search.matched, "games": search.games, "skipped": search.skipped}
        output.answer(given.as_json, counts, [search.matched])
    output.note(search.summary())
