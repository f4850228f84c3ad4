"""Finds a Node that can run our WebAssembly."""

from __future__ import annotations

import os
import sys

from mewc.cache import remember
from mewc.toolchain.packages import install, package_prefix
from mewc.toolchain.processes import answer_of, on_path

OLDEST_VERSION = 22
REMEDY = "install it from https://nodejs.org and put it on PATH"
_PROGRAM = "node.exe" if sys.platform == "win32" else "node"
_IN_PACKAGE = _PROGRAM if sys.platform == "win32" else os.path.join("bin", _PROGRAM)


def installed_node() -> str:
    """The first on PATH that is new enough, or else the one in the cache, or nothing."""
    for path in on_path(_PROGRAM):
        if (_version(path) or 0) >= OLDEST_VERSION:
            return path
    return _cached() if os.path.isfile(_cached()) else ""


def find_node() -> str:
    """With none, or a damaged one in the cache, one is installed."""
    found = installed_node()
    if not found or found == _cached():
        install("nodejs", f"Node {OLDEST_VERSION} or later", REMEDY)
    return found or _cached()


def _cached() -> str:
    return os.path.join(package_prefix("nodejs"), _IN_PACKAGE)


def _version(path: str) -> int | None:
    """Remembered for a real Node. What a version manager's stand-in starts may change at any time."""
    real = os.path.realpath(path)
    with open(real, "rb") as file:
        if os.path.basename(real) != _PROGRAM or file.read(2) == b"#!":
            return _ask(path)
    status = os.stat(real)
    key = os.fsencode(f"{real}\0{status.st_size}\0{status.st_mtime_ns}\0{status.st_ctime_ns}")
    version: int | None = remember("node-version", key, lambda: _ask(path))
    return version


def _ask(path: str) -> int | None:
    major = answer_of(path, "--version").removeprefix("v").partition(".")[0]
    return int(major) if major.isdecimal() else None
