"""The command `why`."""

import click

from chesslogic.api import reports
from chesslogic.cli import arguments, options, output


@options.command("why")
@click.argument("position")
@click.argument("move")
@options.game
@options.json
def command(given: arguments.Given, move: str) -> None:
    """Say why a move is legal or not, citing the rule."""
    output.answer(given.as_json, *reports.explained("legal", given.game().position.why(move)))
