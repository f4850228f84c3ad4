"""Uses of .NET fields, properties, indexers and events, and the members that a value gets by converting."""

from __future__ import annotations

import mewc.hir.bodies.access as access
import mewc.hir.bodies.conversions as mew
import mewc.hir.bodies.expressions as expressions
import mewc.hir.bodies.limits as limits
import mewc.hir.bodies.names as names
import mewc.hir.bodies.pending as pending
import mewc.hir.declarations.members as mew_members
import mewc.hir.dotnet.conversions as conversions
import mewc.hir.dotnet.numbers as numbers
import mewc.hir.dotnet.restrictions as restrictions
import mewc.hir.dotnet.sequences as sequences
import mewc.hir.nodes as hir
import mewc.interop.host_members as host_members
import mewc.syntax.expressions as ast
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.hir.bodies.uses import CALL, TARGET
from mewc.hir.declarations.host_members import find as find_in_dotnet
from mewc.hir.declarations.host_types import can_be_stored
from mewc.hir.declarations.members import Member
from mewc.hir.dotnet.codes import BAD_EVENT_USE, UNUSABLE_MEMBER
from mewc.symbols import known
from mewc.symbols.host import is_host
from mewc.symbols.model import ConstantSymbol, FieldSymbol, FunctionSymbol, PropertySymbol, TypeSymbol
from mewc.symbols.types import CHAR, ERROR, VOID, NamedType, RefType, Type, TypeParameter
from mewc.syntax.operators import BinaryOperator


def extensions(b: Binder, name: str) -> list[Member]:
    """Those of the namespaces that the file uses."""
    host = b.world.host
    unnamed = host.global_namespace()
    return [
        Member(function, [], ())
        for namespace in dict.fromkeys(b.scope.file.host_uses + ([] if unnamed is None else [unnamed]))
        for owner in host.extenders(namespace, name)
        for function in host_members.declared(host, owner, name)
        if isinstance(function, FunctionSymbol) and function.host is not None and "Extension" in function.host.marks
    ]


def of_values(b: Binder, type: Type, name: str, use: int) -> list[Member]:
    """The type's own .NET members that are not static."""
    return access.choose([each for each in find_in_dotnet(b.world, type, name) if not each.symbol.is_static], use)


def static_owner(b: Binder, symbol: TypeSymbol, name: str, span: int) -> TypeSymbol:
    """A type of `std` hides .NET's of the same name, except before a static member that only the latter has."""
    world = b.world
    if not any([member.symbol.is_static for member in mew_members.find(world, b.scope, symbol.own_type(), name)]):
        for namespace in b.scope.file.host_uses:
            for other in world.host.find_types(namespace, symbol.name):
                if not other.type_parameters and host_members.declared(world.host, other, name):
                    if world.references is not None:
                        world.references[:] = [each for each in world.references if each[0] != span]
                    world.record(span, other)
                    return other
    return symbol


def bind_borrowed(b: Binder, node: ast.MemberAccess, receiver: hir.Expression, use: int) -> hir.Expression | None:
    """A member that the receiver's own type lacks: its counterpart's, a Mew sequence's or an extension method."""
    type = receiver.type
    element = sequences.element_of(b, type) if is_host(type) else None
    other = conversions.surfaced_type(b, type) if element is None else b.known_type(known.ENUMERABLE, (element,))
    if type is CHAR and b.scope.file.host_uses:
        other = conversions.counterpart(b, type)
    if other is not type:
        found = [each for each in mew_members.find(b.world, b.scope, other, node.name) if not each.symbol.is_static]
        if found and conversions.is_standard(b, type, other):
            receiver, found = conversions.convert(b, receiver, other), access.choose(found, use)
            return access.use_member(b, node.span, node.name_span, receiver, found, node.type_arguments, use)
    found = extensions(b, node.name) if use == CALL else []
    if not found:
        return None
    return pending.Group(node.span, node.name_span, found, receiver, names.resolve_all(b, node.type_arguments))


def allows(b: Binder, member: Member, function: FunctionSymbol, receiver: hir.Expression | None, span: int) -> bool:
    """Whether a method or accessor can be called like this. Reports it if not."""
    host = function.host
    assert host is not None
    if receiver is not None and not host.declarer.is_struct:
        if not can_be_stored(b.world, receiver.type, span, f"boxed, as `{function.name}` would need"):
            return False
    if function.is_static and host.is_virtual and not isinstance(member.type_arguments[-1], TypeParameter):
        title = f"Only the types that implement `{host.declarer.name}` have `{function.name}`"
        b.error(UNUSABLE_MEMBER, span, title, "Name one of them, or a type parameter with that bound.")
        return False
    return restrictions.allows(b, function, span)


def allows_as_value(b: Binder, group: pending.Group, function: FunctionSymbol) -> bool:
    """A method's name as a value calls it just as it is declared, which not every method allows."""
    assert function.host is not None
    is_plain = not isinstance(function.result, RefType) and "Conditional" not in function.host.marks
    if not is_plain or function.host.has_modifier(host_members.INIT_MODIFIER):
        b.error(UNUSABLE_MEMBER, group.name_span, f"`{function.name}` cannot be a value", "Call it in a lambda.")
        return False
    member = [each for each in group.members if each.symbol is function][0]
    return allows(b, member, function, group.receiver, group.name_span)


def use_value(
    b: Binder, span: int, name_span: int, receiver: hir.Expression | None, found: list[Member], use: int
) -> hir.Expression:
    """Of a member that is no method."""
    value = _use(b, span, name_span, receiver, found, use)
    if value is None:
        return hir.Invalid(span, [] if receiver is None else [receiver])
    return value if use == TARGET else conversions.surface(b, limits.checked(b, value))


def _use(
    b: Binder, span: int, name_span: int, receiver: hir.Expression | None, found: list[Member], use: int
) -> hir.Expression | None:
    member = found[0]
    symbol = member.symbol
    if len(found) > 1:
        hint = "Convert the value to the interface that you mean, with `as`."
        b.error(codes.AMBIGUOUS_CALL, name_span, f"More than one interface has `{symbol.name}`", hint)
        return None
    if isinstance(symbol, PropertySymbol):
        return _property(b, span, name_span, receiver, member, symbol, use == TARGET, False)
    if not restrictions.allows(b, symbol, name_span):
        return None
    if isinstance(symbol, ConstantSymbol):
        type = member.specialize(symbol.type)
        if numbers.key(type) in numbers.NATIVE:  # These have no literals.
            return numbers.convert(b, hir.Literal(numbers.held_as(type), span, symbol.value), type)
        return hir.Literal(type, span, symbol.value)
    assert isinstance(symbol, FieldSymbol) and symbol.owner is not None and receiver is not None
    holder = conversions.convert(b, receiver, member.specialize(symbol.owner))  # It may be inherited.
    return hir.Field(member.specialize(symbol.type), span, holder, symbol)


def initialized(b: Binder, span: int, receiver: hir.Expression, found: list[Member]) -> hir.Expression | None:
    """The target for one member in `new T { … }`, where `init` counts as `set`."""
    symbol = found[0].symbol
    if isinstance(symbol, PropertySymbol):
        return _property(b, span, span, receiver, found[0], symbol, True, True)
    return _use(b, span, span, receiver, found, TARGET)


def _property(
    b: Binder,
    span: int,
    name_span: int,
    receiver: hir.Expression | None,
    member: Member,
    property: PropertySymbol,
    is_target: bool,
    is_initializer: bool,
) -> hir.Expression | None:
    name, getter = property.name, property.getter
    if property in b.world.host.events:
        if is_target and not is_initializer:
            return pending.Event(member.specialize(property.type), span, member, receiver)
        b.error(BAD_EVENT_USE, name_span, f"`{name}` is an event", "It takes handlers with `+=` and `-=`.")
        return None
    is_place = getter is not None and isinstance(getter.result, RefType)
    accessor = property.setter if is_target and not is_place else getter
    if accessor is None:
        b.error(codes.MISSING_ACCESSOR, name_span, f"`{name}` cannot be {'set' if is_target else 'read'}")
        return None
    if not is_initializer and is_init_only(b, accessor, name_span):
        return None
    if not allows(b, member, accessor, receiver, name_span):
        return None
    if accessor.host is not None and not accessor.host.marks and not restrictions.allows(b, property, name_span):
        return None  # A field's marks are its own.
    type = member.specialize(property.type)
    receiver = access.receiver_for(b, receiver, accessor)
    if accessor is not getter:
        return hir.PropertyTarget(type, span, getter, accessor, member.type_arguments, receiver)
    call = hir.Call(type.reference() if is_place else type, span, accessor, member.type_arguments, receiver, [])
    return hir.Dereference(type, span, call) if is_place else call


def is_init_only(b: Binder, setter: FunctionSymbol, span: int) -> bool:
    """Reports it if so."""
    if setter.host is None or not setter.host.has_modifier(host_members.INIT_MODIFIER):
        return False
    name, owner = setter.name.removeprefix("set_"), setter.host.declarer.name
    hint = f"Give it there: `new {owner} {{ {name}: … }}`."
    b.error(codes.MISSING_ACCESSOR, span, f"`{name}` can be set only while its value is made", hint)
    return True


def bind_subscription(b: Binder, node: ast.Assignment, event: pending.Event) -> hir.Expression:
    member = event.member
    is_removal = node.operator is BinaryOperator.SUBTRACT
    handler = expressions.bind(b, node.value, event.type)
    accessor = b.world.host.events[member.symbol][-1 if is_removal else 0]
    if not is_removal and node.operator is not BinaryOperator.ADD:
        title = f"`{member.symbol.name}` is an event"
        b.error(BAD_EVENT_USE, node.operator_span, title, "It takes handlers with `+=` and `-=`.")
    elif is_removal and isinstance(handler, (pending.Lambda, pending.Group)):
        hint = f"Keep the handler in a variable, `let handler: {event.type} = …`, and add and remove that."
        b.error(BAD_EVENT_USE, handler.span, "This makes a new handler, so it would remove nothing", hint)
    elif allows(b, member, accessor, event.receiver, event.span):
        receiver = access.receiver_for(b, event.receiver, accessor)
        return hir.Call(
            VOID, node.span, accessor, member.type_arguments, receiver, [mew.coerce(b, handler, event.type)]
        )
    return hir.Invalid(node.span, [mew.coerce(b, handler, ERROR)])


def invoker(b: Binder, callee: hir.Expression) -> pending.Group:
    """A delegate is called through its `Invoke`."""
    assert isinstance(callee.type, NamedType)
    return pending.Group(
        callee.span, callee.span, mew_members.find(b.world, b.scope, callee.type, "Invoke"), callee, []
    )
