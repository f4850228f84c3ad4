"""The language server, through a client. `‸` marks the cursor."""

import json
import subprocess
from pathlib import Path

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.uris import to_fs_path

DECLARATIONS = """
const LIMIT: i32 = 2 * 4;
/// Holds water.
type Tank {
    pub mut field litres: f64;
    pub field name: string = "tank";
    field secret: i32 = 0;
    pub static fn empty() -> Tank { return new Tank { litres: 0.0 }; }
    /// Adds some.
    pub fn fill(more: f64, gently: bool = true) { litres += more; }
}
union Shape { dot, box(i32, i32) }
fn draw(shape: Shape) { }
fn draw(x: i32, y: i32, rest: ...string) { }
"""


def corners(range):
    return range.start.line, range.start.character, range.end.line, range.end.character


def completions(editor, marked, name="main.mew"):
    return [item.label for item in editor.ask("completion", lsp.CompletionParams(**editor.type(marked, name))).items]


def renamed(editor, marked, new_name, name="main.mew"):
    """The text of each file that changes."""
    edit = editor.ask("rename", lsp.RenameParams(**editor.type(marked, name), new_name=new_name))
    texts = {}
    for uri, changes in edit.changes.items():
        path = Path(to_fs_path(uri))
        lines = (editor.texts.get(uri) or path.read_text()).split("\n")
        for change in reversed(changes):
            line, start, _, end = corners(change.range)
            lines[line] = lines[line][:start] + change.new_text + lines[line][end:]
        texts[path.relative_to(editor.folder).as_posix()] = "\n".join(lines)
    return texts


def test_diagnostics_follow_the_unsaved_text_and_count_past_emoji(editor):
    [problem] = editor.problems('let a = "😀\u2028"; let b = nope;\r\n')
    assert (problem.code, corners(problem.range)) == ("MEW2009", (0, 23, 0, 27))
    assert [problem.code for problem in editor.problems("fn f() -> i32 { }\nlet x = ;")] == ["MEW3000", "MEW1500"]
    assert editor.problems("let a = 1;") == []


def test_a_file_is_checked_with_the_program_that_loads_it(editor):
    editor.save({"main.mew": '#load "parts/*.mew"\nhelp();\npub fn base() { }', "parts/a.mew": "", "lone.mew": ""})
    assert editor.problems("pub fn help() { base(); }", "parts/a.mew") == []
    assert editor.problems('println("on my own");', "lone.mew") == []
    assert editor.problems('println("never saved");', "untitled:Untitled-1") == []
    main = editor.uri("main.mew")
    editor.problems("pub fn other() { }", "parts/a.mew")
    editor.until(lambda: main in editor.diagnostics and editor.diagnostics[main].diagnostics)
    editor.close_all()
    editor.until(lambda: not editor.diagnostics[main].diagnostics)


@pytest.mark.parametrize(
    ("marked", "parts"),
    [
        ('let a = "😀😀"; let ta‸nk = Tank::empty();', ["let tank: Tank"]),
        ("Tank::empty().fi‸ll(1.0);", ["fn fill(more: f64, gently: bool = true)", "Adds some."]),
        ("fn f(t: Ta‸nk) { }", ["type Tank", "Holds water."]),
        ("draw(.b‸ox(1, 2));", ["Shape::box(i32, i32)"]),
        ("let n = LIM‸IT;", ["const LIMIT: i32 = 8"]),
        ("let xs = (0..3).map(|n| n‸ as f64);", ["n: i32"]),
        ('let pair = (1, ("a", 2.5)); pair.1.‸0;', ["in (string, f32)", "field 0: string"]),
        ("let (a, mut b‸) = (1, 2.5); defer b += 1;", ["b: f32"]),
        ("fn ‸f<T: Display + Number>(a: T) { }", ["fn f<T: Display + Number>(a: T)"]),
        ("fn f<Item>(x: It‸em) { }", ["type Item"]),
        ("fn f(xs: i32[]) { xs.co‸unt; }", ["in i32[]", "field count: i32"]),
    ],
)
def test_hover(editor, marked, parts):
    shown = editor.ask("hover", lsp.HoverParams(**editor.type(marked + DECLARATIONS))).contents.value
    assert [part for part in parts if part not in shown] == []


def test_definition_leads_into_std_where_everything_still_works(editor):
    place = editor.ask("definition", lsp.DefinitionParams(**editor.type('print‸ln("a");')))
    text = Path(to_fs_path(place.uri)).read_text()
    line, start, _, end = corners(place.range)
    assert text.split("\n")[line][start - 3 : end] == "fn println"
    assert editor.problems(text, place.uri) == []
    assert editor.ask("definition", lsp.DefinitionParams(**editor.type("let a = ‸1;"))) is None


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("fn f(t: Tank) {\n    t.‸\n}", {"litres", "name", "fill"}),
        ("fn f() { let t = Tank::empty(); t.‸ }", {"litres", "name", "fill"}),
        ("let t = Tank::empty(); let u = t; draw(u.‸\n", {"litres", "name", "fill"}),
        ("fn f(t: Tank) {\n    t.‸\n    draw(.dot);\n}", {"litres", "name", "fill"}),
        ("fn f(t: Tank) {\n    if t.li‸\n}", {"litres", "name", "fill"}),
        ('fn f(t: Tank) { println($"😀{t.‸}"); }', {"litres", "name", "fill"}),
        ("fn f(ts: Tank[]) { ts.map(|t| t.‸); }", {"litres", "name", "fill"}),
        ("fn f(ts: Tank[]) { ts.for_each(|t| { t.li‸ }); }", {"litres", "name", "fill"}),
        ("fn f(t: Tank) { unknown(1, t.‸); }", {"litres", "name", "fill"}),
        ("interface I { type Item; }\nfn f<S: I>(x: S::‸) { }", {"Item"}),
        ("fn f() { Tank::‸ }", {"empty"}),
        ("fn f() { let s = Shape::‸ }", {"dot", "box"}),
        ("fn f() { let s: Shape = .‸ }", {"dot", "box"}),
        ("fn f() { draw(.‸); }", {"dot", "box"}),
        ("fn f() {\n    draw(.‸)\n}", {"dot", "box"}),
        ("let o: Option<Shape> = .some(.‸)\n", {"dot", "box"}),
        ("fn f() -> Option<Shape> {\n    return .some(.‸)\n}", {"dot", "box"}),
        ("fn f(n: i32) -> Option<Shape> { return match n {\n0 => .some(.‸)\n_ => .none,\n}; }", {"dot", "box"}),
        ("fn f(ts: Tank[]) {\n    ts.map(|t| t.‸)\n    draw(.dot);\n}", {"litres", "name", "fill"}),
        ("fn f(s: Shape) -> bool { return s == .d‸; }", {"dot", "box"}),
        ("fn f() -> Option<Shape> { return .some(.‸ }", {"dot", "box"}),
        ("fn f(s: Shape) {\n    match s {\n        .dot => { }\n        .‸\n    }\n}", {"dot", "box"}),
        ("fn f() { let t = new Tank { litres: 1.0, ‸ }; }", {"name"}),
        ("fn f(t: Tank) { defer t.‸ }", {"litres", "name", "fill"}),
        ("fn f(t: Tank) { defer { t.‸ } }", {"litres", "name", "fill"}),
        ("fn f() { let t = try Tank::empty(); t.unwrap().‸ }", {"litres", "name", "fill"}),
        ("fn f(t: Tank) { (t, 1).‸ }", {"0", "1"}),
        ("fn f(t: Option<Tank>) { let .some(u) = t else { return; }; u.‸ }", {"litres", "name", "fill"}),
        ("fn f(ts: Tank[]) { for (i, t) in ts[1..3].enumerate() { t.‸ } }", {"litres", "name", "fill"}),
        ('fn f(t: Tank) { println($"{t.‸:>5}"); }', {"litres", "name", "fill"}),
        ('fn f(ts: Tank[]) { println($"{ts.map(|t: Tank| t.‸)}"); }', {"litres", "name", "fill"}),
        ('fn f(n: i32) { println($"{n:08‸}"); }', set()),
        ('fn f(n: i32) { println($"{n:x‸}"); }', set()),
        ("fn f() { let (a, ‸) = (1, 2); }", set()),
        ("fn two(s: Shape, n: i32) { two(.‸); }", {"dot", "box"}),
        ("fn f(t: Tank) { // t.‸\n}", set()),
        ('fn f(t: Tank) { println("t.‸"); }', set()),
    ],
)
def test_completion_offers_exactly(editor, marked, expected):
    assert set(completions(editor, marked + DECLARATIONS)) == expected


@pytest.mark.parametrize(
    ("marked", "offered", "withheld"),
    [
        (
            "let top = 1;\nfn f(a: i32) { let b = 1; { let gone = 2; } ‸ let later = 3; }",
            "a b draw Tank println return",
            "top gone later",
        ),
        ("fn f() { for item in 0..3 { let own = it‸ } }", "item LIMIT", "own"),
        ("let top = 1;\n‸\n", "top draw", "more"),
        ("fn f(s: Shape) { match s { .box(w, h) => draw(‸), _ => { } } }", "w h s", ""),
        ("impl Tank { fn g() { ‸ } }", "secret fill empty self", ""),
        ("fn f<T>(a: T‸) { }", "T Tank i32 Option", "draw return"),
        ("fn f<T: Display + ‸>(a: T) { }", "Comparable Number", "draw return"),
        ("fn f(xs: i32[]) { xs.‸ }", "count map fold", "draw"),
        ('fn f() { "a".‸ }', "split trim", "join"),
        ("use std.‸", "collections math", "println"),
        ("fn f() { std.math.‸ }", "sqrt PI", "println"),
        ("fn f(a: std.collections.‸) { }", "List Map", ""),
    ],
)
def test_completion_follows_scope(editor, marked, offered, withheld):
    labels = set(completions(editor, marked + DECLARATIONS))
    assert (set(offered.split()) - labels, set(withheld.split()) & labels) == (set(), set())


def test_completion_in_a_block_that_is_still_open(editor):
    assert {"a", "b"} <= set(completions(editor, "fn f(a: i32) {\n    let b = 1;\n    ‸"))


@pytest.mark.parametrize(
    ("marked", "parameter", "count"),
    [
        ("fn f(t: Tank) { t.fill(‸); }", "more: f64", 1),
        ("fn f(t: Tank) {\n    t.fill(1.0, ‸\n}", "gently: bool = true", 1),
        ("fn f(t: Tank) { t.fill(gently: ‸); }", "gently: bool = true", 1),
        ("fn f() { draw(f2(1, 2), ‸); }", "y: i32", 2),
        ('fn f() { draw(1, 2, "a", "b"‸); }', "rest: ...string", 2),
        ("fn f() { draw(.box(1, ‸)); }", "i32", 1),
        ("fn f(g: fn(char)) { g(‸ }", "char", 1),
        ("fn f() {\n    let s = Shape::box(1, ‸\n}", "i32", 1),
        ("fn f() {\n    let s: Shape = .box(1, ‸)\n}", "i32", 1),
    ],
)
def test_signature_help(editor, marked, parameter, count):
    shown = editor.ask("signature_help", lsp.SignatureHelpParams(**editor.type(marked + DECLARATIONS)))
    signature = shown.signatures[shown.active_signature]
    start, end = signature.parameters[shown.active_parameter].label
    assert (signature.label[start:end], len(shown.signatures)) == (parameter, count)


def test_there_is_no_signature_help_after_the_call(editor):
    assert editor.ask("signature_help", lsp.SignatureHelpParams(**editor.type('println("a")‸;'))) is None


def test_references_tell_namesakes_apart(editor):
    place = editor.type('let a‸ = 1;\n{ let a = 2; a; }\nprintln($"😀{a}");')
    for with_declaration, expected in [(True, [(0, 4), (2, 13)]), (False, [(2, 13)])]:
        found = editor.ask("references", lsp.ReferenceParams(**place, context=lsp.ReferenceContext(with_declaration)))
        assert [corners(location.range)[:2] for location in found] == expected


@pytest.mark.parametrize(
    "marked",
    [
        "type T { pub mut field ol‸d: i32; fn f() { old += self.old; } }\nlet t = new T { old: 1 }; t.old;",
        "fn f(ol‸d: i32) -> i32 { return f(old: old); }",
        "union U { old(i32), b }\nlet u = U::ol‸d(1); let v: U = .old(2); match u { .old(_) | .b => { } }",
        "union U { a(i32), b(i32) }\nmatch U::a(1) { .a(old) | .b(old) => { ol‸d; } }",
        "interface I { fn old(); }\ntype A { }\nimpl I for A { fn ol‸d() { } }\n"
        "type B { }\nimpl I for B { fn old() { } }\nfn f(i: I, b: B) { i.old(); b.old(); }",
        "interface I { field old: i32 { get; } }\ntype A { pub field ol‸d: i32; }\nimpl I for A { }\n"
        "fn f(i: I) { i.old; }",
        "type ol‸d { }\nimpl old { pub static fn make() -> old[] { return new old[] { new old { } }; } }\nold::make();",
        "fn f<ol‸d>(x: old) -> old[] { return new old[] { x }; }",
        "interface I { type ol‸d; fn f() -> old; }\ntype A { }\n"
        "impl I for A { type old = i32; fn f() -> i32 { return 1; } }\n"
        "fn g<S: I>(x: S::old, y: I<old = i32>) { }",
        "const old: i32 = 1;\nconst B: i32 = ol‸d + 1;\nlet g = || old;",
        'let (a, mut ol‸d) = (1, 2); old += 1; println($"{old:5}");',
        "fn old() { }\nlet g = ol‸d; let h: fn() = old;",
        "let .some((_, mut ol‸d)) = Option::some((1, 2)) else { return; }; defer old += 1;",
    ],
)
def test_rename_reaches_every_use(editor, marked):
    assert renamed(editor, marked, "fresh") == {"main.mew": marked.replace("‸", "").replace("old", "fresh")}


def test_rename_in_a_library_reaches_the_programs_that_use_it(editor):
    program = '#reference "local:../geo"\narea();'
    editor.save({"geo/lib.mew": "", "app/main.mew": program})
    assert renamed(editor, '#name "geo"\npub fn ar‸ea() { }', "size", "geo/lib.mew") == {
        "geo/lib.mew": '#name "geo"\npub fn size() { }',
        "app/main.mew": program.replace("area", "size"),
    }


@pytest.mark.parametrize(
    ("marked", "name", "reason"),
    [
        ("let a‸ = 1;", "while", "cannot be a name"),
        ("let t = (1, 2); t.‸0;", "first", "not declared in this project"),
        ("let a‸ = 1;", "a b", "cannot be a name"),
        ("let a‸ = 1; let b = 2;", "b", "would cause an error"),
        ("let a = 1; { let b‸ = 2; a; }", "a", "would change what"),
        ('print‸ln("a");', "say", "not declared in this project"),
        ('type T { }\nimpl Display for T { fn dis‸play() -> string { return ""; } }', "show", "standard library"),
        ("type T { fn f() { se‸lf; } }", "me", "named by the language"),
    ],
)
def test_rename_refuses_to_break_the_program(editor, marked, name, reason):
    with pytest.raises(JsonRpcException, match=reason):
        renamed(editor, marked, name)


def test_document_symbols_and_formatting_work_on_broken_text(editor):
    document = editor.type("type  A { field x: i32; fn f( }\nimpl Display for A { }\nunion U { a }")["text_document"]
    symbols = editor.ask("document_symbol", lsp.DocumentSymbolParams(document))
    assert [(symbol.name, [child.name for child in symbol.children]) for symbol in symbols] == [
        ("A", ["x", "f"]),
        ("impl Display for A", []),
        ("U", ["a"]),
    ]
    [edit] = editor.ask("formatting", lsp.DocumentFormattingParams(document, lsp.FormattingOptions(2, True)))
    assert (edit.new_text[:9], corners(edit.range)) == ("type A { ", (0, 0, 2, 13))


@pytest.mark.parametrize("last_words", [[], ["exit"]])
def test_the_server_ends_when_its_editor_is_gone(project, last_words):
    document = {"uri": (project.folder / "main.mew").as_uri(), "languageId": "mew", "version": 1, "text": "nope;"}
    messages = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"method": "textDocument/didOpen", "params": {"textDocument": document}},
        *[{"method": method} for method in last_words],
    ]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}).encode() for message in messages]
    with project.start("lsp", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        try:
            server.stdout.close()
            server.stdin.write(b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies))
            server.stdin.close()
            assert server.wait(60) == 1
        finally:
            server.kill()


def test_a_change_on_disk_is_followed_without_an_edit(editor):
    editor.save({"b.mew": 'pub fn g() -> string { return ""; }'})
    assert editor.problems('#load "b.mew"\nprintln(g());') == []
    [watch] = editor.registered
    assert {"globPattern": "**/*.mew"} in watch.register_options["watchers"]
    editor.refreshes.clear()
    editor.save({"b.mew": "pub fn g() -> i32 { return 1; }"})
    change = lsp.FileEvent(editor.uri("b.mew"), lsp.FileChangeType.Changed)
    editor.notify(editor.client.workspace_did_change_watched_files, lsp.DidChangeWatchedFilesParams([change]))
    editor.until(lambda: editor.diagnostics[editor.uri("main.mew")].diagnostics)
    assert len(editor.diagnostics[editor.uri("main.mew")].diagnostics) == 1
    assert editor.refreshes


def test_a_reference_that_is_mended_outside_the_sources_loses_its_error(editor):
    text = '#reference "project:a.mewproj"'
    assert [problem.code for problem in editor.problems(text)] == ["MEW1605"]
    editor.save({"a.mewproj": ""})
    assert editor.problems(text) == []


def test_a_glob_matches_a_file_that_is_not_saved_yet(editor):
    editor.save({"parts/a.mew": ""})
    editor.type("pub fn help() { base(); }", "parts/new.mew")
    assert editor.problems('#load "parts/*.mew"\nhelp();\npub fn base() { }') == []
    assert editor.problems("pub fn help() { base(); base(); }", "parts/new.mew") == []


def test_rename_reaches_the_folders_that_the_workspace_has_now(editor, tmp_path):
    editor.save({"geo/lib.mew": ""})
    program = tmp_path / "main.mew"
    program.write_text(f'#reference "local:{editor.folder.as_posix()}/geo"\narea();', "utf-8")
    folders = [lsp.WorkspaceFolder(tmp_path.as_uri(), "app")]
    for added, removed in [(folders, []), ([], folders)]:
        change = lsp.DidChangeWorkspaceFoldersParams(lsp.WorkspaceFoldersChangeEvent(added, removed))
        editor.notify(editor.client.workspace_did_change_workspace_folders, change)
        place = editor.type('#name "geo"\npub fn ar‸ea() { }', "geo/lib.mew")
        edit = editor.ask("rename", lsp.RenameParams(**place, new_name="size"))
        assert (program.as_uri() in edit.changes) == bool(added)


def test_a_build_file_is_understood(editor):
    first = '/// Comes first.\npub task first -> string { return "a"; }\n'
    editor.save({"build.mew": '#load "more.mew"\n' + first, "more.mew": ""})
    assert "split" in completions(editor, "task second : first { first.‸ }", "more.mew")
    assert completions(editor, "task second : first { let own = 1; ‸ }", "more.mew")[0] == "own"
    assert completions(editor, "task second : ‸ { }", "more.mew") == ["first", "second"]
    place = editor.type("setup(args: string[]) -> i32 { return 1; }\ntask second : fir‸st { }", "more.mew")
    assert editor.ask("hover", lsp.HoverParams(**place)).contents.value.endswith("task first\n```\n\nComes first.")
    outline = editor.ask("document_symbol", lsp.DocumentSymbolParams(place["text_document"]))
    assert [symbol.name for symbol in outline] == ["setup", "second"]
    assert renamed(editor, "task second : fir‸st { println(first); }", "fresh", "more.mew") == {
        "build.mew": '#load "more.mew"\n' + first.replace("task first", "task fresh"),
        "more.mew": "task second : fresh { println(fresh); }",
    }
