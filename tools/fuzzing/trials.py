"""Takes one input through the compiler. Inputs are compiled, never run."""

from __future__ import annotations

import random
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

import mewc
from fuzzing.corpus import ROOT
from fuzzing.mutations import mutate
from harness.assemblies import compile_every_method, load_folder
from mewc.cil.assembly import write_assembly
from mewc.diagnostics.rendering import render
from mewc.driver.building import translate
from mewc.driver.options import TARGETS, Options
from mewc.driver.reading import Files
from mewc.driver.session import Rejected, Session
from mewc.driver.stack import run_stages
from mewc.hir.nodes import Function
from mewc.hir.printer import format_function
from mewc.ide.formatter import format_text
from mewc.symbols.model import LibraryKind
from mewc.wasm.encoding import encode

REJECTED = "rejected"
COMPILED = "compiled"
_TARGETS = ["dotnet"] * 12 + [name for name, target in TARGETS.items() if target.module]  # Those compile `std` too.
_FORMATTED_SHARE = 0.2


class Trials:
    def __init__(self) -> None:
        self.files = Files()
        self.folder = Path(tempfile.mkdtemp(prefix="mew-fuzz-"))
        mewc.build(ROOT / "samples/hello", output=self.folder)
        (self.folder / "main.dll").unlink()

    def close(self) -> None:
        shutil.rmtree(self.folder)

    def run(self, seed: int) -> str:
        """Gives REJECTED or COMPILED. Anything that it raises is a fault of the compiler."""
        path, text = mutate(seed)
        chance = random.Random(f"options {seed}")
        options = Options(verify=chance.random() < 0.5, debug=chance.random() < 0.25)
        options.target = "dotnet" if re.search(r"\b(System|try)\b", text) else chance.choice(_TARGETS)
        if chance.random() < _FORMATTED_SHARE:
            run_stages(lambda: _format(text))
        self.files.overlays = {str(path): text}
        session = Session(str(path), options, self.files)
        try:
            assemblies = run_stages(lambda: _compile(session))
        except Rejected:
            errors = [render(item, session.sources, "/") for item in session.findings() if item.is_error]
            assert errors, "the program is rejected without an error"
            return REJECTED
        for name, data in assemblies.items():
            (self.folder / f"{name}.dll").write_bytes(data)
        try:
            loaded = load_folder(self.folder) if assemblies else {}
            for name in assemblies:
                compile_every_method(loaded[name])
        finally:
            for name in assemblies:
                (self.folder / f"{name}.dll").unlink()
        return COMPILED


def _format(text: str) -> None:
    formatted = format_text(text)
    assert format_text(formatted) == formatted, "formatting twice differs from formatting once"


def _compile(session: Session) -> dict[str, bytes]:
    project = session.project
    assemblies = {}
    for unit in project.units if session.options.target == "dotnet" else [project.root]:
        compilation = session.declare(unit)
        compilation.mir.on_hir = _print
        session.check(compilation)
        if session.options.target == "dotnet":
            assemblies[unit.name] = write_assembly(compilation.lower(), compilation.library).dll
        elif compilation.library.entry:
            _validate(session.options.target, translate(session, compilation)[1])
        session.stop_on_errors()
    return assemblies


def _validate(target: str, translated: Any) -> None:
    """As far as needs no other program."""
    if target == "wasm":
        encode(translated.module)
    elif target == "llvm":
        from llvmlite import binding

        binding.parse_assembly(translated, binding.create_context()).verify()


def _print(function: Function) -> None:
    """The printer refuses a node that the binder left pending."""
    if function.symbol.library.kind is not LibraryKind.STD:
        format_function(function)
