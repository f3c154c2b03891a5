"""The command `show`."""

import sys
from pathlib import Path
from typing import Any

import click

from chesslogic.cli import arguments, options, output


@options.command("show")
@click.argument("position", metavar="PIECE|POSITION", required=False)
@click.option("--from", "--square", "square", metavar="SQ", help="Show the piece on this square.")
@click.option("--side", type=options.SIDES, help="The piece's colour, or whose attacks to mark.")
@options.flag("--attacks/--no-attacks", default=True, help="Mark the attacks in a position, or draw it bare.")
@click.option("--svg", metavar="FILE", help='Write SVG to a file, or to "-", standard output.')
@options.flag("--force", help="Let --svg replace a file.")
@options.flag("--test", help="Print a test block to paste into a rule file.")
@options.game
@options.json
def command(
    given: arguments.Given, svg: str | None, force: bool, test: bool, attacks: bool, **marked: Any
) -> None:
    """Draw a piece's moves, or a position with its attacks."""
    from chesslogic.api import diagrams

    if (svg == "-") + test + given.as_json > 1:
        raise click.UsageError("--svg -, --test and --json all write to standard output; give one of them")
    if given.position and diagrams.names_a_piece(given.rules, given.position):
        if given.after:
            raise click.UsageError("--after takes a position to play from, not a piece")
        drawing = diagrams.piece_drawing(given.rules, given.position, **marked)
    else:
        drawing = diagrams.position_drawing(given.game().position, attacks=attacks, **marked)
    if svg == "-":
        sys.stdout.buffer.write(drawing.svg().encode())
    elif svg:
        drawing.save_svg(Path(svg), force)
    if test:
        output.say(drawing.as_test())
    elif given.as_json:
        output.answer(True, drawing.as_json())
    elif not svg:
        output.draw(drawing)
