"""Rewriting users' rule files from the forms of earlier releases."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from chesslogic.formats.sources import link
from chesslogic.language import migration
from chesslogic.language.linker import Program
from chesslogic.language.migration import Edit
from chesslogic.model.errors import RuleError
from chesslogic.system import atomic


class Upgrade(NamedTuple):
    file: str
    copy: str
    """Where the file is kept as it was."""
    changes: list[str]


def upgrade(rules: str) -> Iterator[Upgrade]:
    """Rewrite each of the user's files in a rule set that needs it."""
    program = link(rules)
    edits = migration.edits(program) + ([] if "board" in program.settings else _edits_of_a_part(program))
    for file in program.files.values():
        unique = {(each.span.start, each.text): each for each in edits if each.span.source == file.source}
        own = sorted(unique.values(), key=lambda each: each.span.start)
        if own:
            text, path = file.source.text, Path(file.location.path)
            for edit in reversed(own):
                text = text[: edit.span.start] + edit.text + text[edit.span.end :]
            copy = _rewrite(path, text)
            yield Upgrade(file.location.name, copy.name, [f"line {e.span.line}: {e.change}" for e in own])


def _edits_of_a_part(program: Program) -> list[Edit]:
    """A file with no board means what it does in the games beside it that use it, or else in a mix."""
    part, path, games = program.tops[-1], program.tops[-1].location.path, []
    if part.location.is_shipped:
        return []
    for neighbour in sorted(Path(path).parent.glob("*.rules")):
        with suppress(RuleError):
            games.append(link(neighbour))
    games = [game for game in games if "board" in game.settings and path in game.files]
    if not games:
        return migration.edits_of_a_part(part)
    own = (e for game in games for e in migration.edits(game) if e.span.source == game.files[path].source)
    return [edit._replace(span=edit.span._replace(source=part.source)) for edit in own]


def _rewrite(path: Path, text: str) -> Path:
    atomic.require_writable(path, overwrite=True)
    old = path.read_bytes()
    copies = (path.with_name(f"{path.name}.bak{number if number > 1 else ''}") for number in count(1))
    copy = next(each for each in copies if not each.exists())
    atomic.write_bytes(str(copy), old, path.stat().st_mode & 0o777)
    atomic.write_text(path, text.replace("\n", "\r\n") if b"\r\n" in old else text, overwrite=True)
    return copy
