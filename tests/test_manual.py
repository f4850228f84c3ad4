"""Runs the examples of the language manual, and holds the library reference to the doc comments."""

import os
import re

import pytest

import library_reference
from harness.cases import Headers
from harness.projects import ROOT
from harness.routes import ROUTES

PAGES = [*sorted((ROOT / "docs").glob("language*.md")), ROOT / "docs/libraries.md", ROOT / "docs/build-files.md"]
PAGES += [ROOT / "docs/async.md", ROOT / "docs/threads.md", ROOT / "docs/tour.md"]
BLOCK = re.compile(r"^```(mew|csv|output) ?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def examples():
    """An example is some `mew` blocks, each with its path unless it is main.mew, and then an `output` block."""
    for page in PAGES:
        text, files = page.read_text(encoding="utf-8"), {}
        for block in BLOCK.finditer(text):
            kind, path, content = block.groups()
            if kind != "output":
                assert (path or "main.mew") not in files, f"an example in {page.name} shows no output"
                files[path or "main.mew"] = content
                continue
            heading = re.findall(r"^#+ (.*)", text[: block.start()], re.MULTILINE)[-1]
            for route in ("dotnet", "mir"):
                if ROUTES[route].target in Headers(files["main.mew"]).targets:
                    yield pytest.param(files, content, route, id=f"{heading}-{route}")
            files = {}
        assert not files, f"the last example in {page.name} shows no output"


@pytest.mark.parametrize(("files", "expected", "route"), list(examples()))
def test_example(files, expected, route, project):
    ended = ROUTES[route].run(project.write(files).folder / "main.mew", project.folder / "output")
    printed = ended.stdout.replace(os.linesep, "\n")  # .NET's own `WriteLine` ends a line as the system does.
    assert (printed, ended.stderr, ended.returncode) == (expected, "", 0)


def test_the_library_reference_is_current():
    written = library_reference.TARGET.read_text(encoding="utf-8")
    assert written == library_reference.reference(), "run `python tools/library_reference.py`"
