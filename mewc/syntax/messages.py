"""Says what is wrong at a syntax error, in the words of someone who writes Mew and has never seen its grammar."""

from __future__ import annotations

from typing import Final

import mewc.syntax.codes as codes
from mewc.diagnostics.model import Diagnostic
from mewc.syntax.hints import hint_for
from mewc.syntax.report import report
from mewc.syntax.stack import Stack
from mewc.syntax.tables import accepts
from mewc.syntax.tokens import SPELLINGS, Kind, Tokens

_WORDS: Final = {
    Kind.END: "the end of the file",
    Kind.NAME: "a name",
    Kind.NUMBER: "a number",
    Kind.STRING: "a string",
    Kind.CHARACTER: "a character",
    Kind.STRING_START: "a string",
    Kind.STRING_TEXT: "text",
    Kind.STRING_END: '`"`',
    Kind.HOLE_OPEN: "`{`",
    Kind.HOLE_CLOSE: "`}`",
    Kind.TYPE_OPEN: "`<`",
    Kind.TYPE_CLOSE: "`>`",
}
# What is worth naming as expected. Operators, which could follow nearly anything, are not.
_LANDMARKS: Final = [
    Kind.NAME,
    Kind.STRING,
    Kind.NUMBER,
    Kind.COMMA,
    Kind.COLON,
    Kind.SEMICOLON,
    Kind.RIGHT_PAREN,
    Kind.RIGHT_BRACKET,
    Kind.TYPE_CLOSE,
    Kind.HOLE_CLOSE,
    Kind.LEFT_BRACE,
    Kind.RIGHT_BRACE,
    Kind.FAT_ARROW,
    Kind.IN,
    Kind.ELSE,
]
_LANDMARKS_OUTSIDE_VALUES: Final = [Kind.LEFT_PAREN, Kind.ASSIGN, Kind.PIPE, Kind.IF]
_OPENERS: Final = {
    Kind.RIGHT_PAREN: Kind.LEFT_PAREN,
    Kind.RIGHT_BRACKET: Kind.LEFT_BRACKET,
    Kind.RIGHT_BRACE: Kind.LEFT_BRACE,
    Kind.TYPE_CLOSE: Kind.TYPE_OPEN,
}


def _describe(kind: int) -> str:
    return _WORDS.get(kind) or f"`{SPELLINGS[kind]}`"


def _expected(states: list[int]) -> str:
    if accepts(states, Kind.NAMESPACE):
        return "a statement or a declaration"
    if accepts(states, Kind.BREAK):
        return "a statement"
    if accepts(states, Kind.MISSING):
        return "an expression" if accepts(states, Kind.NEW) else "a pattern" if accepts(states, Kind.NULL) else "a type"
    if accepts(states, Kind.FIELD):
        return "`field` or `fn`"
    if accepts(states, Kind.UNION):
        return "a declaration"
    kinds = [kind for kind in _LANDMARKS if accepts(states, kind)]
    if Kind.SEMICOLON in kinds and accepts(states, Kind.PLUS):
        kinds = [kind for kind in kinds if kind != Kind.RIGHT_BRACE and kind != Kind.ELSE]
    if accepts(states, Kind.PLUS):
        kinds = [kind for kind in kinds if kind != Kind.COLON]
    else:
        kinds += [kind for kind in _LANDMARKS_OUTSIDE_VALUES if accepts(states, kind)]
    words = [_describe(kind) for kind in kinds]
    return " or ".join([", ".join(words[:-1]), words[-1]] if len(words) > 1 else words)


def report_unexpected(stack: Stack, tokens: Tokens, index: int, added: list[int], skips: bool) -> None:
    """`added` is what recovery supplies before going on, and `skips` whether it drops this token."""
    states = stack.states()
    kind = tokens.kinds[index]
    span = stack.file.span(tokens.start(index), tokens.end(index))
    expected = _expected(states)
    missing = added[0] if added and not skips else Kind.MISSING
    is_after_line = index > 0 and tokens.starts_line(index)
    is_obvious = missing in _OPENERS or (missing in (Kind.SEMICOLON, Kind.COMMA) and is_after_line)
    if missing == Kind.RIGHT_BRACE or (is_obvious and not accepts(states, Kind.MISSING)):
        expected = _describe(missing)
    title = f"Expected {expected}, found {_quote(tokens, index)}"
    if added and not skips and is_after_line:
        span = stack.file.span(tokens.start(index - 1), tokens.end(index - 1))
        if missing != Kind.RIGHT_BRACE:
            title = f"Expected {expected} after {_quote(tokens, index - 1)}"
    elif kind in _OPENERS and skips and not any(slot.kind == _OPENERS[kind] for slot in stack.slots[: stack.top + 1]):
        report(stack.tree, codes.UNEXPECTED_TOKEN, span, f"This {_describe(kind)} closes nothing", "Remove it.")
        return
    error = report(stack.tree, codes.UNEXPECTED_TOKEN, span, title, hint_for(stack, tokens, index))
    if missing in _OPENERS and expected == _describe(missing):
        _note_opener(stack, tokens, error, index, _OPENERS[missing])


def _quote(tokens: Tokens, index: int) -> str:
    kind = tokens.kinds[index]
    if kind in (Kind.NAME, Kind.NUMBER) and tokens.end(index) - tokens.start(index) <= 40:
        return f"`{tokens.spelling(index)}`"
    return "the string" if kind == Kind.STRING_END else _describe(kind)


def _note_opener(stack: Stack, tokens: Tokens, error: Diagnostic, index: int, opener: int) -> None:
    for slot in reversed(stack.slots[: stack.top + 1]):
        if slot.kind == opener:
            start = _outdented_brace(tokens, slot.start, index) if opener == Kind.LEFT_BRACE else slot.start
            error.note(stack.file.span(start, start + 1), f"this {_describe(opener)} is not closed")
            return


def _outdented_brace(tokens: Tokens, outermost: int, limit: int) -> int:
    """A missing `}` makes each later one close the wrong `{`. The first pair that is indented unlike shows which."""
    opened: list[tuple[int, int]] = []
    indent = 0
    for index in range(limit):
        starts_line = tokens.starts_line(index)
        if starts_line:
            indent = len(tokens.leading_trivia(index).rpartition("\n")[2])
        if tokens.start(index) < outermost:
            continue
        if tokens.kinds[index] == Kind.LEFT_BRACE:
            opened.append((tokens.start(index), indent))
        elif tokens.kinds[index] == Kind.RIGHT_BRACE and opened:
            start, opening_indent = opened.pop()
            if starts_line and indent < opening_indent:
                return start
    return outermost


def report_misplaced(stack: Stack, tokens: Tokens, keyword: int) -> None:
    kind = tokens.kinds[keyword]
    hint = "Move it to the top level of the file."
    if kind == Kind.FIELD:
        hint = "Move it into a type, or declare a variable with `let`."
    elif kind == Kind.FN:
        in_block = accepts(stack.states(), Kind.BREAK)
        hint = (
            "Move it to the top level of the file, or write a lambda."
            if in_block
            else "Methods go in a type or in an `impl` block."
        )
    span = stack.file.span(tokens.start(keyword), tokens.end(keyword))
    report(stack.tree, codes.MISPLACED_DECLARATION, span, f"{_describe(kind)} cannot stand here", hint)
