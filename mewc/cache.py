"""The user's cache folder, and plain data that is slow to derive and so is kept there."""

from __future__ import annotations

import marshal
import os
import sys
from _blake2 import blake2b  # hashlib would load OpenSSL first.

TYPE_CHECKING = False  # An unchanged `mew run` has no time to import `typing`.
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_CHECK_BYTES = 8
_BUSY_TRIES = 100


def cache_folder() -> str:
    """Spelled out because importing platformdirs costs more than the rest of an unchanged `mew run`."""
    if chosen := os.environ.get("MEW_CACHE"):
        return os.path.abspath(chosen)
    if sys.platform == "win32":
        return os.path.join(os.environ.get("LOCALAPPDATA") or os.path.expanduser(r"~\AppData\Local"), "mewc")
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "mewc")


def read_file(path: str) -> bytes:
    """`pathlib` takes too long to import."""
    with open(path, "rb", buffering=0) as file:
        return file.read()


def write_atomically(path: str, data: bytes, mode: int = 0o666) -> None:
    """Readers see the old file or the whole new one, even if this process is killed."""
    partial = f"{path}.{os.urandom(4).hex()}.partial"
    try:
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        _replace(partial, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        if os.path.exists(partial):
            os.remove(partial)


def _replace(source: str, path: str) -> None:
    """Windows cannot replace a file that is open. A reader is soon done, and a loaded DLL can be moved aside."""
    if sys.platform == "win32":
        import time

        for _ in range(_BUSY_TRIES):
            try:
                return os.replace(source, path)
            except PermissionError:
                try:
                    if os.path.isfile(path):
                        os.rename(path, f"{path}.{os.urandom(4).hex()}.partial")
                except OSError:
                    time.sleep(0.02)
    os.replace(source, path)


def holds(path: str, data: bytes) -> bool:
    try:
        return read_file(path) == data
    except OSError:
        return False


def save_value(path: str, value: Any) -> None:
    data = marshal.dumps(value)
    write_atomically(path, data + blake2b(data, digest_size=_CHECK_BYTES).digest())


def load_value(path: str) -> Any:
    """What `save_value` saved, or None if the file is missing or damaged."""
    try:
        content = memoryview(read_file(path))
        data, check = content[:-_CHECK_BYTES], content[-_CHECK_BYTES:]
        return marshal.loads(data) if blake2b(data, digest_size=_CHECK_BYTES).digest() == check else None
    except (OSError, ValueError):  # Another version of Python may have saved it.
        return None


def remember(name: str, key: bytes, derive: Callable[[], Any]) -> Any:
    """The result of `derive`, which is marshallable and depends on nothing but `key`. None is not remembered."""
    folder = os.path.join(cache_folder(), "derived")
    path = os.path.join(folder, f"{name}-{blake2b(key, digest_size=16).hexdigest()}-{sys.implementation.cache_tag}")
    value = load_value(path)
    if value is None:
        value = derive()
        os.makedirs(folder, exist_ok=True)
        save_value(path, value)
    return value
