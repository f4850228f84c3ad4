"""The kinds of token, and the tokens of a file."""

from __future__ import annotations

from typing import Final, final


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
    JOINED: Final = 15  # a `>` that has become part of the next token
    AS: Final = 16
    BREAK: Final = 17
    CONTINUE: Final = 18
    ELSE: Final = 19
    EXTERNAL: Final = 20
    FALSE: Final = 21
    FIELD: Final = 22
    FN: Final = 23
    FOR: Final = 24
    IF: Final = 25
    IMPL: Final = 26
    IN: Final = 27
    INTERFACE: Final = 28
    INTERNAL: Final = 29
    IS: Final = 30
    LET: Final = 31
    LOOP: Final = 32
    MATCH: Final = 33
    MUT: Final = 34
    NAMESPACE: Final = 35
    NEW: Final = 36
    NULL: Final = 37
    PUB: Final = 38
    RETURN: Final = 39
    SELF: Final = 40
    STATIC: Final = 41
    TRUE: Final = 42
    TYPE: Final = 43
    UNION: Final = 44
    USE: Final = 45
    WHILE: Final = 46
    ASYNC: Final = 47  # From here to TRY, each is a keyword only where it could not be a name: see words.py.
    AWAIT: Final = 48
    CONST: Final = 49
    DEFER: Final = 50
    OUT: Final = 51
    REF: Final = 52
    TRY: Final = 53
    LEFT_PAREN: Final = 54
    RIGHT_PAREN: Final = 55
    LEFT_BRACKET: Final = 56
    RIGHT_BRACKET: Final = 57
    LEFT_BRACE: Final = 58
    RIGHT_BRACE: Final = 59
    COMMA: Final = 60
    SEMICOLON: Final = 61
    COLON: Final = 62
    DOUBLE_COLON: Final = 63
    DOT: Final = 64
    ELLIPSIS: Final = 65
    ARROW: Final = 66
    FAT_ARROW: Final = 67
    QUESTION: Final = 68
    BANG: Final = 69
    TILDE: Final = 70
    RANGE: Final = 71
    RANGE_INCLUSIVE: Final = 72
    STAR: Final = 73
    SLASH: Final = 74
    PERCENT: Final = 75
    PLUS: Final = 76
    MINUS: Final = 77
    SHIFT_LEFT: Final = 78
    SHIFT_RIGHT: Final = 79
    AMPERSAND: Final = 80
    CARET: Final = 81
    PIPE: Final = 82
    LESS: Final = 83
    LESS_EQUAL: Final = 84
    GREATER: Final = 85
    GREATER_EQUAL: Final = 86
    EQUAL: Final = 87
    NOT_EQUAL: Final = 88
    AND: Final = 89
    OR: Final = 90
    ASSIGN: Final = 91
    STAR_ASSIGN: Final = 92
    SLASH_ASSIGN: Final = 93
    PERCENT_ASSIGN: Final = 94
    PLUS_ASSIGN: Final = 95
    MINUS_ASSIGN: Final = 96
    SHIFT_LEFT_ASSIGN: Final = 97
    SHIFT_RIGHT_ASSIGN: Final = 98
    AMPERSAND_ASSIGN: Final = 99
    CARET_ASSIGN: Final = 100
    PIPE_ASSIGN: Final = 101


# What the grammar calls each kind.
SPELLINGS: Final = (
    "END NAME NUMBER STRING CHARACTER STRING_START STRING_TEXT STRING_END HOLE_OPEN HOLE_CLOSE "
    "TYPE_OPEN TYPE_CLOSE IF_VALUE MATCH_VALUE MISSING JOINED "
    "as break continue else external false field fn for if impl in interface internal is let "
    "loop match mut namespace new null pub return self static true type union use while "
    "async await const defer out ref try "
    "( ) [ ] { } , ; : :: . ... -> => ? ! ~ .. ..= "
    "* / % + - << >> & ^ | < <= > >= == != && || = *= /= %= += -= <<= >>= &= ^= |="
).split()
KIND_COUNT: Final = 102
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
        self.bounds: list[int] = []
        self.values: list[object] = []
        self.trivia: list[int] = []
        self.docs: dict[int, list[str]] = {}  # by the start of the token below

    def add(self, kind: int, start: int, end: int, value: object) -> None:
        self.kinds.append(kind)
        self.bounds.append(start << OFFSET_BITS | end)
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

    def source(self) -> str:
        """The file's text, put together again."""
        return "".join([self.leading_trivia(index) + self.spelling(index) for index in range(len(self.kinds))])
