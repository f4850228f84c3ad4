"""The user's cache folder, and plain data that is slow to derive and so is kept there."""

from __future__ import annotations

import marshal
import os
import sys

TYPE_CHECKING = False  # An unchanged `mew run` has no time to import `typing`.
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def cache_folder() -> str:
    """Spelled out because importing platformdirs costs more than the rest of an unchanged `mew run`."""
    if chosen := os.environ.get("MEW_CACHE"):
        return os.path.abspath(chosen)
    if sys.platform == "win32":
        return os.path.join(os.environ.get("LOCALAPPDATA") or os.path.expanduser(r"~\AppData\Local"), "mewc")
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "mewc")


def write_atomically(path: str, data: bytes, mode: int = 0o666) -> None:
    """Readers see the old file or the whole new one, even if this process is killed."""
    partial = f"{path}.{os.urandom(4).hex()}.partial"
    try:
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        os.replace(partial, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        if os.path.exists(partial):
            os.remove(partial)


def remember(name: str, key: bytes, derive: Callable[[], Any]) -> Any:
    """The result of `derive`, which is marshallable and depends on nothing but `key`."""
    from zlib import crc32

    folder = os.path.join(cache_folder(), "derived")
    path = os.path.join(folder, f"{name}-{crc32(key):08x}-{sys.implementation.cache_tag}")
    try:
        with open(path, "rb") as file:
            stored_key, value = marshal.loads(file.read())
        if stored_key == key:
            return value
    except (FileNotFoundError, EOFError, ValueError):
        pass
    value = derive()
    os.makedirs(folder, exist_ok=True)
    write_atomically(path, marshal.dumps((key, value)))
    return value
