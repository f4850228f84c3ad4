"""Where the lexer and the parser put their errors."""

from __future__ import annotations

from typing import Final, final

import mewc.syntax.codes as codes
from mewc.diagnostics.model import Diagnostic
from mewc.syntax.tree import SyntaxTree

MAX_ERRORS: Final = 100


@final
class GiveUp(Exception):
    """The rest of the file is not worth reading."""


def report(tree: SyntaxTree, code: int, span: int, title: str, hint: str = "") -> Diagnostic:
    diagnostic = Diagnostic(code, True, span, title, hint)
    if len(tree.diagnostics) < MAX_ERRORS:
        tree.diagnostics.append(diagnostic)
    elif len(tree.diagnostics) == MAX_ERRORS:
        title = f"This file has more than {MAX_ERRORS} syntax errors"
        tree.diagnostics.append(Diagnostic(codes.TOO_MANY_ERRORS, True, span, title, "The rest are not shown."))
    return diagnostic


def mark_garbled(tree: SyntaxTree, start: int, end: int, first_guess: int = -1) -> None:
    """Records that the lines around these offsets may not mean what their nodes say."""
    text = tree.file.text
    if len(tree.garbled) > 2 * MAX_ERRORS:
        tree.garbled[-1] = (0, len(text))
        tree.guesses.clear()
        return
    tree.guesses.append(max(start, first_guess))
    line_end = text.find("\n", end)
    tree.garbled.append((text.rfind("\n", 0, start) + 1, len(text) if line_end < 0 else line_end))
