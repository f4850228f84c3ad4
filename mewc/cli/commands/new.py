"""`mew new`."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from mewc.cli.arguments import Arguments
from mewc.driver.naming import is_reserved
from mewc.errors import MewError
from mewc.syntax.tokens import KEYWORDS
from mewc.toolchain.dotnet import FRAMEWORK_MONIKER
from mewc.toolchain.locations import RUNTIME_FOLDER

_GREETING = """\
/// What to say to `name`.
pub fn greeting(name: string) -> string {
    return $"Hello, {name}!";
}

[test]
fn greets_by_name() {
    assert(greeting("Mew") == "Hello, Mew!");
}
"""
_PROJECT = f"""\
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>{FRAMEWORK_MONIKER}</TargetFramework>
    <LanguageTargets>$(MSBuildThisFileDirectory)Mew.targets</LanguageTargets>
  </PropertyGroup>
</Project>
"""


def execute(arguments: Arguments) -> int:
    folder = arguments.name
    if not folder:
        raise MewError("the name is empty")
    if os.path.lexists(folder) and (not os.path.isdir(folder) or os.listdir(folder)):
        raise MewError(f"{folder} already exists; choose another name")
    files = {".gitignore": ".mew/\n"}
    if arguments.lib:
        name = re.sub(r"\W+", "_", os.path.basename(os.path.abspath(folder))).strip("_")
        if not name[:1].isalpha() or name in KEYWORDS or name == "std" or is_reserved(name):
            name = f"lib_{name}"
        directives = f'#name "{name}"\n#version "0.1.0"\n'
        if arguments.msbuild:
            directives += f'#reference "project:{name}.mewproj"\n'
            files[f"{name}.mewproj"] = _PROJECT
            files["Mew.targets"] = Path(RUNTIME_FOLDER, "msbuild", "Mew.targets").read_text("utf-8")
            files[".gitignore"] += "bin/\nobj/\n"
        files["lib.mew"] = f"{directives}\nnamespace {name};\n\n{_GREETING}"
    else:
        files["main.mew"] = f'println(greeting("world"));\n\n{_GREETING}'
    os.makedirs(folder, exist_ok=True)
    for file_name, text in files.items():
        with open(os.path.join(folder, file_name), "x", encoding="utf-8", newline="\n") as file:
            file.write(text)
    made = "a project here" if folder == "." else folder
    word = subprocess.list2cmdline([folder]) if sys.platform == "win32" else shlex.quote(folder)
    print(f"Made {made}. Try `mew {'test' if arguments.lib else 'run'} {word}`.")
    return 0
