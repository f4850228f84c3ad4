"""Takes one input through the compiler. Inputs are compiled, never run."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path

import mewc
from fuzzing.mutations import ROOT, mutate
from harness.assemblies import compile_every_method, load_folder
from mewc.cil.assembly import write_assembly
from mewc.closed.closing import close
from mewc.diagnostics.rendering import render
from mewc.driver.loading import Files
from mewc.driver.options import Options
from mewc.driver.session import Rejected, Session
from mewc.driver.stack import run_stages
from mewc.hir.nodes import Function
from mewc.hir.printer import format_function
from mewc.ide.formatter import format_text
from mewc.native.generation import print_c

REJECTED = "rejected"
COMPILED = "compiled"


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
        options = Options()
        options.verify = True
        options.debug = seed % 4 == 0
        options.target = "native" if seed % 7 == 0 else "dotnet"
        self.files.overlays = {str(path): text}
        session = Session(str(path), options, self.files)
        try:
            assemblies = run_stages(lambda: _compile(session, text))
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


def _compile(session: Session, text: str) -> dict[str, bytes]:
    formatted = format_text(text)
    assert format_text(formatted) == formatted, "formatting twice differs from formatting once"
    project = session.load()
    assemblies = {}
    for unit in project.units if session.options.target == "dotnet" else [project.root]:
        compilation = session.declare(project, unit)
        compilation.mir.on_hir = _print
        session.check(compilation)
        if session.options.target == "dotnet":
            assemblies[unit.name] = write_assembly(compilation.lower(), compilation.library).dll
        elif compilation.library.entry:
            print_c(close(compilation.lower(), compilation.library))
        session.stop_on_errors()
    return assemblies


def _print(function: Function) -> None:
    """The printer refuses a node that the binder left pending."""
    format_function(function)
