"""The command `ask`."""

import click

from chesslogic.api import reports
from chesslogic.cli import arguments, options, output


@options.command("ask", epilog=options.MANY_POSITIONS)
@click.argument("position")
@click.argument("text", metavar="QUERY")
@options.game
@options.rows
@options.json
def command(given: arguments.Given, text: str) -> None:
    """Ask a position a question in the rule language."""
    if rows := given.rows():
        given.rules.question(text)  # A bad query fails before any row.
        output.stream(rows.answers("answer", lambda game: reports.ask(game, text)))
    else:
        output.answer(given.as_json, *reports.ask(given.game(), text))
