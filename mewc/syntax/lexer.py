"""Splits a file into tokens.

An interpolated string becomes several tokens, with ordinary ones in its holes. A `>` is always a token of its own,
which the parser joins to what follows unless it closes type arguments.
"""

from __future__ import annotations

import re
from typing import Final, final

from mypy_extensions import i64

import mewc.syntax.codes as codes
import mewc.syntax.formats as formats
from mewc.syntax.expressions import ErrorExpression, IntegerLiteral, StringLiteral
from mewc.syntax.literals import character_literal, read_escape, read_number
from mewc.syntax.report import mark_garbled, report
from mewc.syntax.task_words import STARTING_WORDS, find_tasks
from mewc.syntax.tokens import CONTEXTUAL_WORDS, KEYWORDS, KIND_COUNT, OFFSET_BITS, SPELLINGS, Kind, Tokens
from mewc.syntax.tree import Directive, DirectiveKind, SyntaxTree
from mewc.syntax.words import classify_words

_OTHER: Final = 0
_SPACE: Final = 1
_PUNCTUATION: Final = 2
_DIGIT: Final = 3
_LETTER: Final = 4

_LINE_FEED: Final = 10
_RETURN: Final = 13
_QUOTE: Final = 34
_HASH: Final = 35
_DOLLAR: Final = 36
_APOSTROPHE: Final = 39
_STAR: Final = 42
_DOT: Final = 46
_SLASH: Final = 47
_ZERO: Final = 48
_COLON: Final = 58
_BACKSLASH: Final = 92
_LEFT_BRACE: Final = 123
_RIGHT_BRACE: Final = 125
_ASCII: Final = 128
_LONGEST_KEY: Final = 9  # So many ASCII characters fit an i64.
_RECENT_WORDS: Final = 509

_DIRECTIVE: Final = r'#(\w*)[ \t]*(")?'
_CURLY_TEXT: Final = "[“”„][^“”\"\n]*[“”\"]|[‘’][^‘’'\n]*[‘’']|."
# `new(...)` calls a method, unless the parentheses hold the element type of an array.
_CALL_OF_NEW: Final = r"\s*(?:<|\((?![\s(]*fn\b|\s*\)\s*\[))"
_BEFORE_PART: Final = [Kind.NAME, Kind.RIGHT_PAREN, Kind.RIGHT_BRACKET, Kind.RIGHT_BRACE, Kind.QUESTION]


def _class_of(character: str) -> int:
    if character.isalpha() or character == "_":
        return _LETTER
    if character.isdigit():
        return _DIGIT
    if character in " \t\r\n\f\v":
        return _SPACE
    return _PUNCTUATION if character in SPELLINGS else _OTHER


def _longer_kinds() -> bytes:
    """For a kind and a character, the kind that the two make together, or 0. Row 0 is for a first character."""
    table = bytearray(KIND_COUNT * _ASCII)
    for kind in range(Kind.LEFT_PAREN, KIND_COUNT):
        spelling = SPELLINGS[kind]
        shorter = SPELLINGS.index(spelling[:-1]) if len(spelling) > 1 else 0
        if shorter != Kind.GREATER:
            table[shorter * _ASCII + ord(spelling[-1])] = kind
    return bytes(table)


_CLASSES: Final = bytes([_class_of(chr(code)) for code in range(_ASCII)])
_LONGER: Final = _longer_kinds()


@final
class _Word:
    def __init__(self, kind: int, text: str) -> None:
        self.kind = kind
        self.text = text
        self.key: i64 = 0  # Its characters, seven bits each, once it has been among the recent words.


_KEYWORD_WORDS: Final = {text: _Word(kind, text) for text, kind in (KEYWORDS | CONTEXTUAL_WORDS).items()}


@final
class _Hole:
    def __init__(self, string_start: int, start: int) -> None:
        self.string_start = string_start
        self.start = start
        self.open_braces = 0
        self.open_brackets = 0  # Round and square ones.
        self.is_lambda = False


def tokenize(tree: SyntaxTree) -> Tokens:
    """Directives and errors go to the tree."""
    return _Lexer(tree).run()


@final
class _Lexer:
    """Each reading method takes the offset where something starts and gives the offset after it."""

    def __init__(self, tree: SyntaxTree) -> None:
        self.tree = tree
        self.file = tree.file
        self.length: i64 = len(tree.file.text)
        self.text = tree.file.text + "\0\0"  # so that looking ahead needs no test for the end
        self.tokens = Tokens(tree.file.text)
        self.words = _KEYWORD_WORDS.copy()  # Equal names share one string.
        self.recent: list[_Word | None] = [None] * _RECENT_WORDS  # By key. Finding one here makes no string.
        self.unclassified: list[int] = []  # The indexes of the words that their neighbours make names or keywords.
        self.holes: list[_Hole] = []
        self.docs: dict[int, list[str]] = {}  # by the index of the token below

    def run(self) -> Tokens:
        text = self.text
        length = self.length
        tokens = self.tokens
        classes = _CLASSES
        at: i64 = self.skip_line(0) if text.startswith("#!") else 0
        while at < length:
            code: i64 = ord(text[at])
            sort: i64 = classes[code] if code < _ASCII else _OTHER
            if sort == _SPACE:
                at += 1
            elif sort == _LETTER:
                at = self.word(at)
            elif sort == _PUNCTUATION:
                at = self.punctuation(at, code)
            elif sort == _DIGIT:
                at = self.number(at)
            else:
                at = self.other(at, code)
        while self.holes:
            self.abandon_hole(length, length)
        tokens.add(Kind.END, length, length, None)
        classify_words(tokens, self.unclassified)
        if any([word in self.words for word in STARTING_WORDS]):
            find_tasks(tokens)
        for index, lines in self.docs.items():
            tokens.docs[tokens.start(index)] = lines
        return tokens

    def word(self, start: i64) -> i64:
        text = self.text
        classes = _CLASSES
        end = start
        key: i64 = 0  # Negative for a word that has none.
        while True:
            code: i64 = ord(text[end])
            if classes[code] < _DIGIT if code < _ASCII else not ("a" + text[end]).isidentifier():
                break
            if key >= 0 and code < _ASCII and end - start < _LONGEST_KEY:  # As one expression, it would be boxed.
                key = key << 7 | code
            else:
                key = -1
            end += 1
        word = self.recent[key % _RECENT_WORDS]
        if word is None or word.key != key:
            word = self.look_up(text[start:end], key)
        kind = word.kind
        if kind >= Kind.ASYNC:
            self.unclassified.append(len(self.tokens.kinds))
            self.tree.has_try = self.tree.has_try or kind == Kind.TRY
        elif kind == Kind.NEW:
            before = self.tokens.kinds[-1] if self.tokens.kinds else Kind.END
            if before == Kind.DOUBLE_COLON or before == Kind.FN or before == Kind.DOT:
                kind = Kind.NAME
            elif self.may_call_new(end):
                self.unclassified.append(len(self.tokens.kinds))
        self.tokens.add(kind, start, end, word.text)
        return end

    def look_up(self, spelling: str, key: i64) -> _Word:
        word = self.words.get(spelling)
        if word is None:
            word = self.words[spelling] = _Word(Kind.NAME, spelling)
        if key >= 0:
            word.key = key
            self.recent[key % _RECENT_WORDS] = word
        return word

    def may_call_new(self, end: int) -> bool:
        if self.text[end] == " " and self.text[end + 1].isalpha():
            return False
        return re.compile(_CALL_OF_NEW).match(self.text, end) is not None

    def punctuation(self, start: i64, first: i64) -> i64:
        text = self.text
        end = start + 1
        code: i64 = ord(text[end])
        if first == _SLASH and (code == _SLASH or code == _STAR):
            return self.line_comment(start) if code == _SLASH else self.block_comment(start)
        if first == _COLON and self.holes and (close := self.format_end(start)) >= 0:
            self.tokens.add(Kind.HOLE_CLOSE, start, close + 1, formats.read_format(self.tree, start, close))
            return self.interpolated_text(self.holes.pop().string_start, close + 1)
        kind: i64 = _LONGER[first]
        while code < _ASCII and _LONGER[kind * _ASCII + code] != 0:
            kind = _LONGER[kind * _ASCII + code]
            end += 1
            code = ord(text[end])
        if self.holes:
            hole = self.holes[-1]
            if kind == Kind.LEFT_BRACE:
                hole.open_braces += 1
            elif kind == Kind.RIGHT_BRACE:
                if hole.open_braces == 0:
                    self.holes.pop()
                    self.tokens.add(Kind.HOLE_CLOSE, start, end, None)
                    return self.interpolated_text(hole.string_start, end)
                hole.open_braces -= 1
            elif kind == Kind.LEFT_PAREN or kind == Kind.LEFT_BRACKET:
                hole.open_brackets += 1
            elif kind == Kind.RIGHT_PAREN or kind == Kind.RIGHT_BRACKET:
                hole.open_brackets -= 1
            elif kind == Kind.PIPE and hole.open_braces + hole.open_brackets == 0:
                hole.is_lambda = hole.is_lambda or self.tokens.kinds[-1] in (Kind.HOLE_OPEN, Kind.ASSIGN)
            elif kind == Kind.SEMICOLON and hole.open_braces == 0 and text[end] != "}":
                self.abandon_hole(start, start)
        self.tokens.add(kind, start, end, None)
        return end

    def format_end(self, colon: int) -> int:
        """Inside brackets a `:` follows the name of an argument or field, and in a lambda that of a parameter."""
        hole = self.holes[-1]
        if hole.open_braces > 0 or hole.open_brackets > 0 or hole.is_lambda:
            return -1
        return formats.format_end(self.text, colon)

    def number(self, start: i64) -> i64:
        text = self.text
        value = 0
        end = start
        code = ord(text[end])
        while _ZERO <= code <= _ZERO + 9 and end - start < 18:
            value = value * 10 + (code - _ZERO)
            end += 1
            code = ord(text[end])
        if ord(text[start - 1]) == _DOT and self.names_part():
            self.tokens.add(Kind.NAME, start, end, text[start:end])
            return end
        if code < _ASCII and _CLASSES[code] < _DIGIT and code != _DOT:
            self.tokens.add(Kind.NUMBER, start, end, IntegerLiteral(self.file.span(start, end), value, ""))
            return end
        literal, end = read_number(self.tree, start)
        self.tokens.add(Kind.NUMBER, start, end, literal)
        return end

    def names_part(self) -> bool:
        """The digits in `pair.0` are a member's name."""
        kinds = self.tokens.kinds
        return (
            len(kinds) > 1
            and kinds[-1] == Kind.DOT
            and (kinds[-2] in _BEFORE_PART or Kind.ASYNC <= kinds[-2] <= Kind.TRY)
        )

    def other(self, start: int, code: int) -> int:
        if code == _QUOTE or code == _APOSTROPHE:
            return self.quoted(start, code)
        if code == _DOLLAR and ord(self.text[start + 1]) == _QUOTE:
            self.tokens.add(Kind.STRING_START, start, start + 2, None)
            return self.interpolated_text(start, start + 2)
        if code == _HASH:
            return self.directive(start)
        if self.text[start].isidentifier():
            return self.word(start)
        return self.stray(start)

    def read_text(self, start: int, quote: int, has_holes: bool) -> tuple[str, int]:
        """The text up to its closing quote, a hole or the end of the line, and the offset of that."""
        text = self.text
        value = ""
        at = start
        while at < self.length:
            code = ord(text[at])
            if code == quote or code == _LINE_FEED or (code == _RETURN and ord(text[at + 1]) == _LINE_FEED):
                break
            if code == _BACKSLASH:
                character, end = read_escape(self.tree, at)
            elif not has_holes or (code != _LEFT_BRACE and code != _RIGHT_BRACE):
                at += 1
                continue
            elif ord(text[at + 1]) == code:
                character, end = text[at], at + 2
            elif code == _LEFT_BRACE:
                break
            else:
                character, end = "}", at + 1
                report(self.tree, codes.BAD_HOLE, self.file.span(at, end), "This `}` closes no hole", "Write `}}`.")
            value += text[start:at] + character
            start = at = end
        return value + text[start:at], at

    def quoted(self, start: int, quote: int) -> int:
        value, end = self.read_text(start + 1, quote, False)
        kind = Kind.STRING if quote == _QUOTE else Kind.CHARACTER
        if ord(self.text[end]) == quote:
            span = self.file.span(start, end + 1)
            literal = StringLiteral(span, value) if quote == _QUOTE else character_literal(self.tree, span, value)
            self.tokens.add(kind, start, end + 1, literal)
            return end + 1
        if self.holes and quote == _QUOTE:  # It was meant to end the string around the hole.
            self.abandon_hole(start, start + 1)
            return start + 1
        end = self.before_closers(start + 1, end)
        self.report_unclosed(start, end, quote)
        self.tokens.add(kind, start, end, ErrorExpression(self.file.span(start, end)))
        return end

    def interpolated_text(self, string_start: int, start: int) -> int:
        value, end = self.read_text(start, _QUOTE, True)
        code = ord(self.text[end])
        if code != _LEFT_BRACE and code != _QUOTE:
            end = self.before_closers(start, end)
        if end > start:
            self.tokens.add(Kind.STRING_TEXT, start, end, StringLiteral(self.file.span(start, end), value))
        if code == _LEFT_BRACE:
            self.tokens.add(Kind.HOLE_OPEN, end, end + 1, None)
            self.holes.append(_Hole(string_start, end))
        elif code == _QUOTE:
            self.tokens.add(Kind.STRING_END, end, end + 1, None)
        else:
            self.report_unclosed(string_start, end, _QUOTE)
            self.tokens.add(Kind.STRING_END, end, end, None)
            return end
        return end + 1

    def before_closers(self, start: int, line_end: int) -> int:
        """Where text that is not closed was probably meant to end."""
        return start + len(self.text[start:line_end].rstrip(" \t\r)];,"))

    def report_unclosed(self, start: int, end: int, quote: int) -> None:
        what = "string" if quote == _QUOTE else "character literal"
        hint = f"End it with `{chr(quote)}` on the same line; a line break inside it is written `\\n`."
        curly = re.search("[“”‘’]", self.text[start:end])
        if curly is not None:
            hint = f"`{curly[0]}` is a curly quote; end it with a straight `{chr(quote)}`."
        self.garble(codes.UNCLOSED_TEXT, start, end, f"This {what} is not closed", hint)

    def abandon_hole(self, start: int, end: int) -> None:
        hole = self.holes.pop()
        hint = "End it with `}`, or write `{{` for a brace."
        self.garble(codes.BAD_HOLE, hole.start, hole.start + 1, "This hole is not closed", hint)
        mark_garbled(self.tree, hole.start, end)
        self.tokens.add(Kind.HOLE_CLOSE, start, start, None)
        self.tokens.add(Kind.STRING_END, start, end, None)

    def garble(self, code: int, start: int, end: int, title: str, hint: str) -> None:
        """Reports the first mistake on a line, after which the line's tokens are guesswork."""
        span = self.file.span(start, end)
        if not self.tree.is_garbled(span):
            report(self.tree, code, span, title, hint)
        mark_garbled(self.tree, start, end)

    def trivia(self, start: int, end: int) -> int:
        self.tokens.trivia.append(start << OFFSET_BITS | end)
        return end

    def skip_line(self, start: int) -> int:
        end = self.text.find("\n", start)
        if end < 0:
            end = self.length
        while ord(self.text[end - 1]) == _RETURN:
            end -= 1
        stray = self.text.find("\r", start, end)
        if stray >= 0:  # What follows looks like a line of code, but would be taken for part of this one.
            title = "This line ends in a carriage return without a line feed"
            self.garble(
                codes.UNEXPECTED_CHARACTER, stray, stray + 1, title, "Save the file with LF or CRLF line endings."
            )
            self.tree.is_damaged = True
        return self.trivia(start, end)

    def line_comment(self, start: int) -> int:
        end = self.skip_line(start)
        if ord(self.text[start + 2]) == _SLASH and ord(self.text[start + 3]) != _SLASH:
            line = self.text[start + 3 : end].removeprefix(" ").rstrip()
            self.docs.setdefault(len(self.tokens.kinds), []).append(line)
        return end

    def block_comment(self, start: int) -> int:
        close = self.text.find("*/", start + 2)
        if close >= 0:
            return self.trivia(start, close + 2)
        self.garble(codes.UNCLOSED_COMMENT, start, start + 2, "This comment is not closed", "End it with `*/`.")
        mark_garbled(self.tree, start, self.length)
        self.tree.is_damaged = True
        return self.trivia(start, self.length)

    def directive(self, start: int) -> int:
        match = re.compile(_DIRECTIVE).match(self.text, start)
        assert match is not None
        name: str = match[1]
        if name not in ("load", "name", "reference", "version"):
            title = f"`#{name}` is not a directive"
            hint = "The directives are `#load`, `#name`, `#reference` and `#version`; a comment starts with `//`."
            self.garble(codes.BAD_DIRECTIVE, start, match.end(1), title, hint)
            return self.skip_line(start)
        if match[2] is None:
            title = f"`#{name}` needs a string"
            self.garble(codes.BAD_DIRECTIVE, start, match.end(1), title, f'Write `#{name} "..."` with straight quotes.')
        else:
            errors = len(self.tree.diagnostics)
            value, end = self.read_text(match.end(), _QUOTE, False)
            if ord(self.text[end]) != _QUOTE:
                self.report_unclosed(match.start(2), end, _QUOTE)
            elif len(self.tree.diagnostics) == errors:
                span = self.file.span(start, end + 1)
                value_span = self.file.span(match.start(2), end + 1)
                self.tree.directives.append(Directive(span, DirectiveKind(name), value, value_span))
                return self.trivia(start, end + 1)
        self.tree.is_damaged = True  # What it would have loaded is missing.
        return self.skip_line(start)

    def stray(self, start: int) -> int:
        from mewc.syntax.hints import CURLY_QUOTES, describe_stray

        title, hint = describe_stray(self.text[start])
        self.garble(codes.UNEXPECTED_CHARACTER, start, start + 1, title, hint)
        if self.text[start] not in CURLY_QUOTES:
            return self.trivia(start, start + 1)
        match = re.compile(_CURLY_TEXT).match(self.text, start)
        assert match is not None
        self.tokens.add(Kind.STRING, start, match.end(), ErrorExpression(self.file.span(start, match.end())))
        return match.end()
