"""The targets that write an object for Linux on x86-64."""

import pytest

from mewc.native.building import object_obstacle

needs_x64 = pytest.mark.skipif(bool(object_obstacle("x64")), reason=object_obstacle("x64"))


def thoroughly(*targets):
    """Parameters that run only with --thorough."""
    return [pytest.param(target, marks=[pytest.mark.thorough, needs_x64]) for target in targets]
