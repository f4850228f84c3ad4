"""The generated benchmark programs are what they claim to be: twins."""

import pytest

import mewc
from benchmarks import peers
from benchmarks.generator import write_program
from benchmarks.measuring import run_once
from harness.platforms import needs_posix

pytestmark = needs_posix("`wait4`, with which the benchmarks measure")


@pytest.mark.parametrize("shape", ["files", "file", "function", "union"])
def test_twins_print_the_same(project, shape):
    assert write_program(project.folder, shape, 1000) >= 1000
    built = mewc.build(verify=True, output="output")
    assert not built.warnings
    twin = peers.build_twins(project.folder, project.folder / "output")[peers.CSHARP]
    assert run_once(built.command()).output == run_once(twin).output
