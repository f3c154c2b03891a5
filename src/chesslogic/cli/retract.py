"""The command `retract`."""

from itertools import islice
from typing import TYPE_CHECKING

import click

from chesslogic.api import reports, retro
from chesslogic.cli import arguments, options, output
from chesslogic.cli.progress import progress
from chesslogic.model import limits

if TYPE_CHECKING:
    from chesslogic.api.position import Position


@options.command("retract")
@options.position
@click.option("--plies", type=click.IntRange(1, limits.DEPTH), default=1, help="How many moves to take back.")
@click.option("--why", metavar="MOVE", help="Say why this was not the last move, or may have been.")
@click.option("--limit", type=click.IntRange(1), help="Print at most so many, with families expanded.")
@options.flag("--fen", help="Add the earlier position to each line.")
@options.flag("--to-start", help="Say whether a game can have reached it: yes, no or unknown.")
@options.time_limit(help="With --to-start, search for this long.")
@options.game
@options.json
def command(
    given: arguments.Given,
    plies: int,
    why: str | None,
    limit: int | None,
    fen: bool,
    to_start: bool,
    time_limit: float | None,
) -> None:
    """List the moves that may have led to a position."""
    if (why is not None) + to_start + bool(plies > 1 or limit or fen) > 1:
        raise click.UsageError("--why and --to-start each stand alone, without --plies, --limit or --fen")
    if time_limit and not to_start:
        raise click.UsageError("--time-limit is for --to-start; --limit shortens a list")
    position = given.game().position
    if to_start:
        with progress("retract"):
            report = retro.reachable(position, time_limit)
        output.answer(given.as_json, *report)
    elif why is not None:
        output.answer(given.as_json, *reports.explained("possible", position.why_retraction(why)))
    else:
        _list(position, plies, limit, fen, given.as_json)


def _list(position: "Position", plies: int, limit: int | None, fen: bool, as_json: bool) -> None:
    lines = position.retractions().lines(plies, expand=bool(limit))
    count, listed = 0, []
    for count, line in enumerate(islice(lines, limit), 1):  # noqa: B007 - the count is wanted afterwards
        if as_json:
            listed.append(line)
        else:
            output.say(retro.line_text(line, fen))
    is_complete = not limit or next(lines, None) is None
    data = {"fen": position.fen(), "complete": is_complete} | retro.grouped(listed, plies)
    output.answer(as_json, data, (), retro.notes(position, plies, count, is_complete))
