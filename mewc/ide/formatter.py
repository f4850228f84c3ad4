"""Lays out a file: indentation and the spaces between tokens. Line breaks, line endings and comments are the author's.

It works on tokens, so a file that does not parse still formats.
"""

from __future__ import annotations

from typing import Final, final

from mewc.diagnostics.model import InternalError
from mewc.diagnostics.source import SourceFile
from mewc.syntax.lexer import tokenize
from mewc.syntax.parser import parse_with_tokens
from mewc.syntax.tokens import OFFSET_BITS, OFFSET_MASK, SPELLINGS, Kind, Tokens
from mewc.syntax.tree import SyntaxTree

_INDENT: Final = "    "
_MAX_INDENT: Final = 256  # Keeps the output's size in proportion to the input's.
_TRIVIA: Final = -1

_OPENERS: Final = {
    Kind.RIGHT_PAREN: Kind.LEFT_PAREN,
    Kind.RIGHT_BRACKET: Kind.LEFT_BRACKET,
    Kind.RIGHT_BRACE: Kind.LEFT_BRACE,
    Kind.TYPE_CLOSE: Kind.TYPE_OPEN,
    Kind.HOLE_CLOSE: Kind.HOLE_OPEN,
}
_OPENS: Final = frozenset(_OPENERS.values())
_HEADERS: Final = frozenset(
    [
        Kind.IF,
        Kind.WHILE,
        Kind.FOR,
        Kind.MATCH,
        Kind.NEW,
        Kind.TYPE,
        Kind.UNION,
        Kind.INTERFACE,
        Kind.TASK,
        Kind.RULE,
        Kind.HOOK,
    ]
)
_FUNCTION_STARTS: Final = frozenset([Kind.FN, Kind.PUB, Kind.INTERNAL, Kind.STATIC, Kind.ASYNC])
_OPERAND_ENDS: Final = frozenset(
    [
        *_OPENERS,
        Kind.NAME,
        Kind.HOOK,
        Kind.NUMBER,
        Kind.STRING,
        Kind.CHARACTER,
        Kind.STRING_END,
        Kind.SELF,
        Kind.TRUE,
        Kind.FALSE,
        Kind.NULL,
        Kind.QUESTION,
    ]
)
_NO_SPACE_BEFORE: Final = frozenset(
    [
        Kind.COMMA,
        Kind.SEMICOLON,
        Kind.COLON,
        Kind.DOUBLE_COLON,
        Kind.QUESTION,
        Kind.RIGHT_PAREN,
        Kind.RIGHT_BRACKET,
        Kind.TYPE_OPEN,
        Kind.TYPE_CLOSE,
        Kind.RANGE,
        Kind.RANGE_INCLUSIVE,
        Kind.HOLE_OPEN,
        Kind.HOLE_CLOSE,
        Kind.STRING_TEXT,
        Kind.STRING_END,
    ]
)
_NO_SPACE_AFTER: Final = frozenset(
    [
        Kind.DOT,
        Kind.DOUBLE_COLON,
        Kind.ELLIPSIS,
        Kind.LEFT_PAREN,
        Kind.LEFT_BRACKET,
        Kind.TYPE_OPEN,
        Kind.RANGE,
        Kind.RANGE_INCLUSIVE,
        Kind.HOLE_OPEN,
        Kind.BANG,
        Kind.TILDE,
    ]
)
_NEVER_CONTINUES: Final = frozenset([Kind.END, Kind.LET, Kind.RETURN, Kind.WHILE, Kind.LOOP, Kind.BREAK, Kind.CONTINUE])
_POSTFIXES: Final = frozenset([Kind.DOT, Kind.LEFT_PAREN, Kind.LEFT_BRACKET])
_ANGLES: Final = frozenset([Kind.LESS, Kind.GREATER])
_JOINABLE: Final = frozenset([*SPELLINGS[Kind.LEFT_PAREN :], "{{"]) - {">>"}


@final
class _Level:
    """What is known inside one pair of brackets. An item is a statement, member, arm, argument or element."""

    def __init__(self, opener: int, indent: int) -> None:
        self.opener = opener
        self.indent = indent  # of the closing bracket
        self.keyword = Kind.END  # that the braces belong to
        self.is_attribute = False
        self.item_kind = Kind.END  # of the item's first token, or END between items
        self.item_indent = 0
        self.headers: list[tuple[int, int]] = []  # each keyword that waits for its `{`, and the indent of its line
        self.in_lambda_parameters = False
        self.closing_indent = -1  # of the last `}` inside, if that began its line


def format_text(text: str) -> str:
    file = SourceFile(1, "", text, b"")
    lexed = SyntaxTree(file)
    before = _spellings(tokenize(lexed))
    formatted = _Formatter(lexed, *parse_with_tokens(file)).run()
    if formatted != text and _spellings(tokenize(SyntaxTree(SourceFile(1, "", formatted, b"")))) != before:
        raise InternalError("formatting would have changed the tokens of this file")
    return formatted


def _pieces(tokens: Tokens) -> list[tuple[int, int, int]]:
    """The start, end and kind of all tokens and trivia, in order."""
    kinds = [*tokens.kinds, *[_TRIVIA] * len(tokens.trivia)]
    pieces = [
        (bounds >> OFFSET_BITS, bounds & OFFSET_MASK, kind)
        for bounds, kind in zip([*tokens.bounds, *tokens.trivia], kinds, strict=True)
        if kind != Kind.JOINED and kind != Kind.END
    ]
    return sorted(pieces, key=lambda piece: piece[0])


def _spellings(tokens: Tokens) -> list[str]:
    text = tokens.text
    return [
        "\n".join(line.strip() for line in text[start:end].rstrip().split("\n")) if kind == _TRIVIA else text[start:end]
        for start, end, kind in _pieces(tokens)
    ]


def _width(text: str) -> int:
    return len(text.expandtabs(len(_INDENT)))


def _last_line(output: list[str]) -> str:
    first = next((index for index in reversed(range(len(output))) if "\n" in output[index]), 0)
    return "".join(output[first:]).rpartition("\n")[2]


def _shifted(comment: str, columns: int) -> str:
    """Moves each line after the first sideways, as far as its margin allows."""
    first, *later = comment.split("\n")
    columns = min(columns, _MAX_INDENT * len(_INDENT))
    for index, line in enumerate(later):
        if columns and line.strip():
            words = line.lstrip(" \t")
            later[index] = " " * (_width(line.removesuffix(words)) + columns) + words
    return "\n".join([first, *later])


@final
class _Formatter:
    def __init__(self, lexed: SyntaxTree, parsed: SyntaxTree, tokens: Tokens) -> None:
        self.lexed = lexed
        self.parsed = parsed
        self.text = tokens.text
        self.pieces = _pieces(tokens)
        self.levels = [_Level(Kind.END, -1)]
        self.open_counts = dict.fromkeys(_OPENS, 0)
        self.line_indent = 0
        self.is_first_on_line = True
        self.previous = Kind.END
        self.after_operand = False
        self.after_block = False
        self.after_prefix = False  # a sign, or the `|` that opens a lambda

    def run(self) -> str:
        output: list[str] = []
        upcoming = self.upcoming_kinds()
        offset = 0
        after_trivia = False
        for position, (start, end, kind) in enumerate(self.pieces):
            if start == end:
                self.take(kind)
                continue
            gap = self.text[offset:start]
            if self.after_block and kind != _TRIVIA and not self.goes_on_after_brace(kind):
                self.end_item()
            self.is_first_on_line = not output or "\n" in gap
            if self.is_first_on_line:
                if output:
                    output += ["\r\n" if line.endswith("\r") else "\n" for line in gap.split("\n")[:-1][:2]]
                self.line_indent = self.indent_for(upcoming[position], kind == _TRIVIA)
                output.append(_INDENT * min(self.line_indent, _MAX_INDENT))
            elif self.lexed.garbled and self.lexed.is_garbled(self.lexed.file.span(start, end)):
                output.append(gap)  # What looks like tokens here may be the inside of a string.
            elif kind == _TRIVIA or after_trivia:
                is_snug = self.previous in (Kind.LEFT_PAREN, Kind.LEFT_BRACKET, Kind.HOLE_OPEN) and not after_trivia
                is_snug = (is_snug and self.text.startswith("/*", start)) or kind in _NO_SPACE_BEFORE
                output.append("" if is_snug else " ")
            elif (kind in _ANGLES or self.previous in _ANGLES) and self.parsed.is_garbled(
                self.parsed.file.span(start, end)
            ):
                output.append(gap and " ")  # The parser could not tell a bracket from an operator.
            elif self.wants_space(kind) or self.would_join(output[-1], kind, start, gap):
                output.append(" ")
            after_trivia = kind == _TRIVIA
            spelling = self.text[start:end]
            if not after_trivia:
                self.take(kind)
            elif len(spelling) > 1:
                spelling = spelling.rstrip(" \t\r\n")
                if "\n" in spelling and spelling.endswith("*/"):
                    before = self.text[self.text.rfind("\n", 0, start) + 1 : start]
                    spelling = _shifted(spelling, _width(_last_line(output)) - _width(before))
            output.append(spelling)
            offset = end
        if not output:
            return ""
        last_break = self.text.rfind("\n")
        is_crlf = self.text[last_break - 1 : last_break] == "\r" and last_break > 0
        return "".join(output) + ("\r\n" if is_crlf else "\n")

    def upcoming_kinds(self) -> list[int]:
        """For each piece, its kind, or for a comment that of the next token."""
        kinds = [kind for _, _, kind in self.pieces] + [Kind.END]
        for position in reversed(range(len(self.pieces))):
            if kinds[position] == _TRIVIA:
                kinds[position] = kinds[position + 1]
        return kinds

    def goes_on_after_brace(self, kind: int) -> bool:
        if self.levels[-1].keyword == Kind.MATCH and kind in (Kind.DOT, Kind.MINUS):
            return False
        if kind == Kind.LEFT_BRACE or self.in_task_header():
            return bool(self.levels[-1].headers)
        return kind >= Kind.STAR or kind in (Kind.ELSE, Kind.DOT, Kind.AS, Kind.IS, Kind.QUESTION)

    def end_item(self) -> None:
        level = self.levels[-1]
        level.item_kind = Kind.END
        level.headers.clear()
        self.after_operand = False

    def indent_for(self, kind: int, is_comment: bool) -> int:
        level = self.levels[-1]
        inside = level.indent + 1
        if kind in _OPENERS:
            closed = self.level_closed_by(kind)
            return inside if is_comment or closed is None else closed.indent
        is_finished = self.after_block and not self.goes_on_after_brace(kind)
        if level.item_kind == Kind.END or is_finished or kind in _NEVER_CONTINUES:
            return inside
        if kind == Kind.ELSE and level.closing_indent >= 0:
            return level.closing_indent
        if kind == Kind.LEFT_BRACE or (kind == Kind.ELSE and level.item_kind == Kind.IF):
            return max(inside, level.headers[-1][1] if level.headers else level.item_indent)
        return max(inside, level.item_indent + 1)

    def level_closed_by(self, kind: int) -> _Level | None:
        """In broken code a `}` also closes what is open inside it, but no other bracket reaches past a `{`."""
        opener = _OPENERS[kind]
        if kind != Kind.RIGHT_BRACE and kind != Kind.HOLE_CLOSE:
            return self.levels[-1] if self.levels[-1].opener == opener else None
        if not self.open_counts[opener]:
            return None
        return next(level for level in reversed(self.levels) if level.opener == opener)

    def wants_space(self, kind: int) -> bool:
        if kind == Kind.COLON and self.in_task_header():
            return True
        if kind in _NO_SPACE_BEFORE or self.previous in _NO_SPACE_AFTER or self.after_prefix:
            return False
        if kind == Kind.PIPE and self.levels[-1].in_lambda_parameters:
            return False
        if kind in _POSTFIXES:
            return not self.after_operand and not (kind == Kind.LEFT_PAREN and self.previous == Kind.FN)
        return True

    def in_task_header(self) -> bool:
        return any([keyword == Kind.TASK or keyword == Kind.RULE for keyword, _ in self.levels[-1].headers])

    def would_join(self, spelling: str, kind: int, start: int, gap: str) -> bool:
        could_be_fraction = self.previous == Kind.DOT and kind == Kind.NUMBER
        return could_be_fraction or (gap != "" and spelling + self.text[start] in _JOINABLE)

    def take(self, kind: int) -> None:
        level = self.levels[-1]
        starts_item = level.item_kind == Kind.END
        if starts_item:
            level.item_kind = kind
            level.item_indent = self.line_indent
        was_operand = self.after_operand
        self.after_operand = kind in _OPERAND_ENDS
        self.after_prefix = not was_operand and kind in (Kind.MINUS, Kind.PLUS)
        self.after_block = False
        self.previous = kind
        if kind in _OPENS:
            self.open(kind, starts_item)
        elif kind in _OPENERS:
            self.close(kind)
        elif kind == Kind.PIPE and (level.in_lambda_parameters or not was_operand):
            self.after_prefix = level.in_lambda_parameters = not level.in_lambda_parameters
        elif kind == Kind.SEMICOLON:
            while self.levels[-1].opener not in (Kind.LEFT_BRACE, Kind.HOLE_OPEN, Kind.END):
                self.pop()
            self.levels[-1].in_lambda_parameters = False
            self.end_item()
        elif kind == Kind.COMMA and not level.in_lambda_parameters and not self.in_task_header():
            self.end_item()
        elif kind == Kind.FAT_ARROW:
            level.headers.clear()  # A guard's `if` has no braces.
        elif kind in _HEADERS or (kind == Kind.FN and level.item_kind in _FUNCTION_STARTS and not level.headers):
            level.headers.append((kind, self.line_indent))

    def open(self, kind: int, starts_item: bool) -> None:
        outer = self.levels[-1]
        level = _Level(kind, self.line_indent)
        level.is_attribute = kind == Kind.LEFT_BRACKET and starts_item
        if kind == Kind.LEFT_BRACE and outer.headers:
            level.keyword, level.indent = outer.headers.pop()
        self.levels.append(level)
        self.open_counts[kind] += 1

    def close(self, kind: int) -> None:
        closed = self.level_closed_by(kind)
        if closed is None:
            return
        while self.pop() is not closed:
            pass
        self.levels[-1].closing_indent = closed.indent if self.is_first_on_line else -1
        self.line_indent = min(self.line_indent, closed.indent)
        self.after_block = kind == Kind.RIGHT_BRACE and closed.keyword != Kind.NEW
        if closed.is_attribute:
            self.end_item()

    def pop(self) -> _Level:
        level = self.levels.pop()
        self.open_counts[level.opener] -= 1
        return level
