"""A user's rule files on disk: starting one, and noticing saves even while they are too broken to load."""

import os
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from chesslogic.language import library
from chesslogic.language.loader import paths_behind
from chesslogic.model.errors import RuleError
from chesslogic.system import atomic


def is_missing(name: str) -> bool:
    """Whether a name is that of a rule file yet to be written."""
    try:
        library.locate(name)
    except RuleError:
        if name.endswith(".rules"):
            return True
        raise
    return False


def start_from_template(path: Path) -> None:
    template = files("chesslogic.authoring").joinpath("template.rules")
    atomic.write_text(path, template.read_text(encoding="utf-8"), overwrite=False)


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


class Watch:
    """How a rule set's files stood when they were last looked at. One that is missing counts too."""

    def __init__(self, name: str) -> None:
        self._roots = library.locate(name)
        self._look_at(root.holder.path for root in self._roots)

    def _look_at(self, paths: Iterable[str]) -> None:
        self._stamps = {path: _stamp(path) for path in paths}

    def has_changed(self) -> bool:
        """Since this was last asked."""
        before = self._stamps
        self._look_at(before)
        return before != self._stamps

    @property
    def has_empty_file(self) -> bool:
        """As there is for a moment where an editor saves by truncating and then writing."""
        return any(stamp and not stamp[1] for stamp in self._stamps.values())

    def followed(self) -> "Watch":
        """With the files that are used now. It reads them after looking, so that no save in between is missed."""
        while (paths := paths_behind(self._roots)) != self._stamps.keys():
            self._look_at(paths)
        return self
