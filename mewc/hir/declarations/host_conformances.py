"""Matches a Mew type's members with those of a .NET interface, and of the interfaces that this one extends."""

from __future__ import annotations

from typing import TYPE_CHECKING

import mewc.hir.declarations.codes as codes
import mewc.hir.declarations.conformances as conformances
import mewc.interop.host_members as host_members
import mewc.interop.relations as relations
from mewc.symbols.model import Conformance, Declared, FieldSymbol, FunctionSymbol, PropertySymbol
from mewc.symbols.types import VOID, NamedType, RefType

if TYPE_CHECKING:
    from mewc.hir.declarations.impls import Impl
    from mewc.hir.declarations.world import World


def match_members(world: World, impl: Impl, conformance: Conformance) -> None:
    """An extended interface is implemented here too, unless it has an `impl` of its own."""
    implementer = impl.target
    assert implementer is not None
    covered = [conformance]
    for inherited in world.host.inherited(conformance.interface):
        if not any([other.interface is inherited for other in implementer.conformances]):
            covered.append(Conformance(inherited, conformance.span))
            implementer.conformances.append(covered[-1])
    unmatched = list(impl.members)
    missing: list[tuple[NamedType, FunctionSymbol]] = []
    for each in covered:
        for wanted in _virtual_methods(world, each.interface):
            assert wanted.host is not None
            method = None if _obstacle(world, wanted) else _find(world, impl, each.interface, wanted)
            if method is not None:
                each.methods[wanted] = method
                unmatched = [member for member in unmatched if member is not (method.accessor_of or method)]
            elif wanted.host.is_abstract:
                missing.append((each.interface, wanted))
    if not impl.declaration.is_damaged:
        _report(world, conformance, unmatched, missing)


def _virtual_methods(world: World, interface: NamedType) -> list[FunctionSymbol]:
    """Accessors are among them, under their own names."""
    return [
        member
        for name in world.host.records[interface.symbol].member_names()
        for member in host_members.declared(world.host, interface.symbol, name)
        if isinstance(member, FunctionSymbol) and member.name == name and member.host and member.host.is_virtual
    ]


def _obstacle(world: World, wanted: FunctionSymbol) -> str:
    host = wanted.host
    assert host is not None
    if host.modifiers or any([isinstance(type, RefType) for type in [host.result, *host.parameter_types]]):
        return "its signature has `ref`, `in`, `out` or `init`"
    if any([relations.allows_ref_struct(world.host, parameter) for parameter in wanted.type_parameters]):
        return "its type parameter allows a `ref struct`"
    return host.obstacle


def _find(world: World, impl: Impl, interface: NamedType, wanted: FunctionSymbol) -> FunctionSymbol | None:
    implementer = impl.target
    assert implementer is not None
    is_setter = wanted.name.startswith("set_") and len(wanted.parameters) == 1
    is_accessor = is_setter or (wanted.name.startswith("get_") and not wanted.parameters)
    property = wanted.name[4:] if is_accessor else ""
    own = [*impl.members, *implementer.members.get(wanted.name, []), *implementer.members.get(property, [])]
    for member in own:
        if member.is_static != wanted.is_static or member.library is not implementer.library or member.is_conditional:
            continue
        if isinstance(member, FunctionSymbol):
            if member.name == wanted.name and _has_signature(interface, wanted, member):
                return member
        elif isinstance(member, (FieldSymbol, PropertySymbol)) and member.name == property:
            type = interface.specialize(wanted.parameters[0].type if is_setter else wanted.result)
            if conformances.has_accessor(member, is_setter) and (member.type is type or member.type.has_error):
                return conformances.accessor(world, impl, member, is_setter)
    return None


def _has_signature(interface: NamedType, wanted: FunctionSymbol, method: FunctionSymbol) -> bool:
    is_plain = not any([parameter.is_by_reference for parameter in method.parameters])
    return is_plain and conformances.has_signature(interface, wanted, method)


def _report(
    world: World, conformance: Conformance, unmatched: list[Declared], missing: list[tuple[NamedType, FunctionSymbol]]
) -> None:
    for interface, wanted in missing:
        obstacle = _obstacle(world, wanted)
        if obstacle:
            title = f"A Mew type cannot implement `{wanted.name}` of `{interface}`, because {obstacle}"
            world.diagnostics.error(codes.BAD_IMPL_TARGET, conformance.span, title)
            return
    for member in unmatched:
        meant = [pair for pair in missing if member.name in (pair[1].name, pair[1].name[4:])]
        if meant:
            missing.remove(meant[0])
            title = f"`{member.name}` does not match its declaration in `{meant[0][0]}`"
            hint = f"It must be `{_describe(meant[0][0], meant[0][1])}`."
            world.diagnostics.error(codes.SIGNATURE_MISMATCH, member.span, title, hint)
        else:
            title = f"`{conformance.interface}` has no such `{member.name}`"
            world.diagnostics.error(codes.NOT_IN_INTERFACE, member.span, title, f"Move it to `impl {member.owner}`.")
    for interface in dict.fromkeys([pair[0] for pair in missing]):
        lacked = [wanted for owner, wanted in missing if owner is interface]
        title = f"This lacks {', '.join([f'`{wanted.name}`' for wanted in lacked])}, which `{interface}` requires"
        hint = "Add " + ", ".join([f"`{_describe(interface, wanted)}`" for wanted in lacked])
        hint += "." if interface is conformance.interface else f", here or in an `impl {interface}` of its own."
        world.diagnostics.error(codes.MISSING_MEMBER, conformance.span, title, hint)


def _describe(interface: NamedType, wanted: FunctionSymbol) -> str:
    if wanted.name.startswith("get_") and not wanted.parameters and wanted.result is not VOID and not wanted.is_static:
        return f"field {wanted.name[4:]}: {interface.specialize(wanted.result)} {{ get; }}"
    return ("static " if wanted.is_static else "") + conformances.describe(interface, wanted)
