"""The file that pins a program's packages and repositories. Users commit it; docs/packages.md has its format."""

from __future__ import annotations

import json
import os
import re
from typing import Any

from mewc.driver.paths import LIBRARY_FILE, PROGRAM_FILE

FORMAT = 1
PACKAGE_NAME = r"\w+(?:[.-]\w+)*"
PACKAGE_VERSION = r"[0-9]+(?:\.[0-9]+){0,3}(?:-[0-9A-Za-z.-]+)?(?:\+[0-9A-Za-z.-]+)?"
_COMMIT = r"[0-9a-f]{40}|[0-9a-f]{64}"


class UnusableLock(Exception):
    """Its message follows the file's name."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message)
        self.hint = hint


def _damage(why: str) -> UnusableLock:
    return UnusableLock(
        f"is damaged: {why}", "Take it from version control, or delete it to choose every version anew."
    )


class Lock:
    def __init__(self) -> None:
        self.requested: dict[str, str] = {}  # The versions that `#reference` asks for, by name.
        self.packages: dict[str, dict[str, str]] = {}  # The version and hash of those, and of all that they need.
        self.commits: dict[str, str] = {}  # By URL@REVISION.

    def text(self) -> bytes:
        fields: dict[str, Any] = {"requested": self.requested, "packages": self.packages, "commits": self.commits}
        ordered = {name: dict(sorted(entries.items())) for name, entries in fields.items()}
        return json.dumps({"format": FORMAT, **ordered}, indent=2).encode() + b"\n"


def lock_path(start: str) -> str:
    """Several scripts may share a folder, so each has a lock file of its own."""
    folder, name = os.path.split(start)
    return os.path.join(folder, "mew.lock" if name in (PROGRAM_FILE, LIBRARY_FILE) else f"{name}.lock")


def read_lock(data: bytes) -> Lock:
    try:
        stored = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise _damage("it has a merge conflict" if b"<<<<<<<" in data else f"it is not JSON ({error})") from None
    version = stored.get("format") if isinstance(stored, dict) else None
    if type(version) is not int or version < 1:
        raise _damage("it has no `format`")
    if version > FORMAT:
        message = f"has format {version}, and this mew reads only up to format {FORMAT}"
        raise UnusableLock(message, "A later mew wrote it. Upgrade mew.")
    lock = Lock()
    lock.requested = _table(stored, "requested", PACKAGE_NAME, PACKAGE_VERSION)
    lock.packages = _table(stored, "packages", PACKAGE_NAME, {"version": PACKAGE_VERSION, "sha512": r"\S+"})
    lock.commits = _table(stored, "commits", ".+", _COMMIT)
    if unpinned := {name.lower() for name in lock.requested} - {name.lower() for name in lock.packages}:
        raise _damage(f"`packages` lacks `{min(unpinned)}`")
    return lock


def _table(stored: dict[str, Any], field: str, key_shape: str, shape: str | dict[str, str]) -> dict[str, Any]:
    table = stored.get(field)
    if not isinstance(table, dict):
        raise _damage(f"it has no `{field}`")
    for key, value in table.items():
        if not (_fits(key, key_shape) and _fits(value, shape)):
            raise _damage(f"the entry `{key}` in `{field}` is not valid")
    return table


def _fits(value: object, shape: str | dict[str, str]) -> bool:
    if isinstance(shape, str):
        return isinstance(value, str) and re.fullmatch(shape, value) is not None
    return isinstance(value, dict) and all(_fits(value.get(field), part) for field, part in shape.items())
