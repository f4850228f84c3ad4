"""Runs this checkout on Windows builds of Python and .NET, under Wine. What they need is installed into the cache."""

import argparse
import os
import shutil
import subprocess
import sys
import threading
import tomllib
from pathlib import Path
from typing import IO

from mewc.toolchain.downloads import download
from mewc.toolchain.locations import digest
from mewc.toolchain.store import stored_folder

ROOT = Path(__file__).resolve().parents[1]
PYTHON_VERSION = "3.11"  # Later ones crash under Wine 8.
NOT_FOR_WINDOWS = ("import-linter", "mypy>", "playwright", "ruff")
# Rust's standard library, and so py-rattler, takes its random numbers from a DLL that Wine 8 lacks.
RANDOM_NUMBERS = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
PROGRAMS = {"mew": ["-P", "-m", "mewc"], "test": ["-P", "-m", "pytest"], "python": []}


def windows_path(path: str | Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def wine_environment(prefix: str) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in ("MEW_CACHE", "DISPLAY")}
    settings = {"WINEPREFIX": prefix, "WINEDLLOVERRIDES": "winedbg.exe=", "LC_ALL": "C.UTF-8"}  # A debugger would wait.
    return {"WINEDEBUG": "-all"} | inherited | settings


def run_quietly(command: list[str], environment: dict[str, str]) -> None:
    """Wine's services outlive the command that starts them, and would keep a pipe of ours open."""
    nothing = subprocess.DEVNULL
    subprocess.run(command, env=environment, stdin=nothing, stdout=nothing, stderr=nothing, check=True)


def make_prefix(folder: str) -> None:
    print("Setting up Wine (first run only)", file=sys.stderr)
    prefix = Path(folder, "prefix")
    environment = wine_environment(str(prefix)) | {"WINEDLLOVERRIDES": "mscoree=;mshtml="}  # Or it asks to fetch them.
    for command in (["wineboot", "--init"], ["winecfg", "-v", "win10"], ["wineserver", "--wait"]):
        run_quietly(command, environment)
    library = prefix / "drive_c/windows/system32/bcryptprimitives.dll"
    if not library.exists():
        exports = Path(folder, "exports.def")
        exports.write_text(RANDOM_NUMBERS)
        subprocess.run(["ld", "-m", "i386pep", "--shared", "--entry=0", "-o", library, exports], check=True)


def conda_package(spec: str) -> Path:
    def fill(folder: str) -> None:
        print(f"Installing {spec} for Windows (first run only)", file=sys.stderr)
        download(spec, os.path.join(folder, "files"), os.path.join(folder, "files"), "win-64")

    return Path(stored_folder("wine", spec.split()[0], fill, ["files"]), "files")


def python_packages() -> Path:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = [*project["dependencies"], *project["optional-dependencies"]["dev"], "colorama"]  # pytest's, on Windows.
    wanted = [requirement.partition(";")[0] for requirement in wanted if not requirement.startswith(NOT_FOR_WINDOWS)]

    def fill(folder: str) -> None:
        print("Installing mewc's dependencies for Windows (first run only)", file=sys.stderr)
        options = ["--platform=win_amd64", f"--python-version={PYTHON_VERSION}", "--only-binary=:all:", "--no-compile"]
        target = os.path.join(folder, "files", "Python" + PYTHON_VERSION.replace(".", ""), "site-packages")
        subprocess.run([sys.executable, "-m", "pip", "install", "-qq", *options, "-t", target, *wanted], check=True)

    return Path(stored_folder("wine", "user-packages-" + digest(" ".join(wanted).encode()), fill, ["files"]), "files")


def relay(source: IO[bytes], number: int) -> None:
    with source:
        while data := os.read(source.fileno(), 65536):
            os.write(number, data)


def run(command: list[str], environment: dict[str, str]) -> int:
    """Under Wine 8, Python cannot start if its output is a file, so that goes through a pipe."""
    stdout, stderr = (None if os.isatty(number) else subprocess.PIPE for number in (1, 2))
    run_quietly(["wine", "cmd", "/c", "exit"], environment)
    process = subprocess.Popen(["wine", *command], env=environment, stdout=stdout, stderr=stderr)
    for number, pipe in ((1, process.stdout), (2, process.stderr)):
        if pipe:
            threading.Thread(target=relay, args=(pipe, number)).start()
    return process.wait()


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/windows", description=__doc__)
    parser.add_argument("--sdk", action="store_true", help="use the .NET SDK, which tests that compile C# need")
    parser.add_argument("program", choices=[*PROGRAMS, "dotnet", "cmd"], help="`test` is pytest")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    chosen = parser.parse_args()
    if not shutil.which("wine"):
        parser.error("Wine was not found: on Debian or Ubuntu, `apt install wine wine64`")

    environment = wine_environment(os.path.join(stored_folder("wine", "windows", make_prefix, ["prefix"]), "prefix"))
    dotnet = conda_package("dotnet-sdk 10.*" if chosen.sdk else "dotnet-runtime 10.*") / "dotnet"
    environment["DOTNET_ROOT"] = windows_path(dotnet)
    environment["DOTNET_EnableWriteXorExecute"] = "0"  # With it, the CLR crashes under Wine 8 when it frees code.
    if chosen.program == "dotnet":
        return run([str(dotnet / "dotnet.exe"), *chosen.arguments], environment)
    python = conda_package(f"python {PYTHON_VERSION}.*")
    environment["WINEPATH"] = ";".join(map(windows_path, [python, python / "Library/bin"]))
    if chosen.program == "cmd":
        environment.pop("PYTHONPATH", None)
        return run(["cmd", "/c", *chosen.arguments], environment)
    environment["PYTHONPATH"] = windows_path(ROOT)
    environment["PYTHONUSERBASE"] = windows_path(python_packages())
    environment["PYTHONPYCACHEPREFIX"] = r"C:\pycache"  # pytest's bytecode holds paths as Windows spells them.
    return run([str(python / "python.exe"), *PROGRAMS[chosen.program], *chosen.arguments], environment)


if __name__ == "__main__":
    sys.exit(main())
