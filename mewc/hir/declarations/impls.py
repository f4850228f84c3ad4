"""`impl` blocks: what they are for, which interface they implement, and their members."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, final

import mewc.hir.declarations.agenda as agenda
import mewc.hir.declarations.codes as codes
import mewc.hir.declarations.conditions as conditions
import mewc.hir.declarations.conformances as conformances
import mewc.hir.declarations.host_types as host_types
import mewc.hir.declarations.lookup as lookup
import mewc.hir.declarations.modifiers as modifiers
import mewc.hir.declarations.type_bodies as type_bodies
import mewc.hir.declarations.type_headers as type_headers
import mewc.hir.declarations.type_names as type_names
import mewc.syntax.declarations as syntax
import mewc.syntax.nodes as nodes
from mewc.hir.declarations.scopes import Scope
from mewc.hir.declarations.unification import can_unify
from mewc.symbols import known
from mewc.symbols.model import Conformance, Declared, FunctionKind, TypeSymbol
from mewc.symbols.types import ERROR, VOID, NamedType, Type

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World


@final
class Impl:
    def __init__(self, scope: Scope, declaration: syntax.ImplDeclaration, target: TypeSymbol | None) -> None:
        self.scope = scope
        self.declaration = declaration
        self.target = target  # None for a primitive.
        self.is_opened = False
        self.conformance: Conformance | None = None
        self.members: list[Declared] = []


def attach(world: World, file_scope: Scope, declaration: syntax.ImplDeclaration) -> None:
    """Finds the block's target by name alone, and puts the rest on the agenda."""
    modifiers.check_plain(world, declaration, 0, "an `impl`")
    scope = Scope(file_scope.file, None, None)
    written = declaration.target
    symbol: TypeSymbol | None = None
    if isinstance(written, nodes.ErrorType):
        return
    scope.owner = type_names.built_in(scope, written) if isinstance(written, nodes.NamedType) else None
    if not isinstance(written, nodes.NamedType) or scope.owner is VOID:
        hint = "To add a member to every array, write `impl Enumerable<T>`."
        world.diagnostics.error(codes.BAD_IMPL_TARGET, written.span, "An `impl` is for a named type", hint)
        return
    if scope.owner is not None:
        type_names.resolve(world, scope, written)
    else:
        symbol = type_names.find_symbol(world, scope, written)
        if symbol is None:
            world.lost_members.update([member.name for member in declaration.members])
            if declaration.interface is not None:
                world.misspelt_implementers.add(type_names.likely_meant(world, scope, written.name))
            return
    impl = Impl(scope, declaration, symbol)
    if symbol is not None:
        world.unopened_impls.setdefault(symbol, []).append(impl)
    world.agenda.add(agenda.HEADERS, partial(_open, world, impl))
    world.agenda.add(agenda.MEMBERS, partial(_declare_members, world, impl))
    if declaration.interface is not None:
        world.agenda.add(agenda.CONFORMANCES, partial(_match_members, world, impl))


def open_all(world: World, symbol: TypeSymbol) -> None:
    """Makes the type's conformances known, for a header that needs one of its associated types."""
    for impl in list(world.unopened_impls.get(symbol, [])):
        _open(world, impl)


def _open(world: World, impl: Impl) -> None:
    if impl.is_opened:
        return
    impl.is_opened = True
    symbol = impl.target
    if symbol is not None:
        waiting = world.unopened_impls[symbol]
        waiting.remove(impl)
        if not waiting:
            del world.unopened_impls[symbol]
        type_headers.complete(world, symbol)
        impl.scope.owner = world.host.as_mew_type(symbol.own_type())
        if symbol.host is not None and symbol.type_parameters:
            host_types.check_extensible(world, symbol, impl.declaration.target.span)
        _name_parameters(world, impl, symbol)
    written = impl.declaration.interface
    if written is not None:
        impl.conformance = _declare_conformance(world, impl, written)
        if impl.conformance is None and impl.scope.owner is not None:
            world.failed_bounds.add(impl.scope.owner)


def _name_parameters(world: World, impl: Impl, symbol: TypeSymbol) -> None:
    """`impl Box<U>` gives the type's own parameters new names; `impl Box` keeps theirs."""
    written = impl.declaration.target
    assert isinstance(written, nodes.NamedType)
    types = impl.scope.types
    count = type_names.written_count(symbol.type_parameters)
    if written.arguments and len(written.arguments) != count:
        type_names.report_arity(world, symbol, len(written.arguments), written.span)
    has_bounds = False
    for index, argument in enumerate(written.arguments):
        if isinstance(argument, nodes.BoundedType):
            has_bounds = True
            if index < count:
                types[argument.name] = symbol.type_parameters[index]
            continue
        parameter: Type = symbol.type_parameters[index] if index < count else ERROR
        if _is_new_name(world, impl.scope, argument, str(parameter)) and isinstance(argument, nodes.NamedType):
            types[argument.name] = parameter
            if argument.name == str(parameter):
                world.record_parameter(argument.span, parameter)
        elif len(written.arguments) == count:
            title = f"An `impl` covers every instantiation of `{symbol.name}`"
            hint = f"Name the parameter instead of giving a type: `{symbol.own_type()}`."
            world.diagnostics.error(codes.BAD_IMPL_TARGET, argument.span, title, hint)
    for binding in written.bindings:
        title = f"An `impl` covers every `{binding.name}`"
        world.diagnostics.error(codes.BAD_IMPL_TARGET, binding.span, title, "Leave it out.")
    renamed = list(types.values())
    for own in symbol.type_parameters:
        if own not in renamed:
            types.setdefault(own.name, own)
    if has_bounds and impl.declaration.interface is None:
        conditions.narrow(world, impl.scope, symbol, written.arguments)
    elif has_bounds:
        title = "An `impl` of an interface covers every instantiation, so it takes no bounds"
        hint = f"Put them on the declaration of `{symbol.name}`."
        world.diagnostics.error(codes.MISPLACED_BOUND, written.span, title, hint)
        world.failed_bounds.update(symbol.type_parameters)


def _is_new_name(world: World, scope: Scope, written: nodes.TypeSyntax, declared_name: str) -> bool:
    if not isinstance(written, nodes.NamedType) or written.qualifiers or written.arguments:
        return False
    if type_names.built_in(scope, written) is not None:
        return False
    return written.name == declared_name or not lookup.find(world, scope, written.name, written.span, lookup.TYPES)


def _declare_conformance(world: World, impl: Impl, written: nodes.TypeSyntax) -> Conformance | None:
    scope = impl.scope
    interface = type_headers.find_interface(world, scope, written, "What is implemented")
    given = _declare_associated_types(world, impl, interface)
    if interface is None or not isinstance(written, nodes.NamedType):
        return None
    given = type_names.resolve_bindings(world, scope, interface, written) | given
    for parameter in interface.type_parameters:
        if parameter.is_associated and parameter.name not in given:
            given[parameter.name] = ERROR
            title = f"This `impl` lacks the associated type `{parameter.name}`"
            error = world.diagnostics.error(codes.MISSING_MEMBER, written.span, title, f"Add `type {parameter} = …;`.")
            error.note(parameter.span, "required here")
    scope.types |= given
    instance = _instantiate_interface(world, impl, interface, written, given)
    symbol = impl.target
    if not isinstance(instance, NamedType) or not _may_implement(world, impl, interface) or symbol is None:
        return None
    count = type_names.written_count(interface.type_parameters)
    for earlier in symbol.conformances:
        first, second = earlier.interface.arguments[:count], instance.arguments[:count]
        if earlier.interface.symbol is interface and can_unify(first, second):
            title = f"`{symbol.name}` implements `{instance}` twice"
            hint = "" if first == second else f"For some type arguments, it is the same as `{earlier.interface}`."
            world.diagnostics.error(codes.IMPLEMENTED_TWICE, written.span, title, hint).note(earlier.span, "first here")
            return None
    conformance = Conformance(instance, written.span)
    symbol.conformances.append(conformance)
    return conformance


def _instantiate_interface(
    world: World, impl: Impl, interface: TypeSymbol, written: nodes.NamedType, given: dict[str, Type]
) -> Type:
    """The bound in `Peer<P: Peer<P>>` needs the associated types of this very `impl`, so a sketch stands in."""
    symbol = impl.target
    sketch: Conformance | None = None
    if interface.host is None:
        type_headers.complete(world, interface)
    if symbol is not None and given and any([each.projected_from is not None for each in interface.type_parameters]):
        open_all(world, symbol)
        known = [given.get(parameter.name, ERROR) for parameter in interface.type_parameters]
        sketch = Conformance(interface.instantiate(tuple(known)), written.span)
        symbol.conformances.append(sketch)
    instance = type_names.instantiate(world, impl.scope, interface, written.arguments, given, written.span)
    if symbol is not None and sketch is not None:
        symbol.conformances.remove(sketch)
    return instance


def _declare_associated_types(world: World, impl: Impl, interface: TypeSymbol | None) -> dict[str, Type]:
    given: dict[str, Type] = {}
    declared = {} if interface is None else {p.name: p for p in interface.type_parameters if p.is_associated}
    names = list(declared)
    written = [member for member in impl.declaration.members if isinstance(member, syntax.AssociatedTypeDeclaration)]
    for index in type_names.dependency_order([(member.name, member.type) for member in written]):
        member = written[index]
        name = member.name
        modifiers.check_attributes(world, member, [], "an associated type")
        world.record_parameter(member.name_span, declared.get(name, ERROR))
        if name in given:
            world.diagnostics.error(codes.DUPLICATE_NAME, member.name_span, f"`{name}` is given twice")
        elif member.type is None:
            title = f"An `impl` says what `{name}` is"
            world.diagnostics.error(codes.MISSING_MEMBER, member.name_span, title, f"Write `type {name} = …;`.")
        elif interface is not None and name not in names:
            title = f"`{interface.name}` has no associated type `{name}`"
            world.diagnostics.error(codes.NOT_IN_INTERFACE, member.name_span, title, lookup.suggest(name, names))
            given.setdefault(lookup.nearest(name, names), ERROR)
        given[name] = ERROR if member.type is None else type_names.resolve(world, impl.scope, member.type)
        impl.scope.types[name] = given[name]
    return given


def _may_implement(world: World, impl: Impl, interface: TypeSymbol) -> bool:
    symbol = impl.target
    if known.NUMBER.is_symbol(interface) or known.EQUATABLE.is_symbol(interface):
        title = f"`{interface.name}` cannot be implemented"
        hint = "The number types meet `Number`, and whatever has `==`, such as a `[struct]`, meets `Equatable`."
    elif symbol is not None and symbol.is_interface:
        title, hint = "An interface cannot implement another", "Implement both on each type."
    elif symbol is None or symbol.library is not impl.scope.file.library:
        title = f"`{impl.scope.owner}` is declared elsewhere, so it cannot be given an interface here"
        hint = "Wrap it in a type of your own, and implement the interface on that."
    else:
        return True
    world.diagnostics.error(codes.BAD_IMPL_TARGET, impl.declaration.target.span, title, hint)
    return False


def _declare_members(world: World, impl: Impl) -> None:
    declaration = impl.declaration
    if declaration.interface is not None and impl.conformance is None and _repeats_interface(impl):
        return
    symbol = impl.target
    is_supplying = symbol is not None and symbol.is_interface and symbol.host is None
    kind = FunctionKind.SUPPLIED if is_supplying else FunctionKind.PLAIN
    interface = None if impl.conformance is None else impl.conformance.interface
    for written in declaration.members:
        if declaration.interface is None or not isinstance(written, syntax.AssociatedTypeDeclaration):
            member = type_bodies.declare_member(world, impl.scope, written, kind, "in this `impl`", interface)
            if member is not None:
                impl.members.append(member)
                if declaration.interface is not None:
                    conformances.make_public(member)


def _repeats_interface(impl: Impl) -> bool:
    """Then its members would only be reported again, as duplicates."""
    written = impl.declaration.interface
    if impl.target is None or not isinstance(written, nodes.NamedType):
        return False
    return any([earlier.interface.symbol.name == written.name for earlier in impl.target.conformances])


def _match_members(world: World, impl: Impl) -> None:
    if impl.conformance is None:
        return
    if impl.conformance.interface.symbol.host is None:
        conformances.match_members(world, impl, impl.conformance)
    else:
        from mewc.hir.declarations.host_conformances import match_members

        match_members(world, impl, impl.conformance)
