"""The command `place`."""

from itertools import islice
from typing import Any

import click

from chesslogic.cli import arguments, failures, options, output
from chesslogic.cli.progress import progress
from chesslogic.model.errors import TimeLimitError


@options.command("place")
@click.argument("pieces")
@click.argument("query")
@click.option("--on", "position", metavar="POSITION", help="Add the pieces to this position.")
@click.option("--turn", type=options.SIDES, help="The side to move.  [default: the position's, else white]")
@options.flag("--all", "every", help="Print every solution, not just one.")
@options.flag("--count", help="Print only how many solutions there are.")
@click.option("--seed", type=int, help="Give varied solutions, in an order that this picks.")
@options.time_limit()
@options.rules
@options.json
def command(given: arguments.Given, every: bool, count: bool, **asked: Any) -> int:
    """Find squares for PIECES, such as 8Q or Kkq, so that QUERY holds."""
    base = given.rules.empty if given.position is None else given.game().position
    solutions = base.rules.place(on=base, **asked)
    found, fens, complete = 0, [], True
    try:
        with progress("place"):
            for solution in islice(solutions, None if every or count else 1):
                found += 1
                if given.as_json and not count:
                    fens.append(solution.fen())
                elif not count:
                    output.say(solution.fen())
    except TimeLimitError:
        complete = False
    if given.as_json:
        output.answer(True, {"count": found, "complete": complete} | ({} if count else {"positions": fens}))
    elif count:
        output.say(found if complete else f"at least {found} (incomplete)")
    if not complete:
        output.note(f"incomplete: the time limit ended the search, with {found} found so far")
    elif not found:
        output.note(f"no solution, with {(asked['turn'] or base.turn).capitalize()} to move")
    return 0 if complete else failures.INCOMPLETE
