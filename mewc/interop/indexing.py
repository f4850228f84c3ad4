"""Writes an index: the types' records in one file, and for each namespace a file that says where they are."""

from __future__ import annotations

import logging
import marshal
import os
import sys
from typing import Any, Final

import mewc.interop.soundness as soundness
from mewc.errors import MewError
from mewc.interop.records import split_name, written_name
from mewc.interop.scanning import Scanner

# They forward nearly every type, for old programs. A type is referenced through the assembly that is its home today.
_COMPATIBILITY_FACADES: Final = {"mscorlib", "netstandard", "System", "System.Core", "System.Data", "System.Xml"}


def index_framework(framework: str, title: str, folder: str) -> None:
    names = sorted([name for name in os.listdir(framework) if name.endswith(".dll")])
    print(f"Indexing the types of {title}. This is done once.", file=sys.stderr)
    defined: dict[str, list[Any]] = {}
    extensions: dict[str, list[str]] = {}
    facades: dict[str, Any] = {}
    for done, name in enumerate(names):
        if sys.stderr.isatty():
            print(f"\r\033[K  {done + 1}/{len(names)} {name}", end="", file=sys.stderr, flush=True)
        try:
            scanner = Scanner(os.path.join(framework, name))
        except MewError:
            continue  # The runtime's own native code.
        defined |= scanner.types()
        extensions |= scanner.extensions
        if not name.startswith("System.Private."):
            for forwarded in scanner.forwarded():
                if forwarded not in facades or _rank(scanner.identity[0]) < _rank(facades[forwarded][0]):
                    facades[forwarded] = scanner.identity
    if sys.stderr.isatty():
        print("\r\033[K", end="", file=sys.stderr, flush=True)
    for name, record in list(defined.items()):
        if record[0][0].startswith("System.Private."):
            facade = facades.get(name.partition("/")[0])
            if facade is not None and facade[0] != "mscorlib":
                record[0] = facade
            else:
                del defined[name]  # Public for the runtime's own use, or for old serialised data.
    _write(defined, extensions, folder)


def index_assembly(path: str, folder: str) -> None:
    silenced = logging.root.manager.disable
    logging.disable()  # dnfile tells the root logger of damage.
    try:
        scanner = Scanner(path)
        types = scanner.types()
        soundness.check(types)
    except (OSError, MewError):
        raise
    except Exception as error:  # Any index or offset in the file may lead nowhere.
        raise MewError(f"{path} is damaged") from error
    finally:
        logging.disable(silenced)
    if scanner.identity is None:
        raise MewError(f"{path} is a .NET module, not an assembly")
    _write(types, scanner.extensions, folder)
    with open(os.path.join(folder, "name"), "wb") as file:
        marshal.dump(scanner.identity[0], file)


def _rank(facade: str) -> int:
    return 0 if facade == "System.Runtime" else 2 if facade in _COMPATIBILITY_FACADES else 1


def _write(types: dict[str, list[Any]], extensions: dict[str, list[str]], folder: str) -> None:
    namespaces: dict[str, Any] = {}
    with open(os.path.join(folder, "types"), "wb") as file:
        for full_name, record in types.items():
            namespace, name = split_name(full_name)
            places, names, extenders = namespaces.setdefault(namespace, ({}, {}, {}))
            places[name] = (file.tell(), file.write(marshal.dumps(record)))
            names.setdefault(written_name(name), []).append(name)
            for method in extensions.get(full_name, []):
                extenders.setdefault(method, []).append(name)
    files: dict[str, Any] = {str(number): contents for number, contents in enumerate(namespaces.values())}
    files["namespaces"] = list(namespaces)
    for name, content in files.items():
        with open(os.path.join(folder, name), "wb") as file:
            marshal.dump(content, file)
