"""Finds a .NET runtime, or the SDK, which packages and `mew publish` need."""

from __future__ import annotations

import os
import sys

from mewc.errors import MewError
from mewc.toolchain.packages import SHARED_FRAMEWORKS, install, package_prefix
from mewc.toolchain.processes import answer_of, on_path
from mewc.toolchain.versions import chosen_runtime, newest_version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

OLDEST_VERSION = 10
FRAMEWORK_MONIKER = f"net{OLDEST_VERSION}.0"
REMEDY = "install it from https://dotnet.microsoft.com/download and put it on PATH or in DOTNET_ROOT"
_FRAMEWORK = "Microsoft.NETCore.App"
_HOST = "dotnet.exe" if sys.platform == "win32" else "dotnet"
_SHIMS = (_HOST, "dotnet.cmd") if sys.platform == "win32" else (_HOST,)
_WINDOWS_ROOT, _POSIX_ROOT = "dotnet", "lib/dotnet"
_ROOT_IN_PACKAGE = _WINDOWS_ROOT if sys.platform == "win32" else _POSIX_ROOT
_ARCHITECTURES = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64", "i686": "x86", "armv7l": "arm"}


class Dotnet:
    """`host` is the `dotnet` program; `framework` is the folder of System.Runtime.dll and its kin."""

    def __init__(self, root: str, version: str, package: str = "") -> None:
        self.root = root
        self.version = version
        self.package = package  # If it is in the cache.
        self.host = os.path.join(root, _HOST)
        self.framework = os.path.join(root, "shared", _FRAMEWORK, version)


def installed_dotnet() -> Dotnet | None:
    """The first installation that can run our programs, with the version that it would run them on."""
    for root, package in _installations():
        if version := _runtime_version(root):
            return Dotnet(root, version, package)
    return None


def find_dotnet(found: Dotnet | None = None) -> Dotnet:
    """What `installed_dotnet` finds, or has `found`. With none, or a damaged one in the cache, one is installed."""
    found = found or installed_dotnet()
    if found and not found.package:
        return found
    package = found.package if found else "dotnet-runtime"
    root = os.path.join(install(package, f"a .NET {OLDEST_VERSION} runtime", REMEDY), _ROOT_IN_PACKAGE)
    if version := _runtime_version(root):
        return Dotnet(root, version, package)
    raise MewError(f"no .NET runtime in {root} suits DOTNET_ROLL_FORWARD={os.environ.get('DOTNET_ROLL_FORWARD', '')}")


def find_framework(name: str) -> tuple[Dotnet, str]:
    """An installation that has a shared framework beside .NET's own, and that framework's folder."""
    roots = [root for root, package in _installations() if not package and _runtime_version(root, name)]
    package = "" if roots else SHARED_FRAMEWORKS[name]
    root = roots[0] if roots else os.path.join(install(package, f"{name} {OLDEST_VERSION}", REMEDY), _ROOT_IN_PACKAGE)
    return Dotnet(root, _runtime_version(root), package), framework_folder(root, name)


def framework_folder(root: str, name: str) -> str:
    return os.path.join(root, "shared", name, _runtime_version(root, name))


def other_platforms_dotnet(package: str, platform: str) -> Dotnet:
    """For its files only. `platform` is as conda names it."""
    prefix = install(package, f"{package} for {platform}", "publish on such a machine, with a .NET SDK", platform)
    root = os.path.join(prefix, _WINDOWS_ROOT if platform == "win-64" else _POSIX_ROOT)
    return Dotnet(root, _runtime_version(root), package)


def find_sdk() -> tuple[Dotnet, str]:
    """An installation that has the SDK, and the SDK's folder."""
    roots = [root for root, package in _installations() if not package and _sdk_version(root)]
    root = roots[0] if roots else os.path.join(install("dotnet-sdk", "a .NET SDK", REMEDY), _ROOT_IN_PACKAGE)
    return Dotnet(root, _runtime_version(root)), os.path.join(root, "sdk", _sdk_version(root))


def _runtime_version(root: str, framework: str = _FRAMEWORK) -> str:
    return chosen_runtime(_versions(os.path.join(root, "shared", framework), f"{framework}.deps.json"), OLDEST_VERSION)


def _sdk_version(root: str) -> str:
    return newest_version(_versions(os.path.join(root, "sdk"), "dotnet.dll"), OLDEST_VERSION)


def _versions(folder: str, part: str) -> list[str]:
    """The folders that still have the part: removing a version often leaves its folder behind."""
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [name for name in names if os.path.exists(os.path.join(folder, name, part))]


def _installations() -> Iterator[tuple[str, str]]:
    """The root of each, best first, with its package if it is in the cache."""
    if sys.platform == "win32":
        machine = os.environ.get("PROCESSOR_ARCHITECTURE", "")
    else:
        machine = os.uname().machine
    architecture = _ARCHITECTURES.get(machine.lower(), machine.lower())
    for variable in (f"DOTNET_ROOT_{architecture.upper()}", "DOTNET_ROOT"):
        if root := _root_of(os.path.join(os.environ.get(variable, ""), _HOST)):
            yield root, ""
    for command in on_path(*_SHIMS):
        if root := _root_of(command) or _ask(command):
            yield root, ""
    for folder in _usual_places(architecture):
        if root := _root_of(os.path.join(folder, _HOST)):
            yield root, ""
    for package in ("dotnet-runtime", "dotnet-sdk"):
        if root := _root_of(os.path.join(package_prefix(package), _ROOT_IN_PACKAGE, _HOST)):
            yield root, package


def _root_of(host: str) -> str:
    """Nothing, unless this is the real `dotnet` or a link to it."""
    if not os.path.isabs(host) or not os.path.isfile(host):
        return ""
    root = os.path.dirname(os.path.realpath(host))
    return root if os.path.isdir(os.path.join(root, "host", "fxr")) else ""


def _ask(shim: str) -> str:
    """The root behind a version manager's or snap's stand-in, which only it can tell."""
    import re

    found = re.search(rf"(?m)^{_FRAMEWORK} \S+ \[(.*)shared.{_FRAMEWORK}\]", answer_of(shim, "--list-runtimes"))
    return _root_of(os.path.join(found[1], _HOST)) if found else ""


def _usual_places(architecture: str) -> Iterator[str]:
    """Where an installer says that it put .NET, and where it does by default."""
    if sys.platform == "win32":
        import winreg

        try:
            path = rf"SOFTWARE\dotnet\Setup\InstalledVersions\{architecture}"
            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, path, 0, winreg.KEY_READ | winreg.KEY_WOW64_32KEY) as key:
                yield winreg.QueryValueEx(key, "InstallLocation")[0]
        except OSError:
            pass
        yield os.path.join(os.environ.get("ProgramFiles", ""), "dotnet")
    else:
        for path in (f"/etc/dotnet/install_location_{architecture}", "/etc/dotnet/install_location"):
            if os.access(path, os.R_OK):
                with open(path, "rb") as file:
                    yield os.fsdecode(file.readline().strip())
        yield "/usr/local/share/dotnet" if sys.platform == "darwin" else "/usr/share/dotnet"
