import os

import pytest

from mewc.ide.rewriting import rewrite


@pytest.mark.parametrize(("old", "new"), [("let a=1;", "let a = 1;\n"), ("let    a = 1;\n\n\n", "let a = 1;\n")])
def test_formatting_keeps_hard_links(project, old, new):
    project.write({"a.mew": old})
    os.link(project.folder / "a.mew", project.folder / "other")
    assert project.output("fmt") == "a.mew\n"
    assert {path.name: path.read_text() for path in project.folder.iterdir()} == {"a.mew": new, "other": new}


@pytest.mark.parametrize("links", [[], ["other"]])
@pytest.mark.parametrize("room", [4, 12])
def test_a_file_that_cannot_grow_stays_as_it_was(tmp_path, links, room):
    resource = pytest.importorskip("resource")
    path = tmp_path / "a.mew"
    path.write_bytes(b"f(1,2,3);")
    for name in links:
        os.link(path, tmp_path / name)
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(OSError, match="a.mew"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))
        try:
            rewrite(str(path), b"f(1,2,3);", b"f(1, 2, 3); // longer\n")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == dict.fromkeys(
        ["a.mew", *links], b"f(1,2,3);"
    )
