"""Gives many scenes to both compilers at once, runs the calls that each accepts, and compares."""

from __future__ import annotations

import re
import subprocess
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import mewc
from csharp import find_csc, write_runtime_config
from csharp_calls.methods import UNNAMEABLE_MARK
from csharp_calls.scenes import Scene
from csharp_calls.vocabulary import LOCALS, Code
from mewc.hir.dotnet.codes import UNUSABLE_MEMBER
from mewc.toolchain.dotnet import find_dotnet

SAME, BOTH_REFUSE, UNNAMEABLE = "the same member and values", "refused by both", "refused, as Mew cannot name C#'s pick"
LENIENT, DIFFERENT = "accepted only by Mew's second try", "DIFFERENT"
_REFUSED = "error "
_NAMESPACES = """System System.Collections System.Collections.Generic System.Linq.Expressions System.Threading.Tasks
    System.Runtime.CompilerServices System.Runtime.InteropServices""".split()
_LENIENCIES = [  # What the call has, and what Mew's pick then has.
    (r"(?<![\w.])\d+(?![\w.])", r"char|<T[,>]| delegate"),  # A whole literal becomes a `char`, or what is inferred.
    (r"\| [^{]", "Action| delegate"),  # A lambda's value is dropped.
    ("Of::Function", "Step"),  # A function value becomes another delegate.
    ("Of::(Twice|Ignore)", "<T[,>]"),  # A function's parameters take part in inference.
]
_MEW_HEADER = '#reference "dll:Lib.dll"\nuse System;\nuse Lib;\n'


class Verdict(NamedTuple):
    scene: Scene
    call: Code
    csharp: str
    mew: str

    def kind(self) -> str:
        if self.csharp.startswith(_REFUSED):
            return BOTH_REFUSE if self.mew.startswith(_REFUSED) else LENIENT if self._is_lenient() else DIFFERENT
        if UNNAMEABLE_MARK in self.csharp and self.mew != self.csharp:
            return UNNAMEABLE if self.mew.startswith(f"{_REFUSED}{UNUSABLE_MEMBER}") else DIFFERENT
        return SAME if self.csharp == self.mew else DIFFERENT

    def _is_lenient(self) -> bool:
        """Mew's second try, where C# finds no overload. It never settles what C# finds ambiguous."""
        is_ambiguous = re.match(f"{_REFUSED}CS(0121|0034|0457|0229|0619)", self.csharp)
        taker = self.mew.partition(" <- ")[0]
        return not is_ambiguous and any(re.search(a, self.call.mew) and re.search(b, taker) for a, b in _LENIENCIES)

    def __str__(self) -> str:
        sides = f"C#:  {self.call.csharp}\n     {self.csharp}\nMew: {self.call.mew}\n     {self.mew}"
        return "\n".join([f"Scene {self.scene.seed}", *self.scene.declarations, sides])


def judge(seeds: Sequence[int], folder: Path) -> list[Verdict]:
    scenes = [Scene(seed) for seed in seeds]
    calls = [(scene, call) for scene in scenes for call in scene.calls]
    numbered = dict(enumerate(call for _, call in calls))
    theirs = _in_csharp(scenes, numbered, folder)
    ours = _in_mew(numbered, folder)
    return [Verdict(scene, call, theirs[number], ours[number]) for number, (scene, call) in enumerate(calls)]


def _locals(call: Code, side: int) -> str:
    return "".join(f"{code[side]} " for name, code in LOCALS.items() if re.search(rf"\b{name}\b", call[side]))


def _results(output: str) -> dict[int, str]:
    return {int(number): text for number, _, text in (line.partition(" ") for line in output.splitlines())}


def _in_csharp(scenes: list[Scene], calls: dict[int, Code], folder: Path) -> dict[int, str]:
    """Leaves Lib.dll in the folder. csc reports some errors only once there are no others."""
    usings = "".join(f"global using {name};\n" for name in _NAMESPACES)
    library = "\n".join(declaration for scene in scenes for declaration in scene.declarations)
    (folder / "Lib.cs").write_text(f"{usings}namespace Lib;\n{library}\n", encoding="utf-8")
    sources = [Path(__file__).with_name("Shared.cs"), "Lib.cs", "Calls.cs"]
    results: dict[int, str] = {}
    while True:
        left = [number for number in calls if number not in results]
        lines = [f"static string C{n}() {{ {_locals(calls[n], 0)}return {calls[n].csharp}; }}" for n in left]
        shown = "".join(f'Console.WriteLine("{n} " + Log.Run(C{n}));\n' for n in left)
        text = "using Lib; unsafe class Calls {\n" + "\n".join(lines) + f"\nstatic void Main() {{\n{shown}}} }}\n"
        (folder / "Calls.cs").write_text(text, encoding="utf-8")
        command = [*find_csc(), "-unsafe", "-warn:0", "-parallel-", "-preferreduilang:en", "-out:Lib.dll", *sources]
        ended = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
        if ended.returncode == 0:
            break
        errors = re.findall(r"(?m)^Calls\.cs\((\d+),\d+\): (error .*)", ended.stdout)
        if not errors:
            raise RuntimeError(f"The generated library in {folder} is not valid C#:\n{ended.stdout[:3000]}")
        results |= {left[int(line) - 2]: message for line, message in reversed(errors)}
    write_runtime_config(folder / "Lib.dll")
    return results | _results(subprocess.check_output([find_dotnet().host, folder / "Lib.dll"], encoding="utf-8"))


def _write_mew(calls: dict[int, Code], folder: Path) -> Path:
    lines = [f"fn c{n}() -> string {{ {_locals(call, 1)}return {call.mew}; }}\n" for n, call in calls.items()]
    lines.append('fn show(number: i32, call: fn() -> string) { println($"{number} {Log::Run(call)}"); }\n')
    lines += [f"show({number}, c{number});\n" for number in calls]
    (folder / "main.mew").write_text(_MEW_HEADER + "".join(lines), encoding="utf-8")
    return folder / "main.mew"


def _in_mew(calls: dict[int, Code], folder: Path) -> dict[int, str]:
    try:
        ended = mewc.run(_write_mew(calls, folder), verify=True)
        if ended.returncode != 0:
            raise RuntimeError(ended.stderr)
        return _results(ended.stdout)
    except mewc.CompileError as error:
        numbers, first = list(calls), _MEW_HEADER.count("\n") + 1
        errors = [problem for problem in reversed(error.problems) if problem.is_error]
        refused = {numbers[each.line - first]: f"{_REFUSED}{each.code}: {each.message}" for each in errors}
        return refused | _in_mew({number: calls[number] for number in calls if number not in refused}, folder)
    except Exception:  # A crash: halving finds the calls that cause it.
        if len(calls) < 2:
            return dict.fromkeys(calls, f"crashed: {traceback.format_exc(-3)}")
        items = list(calls.items())
        return _in_mew(dict(items[: len(items) // 2]), folder) | _in_mew(dict(items[len(items) // 2 :]), folder)
