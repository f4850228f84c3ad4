""".NET's members in the editor. `‸` marks the cursor."""

import pytest
from lsprotocol import types as lsp

from csharp import compile_csharp

START = "use System;\nuse System.Collections.Generic;\nuse System.Linq;\nlet list = List<i32>::new();\n"
LIBRARY = """
    namespace Post;
    /// <summary>Holds <typeparamref name="T"/> things.</summary>
    public class Crate<T> {
        /// <summary>An empty one.</summary>
        public Crate() { }
        /// <summary>How heavy it is, or <see langword="null"/>.</summary>
        public int? Weight { get; set; }
        /// <summary>Packs one.</summary>
        public void Pack(T item) { }
        /// <summary>Packs
        /// many, as <see cref="Pack(T)"/> does.</summary>
        /// <param name="wrap">Makes each.</param>
        public void Pack<U>(U[] items, System.Func<U, T> wrap, ref (int, string) tally) { }
    }
    public class Parcel : Crate<string> { }
    public static class Labels {
        /// <summary>Writes on it.</summary>
        public static void Label<T>(this Crate<T> crate, string text) { }
    }
"""


@pytest.mark.parametrize(
    ("marked", "offered", "withheld"),
    [
        ("list.‸", "Add Count GetHashCode Where Sum map", "get_Count AsSpan Range"),
        ("new i32[2].‸", "count Length Select AsSpan", "Add"),
        ('"a".‸', "length Substring Reverse AsSpan", "Format op_Equality"),
        ("(0..3).‸", "map ToList", "AsSpan"),
        ("List<i32>::‸", "new", "Add Where"),
        ("TimeSpan::‸", "FromDays Zero", "op_Addition"),
        ('new UriBuilder { Host: "a", ‸ };', "Port", "Host Uri"),
    ],
)
def test_members_complete(editor, marked, offered, withheld):
    labels = {
        item.label for item in editor.ask("completion", lsp.CompletionParams(**editor.type(START + marked))).items
    }
    assert (set(offered.split()) - labels, set(withheld.split()) & labels) == (set(), set())


@pytest.mark.parametrize(
    ("marked", "parameter"),
    [
        ("list.Insert(0, ‸)", "item: T"),
        ("list.Select(‸)", "selector: fn(TSource) -> TResult"),
        ("Array::Resize(‸)", "ref array: T[]"),
        ('"a".PadLeft(2, ‸)', "paddingChar: Char"),
    ],
)
def test_signatures_show(editor, marked, parameter):
    shown = editor.ask("signature_help", lsp.SignatureHelpParams(**editor.type(START + marked)))
    signature = shown.signatures[shown.active_signature]
    start, end = signature.parameters[shown.active_parameter].label
    assert signature.label[start:end] == parameter


def test_documentation_comes_from_beside_the_dll(editor):
    editor.save({"Post.cs": LIBRARY})
    compile_csharp("-target:library", "-warn:0", "-doc:Post.xml", "Post.cs", cwd=editor.folder)

    def hover(marked):
        start = '#reference "dll:Post.dll"\nuse Post;\nlet parcel = Parcel::new();\nlet mut tally = (0, "");\n'
        return editor.ask("hover", lsp.HoverParams(**editor.type(start + marked))).contents.value

    assert hover("Cr‸ate<i32>::new();").endswith("Holds `T` things.")
    assert hover("Crate<i32>::n‸ew();").endswith("An empty one.")
    assert hover("parcel.Wei‸ght;").endswith("How heavy it is, or `null`.")
    assert hover('parcel.Pa‸ck("a");').endswith("Packs one.")
    assert hover('parcel.La‸bel("a");').endswith("Writes on it.")
    many = hover('parcel.Pa‸ck(new i32[1], |n| "", ref tally);')
    assert many.endswith("Packs many, as `Pack` does.\n\n- `wrap`: Makes each.")
    editor.save({"Post.xml": "<doc><members"})
    assert "Packs" not in hover('parcel.Pa‸ck("a");')
