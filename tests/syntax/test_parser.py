"""What well-formed text parses to."""

import logging

import lark
import pytest

from harness.stages import tree_of
from harness.tokens import text_of
from mewc.syntax import expressions as ast
from mewc.syntax.parser import MAX_DEPTH, parse_with_tokens
from mewc.syntax.printer import format_tree
from mewc.syntax.tables import derive_tables, read_grammar
from mewc.syntax.tokens import KIND_COUNT, SPELLINGS, Kind


def value_of(text):
    tree = tree_of(f"let x = {text};")
    assert [error.title for error in tree.diagnostics] == []
    return tree.statements[0].value


def grouped(text):
    """The text with brackets around each operator's span."""
    characters = list(f"let x = {text};")
    pending = [value_of(text)]
    while pending:
        node = pending.pop()
        if isinstance(node, (ast.Binary, ast.Unary, ast.Cast, ast.TypeTest, ast.Assignment, ast.RangeExpression)):
            characters[node.start] = "[" + characters[node.start]
            characters[node.end - 1] += "]"
        pending += node.children()
    return "".join(characters)[8:-1]


@pytest.mark.parametrize(
    "expected",
    [
        "[[a + [b * c]] - d]",
        "[[a - b] - c]",
        "[a || [b && [c == [d < [e | [f ^ [g & [h << [i + [j * [-k]]]]]]]]]]]",
        "[[[[[[[[[[a * b] + c] >> d] & e] ^ f] | g] >= h] != i] && j] || k]",
        "[[a + b] as i64]",
        "[[d as f32] * k]",
        "[a == [[d as f32] * k]]",
        "[[[[a as i64] + b] as f64] / 2]",
        "[[[a | b] is i32] && [!c]]",
        "[[-a.b(c)?] as u8]",
        "[a = [b >>= [c + 1]]]",
        "[[a + 1]..=[b || c]]",
        "[1..5]",
        "[[n as i64] < limit]",
        "[[n as i64] < [limit >> 1]]",
        "f([a < b], [c > d])",
        "[[a < b] > c]",
        "[a < [b >> (c)]]",
        "f<A, B<C>>([a > b])",
        "[[a is List<List<i32>>] == b]",
        "[[a as List<i32>] > b]",
        "[a.List<fn(i32) -> Map<A, B>>::new() >= b]",
        "|a, b: List<i32>| [a | b]",
    ],
)
def test_operators_group_by_precedence(expected):
    assert grouped(expected.replace("[", "").replace("]", "")) == expected


@pytest.mark.parametrize(
    ("text", "value", "suffix"),
    [
        ("1_000", 1000, ""),
        ("0xFF_FFu16", 65535, "u16"),
        ("0x1f32", 0x1F32, ""),
        ("0b101", 5, ""),
        ("007", 7, ""),
        ("18446744073709551615", 2**64 - 1, ""),
        ("3f64", 3, "f64"),
        ("2.5e-3", 0.0025, ""),
        ("1e3f32", 1000.0, "f32"),
    ],
)
def test_numbers(text, value, suffix):
    literal = value_of(text)
    assert (literal.value, type(literal.value), literal.suffix) == (value, type(value), suffix)


def test_a_dot_starts_a_fraction_only_before_a_digit():
    assert value_of("3.e1()").callee.target.value == 3
    assert value_of("1_0.5_0f64").digits == "10.50"


def test_escapes():
    assert value_of(r'"\0\a\b\f\n\r\t\v\\\'\"\u00e9\u{1F600}{}"').value == "\0\a\b\f\n\r\t\v\\'\"é😀{}"
    assert [value_of(text).value for text in ["'😀'", r"'\''", "'\"'"]] == [0x1F600, 39, 34]


def test_holes_hold_any_expression():
    parts = value_of('$"{{{f(|x| { return "}"; })}}}{$"{new T { }}"\n}"').parts
    assert [type(part) for part in parts] == [ast.StringLiteral, ast.Call, ast.StringLiteral, ast.InterpolatedString]
    assert (parts[0].value, parts[2].value) == ("{", "}")


def test_new_and_out_are_names_where_they_cannot_be_keywords():
    assert value_of("new(1)[0]").target.callee.name == "new"
    assert isinstance(value_of("new (fn() -> i32)[2]"), ast.NewArray)
    arguments = value_of("f(out, out as i64, out x, out: out self.y)").arguments
    assert [type(argument) for argument in arguments] == [ast.Name, ast.Cast, ast.OutArgument, ast.NamedArgument]


def test_a_brace_after_an_array_size_is_its_initializer():
    loop = tree_of("for x in new i32[][1] { a } { }").statements[0]
    assert (loop.collection.has_values, loop.collection.size.value, loop.body.statements) == (True, 1, [])


def test_if_and_match_statements_end_at_their_brace():
    statements = tree_of("if a { } -b; match c { }; (d);").statements
    assert [type(node).__name__ for node in statements] == [
        "If",
        "ExpressionStatement",
        "MatchStatement",
        "ExpressionStatement",
    ]


def test_doc_comments_reach_past_attributes_and_line_endings():
    tree = tree_of("/// One.\r\n///   Two.\r\n[struct]\r\npub type A { }\n//// No.\nunion B {\n/// Case.\nc }")
    assert [tree.declarations[0].doc, tree.declarations[1].doc] == ["One.\n  Two.", ""]
    assert tree.declarations[1].members[0].doc == "Case."


def test_a_place_has_a_path_of_nodes():
    text = "fn größe() { return a.b + 1; }"
    tree = tree_of(text)
    path = tree.path_to(text.index(".b") + 1)
    assert [text[node.start : node.end] for node in path[-2:]] == ["a.b + 1", "a.b"]
    assert path[0] is tree and all(inner in outer.children() for outer, inner in zip(path, path[1:], strict=False))


def test_the_outline_and_the_text_print_back():
    text = '#!/bin/mew\n#load "a.mew" // note\r\nnamespace a.b;\nuse c;\nif x >= 1 { y += "é\\n"; } /* end */'
    tree = tree_of(text)
    assert text_of(parse_with_tokens(tree.file)[1]) == text
    assert format_tree(tree).splitlines() == [
        "SyntaxTree",
        '  Directive #load "a.mew"',
        "  namespace: NamespaceName a.b",
        "  use: NamespaceName c",
        "  If",
        "    condition: Binary >=",
        "      Name x",
        "      IntegerLiteral 1",
        "    then: Block",
        "      ExpressionStatement",
        "        Assignment +=",
        "          Name y",
        '          StringLiteral "é\\n"',
    ]


@pytest.mark.parametrize(
    "text",
    [
        "let x = " + " + ".join(["1"] * 5000) + ";",
        " else ".join(["if a { b(); }"] * 2001),
        "let x = " + " else ".join(["if a { 1 }"] * 2001) + " else { 2 };",
        " && ".join(["x != y + 1"] * 5000) + ";",
        "a" + ".b()" * 1000 + ";",
        "f(" + "a < b, " * 2000 + ");",
        "f(|x| { let y = " * 200 + "1" + "; })" * 200 + ";",
    ],
    ids=["sum", "else-if", "else-if value", "conditions", "calls", "comparisons", "lambdas"],
)
def test_long_chains_are_accepted(text):
    assert tree_of(text).diagnostics == []


@pytest.mark.parametrize(
    "text",
    [
        "(" * 5000,
        "-" * 5000 + "1;",
        "a = " * 5000 + "1;",
        "let x: T" + "[]" * MAX_DEPTH + " = 1;",
        "1" + "+1" * MAX_DEPTH + ";",
        "a && b == 1" + "+1" * MAX_DEPTH + ";",
        "a == b" + " as i64 + 1" * (MAX_DEPTH // 2) + ";",
        ("if a { } else " * 4000 + "{") * 3 + "}" * 3,
    ],
    ids=["parentheses", "signs", "assignments", "arrays", "sum", "inner sum", "inner casts", "nested else-if"],
)
def test_depth_is_bounded(text):
    assert [error.code for error in tree_of(text).diagnostics] == [1516]


def test_kinds_stand_in_the_order_of_their_spellings():
    assert len(SPELLINGS) == KIND_COUNT == Kind.PIPE_ASSIGN + 1
    assert all(getattr(Kind, word.upper()) == kind for kind, word in enumerate(SPELLINGS) if word[0].isalpha())


def test_the_grammar_has_only_its_documented_conflicts(caplog):
    with caplog.at_level(logging.DEBUG, lark.logger.name):
        derive_tables(read_grammar())
    assert {message for message in caplog.messages if message.startswith(" * ")} == {" * <values : >"}
