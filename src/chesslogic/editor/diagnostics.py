"""Keeping each open file's errors and warnings up to date as it, or a file that it uses, changes."""

import asyncio
from functools import partial

from lsprotocol import types

from chesslogic.api.background import Background
from chesslogic.api.editing import jobs
from chesslogic.api.editing.drafts import Draft
from chesslogic.editor.documents import Documents, path_at
from chesslogic.model.errors import ChessLogicError

_PAUSE_SECONDS = 0.15
"""Lint waits for a pause in the typing."""
_INTERIM_SECONDS = 1.0
"""How often a slow lint shows what it has found so far."""


class Linter:
    """Lints one file at a time, the one that changed last first."""

    def __init__(self, documents: Documents, seconds: float) -> None:
        self._documents, self._seconds = documents, seconds
        self._background = Background()
        self._stale: list[str] = []
        self._reads: dict[str, frozenset[str]] = {}
        """The files that each open one uses, where that is known."""
        self._task: asyncio.Task[None] | None = None

    def changed(self, uri: str) -> None:
        """A file was edited, opened or closed, or changed on disk."""
        path, open_files = path_at(uri), self._documents.uris
        affected = [each for each in open_files if path in self._reads.get(each, [path])]
        ordered = sorted(dict.fromkeys([*affected, *self._stale]), key=lambda each: path_at(each) != path)
        waiting, self._stale = self._stale, [each for each in ordered if each in open_files]
        if affected or waiting != self._stale:
            self._stop()
            self._task = asyncio.create_task(self._catch_up())

    def closed(self, uri: str) -> None:
        self._reads.pop(uri, None)
        self._documents.publish(uri, [])
        self.changed(uri)

    def close(self) -> None:
        self._stop()
        self._background.close()

    def _stop(self) -> None:
        if self._task:
            self._task.cancel()

    async def _catch_up(self) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        while self._stale:
            await self._lint(self._stale[0])
            del self._stale[0]

    async def _lint(self, uri: str) -> None:
        draft, version = self._documents.draft(uri), self._documents.version(uri)
        found: list[types.Diagnostic] = []

        async def show_progress() -> None:
            shown = None
            while True:
                await asyncio.sleep(_INTERIM_SECONDS)
                if uri in self._reads and shown != len(found):
                    shown = len(found)
                    self._documents.publish(uri, found, version)

        def take(item: frozenset[str] | jobs.Diagnostic) -> None:
            if isinstance(item, frozenset):
                self._reads[uri] = item
            elif (diagnostic := self._diagnostic(draft, item)) not in found:
                found.append(diagnostic)

        self._reads.pop(uri, None)
        progress = asyncio.create_task(show_progress())
        try:
            await self._background.run(partial(jobs.reports, draft), self._seconds, take=take)
        except ChessLogicError as error:
            message = f"lint was stopped, so there may be more to find: {error.message}"
            top = draft.source.span(0, 0)
            found.append(self._diagnostic(draft, jobs.Diagnostic("information", message, None, top)))
        finally:
            progress.cancel()
        self._documents.publish(uri, found, version)

    def _diagnostic(self, draft: Draft, report: jobs.Diagnostic) -> types.Diagnostic:
        severity, message, span, place = report
        related = None
        if span and span != place:
            location = self._documents.location(span)
            related = [types.DiagnosticRelatedInformation(location, draft.shortened(message))]
            message = f"{span.place}: {message}"
        where, level = self._documents.location(place).range, types.DiagnosticSeverity[severity.capitalize()]
        message = draft.shortened(message)
        return types.Diagnostic(where, message, level, source="chesslogic", related_information=related)
