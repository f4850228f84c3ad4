"""Finds the keywords of a build file. Anywhere else they are names, so the lexer has taken them for that."""

from __future__ import annotations

from typing import Final

from mewc.syntax.tokens import Kind, Tokens

STARTING_WORDS: Final = {
    "task": Kind.TASK,
    "rule": Kind.RULE,
    **dict.fromkeys(["setup", "before", "after", "teardown"], Kind.HOOK),
}
_CLAUSES: Final = {"out": Kind.OUT, "when": Kind.WHEN}
_BEFORE_DECLARATION: Final = [Kind.END, Kind.SEMICOLON, Kind.RIGHT_BRACE, Kind.RIGHT_BRACKET, Kind.PUB, Kind.INTERNAL]
# What a header or a clause can end in. No name follows one of these.
_CLAUSE_ENDS: Final = [
    *[Kind.NAME, Kind.NUMBER, Kind.STRING, Kind.CHARACTER, Kind.STRING_END, Kind.TRUE, Kind.FALSE, Kind.NULL],
    *[Kind.RIGHT_PAREN, Kind.RIGHT_BRACKET, Kind.RIGHT_BRACE, Kind.QUESTION],
]


def find_tasks(tokens: Tokens) -> None:
    kinds = tokens.kinds
    depth = 0
    in_task = False
    for index in range(len(kinds) - 1):
        kind = kinds[index]
        if kind == Kind.LEFT_BRACE or kind == Kind.LEFT_PAREN:
            depth += 1
        elif kind == Kind.RIGHT_BRACE or kind == Kind.RIGHT_PAREN:
            depth = max(depth - 1, 0)
        elif depth > 0:
            continue
        elif kind == Kind.SEMICOLON or kind == Kind.FN or kind == Kind.IMPL or kind == Kind.TYPE:
            in_task = False
        elif kind == Kind.NAME:
            word = tokens.spelling(index)
            before = kinds[index - 1] if index > 0 else Kind.END
            if (
                word in STARTING_WORDS
                and before in _BEFORE_DECLARATION
                and _starts_declaration(kinds, index, STARTING_WORDS[word])
            ):
                kinds[index] = STARTING_WORDS[word]
                in_task = True
            elif in_task and word in _CLAUSES and (before in _CLAUSE_ENDS or _ends_type(tokens, index)):
                kinds[index] = _CLAUSES[word]


def _starts_declaration(kinds: list[int], index: int, kind: int) -> bool:
    if kind != Kind.HOOK:
        return kinds[index + 1] == Kind.NAME
    if kinds[index + 1] != Kind.LEFT_PAREN:
        return False
    depth = 0
    for position in range(index + 1, len(kinds) - 1):
        depth += 1 if kinds[position] == Kind.LEFT_PAREN else -1 if kinds[position] == Kind.RIGHT_PAREN else 0
        if depth == 0:
            return kinds[position + 1] == Kind.ARROW or kinds[position + 1] == Kind.LEFT_BRACE
        if kinds[position] == Kind.SEMICOLON or kinds[position] == Kind.LEFT_BRACE:
            break
    return False


def _ends_type(tokens: Tokens, index: int) -> bool:
    """Whether the `>` before a word closes the task's result, as it does unless a clause has begun."""
    kinds = tokens.kinds
    position = index - 1
    if kinds[position] != Kind.GREATER:
        return False
    while position > 0 and kinds[position] not in (Kind.TASK, Kind.RULE, Kind.ASSIGN, Kind.WHEN):
        position -= 1
    return kinds[position] == Kind.TASK
