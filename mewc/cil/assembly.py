"""Turns one library's LIR into a .NET assembly."""

from __future__ import annotations

import struct
from typing import Final, final

import mewc.cil.bindings as bindings
import mewc.cil.containers as containers
import mewc.cil.definitions as definitions
import mewc.cil.ecma.flags as flags
import mewc.cil.ecma.signatures as sig
import mewc.cil.foreign as foreign
import mewc.cil.framework as framework
import mewc.cil.functions as functions
import mewc.cil.json_marks as json_marks
import mewc.cil.members as members
import mewc.cil.names as names
import mewc.cil.types as types
import mewc.cil.versions as versions
import mewc.cil.writing as writing
from mewc.cil.calls import HELD_METHOD, CopyHolder, FunctionHolder
from mewc.cil.codes import PAST_DOTNET_LIMIT
from mewc.cil.config import CALLS_DOTNET
from mewc.cil.ecma.heaps import FormatLimitError
from mewc.cil.ecma.pe import write_image
from mewc.cil.emitter import Emitter
from mewc.cil.entry import EntryPoint
from mewc.cil.helpers import request
from mewc.cil.loading import check_structs
from mewc.lir.model import Program
from mewc.symbols.model import Library

_TARGET_FRAMEWORK: Final = ".NETCoreApp,Version=v10.0"


@final
class Assembly:
    """The files NAME.dll and NAME.pdb. They are empty if a limit was passed, which has then been reported."""

    def __init__(self, name: str, dll: bytes, pdb: bytes) -> None:
        self.name = name
        self.dll = dll
        self.pdb = pdb


def write_assembly(program: Program, library: Library) -> Assembly:
    return emit_assembly(Emitter(program, library))


def emit_assembly(e: Emitter) -> Assembly:
    diagnostics = e.program.diagnostics
    try:
        _fill_module(e)
        if not diagnostics.error_count:
            dll, pdb = write_image(e.module, e.pdb)
            return Assembly(e.module.name, dll, pdb)
    except FormatLimitError as error:
        diagnostics.error(PAST_DOTNET_LIMIT, e.span, f"the program is too large for .NET: {error}")
    return Assembly(e.module.name, b"", b"")


def _fill_module(e: Emitter) -> None:
    module = e.program.module(e.library)
    own_types = [definition for definition in module.types if types.host_of(e, definition.symbol) is None]
    check_structs(e, own_types)
    holders = containers.gather(e, module.functions)
    if e.is_runtime:
        bindings.plan_foundations(e)
    surfaces = []
    for definition in own_types:
        surfaces.append(definitions.plan_type(e, definition))
        if e.is_runtime:
            e.named_tokens[definition.symbol.name] = e.types[definition.symbol]
    for holder in holders:
        containers.plan_container(e, holder)

    if e.is_runtime:
        bindings.write_foundations(e)
    for definition, surface in zip(own_types, surfaces, strict=True):
        definitions.write_type(e, definition, surface)
    containers.write_containers(e, holders)
    if e.library.entry is not None:
        request(e, "entry", EntryPoint(e.library.entry))
    _write_helpers(e)
    reaches_dotnet = e.calls_dotnet or e.library.uses_libraries()
    for definition, surface in zip(own_types, surfaces, strict=True):
        if surface is not None or reaches_dotnet:
            json_marks.mark_type(e, definition)
    _add_assembly_attributes(e)
    foreign.disable_marshalling(e)
    versions.add_version(e)


def _add_assembly_attributes(e: Emitter) -> None:
    assembly = e.module.token
    debuggable = framework.framework_type(e, "System.Diagnostics.DebuggableAttribute")
    framework.add_attribute(e, assembly, debuggable, [sig.BOOL, sig.BOOL], struct.pack("??", e.is_debug, e.is_debug))
    framework.mark(e, assembly, "System.Runtime.Versioning.TargetFramework", _TARGET_FRAMEWORK)
    if e.calls_dotnet:
        framework.mark(e, assembly, "System.Reflection.AssemblyMetadata", CALLS_DOTNET, "")
    # Inlined code reaches what its library keeps to itself. The runtime library knows Mew assemblies by this too.
    access = framework.runtime_type(e, framework.ACCESS_ATTRIBUTE)
    for name in [names.RUNTIME_ASSEMBLY, *[names.assembly_name(library) for library in e.used_libraries]]:
        quoted = name if name.replace(".", "").isidentifier() else f'"{name}"'  # .NET reads `,`, `=` and `'` as syntax.
        framework.add_attribute(e, assembly, access, [sig.STRING], sig.text(quoted))


def _write_helpers(e: Emitter) -> None:
    for number, helper in enumerate(e.waiting_helpers):  # It grows meanwhile.
        e.enter(helper.generics, [])
        name = names.with_arity(f"${helper.name}{number}", len(helper.generics))
        base = helper.base or framework.framework_type(e, "System.ValueType" if helper.is_struct else "System.Object")
        layout = flags.TYPE_EXPLICIT if helper.is_struct else flags.TYPE_BEFORE_FIELD_INIT
        if isinstance(helper, CopyHolder):
            layout |= flags.TYPE_ABSTRACT
        writing.add_generics(e, e.module.add_type(flags.TYPE_SEALED | layout, "", name, base), helper.generics)
        helper.write_members(e)
        if isinstance(helper, FunctionHolder):
            method_flags = flags.ASSEMBLY | flags.METHOD_HIDE_BY_SIG
            functions.add_function(e, helper.function, method_flags, HELD_METHOD, helper.signature(e))
        elif isinstance(helper, CopyHolder):
            copy = helper.function
            functions.add_function(e, copy, writing.HELPER, copy.name, members.signature(e, copy))
