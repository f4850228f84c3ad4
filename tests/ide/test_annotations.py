"""What the language server adds to a file: colours, inferred types and quick fixes."""

import pytest
from lsprotocol import types as lsp

EVERYTHING = lsp.Range(lsp.Position(0, 0), lsp.Position(1000, 0))


def colours(editor, text, part=None):
    document = editor.type(text)["text_document"]
    if part:
        data = editor.ask("semantic_tokens_range", lsp.SemanticTokensRangeParams(document, part)).data
    else:
        data = editor.ask("semantic_tokens_full", lsp.SemanticTokensParams(document)).data
    legend = editor.offered.semantic_tokens_provider.legend
    lines = [line.encode("utf-16-le") for line in text.split("\n")]
    found, line, column = [], 0, 0
    for down, right, length, type, bits in zip(*[iter(data)] * 5, strict=True):
        line, column = line + down, right if down else column + right
        modifiers = [name for index, name in enumerate(legend.token_modifiers) if bits >> index & 1]
        word = lines[line][2 * column : 2 * (column + length)].decode("utf-16-le")
        found.append(f"{word}={'.'.join([legend.token_types[type], *modifiers])}")
    return found


def test_everything_has_its_colour(editor):
    text = (
        "use std.math; /* a😀\r\nb */\n"
        '[struct] type P<T> { pub field x: T { get { panic($"😀{PI:.2}"); } } }\n'
        "fn f(mut n: i32) -> Option<i32> { let m = n + 1; return .some(m); }"
    )
    assert colours(editor, text) == [
        *["use=keyword", "std=namespace", "math=namespace", "/* a😀=comment", "b */=comment"],
        *["struct=decorator", "type=keyword", "P=struct.declaration", "T=typeParameter.declaration", "pub=keyword"],
        *["field=keyword", "x=property.declaration", "T=typeParameter", "get=keyword", "panic=function.defaultLibrary"],
        *['$"=string', "😀=string", "PI=variable.readonly.defaultLibrary", ":.2=string", '"=string'],
        *["fn=keyword", "f=function.declaration", "mut=keyword", "n=parameter.declaration", "i32=type.defaultLibrary"],
        *["Option=enum.defaultLibrary", "i32=type.defaultLibrary", "let=keyword", "m=variable.declaration.readonly"],
        *["n=parameter", "1=number", "return=keyword", "some=enumMember.defaultLibrary", "m=variable.readonly"],
    ]
    second_line = lsp.Range(lsp.Position(1, 0), lsp.Position(2, 0))
    assert colours(editor, "let a = 1;\na + (;\nlet b = 2;", second_line) == ["a=variable.readonly"]


def hinted(editor, text):
    hints = editor.ask("inlay_hint", lsp.InlayHintParams(editor.type(text)["text_document"], EVERYTHING))
    for hint in reversed(hints):
        text = f"{text[: hint.position.character]}«{hint.label}»{text[hint.position.character :]}"
    return text


@pytest.mark.parametrize(
    "expected",
    [
        "let a«: f32» = 0.5; let b: i64 = 1; let _ = 1; let c = nope; let d = new i32[] { }; let e«: i32» = d.count;",
        "let (a«: i32», mut b«: char») = (1, 'b'); let pair«: (char, i32)» = (b, a);",
        "fn f(n: i32) { for i«: i32» in (0..n).map(|k«: i32»| k) { let g«: fn(char) -> char» = |c: char| c; } }",
        "if let .some(line«: string») = read_line() { } type T { mut field v: i32 { set { value; } } }",
    ],
)
def test_inferred_types_are_shown(editor, expected):
    assert hinted(editor, "".join(expected.replace("»", "«").split("«")[::2])) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sqrt(2.0);", "use std.math;\n\nsqrt(2.0);"),
        (
            "namespace a;\r\nfn f(l: List<i32>) { }",
            "namespace a;\r\n\r\nuse std.collections;\r\nfn f(l: List<i32>) { }",
        ),
        ("use std.io; // files\nConsole::Beep();", "use std.io; // files\nuse System;\nConsole::Beep();"),
        ("let a = 1;\na += 1;", "let mut a = 1;\na += 1;"),
        ("let (a, b) = (1, 2); b = a;", "let (a, mut b) = (1, 2); b = a;"),
        ("for i in 0..2 { i += 1; }", "for mut i in 0..2 { i += 1; }"),
        ("fn f(a: i32) { a = 1; }", "fn f(mut a: i32) { a = 1; }"),
        ("type T { pub field n: i32; fn f() { n = 1; } }", "type T { pub mut field n: i32; fn f() { n = 1; } }"),
        ("fn main() { }\n", "fn main() { }\n\nmain();\n"),
        ("match true { true => exit() }", "match true { true => exit(), false => { } }"),
        (
            "union U { a, b(i32), c, d, e, f, g }\nfn f(u: U) {\n    match u {\n        .a => { } // first\n    }\n}",
            "union U { a, b(i32), c, d, e, f, g }\nfn f(u: U) {\n    match u {\n        .a => { } // first\n"
            + "".join(f"        .{case} => {{ }}\n" for case in ["b(_)", *"cdefg"])
            + "    }\n}",
        ),
        (
            "let n: i32 = match read_line() { };",
            'let n: i32 = match read_line() {\n    .none => panic("not written yet"),\n'
            '    .some(_) => panic("not written yet"),\n};',
        ),
    ],
)
def test_a_quick_fix_mends_the_program(editor, text, expected):
    [problem] = editor.problems(text)
    document = lsp.TextDocumentIdentifier(editor.uri("main.mew"))
    [action] = editor.ask("code_action", lsp.CodeActionParams(document, problem.range, lsp.CodeActionContext([])))
    [edit] = action.edit.changes[document.uri]
    start, end = [
        sum(len(line) + 1 for line in text.split("\n")[: place.line]) + place.character
        for place in (edit.range.start, edit.range.end)
    ]
    assert text[:start] + edit.new_text + text[end:] == expected
    assert editor.problems(expected) == []


def test_a_build_file_has_its_colours(editor):
    text = 'task a -> i32 { return 1; }\ntask b : a\n    out o = std.io.file($"{a}")\n    when a > 0\n{ }'
    found = " ".join(colours(editor, text))
    assert found.startswith("task=keyword a=") and found.count(" a=") == 4
    assert "out=keyword o=" in found and "file=function" in found and "when=keyword" in found
