"""The kinds of token, and the tokens of a file."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64


@final
class Kind:
    """Plain ints, because they index the parser's tables. They stand in the order of `SPELLINGS`."""

    END: Final = 0
    NAME: Final = 1
    NUMBER: Final = 2
    STRING: Final = 3
    CHARACTER: Final = 4
    STRING_START: Final = 5
    STRING_TEXT: Final = 6
    STRING_END: Final = 7
    HOLE_OPEN: Final = 8
    HOLE_CLOSE: Final = 9
    TYPE_OPEN: Final = 10  # a `<` that opens type arguments
    TYPE_CLOSE: Final = 11
    IF_VALUE: Final = 12  # an `if` where no statement can start
    MATCH_VALUE: Final = 13
    MISSING: Final = 14  # stands for an expression, type or pattern that recovery supplies
    HOOK: Final = 15  # `setup` and its kin, where they start a declaration of a build file
    JOINED: Final = 16  # a `>` that has become part of the next token
    AS: Final = 17
    BREAK: Final = 18
    CONTINUE: Final = 19
    ELSE: Final = 20
    EXTERNAL: Final = 21
    FALSE: Final = 22
    FIELD: Final = 23
    FN: Final = 24
    FOR: Final = 25
    IF: Final = 26
    IMPL: Final = 27
    IN: Final = 28
    INTERFACE: Final = 29
    INTERNAL: Final = 30
    IS: Final = 31
    LET: Final = 32
    LOOP: Final = 33
    MATCH: Final = 34
    MUT: Final = 35
    NAMESPACE: Final = 36
    NEW: Final = 37
    NULL: Final = 38
    PUB: Final = 39
    RETURN: Final = 40
    SELF: Final = 41
    STATIC: Final = 42
    TRUE: Final = 43
    TYPE: Final = 44
    UNION: Final = 45
    USE: Final = 46
    WHILE: Final = 47
    RULE: Final = 48  # These three are keywords only in a build file's declarations: see task_words.py.
    TASK: Final = 49
    WHEN: Final = 50
    ASYNC: Final = 51  # From here to TRY, each is a keyword only where it could not be a name: see words.py.
    AWAIT: Final = 52
    CONST: Final = 53
    DEFER: Final = 54
    OUT: Final = 55
    REF: Final = 56
    TRY: Final = 57
    LEFT_PAREN: Final = 58
    RIGHT_PAREN: Final = 59
    LEFT_BRACKET: Final = 60
    RIGHT_BRACKET: Final = 61
    LEFT_BRACE: Final = 62
    RIGHT_BRACE: Final = 63
    COMMA: Final = 64
    SEMICOLON: Final = 65
    COLON: Final = 66
    DOUBLE_COLON: Final = 67
    DOT: Final = 68
    ELLIPSIS: Final = 69
    ARROW: Final = 70
    FAT_ARROW: Final = 71
    QUESTION: Final = 72
    BANG: Final = 73
    TILDE: Final = 74
    RANGE: Final = 75
    RANGE_INCLUSIVE: Final = 76
    STAR: Final = 77
    SLASH: Final = 78
    PERCENT: Final = 79
    PLUS: Final = 80
    MINUS: Final = 81
    SHIFT_LEFT: Final = 82
    SHIFT_RIGHT: Final = 83
    AMPERSAND: Final = 84
    CARET: Final = 85
    PIPE: Final = 86
    LESS: Final = 87
    LESS_EQUAL: Final = 88
    GREATER: Final = 89
    GREATER_EQUAL: Final = 90
    EQUAL: Final = 91
    NOT_EQUAL: Final = 92
    AND: Final = 93
    OR: Final = 94
    ASSIGN: Final = 95
    STAR_ASSIGN: Final = 96
    SLASH_ASSIGN: Final = 97
    PERCENT_ASSIGN: Final = 98
    PLUS_ASSIGN: Final = 99
    MINUS_ASSIGN: Final = 100
    SHIFT_LEFT_ASSIGN: Final = 101
    SHIFT_RIGHT_ASSIGN: Final = 102
    AMPERSAND_ASSIGN: Final = 103
    CARET_ASSIGN: Final = 104
    PIPE_ASSIGN: Final = 105


# What the grammar calls each kind.
SPELLINGS: Final = (
    "END NAME NUMBER STRING CHARACTER STRING_START STRING_TEXT STRING_END HOLE_OPEN HOLE_CLOSE "
    "TYPE_OPEN TYPE_CLOSE IF_VALUE MATCH_VALUE MISSING HOOK JOINED "
    "as break continue else external false field fn for if impl in interface internal is let "
    "loop match mut namespace new null pub return self static true type union use while "
    "rule task when async await const defer out ref try "
    "( ) [ ] { } , ; : :: . ... -> => ? ! ~ .. ..= "
    "* / % + - << >> & ^ | < <= > >= == != && || = *= /= %= += -= <<= >>= &= ^= |="
).split()
KIND_COUNT: Final = 106
KEYWORDS: Final = {SPELLINGS[kind]: kind for kind in range(Kind.AS, Kind.WHILE + 1)}
CONTEXTUAL_WORDS: Final = {SPELLINGS[kind]: kind for kind in range(Kind.ASYNC, Kind.TRY + 1)}

OFFSET_BITS: Final = 27
OFFSET_MASK: Final = (1 << OFFSET_BITS) - 1


def is_keyword(kind: int) -> bool:
    return Kind.AS <= kind <= Kind.TRY


@final
class Tokens:
    """Parallel lists, so that a token is no object. The last token is `END`.

    `bounds` packs a start and an end offset. `values` holds a name's text or a literal's node. Between the tokens lies
    only white space and `trivia`: the bounds of comments, directives and characters that mean nothing.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.kinds: list[int] = []
        self.bounds = vec[i64]()
        self.values: list[object] = []
        self.trivia: list[int] = []
        self.docs: dict[int, list[str]] = {}  # by the start of the token below

    def add(self, kind: int, start: i64, end: i64, value: object) -> None:
        self.kinds.append(kind)
        self.bounds = append(self.bounds, start << OFFSET_BITS | end)
        self.values.append(value)

    def start(self, index: int) -> int:
        return self.bounds[index] >> OFFSET_BITS

    def end(self, index: int) -> int:
        return self.bounds[index] & OFFSET_MASK

    def spelling(self, index: int) -> str:
        return self.text[self.start(index) : self.end(index)]

    def leading_trivia(self, index: int) -> str:
        return self.text[self.end(index - 1) if index else 0 : self.start(index)]

    def starts_line(self, index: int) -> bool:
        return index == 0 or self.kinds[index] == Kind.END or "\n" in self.leading_trivia(index)
