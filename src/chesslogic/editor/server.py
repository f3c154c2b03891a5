"""The Language Server Protocol's requests, each handed to the module that answers it.

Nothing slow runs in the event loop. Reading text runs in a thread, and whatever solves a rule in a worker process.
"""

import asyncio
import os
import sys
from contextlib import closing
from functools import partial
from importlib.metadata import version
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from chesslogic.api.background import Background
from chesslogic.api.editing import completion, hovers, jobs, references
from chesslogic.api.editing.drafts import Draft, styled
from chesslogic.api.editing.outline import Heading, outline
from chesslogic.editor.diagnostics import Linter
from chesslogic.editor.documents import Documents, Places
from chesslogic.model.errors import ChessLogicError

_DIAGRAM_SHARE = 0.25
_TOKEN_TYPES = {style: style for style in ("comment", "keyword", "string", "number", "operator")}
_TOKEN_TYPES |= {"built-in": "macro", "definition": "function", "piece": "class"}
_Cursor = types.HoverParams | types.DefinitionParams | types.CompletionParams


class _Session:
    def __init__(self, server: LanguageServer, seconds: float) -> None:
        self.server, self.documents = server, Documents(server)
        self.linter = Linter(self.documents, seconds)
        self._drawing, self._drawing_seconds = Background(), seconds * _DIAGRAM_SHARE
        self.is_shut_down = False

    def _supports(self, capability: str) -> Any:
        found: object = self.server.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return found

    def _at_cursor(self, params: _Cursor) -> tuple[Draft, Places, int]:
        draft = self.documents.draft(params.text_document.uri)
        places = self.documents.places(draft.source.text)
        return draft, places, places.offset(params.position)

    def _markup(self, blocks: hovers.Blocks, formats: str) -> types.MarkupContent:
        markdown = types.MarkupKind.Markdown in (self._supports(f"text_document.{formats}") or ())
        kind = types.MarkupKind.Markdown if markdown else types.MarkupKind.PlainText
        return types.MarkupContent(kind, hovers.written(blocks, markdown))

    def initialized(self, _: types.InitializedParams) -> None:
        if self._supports("workspace.did_change_watched_files.dynamic_registration"):
            options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*.rules")])
            watch = types.Registration("rule files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self.server.client_register_capability(types.RegistrationParams([watch]))

    def changed(self, params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
        self.linter.changed(params.text_document.uri)

    def closed(self, params: types.DidCloseTextDocumentParams) -> None:
        self.linter.closed(params.text_document.uri)

    def changed_on_disk(self, params: types.DidChangeWatchedFilesParams) -> None:
        for change in params.changes:
            self.linter.changed(change.uri)

    def shutdown(self, _: None) -> None:
        self.is_shut_down = True
        self.close()

    def close(self) -> None:
        self.linter.close()
        self._drawing.close()

    async def hover(self, params: types.HoverParams) -> types.Hover | None:
        draft, places, offset = self._at_cursor(params)
        if not (found := await asyncio.to_thread(hovers.hover, draft, offset)):
            return None
        blocks = found.blocks
        if found.piece:
            job = partial(jobs.diagrams, draft, found.piece)
            try:
                drawn = await self._drawing.run(job, self._drawing_seconds)
            except ChessLogicError as error:
                place = f"{error.span.citation}: " if error.span else ""
                drawn = draft.shortened(f"No diagram: {place}{error.message}")
            blocks = (hovers.Block(drawn, "text"), *blocks)
        contents = self._markup(blocks, "hover.content_format")
        return types.Hover(contents, places.range(found.lexeme.start, found.lexeme.end))

    async def definition(self, params: types.DefinitionParams) -> types.Location | None:
        draft, _, offset = self._at_cursor(params)
        place = await asyncio.to_thread(references.definition, draft, offset)
        return self.documents.location(place) if place else None

    async def completion(self, params: types.CompletionParams) -> list[types.CompletionItem]:
        draft, places, offset = self._at_cursor(params)
        formats = "completion.completion_item.documentation_format"
        return [
            types.CompletionItem(
                offer.text,
                kind=types.CompletionItemKind[offer.kind],
                documentation=self._markup(offer.blocks, formats) if offer.blocks else None,
                text_edit=types.TextEdit(places.range(start, offset), offer.text),
            )
            for start, offer in await asyncio.to_thread(completion.completions, draft, offset)
        ]

    async def symbols(self, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
        text = self.documents.draft(params.text_document.uri).source.text
        places = self.documents.places(text)
        return [_symbol(entry, places) for entry in await asyncio.to_thread(outline, text)]

    async def tokens(self, params: types.SemanticTokensParams) -> types.SemanticTokens:
        text = self.documents.draft(params.text_document.uri).source.text
        return await asyncio.to_thread(_tokens, text, self.documents.places(text))


def _symbol(entry: Heading, places: Places) -> types.DocumentSymbol:
    whole, heading = (places.range(each.start, each.end) for each in (entry, entry.heading))
    kind, children = types.SymbolKind[entry.kind], [_symbol(child, places) for child in entry.children]
    return types.DocumentSymbol(entry.name, kind, whole, heading, entry.detail or None, children=children)


def _tokens(text: str, places: Places) -> types.SemanticTokens:
    """Highlighting for editors that have no grammar of ours. Each token is on one line, and placed from the last."""
    data, at, last = list[int](), 0, types.Position(0, 0)
    for style, part in styled(text):
        for line in part.split("\n"):
            if line and style in _TOKEN_TYPES:
                start, end = places.position(at), places.position(at + len(line))
                column = start.character - last.character * (start.line == last.line)
                length = end.character - start.character
                data += [start.line - last.line, column, length, list(_TOKEN_TYPES).index(style), 0]
                last = start
            at += len(line) + 1
        at -= 1
    return types.SemanticTokens(data)


def serve(seconds: float) -> int:
    """Serve one editor on standard input and output. The status is 1 if it left without asking to shut down."""
    sync = types.TextDocumentSyncKind.Full
    server = LanguageServer("chesslogic", version("chesslogic"), text_document_sync_kind=sync)
    session = _Session(server, seconds)
    triggers = types.CompletionOptions(trigger_characters=[".", '"', "/"])
    legend = types.SemanticTokensLegend(list(_TOKEN_TYPES.values()), [])
    features: list[tuple[str, Any, object]] = [
        (types.INITIALIZED, session.initialized, None),
        (types.SHUTDOWN, session.shutdown, None),
        (types.TEXT_DOCUMENT_DID_OPEN, session.changed, None),
        (types.TEXT_DOCUMENT_DID_CHANGE, session.changed, None),
        (types.TEXT_DOCUMENT_DID_CLOSE, session.closed, None),
        (types.WORKSPACE_DID_CHANGE_WATCHED_FILES, session.changed_on_disk, None),
        (types.TEXT_DOCUMENT_HOVER, session.hover, None),
        (types.TEXT_DOCUMENT_DEFINITION, session.definition, None),
        (types.TEXT_DOCUMENT_COMPLETION, session.completion, triggers),
        (types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, session.symbols, None),
        (types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, session.tokens, legend),
    ]
    for method, handler, options in features:
        server.feature(method, options)(partial(handler))  # pygls sets attributes, which a method can't take.
    # pygls closes the stream that it writes to, and the command line still needs its own.
    with closing(session):
        server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    return 0 if session.is_shut_down else 1
