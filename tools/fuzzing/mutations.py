"""Turns test programs into inputs. Token changes exercise recovery; tree changes reach the later stages."""

from __future__ import annotations

import random
import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path

from fuzzing.corpus import excerpt
from mewc.diagnostics.source import SourceMap
from mewc.syntax.declarations import Declaration
from mewc.syntax.expressions import Assignment, Binary, FloatLiteral, IntegerLiteral
from mewc.syntax.nodes import Expression, Node, Pattern, Statement, TypeSyntax
from mewc.syntax.parser import parse

_SEEDS_PER_EXCERPT = 8  # It is parsed once for them all.
_TOKEN = re.compile(r"\w+|::|->|=>|\.\.[.=]?|&&|\|\||<<=?|>>=?|[-+*/%&|^<>=!]=|\S")
_STRAY_TOKENS = (
    "defer try async await ref task rule setup when "
    "as break const continue else external field fn for if impl in interface internal is let loop match mut namespace "
    "new null pub return self static type union use while get set out _ { } ( ) [ ] < > , ; : :: . .. ... ? | => -> = "
    '$" " \' /* // \\ # [struct] [noreturn] [test] [retries(2)] é 😀 “ 0x 1e'
).split()
_TYPES = (
    "i8,i16,i32,i64,u8,u16,u32,u64,f32,f64,bool,char,string,any,void,(),T,Range,Display,@[],Option<@>,Enumerable<@>,"
    "fn() -> @,fn(@),Future<@>,Pointer,Span<@>,Nullable<@>,Task<@>,IEnumerable<@>"
).split(",") + ["(@, i32)"]
_NUMBERS = "0 1 -1 256 2147483647 -2147483648 4294967295 18446744073709551615 0.0 0.1 1e39 1u8 1i64 1u64 'a'".split()
_OPERATORS = "+ - * / % << >> & | ^ < <= > >= == != && ||".split()
_ASSIGNMENTS = "= += -= *= /= %= &= |= ^= <<= >>=".split()
# In these, @ stands for what is replaced, and % for a type.
_EXPRESSIONS = [
    "(if true { @ } else { @ })",
    '(if 1 > 2 { panic("") } else { @ })',
    "(match @ { it => it })",
    "(@, 1).0",
    "(match (@, @) { (it, _) => { defer (); it } })",
    "(if true { let (it, _) = (@, 0); it } else { return; })",
    "(try (@)).unwrap()",
    "(try @)",
    "(await @)",
    "(await (|| { await std.futures.delay(0); return @; })())",
    "(if true { await std.futures.delay(0); @ } else { @ })",
    "(@)[0..1]",
    "(@)[0..=@]",
    "(@, @)",
    "out @",
    "System.Tuple::Create(@).Item1",
    "System.Linq.Enumerable::Repeat(@, 1)",
    "(match 1 { 0 | 2 => @, n if n > 1 => exit(1), _ => @ })",
    "(if let .some(it) = Option::some(@) { it } else { @ })",
    "(|| @)()",
    "(|| { let mut it = @; let set = || { it = @; }; set(); return it; })()",
    "Option::some(@).unwrap()",
    "Option::some(@)?",
    "Option::some(@).map(|it| it).unwrap_or(@)",
    "(0..2).map(|n| @).to_array()[0]",
    "(0..2).filter(|n| n > 0).fold(@, |it, n| it)",
    "(@ as %)",
    "(@ as any as %)",
    "(@ is %)",
    "(@ == @)",
    "(@ = @)",
    "(-@)",
    "(~@)",
    '$"{@}"',
    "(@).display()",
    "new %[] { @ }[0]",
    "new %[1][0]",
    'panic("")',
    'print("")',
    "null",
    "()",
    "self",
    ".none",
    "|it| it",
]
_STATEMENTS = [
    "",
    "@ @",
    "{ @ }",
    "defer { @ }",
    "{ defer { @ } @ }",
    "let true = 1 > 2 else { @ };",
    "let (.some(it), _) = (Option::some(1), 2) else { @ return; }; @",
    "{ await std.futures.delay(0); @ await std.futures.delay(0); }",
    "{ defer await std.futures.delay(0); @ }",
    "{ let caught = try (if true { @ }); }",
    "for (index, round) in (0..2).enumerate() { @ }",
    "if false { @ }",
    "loop { @ break; }",
    "while true { @ }",
    "for round in 0..=1 { @ continue; }",
    "for round in (0..2).map(|n| n * 2) { @ }",
    "while let .some(round) = Option::some(1) { @ break; }",
    'match "" { "a" => { @ } _ => { @ } }',
    "(|| { @ })();",
    "(0..2).for_each(|round| { @ });",
    "return; @",
    "break; @",
    'panic(""); @',
]
_DECLARATIONS = [
    "",
    "@ @",
    "[struct] @",
    "[noreturn] @",
    "static @",
    "pub @",
    "mut @",
    "async @",
    '[ffi("c")] @',
    "[retries(1)] @",
]


class Source:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def tokens(self) -> list[tuple[int, int]]:
        return [match.span() for match in _TOKEN.finditer(self.text)] or [(0, 0)]

    @cached_property
    def nodes(self) -> list[Node]:
        found: list[Node] = [parse(SourceMap().add("input.mew", self.text))]
        for node in found:
            found.extend(node.children())
        return found

    def pick(self, chance: random.Random, *kinds: type[Node]) -> Node:
        return chance.choice([node for node in self.nodes if isinstance(node, kinds)] or self.nodes[:1])

    def of(self, node: Node) -> str:
        return self.text[node.start : node.end]

    def replace(self, start: int, end: int, text: str) -> str:
        return self.text[:start] + text + self.text[end:]


@lru_cache(1)
def _start(number: int) -> tuple[Path, Source]:
    path, text = excerpt(number)
    return path, Source(text)


def _change_token(source: Source, chance: random.Random) -> str:
    start, end = chance.choice(source.tokens)
    token = source.text[start:end]
    other = source.text[slice(*chance.choice(source.tokens))]
    stray = chance.choice(_STRAY_TOKENS)
    return source.replace(start, end, chance.choice(["", f"{token} {token}", other, stray, f"{stray} {token}"]))


def _swap_tokens(source: Source, chance: random.Random) -> str:
    index = chance.randrange(len(source.tokens))
    (start, middle), (later, end) = source.tokens[max(index - 1, 0)], source.tokens[index]
    return source.replace(start, end, f"{source.text[later:end]} {source.text[start:middle]}")


def _cut(source: Source, chance: random.Random) -> str:
    start = chance.randrange(len(source.text) + 1)
    return source.replace(start, chance.choice([len(source.text), start + chance.randrange(60)]), "")


def _rename(source: Source, chance: random.Random) -> str:
    """Puts a nearby word in place of another."""
    words = [span for span in source.tokens if source.text[span[0] : span[0] + 1].isalpha()] or source.tokens
    index = chance.randrange(len(words))
    other = chance.choice(words[max(index - 20, 0) : index + 20])
    return source.replace(*words[index], source.text[slice(*other)])


def _some_type(source: Source, chance: random.Random) -> str:
    own = source.pick(chance, TypeSyntax)
    spelled = source.of(own) if isinstance(own, TypeSyntax) else "i32"
    return spelled if chance.random() < 0.4 else chance.choice(_TYPES).replace("@", spelled)


def _change_type(source: Source, chance: random.Random) -> str:
    node = source.pick(chance, TypeSyntax)
    return source.replace(node.start, node.end, _some_type(source, chance))


def _change_type_everywhere(source: Source, chance: random.Random) -> str:
    old, new = chance.choice(["i32", "i32", "i64", "f64", "string", "any"]), chance.choice(_TYPES[:14])
    return re.sub(rf"\b{old}\b", new, source.text)


def _change_representation(source: Source, chance: random.Random) -> str:
    """Turns types into structs and structs into types."""
    pattern = r"(?m)^(\[struct\]\s*)?((?:pub )?type \w+(?:<.*>)? \{)"
    return re.sub(pattern, lambda found: chance.choice(["", "[struct] "]) + found[2], source.text)


def _change_number(source: Source, chance: random.Random) -> str:
    node = source.pick(chance, IntegerLiteral, FloatLiteral)
    return source.replace(node.start, node.end, chance.choice(_NUMBERS))


def _change_operator(source: Source, chance: random.Random) -> str:
    node = source.pick(chance, Binary, Assignment)
    if isinstance(node, Assignment):
        return source.replace(node.target.end, node.value.start, f" {chance.choice(_ASSIGNMENTS)} ")
    if isinstance(node, Binary):
        return source.replace(node.left.end, node.right.start, f" {chance.choice(_OPERATORS)} ")
    return source.text


def _transplant(source: Source, chance: random.Random) -> str:
    kind = chance.choice([Expression, Expression, Statement, Pattern])
    nodes = sorted([node for node in source.nodes if isinstance(node, kind)] or source.nodes, key=lambda n: n.span)
    index = chance.randrange(len(nodes))
    other = chance.choice(nodes[max(index - 15, 0) : index + 15])
    return source.replace(nodes[index].start, nodes[index].end, source.of(other))


def _wrapper(kind: type[Node], templates: list[str]) -> Callable[[Source, random.Random], str]:
    def wrap(source: Source, chance: random.Random) -> str:
        node = source.pick(chance, kind)
        text = chance.choice(templates).replace("%", _some_type(source, chance)).replace("@", source.of(node))
        return source.replace(node.start, node.end, text)

    return wrap


_WEIGHTS: dict[Callable[[Source, random.Random], str], int] = {
    _change_token: 14,
    _swap_tokens: 3,
    _cut: 4,
    _rename: 8,
    _change_type: 10,
    _change_type_everywhere: 4,
    _change_representation: 3,
    _change_number: 3,
    _change_operator: 4,
    _transplant: 12,
    _wrapper(Expression, _EXPRESSIONS): 22,
    _wrapper(Statement, _STATEMENTS): 9,
    _wrapper(Declaration, _DECLARATIONS): 4,
}


def mutate(seed: int) -> tuple[Path, str]:
    """The same seed gives the same input for as long as the corpus stays the same."""
    chance = random.Random(seed)
    path, source = _start(seed // _SEEDS_PER_EXCERPT)
    for mutation in chance.choices(list(_WEIGHTS), list(_WEIGHTS.values()), k=chance.choice([1, 1, 1, 1, 2, 2, 4])):
        source = Source(mutation(source, chance))
    return path, source.text
