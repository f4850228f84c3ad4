"""What broken text gives: one message for each mistake, and a tree that keeps what was written."""

import pytest

from harness.stages import tree_of
from mewc.diagnostics.source import span_start


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("let x = ^1\nlet y = 2;", "expected `;` after `1`"),
        ("f(x ^y);", "expected `,` or `)`, found `y`"),
        ("let x = ^;", "expected an expression"),
        ("let x: ^= 1;", "expected a type"),
        ("match x { ^=> 1 }", "expected a pattern"),
        ("let x = 1^);", "closes nothing"),
        ("fn f() {\n}\n^}\nfn g() { }", "closes nothing"),
        ("var ^x = 1;", "`let`"),
        ("foreach (var ^x in xs) { f(x); }", "`for item in items { }`"),
        ("foreach ^x in xs { f(x); }", "`for item in items { }`"),
        ("total ^:= 1;", "`let total = value;`"),
        ("let total :^= 1;", "`let total = value;`"),
        ('println^!("{}", x);', '`println($"{value}")`'),
        ("let v = vec^![1, 2];", "`new T[] { a, b }`"),
        ("fn f(s: string^?) { }", "`Option<string>`"),
        ("let s: List<i32>^? = null;", "`Option<T>`"),
        ("let m = new Map<i32, string>^();", "`Map<i32, string>::new(...)`"),
        ("match x { 1^..=5 => 1 }", "`n if n >= 1 && n <= 5`"),
        ("match x { -9^..-2 => 1 }", "`n if n >= -9 && n < -2`"),
        ("match x { 'a'^.. => 1 }", "`n if n >= 'a'`"),
        ("def ^f(a: i32) { return a; }", "`fn`"),
        ("type P { ^x: i32, y: i32 }", "`field name: T;`"),
        ("let r = try ^{ f() };", "`try call()`"),
        ("i++^;", "`+= 1`"),
        ("f(text[1..^]);", "both its ends"),
        ("f(text[^..3]);", "both its ends"),
        ("for (^let i = 0; i < 3; i += 1) { f(i); }", "`for i in 0..n { }`"),
        ("let a = ^[1, 2];", "`new T[] { a, b }`"),
        ("let a = c ? ^1 : 2;", "`if condition"),
        ("let p = Point ^{ x: 1 };", "`new Point { ... }`"),
        ("let p = new Point^(1);", "`Point::new(...)`"),
        ("fn f()^: i32 { return 1; }", "`->`"),
        ("fn f(a^) { }", "give it a type"),
        ("fn f(^self) { }", "without declaring"),
        ("fn f() -> i32 { 1 + 2 ^}", "`return`"),
        ("let ^type = 3;", "is a keyword"),
        ("let x: i32^;", "first value"),
        ("pub ^let x = 1;", "`const"),
        ("union U { a\n^fn f() { } }", "`impl`"),
        ("match x { .a => ^return 1, }", "needs braces"),
        ("match x { .a => 1\n.b ^=> 2 }", "with `,`"),
        ("match x { _ => { 1 ^}, }", "is a statement"),
        ("match x { U^::a => 1 }", "`.case`"),
        ("let v = if a { 1 }^;", "needs an `else`"),
        ("if a ^and b { }", "`&&`"),
        ("f(x ^=> x);", "`|x| value`"),
        ('f($"^{x");\ng();', "hole is not closed"),
        ('f(^"abc);\r\ng();', "string is not closed"),
        ('f(^"abc”);', "curly quote"),
        ("// note^\rf();\r", "LF or CRLF"),
        ('f($"{x} ^\\q");', "not an escape"),
        ('f(^$"{x});\nf(y[0]);', "string is not closed"),
        ("fn f() -> ^i32\n    let x = 1;\n    return x;\n}", "`{`"),
        ("f(^“a b”);", "curly quote"),
        ("let^\u00a0a =\u00a01;", "non-breaking space"),
        ("let a^\u200b = 1;", "zero width space"),
        ('f("^\\uD800");', "surrogate"),
        ('f("^\\u{110000}");', "10FFFF"),
        ("f(^1.5i32);", "cannot be `i32`"),
        ("f(^" + "9" * 1001 + ");", "1000 digits"),
        ("fn f() { ^type T { } g(); }", "top level"),
    ],
)
def test_a_mistake_gives_one_message(marked, words):
    [error] = tree_of(marked.replace("^", "")).diagnostics
    assert words.lower() in f"{error.title} {error.hint}".lower()
    assert span_start(error.span) == marked.index("^")


def test_separate_mistakes_are_each_reported_and_damage_only_their_own_function():
    tree = tree_of("fn a() { f(1) g(); }\nfn b() { let = 1; }\nfn fine() { }\nfn c() { if x { retrun y; } }")
    assert [tree.file.position(span_start(error.span))[0] for error in tree.diagnostics] == [1, 2, 4]
    assert [function.body.is_damaged for function in tree.declarations] == [True, True, False, True]
    assert not tree.is_damaged


def test_an_unclosed_brace_is_found_by_its_indentation():
    text = "fn a() {\n    if x {\n        g();\n    h();\n}\nfn b() { }"
    tree = tree_of(text)
    [error] = tree.diagnostics
    assert span_start(error.notes[0][0]) == text.index("x {") + 2
    assert [function.name for function in tree.declarations] == ["a", "b"]


@pytest.mark.parametrize("after", ["\n}", "\n    let next = 1;\n}", ""])
@pytest.mark.parametrize(
    ("written", "kind"),
    [
        ("x.", "MemberAccess"),
        ("T<i32>::", "StaticAccess"),
        ("let s: U = .", "CaseName"),
        ("f(a, b.", "MemberAccess"),
        ("match x { .", "CasePattern"),
        ("if x.", "MemberAccess"),
    ],
)
def test_half_written_code_keeps_its_node(written, kind, after):
    before = "fn f() {\n    " + written
    node = tree_of(before + after).path_to(len(before))
    assert [(type(found).__name__, found.name) for found in node if type(found).__name__ == kind] == [(kind, "")]


def test_errors_stop_after_a_hundred():
    errors = tree_of("let x = ;\n" * 500).diagnostics
    assert [error.code for error in errors] == [1500] * 100 + [1517]


def test_a_mistake_inside_an_expression_leaves_its_block_whole():
    tree = tree_of("f(1 2);\nfn g() { let x = ; }")
    assert (len(tree.diagnostics), tree.is_damaged, tree.declarations[0].body.is_damaged) == (2, False, False)
    assert tree.statements[0].expression.is_damaged
