"""Finding rule files: the shipped ones by name, and users' by path."""

import os
import re
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from chesslogic.model.errors import RuleError, suggestion
from chesslogic.model.source import Source, Span
from chesslogic.syntax.tree import PieceText, Setting, Statement, Use
from chesslogic.system.cache import digest, kept
from chesslogic.system.files import is_file, read_text, shipped, table_rows

PRELUDE = "prelude"
QUERY_LIBRARIES = TACTICS, THEMES = "tactics", "themes"
CONDITIONS = "conditions"
VARIANTS = "variants"
MECHANICS = "mechanics"
SHARED = "shared"


class Location(NamedTuple):
    """A rule file: where it is, and what messages call it."""

    path: str
    name: str
    section: str | None = None
    """For a section of a variants.ini, which an importer makes into a rule file. It ends the path and the name."""

    @property
    def is_shipped(self) -> bool:
        return self.section is None and self.path.startswith(f"{shipped('rules')}{os.sep}")

    @property
    def holder(self) -> "Location":
        """The file on disk."""
        cut = None if self.section is None else -len(self.section) - 1
        return Location(self.path[:cut], self.name[:cut])

    @property
    def relative(self) -> str:
        """For a shipped file, even another machine's, its place in the rules folder, without the suffix."""
        return self.path.replace("\\", "/").rpartition("/rules/")[2].removesuffix(".rules")


class File:
    """A parsed rule file, with the files that it uses."""

    def __init__(
        self, location: Location, source: Source, statements: list[Statement], uses: "list[tuple[Use, File]]"
    ) -> None:
        self.location, self.source, self.statements, self.uses = location, source, statements, uses
        self.bases: frozenset[str] = frozenset([source.name]).union(*(used.bases for _, used in uses))
        """The names of this file and of all that it uses, however indirectly."""
        self.pieces = [each for each in statements if isinstance(each, PieceText) and not each.extends]

    def builds_on(self, other: "File") -> bool:
        return other.source.name in self.bases

    def sets(self, name: str) -> bool:
        return any(isinstance(each, Setting) and each.name == name for each in self.statements)

    @cached_property
    def is_game(self) -> bool:
        """Whether it is a game or a set of pieces, rather than a condition that changes one."""
        folder = self.location.relative.partition("/")[0]
        if self.location.is_shipped and folder in (VARIANTS, CONDITIONS):
            return folder == VARIANTS
        return bool(self.pieces) or self.sets("board") or self.sets("start")


@cache
def table(name: str) -> dict[str, str]:
    return dict(table_rows(shipped("rules") / name))


def aliases() -> dict[str, str]:
    return table("aliases.tsv")


def short_name(relative: str) -> str:
    """The name that `use` takes for a file in the rules folder. A file's family is no part of it."""
    parts = relative.removesuffix(".rules").split("/")
    return parts[-1] if parts[0] in (VARIANTS, CONDITIONS, SHARED) else "/".join(parts)


def shipped_names() -> list[str]:
    """Every name that `use` and `--rules` take, but for aliases and the files that need no `use`."""
    root = shipped("rules")
    names = {short_name(path.relative_to(root).as_posix()) for path in root.rglob("*.rules")}
    return sorted(names - {PRELUDE, *QUERY_LIBRARIES})


@cache
def files_in(folder: str) -> dict[str, str]:
    """Where each file of a folder and its families is within the rules folder, by its short name."""
    root = shipped("rules")
    return {
        file.removesuffix(".rules"): f"{family}/{file.removesuffix('.rules')}"
        for path, _, files in sorted(os.walk(root / folder))
        for family in [Path(path).relative_to(root).as_posix()]
        for file in files
        if file.endswith(".rules") and not file.startswith(".")
    }


def find_shipped(name: str) -> Location | None:
    if not all(part.replace("_", "").replace("-", "").isalnum() for part in name.split("/")):
        return None
    name, root = name.lower(), shipped("rules")
    name = aliases().get(name.rpartition("/")[2] if name.startswith(f"{VARIANTS}/") else name, name)
    relative: str | None = name
    if not is_file(root / f"{name}.rules"):
        stem, games = name.removeprefix(f"{VARIANTS}/"), files_in(VARIANTS)
        relative = games.get(stem) or games.get(stem.replace("_", "-"))
        relative = relative or files_in(SHARED).get(name)
        relative = relative or files_in(CONDITIONS).get(name.removeprefix(f"{CONDITIONS}/"))
    return Location(str(root / f"{relative}.rules"), f"rules/{relative}.rules") if relative else None


def require_shipped(name: str, span: Span | None = None) -> Location:
    if location := find_shipped(name):
        return location
    hint = suggestion(name, [*shipped_names(), *aliases()])
    if span and not hint:
        hint = f'; for a file of your own, write use "{name}.rules"'
    raise RuleError(f"there is no shipped rule set '{name}'{hint}", span)


def beside(user: Location, relative: str) -> Location:
    """The file that `use "relative"` means."""
    path = os.path.normpath(Path(user.path).parent / relative)
    return Location(path, os.path.normpath(Path(user.name).parent / relative))


def section_in(file: Path, section: str) -> Location:
    if not is_file(file):
        raise RuleError(f"there is no file {file}")
    return Location(f"{file.resolve()}:{section}", f"{file}:{section}", section)


def locate(rules: str | Path) -> list[Location]:
    """The files behind a shipped name, a path, `FILE.ini:NAME`, or several of them joined by `+`."""
    text = str(rules)
    if isinstance(rules, str) and (location := find_shipped(text)):
        return [location]
    if is_file(text):
        if text.lower().endswith(".ini") and re.search(r"(?m)^\[.*\]", read_text(Path(text), RuleError)):
            raise RuleError(f"name one of the file's sections, as in {text}:NAME")
        return [Location(str(Path(text).resolve()), text)]
    file, _, section = text.rpartition(":")
    if file.lower().endswith(".ini") and "+" not in section.strip("+") and (is_file(file) or "+" not in file):
        return [section_in(Path(file), section)]
    if isinstance(rules, str) and "+" in text.strip("+"):
        return [location for part in text.split("+") for location in locate(part)]
    if isinstance(rules, str) and find_shipped(text.partition("(")[0].strip()):
        raise RuleError(f"parameters are set in a rule file; write `use {text}` in one, and name that")
    if isinstance(rules, Path) or "." in text or Path(text).is_absolute():
        raise RuleError(f"there is no rule file {text}")
    hint = suggestion(text, [*shipped_names(), *aliases()]) or "; `chesslogic list` shows the names"
    raise RuleError(f"there is no rule set or file '{text}'{hint}")


def read(location: Location) -> Source:
    return Source(location.name, read_text(Path(location.path), RuleError))


@lru_cache(maxsize=128)
def statements(source: Source) -> list[Statement]:
    def parsed() -> list[Statement]:
        from chesslogic.syntax.rules import parse_rules

        return parse_rules(source)

    return kept(f"statements {digest(*source)}", parsed)


@cache
def shipped_statements(name: str) -> list[Statement]:
    """Kept apart, since there are more shipped files than `statements` remembers."""
    return statements(read(require_shipped(name)))
