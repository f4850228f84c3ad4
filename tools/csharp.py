"""The SDK's C# compiler: a second opinion for the tests, and a rival for the benchmarks."""

import json
import subprocess
from pathlib import Path

from mewc.toolchain.dotnet import OLDEST_VERSION, find_dotnet, find_sdk
from mewc.toolchain.versions import newest_version


def find_csc() -> list[str]:
    """The command that compiles against the framework. Options and files go after it."""
    dotnet, sdk = find_sdk()
    packs = Path(dotnet.root, "packs", "Microsoft.NETCore.App.Ref")
    version = newest_version([folder.parent.name for folder in packs.glob("*/ref")], OLDEST_VERSION)
    references = [f"-r:{path}" for path in sorted((packs / version).glob("ref/*/*.dll"))]
    return [dotnet.host, str(Path(sdk, "Roslyn", "bincore", "csc.dll")), "-nologo", *references]


def compile_csharp(*words: str | Path, cwd: Path | None = None) -> None:
    subprocess.run([*find_csc(), *words], cwd=cwd, check=True)


def write_runtime_config(assembly: Path, framework: str = "") -> Path:
    """The defaults of `dotnet build`, but without ICU, which Mew programs do not load either.

    `framework` is the folder of a shared framework to run on, in place of .NET's own.
    """
    folder = Path(framework or find_dotnet().framework)
    options = {
        "framework": {"name": folder.parent.name, "version": folder.name},
        "configProperties": {"System.Globalization.Invariant": True},
    }
    path = assembly.with_suffix(".runtimeconfig.json")
    path.write_text(json.dumps({"runtimeOptions": options}), encoding="utf-8")
    return path
