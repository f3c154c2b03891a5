"""The options that commands share. Where a command passes one on, it has the name of the call's keyword."""

import re
from collections.abc import Callable
from dataclasses import fields
from functools import partial, reduce
from typing import Any

import click

from chesslogic.cli.arguments import Given

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
SIDES = click.Choice(["white", "black"], case_sensitive=False)
_RETRACTOR = re.compile(r"-[0-9]+->")
MANY_POSITIONS = (
    "A list of FENs, an EPD file or a CSV file with a FEN column is answered in CSV, a row for each position."
)


class _Command(click.Command):
    """Its function gets the shared arguments as one `Given`, and then its own."""

    allow_extra_args = True  # Only to refuse them with a hint at their usual cause.

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A retractor's stipulation, such as -2->h#1, is no option. Behind a space, Click takes it for an argument."""
        return super().parse_args(ctx, [" " * bool(_RETRACTOR.match(each)) + each for each in args])

    def invoke(self, ctx: click.Context) -> Any:
        if ctx.args:
            ctx.fail(
                f"Got unexpected extra argument{'s' * (len(ctx.args) > 1)} ({' '.join(ctx.args)})\n"
                "A position or a query with spaces in it goes in quotes."
            )
        shared = {each.name: ctx.params.pop(each.name, None) for each in fields(Given)}
        ctx.params["given"] = Given(**{name: value for name, value in shared.items() if value is not None})
        return super().invoke(ctx)


def together(*options: Decorator) -> Decorator:
    return lambda function: reduce(lambda inner, option: option(inner), reversed(options), function)


def _column(ctx: click.Context, option: click.Parameter, play: str | None) -> str | None:
    count = (play or "").partition(":")[2]
    if count and not (count.isdecimal() and len(count) < 10):
        ctx.fail("--play takes a column's name and perhaps a number, as in --play Moves:1")
    return play


command = partial(click.command, cls=_Command, context_settings={"show_default": True})
flag = partial(click.option, is_flag=True)
number = partial(click.option, type=click.IntRange(1))
_seconds = partial(click.option, type=click.FloatRange(0, min_open=True), metavar="SECONDS")
time_limit = partial(_seconds, "--time-limit", help="Stop after this long.")
position = click.argument("position", required=False)
rules = click.option("--rules", "rules_name", default="chess", metavar="NAME|FILE", help="The rule set.")
_after = click.option("--after", metavar="MOVES", help='Play moves first, such as "e4 e5 Nf3".')
game = together(rules, _after)
rows = together(
    flag("--each", help="Answer in rows, even for a list of one position."),
    click.option(
        "--play",
        metavar="COLUMN[:N]",
        callback=_column,
        help="In rows, first play that column's moves, or N of them.",
    ),
)
json = flag("--json", "as_json", help="Answer in JSON.")
why = flag("--why", help="Give the reasons, with each rule's file and line.")
puzzle = click.option(
    "--puzzle/--colours",
    " /--colors",
    default=None,
    help="Read every other piece as the one king's enemy, or read letter case as colour.",
)
jobs = click.option("--jobs", type=click.IntRange(1, 1024), default=1, help="How many cores to use.")
all_jobs = click.option("--jobs", type=click.IntRange(1, 1024), help="How many cores to use.  [default: all]")
native = flag("--native/--no-native", default=None, help="Insist on the native kernel, or do without it.")
thinking = together(
    time_limit(help="Think this long for a move."),
    number("--depth", help="Search this many plies."),
    number("--nodes", help="Search this many positions for a move."),
    native,
)
