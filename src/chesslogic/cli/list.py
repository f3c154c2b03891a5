"""The command `list`."""

import click

from chesslogic.cli import arguments, options, output


@options.command("list")
@click.argument("piece", required=False)
@click.option("--rules", metavar="NAME|FILE", help="List this rule set's pieces.")
@options.flag("--markdown", help="Print the catalogue of all that is shipped.")
@options.json
def command(given: arguments.Given, piece: str | None, rules: str | None, markdown: bool) -> None:
    """List the shipped rule sets and conditions, or a set's pieces, or print a PIECE's or condition's source."""
    from chesslogic.api import catalogue

    if markdown and (piece or rules or given.as_json):
        raise click.UsageError("--markdown prints the whole catalogue, and takes no PIECE, --rules or --json")
    if markdown:
        output.say(catalogue.page())
        return
    report = catalogue.listing(piece, rules, arguments.load_rules)
    if "source" in report.data:
        output.answer_with_rules(given.as_json, report.data)
    else:
        output.answer(given.as_json, *report)
