"""The protocol's own rules: the order of messages, what a client can take, and URIs."""

import json
import os
import re
import subprocess

import pytest
from lsprotocol import types as lsp

from mewc.ide.uris import Uris, windows_path


def test_only_what_comes_between_initialize_and_shutdown_is_served(project):
    document = {"uri": (project.folder / "main.mew").as_uri(), "languageId": "mew", "version": 1, "text": "fn f() { }"}
    project.write("")
    outline = {"method": "textDocument/documentSymbol", "params": {"textDocument": {"uri": document["uri"]}}}
    initialize = {"method": "initialize", "params": {"capabilities": {}}}
    requests = [outline, {"method": "shutdown"}, initialize, initialize, outline, {"method": "shutdown"}, outline]
    messages = [
        {"method": "textDocument/didOpen", "params": {"textDocument": document}},
        *[{"id": number, **request} for number, request in enumerate(requests)],
        {"method": "exit"},
    ]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}).encode() for message in messages]
    with project.start("lsp", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        output, _ = server.communicate(b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(b), b) for b in bodies), 120)
    answers = [json.loads(body) for body in re.split(rb"(?s)Content-Length.*?\r\n\r\n", output)[1:]]
    codes = [answer.get("error", {}).get("code") for answer in answers]
    assert codes == [-32002, -32002, None, -32600, None, None, -32600]
    assert (answers[4]["result"], server.returncode) == ([], 0)


def test_a_client_gets_nothing_that_it_has_not_asked_for(plain_editor):
    editor = plain_editor
    [problem] = editor.problems('\ufefflet a = "😀é"; let b = nope;')
    assert (problem.range.start.character, problem.range.end.character) == (29, 33)

    declarations = "\nunion U { a }\n/// Says *so*.\nfn f(u: U, n: i32) { }"
    hover = editor.ask("hover", lsp.HoverParams(**editor.type("‸f(.a, 1);" + declarations))).contents
    assert (hover.kind, hover.value) == (lsp.MarkupKind.PlainText, "fn f(u: U, n: i32)\n\nSays *so*.")

    place = editor.type("f(.‸);" + declarations)
    [signature] = editor.ask("signature_help", lsp.SignatureHelpParams(**place)).signatures
    assert [parameter.label for parameter in signature.parameters] == ["u: U", "n: i32"]
    assert (signature.documentation, signature.active_parameter) == ("Says *so*.", None)
    assert [item.kind for item in editor.ask("completion", lsp.CompletionParams(**place)).items] == [12]

    symbols = editor.ask("document_symbol", lsp.DocumentSymbolParams(place["text_document"]))
    assert [(each.name, each.container_name, each.kind) for each in symbols] == [
        ("U", None, 10),
        ("a", "U", 14),
        ("f", None, 12),
    ]

    [problem] = editor.problems("let a = 1;\na = 2;")
    assert "main.mew:1: declared here" in problem.message and not problem.related_information
    params = lsp.CodeActionParams(place["text_document"], problem.range, lsp.CodeActionContext([problem]))
    assert not editor.ask("code_action", params)
    assert editor.registered == []


@pytest.mark.parametrize(
    ("location", "path"),
    [
        ("/c:/a b/x.mew", r"C:\a b\x.mew"),
        (r"/C:\a\x.mew", r"C:\a\x.mew"),
        (r"//d:\x.mew", r"D:\x.mew"),
        ("/c:", "C:\\"),
        ("//server/share/x.mew", r"\\server\share\x.mew"),
        ("////server/share/x.mew", r"\\server\share\x.mew"),
    ],
)
def test_windows_locations(location, path):
    assert windows_path(location) == path


def test_every_spelling_of_a_file_is_one_path_and_is_given_back(tmp_path):
    file = tmp_path / "é #1%.mew"
    file.write_text("")
    usual = file.as_uri()
    spellings = [usual, usual.replace("file:///", "file://localhost/"), usual.replace("file:///", "file:/")]
    if os.name == "nt":
        drive, rest = usual[8], usual[10:]
        spellings += [f"file:///{drive.lower()}%3A{rest}", f"file:///{drive}:" + rest.replace("/", "%5C")]
    uris = Uris()
    for uri in spellings:
        assert uris.path(uri) == str(file.resolve())
        assert uris.uri(str(file.resolve())) == uri
    assert uris.uri(uris.path("untitled:Untitled-1")) == "untitled:Untitled-1"


def test_a_file_is_named_in_the_terms_of_its_folder(tmp_path):
    uris = Uris()
    spelled = tmp_path.as_uri().replace("file:///", "file://localhost/")
    assert uris.uri(os.path.join(uris.path(spelled + "/"), "a b", "c.mew")) == spelled + "/a%20b/c.mew"
