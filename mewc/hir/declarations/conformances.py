"""Matches a type's members with those that an interface requires or supplies."""

from __future__ import annotations

from typing import TYPE_CHECKING

import mewc.hir.declarations.codes as codes
import mewc.hir.declarations.defaults as defaults
import mewc.hir.declarations.lookup as lookup
import mewc.hir.declarations.members as members
import mewc.hir.declarations.type_bodies as type_bodies
from mewc.symbols.model import (
    Conformance,
    Declared,
    FieldSymbol,
    FunctionKind,
    FunctionSymbol,
    LibraryKind,
    PropertySymbol,
    TypeSymbol,
    Visibility,
)
from mewc.symbols.types import VOID, NamedType, Type, TypeParameter

if TYPE_CHECKING:
    from mewc.hir.declarations.impls import Impl
    from mewc.hir.declarations.world import World


def make_public(member: Declared) -> None:
    """`pub` is optional on what implements an interface."""
    member.visibility = Visibility.PUBLIC
    if isinstance(member, PropertySymbol):
        for function in [member.getter, member.setter]:
            if function is not None:
                function.visibility = Visibility.PUBLIC


def match_members(world: World, impl: Impl, conformance: Conformance) -> None:
    implementer = impl.target
    assert implementer is not None
    interface = conformance.interface
    unmatched = list(impl.members)
    missing: list[Declared] = []
    required = [method.accessor_of or method for method in interface.symbol.methods]
    for name in dict.fromkeys([*[member.name for member in required], *implementer.members]):
        for wanted in members.declared_in(world, interface, name):
            if wanted.is_static or wanted.is_conditional or not lookup.can_see(implementer.library, wanted.library):
                continue
            if members.is_supplied(wanted) and not _is_replaceable(wanted, implementer):
                continue
            found = _find_match(impl, implementer, interface, wanted)
            if found is not None:
                _connect(world, impl, conformance, wanted, found)
                if found in unmatched:
                    unmatched.remove(found)
            elif not members.is_supplied(wanted):
                missing.append(wanted)
    for member in unmatched:
        _report_unmatched(world, interface, member, missing)
    if missing and not impl.declaration.is_damaged:
        names = ", ".join([f"`{wanted.name}`" for wanted in missing])
        title = f"`{implementer.name}` lacks {names}, which `{interface}` requires"
        hint = "Add " + ", ".join([f"`{describe(interface, wanted)}`" for wanted in missing]) + "."
        error = world.diagnostics.error(codes.MISSING_MEMBER, conformance.span, title, hint)
        for wanted in missing:
            error.note(wanted.span, "required here")


def _is_replaceable(supplied: Declared, implementer: TypeSymbol) -> bool:
    """An interface's private helper is not replaced by a method that happens to have its name."""
    if supplied.visibility is Visibility.INTERNAL:
        return supplied.library is implementer.library
    return supplied.visibility is Visibility.PUBLIC


def _find_match(impl: Impl, implementer: TypeSymbol, interface: NamedType, wanted: Declared) -> Declared | None:
    """The block's own members come first, then the type's."""
    for candidate in [*impl.members, *implementer.members.get(wanted.name, [])]:
        if candidate.name != wanted.name or candidate.is_static or candidate.library is not implementer.library:
            continue
        if candidate.is_conditional:
            continue
        if isinstance(wanted, FunctionSymbol):
            if isinstance(candidate, FunctionSymbol) and has_signature(interface, wanted, candidate):
                return candidate
        elif isinstance(wanted, PropertySymbol) and _has_accessors(interface, wanted, candidate):
            return candidate
    return None


def _agree(first: Type, second: Type) -> bool:
    return first is second or first.has_error or second.has_error


def has_signature(interface: NamedType, wanted: FunctionSymbol, method: FunctionSymbol) -> bool:
    if len(wanted.parameters) != len(method.parameters) or len(wanted.type_parameters) != len(method.type_parameters):
        return False
    parameters: list[TypeParameter] = interface.symbol.type_parameters + wanted.type_parameters
    arguments: tuple[Type, ...] = interface.arguments + tuple(method.type_parameters)
    for theirs, ours in zip(wanted.type_parameters, method.type_parameters, strict=True):
        required = [bound.substitute(parameters, arguments) for bound in theirs.bounds]
        if len(required) != len(ours.bounds):
            return False
        if not all([any([_agree(bound, own) for own in ours.bounds]) for bound in required]):
            return False
    for declared, given in zip(wanted.parameters, method.parameters, strict=True):
        if not _agree(declared.type.substitute(parameters, arguments), given.type):
            return False
    if wanted.is_noreturn and wanted.kind is FunctionKind.SUPPLIED and not method.is_noreturn:
        return False
    return _agree(wanted.result.substitute(parameters, arguments), method.result)


def _has_accessors(interface: NamedType, wanted: PropertySymbol, candidate: Declared) -> bool:
    if not isinstance(candidate, (FieldSymbol, PropertySymbol)):
        return False
    can_get = wanted.getter is None or has_accessor(candidate, False)
    can_set = wanted.setter is None or has_accessor(candidate, True)
    return can_get and can_set and _agree(interface.specialize(wanted.type), candidate.type)


def has_accessor(member: FieldSymbol | PropertySymbol, is_setter: bool) -> bool:
    if isinstance(member, FieldSymbol):
        return member.is_mutable or not is_setter
    return (member.setter if is_setter else member.getter) is not None


def _connect(world: World, impl: Impl, conformance: Conformance, wanted: Declared, found: Declared) -> None:
    if isinstance(wanted, FunctionSymbol) and isinstance(found, FunctionSymbol):
        _enter(conformance, wanted, found)
        found.is_noreturn = found.is_noreturn or wanted.is_noreturn
        for declared, given in zip(wanted.parameters, found.parameters, strict=True):
            given.is_gathering = given.is_gathering or declared.is_gathering
            if given.has_default and found in impl.members and wanted.kind is FunctionKind.REQUIRED:
                title = f"Only the interface can give `{given.name}` a default"
                error = world.diagnostics.error(codes.IMPLEMENTER_DEFAULT, given.span, title, "Remove it here.")
                error.note(declared.span, "declared here")
            elif declared.has_default and not given.has_default:
                defaults.give(given, declared.default)
    elif isinstance(wanted, PropertySymbol):
        if wanted.getter is not None:
            _enter(conformance, wanted.getter, accessor(world, impl, found, False))
        if wanted.setter is not None:
            _enter(conformance, wanted.setter, accessor(world, impl, found, True))


def _enter(conformance: Conformance, wanted: FunctionSymbol, method: FunctionSymbol) -> None:
    conformance.methods[wanted] = method
    if wanted.kind is FunctionKind.SUPPLIED:
        wanted.is_replaced = True


def accessor(world: World, impl: Impl, member: Declared, is_setter: bool) -> FunctionSymbol:
    if isinstance(member, PropertySymbol):
        declared = member.setter if is_setter else member.getter
        assert declared is not None
        return declared
    assert isinstance(member, FieldSymbol) and impl.target is not None
    for method in impl.target.methods:
        if method.accessor_of is member and bool(method.parameters) == is_setter:
            return method
    return type_bodies.new_accessor(world, impl.scope, member, is_setter, FunctionKind.PLAIN, None)


def _report_unmatched(world: World, interface: NamedType, member: Declared, missing: list[Declared]) -> None:
    """A member that was meant for a missing one is the only error about both."""
    same_named = members.declared_in(world, interface, member.name)
    for wanted in [*missing, *same_named]:
        if wanted.name != member.name:
            continue
        if wanted in missing:
            missing.remove(wanted)
        elif wanted.is_conditional:
            return  # It cannot be replaced, only hidden.
        elif members.is_supplied(wanted) and (
            wanted.library.kind is LibraryKind.STD or wanted.visibility is not Visibility.PUBLIC
        ):
            return  # It hides the interface's member, whatever its signature.
        title = f"`{member.name}` does not match its declaration in `{interface}`"
        hint = f"It must be `{describe(interface, wanted)}`."
        world.diagnostics.error(codes.SIGNATURE_MISMATCH, member.span, title, hint).note(wanted.span, "declared here")
        return
    near = lookup.nearest(member.name, [wanted.name for wanted in missing])
    missing[:] = [wanted for wanted in missing if wanted.name != near]
    title = f"`{interface}` neither requires nor supplies `{member.name}`"
    hint = f"Did you mean `{near}`?" if near else f"Move it to `impl {member.owner} {{ … }}`."
    world.diagnostics.error(codes.NOT_IN_INTERFACE, member.span, title, hint)


def describe(interface: NamedType, member: Declared) -> str:
    if isinstance(member, PropertySymbol):
        accessors = ("get; " if member.getter is not None else "") + ("set; " if member.setter is not None else "")
        return f"field {member.name}: {interface.specialize(member.type)} {{ {accessors}}}"
    assert isinstance(member, FunctionSymbol)
    generics = [
        own.name + (": " if own.bounds else "") + " + ".join([str(interface.specialize(each)) for each in own.bounds])
        for own in member.type_parameters
        if own.projected_from is None
    ]
    parameters = ", ".join([f"{p.name}: {interface.specialize(p.type)}" for p in member.parameters])
    result = "" if member.result is VOID else f" -> {interface.specialize(member.result)}"
    return f"fn {member.name}{'<' + ', '.join(generics) + '>' if generics else ''}({parameters}){result}"
