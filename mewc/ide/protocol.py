"""The compiler's spans, diagnostics and symbols in the terms of the Language Server Protocol."""

from __future__ import annotations

import os

from lsprotocol import types as lsp

from mewc.diagnostics.model import Diagnostic, Fix
from mewc.diagnostics.source import SourceFile, SourceMap, span_end, span_start
from mewc.hir.tasks.graph import TaskSymbol
from mewc.ide.capabilities import Client
from mewc.ide.describing import describe, documentation, hover_text, signature_parts
from mewc.ide.uris import Uris
from mewc.symbols import model
from mewc.syntax import declarations as syntax
from mewc.syntax.nodes import Node
from mewc.syntax.tasks import HookDeclaration, TaskDeclaration

_MARK = "\ufeff"
# For each way that a client may count columns: the codec, and the bytes in one of its units.
_ENCODINGS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_COMPLETION_KINDS: dict[type, lsp.CompletionItemKind] = {
    model.Variable: lsp.CompletionItemKind.Variable,
    model.FunctionSymbol: lsp.CompletionItemKind.Function,
    model.FieldSymbol: lsp.CompletionItemKind.Field,
    model.PropertySymbol: lsp.CompletionItemKind.Property,
    model.CaseSymbol: lsp.CompletionItemKind.EnumMember,
    model.ConstantSymbol: lsp.CompletionItemKind.Constant,
    model.Namespace: lsp.CompletionItemKind.Module,
    TaskSymbol: lsp.CompletionItemKind.Function,
}
_OUTLINE_KINDS: dict[type, lsp.SymbolKind] = {
    syntax.FunctionDeclaration: lsp.SymbolKind.Function,
    syntax.ConstDeclaration: lsp.SymbolKind.Constant,
    syntax.FieldDeclaration: lsp.SymbolKind.Field,
    syntax.PropertyDeclaration: lsp.SymbolKind.Property,
    syntax.AssociatedTypeDeclaration: lsp.SymbolKind.TypeParameter,
    syntax.TypeDeclaration: lsp.SymbolKind.Class,
    syntax.UnionDeclaration: lsp.SymbolKind.Enum,
    syntax.CaseDeclaration: lsp.SymbolKind.EnumMember,
    syntax.InterfaceDeclaration: lsp.SymbolKind.Interface,
    syntax.ImplDeclaration: lsp.SymbolKind.Object,
    TaskDeclaration: lsp.SymbolKind.Function,
    HookDeclaration: lsp.SymbolKind.Function,
}
# What stands in for the kinds that the protocol's first version lacked.
_EARLY_COMPLETION_KINDS = _COMPLETION_KINDS | dict.fromkeys(
    [model.CaseSymbol, model.ConstantSymbol], lsp.CompletionItemKind.Value
)
_EARLY_OUTLINE_KINDS = _OUTLINE_KINDS | {
    syntax.AssociatedTypeDeclaration: lsp.SymbolKind.Class,
    syntax.CaseDeclaration: lsp.SymbolKind.Constant,
    syntax.ImplDeclaration: lsp.SymbolKind.Namespace,
}


class Translator:
    def __init__(self, buffers: dict[str, str]) -> None:
        self._buffers = buffers
        self.encoding = "utf-16"
        self.client = Client(lsp.ClientCapabilities())
        self.uris = Uris()

    def units(self, text: str) -> int:
        codec, size = _ENCODINGS[self.encoding]
        return len(text.encode(codec, "replace")) // size

    def _margin(self, file: SourceFile, line: int) -> int:
        """A buffer may start with a byte-order mark, which the compiler never sees."""
        return self.units(_MARK) if line == 0 and self._buffers.get(file.path, "").startswith(_MARK) else 0

    def offset(self, file: SourceFile, position: lsp.Position) -> int:
        starts = file.line_starts()
        if position.line >= len(starts):
            return len(file.text)
        codec, size = _ENCODINGS[self.encoding]
        units = max(0, position.character - self._margin(file, position.line))
        before = file.line_text(position.line + 1).encode(codec)[: units * size]
        return starts[position.line] + len(before.decode(codec, "ignore"))

    def position(self, file: SourceFile, offset: int) -> lsp.Position:
        line, column = file.position(offset)
        before = file.text[offset - column + 1 : offset]
        return lsp.Position(line - 1, self._margin(file, line - 1) + self.units(before))

    def range(self, file: SourceFile, span: int) -> lsp.Range:
        return lsp.Range(self.position(file, span_start(span)), self.position(file, span_end(span)))

    def location(self, file: SourceFile, span: int) -> lsp.Location:
        return lsp.Location(self.uris.uri(file.path), self.range(file, span))

    def diagnostic(self, finding: Diagnostic, file: SourceFile, sources: SourceMap) -> lsp.Diagnostic:
        remarks, related = [], []
        for span, text in finding.notes:
            if not span:
                remarks.append(text)
            elif self.client.related_information:
                related.append(lsp.DiagnosticRelatedInformation(self.location(sources.file_of(span), span), text))
            else:
                other = sources.file_of(span)
                remarks.append(f"{os.path.basename(other.path)}:{other.position(span_start(span))[0]}: {text}")
        return lsp.Diagnostic(
            self.range(file, finding.span),
            "\n".join(filter(None, [finding.title, *remarks, finding.hint])),
            severity=lsp.DiagnosticSeverity.Error if finding.is_error else lsp.DiagnosticSeverity.Warning,
            code=f"MEW{finding.code:04}",
            source="mew",
            related_information=related or None,
        )

    def quick_fix(self, fix: Fix, file: SourceFile, diagnostic: lsp.Diagnostic) -> lsp.CodeAction:
        text = fix.text.replace("\r\n", "\n").replace("\n", "\r\n") if "\r\n" in file.text else fix.text
        edit = lsp.WorkspaceEdit({self.uris.uri(file.path): [lsp.TextEdit(self.range(file, fix.span), text)]})
        return lsp.CodeAction(fix.title, lsp.CodeActionKind.QuickFix, [diagnostic], edit=edit)

    def hover(self, symbol: model.Symbol, range: lsp.Range) -> lsp.Hover:
        is_markdown = self.client.markdown_in_hovers
        kind = lsp.MarkupKind.Markdown if is_markdown else lsp.MarkupKind.PlainText
        return lsp.Hover(lsp.MarkupContent(kind, hover_text(symbol, is_markdown)), range)

    def type_hint(self, file: SourceFile, offset: int, type: str) -> dict[str, object]:
        """Plain data, as completions are."""
        place = self.position(file, offset)
        position = {"line": place.line, "character": place.character}
        return {"position": position, "label": f": {type}", "kind": lsp.InlayHintKind.Type.value}

    def outline(self, file: SourceFile, parent: Node) -> list[lsp.DocumentSymbol]:
        kinds = _OUTLINE_KINDS if self.client.later_symbol_kinds else _EARLY_OUTLINE_KINDS
        symbols = []
        for node in parent.children():
            if isinstance(node, syntax.Declaration):
                name, kind = node.name or "?", kinds[type(node)]
                if isinstance(node, syntax.ImplDeclaration):
                    header = file.text[(node.interface or node.target).start : node.target.end]
                    name = " ".join(["impl", *header.split()])
                elif kind is lsp.SymbolKind.Function and isinstance(parent, syntax.Declaration):
                    kind = lsp.SymbolKind.Method
                whole, selection = self.range(file, node.span), self.range(file, node.name_span)
                symbols.append(lsp.DocumentSymbol(name, kind, whole, selection, children=self.outline(file, node)))
        return symbols

    def signature(self, symbol: model.Symbol, active: int) -> lsp.SignatureInformation | None:
        parts = signature_parts(symbol)
        if parts is None:
            return None
        before, parameters, after = parts
        labels = []
        start = self.units(before)
        for parameter in parameters:
            offsets = (start, start + self.units(parameter))
            labels.append(lsp.ParameterInformation(offsets if self.client.label_offsets else parameter))
            start += self.units(parameter + ", ")
        doc = documentation(symbol)
        shown = lsp.MarkupContent(lsp.MarkupKind.Markdown, doc) if doc and self.client.markdown_in_signatures else doc
        own_active = active if self.client.parameter_per_signature else None
        return lsp.SignatureInformation(before + ", ".join(parameters) + after, shown or None, labels, own_active)

    def completions(self, symbols: list[model.Symbol], keywords: list[str]) -> list[dict[str, object]]:
        """One for each name. They are plain data because pygls is slow to convert thousands of its own objects."""
        kinds = _COMPLETION_KINDS if self.client.later_completion_kinds else _EARLY_COMPLETION_KINDS
        items: dict[str, dict[str, object]] = {}
        for symbol in symbols:
            if symbol.name not in items:
                kind = kinds.get(type(symbol), lsp.CompletionItemKind.Class)
                if isinstance(symbol, model.FunctionSymbol) and symbol.owner is not None:
                    kind = lsp.CompletionItemKind.Method
                item = items[symbol.name] = {"label": symbol.name, "kind": kind.value, "detail": describe(symbol)}
                item["sortText"] = ("0" if isinstance(symbol, model.Variable) else "1") + symbol.name
                if doc := documentation(symbol):
                    is_markdown = self.client.markdown_in_completions
                    item["documentation"] = {"kind": "markdown", "value": doc} if is_markdown else doc
        keyword_kind = lsp.CompletionItemKind.Keyword.value
        return [
            *items.values(),
            *[{"label": word, "kind": keyword_kind, "sortText": "2" + word} for word in keywords if word not in items],
        ]


def flattened(outline: list[lsp.DocumentSymbol], uri: str, container: str | None) -> list[lsp.SymbolInformation]:
    """For a client that cannot nest symbols."""
    symbols = []
    for symbol in outline:
        location = lsp.Location(uri, symbol.range)
        symbols.append(lsp.SymbolInformation(location, symbol.name, symbol.kind, container_name=container))
        symbols += flattened(list(symbol.children or []), uri, symbol.name)
    return symbols
