"""Checking, converting and upgrading rule files. Imports are late so that each job pays only for its own."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from chesslogic.api.reports import Report
from chesslogic.api.rule_set import RuleSet
from chesslogic.formats.context import Context
from chesslogic.formats.sources import import_warnings, imported
from chesslogic.language import library
from chesslogic.model.errors import ChessLogicError
from chesslogic.model.source import printable
from chesslogic.syntax.tree import TestText
from chesslogic.system.files import shipped

if TYPE_CHECKING:
    from chesslogic.authoring.lint import Finding
    from chesslogic.authoring.rule_tests import TestResult


def rule_files(*names: str | Path) -> list[str | Path]:
    """A shipped set stands for itself and its families, and a folder for the rule files in it."""
    found: list[str | Path] = []
    for name in names:
        if isinstance(name, str) and library.find_shipped(name):
            families = sorted((shipped("rules") / name.lower()).glob("*.rules"))
            found += [name, *(f"{name}/{path.stem}" for path in families)]
        elif Path(name).is_dir():
            if not (inside := sorted(Path(name).rglob("*.rules"))):
                raise ChessLogicError(f"there is no .rules file in {name}")
            found += inside
        else:
            found.append(name)
    return found


def lint(*names: str | Path) -> "list[Finding]":
    from chesslogic.authoring import lint

    return list(dict.fromkeys(finding for name in names for finding in lint.lint(name)))


class RuleTest(NamedTuple):
    context: Context
    text: TestText

    def run(self) -> "TestResult":
        from chesslogic.authoring.rule_tests import run_test

        return run_test(self.context, self.text)

    def report(self, result: "TestResult") -> str:
        """What failed, with its diagrams."""
        from chesslogic.render.text import side_by_side

        head = [f'{result.span.place}: test "{result.title}" failed', f"  {result.failure}"]
        return printable("\n".join(head + side_by_side(self.context.ruleset, result.diagrams)))


def rule_tests(name: str | Path) -> list[RuleTest]:
    from chesslogic.authoring.rule_tests import own_tests

    context, tests = own_tests(name)
    return [RuleTest(context, test) for test in tests] if context else []


def upgrade(*names: str | Path) -> Iterator[Report]:
    """A report on each file as it is rewritten, and one with no data for a name that needs nothing."""
    from chesslogic.authoring import upgrade

    done: set[Path] = set()
    for name in names:
        count = len(done)
        for each in upgrade.upgrade(str(name)):
            done.add(Path(each.file).resolve())
            heading = f"{each.file}: upgraded; the old text is in {each.copy}"
            yield Report(each._asdict(), [heading, *(f"  {change}" for change in each.changes)])
        if len(done) == count and Path(name).resolve() not in done:
            yield Report(None, [f"{name}: already current"])


def from_betza(rules: RuleSet, notation: str, name: str = "Custom", letter: str | None = None) -> str:
    """A rule file that adds the piece to these rules."""
    from chesslogic.formats.betza.piece import piece_text

    piece = piece_text(notation, name, letter, rules.context.ruleset.board.turned)
    if any(root.section for root in rules.recipe.roots):
        raise ChessLogicError("a rule file can't use a section of a variants.ini; `import` it first")
    uses = [
        f"use {each}" if library.find_shipped(each) else f'use "{each}"' for each in rules.name.split("+")
    ]
    return "\n".join([*uses, "", piece])


def from_ini(file: str | Path, name: str) -> tuple[str, list[str]]:
    """A section of a variants.ini as a rule file, and what is doubtful in it."""
    section = library.section_in(Path(file), name)
    return imported(section), [f"{span.place}: {text}" for text, span in import_warnings([section])]


def highlighted(text: str) -> str:
    """Rule text in a terminal's colours."""
    from chesslogic.render.lexer import for_terminal

    return for_terminal(text)
