"""What needs the C compiler: the targets that write an object for Linux on x86-64, and libraries of C."""

import subprocess

import pytest

from mewc.native.building import find_compiler, object_obstacle

needs_x64 = pytest.mark.skipif(bool(object_obstacle("x64")), reason=object_obstacle("x64"))


def thoroughly(*targets):
    """Parameters that run only with --thorough."""
    return [pytest.param(target, marks=[pytest.mark.thorough, needs_x64]) for target in targets]


def run_with_c(project, target, program, library):
    """The library's source becomes `helper`, beside the program."""
    project.write({"main.mew": program, "helper.c": library})
    (project.folder / "out").mkdir(exist_ok=True)
    subprocess.run([*find_compiler(), "-shared", "-fPIC", "helper.c", "-o", "out/libhelper.so"], check=True)
    return project.mew("run", "--target", target, "-o", "out")
