"""Makes symbols for the members that a .NET type declares, one name at a time."""

from __future__ import annotations

from typing import Any, Final

import mewc.interop.records as records
import mewc.interop.signatures as signatures
from mewc.interop.importer import Importer
from mewc.interop.records import MemberRecord
from mewc.symbols.host import HostAccess, HostMember, HostParameter, Passing, host_name
from mewc.symbols.model import (
    ConstantSymbol,
    Declared,
    FieldSymbol,
    FunctionKind,
    FunctionSymbol,
    PropertySymbol,
    TypeSymbol,
    Variable,
    Visibility,
)
from mewc.symbols.types import BOOL, I64, STRING, VOID, NamedType, Primitive, RefType, Type, TypeParameter

READ_ONLY_MODIFIER: Final = "InAttribute"
INIT_MODIFIER: Final = "IsExternalInit"
_UNDERSTOOD_MODIFIERS: Final = [READ_ONLY_MODIFIER, INIT_MODIFIER, "IsVolatile"]


def declared(importer: Importer, owner: TypeSymbol, name: str) -> list[Declared]:
    """Kept apart from `owner.members`, which holds what Mew's `impl` blocks add."""
    found = importer.imported_members.get((owner, name))
    if found is not None:
        return found
    found = importer.imported_members[(owner, name)] = []
    for record in importer.records[owner].members(name):
        if record.kind == records.FIELD:
            found.append(_field(importer, owner, record))
        elif record.kind == records.METHOD or record.kind == records.CONSTRUCTOR:
            method = _method(importer, owner, record)
            if record.flags & records.OVERRIDE:
                _link_override(importer, method, name)
            found.append(method)
        elif not record.flags & records.OVERRIDE or "PreserveBaseOverrides" in record.marks:
            _add_accessor(importer, owner, name, record, found)  # Any other override is reached through its base.
        if found and record.marks:
            importer.member_marks[found[-1]] = record.marks
    if name == "new" and owner.is_struct and all([isinstance(f, FunctionSymbol) and f.parameters for f in found]):
        found.append(made_function(importer, owner, "new", HostAccess.ZERO, [], importer.as_mew_type(owner.own_type())))
    return found


def made_function(
    importer: Importer, owner: TypeSymbol, name: str, access: HostAccess, parameters: list[Type], result: Type
) -> FunctionSymbol:
    """A static one that metadata does not have."""
    function = _function(importer, owner, name, HostMember(owner, name, access), True)
    function.parameters = [_variable("value", type) for type in parameters]
    function.result = result
    return function


def obstacle_in(type: Type) -> str:
    """The part of a type that Mew lacks, if it has one."""
    host = type.symbol.host if isinstance(type, NamedType) else None
    return max(["" if host is None else host.obstacle, *[obstacle_in(part) for part in type.parts]])


def _place(importer: Importer, member: Declared, owner: TypeSymbol, is_static: bool) -> None:
    member.owner = importer.as_mew_type(owner.own_type())
    member.namespace = owner.namespace
    member.is_static = is_static


def _function(importer: Importer, owner: TypeSymbol, name: str, host: HostMember, is_static: bool) -> FunctionSymbol:
    function = FunctionSymbol(name, 0, importer.library, Visibility.PUBLIC, FunctionKind.HOST)
    _place(importer, function, owner, is_static)
    function.host = host
    function.generics = owner.type_parameters
    if not is_static and function.owner is not None:
        function.receiver = _variable("self", function.owner)
        function.receiver.is_by_reference = owner.is_struct
    return function


def _variable(name: str, type: Type) -> Variable:
    parameter = Variable(name, 0, type.target if isinstance(type, RefType) else type, False)
    parameter.is_parameter = True
    parameter.is_by_reference = isinstance(type, RefType)
    return parameter


def _decode(importer: Importer, host: HostMember, position: int, stored: Any) -> Type:
    """One part of the member's signature. Its modifiers, and anything that Mew lacks, are noted on the member."""
    while isinstance(stored, tuple) and stored[0] >= signatures.REQUIRED_MODIFIER:
        modifier = importer.type_named(stored[1], host.declarer)
        is_required = stored[0] == signatures.REQUIRED_MODIFIER
        if modifier is None or modifier.host is None or (is_required and modifier.name not in _UNDERSTOOD_MODIFIERS):
            host.obstacle = f"its signature has the modifier {stored[1]}"
        else:
            host.modifiers.append((position, is_required, modifier.host))
        stored = stored[2]
    type = importer.decode(stored, host.declarer, host.type_parameters)
    obstacle = "" if type.is_builtin else obstacle_in(type)
    if obstacle:
        host.obstacle = f"its signature has {obstacle}"
    return type


def _suits(value: object, type: Type) -> bool:
    """An integer may have the other sign, since only its bits count."""
    held = type.symbol.host.underlying if isinstance(type, NamedType) and type.symbol.host is not None else type
    if host_name(type) in ("System.IntPtr", "System.UIntPtr"):
        held = I64
    if isinstance(held, Primitive) and held.is_integer:
        return isinstance(value, int) and -(1 << held.bits - 1) <= value < 1 << held.bits
    if isinstance(held, Primitive) and held.is_float:
        return isinstance(value, float)
    return isinstance(value, bool) if type is BOOL else value is None or (type is STRING and isinstance(value, str))


def _field(importer: Importer, owner: TypeSymbol, record: MemberRecord) -> Declared:
    name, is_static = record.name, bool(record.flags & records.STATIC)
    host = HostMember(owner, name, HostAccess.READ_FIELD)
    type = host.result = _decode(importer, host, 0, record.type)
    if isinstance(type, RefType):
        host.obstacle = "it is a `ref` field"
    if record.flags & records.LITERAL and not _suits(record.value, type):
        host.obstacle = "its assembly is damaged, and gives it a value of another type"
    if record.flags & records.LITERAL and not host.obstacle:
        constant = ConstantSymbol(name, 0, importer.library, Visibility.PUBLIC)
        _place(importer, constant, owner, True)
        constant.type, constant.value, constant.is_evaluated = type, record.value, True
        return constant
    is_place = not (record.flags & records.READ_ONLY or host.modifiers or host.obstacle)
    if is_place and not is_static:
        field = FieldSymbol(name, 0, importer.library, Visibility.PUBLIC)
        _place(importer, field, owner, False)
        field.type, field.is_mutable = type, True
        return field
    property = PropertySymbol(name, 0, importer.library, Visibility.PUBLIC)
    _place(importer, property, owner, is_static)
    property.type = type
    getter = property.getter = _function(importer, owner, f"get_{name}", host, is_static)
    getter.accessor_of, getter.result = property, type
    if is_place:
        host.access, getter.result = HostAccess.FIELD_ADDRESS, type.reference()
    elif not record.flags & records.READ_ONLY:
        writer = HostMember(owner, name, HostAccess.WRITE_FIELD)
        writer.result, writer.modifiers, writer.obstacle = type, host.modifiers, host.obstacle
        setter = property.setter = _function(importer, owner, f"set_{name}", writer, is_static)
        setter.accessor_of, setter.parameters = property, [_variable("value", type)]
    return property


def _add_accessor(
    importer: Importer, owner: TypeSymbol, name: str, record: MemberRecord, found: list[Declared]
) -> None:
    """An event is a property with neither `get` nor `set`."""
    if not found:
        found.append(PropertySymbol(name, 0, importer.library, Visibility.PUBLIC))
        _place(importer, found[0], owner, bool(record.flags & records.STATIC))
    property = found[0]
    if not isinstance(property, PropertySymbol):
        return
    accessor = _method(importer, owner, record)
    accessor.accessor_of = property
    if record.kind == records.GETTER:
        property.getter = accessor
        property.type = accessor.result.target if isinstance(accessor.result, RefType) else accessor.result
        return
    property.type = accessor.parameters[0].type
    if record.kind == records.SETTER:
        property.setter = accessor
    else:
        importer.events.setdefault(property, []).insert(0 if record.kind == records.ADDER else 1, accessor)


def _method(importer: Importer, owner: TypeSymbol, record: MemberRecord) -> FunctionSymbol:
    is_constructor = record.kind == records.CONSTRUCTOR
    host = HostMember(owner, record.name, HostAccess.CONSTRUCT if is_constructor else HostAccess.CALL)
    host.marks = record.marks
    host.is_abstract = bool(record.flags & records.ABSTRACT)
    host.is_virtual = bool(record.flags & records.VIRTUAL)
    is_static = is_constructor or bool(record.flags & records.STATIC)
    function = _function(importer, owner, "new" if is_constructor else record.name, host, is_static)
    if is_static and host.is_virtual:
        owner.self_parameter = owner.self_parameter or TypeParameter("Self", 0)
        function.generics = [*function.generics, owner.self_parameter]
    if record.type_parameters:
        function.type_parameters = host.type_parameters = importer.type_parameters(record.type_parameters, owner, True)
        function.generics = function.generics + function.type_parameters
    result = host.result = _decode(importer, host, 0, record.type)
    if is_constructor:
        result = importer.as_mew_type(owner.own_type())
    elif isinstance(result, RefType) and host.has_modifier(READ_ONLY_MODIFIER):
        result = result.target
    function.result = result
    for stored in record.parameters:
        _add_parameter(importer, function, host, stored)
    if record.flags & records.VARIADIC:
        host.obstacle = "it takes C-style variable arguments"
    elif is_constructor and importer.records[owner].flags & records.ABSTRACT:
        host.obstacle = "its type is abstract"
    elif is_constructor and host.declaring_type.is_delegate:
        host.obstacle = "a delegate is made from a lambda or a function"
    return function


def _add_parameter(importer: Importer, function: FunctionSymbol, host: HostMember, stored: Any) -> None:
    name, stored_type, flags, default, marks = stored
    type = _decode(importer, host, len(host.parameter_types) + 1, stored_type)
    host.parameter_types.append(type)
    passing = Passing.VALUE
    if isinstance(type, RefType):
        passing = Passing.OUT if flags & (records.IN | records.OUT) == records.OUT else Passing.REF
        if "IsReadOnly" in marks or "RequiresLocation" in marks:
            passing = Passing.IN
    if default:
        default = [VOID if default[1] is None else importer.decode(default[0], host.declarer, []), default[1]]
    host.parameters.append(HostParameter(passing, default, marks))
    parameter = _variable(name, type)
    parameter.is_gathering = "ParamArray" in marks or "ParamCollection" in marks
    can_be_left_out = not parameter.is_gathering and (passing is Passing.VALUE or passing is Passing.IN)
    parameter.has_default = can_be_left_out and bool(flags & records.OPTIONAL)
    parameter.default = default[1] if default else None
    function.parameters.append(parameter)


def _link_override(importer: Importer, function: FunctionSymbol, name: str) -> None:
    """An override gives the names and defaults of the parameters, and the first declaration all the rest."""
    host = function.host
    assert host is not None
    base = importer.base_of(host.declarer.own_type())
    while base is not None:
        for other in declared(importer, base.symbol, name):
            if isinstance(other, FunctionSymbol) and has_same_parameters(function, other, base.arguments):
                assert other.host is not None
                host.overridden = other.host.overridden or other
                host.marks = other.host.marks
                if function.parameters:
                    function.parameters[-1].is_gathering = other.parameters[-1].is_gathering
                return
        base = importer.base_of(base)


def has_same_parameters(function: FunctionSymbol, other: FunctionSymbol, owner_arguments: tuple[Type, ...]) -> bool:
    """`owner_arguments` are those of the other's owner, as the function's own type sees it."""
    arguments: tuple[Type, ...] = (*owner_arguments, *function.type_parameters)
    if len(other.parameters) != len(function.parameters) or len(other.generics) != len(arguments):
        return False
    for ours, theirs in zip(function.parameters, other.parameters, strict=True):
        if ours.is_by_reference != theirs.is_by_reference:
            return False
        if ours.type is not theirs.type.substitute(other.generics, arguments):
            return False
    return True
