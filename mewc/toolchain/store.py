"""Folders in the user's cache that are made once, and made again if they are damaged.

A folder's seal holds the digests of its files, and their sizes and times. The files are on the disk before it is, so
while the sizes and times agree, nothing has to be read.
"""

from __future__ import annotations

import os
import sys
import time

from mewc.cache import cache_folder, load_value, read_file, save_value
from mewc.toolchain.locations import digest, file_stamps
from mewc.toolchain.locks import FolderLock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection

_SEAL = "seal"
_KEPT_ENTRIES = 8
_KEPT_SECONDS = 600  # Another process may still be reading a younger entry.


def stored_path(kind: str, key: str) -> str:
    return os.path.join(cache_folder(), kind, key)


def stored_folder(
    kind: str, key: str, fill: Callable[[str], object], unsealed: Collection[str] = (), kept: int = _KEPT_ENTRIES
) -> str:
    """The folder `kind/key`. If it is missing or damaged, `fill` is given an empty one that then takes its place.

    What has one of the `unsealed` names, at any depth, is not looked at. The newest `kept` of a kind stay.
    """
    path = stored_path(kind, key)
    if is_whole(path, unsealed):
        return path
    with FolderLock(os.path.dirname(path)):
        if not is_whole(path, unsealed):
            partial = path + ".partial"
            discard(partial)
            os.mkdir(partial)
            try:
                fill(partial)
                _seal(partial, unsealed)
                discard(path)
                os.rename(partial, path)
            finally:
                discard(partial)
            prune(os.path.dirname(path), kept)
    return path


def _digests(folder: str, names: Collection[str]) -> dict[str, str]:
    return {name: digest(read_file(os.path.join(folder, name))) for name in names}


def _seal(folder: str, unsealed: Collection[str]) -> None:
    stamps = file_stamps(folder, {_SEAL, *unsealed})
    for name in stamps:
        with open(os.path.join(folder, name), "rb+" if sys.platform == "win32" else "rb") as file:
            os.fsync(file.fileno())  # Or a crash of the machine could leave zeroes under the right size and times.
    save_value(os.path.join(folder, _SEAL), (stamps, _digests(folder, stamps)))


def is_whole(folder: str, unsealed: Collection[str] = ()) -> bool:
    seal = load_value(os.path.join(folder, _SEAL))
    if seal is None:
        return False
    sealed_stamps, digests = seal
    try:
        stamps = file_stamps(folder, {_SEAL, *unsealed})
        if stamps == sealed_stamps:
            return True
        if _digests(folder, digests) != digests:
            return False
    except OSError:
        return False
    if os.access(folder, os.W_OK):  # It was only copied or touched.
        save_value(os.path.join(folder, _SEAL), (stamps, digests))
    return True


def discard(path: str) -> None:
    """A folder leaves its place in one step."""
    import shutil

    if os.path.isdir(path):
        doomed = f"{path}.{os.urandom(4).hex()}.partial"
        os.rename(path, doomed)
        shutil.rmtree(doomed, ignore_errors=True)
    elif os.path.lexists(path):
        os.remove(path)


def prune(folder: str, kept: int, is_in_use: Callable[[str], bool] | None = None) -> None:
    """Removes all but the newest entries. Call it with the folder locked."""
    entries = sorted(os.scandir(folder), key=lambda entry: -entry.stat().st_mtime)
    for entry in entries[kept:]:
        if not (is_in_use(entry.path) if is_in_use else entry.stat().st_mtime > time.time() - _KEPT_SECONDS):
            try:
                discard(entry.path)
            except PermissionError:  # Windows keeps what another process has open.
                pass
