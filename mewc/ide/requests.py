"""The answer to each request of the language server's, and `serve`, which is `mew lsp`."""

from __future__ import annotations

import os

from lsprotocol import types as lsp

from mewc.driver.stack import run_stages
from mewc.ide import colouring, renaming
from mewc.ide.completion import complete
from mewc.ide.cursor import Cursor
from mewc.ide.formatter import format_text
from mewc.ide.inlays import inferred_types
from mewc.ide.protocol import flattened
from mewc.ide.server import server
from mewc.ide.signatures import find_call

_LEGEND = lsp.SemanticTokensLegend(colouring.TYPES, colouring.MODIFIERS)


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def hover(params: lsp.HoverParams) -> lsp.Hover | None:
    found = server.name_at(params.text_document, params.position)
    return found and server.translate.hover(found.symbol, found.range)


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def definition(params: lsp.DefinitionParams) -> lsp.Location | None:
    found = server.name_at(params.text_document, params.position)
    if found is None or not (span := found.symbol.span):
        return None
    return server.translate.location(found.analysis.file_of(span), span)


@server.feature(lsp.TEXT_DOCUMENT_REFERENCES)
def references(params: lsp.ReferenceParams) -> list[lsp.Location]:
    found = server.name_at(params.text_document, params.position)
    uses = renaming.find_uses(server.projects, found.analysis, found.symbol) if found else []
    wanted = [use for use in uses if params.context.include_declaration or not use.is_declaration]
    return [server.translate.location(use.file, use.span) for use in wanted]


@server.feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(params: lsp.PrepareRenameParams) -> lsp.Range | None:
    found = server.name_at(params.text_document, params.position)
    if found:
        renaming.check_renamable(found.analysis, found.symbol)
    return found and found.range


@server.feature(lsp.TEXT_DOCUMENT_RENAME)
def rename(params: lsp.RenameParams) -> lsp.WorkspaceEdit | None:
    found = server.name_at(params.text_document, params.position)
    if found is None:
        return None
    changes: dict[str, list[lsp.TextEdit]] = {}
    for use in renaming.rename(server.projects, found.analysis, found.symbol, params.new_name):
        location = server.translate.location(use.file, use.span)
        changes.setdefault(location.uri, []).append(lsp.TextEdit(location.range, params.new_name))
    return lsp.WorkspaceEdit(changes)


@server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def document_symbols(params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol] | list[lsp.SymbolInformation]:
    tree = server.tree(params.text_document)
    outline = server.translate.outline(tree.file, tree)
    return outline if server.translate.client.nested_symbols else flattened(outline, params.text_document.uri, None)


@server.feature(lsp.TEXT_DOCUMENT_FORMATTING)
def formatting(params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit]:
    file = server.tree(params.text_document).file
    formatted = format_text(file.text)
    whole = lsp.Range(server.translate.position(file, 0), server.translate.position(file, len(file.text)))
    return [lsp.TextEdit(whole, formatted)] if formatted != file.text else []


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=[".", ":"]))
def completion(params: lsp.CompletionParams) -> dict[str, object]:
    analysis, tree, offset = server.locate(params.text_document, params.position)
    is_half_separator = (
        params.context and params.context.trigger_character == ":" and not tree.file.text.endswith("::", 0, offset)
    )
    items = [] if is_half_separator else server.translate.completions(*complete(analysis, Cursor(tree, offset)))
    return {"isIncomplete": False, "items": items}


@server.feature(lsp.TEXT_DOCUMENT_SIGNATURE_HELP, lsp.SignatureHelpOptions(trigger_characters=["(", ","]))
def signature_help(params: lsp.SignatureHelpParams) -> lsp.SignatureHelp | None:
    analysis, tree, offset = server.locate(params.text_document, params.position)
    overloads, chosen = find_call(analysis, Cursor(tree, offset)) or ([], 0)
    signatures = list(filter(None, [server.translate.signature(symbol, active) for symbol, active in overloads]))
    return lsp.SignatureHelp(signatures, chosen, overloads[chosen][1]) if signatures else None


@server.feature(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _LEGEND)
@server.feature(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, _LEGEND)
async def semantic_tokens(params: lsp.SemanticTokensParams | lsp.SemanticTokensRangeParams) -> dict[str, list[int]]:
    async with server.bound(params.text_document, getattr(params, "range", None)) as (analysis, tree, start, end):
        tokens = colouring.classify(analysis, tree, server.colours_names_only)
    wanted = [token for token in tokens if token[0] < end and start < token[1]]
    return {"data": colouring.encode(wanted, tree.file, server.translate)}


@server.feature(lsp.TEXT_DOCUMENT_INLAY_HINT)
async def inlay_hints(params: lsp.InlayHintParams) -> list[dict[str, object]]:
    async with server.bound(params.text_document, params.range) as (analysis, tree, start, end):
        found = inferred_types(analysis, tree, start, end)
    return [server.translate.type_hint(tree.file, offset, type) for offset, type in found]


@server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))
async def code_actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    only = params.context.only
    if not server.translate.client.code_actions or (only and lsp.CodeActionKind.QuickFix not in only):
        return []
    return await server.checker.fixes(server.translate.uris.path(params.text_document.uri), params.range)


def serve() -> int:
    """Speaks the protocol on standard input and output until the editor leaves. Gives the exit code."""
    output = open(os.dup(1), "wb")  # pygls closes what it writes to.
    os.dup2(2, 1)  # Whatever else is printed must not land among the messages.
    run_stages(lambda: server.start_io(stdout=output))
    return 0 if server.lifecycle.was_shut_down else 1
