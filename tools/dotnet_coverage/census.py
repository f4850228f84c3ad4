"""Reflection lists the members and writes a use of each. A member counts if Mew compiles that."""

from __future__ import annotations

import re
import subprocess
from pathlib import Path

import mewc
from csharp import compile_csharp, write_runtime_config
from mewc.toolchain.dotnet import find_dotnet, find_framework

CORE, WEB = "Microsoft.NETCore.App", "Microsoft.AspNetCore.App"
_HERE = Path(__file__).parent
_USES_PER_COMPILE = 4000


def uses_of(framework: str, folder: Path) -> dict[str, str]:
    """By member. One that starts with `!` is the reason why there is none."""
    compile_csharp("-optimize", f"-out:{folder / 'Census.dll'}", _HERE / "Census.cs")
    dotnet, home = (find_dotnet(), find_dotnet().framework) if framework == CORE else find_framework(framework)
    write_runtime_config(folder / "Census.dll", home)
    lines = subprocess.check_output([dotnet.host, folder / "Census.dll", home], encoding="utf-8").splitlines()
    return {member: use for member, _, use in (line.partition("\t") for line in lines)}


def _write(framework: str, uses: list[str], folder: Path, ending: str = "") -> Path:
    """The first use is on line 3."""
    reference = "" if framework == CORE else f'#reference "framework:{framework}"'
    functions = "".join(f"pub fn use_{number}{use}\n" for number, use in enumerate(uses))
    (folder / "main.mew").write_text(f"{reference}\nuse System;\n{functions}{ending}", encoding="utf-8")
    return folder / "main.mew"


def refusals(framework: str, uses: dict[str, str], folder: Path) -> dict[str, str]:
    """The reason for each member that cannot be used."""
    found = {member: use[1:] for member, use in uses.items() if use.startswith("!")}
    written = [member for member in uses if member not in found]
    for start in range(0, len(written), _USES_PER_COMPILE):
        batch = written[start : start + _USES_PER_COMPILE]
        for problem in mewc.check(_write(framework, [uses[member] for member in batch], folder)):
            if problem.is_error:
                found.setdefault(batch[problem.line - 3], f"MEW{problem.code}: {re.sub('`.*?`', '…', problem.message)}")
    return found


def jit_compile(framework: str, uses: list[str], folder: Path) -> None:
    """Raises unless .NET compiles each to machine code."""
    ending = (_HERE / "compile_all.mew").read_text(encoding="utf-8")
    ended = mewc.run(_write(framework, uses, folder, ending), verify=True)
    compiled = len(set(ended.stdout.split()))
    if ended.returncode != 0 or compiled != len(uses):
        raise RuntimeError(f"The JIT compiled {compiled} uses of {len(uses)}.\n{ended.stderr}")
