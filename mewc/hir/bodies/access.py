"""Members: `value.name` and `Type::name`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import mewc.hir.bodies.assignments as assignments
import mewc.hir.bodies.cases as cases
import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.bodies.limits as limits
import mewc.hir.bodies.names as names
import mewc.hir.bodies.pending as pending
import mewc.hir.bodies.unwinding as unwinding
import mewc.hir.declarations.bounds as bounds
import mewc.hir.declarations.host_members as host_members
import mewc.hir.declarations.members as members
import mewc.hir.declarations.type_headers as type_headers
import mewc.hir.declarations.type_names as type_names
import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
import mewc.syntax.nodes as syntax
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.hir.bodies.uses import CALL, PATH, TARGET, VALUE
from mewc.symbols import known
from mewc.symbols.model import (
    CaseSymbol,
    FieldSymbol,
    FunctionSymbol,
    LibraryKind,
    PropertySymbol,
    TypeSymbol,
    Visibility,
    is_interface,
)
from mewc.symbols.types import I32, ArrayType, NamedType, Type, TypeParameter

if TYPE_CHECKING:
    from mewc.hir.declarations.members import Member


def bind_member(b: Binder, node: ast.MemberAccess, use: int) -> hir.Expression:
    target = node.target
    if isinstance(target, ast.Name):
        receiver = names.bind_name(b, target, PATH)
    elif isinstance(target, ast.SelfExpression):
        receiver = names.bind_written_self(b, target.span)
    elif isinstance(target, ast.MemberAccess):
        receiver = bind_member(b, target, PATH)
    else:
        receiver = expressions.bind(b, target, None)
    if isinstance(receiver, pending.NamespaceName):
        return names.bind_qualified(b, node, receiver.namespace, use)
    receiver = expressions.require_value(b, receiver)
    type = receiver.type
    name = node.name
    b.record_owner(node.name_span, type)
    if type.has_error or not name:
        return hir.Invalid(node.span, [receiver])
    if use != CALL and isinstance(type, ArrayType) and name == "count":
        _record_built_in(b, node, type, I32)
        return hir.Length(node.span, receiver)
    named = _named(b, type, node, use)
    found = choose(_reached_by(named, False, use), use)
    if b.world.host.is_open and not (found and (use != CALL or host_members.is_callable(found[0]))):
        from mewc.hir.dotnet.members import bind_borrowed

        borrowed = bind_borrowed(b, node, receiver, use)
        if borrowed is not None:
            return borrowed
    if found:
        member = use_member(b, node.span, node.name_span, receiver, found, node.type_arguments, use)
        if isinstance(member, hir.Field) and isinstance(type, NamedType) and type.symbol.is_tuple:
            _record_built_in(b, node, type, member.type)
        return _with_rivals(member, named, False)
    may_show = use == CALL and name == "display" and b.world.has_std and not isinstance(type, TypeParameter)
    if may_show and bounds.has_text(b.world, type):
        display = b.known_type(known.DISPLAY, ())
        return pending.Group(node.span, node.name_span, members.find(b.world, b.scope, display, name), receiver, [])
    if use == CALL and name == "into" and (message := unwinding.message_of(b, type)):
        return pending.Group(node.span, node.name_span, message, receiver, [])
    from mewc.hir.bodies.unknown import report_member

    report_member(b, type, name, node.name_span, False)
    return hir.Invalid(node.span, [receiver])


def _record_built_in(b: Binder, node: ast.MemberAccess, owner: Type, type: Type) -> None:
    """Gives an editor a symbol for a member that is declared nowhere."""
    if b.world.references is not None:
        field = FieldSymbol(node.name, 0, b.function.library, Visibility.PUBLIC)
        field.owner = owner
        field.type = type
        b.world.record(node.name_span, field)


def _named(b: Binder, type: Type, node: ast.MemberAccess | ast.StaticAccess, use: int) -> list[Member]:
    """A call with type arguments is of a method, whatever else has the name."""
    found = members.find(b.world, b.scope, type, node.name)
    if node.type_arguments and use == CALL:
        return [member for member in found if isinstance(member.symbol, FunctionSymbol)] or found
    return found


def _reached_by(found: list[Member], is_static: bool, use: int) -> list[Member]:
    if len(found) == 1 and found[0].symbol.is_static == is_static:
        return found
    return [member for member in _unhidden(found, use) if member.symbol.is_static == is_static]


def _unhidden(found: list[Member], use: int) -> list[Member]:
    if not any([member.symbol.library.kind is LibraryKind.HOST for member in found]):
        return found
    return host_members.unhidden(found, use == CALL)


def _with_rivals(value: hir.Expression, named: list[Member], is_static: bool) -> hir.Expression:
    if len(named) > 1 and isinstance(value, pending.Group):
        rivals = [each for each in named if each.symbol.library.kind is LibraryKind.HOST]
        value.out_of_reach = [each for each in _unhidden(rivals, CALL) if each.symbol.is_static != is_static]
    return value


def choose(found: list[Member], use: int) -> list[Member]:
    """Where a field and methods share a name, a call picks the methods and anything else the field. Never a case."""
    if len(found) == 1 and not isinstance(found[0].symbol, CaseSymbol):
        return found
    found = _unhidden(found, use)
    functions = [member for member in found if isinstance(member.symbol, FunctionSymbol)]
    others = [member for member in found if not isinstance(member.symbol, (FunctionSymbol, CaseSymbol))]
    return functions or others if use == CALL else others or functions


def use_member(
    b: Binder,
    span: int,
    name_span: int,
    receiver: hir.Expression | None,
    found: list[Member],
    type_arguments: list[syntax.TypeSyntax],
    use: int,
) -> hir.Expression:
    member = found[0]
    symbol = member.symbol
    if isinstance(symbol, FunctionSymbol):
        if use == PATH:
            hint = f"Call it first: `{symbol.name}(…)`."
            return b.invalid(codes.NOT_A_VALUE, name_span, f"`{symbol.name}` is a method, which has no members", hint)
        return pending.Group(span, name_span, found, receiver, names.resolve_all(b, type_arguments))
    b.world.record(name_span, symbol)
    if type_arguments:
        type_names.report_not_generic(b.world, symbol.name, name_span)
    if symbol.library.kind is LibraryKind.HOST:
        from mewc.hir.dotnet.members import use_value

        return use_value(b, span, name_span, receiver, found, use)
    if isinstance(symbol, FieldSymbol):
        assert receiver is not None
        return limits.checked(b, hir.Field(member.specialize(symbol.type), span, receiver, symbol))
    assert isinstance(symbol, PropertySymbol)
    if len(found) > 1 and is_interface(symbol.owner):
        title = f"More than one interface gives the property `{symbol.name}`"
        b.error(codes.AMBIGUOUS_CALL, name_span, title, "Convert the value to the interface that you mean, with `as`.")
        return hir.Invalid(span, [])
    type = member.specialize(symbol.type)
    accessor = symbol.setter if use == TARGET else symbol.getter
    if accessor is None:
        if not type.has_error and not b.world.is_damaged(symbol):
            title = f"The property `{symbol.name}` cannot be {'set' if use == TARGET else 'read'}"
            error = b.error(codes.MISSING_ACCESSOR, name_span, title)
            b.note(error, symbol, f"declared here without `{'set' if use == TARGET else 'get'}`")
        return hir.Invalid(span, [] if receiver is None else [receiver])
    receiver = receiver_for(b, receiver, accessor)
    if use == TARGET:
        return hir.PropertyTarget(type, span, symbol.getter, accessor, member.type_arguments, receiver)
    return limits.checked(b, hir.Call(type, span, accessor, member.type_arguments, receiver, []))


def receiver_for(b: Binder, receiver: hir.Expression | None, function: FunctionSymbol) -> hir.Expression | None:
    if receiver is None or function.receiver is None:
        return None
    type = receiver.type
    if isinstance(type, ArrayType) and function.host is None:
        return conversions.wrap_array(b, receiver, type)
    assignments.mark_changed_in_place(receiver)
    return receiver


def bind_static(
    b: Binder, node: ast.StaticAccess, use: int, call: ast.Call | None, expected: Type | None
) -> hir.Expression:
    """`call` is the call that this is the callee of. A case is built at once, from that call's arguments."""
    written = node.owner
    generic: TypeSymbol | None = None
    if _is_bare_name(b, written):
        assert isinstance(written, syntax.NamedType)
        symbol = type_names.find_symbol(b.world, b.scope, written)
        if symbol is None:
            return hir.Invalid(node.span, [])
        if symbol.library.kind is LibraryKind.STD and b.scope.file.host_uses and not written.qualifiers:
            from mewc.hir.dotnet.members import static_owner

            symbol = static_owner(b, symbol, node.name, written.name_span)
        if symbol.host is None:
            type_headers.complete(b.world, symbol)
        generic = symbol if symbol.type_parameters else None
        owner: Type = symbol.own_type()
    else:
        owner = type_names.resolve(b.world, b.scope, written)
    b.record_owner(node.name_span, owner)
    if owner.has_error or not node.name:
        return hir.Invalid(node.span, [])
    named = _named(b, owner, node, use)
    found = _reached_by(named, True, use)
    if not found:
        from mewc.hir.bodies.unknown import report_member

        report_member(b, owner, node.name, node.name_span, True)
        return hir.Invalid(node.span, [])
    first = found[0].symbol
    if isinstance(first, CaseSymbol):
        assert isinstance(owner, NamedType)
        if node.type_arguments:
            type_names.report_not_generic(b.world, node.name, node.name_span)
        return cases.bind_qualified(b, node, owner, generic is not None, first, call, expected)
    if generic is not None and (first.owner is not owner or not isinstance(first, FunctionSymbol)):
        type_names.report_arity(b.world, generic, 0, written.span)
        return hir.Invalid(node.span, [])
    use = VALUE if use == PATH else use
    result = use_member(b, node.span, node.name_span, None, choose(found, use), node.type_arguments, use)
    if generic is not None and isinstance(result, pending.Group):
        result.infers_owner = True
    return _with_rivals(result, named, True)


def _is_bare_name(b: Binder, written: syntax.TypeSyntax) -> bool:
    if not isinstance(written, syntax.NamedType) or written.arguments or written.bindings:
        return False
    return type_names.built_in(b.scope, written) is None


def may_lack_members(b: Binder, type: Type) -> bool:
    """Whether a mistake that has been reported could be why a member is missing."""
    return bounds.has_failed_bound(b.world, type) or (isinstance(type, NamedType) and b.world.is_damaged(type.symbol))
