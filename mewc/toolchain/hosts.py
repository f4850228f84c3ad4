"""What lets a program run where .NET is not installed: an executable that starts it, and a runtime to put beside it."""

from __future__ import annotations

import json
import platform
import re
import sys
from pathlib import Path

from mewc.errors import MewError
from mewc.toolchain.dotnet import Dotnet, find_framework, find_sdk, framework_folder, other_platforms_dotnet
from mewc.toolchain.packages import SHARED_FRAMEWORKS

# For each of .NET's names: conda's, the ending of an executable, and the folders of `runtimes/` that serve it.
_PLATFORMS = {
    "linux-x64": ("linux-64", "", ("linux-x64", "linux", "unix-x64", "unix", "any")),
    "win-x64": ("win-64", ".exe", ("win-x64", "win", "any")),
}
# The SDK's `apphost` has room for two paths, each marked by a hash.
_ASSEMBLY_MARK = b"c3ab8ff13720e8ad9047dd39466b3c8974e592c2fa383d4a3960714caef0c4f2"
_SEARCH_MARK = b"\0\0" + b"19ff3e9c3602ae8e841925bb461a0adb064a1f1903667a5e0d87e8f608f425ac"
_ONLY_BESIDE_THE_PROGRAM = b"\2\0"


def this_platform() -> str:
    """Nothing if programs cannot be published for it."""
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return ""
    return {"linux": "linux-x64", "win32": "win-x64"}.get(sys.platform, "")


def is_needed_on(name: str, file: str) -> bool:
    """Whether a file of the output is of use on a platform."""
    return not file.startswith("runtimes/") or file.split("/")[1] in _PLATFORMS[name][2]


class Host:
    """Of this machine's .NET if that is built for the platform, and not for one Linux distribution alone."""

    def __init__(self, name: str, frameworks: list[str]) -> None:
        conda_name, self.suffix, _ = _PLATFORMS[name]
        self._folder = f"dotnet-{name}"
        self._frameworks = frameworks
        if name == this_platform():
            self._sdk = find_sdk()[0]
            self._runtime = find_framework(frameworks[0])[0] if frameworks else self._sdk
            if _built_for(self._sdk) == _built_for(self._runtime) == name:
                return
        self._sdk = self._runtime = other_platforms_dotnet("dotnet-sdk", conda_name)
        if frameworks:
            self._runtime = other_platforms_dotnet(SHARED_FRAMEWORKS[frameworks[0]], conda_name)

    def executable(self, assembly: str) -> bytes:
        image = max(Path(self._sdk.root).glob(f"sdk/[1-9]?.*/AppHostTemplate/apphost{self.suffix}")).read_bytes()
        image = _filled(image, _ASSEMBLY_MARK, assembly.encode())
        image = _filled(image, _SEARCH_MARK, _ONLY_BESIDE_THE_PROGRAM + self._folder.encode())
        # conda-forge's would look for system libraries in a folder above the program's, which anyone may own.
        return re.sub(rb"\$ORIGIN(/\.\.)+\0", lambda found: b"$ORIGIN".ljust(len(found[0]), b"\0"), image)

    def runtime_files(self) -> dict[str, bytes]:
        root = Path(self._runtime.root)
        folders = [self._runtime.framework, *[framework_folder(str(root), name) for name in self._frameworks]]
        paths = [*root.glob("host/fxr/*/*"), *root.glob("*.txt")]  # The last are its licences.
        paths += [path for folder in folders for path in Path(folder).iterdir()]
        return {f"{self._folder}/{path.relative_to(root).as_posix()}": path.read_bytes() for path in paths}


def _built_for(dotnet: Dotnet) -> str:
    manifest = json.loads(Path(dotnet.framework, "Microsoft.NETCore.App.deps.json").read_bytes())
    return str(manifest["runtimeTarget"]["name"]).rpartition("/")[2]


def _filled(image: bytes, mark: bytes, value: bytes) -> bytes:
    start = image.find(mark)
    if start < 0:
        raise MewError("the `apphost` of this .NET SDK is not one that mew knows; use a released SDK of version 10")
    value = value.ljust(len(mark), b"\0")
    return image[:start] + value + image[start + len(value) :]
