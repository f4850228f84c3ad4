"""`import mewc`, and the rendering of diagnostics."""

import gc
import os
import pickle
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import mewc
from harness.projects import ROOT
from mewc.diagnostics.model import Diagnostic
from mewc.diagnostics.rendering import render
from mewc.diagnostics.source import SourceMap
from mewc.driver.stack import on_large_stack


def test_the_manuals_examples(project):
    manual = (ROOT / "docs/python-api.md").read_text(encoding="utf-8")
    examples = re.findall(r"(?ms)^```python\n(.*?)^```", manual)
    assert examples
    exec("\n".join(examples), {})
    assert gc.isenabled()


def test_calls_from_many_threads_leave_the_size_of_new_stacks_as_it_was():
    threading.stack_size(0)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(on_large_stack, [int] * 200))
    finally:
        sys.setswitchinterval(interval)
    assert threading.stack_size() == 0


def test_errors_are_data(project):
    project.write("let n = 1;\nn = 2;")
    with pytest.raises(mewc.MewError) as raised:
        mewc.run()
    [problem] = raised.value.problems
    assert (problem.code, problem.is_error, problem.path, problem.line) == (2025, True, project.folder / "main.mew", 2)
    assert [note.line for note in problem.notes] == [1]
    assert project.mew("check").stderr.startswith(str(raised.value))
    assert pickle.loads(pickle.dumps(raised.value)).problems == mewc.check()


def test_wrong_arguments(project):
    with pytest.raises(mewc.MewError, match="no such file"):
        mewc.check("gone")
    project.write("")
    with pytest.raises(ValueError, match="target must be"):
        mewc.build(target="mir")
    with pytest.raises(ValueError, match="stage must be"):
        mewc.emit("pascal")
    with pytest.raises(TypeError, match="list"):
        mewc.run(".", "one two")


def test_rendering_several_places():
    sources = SourceMap()
    main, other = sources.add("/p/main.mew", "a = b;\n" + "\n" * 9 + "c {\n}"), sources.add("/p/x/other.mew", "fn d()")
    diagnostic = Diagnostic(7, False, main.span(16, 21), "Title", "First.\nSecond.")
    diagnostic.note(other.span(3, 4), "there").note(main.span(4, 5), "here").note(0, "nowhere")
    assert render(diagnostic, sources, "/p").splitlines() == [
        "Warning [MEW0007]: Title",
        "  --> main.mew:11:1",
        "   |",
        " 1 | a = b;",
        "   |     - here",
        "   :",
        "11 | c {",
        "   | ^^^",
        f"  --> x{os.sep}other.mew:1:4",
        "   |",
        " 1 | fn d()",
        "   |    - there",
        "   = note: nowhere",
        "   = hint: First.",
        "           Second.",
    ]


def test_rendering_cuts_long_lines_and_disarms_control_characters():
    sources = SourceMap()
    file = sources.add("/main.mew", "a" * 5000 + "\x1b[2J" + "b" * 5000)
    *_, shown, marks = render(Diagnostic(1, True, file.span(5004, 5006), "Title", ""), sources, "/").splitlines()
    assert len(shown) < 160 and "\ufffd[2Jb" in shown
    assert marks.index("^^") == shown.index("b")
