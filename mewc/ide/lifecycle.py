"""What the protocol allows before `initialize` and after `shutdown`, which pygls leaves to its servers."""

from __future__ import annotations

from typing import Any

from lsprotocol import types as lsp
from pygls.protocol import LanguageServerProtocol


class OrderlyProtocol(LanguageServerProtocol):
    @property
    def was_shut_down(self) -> bool:
        return self._shutdown

    def handle_message(self, message: Any) -> None:
        refusal = self._refusal(getattr(message, "method", ""))
        if refusal is None:
            super().handle_message(message)
        elif hasattr(message, "id"):
            self._send_response(message.id, error=refusal)

    def _refusal(self, method: str) -> lsp.ResponseError | None:
        if method in ("", lsp.EXIT):
            return None
        if self._shutdown:
            return lsp.ResponseError(lsp.ErrorCodes.InvalidRequest.value, "The server has been shut down")
        if self._workspace is None and method != lsp.INITIALIZE:
            return lsp.ResponseError(lsp.ErrorCodes.ServerNotInitialized.value, "Send `initialize` first")
        if self._workspace is not None and method == lsp.INITIALIZE:
            return lsp.ResponseError(lsp.ErrorCodes.InvalidRequest.value, "The server has been initialized already")
        return None
