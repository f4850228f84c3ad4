"""Finds a Node that can run our WebAssembly."""

from __future__ import annotations

import os
import sys

from mewc.toolchain.locations import digest
from mewc.toolchain.packages import install, package_prefix
from mewc.toolchain.store import stored_folder

OLDEST_VERSION = 22
REMEDY = "install it from https://nodejs.org and put it on PATH"
_PROGRAM = "node.exe" if sys.platform == "win32" else "node"
_IN_PACKAGE = _PROGRAM if sys.platform == "win32" else os.path.join("bin", _PROGRAM)
_ANSWER_SECONDS = 20


def installed_node() -> str:
    """The first on PATH that is new enough, or else the one in the cache, or nothing."""
    for folder in os.get_exec_path():
        path = os.path.join(folder, _PROGRAM)
        if os.path.isabs(path) and os.path.isfile(path) and _version(path) >= OLDEST_VERSION:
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


def _version(path: str) -> int:
    """Remembered for a real Node. What a version manager's stand-in starts may change at any time."""
    real = os.path.realpath(path)
    with open(real, "rb") as file:
        if os.path.basename(real) != _PROGRAM or file.read(2) == b"#!":
            return _ask(path)

    def fill(folder: str) -> None:
        with open(os.path.join(folder, "version"), "w") as answer:
            answer.write(str(_ask(path)))

    status = os.stat(real)
    key = digest(os.fsencode(f"{real}\0{status.st_size}\0{status.st_mtime_ns}\0{status.st_ctime_ns}"))
    with open(os.path.join(stored_folder("node-versions", key, fill), "version")) as answer:
        return int(answer.read())


def _ask(path: str) -> int:
    import subprocess

    try:
        asked = subprocess.run(
            [path, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=_ANSWER_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return 0
    major = asked.stdout.removeprefix(b"v").partition(b".")[0]
    return int(major) if major.isdigit() else 0
