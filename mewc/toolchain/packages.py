"""Installs what the machine lacks from conda-forge into the user's cache."""

from __future__ import annotations

import os
import sys

from mewc.errors import MewError
from mewc.toolchain.store import stored_folder, stored_path

SHARED_FRAMEWORKS = {"Microsoft.AspNetCore.App": "dotnet-aspnetcore"}  # Beside .NET's own, with their packages.
_VERSIONS = {
    "dotnet-runtime": "10.*",
    "dotnet-aspnetcore": "10.*",
    "dotnet-sdk": "10.*",
    "bdw-gc": ">=8",
    "go": ">=1.23",
    "nodejs": ">=22",
}
# Folders of many files that running a program does not need, and that would take too long to check each time.
_UNSEALED = {"conda-meta", "etc", "share", "pkgconfig", "unicode", "sdk", "sdk-manifests", "packs", "templates", "go"}
_UNSEALED |= {"include", "node_modules"}
_KEPT_PACKAGES = 32


def is_offline() -> bool:
    return os.environ.get("MEW_OFFLINE", "0") not in ("", "0")


def package_prefix(package: str) -> str:
    """Where the package's `lib/` and `include/` are once it is installed."""
    return stored_path("packages", package)


def install(package: str, what: str, remedy: str, platform: str = "") -> str:
    """The package's prefix, installed first if need be. `what` names it for the user, who could also do `remedy`.

    `platform` is conda's name for one other than this machine's.
    """

    def fill(folder: str) -> None:
        lack = f"{what} in the cache is damaged" if os.path.exists(prefix) else f"{what} was not found"
        if is_offline():
            raise MewError(f"{lack}, and MEW_OFFLINE forbids downloading it: {remedy}")
        print(f"mew: {lack}; installing it from conda-forge into {prefix}", file=sys.stderr, flush=True)
        try:
            from mewc.toolchain.downloads import download

            download(f"{package} {_VERSIONS[package]}", folder, prefix, platform)
        except Exception as error:  # rattler's exceptions have no base class in common.
            cause = " ".join(str(error).split())
            raise MewError(f"{what} could not be installed ({cause}): try again, or {remedy}") from error

    key = f"{package}-{platform}" if platform else package
    prefix = package_prefix(key)
    return stored_folder("packages", key, fill, _UNSEALED, _KEPT_PACKAGES)
