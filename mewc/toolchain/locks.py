"""Keeps processes that share a folder from getting in each other's way. A lock dies with its process.

Any number of processes may also `hold` a folder, to say that they use it. A child inherits that.
"""

import os
import sys

if sys.platform == "win32":
    import msvcrt
    import time

    from mewc.cache import cache_folder
    from mewc.toolchain.locations import digest

    def _stand_in(folder: str, use: str) -> str:
        """Windows locks only files, and the cache is the place for them."""
        locks = os.path.join(cache_folder(), "locks")
        os.makedirs(locks, exist_ok=True)
        return os.path.join(locks, f"{digest(os.fsencode(os.path.normcase(os.path.realpath(folder))))}.{use}")

    def _lock(folder: str) -> int:
        descriptor = os.open(_stand_in(folder, "lock"), os.O_CREAT | os.O_RDWR)
        while True:
            try:
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
                return descriptor
            except OSError:
                time.sleep(0.01)

    def hold(folder: str) -> int:
        descriptor = os.open(_stand_in(folder, "hold"), os.O_CREAT | os.O_RDONLY)
        os.set_inheritable(descriptor, True)
        return descriptor

    def is_held(folder: str) -> bool:
        try:
            os.remove(_stand_in(folder, "hold"))
        except OSError as error:
            return not isinstance(error, FileNotFoundError)
        return False

else:
    import fcntl

    def _lock(folder: str) -> int:
        descriptor = os.open(folder, os.O_RDONLY)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        return descriptor

    def hold(folder: str) -> int:
        descriptor = os.open(folder, os.O_RDONLY)
        fcntl.flock(descriptor, fcntl.LOCK_SH)
        os.set_inheritable(descriptor, True)
        return descriptor

    def is_held(folder: str) -> bool:
        if not os.path.isdir(folder):
            return False
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        finally:
            os.close(descriptor)
        return False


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
