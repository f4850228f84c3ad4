"""Has the SDK restore NuGet packages, so that the user's feeds and credentials apply.

Only a restore runs, of a project that is written here. It imports no MSBuild file of a package or of the user's folder.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from mewc.toolchain.dotnet import FRAMEWORK_MONIKER, OLDEST_VERSION, find_sdk
from mewc.toolchain.fetching import Cause, FetchError
from mewc.toolchain.packages import is_offline

# No telemetry, no first-run changes to the machine, and no server that outlives the command.
QUIET_SDK = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_NOLOGO": "1",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
    "DOTNET_ADD_GLOBAL_TOOLS_TO_PATH": "false",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "true",
    "DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK": "true",
    "DOTNET_CLI_USE_MSBUILD_SERVER": "0",
    "DOTNET_CLI_UI_LANGUAGE": "en",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "MSBUILDDISABLENODEREUSE": "1",
    "MSBUILDTERMINALLOGGER": "off",
    "UseSharedCompilation": "false",
}
_SWITCHED_OFF = (
    "ImportDirectoryBuildProps",
    "ImportDirectoryBuildTargets",
    "ImportDirectoryPackagesProps",
    "MSBuildEnableWorkloadResolver",
    "EnableDefaultItems",
    "EnableTargetingPackDownload",
    "EnableRuntimePackDownload",
    "NuGetAudit",
)
_CAUSES = {
    **dict.fromkeys(["NU1301", "NU1302"], Cause.UNREACHABLE),
    **dict.fromkeys(["NU1100", "NU1101", "NU1102", "NU1103"], Cause.MISSING),
    **dict.fromkeys(["NU1107", "NU1108", "NU1605", "NU1608"], Cause.CONFLICT),
}


class Package(NamedTuple):
    """Its assets are paths below `folder`, with `/`."""

    name: str
    version: str
    sha512: str
    folder: str
    needs: list[str]
    frameworks: list[str]
    compiled_against: list[str]
    assets: dict[str, dict[str, dict[str, str]]]  # What a program needs as it runs, in the groups of a deps.json.


def restore(versions: dict[str, str], home: str) -> list[Package]:
    """Exactly these versions, and all that they need. The nuget.config files are those that apply in `home`."""
    if ";" in home:
        raise FetchError(Cause.OTHER, "NuGet cannot work in a folder that has a `;` in its path.")
    dotnet, sdk = find_sdk()
    command = [dotnet.host, os.path.join(sdk, "dotnet.dll")]
    print(f"mew: restoring {', '.join(map(' '.join, versions.items()))}", file=sys.stderr, flush=True)
    with tempfile.TemporaryDirectory(prefix="mew-") as folder:
        properties = {"TargetFramework": FRAMEWORK_MONIKER, "WarningsAsErrors": "NU1605;NU1608"}
        properties["RestoreRootConfigDirectory"] = _literal(home)
        if is_offline():
            properties["RestoreSources"] = ";".join(map(_literal, [folder, *_folder_feeds(command, home)]))
        Path(folder, "global.json").write_text("{}")  # Or one above it could choose another SDK.
        Path(folder, "mew-program.csproj").write_bytes(_project(properties, versions))
        switches = [f"-p:{name}=false" for name in _SWITCHED_OFF]
        ended = _run([*command, "restore", "-noAutoResponse", "-verbosity:quiet", *switches], folder)
        assets_file = Path(folder, "obj", "project.assets.json")
        assets = json.loads(assets_file.read_bytes()) if assets_file.exists() else {}
    if ended.returncode:
        raise _failure(assets.get("logs", []), ended.stdout)
    (target,) = assets["targets"].values()
    return [_package(key, entry, assets, set(os.listdir(dotnet.framework))) for key, entry in target.items()]


def _run(command: list[str], folder: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        cwd=folder,
        env=os.environ | QUIET_SDK,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )


def _folder_feeds(command: list[str], home: str) -> list[str]:
    listing = _run([*command, "nuget", "list", "source", "--format", "short"], home).stdout
    return [feed for feed in re.findall(r"(?m)^E\w* (.*)$", listing) if os.path.isdir(feed)]


def _literal(text: str) -> str:
    """MSBuild would expand or split at these characters."""
    return re.sub(r"[%$@;'*?]", lambda found: f"%{ord(found[0]):02X}", text)


def _project(properties: dict[str, str], versions: dict[str, str]) -> bytes:
    project = ElementTree.Element("Project", Sdk="Microsoft.NET.Sdk")
    group, items = ElementTree.SubElement(project, "PropertyGroup"), ElementTree.SubElement(project, "ItemGroup")
    for name, value in properties.items():
        ElementTree.SubElement(group, name).text = value
    for name, version in versions.items():
        ElementTree.SubElement(items, "PackageReference", Include=_literal(name), Version=f"[{_literal(version)}]")
    text: bytes = ElementTree.tostring(project)
    return text


def _failure(logs: list[dict[str, Any]], output: str) -> FetchError:
    """NuGet repeats itself, and reports what only follows from the first fault."""
    errors = [(log["code"], log["message"]) for log in logs if log["level"] == "Error"]
    errors = errors or re.findall(r"error (\w*) ?: (.*?)(?: \[.*csproj\])?$", output, re.MULTILINE) or [("", output)]
    code = next((known for known in _CAUSES if known in dict(errors)), errors[0][0])
    message = next(message for each, message in errors if each == code)
    advice = r"Reference the package directly from the project to select a different version\.|mew-program -> "
    return FetchError(_CAUSES.get(code, Cause.OTHER), " ".join(re.sub(advice, " ", message).split()))


def _package(key: str, entry: dict[str, Any], assets: dict[str, Any], of_dotnet: set[str]) -> Package:
    """An assembly that .NET has too is left out, unless it is for a later version. Listed as such, it wins."""

    def files(group: str, *kept: str) -> dict[str, dict[str, str]]:
        found = {}
        for path, facts in entry.get(group, {}).items():
            file = path.rpartition("/")[2]
            is_twin = file in of_dotnet and file.endswith(".dll") and facts.get("assetType") != "native"
            if file != "_._" and (not is_twin or major > OLDEST_VERSION):
                rank = {"assemblyVersion": f"{major}.0.0.0"} if is_twin else {}
                found[path] = {fact: facts[fact] for fact in kept} | rank
        return found

    name, _, version = key.partition("/")
    major = int(version.partition(".")[0])
    library = assets["libraries"][key]
    folders = [os.path.normpath(os.path.join(root, library["path"])) for root in assets["packageFolders"]]
    return Package(
        name,
        version,
        library["sha512"],
        next(filter(os.path.isdir, folders)),
        list(entry.get("dependencies", {})),
        entry.get("frameworkReferences", []),
        list(files("compile")),
        {
            "runtime": files("runtime"),
            "resources": files("resource", "locale"),
            "runtimeTargets": files("runtimeTargets", "rid", "assetType"),
        },
    )
