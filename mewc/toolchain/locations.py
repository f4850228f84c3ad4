"""Where the compiler's own files are, and which compiler this is."""

import os
from _blake2 import blake2b  # hashlib would load OpenSSL first, which an unchanged `mew run` has no time for.

PACKAGE_FOLDER = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
# A wheel holds std/ and runtime/ inside the package; a checkout has them beside it.
_HOME = PACKAGE_FOLDER if os.path.isdir(os.path.join(PACKAGE_FOLDER, "std")) else os.path.dirname(PACKAGE_FOLDER)
STD_FOLDER = os.path.join(_HOME, "std")
RUNTIME_FOLDER = os.path.join(_HOME, "runtime")

_NO_EFFECT_ON_OUTPUT = {"__pycache__", ".mew", "explanations", "explorer", "executor", "ide", "cli"}
_fingerprint = ""


def digest(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()


def compiler_fingerprint() -> str:
    """Changes whenever the compiler, `std` or a runtime does. No edit can keep a file's ctime, except on Windows."""
    global _fingerprint
    if not _fingerprint:
        facts = []
        folders = [PACKAGE_FOLDER] if _HOME == PACKAGE_FOLDER else [PACKAGE_FOLDER, STD_FOLDER, RUNTIME_FOLDER]
        for folder in folders:
            for entry in os.scandir(folder) if os.path.isdir(folder) else ():
                if not entry.is_dir():
                    status = entry.stat()
                    facts.append(f"{entry.path} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}")
                elif entry.name not in _NO_EFFECT_ON_OUTPUT:
                    folders.append(entry.path)
        _fingerprint = digest(os.fsencode("\n".join(sorted(facts))))
    return _fingerprint
