"""The language server's state, and the notifications that change it."""

from __future__ import annotations

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple, cast

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

import mewc
from mewc.ide.analysis import Analysis
from mewc.ide.capabilities import Client
from mewc.ide.checking import PAUSE, Checker, check_in_slices
from mewc.ide.lifecycle import OrderlyProtocol
from mewc.ide.protocol import Translator
from mewc.ide.workspace import Workspace
from mewc.symbols.model import Symbol
from mewc.syntax.tree import SyntaxTree

_WATCHED = ["**/*.mew", "**/*.dll"]


class Name(NamedTuple):
    analysis: Analysis
    symbol: Symbol
    range: lsp.Range


class MewServer(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, because pygls applies partial edits by lines that also end at form feeds and U+2028.
        whole_texts = lsp.TextDocumentSyncKind.Full
        super().__init__("mew", mewc.__version__, text_document_sync_kind=whole_texts, protocol_cls=OrderlyProtocol)
        self.lifecycle = cast(OrderlyProtocol, self.protocol)
        self.projects = Workspace()
        self.translate = Translator(self.projects.buffers)
        self.checker = Checker(self, self.projects, self.translate)
        self.colours_names_only = False  # For a client whose own grammar colours the rest in more detail.

    def tree(self, document: lsp.TextDocumentIdentifier) -> SyntaxTree:
        return self.projects.files.tree(self.translate.uris.path(document.uri))

    def locate(self, document: lsp.TextDocumentIdentifier, position: lsp.Position) -> tuple[Analysis, SyntaxTree, int]:
        path = self.translate.uris.path(document.uri)
        analysis = self.projects.analysis_of(path)
        tree = analysis.trees[path]
        return analysis, tree, self.translate.offset(tree.file, position)

    def name_at(self, document: lsp.TextDocumentIdentifier, position: lsp.Position) -> Name | None:
        analysis, tree, offset = self.locate(document, position)
        found = analysis.name_at(tree, offset)
        return found and Name(analysis, found[1], self.translate.range(tree.file, found[0]))

    @asynccontextmanager
    async def bound(
        self, document: lsp.TextDocumentIdentifier, part: lsp.Range | None
    ) -> AsyncIterator[tuple[Analysis, SyntaxTree, int, int]]:
        """Binds the bodies in part of a file, once diagnostics are out. Also gives the part's offsets."""
        path = self.translate.uris.path(document.uri)
        text = self.projects.buffers.get(path)

        def is_unchanged() -> bool:
            return self.projects.buffers.get(path) == text

        outdated = JsonRpcException("The file has changed", lsp.LSPErrorCodes.ContentModified.value)
        await asyncio.sleep(2 * PAUSE)  # By then the checker has started, and the two share their work.
        if not is_unchanged():
            raise outdated
        with self.projects.kept(self.projects.analysis_of(path)) as analysis:
            tree = analysis.trees[path]
            start = self.translate.offset(tree.file, part.start) if part else 0
            end = self.translate.offset(tree.file, part.end) if part else len(tree.file.text)
            await check_in_slices(analysis, analysis.functions_in(tree, start, end), is_unchanged)
            await self.checker.is_current.wait()
            if not is_unchanged():
                raise outdated
            yield analysis, tree, start, end

    def report_server_error(self, error: Exception, source: object) -> None:
        """pygls has written it to standard error. Sending it too would never end if sending is what failed."""


server = MewServer()


@server.feature(lsp.INITIALIZE)
def initialize(params: lsp.InitializeParams) -> None:
    encoding = server.workspace.position_encoding or "utf-16"
    server.translate.encoding = getattr(encoding, "value", encoding)
    server.translate.client = Client(params.capabilities)
    roots = [folder.uri for folder in params.workspace_folders or []] or filter(None, [server.workspace.root_uri])
    server.projects.folders = set(map(server.translate.uris.path, roots))
    options = params.initialization_options
    server.colours_names_only = isinstance(options, dict) and options.get("colourNamesOnly") is True


@server.feature(lsp.INITIALIZED)
def initialized(params: lsp.InitializedParams) -> None:
    if server.translate.client.watches_files:
        options = {"watchers": [{"globPattern": pattern} for pattern in _WATCHED]}
        watch = lsp.Registration("sources", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(lsp.RegistrationParams([watch]))
    gc.freeze()


@server.feature(lsp.SHUTDOWN)
def shutdown(params: None) -> None:
    server.checker.stop()


@server.feature(lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def folders_changed(params: lsp.DidChangeWorkspaceFoldersParams) -> None:
    server.projects.folders -= {server.translate.uris.path(folder.uri) for folder in params.event.removed}
    server.projects.folders |= {server.translate.uris.path(folder.uri) for folder in params.event.added}


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
def edited(params: lsp.DidOpenTextDocumentParams | lsp.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    path = server.translate.uris.path(uri)
    server.projects.buffers[path] = server.workspace.get_text_document(uri).source
    server.checker.edited[path] = params.text_document.version
    server.checker.check_soon()


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def closed(params: lsp.DidCloseTextDocumentParams) -> None:
    server.projects.buffers.pop(server.translate.uris.path(params.text_document.uri), None)
    server.checker.check_soon()


@server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
@server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def changed_on_disk(params: lsp.DidSaveTextDocumentParams | lsp.DidChangeWatchedFilesParams) -> None:
    server.checker.check_soon()
