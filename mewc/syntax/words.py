"""Decides where a word is a keyword, and where it is a name.

A word that was added to the language is a keyword only beside tokens that no name could stand beside, so every program
that used it as a name keeps its meaning. To add one, give it a kind in `tokens.py` and its places in `_PLACES`.
"""

from __future__ import annotations

from typing import Final, final

from mewc.syntax.tokens import KIND_COUNT, Kind, Tokens


@final
class _Place:
    """The kinds of token that may come before and after the keyword."""

    def __init__(self, before: list[int], after: list[int]) -> None:
        self.before = before
        self.after = after


_ITEM_ENDS: Final = [Kind.END, Kind.SEMICOLON, Kind.LEFT_BRACE, Kind.RIGHT_BRACE]
_BEFORE_DECLARATION: Final = [
    *_ITEM_ENDS,
    Kind.RIGHT_BRACKET,
    Kind.PUB,
    Kind.INTERNAL,
    Kind.STATIC,
    Kind.EXTERNAL,
    Kind.MUT,
]
_BEFORE_ARGUMENT: Final = [Kind.LEFT_PAREN, Kind.COMMA, Kind.COLON]
_BEFORE_PATTERN: Final = [Kind.LEFT_BRACE, Kind.RIGHT_BRACE, Kind.COMMA, Kind.PIPE]
# A name before `if` ends a pattern, so these are the places of a value that cannot be that of a pattern.
_BEFORE_VALUE_ONLY: Final = [
    kind
    for kind in [
        *_BEFORE_ARGUMENT,
        *[Kind.END, Kind.SEMICOLON, Kind.HOLE_OPEN, Kind.LEFT_BRACKET, Kind.FAT_ARROW],
        *[Kind.IF, Kind.IN, Kind.MATCH, Kind.RETURN, Kind.WHEN, Kind.WHILE, Kind.AWAIT, Kind.DEFER, Kind.TRY],
        *range(Kind.BANG, Kind.PIPE_ASSIGN + 1),
    ]
    if kind not in _BEFORE_PATTERN
]
# What can start an operand, and cannot follow one. `(`, `-` and `.` can do both.
_OPERAND_STARTS: Final = [
    *[Kind.NAME, Kind.NUMBER, Kind.STRING, Kind.CHARACTER, Kind.STRING_START, Kind.TRUE, Kind.FALSE, Kind.NULL],
    *[Kind.SELF, Kind.NEW, Kind.MATCH, Kind.BANG, Kind.TILDE],
]
_PREFIX: Final = [
    _Place([*_BEFORE_VALUE_ONLY, *_BEFORE_PATTERN], _OPERAND_STARTS),
    _Place(_BEFORE_VALUE_ONLY, [Kind.IF]),
]
# With a space before a `(`, in a file that has nothing of that name. The binder sees to one from another file.
# `await` needs no space in a file that uses it or `async` as a keyword elsewhere.
_BEFORE_PARENTHESES: Final = [Kind.TRY, Kind.AWAIT]
_MARKS_ARGUMENT: Final = [_Place(_BEFORE_ARGUMENT, [Kind.NAME, Kind.SELF])]
_PLACES: Final = {
    Kind.ASYNC: [_Place(_BEFORE_DECLARATION, [Kind.FN, Kind.PUB, Kind.INTERNAL, Kind.STATIC, Kind.EXTERNAL])],
    Kind.AWAIT: _PREFIX,
    Kind.CONST: [_Place(list(range(KIND_COUNT)), [Kind.NAME])],
    Kind.DEFER: [_Place(_ITEM_ENDS, [*_OPERAND_STARTS, Kind.LEFT_BRACE])],
    Kind.OUT: _MARKS_ARGUMENT,
    Kind.REF: _MARKS_ARGUMENT,
    Kind.TRY: [*_PREFIX, _Place(_ITEM_ENDS, [Kind.LEFT_BRACE])],
}


def classify_words(tokens: Tokens, indexes: list[int]) -> None:
    """Gives its final kind to each token at `indexes`, which the lexer took for a keyword."""
    kinds = tokens.kinds
    words = [kinds[index] for index in indexes]
    for index in indexes:
        kinds[index] = Kind.NAME
    before_parentheses: list[int] = []
    declared: set[int] = set()  # The words that the file surely uses as names.
    for position in range(len(indexes)):
        index = indexes[position]
        word = words[position]
        before = kinds[index - 1] if index > 0 else Kind.END
        if before == Kind.NAME and tokens.spelling(index - 1) == "when":
            before = Kind.WHEN  # Clauses are found later, but only in one can two names stand in a row.
        if word == Kind.NEW:
            if _starts_tuple_array(tokens, index):
                kinds[index] = word
            continue
        for place in _PLACES[word]:
            if kinds[index + 1] in place.after and before in place.before:
                kinds[index] = word
        if kinds[index] != Kind.NAME or before == Kind.DOT or before == Kind.DOUBLE_COLON:
            continue
        if before == Kind.FN or kinds[index + 1] != Kind.LEFT_PAREN:
            declared.add(word)
        elif word in _BEFORE_PARENTHESES or (word == Kind.DEFER and before in _ITEM_ENDS):
            before_parentheses.append(position)
    is_async = any([kinds[index] == Kind.ASYNC or kinds[index] == Kind.AWAIT for index in indexes])
    for position in before_parentheses:  # `try (a / b)`
        index, word = indexes[position], words[position]
        if word not in declared and (tokens.end(index) < tokens.start(index + 1) or (word == Kind.AWAIT and is_async)):
            kinds[index] = word


def _starts_tuple_array(tokens: Tokens, index: int) -> bool:
    """`new (A, B)[n]`, which its space and its bracket tell from the call `new(a, b)`."""
    kinds = tokens.kinds
    if kinds[index + 1] != Kind.LEFT_PAREN or tokens.end(index) == tokens.start(index + 1):
        return False
    depth = 0
    for position in range(index + 1, len(kinds) - 1):
        kind = kinds[position]
        depth += 1 if kind == Kind.LEFT_PAREN else -1 if kind == Kind.RIGHT_PAREN else 0
        if depth == 0 or kind == Kind.SEMICOLON or (kind == Kind.NAME and tokens.values[position] == "new"):
            return depth == 0 and kinds[position + 1] == Kind.LEFT_BRACKET
    return False
