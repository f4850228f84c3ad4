"""Turns C into an executable, with the machine's C compiler, the runtime and the Boehm collector."""

from __future__ import annotations

import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Final

from mewc.cache import cache_folder, load_value, save_value
from mewc.errors import MewError
from mewc.toolchain.locations import RUNTIME_FOLDER, digest
from mewc.toolchain.locks import FolderLock
from mewc.toolchain.packages import install
from mewc.toolchain.store import prune, stored_folder

SOURCES: Final = os.path.join(RUNTIME_FOLDER, "c")
# What C leaves open and Mew defines: integers wrap, floats never fuse, and an endless loop or recursion stays one.
_MEANING: Final = ["-std=c11", "-fwrapv", "-ffp-contract=off", "-fno-finite-loops", "-fno-optimize-sibling-calls"]
_SPEED: Final = ["-O3", "-fno-math-errno", *(["-msse4.1"] if platform.machine() == "x86_64" else [])]
_LIBRARIES: Final = ["-lm", "-ldl", "-pthread", "-Wl,--gc-sections,--as-needed"]
SHARED: Final = "shared"  # Starts the name of a part whose code also runs on other types than its own.
_KEPT_OBJECTS: Final = 2000
_GC_PROBE: Final = "#include <gc/gc.h>\nint main(void) { GC_set_stackbottom(0, 0); }\n"


def _words_of(variable: str) -> list[str]:
    try:
        return shlex.split(os.environ.get(variable, ""))
    except ValueError as error:
        raise MewError(f"{variable} cannot be split into words: {str(error).lower()}") from None


def find_compiler() -> list[str]:
    if sys.platform == "win32":
        raise MewError("--target native is not available on Windows; use the default target, or WSL")
    chosen = _words_of("CC")
    for command in [chosen] if chosen else [["cc"], ["gcc"], ["clang"]]:
        if path := shutil.which(command[0]):
            return [path, *command[1:]]
    if chosen:
        raise MewError(f"the C compiler '{chosen[0]}', which CC names, was not found")
    raise MewError(
        "a native executable needs a C compiler, and none was found: install gcc or clang (on Debian or Ubuntu,"
        " `apt install build-essential`), or name one in CC"
    )


def compile_c(text: bytes, name: str, is_debug: bool) -> dict[str, bytes]:
    options = [*_MEANING, *(["-O0", "-g"] if is_debug else _SPEED), "-pipe", "-I", SOURCES]
    return _link({"program.c": text}, name, options, ["runtime.o"])


def object_obstacle(target: str) -> str:
    """Why an object that follows the conventions of Linux on x86-64 cannot run here, if it cannot."""
    if sys.platform == "linux" and platform.machine() == "x86_64" and sys.maxsize > 1 << 32:
        return ""
    other = "the default target" if sys.platform == "win32" else "--target native"
    machine = f"{platform.system()} on {platform.machine()}"
    return f"--target {target} is for Linux on x86-64, and this is {machine}; use {other}"


def link_object(target: str, data: bytes, name: str) -> dict[str, bytes]:
    if obstacle := object_obstacle(target):
        raise MewError(obstacle)
    options = ["-fuse-ld=gold"] if shutil.which("ld.gold") else []  # It takes two thirds of the usual linker's time.
    return _link({"program.o": data}, name, options, ["runtime.o", "inline.o"])


def _link(given: dict[str, bytes], name: str, options: list[str], objects: list[str]) -> dict[str, bytes]:
    """The executable, and the shared libraries that belong beside it."""
    compiler = find_compiler()
    extra = _words_of("CFLAGS")
    runtime = _runtime(compiler, extra)
    collector = Path(runtime, "collector-flags").read_text().split()
    files: dict[str, bytes] = {}
    if not collector:  # conda-forge has no static library, and the cache may be deleted.
        library = Path(_installed_collector(), "lib", "libgc.so.1")
        files[library.name], collector = library.read_bytes(), [str(library), "-Wl,-rpath,$ORIGIN"]
    with tempfile.TemporaryDirectory(prefix="mew-") as folder:
        executable = Path(folder, "program")
        for file_name, data in given.items():
            Path(folder, file_name).write_bytes(data)
        inputs = [os.path.join(folder, each) for each in given] + [os.path.join(runtime, each) for each in objects]
        inputs += [*collector, *_LIBRARIES]
        _run([*compiler, *options, *extra, "-o", str(executable), *inputs], None)
        return files | {name: executable.read_bytes()}


def describe_toolchain() -> list[tuple[str, str]]:
    try:
        compiler = find_compiler()
    except MewError as error:
        return [("C compiler", str(error))]
    version = subprocess.run([*compiler, "--version"], capture_output=True, text=True).stdout.partition("\n")[0]
    flags = _system_collector(compiler)
    if not flags:
        collector = "not on this system; the first native build downloads it, and each puts it beside its executable"
    else:
        collector = "the system's, linked " + ("statically" if len(flags) > 1 else "as a shared library")
    return [("C compiler", f"{shlex.join(compiler)} ({version})"), ("Boehm GC", collector)]


def _run(command: list[str], folder: str | None) -> None:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if result.returncode != 0:
        raise MewError(f"the C compiler failed with code {result.returncode}:\n{result.stderr.strip()}")


def _system_collector(compiler: list[str]) -> list[str]:
    """The flags that link the system's collector, statically if possible, so that the executable stands alone."""
    for flags in (["-Wl,-Bstatic", "-lgc", "-Wl,-Bdynamic"], ["-lgc"]):
        command = [*compiler, "-x", "c", "-", "-o", os.devnull, *flags, *_LIBRARIES]
        if subprocess.run(command, input=_GC_PROBE, capture_output=True, text=True).returncode == 0:
            return flags
    return []


def _installed_collector() -> str:
    return install("bdw-gc", "the Boehm collector", "install libgc-dev")


def _runtime(compiler: list[str], extra: list[str]) -> str:
    """The cache folder that holds the runtime as this compiler builds it."""
    names = sorted(os.listdir(SOURCES))
    options = [*_MEANING[:3], *_SPEED, "-ffunction-sections", "-fdata-sections", "-I", SOURCES, *extra]
    facts = [os.fsencode("\0".join([*compiler, *options, str(os.stat(compiler[0]).st_mtime_ns)]))]
    for name in names:
        with open(os.path.join(SOURCES, name), "rb") as file:
            facts.append(file.read())

    def fill(folder: str) -> None:
        flags = _system_collector(compiler)
        headers = [] if flags else ["-isystem", os.path.join(_installed_collector(), "include")]
        with open(os.path.join(folder, "collector-flags"), "w") as file:
            file.write(" ".join(flags))
        # As one unit, so that the files can inline each other's functions.
        with open(os.path.join(folder, "runtime.c"), "w") as file:
            file.writelines([f'#include "{name}"\n' for name in names if name.endswith(".c")])
        _run([*compiler, *options, *headers, "-c", "runtime.c"], folder)
        # For code that cannot include the headers, their inline functions as ordinary ones.
        header = os.path.join(SOURCES, "mew.h")
        _run([*compiler, *options, "-Dstatic=extern", "-w", "-x", "c", "-c", header, "-o", "inline.o"], folder)

    return stored_folder("c-runtime", digest(b"\0".join(facts)), fill)


def object_cache() -> str:
    return os.path.join(cache_folder(), "c-objects")


def compile_parts(parts: dict[str, str], program: str) -> dict[str, bytes]:
    """Compiles on all cores, and links. A part whose text has been compiled before comes from the cache."""
    from concurrent.futures import ThreadPoolExecutor

    compiler = find_compiler()
    extra = _words_of("CFLAGS")
    runtime = _runtime(compiler, extra)  # Its name stands for the compiler, its options and the headers.
    cache = object_cache()
    os.makedirs(cache, exist_ok=True)

    def compile_part(name: str) -> bytes:
        options = [*_MEANING, *_SPEED, *(["-fno-strict-aliasing"] if name.startswith(SHARED) else []), *extra]
        path = os.path.join(cache, digest(os.fsencode("\0".join([runtime, *options, parts[name]]))))
        data: bytes | None = load_value(path)
        if data is not None:
            os.utime(path)
            return data
        with tempfile.TemporaryDirectory(prefix="mew-") as folder:
            Path(folder, "part.c").write_bytes(parts[name].encode())
            _run([*compiler, *options, "-pipe", "-I", SOURCES, "-c", "part.c"], folder)
            data = Path(folder, "part.o").read_bytes()
        save_value(path, data)
        return data

    names = sorted(parts, key=lambda name: -len(parts[name]))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objects = dict(zip(names, pool.map(compile_part, names), strict=True))
    with FolderLock(cache):
        prune(cache, _KEPT_OBJECTS)
    return _link({name.removesuffix(".c") + ".o": objects[name] for name in parts}, program, [], ["runtime.o"])
