"""What is shipped, read from the rule files themselves."""

import re
from collections.abc import Sequence
from enum import StrEnum

from chesslogic.language import library
from chesslogic.language.checker import check, link
from chesslogic.language.core import nodes_in
from chesslogic.language.library import shipped_statements
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.errors import RuleError, suggestion
from chesslogic.model.setup import BUILT_IN_ATTRIBUTES
from chesslogic.syntax import tree

Row = dict[str, str | None]
_OPTIONS = "options"


class Group(StrEnum):
    """The sorts of shipped file, in the order that they are listed."""

    GAME = "game"
    OPTION = "option"
    """A rule to mix into a game."""
    FAMILY = "family"
    LIBRARY = "library"
    CONDITION = "condition"


def _source(name: str) -> str:
    return library.read(library.require_shipped(name)).text


def _text(name: str, setting: str) -> str:
    """In a shipped file a setting starts a line. Parsing them all to find it would take seconds."""
    found = re.search(rf'^{setting} "(.*)"', _source(name), re.MULTILINE)
    return found[1] if found else ""


def _codes(name: str) -> str:
    """Popeye's words for a file, without the arguments that they stand for."""
    return ", ".join(re.findall(r'^code "([^":+]*[^":+ ])', _source(name), re.MULTILINE))


def group_of(name: str) -> Group:
    folder, *rest = library.require_shipped(name).relative.split("/")
    if folder == library.CONDITIONS:
        return Group.CONDITION
    if folder in (library.MECHANICS, library.SHARED):
        return Group.LIBRARY
    if folder == library.VARIANTS:
        return Group.OPTION if rest[:-1] == [_OPTIONS] else Group.GAME
    return Group.FAMILY if rest else Group.GAME


def family_of(name: str) -> str | None:
    """The folder that a game, an option or a condition is in. Games in none belong to the first family."""
    if group_of(name) in (Group.FAMILY, Group.LIBRARY):
        return None
    folders = library.require_shipped(name).relative.split("/")[:-1]
    return folders[-1] if folders else next(iter(families()))


def families() -> dict[str, str]:
    """Each family's heading, in the order that they are listed."""
    return library.table("families.tsv")


def names(*groups: Group) -> list[str]:
    """The shipped files of these groups, group by group."""
    found = {name: group_of(name) for name in library.shipped_names()}
    return [name for group in groups for name in found if found[name] is group]


def _defined_in(name: str) -> list[tree.PieceText]:
    return [s for s in shipped_statements(name) if isinstance(s, tree.PieceText) and not s.extends]


def rule_sets() -> list[Row]:
    """Every shipped file. `code` is Popeye's name for it."""
    return [
        {
            "name": name,
            "aliases": " ".join(a for a, to in library.aliases().items() if to == name),
            "about": _text(name, "about"),
            "group": group_of(name),
            "family": family_of(name),
            "code": _codes(name) or None,
        }
        for name in names(*Group)
    ]


def condition_sections(rows: list[Row]) -> dict[str, list[Row]]:
    """The conditions among the rows of `rule_sets`, under the headings of their families."""
    headings = library.table(f"{library.CONDITIONS}/families.tsv")
    return {title: [row for row in rows if row["family"] == name] for name, title in headings.items()}


def sections(rows: list[Row]) -> dict[str, list[Row]]:
    """The rows of `rule_sets` but for the conditions, under the headings that they are listed by."""
    found = {title: [row for row in rows if row["family"] == name] for name, title in families().items()}
    return found | {
        "Fairy pieces": [row for row in rows if row["group"] == Group.FAMILY],
        "Libraries, for rule files to use": [row for row in rows if row["group"] == Group.LIBRARY],
    }


def pieces(ruleset: CheckedRules) -> list[Row]:
    return [
        {
            "name": piece.name,
            "letter": piece.letter,
            "code": piece.details.get("code"),
            "about": piece.details.get("about"),
        }
        for piece in ruleset.pieces.values()
    ]


def home_of(piece: str) -> str | None:
    """The shipped file that defines a piece: a family's if there is one, else a game's or a condition's."""
    heading = re.compile(rf"piece\s+{re.escape(piece)}\b", re.IGNORECASE)
    files = [n for n in names(Group.FAMILY, Group.GAME, Group.CONDITION) if heading.search(_source(n))]
    homes = [name for name in files if any(p.name.text.lower() == piece.lower() for p in _defined_in(name))]
    return min(homes, key=_precedence, default=None)


def _precedence(name: str) -> tuple[bool, bool, int]:
    """After the families come the files that use no other, and then those with the most pieces of their own."""
    uses_others = any(isinstance(each, tree.Use) for each in shipped_statements(name))
    return group_of(name) is not Group.FAMILY, uses_others, -len(_defined_in(name))


def source_of(ruleset: CheckedRules | None, name: str) -> str:
    """A piece's definition, after those that it rests on, so that the text stands by itself."""
    if ruleset is None:
        home = home_of(name)
        if home is None:
            known = [piece.name.text for each in library.shipped_names() for piece in _defined_in(each)]
            raise RuleError(f"no shipped piece or rule set is named '{name}'{suggestion(name, known)}")
        ruleset = check(link(home))
    piece, program = ruleset.find(name, RuleError), ruleset.program
    roots = [node for clause in piece.clauses for node in clause.nodes()]
    roots += [rule.condition for rule in piece.stands] + [each.kinds for each in piece.promotions]
    calls = {(node.value, node.span.source.name) for node in nodes_in(roots) if node.op == Op.LET}
    space = program.names
    used = {id(space.find(key, at)) for called, at in calls for key in space.keys_in(at) if key[0] == called}
    spans = [d.span for d in space.definitions() if id(d) in used and d.span.source != program.tops[0].source]
    family = [piece.name]
    for member in family:
        liked = (move.text for move in program.piece(member).moves if isinstance(move, tree.Word))
        family += [each for each in liked if each not in family]
    spans += [program.piece(member).span for member in reversed(family)]
    texts = (s for file in program.files.values() for s in file.statements if isinstance(s, tree.PieceText))
    spans += [text.span for text in texts if text.extends and text.name.text in family]
    return "\n\n".join([f"# From {piece.span.citation}", *(span.written for span in spans)])


def markdown() -> str:
    lines = ["# Catalogue", "", "Generated from the rule files by `chesslogic list --markdown`."]
    rows = rule_sets()
    lines += ["", "## Rule sets"]
    for family, title in families().items():
        games = [[f"`{r['name']}`", r["aliases"], r["about"]] for r in rows if r["family"] == family]
        lines += _section(f"### {title}", ["name", "also", "what it is"], games)
    lines += ["", "## Conditions"]
    for title, part in condition_sections(rows).items():
        conditions = [
            [f"`{name}`", _codes(name).replace("<", r"\<"), _parameters(name), _text(name, "about")]
            for name in (str(row["name"]) for row in part)
        ]
        lines += _section(f"### {title}", ["name", "Popeye", "parameters", "what it does"], conditions)
    attributes = [
        [f"`{each.name.text}`", each.code, f"`{name}`", _text(name, "about")]
        for name in names(*Group)
        for each in shipped_statements(name)
        if isinstance(each, tree.StateText) and each.is_attribute
        if each.code or each.name.text not in BUILT_IN_ATTRIBUTES
    ]
    lines += _section("## Attributes", ["attribute", "Popeye", "file", "what the file does"], attributes)
    libraries = [[f"`{name}`", _parameters(name), _text(name, "about")] for name in names(Group.LIBRARY)]
    lines += _section("## Libraries", ["name", "parameters", "what it defines"], libraries)
    for family in filter(_defined_in, names(Group.FAMILY)):
        details = {p.name.text: {key: word.text for key, word in p.details} for p in _defined_in(family)}
        members = [[name, each.get("code"), each.get("about")] for name, each in details.items()]
        heading = f"## `{family}`\n\n{_text(family, 'about')}"
        lines += _section(heading, ["piece", "Popeye", "movement"], members)
    return "\n".join(lines)


def _parameters(name: str) -> str:
    lets = (s for s in shipped_statements(name) if isinstance(s, tree.Let) and s.modifier == "parameter")
    return ", ".join(f"`{let.name.text}`" for let in lets)


def _section(heading: str, heads: Sequence[str], rows: Sequence[Sequence[str | None]]) -> list[str]:
    table = [heads, ["---"] * len(heads), *rows]
    return ["", heading, "", *("| " + " | ".join(cell or "" for cell in row) + " |" for row in table)]
