"""`mew new`."""

import os
import re
import shlex
import subprocess
import sys

from mewc.cli.arguments import Arguments
from mewc.driver.loading import is_reserved
from mewc.errors import MewError
from mewc.syntax.tokens import KEYWORDS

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
        files["lib.mew"] = f'#name "{name}"\n\nnamespace {name};\n\n{_GREETING}'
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
