"""Which interfaces a type implements, and whether type arguments meet their bounds."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Final

import mewc.hir.declarations.agenda as agenda
import mewc.hir.declarations.built_in_bounds as built_in_bounds
import mewc.hir.declarations.codes as codes
import mewc.hir.declarations.host_types as host_types
import mewc.hir.declarations.impls as impls
from mewc.symbols import known
from mewc.symbols.host import is_stack_only
from mewc.symbols.model import LibraryKind, TypeSymbol
from mewc.symbols.types import ANY, ERROR, VOID, ArrayType, NamedType, Primitive, Type, TypeParameter

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World

_NONE: Final[list[NamedType]] = []
_MAX_TEXT_DEPTH: Final = 32


def interfaces(world: World, type: Type) -> list[NamedType]:
    """An interface counts as its own, a type parameter has its bounds, and a .NET type has its base types too."""
    if isinstance(type, TypeParameter):
        if len(type.bounds) == 1:
            return interfaces(world, type.bounds[0])
        return list(dict.fromkeys([each for bound in type.bounds for each in interfaces(world, bound)]))
    if not isinstance(type, NamedType):
        return _NONE
    symbol = type.symbol
    if symbol.host is not None:
        world.host.complete(symbol)
    elif world.unopened_impls and not symbol.is_interface:
        impls.open_all(world, symbol)
    found: list[NamedType] = [type] if symbol.is_interface else []
    for conformance in symbol.conformances:
        interface = type.specialize(conformance.interface)
        assert isinstance(interface, NamedType)
        found.append(interface)
    return found


def implementations(world: World, type: Type, interface: TypeSymbol) -> list[NamedType]:
    return [found for found in interfaces(world, type) if found.symbol is interface]


def has_failed_bound(world: World, type: Type) -> bool:
    """Whether the type was meant to implement something that could not be resolved."""
    if isinstance(type, NamedType):
        return type.symbol.own_type() in world.failed_bounds or type.symbol.name in world.misspelt_implementers
    return type in world.failed_bounds


def meets_but_for_mistake(world: World, type: Type) -> bool:
    """Whether a reported mistake in one of its `impl`s or bounds may be why the type lacks an interface."""
    return has_failed_bound(world, type) or any([interface.has_error for interface in interfaces(world, type)])


def meets(world: World, type: Type, bound: NamedType) -> bool:
    if type.has_error or bound.has_error:
        return True
    if is_display(bound):
        return _has_text(world, type, [], needs_bound=True)
    if known.NUMBER.matches(bound):
        return built_in_bounds.is_number(type) or has_failed_bound(world, type)
    if known.EQUATABLE.matches(bound):
        return built_in_bounds.incomparable_part(type) is None or has_failed_bound(world, type)
    if known.COMPARABLE.matches(bound) and bound.arguments[0] is type and built_in_bounds.is_ordered(world, type):
        return True
    if bound.symbol.host is not None:
        from mewc.interop.relations import meets as meets_in_dotnet

        return meets_in_dotnet(world.host, type, bound) or meets_but_for_mistake(world, type)
    return bound in interfaces(world, type) or meets_but_for_mistake(world, type)


def are_met(world: World, parameters: list[TypeParameter], arguments: tuple[Type, ...]) -> bool:
    for parameter, argument in zip(parameters, arguments, strict=False):
        for declared in parameter.bounds:
            bound = declared.substitute(parameters, arguments)
            if isinstance(bound, NamedType) and not meets(world, argument, bound):
                return False
    return True


def project(world: World, parameters: list[TypeParameter], arguments: list[Type | None]) -> None:
    """Fills in each hidden `S::Item` whose `S` is known."""
    for index, parameter in enumerate(parameters):
        base = parameter.projected_from
        if base is None or arguments[index] is not None or base not in parameters:
            continue
        implementer = arguments[parameters.index(base)]
        if implementer is None:
            continue
        for bound in base.bounds:
            found = implementations(world, implementer, bound.symbol)
            if found and parameter in bound.arguments:
                arguments[index] = _likeliest(found, bound, parameters, arguments).arguments[
                    bound.arguments.index(parameter)
                ]
                break


def _likeliest(
    found: list[NamedType], bound: NamedType, parameters: list[TypeParameter], arguments: list[Type | None]
) -> NamedType:
    """Among several instantiations of one interface, the one whose written arguments are the bound's."""
    known = tuple([parameters[index] if argument is None else argument for index, argument in enumerate(arguments)])
    for interface in found:
        pairs = zip(bound.arguments, interface.arguments, strict=True)
        if all([wanted in parameters or wanted.substitute(parameters, known) is given for wanted, given in pairs]):
            return interface
    return found[0]


def check(world: World, parameters: list[TypeParameter], arguments: tuple[Type, ...], span: int) -> None:
    if world.agenda.stage < agenda.CHECKS:
        world.agenda.add(agenda.CHECKS, partial(check, world, parameters, arguments, span))
        return
    for index, parameter in enumerate(parameters):
        for declared in parameter.bounds:
            bound = declared.substitute(parameters, arguments)
            assert isinstance(bound, NamedType)
            _check_one(world, parameter, arguments[index], bound, bound.has_error and not declared.has_error, span)
    if world.host.is_open:
        host_types.check_arguments(world, parameters, arguments, span)
    if ERROR in arguments:
        explain_unknown(world, span)


def _check_one(
    world: World, parameter: TypeParameter, argument: Type, bound: NamedType, gained_error: bool, span: int
) -> None:
    # A hidden argument is ERROR just when its bound is not met, so that excuses nothing.
    is_unprojected = gained_error and not argument.has_error
    if is_unprojected:
        if implementations(world, argument, bound.symbol) or is_display(bound) or has_failed_bound(world, argument):
            return
    elif meets(world, argument, bound):
        return
    wanted = bound.symbol.name if is_unprojected else str(bound)
    title = f"`{argument}` does not implement `{wanted}`, as `{parameter}` requires"
    error = world.diagnostics.error(codes.BOUND_NOT_MET, span, title, _bound_hint(argument, bound, wanted))
    error.note(parameter.span, "the bound is declared here")


def explain_unknown(world: World, span: int) -> None:
    """For an associated type that came out as ERROR. If no mistake was reported, it was needed before it was known."""
    if world.diagnostics.error_count > 0:
        return
    if not any([file.is_uncertain or file.tree.diagnostics for file in world.files.values()]):
        title = "This needs an associated type that is defined in terms of itself"
        hint = "A generic with a bound carries the bound's associated types along, so none of those can contain it."
        world.diagnostics.error(codes.CIRCULAR_ASSOCIATED_TYPE, span, title, hint)


def _bound_hint(argument: Type, bound: NamedType, wanted: str) -> str:
    if isinstance(argument, TypeParameter):
        return f"Give it the same bound: `{argument}: {wanted}`."
    if known.NUMBER.matches(bound):
        return "Only the ten number types meet `Number`."
    if known.EQUATABLE.matches(bound):
        advice = f" {built_in_bounds.COMPARE_ELEMENTS}" if built_in_bounds.is_array_or_list(argument) else ""
        return f"`{built_in_bounds.incomparable_part(argument)}` has no `==`.{advice}"
    if known.COMPARABLE.matches(bound) and isinstance(argument, NamedType) and argument.symbol.is_tuple:
        return "A tuple is comparable when all its parts are."
    if isinstance(argument, ArrayType) and known.ENUMERABLE.matches(bound):
        return "An array converts to `Enumerable<T>` but meets no bound. Take the interface as the parameter's type."
    if isinstance(argument, NamedType) and argument.symbol.library.kind is LibraryKind.PROGRAM:
        return "" if argument.symbol.is_interface else f"Add `impl {wanted} for {argument.symbol.name} {{ … }}`."
    return ""


def is_display(type: Type) -> bool:
    return known.DISPLAY.matches(type)


def has_text(world: World, type: Type) -> bool:
    """Whether a hole takes it."""
    if isinstance(type, Primitive):
        return type is not ANY and type is not VOID
    return _has_text(world, type, [], needs_bound=False)


def _has_text(world: World, type: Type, assumed: list[Type], needs_bound: bool) -> bool:
    if type.has_error or type in assumed or type.depth > _MAX_TEXT_DEPTH:
        return True
    if isinstance(type, Primitive):
        return type is not ANY and type is not VOID
    if isinstance(type, ArrayType):
        return _has_text(world, type.element, assumed, needs_bound)
    if isinstance(type, TypeParameter):
        is_bounded = any([is_display(bound) or known.NUMBER.matches(bound) for bound in type.bounds])
        return not needs_bound or is_bounded or has_failed_bound(world, type)
    if not isinstance(type, NamedType):
        return False
    symbol = type.symbol
    if known.LIST.is_symbol(symbol):
        return _has_text(world, type.arguments[0], assumed, needs_bound)
    if symbol.host is not None or has_failed_bound(world, type):
        return not is_stack_only(type)
    for interface in interfaces(world, type):
        if is_display(interface):
            return True
    if not symbol.is_union and not symbol.is_tuple:
        return False
    assumed.append(type)
    for part in symbol.part_types():
        if not _has_text(world, type.specialize(part), assumed, needs_bound):
            return False
    return True
