"""docs/passes.md shows every pass, and each of its examples is what the compiler prints."""

import re

import pytest

import mewc
from harness.projects import ROOT
from mewc.mir.dotnet.table import DOTNET_PASSES
from mewc.mir.manager import LOWER
from mewc.mir.passes.table import PASS_NAMES

STEPS = [LOWER, *PASS_NAMES, *DOTNET_PASSES]
GUIDE = (ROOT / "docs/passes.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"^```mew\n(.*?)^```\n\n```diff (\S+)\n(.*?)^```$", GUIDE, re.MULTILINE | re.DOTALL)


def shows(dump, excerpt):
    """Whether it has these lines in this order. A line of the excerpt may leave out its comment."""
    lines = iter(" ".join(line.split()) for line in dump.split("\n"))
    wanted = [" ".join(line[1:].split()) for line in excerpt]
    return all(any(want in (line, line.split(" //")[0]) for line in lines) for want in wanted)


def test_every_pass_has_an_example():
    assert [name for _, name, _ in EXAMPLES] == ["ssa", *STEPS[1:]]


@pytest.mark.parametrize(("source", "name", "diff"), EXAMPLES, ids=[name for _, name, _ in EXAMPLES])
def test_example(project, source, name, diff):
    project.write(source)
    earlier = LOWER if name == "ssa" else STEPS[STEPS.index(name) - 1]
    before = mewc.emit("mir", function="example", after=earlier)
    after = mewc.emit("mir", function="example", after=LOWER if name == "ssa" else name, ssa=name == "ssa")
    old = [line for line in diff.splitlines() if line[0] != "+"]
    new = [line for line in diff.splitlines() if line[0] != "-"]
    assert shows(before, old) and not shows(before, new), before
    assert shows(after, new) and not shows(after, old), after
