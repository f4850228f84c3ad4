"""Where the compiler's own files are, and which compiler this is."""

from __future__ import annotations

import marshal
import os
from _blake2 import blake2b  # hashlib would load OpenSSL first, which an unchanged `mew run` has no time for.

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

PACKAGE_FOLDER = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
# A wheel holds std/ and runtime/ inside the package; a checkout has them beside it.
_HOME = PACKAGE_FOLDER if os.path.isdir(os.path.join(PACKAGE_FOLDER, "std")) else os.path.dirname(PACKAGE_FOLDER)
STD_FOLDER = os.path.join(_HOME, "std")
RUNTIME_FOLDER = os.path.join(_HOME, "runtime")

_NO_EFFECT_ON_OUTPUT = {"__pycache__", "explanations", "explorer", "executor", "ide", "cli"}  # In the package.
_fingerprint = ""


def digest(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()


def file_stamps(folder: str, skipped: Container[str]) -> dict[str, tuple[int, int, int]]:
    """The size and times of each file below a folder, by relative path. No edit can keep a ctime, except on Windows."""
    stamps = {}
    places = [""]
    is_relative = os.scandir in os.supports_fd  # The system then need not follow each file's whole path.
    for place in places:
        path = os.path.join(folder, place)
        descriptor = os.open(path, os.O_RDONLY) if is_relative else -1
        try:
            for entry in os.scandir(descriptor) if is_relative else os.scandir(path):
                if entry.name in skipped:
                    continue
                if entry.is_file():
                    status = entry.stat()
                    stamps[place + entry.name] = status.st_size, status.st_mtime_ns, status.st_ctime_ns
                elif entry.is_dir():
                    places.append(place + entry.name + os.sep)
        finally:
            if is_relative:
                os.close(descriptor)
    return stamps


def compiler_fingerprint() -> str:
    """Changes whenever the compiler, `std` or a runtime does."""
    global _fingerprint
    if not _fingerprint:
        # An installer writes every file anew, so there a few of them tell as much as all.
        compiler = os.path.join(PACKAGE_FOLDER, "driver") if _HOME == PACKAGE_FOLDER else PACKAGE_FOLDER
        facts = {folder: file_stamps(folder, [".mew"]) for folder in (STD_FOLDER, RUNTIME_FOLDER)}
        facts[compiler] = file_stamps(compiler, _NO_EFFECT_ON_OUTPUT)
        _fingerprint = digest(marshal.dumps(facts, 2))  # Later formats depend on which objects are shared.
    return _fingerprint
