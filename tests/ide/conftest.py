"""A real client, talking to a real `mew lsp` over its standard streams."""

import asyncio
import os
import sys

import pytest
from lsprotocol import types as lsp
from lsprotocol.converters import get_converter
from pygls.lsp.client import LanguageClient

import mewc

CURSOR = "‸"
MARKDOWN = ["markdown", "plaintext"]
# As current editors have them.
MODERN = {
    "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}, "inlayHint": {"refreshSupport": True}},
    "textDocument": {
        "hover": {"contentFormat": MARKDOWN},
        "completion": {"completionItem": {"documentationFormat": MARKDOWN}, "completionItemKind": {"valueSet": [20]}},
        "signatureHelp": {
            "signatureInformation": {
                "documentationFormat": MARKDOWN,
                "parameterInformation": {"labelOffsetSupport": True},
            }
        },
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True, "symbolKind": {"valueSet": [22]}},
        "publishDiagnostics": {"relatedInformation": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    },
}


class Editor:
    def __init__(self, folder, capabilities):
        self.folder = folder
        self.loop = asyncio.new_event_loop()
        self.client = LanguageClient("test", "1")
        self.texts = {}
        self.version = 0
        self.diagnostics = {}
        self.logged = []
        self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self.diagnostics.update({params.uri: params})
        )
        self.client.feature(lsp.WINDOW_LOG_MESSAGE)(lambda params: self.logged.append(params.message))
        self.registered, self.refreshes = [], []
        self.client.feature(lsp.CLIENT_REGISTER_CAPABILITY)(lambda params: self.registered.extend(params.registrations))
        self.client.feature(lsp.WORKSPACE_INLAY_HINT_REFRESH)(lambda params: self.refreshes.append(params))
        search_path = [os.path.dirname(mewc.__path__[0]), os.environ.get("PYTHONPATH")]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, search_path))}
        self.wait(self.client.start_io(sys.executable, "-m", "mewc", "lsp", env=environment, cwd=folder))
        known = get_converter().structure(capabilities, lsp.ClientCapabilities)
        params = lsp.InitializeParams(known, root_uri=folder.as_uri())
        self.offered = self.wait(self.client.initialize_async(params)).capabilities
        self.notify(self.client.initialized, lsp.InitializedParams())

    def wait(self, awaitable):
        return self.loop.run_until_complete(asyncio.wait_for(awaitable, 120))

    def notify(self, method, params):
        async def send():
            method(params)

        self.wait(send())

    def until(self, condition):
        async def poll():
            while not condition():
                assert not self.logged
                await asyncio.sleep(0.005)

        self.wait(poll())

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def save(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(text.encode())

    def type(self, marked, name="main.mew"):
        """Makes this the buffer's text, unsaved. Gives the document and the position of the cursor mark."""
        uri, text = self.uri(name), marked.replace(CURSOR, "")
        self.version += 1
        if uri in self.texts:
            document = lsp.VersionedTextDocumentIdentifier(self.version, uri)
            change = lsp.DidChangeTextDocumentParams(document, [lsp.TextDocumentContentChangeWholeDocument(text)])
            self.notify(self.client.text_document_did_change, change)
        else:
            item = lsp.TextDocumentItem(uri, "mew", self.version, text)
            self.notify(self.client.text_document_did_open, lsp.DidOpenTextDocumentParams(item))
        self.texts[uri] = text
        lines = marked.partition(CURSOR)[0].split("\n")
        position = lsp.Position(len(lines) - 1, len(lines[-1].encode("utf-16-le")) // 2)
        return {"text_document": lsp.TextDocumentIdentifier(uri), "position": position}

    def problems(self, text, name="main.mew"):
        self.type(text, name)
        uri = self.uri(name)
        self.until(lambda: uri in self.diagnostics and self.diagnostics[uri].version == self.version)
        return list(self.diagnostics[uri].diagnostics)

    def ask(self, method, params):
        return self.wait(getattr(self.client, f"text_document_{method}_async")(params))

    def close_all(self):
        for uri in self.texts:
            closed = lsp.DidCloseTextDocumentParams(lsp.TextDocumentIdentifier(uri))
            self.notify(self.client.text_document_did_close, closed)
        self.texts.clear()

    def quit(self):
        self.wait(self.client.shutdown_async(None))
        self.notify(self.client.exit, None)
        self.wait(self.client.stop())
        self.loop.close()
        assert self.client._server.returncode == 0


@pytest.fixture(scope="module")
def running_editor(tmp_path_factory):
    editor = Editor(tmp_path_factory.mktemp("workspace"), MODERN)
    editor.root = editor.folder
    yield editor
    editor.quit()


@pytest.fixture
def editor(running_editor):
    """With nothing open, in an empty folder whose name has a space and an accent."""
    running_editor.folder = running_editor.root / f"café {running_editor.version}"
    running_editor.folder.mkdir()
    running_editor.version += 1
    running_editor.logged.clear()
    yield running_editor
    running_editor.close_all()


@pytest.fixture
def plain_editor(tmp_path):
    """Counts columns in bytes, and has no other capabilities."""
    editor = Editor(tmp_path, {"general": {"positionEncodings": ["utf-8"]}})
    yield editor
    editor.quit()
