"""C# hosts, folder feeds, and an SDK that can reach nothing else."""

import subprocess
import zipfile
from xml.sax.saxutils import quoteattr

from csharp import compile_csharp
from harness.projects import environment
from mewc.cil.config import runtime_config
from mewc.toolchain.dotnet import find_dotnet, find_sdk
from mewc.toolchain.nuget import QUIET_SDK


def csharp_host(folder, source, *options, calls_dotnet=False):
    """Compiles a C# program beside the assemblies of a folder, and gives the command that starts it."""
    references = [f"-r:{path}" for path in folder.glob("*.dll")]
    compile_csharp(*references, *options, f"-out:{folder / 'host.dll'}", source)
    (folder / "host.runtimeconfig.json").write_text(runtime_config([], calls_dotnet))
    return [find_dotnet().host, folder / "host.dll"]


def nuget_config(*feeds):
    sources = "".join(f'<add key="feed{number}" value={quoteattr(str(feed))} />' for number, feed in enumerate(feeds))
    cleared = "<auditSources><clear /></auditSources><fallbackPackageFolders><clear /></fallbackPackageFolders>"
    return f"<configuration><packageSources><clear />{sources}</packageSources>{cleared}</configuration>"


def own_home(folder):
    """The variables that keep NuGet and the SDK out of the user's folders."""
    return {"NUGET_PACKAGES": folder / "restored", "DOTNET_CLI_HOME": folder / "home"}


def write_package(feed, name, version, files, needs=None):
    dependencies = "".join(f'<dependency id="{other}" version="{range}" />' for other, range in (needs or {}).items())
    facts = f"<id>{name}</id><version>{version}</version><authors>-</authors><description>-</description>"
    feed.mkdir(exist_ok=True)
    with zipfile.ZipFile(feed / f"{name}.{version}.nupkg", "w") as package:
        nuspec = f"<package><metadata>{facts}<dependencies>{dependencies}</dependencies></metadata></package>"
        for path, content in {f"{name}.nuspec": nuspec, **files}.items():
            package.writestr(path, content)


def sdk_environment(home, **changes):
    return environment(**QUIET_SDK, **own_home(home), DOTNET_ROOT=find_sdk()[0].root, **changes)


def dotnet(folder, *words, **changes):
    """Runs an SDK command in a folder, which should have a `nuget_config`."""
    command = [find_sdk()[0].host, *map(str, words)]
    env = sdk_environment(folder, **changes)
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8", timeout=280)
