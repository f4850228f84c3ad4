"""The static classes that hold what is in no type: top-level functions and constants, and extensions."""

from __future__ import annotations

from typing import Final, final

import mewc.cil.definitions as definitions
import mewc.cil.ecma.flags as flags
import mewc.cil.framework as framework
import mewc.cil.names as names
import mewc.cil.surface as surface
import mewc.cil.types as types
import mewc.cil.writing as writing
from mewc.cil.emitter import Emitter
from mewc.symbols.model import ConstantSymbol, FunctionSymbol, LibraryKind, Visibility

_EXTENSION: Final = "System.Runtime.CompilerServices.Extension"
_STATIC_CLASS: Final = flags.TYPE_ABSTRACT | flags.TYPE_SEALED | flags.TYPE_BEFORE_FIELD_INIT


@final
class Container:
    def __init__(self, namespace: str, name: str) -> None:
        self.namespace = namespace
        self.name = name
        self.functions: list[FunctionSymbol] = []
        self.constants: list[ConstantSymbol] = []
        self.overloaded: list[FunctionSymbol] = []  # For the sequences of other .NET languages.


def _container(containers: dict[tuple[str, str], Container], namespace: str, name: str) -> Container:
    container = containers.get((namespace, name))
    if container is None:
        container = containers[namespace, name] = Container(namespace, name)
    return container


def gather(e: Emitter, functions: list[FunctionSymbol]) -> list[Container]:
    containers: dict[tuple[str, str], Container] = {}
    is_program = e.library.kind is LibraryKind.PROGRAM
    for function in functions:
        if definitions.is_written(function):
            container = _container(containers, function.namespace, names.container_name(function))
            while is_program and len(container.functions) == definitions.MAX_METHODS:
                # Nothing else is compiled against a program, so its functions may go anywhere.
                container = _container(containers, function.namespace, container.name + "$more")
            container.functions.append(function)
    for constant in e.library.constants:
        if constant.visibility is Visibility.PUBLIC and constant.is_evaluated and not is_program:
            _container(containers, constant.namespace, names.FUNCTIONS).constants.append(constant)
    return list(containers.values())


def plan_container(e: Emitter, container: Container) -> None:
    token = e.plan_type()
    if e.is_runtime:
        e.named_tokens[container.name] = token
    for _ in container.constants:
        e.plan_field()
    for function in container.functions:
        e.methods[function] = e.plan_method()
    if e.library.kind is not LibraryKind.PROGRAM:
        container.overloaded = surface.taking_sequences(container.functions)
    for _ in container.overloaded:
        e.plan_method()


def _is_extension_method(function: FunctionSymbol) -> bool:
    """Whether C# can call it as if it were the receiver's own."""
    receiver = function.receiver
    return receiver is not None and not receiver.is_by_reference and function.visibility is Visibility.PUBLIC


def _write_container(e: Emitter, container: Container) -> bool:
    """Says whether it has extension methods, which C# looks for only where their class and assembly are marked."""
    visibilities = [function.visibility for function in container.functions]
    type_flags = _STATIC_CLASS | (flags.TYPE_PUBLIC if container.constants or Visibility.PUBLIC in visibilities else 0)
    base = framework.framework_type(e, "System.Object")
    token = e.module.add_type(type_flags, container.namespace, container.name, base)
    for constant in container.constants:
        literal = flags.PUBLIC | flags.STATIC | flags.FIELD_LITERAL
        field = e.module.add_field(literal, constant.name, types.encode(e, constant.type))
        writing.set_constant(e, field, constant.type, constant.value)
    if container.functions:
        e.span = container.functions[-1].span
        e.check_limit(len(container.functions), definitions.MAX_METHODS, "functions in one namespace of a library")
    for function in container.functions:
        definitions.write_function(e, function, definitions.access(function) | flags.STATIC)
    extensions = [e.methods[function] for function in container.functions if _is_extension_method(function)]
    for function in container.overloaded:
        overload = surface.write_overload(e, function)
        extensions += [overload] if _is_extension_method(function) else []
    if type_flags & flags.TYPE_PUBLIC and e.library.kind is not LibraryKind.PROGRAM:
        surface.mark_not_null(e, token)
    for parent in [token, *extensions] if extensions else []:
        framework.mark(e, parent, _EXTENSION)
    return bool(extensions)


def write_containers(e: Emitter, containers: list[Container]) -> None:
    extending = [container for container in containers if _write_container(e, container)]
    if extending:
        framework.mark(e, e.module.token, _EXTENSION)
