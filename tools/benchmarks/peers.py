"""The commands that build and start a program in each language. A program is a folder of sources."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measuring import MEW, Command, run_once
from csharp import find_csc, write_runtime_config
from mewc.native.building import object_cache
from mewc.toolchain.dotnet import find_dotnet
from mewc.toolchain.packages import install

_DICE = Path(__file__).with_name("programs") / "dice"

DOTNET, NATIVE = ".NET", "native"
CSHARP, TUNED_CSHARP, C, GO = "C#", "C#, our settings", "C", "Go"


def csc(folder: Path, output: Path, *options: str) -> Command:
    output.mkdir(parents=True, exist_ok=True)
    write_runtime_config(output / "twin.dll")
    sources = sorted(folder.rglob("*.cs"))
    return [*find_csc(), "-optimize", "-debug:portable", f"-out:{output}/twin.dll", *options, *sources]


@contextmanager
def csc_server() -> Iterator[str]:
    """Gives the option with which `csc` starts and uses a server of our own, and shuts that down afterwards."""
    host, compiler, *_ = find_csc()
    pipe = f"mew-csc-{os.getpid()}"
    try:
        yield f"-shared:{pipe}"
    finally:
        run_once([host, Path(compiler).with_name("VBCSCompiler.dll"), "-shutdown", f"-pipename:{pipe}"])


def mew(folder: Path, output: Path, *options: str) -> Command:
    return [MEW, "compile", "--force", folder, "-o", output, *options]


def forget_objects() -> None:
    """Or a large native build would find its parts compiled already."""
    shutil.rmtree(object_cache(), ignore_errors=True)


def dotnet(assembly: Path) -> Command:
    return [find_dotnet().host, assembly]


def build_mew(folder: Path, output: Path, is_portable: bool = True) -> dict[str, Command]:
    """Builds for both back ends if it is portable, and gives the commands that run the results."""
    run_once(mew(folder, output))
    name = _settings_of_mew(output).name.removesuffix(".runtimeconfig.json")
    commands = {DOTNET: dotnet(output / f"{name}.dll")}
    if is_portable:
        run_once(mew(folder, output, "--target", "native"))
        commands[NATIVE] = [output / name]
    return commands


def _settings_of_mew(output: Path) -> Path:
    return next(path for path in output.glob("*.runtimeconfig.json") if not path.name.startswith("twin."))


def build_twins(folder: Path, output: Path) -> dict[str, Command]:
    """The program in each other language that the folder has. The Mew program has been built into `output`."""
    uses_dice = "dice.mew" in (folder / "main.mew").read_text("utf-8")
    run_once(csc(folder, output, *[str(_DICE / "dice.cs")] * uses_dice))
    tuned: Command = [find_dotnet().host, "exec", "--runtimeconfig", _settings_of_mew(output), output / "twin.dll"]
    commands = {CSHARP: dotnet(output / "twin.dll"), TUNED_CSHARP: tuned}
    if (folder / "main.c").exists():
        run_once([*os.environ.get("CC", "cc").split(), "-O2", folder / "main.c", "-o", output / "c_twin", "-lm"])
        commands[C] = [output / "c_twin"]
    if (folder / "main.go").exists():
        go = shutil.which("go") or Path(install("go", "Go", "put it on PATH"), "bin", "go")
        sources = [shutil.copy(source, output) for source in [folder / "main.go", *[_DICE / "dice.go"] * uses_dice]]
        run_once([go, "build", "-o", output / "go_twin", *sources])
        commands[GO] = [output / "go_twin"]
    return commands


def build_all(folder: Path, output: Path, is_portable: bool = True) -> dict[str, Command]:
    return build_mew(folder, output, is_portable) | build_twins(folder, output)
