"""What the client has said that it understands."""

from __future__ import annotations

from typing import Any

from lsprotocol import types as lsp


class Client:
    def __init__(self, capabilities: lsp.ClientCapabilities) -> None:
        def given(path: str) -> Any:
            part: object = capabilities
            for name in path.split("."):
                part = getattr(part, name, None)
            return part

        def prefers_markdown(path: str) -> bool:
            return list(given(path) or [])[:1] == [lsp.MarkupKind.Markdown]

        signatures = "text_document.signature_help.signature_information"
        self.markdown_in_hovers = prefers_markdown("text_document.hover.content_format")
        self.markdown_in_completions = prefers_markdown("text_document.completion.completion_item.documentation_format")
        self.markdown_in_signatures = prefers_markdown(f"{signatures}.documentation_format")
        self.label_offsets = bool(given(f"{signatures}.parameter_information.label_offset_support"))
        self.parameter_per_signature = bool(given(f"{signatures}.active_parameter_support"))
        # A client that lists its kinds promises to cope with others. One that does not knows the protocol's first 18.
        self.later_completion_kinds = bool(given("text_document.completion.completion_item_kind.value_set"))
        self.later_symbol_kinds = bool(given("text_document.document_symbol.symbol_kind.value_set"))
        self.nested_symbols = bool(given("text_document.document_symbol.hierarchical_document_symbol_support"))
        self.related_information = bool(given("text_document.publish_diagnostics.related_information"))
        self.code_actions = bool(given("text_document.code_action.code_action_literal_support"))
        self.watches_files = bool(given("workspace.did_change_watched_files.dynamic_registration"))
        self.refreshes_tokens = bool(given("workspace.semantic_tokens.refresh_support"))
        self.refreshes_hints = bool(given("workspace.inlay_hint.refresh_support"))
