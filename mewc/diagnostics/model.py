"""Errors and warnings as data. Stages report them here; only the renderers turn them into text."""

from __future__ import annotations

from typing import final


@final
class Fix:
    """An edit that an editor can offer: `text` in place of `span`. Its lines end in LF, whatever the file's do."""

    def __init__(self, title: str, span: int, text: str) -> None:
        self.title = title
        self.span = span
        self.text = text


@final
class Diagnostic:
    def __init__(self, code: int, is_error: bool, span: int, title: str, hint: str) -> None:
        self.code = code
        self.is_error = is_error
        self.span = span
        self.title = title
        self.hint = hint
        self.notes: list[tuple[int, str]] = []
        self.fixes: list[Fix] = []

    def fix(self, title: str, span: int, text: str) -> Diagnostic:
        self.fixes.append(Fix(title, span, text))
        return self

    def note(self, span: int, text: str) -> Diagnostic:
        """Points at a second place, such as the declaration that caused the error."""
        self.notes.append((span, text))
        return self


@final
class Diagnostics:
    def __init__(self) -> None:
        self.items: list[Diagnostic] = []
        self.error_count = 0

    def add(self, diagnostic: Diagnostic) -> Diagnostic:
        self.items.append(diagnostic)
        if diagnostic.is_error:
            self.error_count += 1
        return diagnostic

    def error(self, code: int, span: int, title: str, hint: str = "") -> Diagnostic:
        return self.add(Diagnostic(code, True, span, title, hint))

    def warning(self, code: int, span: int, title: str, hint: str = "") -> Diagnostic:
        return self.add(Diagnostic(code, False, span, title, hint))


@final
class InternalError(Exception):
    """A fault in the compiler itself, such as a verifier's finding."""
