"""The stages run without the cycle collector, and some of their objects are hidden from it."""

import gc
from pathlib import Path

import pytest

from mewc.cil.assembly import write_assembly
from mewc.driver.compilation import Compilation
from mewc.driver.loading import Project
from mewc.driver.options import Options
from mewc.driver.paths import starting_file
from mewc.driver.reading import Files
from mewc.hir.declarations.world import World
from mewc.mir.passes.splicer import Splicer

SAMPLES = Path(__file__).parents[2] / "samples"


def count_of(kind):
    return sum(issubclass(type(each), kind) for each in gc.get_objects())


def collect_everything():
    while gc.collect():
        pass


@pytest.mark.parametrize("sample", ["logstats", "chat"])
def test_passes_leave_no_cycles_and_a_compilation_can_be_freed(sample):
    collect_everything()
    splicers, worlds = count_of(Splicer), count_of(World)
    gc.disable()
    try:
        compilation = Compilation(Project(starting_file(str(SAMPLES / sample)), Files()), Options())
        assert compilation.check()
        assert write_assembly(compilation.lower(), compilation.library).dll
        assert (count_of(Splicer), count_of(World)) == (splicers, worlds + 1)
    finally:
        gc.enable()
    del compilation
    collect_everything()
    assert count_of(World) == worlds
