"""Keeps processes that share a folder from getting in each other's way. A lock dies with its process."""

import os
import sys

if sys.platform == "win32":
    import msvcrt
    import time

    from mewc.cache import cache_folder
    from mewc.toolchain.locations import digest

    def _lock(folder: str) -> int:
        """Windows locks only files, and the cache is the place for one."""
        locks = os.path.join(cache_folder(), "locks")
        os.makedirs(locks, exist_ok=True)
        name = digest(os.fsencode(os.path.normcase(os.path.realpath(folder))))
        descriptor = os.open(os.path.join(locks, name), os.O_CREAT | os.O_RDWR)
        while True:
            try:
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
                return descriptor
            except PermissionError:
                time.sleep(0.01)

else:
    import fcntl

    def _lock(folder: str) -> int:
        descriptor = os.open(folder, os.O_RDONLY)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        return descriptor


class FolderLock:
    """Makes the folder and holds it for a `with` block. The lock leaves no file in it."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._descriptor = -1

    def __enter__(self) -> None:
        os.makedirs(self._folder, exist_ok=True)
        self._descriptor = _lock(self._folder)

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)
