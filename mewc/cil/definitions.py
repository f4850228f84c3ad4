"""Writes the classes, structs and interfaces of a LIR module.

Code names rows that come later, so each `plan_` function first hands out the tokens that its `write_` twin will fill.
"""

from __future__ import annotations

from typing import Final

import mewc.cil.attributes as attributes
import mewc.cil.calls as calls
import mewc.cil.custom_attributes as custom_attributes
import mewc.cil.dotnet as dotnet
import mewc.cil.ecma.flags as flags
import mewc.cil.ecma.opcodes as op
import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
import mewc.cil.functions as functions
import mewc.cil.json_marks as json_marks
import mewc.cil.members as members
import mewc.cil.names as names
import mewc.cil.numbers as numbers
import mewc.cil.surface as surface
import mewc.cil.types as types
import mewc.cil.writing as writing
from mewc.cil.ecma.code import Label
from mewc.cil.emitter import Emitter
from mewc.lir.model import Literal, Storage, TypeDefinition
from mewc.symbols import c_types, known, known_futures
from mewc.symbols.host import host_name
from mewc.symbols.model import (
    Declared,
    FieldSymbol,
    FunctionKind,
    FunctionSymbol,
    LibraryKind,
    PropertySymbol,
    Visibility,
)
from mewc.symbols.types import Type, is_joinable

MAX_FIELDS: Final = writing.MAX_PARAMETERS  # The constructor takes them all.
MAX_METHODS: Final = 65_000
_FEW_FIELDS: Final = 8
_OVERRIDE: Final = flags.METHOD_VIRTUAL | flags.METHOD_FINAL
_ABSTRACT: Final = flags.PUBLIC | flags.METHOD_VIRTUAL | flags.METHOD_ABSTRACT | flags.METHOD_NEW_SLOT


def is_written(function: FunctionSymbol) -> bool:
    return function.kind is FunctionKind.REQUIRED or (function.has_body() and not calls.is_held(function))


def access(symbol: Declared) -> int:
    """What is not public is open to the assembly, and so to its dependents, which may hold inlined code of ours."""
    return flags.PUBLIC if symbol.visibility is Visibility.PUBLIC else flags.ASSEMBLY


def _overrides_equals(e: Emitter, definition: TypeDefinition) -> bool:
    """Nothing in a program alone asks a struct for `Equals(object)`, but the one that it inherits would do."""
    is_needed = definition.storage is Storage.CLASS or e.library.kind is not LibraryKind.PROGRAM
    return definition.same is not None and is_needed


def plan_type(e: Emitter, definition: TypeDefinition) -> surface.Surface | None:
    symbol = definition.symbol
    e.types[symbol] = e.plan_type()
    # Inside a generic type even its own members are named through an instantiation, never by these tokens.
    is_plain = not symbol.type_parameters
    e.first_rows[symbol] = (e.next_field, e.next_method)
    for field in definition.fields:
        token = e.plan_field()
        if is_plain:
            e.fields[field] = token
    if definition.storage is not Storage.INTERFACE:
        token = e.plan_method()
        if is_plain:
            e.constructors[symbol] = token
    if definition.fallbacks is not None:
        e.plan_method()
    if definition.shared is not None:
        token = e.plan_field()
        e.plan_method()
        if is_plain:
            e.shared_fields[symbol] = token
    if _overrides_equals(e, definition):
        e.plan_method()
    for function in definition.methods:
        if is_written(function):
            e.methods[function] = e.plan_method()
    return surface.Surface(e, definition) if surface.is_seen_from_outside(symbol) and definition.base is None else None


def write_type(e: Emitter, definition: TypeDefinition, outside: surface.Surface | None) -> None:
    symbol = definition.symbol
    e.span = symbol.span
    e.enter(symbol.type_parameters, [])
    e.check_limit(len(definition.methods), MAX_METHODS, "methods in one type")
    token = _add_row(e, definition)
    writing.add_generics(e, token, symbol.type_parameters)
    custom_attributes.add_all(e, symbol, token)
    for field in definition.fields:
        is_written_to = field.is_mutable or json_marks.is_set_afterwards(definition, field)
        is_fixed = not is_written_to and field.visibility is Visibility.PUBLIC
        field_flags = access(field) | (flags.FIELD_INIT_ONLY if is_fixed else 0)
        custom_attributes.add_all(e, field, e.module.add_field(field_flags, field.name, types.encode(e, field.type)))
    if definition.storage is not Storage.INTERFACE:
        _write_constructor(e, definition)
    if definition.fallbacks is not None:
        json_marks.write_constructor(e, definition, definition.fallbacks)
    if definition.shared is not None:
        _write_shared_instance(e, definition, definition.shared)
    if _overrides_equals(e, definition):
        _write_equals(e, definition)
    virtual = _add_overrides(e, definition, token)
    _add_properties(e, definition, token)
    for function in definition.methods:
        if is_written(function):
            if function.kind is FunctionKind.REQUIRED:
                method_flags = _ABSTRACT
            elif function.receiver is None:
                method_flags = access(function) | flags.STATIC
            else:
                method_flags = access(function) | (_OVERRIDE | flags.METHOD_NEW_SLOT if function in virtual else 0)
            if isinstance(function.accessor_of, PropertySymbol):
                method_flags |= flags.METHOD_SPECIAL_NAME
            write_function(e, function, method_flags)
    if outside is not None:
        outside.write(e, token)


def write_function(e: Emitter, function: FunctionSymbol, method_flags: int) -> int:
    e.span = function.span
    members.enter_function(e, function)
    name, signature = names.method_name(function), members.signature(e, function)
    token = functions.add_function(e, function, method_flags | flags.METHOD_HIDE_BY_SIG, name, signature)
    assert token == e.methods[function]
    custom_attributes.add_all(e, function, token)
    return token


def _add_row(e: Emitter, definition: TypeDefinition) -> int:
    symbol = definition.symbol
    is_public = symbol.visibility is Visibility.PUBLIC
    type_flags = flags.TYPE_BEFORE_FIELD_INIT | (flags.TYPE_ABSTRACT if definition.is_abstract else flags.TYPE_SEALED)
    union = definition.base
    if union is not None:
        type_flags |= flags.TYPE_NESTED_PUBLIC
        token = e.module.add_type(type_flags, "", names.case_name(symbol), types.type_token(e, union))
        e.module.nest(token, types.symbol_token(e, union.symbol))
        return token
    if definition.storage is Storage.INTERFACE:
        type_flags, base = flags.TYPE_INTERFACE | flags.TYPE_ABSTRACT, 0
    elif definition.storage is Storage.STRUCT:
        base = framework.framework_type(e, "System.ValueType")
        is_seen = is_public or c_types.is_value(symbol.own_type())  # By C# or by C.
        type_flags |= flags.TYPE_SEQUENTIAL if symbol.is_struct and is_seen and definition.fields else 0
    else:
        base = _base_class(e, definition) or framework.framework_type(e, "System.Object")
    type_flags |= flags.TYPE_PUBLIC if is_public else 0
    return e.module.add_type(type_flags, symbol.namespace, names.type_name(symbol), base)


def _base_class(e: Emitter, definition: TypeDefinition) -> int:
    """0 for System.Object. Only the runtime library's types have another."""
    for conformance in definition.conformances:
        if attributes.is_base(conformance.interface.symbol):
            return types.type_token(e, conformance.interface)
    return 0


def _write_constructor(e: Emitter, definition: TypeDefinition) -> None:
    symbol = definition.symbol
    fields = members.all_fields(e, symbol)
    inherited = len(fields) - len(definition.fields)
    code = e.begin_body()
    if definition.base is not None:
        for slot in range(inherited + 1):
            code.load_argument(slot)
        code.call(op.CALL, members.constructor_token(e, definition.base), -inherited - 1)
    elif definition.storage is Storage.CLASS:
        framework.call_base_constructor(e, _base_class(e, definition))
    if e.check_limit(len(fields), MAX_FIELDS, "fields in one type"):
        own_type = symbol.own_type()
        for index in range(inherited, len(fields)):
            code.load_argument(0)
            code.load_argument(index + 1)
            code.emit_token(op.STFLD, members.field_token(e, own_type, fields[index]))
    is_open = all([field.visibility is Visibility.PUBLIC for field in definition.fields])
    method_flags = writing.CONSTRUCTOR - flags.PUBLIC + (flags.PUBLIC if is_open else flags.ASSEMBLY)
    # Left as a call, even on a path that never runs, it needs a temporary that is cleared on every entry.
    inlining = flags.AGGRESSIVE_INLINING if definition.storage is Storage.STRUCT and len(fields) <= _FEW_FIELDS else 0
    writing.add_made_method(e, method_flags, names.CONSTRUCTOR, members.constructor_signature(e, symbol), inlining)
    required = len(fields)  # C# leaves out only the last arguments.
    while is_open and required and surface.is_seen_from_outside(symbol) and _has_constant_default(fields[required - 1]):
        required -= 1
    for index, field in enumerate(fields[:MAX_FIELDS]):
        if index < required:
            e.module.add_parameter(0, index + 1, field.name)
        else:
            functions.add_optional_parameter(e, index + 1, field.name, field.type, field.default)


def _write_shared_instance(e: Emitter, definition: TypeDefinition, values: list[Literal]) -> None:
    type = definition.symbol.own_type()
    e.module.add_field(flags.PUBLIC | flags.STATIC | flags.FIELD_INIT_ONLY, names.SHARED_FIELD, types.encode(e, type))
    code = e.begin_body()
    for field, value in zip(members.all_fields(e, definition.symbol), values, strict=True):
        numbers.load_constant(e, field.type, value)
    code.call(op.NEWOBJ, members.constructor_token(e, type), 1 - len(values))
    code.emit_token(op.STSFLD, members.shared_field_token(e, type))
    method_flags = flags.PRIVATE | flags.STATIC | flags.METHOD_CONSTRUCTOR | flags.METHOD_HIDE_BY_SIG
    writing.add_made_method(e, method_flags, ".cctor", sig.method(False, 0, sig.VOID, []))


def _write_equals(e: Emitter, definition: TypeDefinition) -> None:
    assert definition.same is not None
    type = definition.symbol.own_type()
    code = e.begin_body()
    other_type = Label()
    code.load_argument(1)
    code.emit_token(op.ISINST, types.type_token(e, type))
    code.branch(op.BRFALSE, other_type)
    code.load_argument(0)
    code.load_argument(1)
    code.emit_token(op.UNBOX_ANY, types.type_token(e, type))
    code.call(op.CALL, members.method_of(e, type, definition.same), -1)
    code.leave_method(op.RET)
    code.place(other_type)
    code.load_i32(0)
    signature = sig.method(True, 0, sig.BOOL, [sig.OBJECT])
    method = writing.add_made_method(e, flags.PRIVATE | _OVERRIDE | flags.METHOD_NEW_SLOT, "$equals", signature)
    e.module.add_override(e.types[definition.symbol], method, _of_object(e, "Equals", sig.BOOL, [sig.OBJECT]))


def _of_object(e: Emitter, name: str, result: bytes, parameters: list[bytes]) -> int:
    return framework.framework_method(e, "System.Object", name, True, result, parameters)


def _has_by_hand(definition: TypeDefinition, interface: str, arguments: tuple[Type, ...]) -> bool:
    implemented = [conformance.interface for conformance in definition.conformances]
    return any([host_name(each) == interface and each.arguments == arguments for each in implemented])


def _add_overrides(e: Emitter, definition: TypeDefinition, token: int) -> dict[FunctionSymbol, bool]:
    """Says which method fills which slot, of the type's interfaces and of System.Object. Gives those methods."""
    slots: list[tuple[FunctionSymbol, int]] = []
    for conformance in definition.conformances:
        if not attributes.is_base(conformance.interface.symbol):
            e.module.add_interface(token, types.type_token(e, conformance.interface))
        arguments = conformance.interface.arguments
        for required, method in conformance.methods.items():
            if required.host is None:
                slots.append((method, members.method_of(e, conformance.interface, required)))
            else:
                slots.append((method, dotnet.member_token(e, required, arguments)))
            # The runtime library's generic operators know no `std`.
            if known.COMPARE.matches(required) and not _has_by_hand(definition, "System.IComparable`1", arguments):
                comparable, compare_to = framework.compare_to(e, types.encode(e, arguments[0]))
                e.module.add_interface(token, comparable)
                slots.append((method, compare_to))
    if definition.text is not None:
        e.module.add_interface(token, framework.runtime_type(e, "Printable"))
        slots.append((definition.text, _of_object(e, "ToString", sig.STRING, [])))
    if definition.hash is not None:
        slots.append((definition.hash, _of_object(e, "GetHashCode", sig.I32, [])))
    if definition.same is not None and not _has_by_hand(
        definition, "System.IEquatable`1", (definition.symbol.own_type(),)
    ):
        own_type = types.encode(e, definition.symbol.own_type())
        equatable = e.module.type_spec(sig.instance(framework.framework_class(e, "System.IEquatable`1"), [own_type]))
        e.module.add_interface(token, equatable)
        equals = sig.method(True, 0, sig.BOOL, [framework.FIRST_TYPE_ARGUMENT])
        slots.append((definition.same, e.module.member_ref(equatable, "Equals", equals)))
    if known_futures.AWAITER.is_symbol(definition.symbol):
        notifier = "System.Runtime.CompilerServices.INotifyCompletion"
        e.module.add_interface(token, framework.framework_type(e, notifier))
        (method,) = [each for each in definition.methods if known_futures.ON_COMPLETED.matches(each)]
        action = framework.framework_class(e, "System.Action")
        slots.append((method, framework.framework_method(e, notifier, method.name, True, sig.VOID, [action])))
    if definition.symbol.is_union:
        e.module.add_interface(token, framework.runtime_type(e, "Union"))
    for method, declaration in slots:
        e.module.add_override(token, e.methods[method], declaration)
    return {method: True for method, _ in slots}


def _add_properties(e: Emitter, definition: TypeDefinition, token: int) -> None:
    for property in definition.symbol.properties:
        getter, setter = _accessor(e, property.getter), _accessor(e, property.setter)
        if getter or setter:
            row = e.module.add_property(token, property.name, types.encode(e, property.type), getter, setter, [])
            custom_attributes.add_all(e, property, row)


def _accessor(e: Emitter, function: FunctionSymbol | None) -> int:
    return 0 if function is None or function.is_extension else e.methods[function]


def _has_constant_default(field: FieldSymbol) -> bool:
    return field.has_default and (field.default is None or is_joinable(field.type))
