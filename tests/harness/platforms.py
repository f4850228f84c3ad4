"""Skips the tests of what Windows does not have."""

import sys

import pytest

IS_WINDOWS = sys.platform == "win32"
NO_NATIVE_TARGET = "--target native is not available on Windows"
TARGETS = ["dotnet", "mir"] if IS_WINDOWS else ["dotnet", "native", "mir"]
THOROUGH_TARGETS = [] if IS_WINDOWS else [pytest.param("wasm", marks=pytest.mark.thorough)]


def needs_posix(what):
    return pytest.mark.skipif(IS_WINDOWS, reason=f"Windows does not have {what}")


needs_links = needs_posix("symbolic links for every user")
