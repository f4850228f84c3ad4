"""Declares a function or method: its symbol, receiver, type parameters, parameters and result."""

from __future__ import annotations

from typing import TYPE_CHECKING

import mewc.hir.declarations.codes as codes
import mewc.hir.declarations.conditions as conditions
import mewc.hir.declarations.defaults as defaults
import mewc.hir.declarations.externals as externals
import mewc.hir.declarations.modifiers as modifiers
import mewc.hir.declarations.type_bodies as type_bodies
import mewc.hir.declarations.type_headers as type_headers
import mewc.hir.declarations.type_names as type_names
import mewc.syntax.declarations as syntax
from mewc.hir.declarations.host_types import can_be_stored
from mewc.hir.declarations.scopes import Origin, Scope
from mewc.symbols.known_futures import FUTURE
from mewc.symbols.model import FunctionKind, FunctionSymbol, Variable, Visibility
from mewc.symbols.types import ERROR, UNIT, VOID, NamedType, Type, TypeParameter

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World


def create(world: World, scope: Scope, declaration: syntax.FunctionDeclaration, kind: FunctionKind) -> FunctionSymbol:
    """`kind` is what an instance method is in this place."""
    library = scope.file.library
    is_static = scope.owner is None or bool(declaration.modifiers & syntax.STATIC)
    if kind is FunctionKind.REQUIRED:
        is_static = False
        modifiers.check_modifiers(
            world, declaration, syntax.PUB | syntax.ASYNC, "an interface's member", codes.INTERFACE_MODIFIER
        )
    else:
        allowed = syntax.PUB | syntax.INTERNAL | syntax.STATIC | syntax.EXTERNAL
        is_external = bool(declaration.modifiers & syntax.EXTERNAL)
        what = "an `external` function" if is_external and declaration.modifiers & syntax.ASYNC else "a function"
        allowed |= 0 if is_external else syntax.ASYNC
        modifiers.check_modifiers(world, declaration, allowed, what, codes.MISPLACED_MODIFIER)
        if is_external:
            kind = externals.kind_of(library, declaration)
        elif is_static:
            kind = FunctionKind.PLAIN
    function = new_symbol(scope, declaration.name, declaration.name_span, modifiers.visibility(declaration), kind)
    function.doc = declaration.doc
    function.is_static = is_static
    world.record(function.span, function)
    return function


def new_symbol(scope: Scope, name: str, span: int, visibility: Visibility, kind: FunctionKind) -> FunctionSymbol:
    library = scope.file.library
    function = FunctionSymbol(name, span, library, visibility, kind)
    if kind is FunctionKind.REQUIRED:
        function.visibility = Visibility.PUBLIC
    function.namespace = scope.file.namespace.full_name
    owner = function.owner = scope.owner
    if scope.is_conditional:
        function.is_conditional = function.is_extension = True
    elif isinstance(owner, NamedType) and owner.symbol.library is library and kind is not FunctionKind.SUPPLIED:
        function.is_extension = owner.symbol.is_interface and kind is not FunctionKind.REQUIRED
        if not function.is_extension:
            owner.symbol.methods.append(function)
    else:
        function.is_extension = owner is not None
    library.functions.append(function)
    return function


def declare_receiver(function: FunctionSymbol) -> None:
    """Also gives the function the generics that come before its own."""
    receiver_type = function.owner
    if receiver_type is None:
        return
    if isinstance(receiver_type, NamedType):
        symbol = receiver_type.symbol
        function.generics = symbol.type_parameters
        implementer = symbol.self_parameter
        if function.is_conditional:
            function.generics = conditions.parameters_of(receiver_type)
            implementer = TypeParameter("Self", symbol.span)
            implementer.bounds = [receiver_type]
        if function.kind is FunctionKind.SUPPLIED:
            assert implementer is not None
            function.generics = [*function.generics, implementer]
            receiver_type = implementer
    if not function.is_static:
        receiver = function.receiver = new_parameter("self", function.span, receiver_type, False)
        receiver.is_by_reference = receiver_type.is_struct or function.kind is FunctionKind.SUPPLIED


def new_parameter(name: str, span: int, type: Type, is_mutable: bool) -> Variable:
    parameter = Variable(name, span, type, is_mutable)
    parameter.is_parameter = True
    return parameter


def declare_signature(
    world: World, scope: Scope, function: FunctionSymbol, declaration: syntax.FunctionDeclaration
) -> None:
    declare_receiver(function)
    if declaration.type_parameters:
        scope = Scope(scope.file, scope.owner, scope)
        own = function.type_parameters = type_headers.create_parameters(world, scope, declaration.type_parameters)
        pending = type_headers.add_hidden_parameters(world, scope, own, declaration.type_parameters)
        type_headers.resolve_bounds(world, scope, pending)
        function.generics = function.generics + own
    world.origins[function] = Origin(scope, declaration)
    _declare_parameters(world, scope, function, declaration)
    if declaration.result is not None:
        function.result = type_names.resolve(world, scope, declaration.result, True)
    if declaration.attributes:
        _apply_attributes(world, function, declaration)
    if declaration.modifiers & syntax.EXTERNAL and function.kind is not FunctionKind.REQUIRED:
        externals.declare(world, function, declaration)
    elif declaration.modifiers & syntax.ASYNC:
        _give_future(world, function, declaration)
    if not declaration.is_damaged:
        check_body(world, function, declaration.body is not None)


def _give_future(world: World, function: FunctionSymbol, declaration: syntax.FunctionDeclaration) -> None:
    span = declaration.modifier_span(syntax.ASYNC)
    if function.is_noreturn:
        function.is_noreturn = False
        title = f"`{function.name}` returns a `Future` at its first wait, so it cannot be `[noreturn]`"
        world.diagnostics.error(codes.NORETURN_WITH_RESULT, span, title, "Remove the attribute.")
    value = UNIT if function.result is VOID else function.result
    value = value if can_be_stored(world, value, span, "the value of a `Future`") else ERROR
    function.result = world.known_type(FUTURE).instantiate((value,))


def check_body(world: World, function: FunctionSymbol, has_body: bool) -> None:
    if has_body == function.has_body():
        return
    name = function.name if function.accessor_of is None else function.accessor_of.name
    if not has_body:
        title, hint = f"`{name}` needs a body", "Only an interface's members and `external` functions end in `;`."
    elif function.kind is FunctionKind.REQUIRED:
        title = f"`{name}` is an interface's member, so it has no body"
        hint = "To give every implementer this member, move it to an `impl` block on the interface."
    else:
        title, hint = f"`{name}` is `external`, so it has no body", "End its signature with `;`."
    world.diagnostics.error(codes.BODY_MISMATCH, function.span, title, hint)


def has_same_parameters(first: FunctionSymbol, second: FunctionSymbol) -> bool:
    if len(first.parameters) != len(second.parameters) or len(first.type_parameters) != len(second.type_parameters):
        return False
    renamed: tuple[Type, ...] = tuple(first.type_parameters)
    for one, other in zip(first.parameters, second.parameters, strict=True):
        if one.type.has_error or one.type is not other.type.substitute(second.type_parameters, renamed):
            return False
    return True


def report_same_parameters(world: World, earlier: FunctionSymbol, function: FunctionSymbol) -> bool:
    if not has_same_parameters(earlier, function):
        return False
    title = f"`{function.name}` is declared twice with the same parameters"
    hint = "Overloads must differ in their parameters' types; a different result is not enough."
    world.diagnostics.error(codes.DUPLICATE_OVERLOAD, function.span, title, hint).note(earlier.span, "first here")
    return True


def _declare_parameters(
    world: World, scope: Scope, function: FunctionSymbol, declaration: syntax.FunctionDeclaration
) -> None:
    defaulted: Variable | None = None
    for written in declaration.parameters:
        type = type_names.resolve(world, scope, written.type)
        if written.gathers and not can_be_stored(world, type, written.type.span, "gathered in an array"):
            type = ERROR
        parameter = new_parameter(written.name, written.name_span, type, written.is_mutable)
        parameter.scope = declaration.span
        world.record(parameter.span, parameter)
        for earlier in function.parameters:
            if earlier.name == parameter.name:
                type_bodies.report_duplicate(
                    world, codes.DUPLICATE_VARIABLE, earlier.name, parameter.span, earlier.span
                )
                break
        function.parameters.append(parameter)
        if written.is_output:
            parameter.is_by_reference = function.kind is FunctionKind.FOREIGN
            if not parameter.is_by_reference:
                title, hint = "Only an `[ffi]` function can declare an `out` parameter", "Return a tuple instead."
                world.diagnostics.error(codes.MISPLACED_OUT, written.span, title, hint)
        if written.gathers:
            parameter.type = type.array()
            parameter.is_gathering = written is declaration.parameters[-1]
            if not parameter.is_gathering:
                world.diagnostics.error(codes.BAD_GATHERING, written.span, "A gathering parameter must be the last one")
            elif written.default is not None:
                world.diagnostics.error(
                    codes.BAD_GATHERING, written.default.span, "A gathering parameter has no default"
                )
        elif written.default is not None:
            defaults.declare(world, scope, parameter, written.default)
            defaulted = parameter
        elif defaulted is not None:
            title = f"`{parameter.name}` needs a default, because it follows a parameter that has one"
            hint = f"Give it a default, or move it before `{defaulted.name}`."
            error = world.diagnostics.error(codes.DEFAULT_NEEDED, parameter.span, title, hint)
            error.note(defaulted.span, "this has a default")
            defaulted = None


def _apply_attributes(world: World, function: FunctionSymbol, declaration: syntax.FunctionDeclaration) -> None:
    modifiers.check_function_attributes(world, function.library, declaration)
    if modifiers.keeps_attributes(function.library, declaration):
        function.attributes = modifiers.kept_attributes(declaration)
    elif not declaration.modifiers & syntax.EXTERNAL:
        binding = modifiers.attribute(declaration, "ffi") or modifiers.attribute(declaration, "host")
        if binding is not None:
            title = f"`[{binding.name}]` needs a `static external` function"
            world.diagnostics.error(codes.BAD_ATTRIBUTE, binding.span, title)
            if declaration.body is None:
                function.kind = FunctionKind.FOREIGN
    if modifiers.has_attribute(declaration, "noreturn"):
        function.is_noreturn = True
        if function.result is not VOID and not function.result.has_error and declaration.result is not None:
            title = f"`{function.name}` never returns, so it cannot have a result"
            world.diagnostics.error(codes.NORETURN_WITH_RESULT, declaration.result.span, title, "Remove the result.")
    test = modifiers.attribute(declaration, "test")
    if test is not None:
        is_plain = function.owner is None and function.kind is FunctionKind.PLAIN and not function.generics
        function.is_test = is_plain and not function.parameters and function.result is VOID
        if not function.is_test:
            title = "A test is a top-level function without parameters, type parameters or a result"
            world.diagnostics.error(codes.BAD_ATTRIBUTE, test.span, title, "It fails through `assert` or `panic`.")
