"""Puts the files of packages to use: which a library is compiled against, and which go into the output."""

from __future__ import annotations

import json
import os
import posixpath
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mewc.toolchain.dotnet import OLDEST_VERSION, find_framework

if TYPE_CHECKING:
    from mewc.toolchain.nuget import Package

_OWN_FILES = ("Mew.Std.dll", "Mew.Runtime.dll")  # `mew pack` puts them into a package, and a program has its own.


def reached_from(names: list[str], packages: list[Package]) -> list[Package]:
    """The packages of these names, which are in lower case, and all that they need."""
    left = {package.name.lower(): package for package in packages}
    reached = [left.pop(name) for name in names if name in left]
    for package in reached:  # It grows meanwhile.
        reached += [left.pop(name.lower()) for name in package.needs if name.lower() in left]
    return reached


def assemblies_of(packages: list[Package], frameworks: list[str]) -> list[str]:
    """What to compile against. An assembly that one of the shared frameworks has is taken from there."""
    given = {*_OWN_FILES, *[file for name in frameworks for file in os.listdir(find_framework(name)[1])]}
    paths = [_source(package, path) for package in packages for path in package.compiled_against]
    return [path for path in paths if os.path.basename(path) not in given]


def output_files(package: Package) -> dict[str, str]:
    """The path of each, by its name in the output. Every platform's are there, and .NET chooses as it starts."""
    return {
        name: _source(package, path)
        for group, assets in package.assets.items()
        for path, facts in assets.items()
        if (name := _output_name(group, path, facts)) not in _OWN_FILES
    }


def read_assets(packages: list[Package]) -> dict[str, bytes]:
    return {name: Path(path).read_bytes() for package in packages for name, path in output_files(package).items()}


def manifest(name: str, assemblies: list[str], packages: list[Package]) -> bytes:
    """NAME.deps.json. Once there is one, .NET loads only what it lists."""
    entries: dict[str, Any] = {f"{name}/0.0.0": {"runtime": {file: {} for file in assemblies}}}
    for package in packages:
        entries[f"{package.name}/{package.version}"] = {
            group: {_output_name(group, path, facts): facts for path, facts in assets.items()}
            for group, assets in package.assets.items()
        }
    target = f".NETCoreApp,Version=v{OLDEST_VERSION}.0"
    libraries = {key: {"type": "project", "serviceable": False, "sha512": ""} for key in entries}
    whole = {"runtimeTarget": {"name": target}, "targets": {target: entries}, "libraries": libraries}
    return json.dumps(whole, indent=2).encode()


def _source(package: Package, path: str) -> str:
    return os.path.normpath(os.path.join(package.folder, path))


def _output_name(group: str, path: str, facts: dict[str, str]) -> str:
    return path if group == "runtimeTargets" else posixpath.join(facts.get("locale", ""), posixpath.basename(path))
