"""Reads the index of a shared framework, or of one referenced DLL, a type at a time. It is built on first use."""

from __future__ import annotations

import marshal
import os
import sys
from typing import Any, Final, final

from mewc.interop.records import TypeRecord
from mewc.toolchain.locations import digest
from mewc.toolchain.store import stored_folder

_FORMAT: Final = 6  # Raise it when the records change: an index outlives the compiler that wrote it.
_KEPT_ASSEMBLIES: Final = 1000  # One program's packages may have hundreds.


@final
class Contents:
    """What one namespace has in one index. Its values are the types' names in metadata."""

    def __init__(self, stored: Any) -> None:
        self.places: dict[str, Any] = stored[0]
        self.by_written_name: dict[str, list[str]] = stored[1]
        self.by_extension_method: dict[str, list[str]] = stored[2]


_NOTHING: Final = Contents(({}, {}, {}))


@final
class Index:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self.namespaces: dict[str, int] = {name: number for number, name in enumerate(self._read("namespaces"))}
        self._contents: dict[int, Contents] = {}

    def contents(self, namespace: str) -> Contents:
        number = self.namespaces.get(namespace)
        if number is None:
            return _NOTHING
        found = self._contents.get(number)
        if found is None:
            found = self._contents[number] = Contents(self._read(str(number)))
        return found

    def record(self, namespace: str, name: str) -> TypeRecord | None:
        place = self.contents(namespace).places.get(name)
        if place is None:
            return None
        with open(os.path.join(self._folder, "types"), "rb", buffering=0) as file:
            file.seek(place[0])
            return TypeRecord(marshal.loads(file.read(place[1])))

    def assembly_name(self) -> str:
        """For a DLL. The runtime looks for a file of this name."""
        name: str = self._read("name")
        return name

    def _read(self, name: str) -> Any:
        with open(os.path.join(self._folder, name), "rb") as file:
            return marshal.loads(file.read())


def framework_index(other: str = "") -> Index:
    """Of .NET's own shared framework, or of another."""
    from mewc.toolchain.dotnet import find_dotnet, find_framework

    framework = find_framework(other)[1] if other else find_dotnet().framework
    name, version = os.path.basename(os.path.dirname(framework)), os.path.basename(framework)

    def fill(folder: str) -> None:
        from mewc.interop.indexing import index_framework

        index_framework(framework, f"{name} {version}", folder)

    return Index(stored_folder("framework-index", _key(f"{name}-{version}"), fill))


def assembly_index(path: str) -> Index:
    def fill(folder: str) -> None:
        from mewc.interop.indexing import index_assembly

        index_assembly(path, folder)

    with open(path, "rb") as file:
        return Index(stored_folder("assembly-index", _key(digest(file.read())), fill, kept=_KEPT_ASSEMBLIES))


def _key(subject: str) -> str:
    return f"{subject}-{_FORMAT}-{sys.implementation.cache_tag}"
