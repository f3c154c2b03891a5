"""The command `compose`."""

import json
import sys
from contextlib import closing
from typing import TYPE_CHECKING, Any

import click

from chesslogic.api import inputs
from chesslogic.cli import arguments, failures, options, output
from chesslogic.cli.printing import Printing, sheet_options
from chesslogic.cli.progress import progress
from chesslogic.model.errors import TimeLimitError

if TYPE_CHECKING:
    from chesslogic.api.composing import Settings
    from chesslogic.api.position import Position


@options.command("compose")
@click.argument("position")
@click.argument("stipulation")
@click.option("--add", default="", metavar="PIECES", help="Add all of these, such as Qn or K2Rk.")
@options.flag("--twins", help="Instead, find single changes that make a sound twin.")
@options.flag("--trim", help="Instead, find the pieces that can go.")
@options.number("--solutions", default=1, help="How many solutions there are to be.")
@click.option("--if", "query", default="", metavar="QUERY", help="The diagram must satisfy this.")
@click.option("--theme", default="", metavar="QUERY", help="Every solution must show this.")
@options.number("--limit", help="Print so many settings.  [default: 1]")
@options.flag("--all", "every", help="Print every setting.")
@click.option("--seed", type=int, help="Give varied settings, in an order that this picks.")
@options.flag("--popeye", help="Print a file of problems for Popeye or `solve`, and not FENs.")
@options.time_limit()
@options.native
@options.jobs
@click.option("--scheduler", metavar="ADDRESS", help="Share the work on this Dask cluster.")
@sheet_options
@options.rules
@options.json
def command(given: arguments.Given, every: bool, limit: int | None, popeye: bool, **wanted: Any) -> int:
    """Find settings of a problem that are sound, and print a FEN for each.

    POSITION is the sketch, or "empty". STIPULATION is as for solve.
    """
    printing = Printing(wanted)
    if every and limit:
        raise click.UsageError("give --all or --limit, not both")
    if popeye + given.as_json + printing.takes_output > 1:
        raise click.UsageError("--popeye, --json and a sheet can't share standard output")
    rules = given.rules
    is_empty = given.position == "empty"
    sketch = rules.empty if is_empty else inputs.first_position(rules, given.source(), output.warn)
    settings = sketch.compose(limit=None if every else limit or 1, **wanted)
    if popeye:
        settings.require_popeye()
    found, is_complete = list["Position"](), True
    try:
        with closing(settings), progress("compose") as settings.report:
            settings.warn = output.warn
            for setting in settings:
                if popeye:
                    output.say(*settings.popeye(setting, is_first=not found))
                elif not printing.takes_output:
                    _say(settings, setting, given.as_json)
                found.append(setting)
                sys.stdout.flush()
    except TimeLimitError:
        is_complete = False
    finally:
        output.answer(False, None, [settings.POPEYE_END] * (popeye and bool(found)))
    if printing.is_wanted:
        from chesslogic.api.printing import solved

        solutions = wanted["solutions"]
        printing.write(
            [solved(settings.problem(each), solutions, None, **printing.credits) for each in found]
        )
    if not is_complete:
        output.note(f"incomplete: the time limit ended the search, with {len(found)} found so far")
    elif not found:
        which = " of the kind asked for" * bool(wanted["query"] or wanted["theme"])
        output.note("no piece can go" if wanted["trim"] else f"no setting{which} is sound")
    return 0 if is_complete else failures.INCOMPLETE


def _say(settings: "Settings", setting: "Position", as_json: bool) -> None:
    """A change goes to standard error, so that the output is a plain list of FENs."""
    change = settings.change(setting)
    if as_json:
        output.say(json.dumps(settings.as_json(setting)))
    else:
        output.note(*[f"{change}:"] * bool(change))
        output.say(setting.fen())
