"""The editor's open files as drafts, and places in any file as the protocol writes them."""

import os
import re
from bisect import bisect_right
from itertools import accumulate
from urllib.parse import unquote

from lsprotocol import types
from pygls import uris
from pygls.lsp.server import LanguageServer
from pygls.workspace import PositionCodec

from chesslogic.api.editing.drafts import Draft, path_of, saved_text
from chesslogic.model.source import Span


def path_at(uri: str) -> str:
    """A document that is no file, such as a new one, counts as being in the server's folder."""
    return os.path.abspath(uris.to_fs_path(uri) or uri.replace("/", "_"))


class Places:
    """Offsets in a text as the protocol's positions, which count UTF-16 units unless the editor asks for others.

    Only a newline ends a line here. pygls's own documents also break at a form feed and the like.
    """

    def __init__(self, text: str, codec: PositionCodec) -> None:
        self._text, self._units = text, codec.client_num_units
        self._starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def position(self, offset: int) -> types.Position:
        line = bisect_right(self._starts, offset := min(offset, len(self._text))) - 1
        return types.Position(line, self._units(self._text[self._starts[line] : offset]))

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self.position(start), self.position(end))

    def offset(self, position: types.Position) -> int:
        if position.line >= len(self._starts):
            return len(self._text)
        start = self._starts[position.line]
        line = self._text[start : start + position.character].partition("\n")[0]
        return start + sum(units <= position.character for units in accumulate(map(self._units, line)))


class Documents:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server

    @property
    def uris(self) -> list[str]:
        return [document.uri for document in self._server.workspace.text_documents.values()]

    def publish(self, uri: str, found: list[types.Diagnostic], version: int | None = None) -> None:
        self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, version))

    def version(self, uri: str) -> int | None:
        return self._server.workspace.get_text_document(uri).version

    def draft(self, uri: str) -> Draft:
        return Draft(path_at(uri), {path_at(each): self._text(each) for each in (*self.uris, uri)})

    def _text(self, uri: str) -> str:
        """With plain line ends and no byte order mark, but with every character on its line and column."""
        if unquote(uri) not in map(unquote, self.uris):
            return saved_text(path_at(uri))
        text = self._server.workspace.get_text_document(uri).source.replace("\r\n", "\n").replace("\r", "\n")
        return f" {text[1:]}" if text.startswith("\ufeff") else text

    def places(self, text: str) -> Places:
        return Places(text, self._server.workspace.position_codec)

    def location(self, span: Span) -> types.Location:
        path = path_of(span.source)
        uri = next((each for each in self.uris if path_at(each) == path), None) or uris.from_fs_path(path)
        return types.Location(uri or path, self.places(span.source.text).range(span.start, span.end))
