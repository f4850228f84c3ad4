"""Likely fixes for syntax errors. Most such errors are habits from another language."""

from __future__ import annotations

import unicodedata
from typing import Final, final

from mewc.syntax.nodes import Expression
from mewc.syntax.stack import Stack
from mewc.syntax.tables import accepts
from mewc.syntax.tokens import SPELLINGS, Kind, Tokens, is_keyword

# For a statement or member that starts with a word from another language.
_FOREIGN_WORDS: Final = {
    word: hint
    for words, hint in [
        ("var val auto", "Declare a variable with `let` or `let mut`."),
        (
            "int float double bool string char long i32 i64 f32 f64",
            "The type comes after the name: `let name: T = value;`.",
        ),
        ("def func function fun void", "Declare a function with `fn`."),
        ("class record", "Declare a type with `type`."),
        ("struct", "Declare a struct with `[struct] type`."),
        ("enum", "Declare a set of cases with `union`."),
        ("trait protocol", "Declare an interface with `interface`."),
        ("public", "Write `pub`."),
        ("private", "A declaration without `pub` or `internal` is private."),
        ("import using include", 'Write `use name;` for a namespace, or `#load "file.mew"` for a file.'),
        ("elif elsif elseif", "Write `else if`."),
        ("switch", "Write `match`."),
        ("do", "Write `loop { }`, and leave it with `break`."),
        (
            "try throw catch",
            "Return a `Result`, or call `panic`. On .NET, `try call()` gives an exception as a `Result`.",
        ),
    ]
    for word in words.split()
}
_FOREIGN_OPERATORS: Final = {"and": "Write `&&`.", "or": "Write `||`.", "not": "Write `!`."}
_MACROS: Final = {
    "format": 'Put values in a string with `$"{value}"`.',
    "vec": "Write an array as `new T[] { a, b }`.",
    **{name: f'Write `{name}($"{{value}}")`.' for name in ["print", "println", "eprint", "eprintln", "panic"]},
}

CURLY_QUOTES: Final = "“”„‘’"
_ITEM_BOUNDARIES: Final = [Kind.SEMICOLON, Kind.LEFT_BRACE, Kind.RIGHT_BRACE, Kind.PUB]


@final
class _Place:
    """The token that did not fit, and what stands around it."""

    def __init__(self, stack: Stack, tokens: Tokens, index: int) -> None:
        self.states = stack.states()
        self.tokens = tokens
        self.index = index
        self.kind = tokens.kinds[index]
        self.before = self.kind_back(1)
        self.first = index  # where its statement or member starts
        while self.first > 0 and tokens.kinds[self.first - 1] not in _ITEM_BOUNDARIES:
            self.first -= 1
        self.after_value = _ends_with_value(stack)
        self.first_kind = tokens.kinds[self.first]

    def kind_back(self, count: int) -> int:
        return self.tokens.kinds[self.index - count] if self.index >= count else Kind.END

    def word_before(self) -> str:
        return self.tokens.spelling(self.index - 1) if self.before == Kind.NAME else ""

    def takes(self, kind: int) -> bool:
        return accepts(self.states, kind)

    def text(self, first: int, last: int) -> str:
        return self.tokens.text[self.tokens.start(first) : self.tokens.end(last)]


def _ends_with_value(stack: Stack) -> bool:
    """The parser may have finished the expression before it found that the next token does not fit."""
    return (
        isinstance(stack.slots[stack.top].value, Expression)
        or accepts(stack.states(), Kind.PLUS)
        and not accepts(stack.states(), Kind.NEW)
    )


def is_colon_assign(tokens: Tokens, index: int) -> bool:
    """Whether a token is the first half of `:=`."""
    is_pair = index >= 0 and tokens.kinds[index] == Kind.COLON and tokens.kinds[index + 1] == Kind.ASSIGN
    return is_pair and tokens.end(index) == tokens.start(index + 1)


def is_optional_mark(stack: Stack, tokens: Tokens, index: int) -> bool:
    """Whether a token that did not fit is the `?` of `T?`."""
    follows_type = index > 0 and tokens.kinds[index - 1] in (Kind.NAME, Kind.TYPE_CLOSE, Kind.RIGHT_BRACKET)
    return tokens.kinds[index] == Kind.QUESTION and follows_type and accepts(stack.states(), Kind.LEFT_BRACKET)


def hint_for(stack: Stack, tokens: Tokens, index: int) -> str:
    place = _Place(stack, tokens, index)
    if is_optional_mark(stack, tokens, index):
        is_simple = place.before == Kind.NAME and place.kind_back(2) not in (Kind.DOT, Kind.DOUBLE_COLON)
        name = place.word_before() if is_simple else "T"
        return f"A value that may be missing is an `Option<{name}>`."
    for about in (_about_habits, _about_words, _about_declarations, _about_branches):
        hint = about(place)
        if hint:
            return hint
    return _about_expressions(place)


def _about_habits(place: _Place) -> str:
    """Mistakes that make the rest of their statement misleading."""
    tokens = place.tokens
    if tokens.spelling(place.first) == "foreach":
        return "Write `for item in items { }`."
    for colon in (place.index, place.index - 1):
        if colon > 0 and is_colon_assign(tokens, colon):
            name = tokens.spelling(colon - 1) if tokens.kinds[colon - 1] == Kind.NAME else "name"
            return f"There is no `:=`. Declare a variable with `let {name} = value;`."
    if place.kind == Kind.BANG and place.before == Kind.NAME and not tokens.leading_trivia(place.index):
        if tokens.kinds[place.index + 1] in (Kind.LEFT_PAREN, Kind.LEFT_BRACKET):
            return "There are no macros. " + _MACROS.get(place.word_before(), "Leave out the `!`.")
    return ""


def _about_words(place: _Place) -> str:
    first_word = place.tokens.spelling(place.first)
    if first_word in _FOREIGN_WORDS and place.first >= place.index - 1:
        return _FOREIGN_WORDS[first_word]
    if place.word_before() == "try" and place.kind == Kind.LEFT_BRACE:
        return _FOREIGN_WORDS["try"]
    for word in (place.tokens.spelling(place.index), place.word_before()):
        if word in _FOREIGN_OPERATORS:
            return _FOREIGN_OPERATORS[word]
    if place.tokens.spelling(place.index) == "ref" and place.takes(Kind.NAME) and not place.takes(Kind.NEW):
        return "A parameter cannot be `ref`. For C, declare it `out`: C can read the variable as well as write it."
    if place.kind == Kind.SELF and place.before == Kind.LEFT_PAREN:
        return "A method has `self` without declaring it."
    wants_name = place.takes(Kind.NAME) and not place.takes(Kind.NEW)
    if (
        is_keyword(place.kind)
        and wants_name
        and place.kind_back(2) != Kind.FOR
        and not place.tokens.starts_line(place.index)
    ):
        return f"`{SPELLINGS[place.kind]}` is a keyword, so it cannot be a name."
    return ""


def _about_declarations(place: _Place) -> str:
    if place.kind == Kind.COLON and place.takes(Kind.ARROW):
        return "The result type follows `->`."
    if place.kind in (Kind.NAME, Kind.LET) and place.takes(Kind.FIELD):
        return "Declare a field as `field name: T;` and a method as `fn name() { }`."
    if place.first_kind == Kind.LET and place.kind == Kind.SEMICOLON and place.takes(Kind.ASSIGN):
        return "" if place.after_value else "A variable needs a first value."
    if place.first_kind in (Kind.FN, Kind.CONST, Kind.FIELD) and place.takes(Kind.COLON):
        return "Give it a type: `name: T`."
    if place.kind == Kind.COLON and place.kind_back(2) in (Kind.INTERFACE, Kind.TYPE):
        return "There is no inheritance. A type gets each of its interfaces with `impl I for T { }`."
    if place.kind == Kind.LET and place.before in (Kind.PUB, Kind.INTERNAL, Kind.STATIC):
        return "A value that functions can see is a constant: `const NAME: T = value;`."
    return ""


def _about_branches(place: _Place) -> str:
    kind = place.kind
    if place.before == Kind.FAT_ARROW and kind in (Kind.RETURN, Kind.BREAK, Kind.CONTINUE, Kind.LET):
        rest = " ..." if kind in (Kind.RETURN, Kind.LET) else ""
        return f"An arm with a statement needs braces: `=> {{ {SPELLINGS[kind]}{rest}; }}`."
    if place.takes(Kind.FAT_ARROW) and kind == Kind.DOUBLE_COLON:
        return "A pattern names a case without its union: `.case`."
    if place.takes(Kind.FAT_ARROW) and kind in (Kind.RANGE, Kind.RANGE_INCLUSIVE):
        return f"A pattern cannot be a range; use a guard, as in `n if {_range_test(place)}`."
    if kind == Kind.FAT_ARROW and place.takes(Kind.COMMA) and place.takes(Kind.RIGHT_BRACE):
        return "End the arm before this one with `,`."
    if (
        place.first_kind == Kind.FOR
        and place.tokens.kinds[place.first + 1] == Kind.LEFT_PAREN
        and place.index <= place.first + 3
    ):
        return "Write `for i in 0..n { }`, without parentheses."
    if place.takes(Kind.ELSE) and not place.takes(Kind.SEMICOLON):
        return "An `if` that gives a value needs an `else`."
    return ""


def _range_test(place: _Place) -> str:
    kinds = place.tokens.kinds
    index = place.index
    low = place.text(index - (2 if place.kind_back(2) == Kind.MINUS else 1), index - 1)
    last = index + (2 if kinds[index + 1] == Kind.MINUS else 1)
    if kinds[last] not in (Kind.NUMBER, Kind.CHARACTER, Kind.NAME):
        return f"n >= {low}"
    return f"n >= {low} && n {'<=' if place.kind == Kind.RANGE_INCLUSIVE else '<'} {place.text(index + 1, last)}"


def _constructed_type(place: _Place) -> str:
    """The `T` in `new T(`, or nothing."""
    if place.kind == Kind.LEFT_PAREN and place.takes(Kind.LEFT_BRACE) and not place.after_value:
        for index in range(place.index - 2, place.first - 1, -1):
            if place.tokens.kinds[index] == Kind.NEW:
                return place.text(index + 1, place.index - 1)
    return ""


def _about_expressions(place: _Place) -> str:
    kind = place.kind
    name = place.word_before()
    if place.before in (Kind.PLUS, Kind.MINUS) and place.kind_back(2) == place.before:
        return f"There is no `{SPELLINGS[place.before] * 2}`: write `{SPELLINGS[place.before]}= 1`."
    if (place.before, kind) in ((Kind.RANGE, Kind.RIGHT_BRACKET), (Kind.LEFT_BRACKET, Kind.RANGE)):
        return "A slice has both its ends, as in `text[0..n]` or `text[n..text.length()]`."
    if kind in (Kind.RANGE, Kind.RANGE_INCLUSIVE) and place.after_value:
        return "A range has two ends, and no step."
    if kind == Kind.LEFT_BRACKET and place.takes(Kind.NEW):
        return "Write an array as `new T[] { a, b }`."
    if place.before == Kind.QUESTION and not place.tokens.starts_line(place.index):
        return "Choose between two values with `if condition { a } else { b }`."
    if kind == Kind.LEFT_BRACE and name[:1].isupper() and place.after_value:
        return f"Make a value with `new {name} {{ ... }}`."
    constructed = _constructed_type(place)
    if constructed:
        return f"Call `{constructed}::new(...)`, or give its fields: `new {constructed} {{ field: value }}`."
    if kind == Kind.FAT_ARROW and place.after_value:
        return "Write a lambda as `|x| value`."
    return ""


def describe_stray(character: str) -> tuple[str, str]:
    """The title and the hint for a character that starts no token."""
    name = unicodedata.name(character, "").lower().replace("no-break", "non-breaking")
    code_point = f"U+{ord(character):04X}" + (f", {name}" if name else "")
    if character in CURLY_QUOTES:
        straight = "'" if character in "‘’" else '"'
        return f"`{character}` is a curly quote", f"Write a straight `{straight}` instead."
    if character.isspace():
        return f"Unexpected special space ({code_point})", "Replace it with an ordinary space."
    if not character.isprintable():
        return f"Unexpected invisible character ({code_point})", "Delete it."
    if character == "$":
        return "Unexpected character `$`", 'An interpolated string starts with `$"`.'
    shown = f"`{character}`" if character.isascii() else f"`{character}` ({code_point})"
    return f"Unexpected character {shown}", "Write `-` instead." if character in "–—−" else ""
