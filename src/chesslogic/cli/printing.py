"""The options that print problems as a magazine does, and the files that they write."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from chesslogic.cli import options

if TYPE_CHECKING:
    from chesslogic.api.printing import PrintedProblem

_FORMATS = {
    "html": "Also write a sheet of diagrams, with the solutions on a page of their own.",
    "latex": "The same, for LaTeX's diagram package.",
    "svg": "Also write the diagrams as a picture.",
}
sheet_options = options.together(
    *(click.option(f"--{name}", metavar="FILE", help=words) for name, words in _FORMATS.items()),
    click.option("--author", metavar="NAME", help="Print this above each diagram."),
    click.option("--source", metavar="TEXT", help="Print this under the author."),
    options.flag("--force", help="Let a sheet replace a file."),
)


class Printing:
    """It takes its options out of a command's, and refuses at once a file that it could not write later."""

    def __init__(self, given: dict[str, Any]) -> None:
        self._files = {name: file for name in _FORMATS if (file := given.pop(name)) is not None}
        self.credits = {name: given.pop(name) or "" for name in ("author", "source")}
        self._force, self.is_wanted = given.pop("force"), bool(self._files)
        self.takes_output = "-" in self._files.values()
        """Whether a sheet goes to standard output, where nothing else then may."""
        if any(self.credits.values()) and not self._files:
            raise click.UsageError("--author and --source are for --html, --latex and --svg")
        if len({Path(file).resolve() for file in self._files.values()}) < len(self._files):
            raise click.UsageError("--html, --latex and --svg each need a file of their own")
        for file in set(self._files.values()) - {"-"}:
            from chesslogic.api.printing import require_writable

            require_writable(Path(file), self._force)

    def write(self, problems: "list[PrintedProblem]") -> None:
        if not (self._files and problems):
            return
        from chesslogic.api.printing import Sheet

        sheet = Sheet(problems)
        for name, file in self._files.items():
            if file == "-":
                sys.stdout.buffer.write(getattr(sheet, name)().encode(errors="replace"))
            else:
                sheet.save(Path(file), name, self._force)
