"""The entry point: finding a command, and turning every failure into a message and an exit status."""

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
from itertools import takewhile
from typing import Any

import click

from chesslogic.cli import streams
from chesslogic.cli.failures import INTERNAL_ERROR, INTERRUPTED, failure_of
from chesslogic.model.errors import ChessLogicError

_SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
_TASKS = {
    "Ask about a position": ("moves", "why", "check", "attackers", "valid", "ask", "perft", "retract"),
    "Write rules": ("show", "test", "lint", "list", "betza", "import", "upgrade", "workbench", "lsp"),
    "Play and playtest": ("best", "play", "playtest", "uci"),
    "Solve and search": ("solve", "compose", "endgame", "place", "search"),
}


class _Escaped(Exception):
    """Carries an error past Click, which takes any `EOFError` for Ctrl-D and any broken pipe for the output's."""

    def __init__(self, error: BaseException) -> None:
        self.error = error


class _Commands(click.Group):
    """Imports only the module of the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in _TASKS.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        is_known = cmd_name in self.list_commands(ctx)
        return import_module(f"chesslogic.cli.{cmd_name}").command if is_known else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """By what the user is doing."""
        longest = max(map(len, self.list_commands(ctx)))
        for task, names in _TASKS.items():
            commands = ((name, self.get_command(ctx, name)) for name in names)
            room = formatter.width - longest - 6
            with formatter.section(task):
                formatter.write_dl([(n.ljust(longest), c.get_short_help_str(room)) for n, c in commands if c])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (EOFError, OSError, KeyboardInterrupt) as error:
            raise _Escaped(error) from None


@click.group(cls=_Commands, context_settings=_SETTINGS)
@click.version_option(package_name="chesslogic")
def cli() -> None:
    """A chess rule engine whose pieces and games are rule files.

    A POSITION is a FEN, a grid, a file holding either or a problem, "start", or "-" for standard input.
    """


def run(arguments: list[str] | None = None) -> int:
    """Run a command line and give its exit status."""
    with streams.guarded():
        try:
            status = _status(arguments)
            sys.stdout.flush()
            return status
        except (Exception, KeyboardInterrupt) as caught:
            error = caught.error if isinstance(caught, _Escaped) else caught
        failure = failure_of(error)
        if failure.status == INTERNAL_ERROR and os.environ.get("CHESSLOGIC_DEBUG"):
            raise error
        with suppress(OSError):
            sys.stdout.flush()
        # Read from the words themselves, since a usage error leaves no parsed options.
        options = takewhile("--".__ne__, sys.argv[1:] if arguments is None else arguments)
        as_json = any(option.partition("=")[0] == "--json" for option in options)
        after_echo = "\n" * (failure.status == INTERRUPTED and sys.stderr.isatty())  # A terminal shows `^C`.
        print(after_echo + failure.report(as_json), file=sys.stderr, flush=True)
        return failure.status


def _status(arguments: list[str] | None) -> int:
    try:
        status = cli.main(arguments, prog_name="chesslogic", standalone_mode=False)
    except streams.ReaderGone:
        return 0
    except SystemExit as request:
        if isinstance(request.code, str):
            raise ChessLogicError(request.code) from None
        status = request.code
    return status if isinstance(status, int) else 0


def main() -> None:
    # Starting up makes many objects and frees none, so the collector would only slow it.
    gc.set_threshold(300_000, 20, 100)
    streams.prepare()
    status = run()
    gc.freeze()
    sys.exit(status)
