"""Looking up what is shipped: rule sets, their pieces, and the source of either."""

from collections.abc import Callable

from chesslogic.api.reports import Report
from chesslogic.api.rule_set import RuleSet, load
from chesslogic.authoring import catalogue
from chesslogic.authoring.catalogue import Group, Row
from chesslogic.language import library


def page() -> str:
    """All that is shipped, in Markdown."""
    return catalogue.markdown()


def listing(
    name: str | None = None, rules: str | None = None, load: Callable[[str], RuleSet] = load
) -> Report:
    """The source of a piece or a condition, under the key `source`; the pieces of a rule set; or all rule sets."""
    if name and not rules and ("." in name or "+" in name.strip("+")):  # No piece is named so.
        name, rules = None, name
    if name and (rules or not library.find_shipped(name) or catalogue.home_of(name)):
        source = catalogue.source_of(load(rules).context.ruleset if rules else None, name)
        return Report({"piece": name, "source": source}, source.splitlines())
    if name and catalogue.group_of(name) in (Group.CONDITION, Group.LIBRARY, Group.OPTION):
        source = library.read(library.require_shipped(name)).text
        return Report({"name": name, "source": source}, source.splitlines())
    if rules := rules or name:
        rows = catalogue.pieces(load(rules).context.ruleset)
        return Report(rows, _columns(rows, "name", "letter", "code", "about"))
    rows, lines = catalogue.rule_sets(), []
    for title, part in catalogue.sections(rows).items():
        lines += [f"{title}:", *(f"  {each}" for each in _columns(part, "name", "aliases", "about"))]
    lines.append("Conditions, each with Popeye's name; mix them as in --rules fairy+NAME+NAME:")
    for title, part in catalogue.condition_sections(rows).items():
        # A condition may have several names, of which the first is the usual one.
        named = [row | {"code": (row["code"] or "").partition(",")[0]} for row in part]
        lines += [f"{title}:", *(f"  {each}" for each in _columns(named, "name", "code", "about"))]
    return Report(rows, lines)


def _columns(rows: list[Row], *keys: str) -> list[str]:
    widths = {key: max((len(row[key] or "") for row in rows), default=0) for key in keys}
    return ["  ".join((row[key] or "").ljust(widths[key]) for key in keys).rstrip() for row in rows]
