"""Declares what stands between the braces of a type, union, interface or `impl`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import mewc.hir.declarations.codes as codes
import mewc.hir.declarations.defaults as defaults
import mewc.hir.declarations.functions as functions
import mewc.hir.declarations.modifiers as modifiers
import mewc.hir.declarations.type_names as type_names
import mewc.syntax.declarations as syntax
from mewc.hir.declarations.scopes import Origin, Scope
from mewc.symbols.model import (
    CaseSymbol,
    Declared,
    FieldSymbol,
    FunctionKind,
    FunctionSymbol,
    PropertySymbol,
    TypeSymbol,
    Visibility,
)
from mewc.symbols.types import NamedType

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World


def declare_body(world: World, symbol: TypeSymbol, declaration: syntax.NominalDeclaration) -> None:
    scope = world.origins[symbol].scope
    for member in declaration.members:
        if isinstance(member, syntax.CaseDeclaration):
            _declare_case(world, scope, symbol, member)
        elif not symbol.is_interface:
            if isinstance(member, syntax.FieldDeclaration):
                _declare_field(world, scope, symbol, member)
            else:
                declare_member(world, scope, member, FunctionKind.PLAIN, "in a type", None)
        elif not isinstance(member, syntax.AssociatedTypeDeclaration):
            declare_member(world, scope, member, FunctionKind.REQUIRED, "in an interface", None)
        elif member.type is not None:
            title = "An interface only names an associated type; each `impl` gives it"
            world.diagnostics.error(codes.MISPLACED_MEMBER, member.type.span, title)


def declare_member(
    world: World,
    scope: Scope,
    declaration: syntax.Declaration,
    kind: FunctionKind,
    place: str,
    interface: NamedType | None,
) -> Declared | None:
    """A method or a property. `interface` is the one that it is written to implement."""
    member: Declared
    if isinstance(declaration, syntax.FunctionDeclaration):
        member = function = functions.create(world, scope, declaration, kind)
        functions.declare_signature(world, scope, function, declaration)
    elif isinstance(declaration, syntax.PropertyDeclaration):
        member = _declare_property(world, scope, declaration, kind)
    else:
        _report_misplaced(world, declaration, place)
        return None
    if interface is not None:
        world.implementing[member] = interface
    return member if _publish(world, member) else None


def _report_misplaced(world: World, declaration: syntax.Declaration, place: str) -> None:
    if isinstance(declaration, syntax.AssociatedTypeDeclaration):
        what, hint = "An associated type", "It belongs in an interface, or in an `impl` of one."
    else:
        what, hint = "A field", f"Only a `type` stores fields. A property is `field {declaration.name}: T {{ get… }}`."
    world.diagnostics.error(codes.MISPLACED_MEMBER, declaration.name_span, f"{what} cannot stand {place}", hint)


def report_duplicate(world: World, code: int, name: str, span: int, first_span: int) -> None:
    if name:
        world.diagnostics.error(code, span, f"`{name}` is declared twice").note(first_span, "first here")


def new_accessor(
    world: World,
    scope: Scope,
    of: PropertySymbol | FieldSymbol,
    is_setter: bool,
    kind: FunctionKind,
    written: syntax.Accessor | None,
) -> FunctionSymbol:
    name = ("set_" if is_setter else "get_") + of.name
    accessor = functions.new_symbol(scope, name, of.span if written is None else written.name_span, of.visibility, kind)
    accessor.accessor_of = of
    functions.declare_receiver(accessor)
    if is_setter:
        accessor.parameters.append(functions.new_parameter("value", accessor.span, of.type, False))
    else:
        accessor.result = of.type
    world.origins[accessor] = Origin(scope, written)
    if written is not None:
        functions.check_body(world, accessor, written.body is not None)
    return accessor


def _declare_case(world: World, scope: Scope, union: TypeSymbol, declaration: syntax.CaseDeclaration) -> None:
    modifiers.check_plain(world, declaration, 0, "a case")
    case = CaseSymbol(declaration.name, declaration.name_span, union.library, len(union.cases))
    case.payload = [type_names.resolve_stored(world, scope, part, "held by a case") for part in declaration.payload]
    world.introduce(scope, case, declaration)
    if _publish(world, case):
        union.cases.append(case)


def _declare_field(world: World, scope: Scope, owner: TypeSymbol, declaration: syntax.FieldDeclaration) -> None:
    if declaration.modifiers & syntax.STATIC:
        hint = "There are no static fields. Use a top-level `const`, or keep the value in an object that you pass on."
        span = declaration.modifier_span(syntax.STATIC)
        world.diagnostics.error(codes.MISPLACED_MODIFIER, span, "`static` cannot be used on a field", hint)
        world.lost_members.add(declaration.name)
        return
    modifiers.check_plain(world, declaration, modifiers.VISIBILITIES | syntax.MUT, "a field")
    field = FieldSymbol(declaration.name, declaration.name_span, owner.library, modifiers.visibility(declaration))
    field.type = type_names.resolve_stored(world, scope, declaration.type, "kept in a field")
    field.index = len(owner.fields)
    field.is_mutable = bool(declaration.modifiers & syntax.MUT)
    if declaration.default is not None:
        defaults.declare(world, scope, field, declaration.default)
    world.introduce(scope, field, declaration)
    if _publish(world, field):
        owner.fields.append(field)


def _declare_property(
    world: World, scope: Scope, declaration: syntax.PropertyDeclaration, kind: FunctionKind
) -> PropertySymbol:
    library = scope.file.library
    property = PropertySymbol(declaration.name, declaration.name_span, library, modifiers.visibility(declaration))
    if kind is FunctionKind.REQUIRED:
        property.visibility = Visibility.PUBLIC
        allowed = syntax.PUB if declaration.setter is None else syntax.PUB | syntax.MUT
        modifiers.check_modifiers(world, declaration, allowed, "an interface's member", codes.INTERFACE_MODIFIER)
        modifiers.check_attributes(world, declaration, [], "a property")
    else:
        modifiers.check_plain(world, declaration, modifiers.VISIBILITIES | syntax.MUT, "a property")
    property.is_conditional = scope.is_conditional
    property.type = type_names.resolve(world, scope, declaration.type)
    world.introduce(scope, property, declaration)
    if declaration.getter is not None:
        property.getter = new_accessor(world, scope, property, False, kind, declaration.getter)
    if declaration.setter is not None:
        property.setter = new_accessor(world, scope, property, True, kind, declaration.setter)
    accessor = property.getter or property.setter
    if accessor is None:
        if not declaration.is_damaged:
            world.diagnostics.error(codes.BODY_MISMATCH, property.span, f"`{property.name}` needs a `get` or a `set`")
    elif not accessor.is_extension and isinstance(scope.owner, NamedType):
        scope.owner.symbol.properties.append(property)
    return property


def _publish(world: World, member: Declared) -> bool:
    """Enters a member in its owner's table, unless it repeats one of its own library's."""
    owner = member.owner
    assert owner is not None
    if not member.name:
        return False
    table = owner.symbol.members if isinstance(owner, NamedType) else world.member_table(owner)
    same_named = table.setdefault(member.name, [])
    for earlier in same_named:
        if earlier.library is member.library and _report_clash(world, earlier, member):
            return False
    same_named.append(member)
    return True


def _report_clash(world: World, earlier: Declared, member: Declared) -> bool:
    first, second = world.implementing.get(earlier), world.implementing.get(member)
    if first is not None and second is not None and first is not second:
        return False  # `Into<A>` and `Into<B>` each get their own `into`.
    if isinstance(earlier, FunctionSymbol) and isinstance(member, FunctionSymbol):
        return functions.report_same_parameters(world, earlier, member)
    if isinstance(earlier, FunctionSymbol) or isinstance(member, FunctionSymbol):
        if not (earlier.is_static and member.is_static):
            return False  # A call picks the method, and anything else the field.
    report_duplicate(world, codes.DUPLICATE_NAME, member.name, member.span, earlier.span)
    return True
