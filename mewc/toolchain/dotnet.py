"""Finds a .NET runtime, or for tests and benchmarks the C# compiler."""

from __future__ import annotations

import os
import sys

from mewc.errors import MewError
from mewc.toolchain.packages import install, package_prefix

OLDEST_VERSION = 10
REMEDY = "install it from https://dotnet.microsoft.com/download and put it on PATH or in DOTNET_ROOT"
_FRAMEWORKS = os.path.join("shared", "Microsoft.NETCore.App")
_HOST = "dotnet.exe" if sys.platform == "win32" else "dotnet"


class Dotnet:
    """`host` is the `dotnet` program; `framework` is the folder of System.Runtime.dll and its kin."""

    def __init__(self, root: str, version: str) -> None:
        self.root = root
        self.version = version
        self.host = os.path.join(root, _HOST)
        self.framework = os.path.join(root, _FRAMEWORKS, version)


def installed_dotnet() -> Dotnet | None:
    found = _search(_FRAMEWORKS)
    return Dotnet(*found) if found else None


def find_dotnet() -> Dotnet:
    """The runtime in DOTNET_ROOT, on PATH or in the cache. With none, one is installed."""
    return Dotnet(*_require(_FRAMEWORKS, "dotnet-runtime", f"a .NET {OLDEST_VERSION} runtime"))


def find_csc() -> list[str]:
    """The command that compiles C# against the framework, to which a caller adds options and files."""
    root, version = _require("sdk", "dotnet-sdk", f"a .NET {OLDEST_VERSION} SDK")
    packs = os.path.join(root, "packs", "Microsoft.NETCore.App.Ref")
    references = os.path.join(packs, _newest_version(packs), "ref")
    references = os.path.join(references, os.listdir(references)[0])
    compiler = os.path.join(root, "sdk", version, "Roslyn", "bincore", "csc.dll")
    libraries = [f"-r:{references}/{name}" for name in sorted(os.listdir(references)) if name.endswith(".dll")]
    return [os.path.join(root, _HOST), compiler, "-nologo", *libraries]


def _require(part: str, package: str, what: str) -> tuple[str, str]:
    found = _search(part)
    if not found:
        prefix = install(package, what, REMEDY)
        found = _search(part)
        if not found:
            raise MewError(f"{what} is missing from {prefix}: delete that folder and try again")
    return found


def _search(part: str) -> tuple[str, str] | None:
    """The first installation that has a recent enough version of the part, and that version."""
    folders = [os.environ.get("DOTNET_ROOT", ""), *os.environ.get("PATH", "").split(os.pathsep)]
    folders += [package_prefix(package) + "/lib/dotnet" for package in ("dotnet-runtime", "dotnet-sdk")]
    for folder in folders:
        host = os.path.join(folder, _HOST)
        if os.path.isabs(host) and os.path.isfile(host):
            root = os.path.dirname(os.path.realpath(host))
            if version := _newest_version(os.path.join(root, part)):
                return root, version
    return None


def _newest_version(folder: str) -> str:
    versions = []
    for name in os.listdir(folder) if os.path.isdir(folder) else ():
        numbers = [int(part) for part in name.partition("-")[0].split(".") if part.isdecimal()]
        if numbers >= [OLDEST_VERSION]:
            versions.append((numbers, "-" not in name, name))
    return max(versions)[2] if versions else ""
