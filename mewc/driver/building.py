"""Takes a project through a back end, to bring an output folder up to date or only to see what it refuses."""

from __future__ import annotations

import os

from mewc.cache import read_file, write_atomically
from mewc.driver.loading import RUNTIME_NAME, STD_NAME, Project, Unit
from mewc.driver.options import TARGETS, Options
from mewc.driver.outputs import Part, write_output
from mewc.driver.paths import RUNTIME_START, STD_START
from mewc.driver.records import Record
from mewc.driver.session import Rejected, Session
from mewc.errors import MewError
from mewc.symbols.model import LibraryKind
from mewc.toolchain.locations import compiler_fingerprint, digest
from mewc.toolchain.store import stored_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mewc.closed.nodes import Program
    from mewc.driver.compilation import Compilation

PACKAGES = "<packages>"  # The part that holds their files. No assembly can have this name.


def build(session: Session, record: Record) -> None:
    """Nothing is written unless all of it compiles."""
    parts, project = make_parts(session, record), session.project
    record.inputs = project.inputs
    write_output(parts, project.root.name + TARGETS[session.options.target].suffix, record)
    session.timings.lap("write")


def make_parts(session: Session, record: Record) -> dict[str, Part]:
    """The whole output, in memory. A library that is as the record has it is not compiled again."""
    if TARGETS[session.options.target].module:
        return {session.project.root.name: Part("", _closed_output(session))}
    parts = _assemblies(session, record)
    _add_packages(session.project, parts, record)
    return parts


def check(session: Session) -> None:
    """Finds all that a build would report, short of running the C compiler."""
    compilation = session.checked()
    units = session.project.units
    if TARGETS[session.options.target].module and compilation.library.entry:
        translate(session, compilation)
    elif session.options.target == "dotnet" and len(units) == 1:
        _assembly_of(session, compilation)
    elif session.options.target == "dotnet":
        for unit in units:
            _assembly(session, unit)


def _assemblies(session: Session, record: Record) -> dict[str, Part]:
    project = session.project
    if session.has_errors:
        session.checked()  # To report all that it can before it stops.
    parts: dict[str, Part] = {}
    for unit in project.units:
        paths = [tree.file.path for tree in unit.trees] + unit.assemblies
        facts = [f"{path}\0{project.inputs.files[path]}" for path in paths]
        facts += [package.sha512 for package in unit.packages]
        key = digest(os.fsencode("\0".join(facts + [parts[reference.name].key for reference in unit.references])))
        is_unchanged = unit is not project.root and unit.name in record.parts and key == record.parts[unit.name][0]
        kept = record.files_of(unit.name) if is_unchanged else {}
        parts[unit.name] = Part(key, kept or _assembly(session, unit), is_new=not kept)
    _configure(project, parts)

    needed = dict(project.assemblies)
    if project.root.kind not in (LibraryKind.STD, LibraryKind.RUNTIME):
        folder = stored_folder("assemblies", compiler_fingerprint(), _build_own_assemblies)
        needed |= {name: os.path.join(folder, f"{name}.dll") for name in (STD_NAME, RUNTIME_NAME)}
        session.timings.lap("std")
    for name, path in needed.items():
        parts[name] = Part("", {f"{name}.dll": read_file(path)}, is_new=False)
    return parts


def _add_packages(project: Project, parts: dict[str, Part], record: Record) -> None:
    name, packages = project.root.name, project.root.packages
    # One that an earlier build left would hide from .NET whatever it does not list.
    has_manifest = os.path.exists(os.path.join(record.folder, f"{name}.deps.json"))
    if packages or has_manifest:
        from mewc.driver.assets import manifest, read_assets

        files = read_assets(packages)
        if f"{name}.runtimeconfig.json" in parts[name].files:
            files[f"{name}.deps.json"] = manifest(name, [f"{assembly}.dll" for assembly in parts], packages)
        if files:
            parts[PACKAGES] = Part("", files, is_new=False)


def _assembly(session: Session, unit: Unit) -> dict[str, bytes]:
    return _assembly_of(session, session.check(session.declare(unit), with_libraries=False))


def _assembly_of(session: Session, compilation: Compilation) -> dict[str, bytes]:
    from mewc.cil.assembly import write_assembly

    assembly = write_assembly(compilation.lower(), compilation.library)
    session.timings.lap("lir and cil")
    session.stop_on_errors()
    name = compilation.unit.name
    files = {f"{name}.dll": assembly.dll, f"{name}.pdb": assembly.pdb}
    if compilation.library.kind is LibraryKind.LIBRARY:
        from mewc.cil.documentation import documentation

        files[f"{name}.xml"] = documentation(compilation.library)
    if compilation.library.entry:
        files[f"{name}.runtimeconfig.json"] = b""  # `_configure` writes it, once the libraries are known too.
    return files


def _configure(project: Project, parts: dict[str, Part]) -> None:
    from mewc.cil.config import CALLS_DOTNET, runtime_config

    files, name = parts[project.root.name].files, f"{project.root.name}.runtimeconfig.json"
    if name in files:
        images = [parts[unit.name].files[f"{unit.name}.dll"] for unit in project.units]
        calls_dotnet = any(CALLS_DOTNET.encode() in image for image in images)
        files[name] = runtime_config(project.root.frameworks, calls_dotnet).encode()


def _build_own_assemblies(folder: str) -> None:
    for start in (RUNTIME_START, STD_START):
        session = Session(start, Options())
        unit = session.project.root
        try:
            files = _assembly(session, unit)
        except Rejected:
            from mewc.diagnostics.rendering import render

            errors = [render(item, session.sources, "/") for item in session.findings() if item.is_error]
            raise MewError(f"{unit.name} does not compile:\n" + "\n".join(errors[:5])) from None
        for name, data in files.items():
            write_atomically(os.path.join(folder, name), data)


def translate(session: Session, compilation: Compilation) -> tuple[Program, object]:
    """Closes the program and gives it to its target, as far as that needs no other tool."""
    from mewc.closed.closing import close

    target, source = TARGETS[session.options.target], compilation.lower()
    program = close(source, compilation.library, target.splits)
    session.timings.lap("lir and closed")
    session.stop_on_errors()
    translated = target.back_end().translate(program, source.diagnostics)
    session.timings.lap(target.stage)
    session.stop_on_errors()
    return program, translated


def _closed_output(session: Session) -> dict[str, bytes]:
    name, compilation = session.options.target, session.checked()
    if not compilation.library.entry:
        raise MewError(f"a library has no {name} output of its own: it is linked into each program that references it")
    files: dict[str, bytes] = TARGETS[name].back_end().finish(*translate(session, compilation), compilation.unit.name)
    session.timings.lap("toolchain")
    return files
