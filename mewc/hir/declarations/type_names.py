"""Turns the syntax of a type into a type."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

import mewc.hir.declarations.agenda as agenda
import mewc.hir.declarations.bounds as bounds
import mewc.hir.declarations.codes as codes
import mewc.hir.declarations.host_types as host_types
import mewc.hir.declarations.lookup as lookup
import mewc.hir.declarations.type_headers as type_headers
import mewc.syntax.nodes as syntax
from mewc.diagnostics.model import Diagnostic
from mewc.diagnostics.phrases import counted
from mewc.hir.declarations.scopes import Scope
from mewc.symbols.model import Namespace, Symbol, TypeSymbol
from mewc.symbols.tuples import tuple_type
from mewc.symbols.types import (
    ERROR,
    PRIMITIVES_BY_NAME,
    UNIT,
    VOID,
    NamedType,
    Type,
    TypeParameter,
    angled,
    function_type,
)

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World

_NAMES_ELSEWHERE: Final = {
    "double": "f64",
    "long": "i64",
    "byte": "u8",
    "usize": "i32",
    "str": "string",
    "object": "any",
}


def resolve(world: World, scope: Scope, written: syntax.TypeSyntax, allow_void: bool = False) -> Type:
    if isinstance(written, syntax.NamedType):
        type = _resolve_name(world, scope, written)
        if type is VOID and not allow_void:
            hint = "`void` only says that a function returns nothing. The type with one value is `()`."
            world.diagnostics.error(codes.VOID_AS_VALUE, written.span, "No value has the type `void`", hint)
            return ERROR
        return type
    if isinstance(written, syntax.ArrayType):
        element = resolve_stored(world, scope, written.element, "put in an array")
        return ERROR if element is ERROR else element.array()
    if isinstance(written, syntax.FunctionType):
        parameters = tuple([resolve(world, scope, parameter) for parameter in written.parameters])
        result = VOID if written.result is None else resolve(world, scope, written.result, True)
        return world.place_function_type(function_type(parameters, result), written.span)
    if isinstance(written, syntax.TupleType):
        return tuple_type(
            scope.file.library, tuple([resolve_stored(world, scope, part, "put in a tuple") for part in written.parts])
        )
    if isinstance(written, syntax.AssociatedType):
        return _resolve_associated(world, scope, written)
    if isinstance(written, syntax.BoundedType):
        hint = f"Write it where `{written.name}` is declared, as in `fn name<{written.name}: …>(…)`."
        world.diagnostics.error(codes.MISPLACED_BOUND, written.span, "A bound cannot stand here", hint)
    return UNIT if isinstance(written, syntax.UnitType) else ERROR


def resolve_stored(world: World, scope: Scope, written: syntax.TypeSyntax, how: str) -> Type:
    """For a place that may be on the heap."""
    type = resolve(world, scope, written)
    return type if host_types.can_be_stored(world, type, written.span, how) else ERROR


def built_in(scope: Scope, written: syntax.NamedType) -> Type | None:
    """A type parameter or a primitive."""
    if written.qualifiers:
        return None
    found = scope.type_named(written.name)
    return found if found is not None else PRIMITIVES_BY_NAME.get(written.name)


def find_symbol(world: World, scope: Scope, written: syntax.NamedType) -> TypeSymbol | None:
    """The declaration that a name means, whatever its arguments. Reports a failure."""
    namespace: Namespace | None = None
    arity = len(written.arguments)
    if written.qualifiers:
        namespace = lookup.find_namespace(world, scope, written.qualifiers, relative=True)
        if namespace is None:
            return None
        found = lookup.find_in(world, scope, namespace, written.name, written.name_span, lookup.TYPES, arity)
    else:
        found = lookup.find(world, scope, written.name, written.name_span, lookup.TYPES, arity)
    if found is None:
        _report_unknown(world, scope, namespace, written)
    if not found:
        return None
    symbol = found[0]
    assert isinstance(symbol, TypeSymbol)
    world.record(written.name_span, symbol)
    if symbol.host is not None:
        host_types.report_obsolete(world, symbol.name, world.host.records[symbol].marks, written.name_span)
    return symbol


def instantiate(
    world: World,
    scope: Scope,
    symbol: TypeSymbol,
    written: list[syntax.TypeSyntax],
    associated_types: dict[str, Type],
    span: int,
) -> Type:
    if symbol.host is None:
        type_headers.complete(world, symbol)
    parameters = symbol.type_parameters
    if not parameters and not written:
        return symbol.instantiate(())
    arguments: list[Type | None] = [resolve(world, scope, argument) for argument in written]
    if symbol.host is not None:
        arguments = [host_types.as_type_argument(world, argument or ERROR) for argument in arguments]
    if len(written) != written_count(parameters):
        report_arity(world, symbol, len(written), span)
        return ERROR
    for parameter in parameters[len(written) :]:
        argument = associated_types.get(parameter.name) if parameter.is_associated else None
        if argument is None and parameter.is_associated:
            title = f"`{symbol.name}` needs its associated type `{parameter.name}` here"
            hint = f"Write it after any other type arguments: `{symbol.name}<{parameter.name} = i32>`."
            world.diagnostics.error(codes.WRONG_TYPE_ARGUMENTS, span, title, hint)
            return ERROR
        arguments.append(argument)
    bounds.project(world, parameters, arguments)
    complete = tuple([ERROR if argument is None else argument for argument in arguments])
    bounds.check(world, parameters, complete, span)
    return symbol.instantiate(complete)


def resolve_bindings(world: World, scope: Scope, symbol: TypeSymbol, written: syntax.NamedType) -> dict[str, Type]:
    """The `Item = i32` among a type's arguments."""
    declared = {parameter.name: parameter for parameter in symbol.type_parameters if parameter.is_associated}
    names = list(declared)
    bound: dict[str, Type] = {}
    for binding in written.bindings:
        type = resolve(world, scope, binding.type)
        if binding.name in bound:
            world.diagnostics.error(codes.WRONG_TYPE_ARGUMENTS, binding.name_span, f"`{binding.name}` is given twice")
        elif binding.name not in names:
            title = f"`{symbol.name}` has no associated type `{binding.name}`"
            hint = lookup.suggest(binding.name, names)
            world.diagnostics.error(codes.WRONG_TYPE_ARGUMENTS, binding.name_span, title, hint)
            bound = {name: bound.get(name, ERROR) for name in names}
        else:
            bound[binding.name] = type
            world.record_parameter(binding.name_span, declared[binding.name])
    return bound


def dependency_order(definitions: list[tuple[str, syntax.Node | None]]) -> list[int]:
    """The indexes of names and their types, each after those that it mentions, as far as cycles allow."""
    if len(definitions) < 2:
        return list(range(len(definitions)))
    waiting = {name: index for index, (name, _) in reversed(list(enumerate(definitions)))}
    order: dict[int, None] = {}
    for index in range(len(definitions)):
        if index not in order:
            waiting.pop(definitions[index][0], None)
            _order_mentioned(definitions[index][1], definitions, waiting, order)
            order[index] = None
    return list(order)


def _order_mentioned(
    node: syntax.Node | None,
    definitions: list[tuple[str, syntax.Node | None]],
    waiting: dict[str, int],
    order: dict[int, None],
) -> None:
    if isinstance(node, syntax.NamedType) and node.name in waiting:
        index = waiting.pop(node.name)
        _order_mentioned(definitions[index][1], definitions, waiting, order)
        order[index] = None
    for child in [] if node is None else node.children():
        _order_mentioned(child, definitions, waiting, order)


def written_count(parameters: list[TypeParameter]) -> int:
    count = 0
    for parameter in parameters:
        if not parameter.is_associated and parameter.projected_from is None:
            count += 1
    return count


def _associated(world: World, type: Type, name: str, span: int) -> Type | None:
    """`type::name`"""
    for interface in bounds.interfaces(world, type):
        for index, parameter in enumerate(interface.symbol.type_parameters):
            if parameter.is_associated and parameter.name == name:
                world.record_parameter(span, parameter)
                return interface.arguments[index]
    return None


def report_count(world: World, name: str, expected: int, given: int, span: int, declared_as: str) -> Diagnostic:
    """For a type, function or anything else with the wrong number of type arguments."""
    if expected == 0:
        return report_not_generic(world, name, span)
    title = f"`{name}` takes {counted(expected, 'type argument')}, but has {given} here"
    return world.diagnostics.error(codes.WRONG_TYPE_ARGUMENTS, span, title, f"It is `{declared_as}`.")


def report_not_generic(world: World, name: str, span: int) -> Diagnostic:
    return world.diagnostics.error(codes.NOT_GENERIC, span, f"`{name}` takes no type arguments")


def report_arity(world: World, symbol: TypeSymbol, given: int, span: int) -> None:
    count = written_count(symbol.type_parameters)
    error = report_count(
        world, symbol.name, count, given, span, symbol.name + angled([*symbol.type_parameters[:count]])
    )
    if symbol.span:
        error.note(symbol.span, "declared here")


def _resolve_name(world: World, scope: Scope, written: syntax.NamedType) -> Type:
    plain = built_in(scope, written)
    if plain is not None:
        if written.arguments or written.bindings:
            report_not_generic(world, written.name, written.span)
        if world.references is not None and str(plain) == written.name:
            world.record_parameter(written.name_span, plain)
        return plain
    symbol = find_symbol(world, scope, written)
    if symbol is None:
        return ERROR
    bindings = resolve_bindings(world, scope, symbol, written) if written.bindings else {}
    type = instantiate(world, scope, symbol, written.arguments, bindings, written.span)
    return world.host.as_mew_type(type) if symbol.host is not None else type


def _resolve_associated(world: World, scope: Scope, written: syntax.AssociatedType) -> Type:
    owner = resolve(world, scope, written.owner)
    found = _associated(world, owner, written.name, written.name_span)
    if found is None and not owner.has_error and written.name and not bounds.has_failed_bound(world, owner):
        title = f"`{owner}` has no associated type `{written.name}`"
        hint = "" if isinstance(owner, NamedType) else "It needs a bound on an interface that declares one."
        if isinstance(owner, NamedType) and world.agenda.stage == agenda.HEADERS:
            hint = f"Inside the `impl` that gives it, write `{written.name}` alone. It cannot mention itself."
        world.diagnostics.error(codes.UNKNOWN_TYPE, written.name_span, title, hint)
    elif found is ERROR and not owner.has_error:
        bounds.explain_unknown(world, written.span)
    return ERROR if found is None else found


def _report_unknown(world: World, scope: Scope, namespace: Namespace | None, written: syntax.NamedType) -> None:
    name = written.name
    if scope.file.is_uncertain:
        return
    home = lookup.missing_use(world, scope, name) if namespace is None else ""
    candidates: list[Symbol] = lookup.visible(world, scope, namespace) if lookup.wants_suggestions(world) else []
    where = "" if namespace is None else f" in `{namespace.full_name}`"
    error = world.diagnostics.error(codes.UNKNOWN_TYPE, written.name_span, f"There is no type `{name}`{where}")
    if any([symbol.name == name for symbol in candidates]):
        error.hint = f"`{name}` is declared, but not as a type."
    elif home:
        lookup.suggest_use(error, scope, home)
    elif name in _NAMES_ELSEWHERE:
        error.hint = f"Mew calls it `{_NAMES_ELSEWHERE[name]}`."
    else:
        error.hint = lookup.suggest(name, _type_names(candidates))


def _type_names(symbols: list[Symbol]) -> list[str]:
    return [*[symbol.name for symbol in symbols if isinstance(symbol, TypeSymbol)], *PRIMITIVES_BY_NAME]


def likely_meant(world: World, scope: Scope, name: str) -> str:
    """The name of the type that an unknown one is a misspelling of, or nothing."""
    return lookup.nearest(name, _type_names(lookup.visible(world, scope))) if lookup.wants_suggestions(world) else ""
