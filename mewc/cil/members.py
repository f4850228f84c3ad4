"""Tokens for functions, fields and constructors, as the code of the current scope must name them."""

from __future__ import annotations

import mewc.cil.attributes as attributes
import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
import mewc.cil.names as names
import mewc.cil.types as types
from mewc.cil.emitter import Emitter, Scope
from mewc.symbols.model import FieldSymbol, FunctionKind, FunctionSymbol, TypeSymbol
from mewc.symbols.types import VOID, FunctionType, NamedType, Type, TypeParameter


def home_of(function: FunctionSymbol) -> TypeSymbol | None:
    """The type that the function is a method of. Any other function is static, with its receiver as an argument."""
    owner = function.owner
    return owner.symbol if isinstance(owner, NamedType) and not function.is_extension else None


def scope_of(e: Emitter, type_arguments: tuple[Type, ...]) -> Scope:
    """Where to remember something that is instantiated with these."""
    for type in type_arguments:
        if type.is_open:
            return e.scope
    return e.closed


def enter_function(e: Emitter, function: FunctionSymbol) -> None:
    if not function.generics:
        e.scope = e.closed
        return
    home = home_of(function)
    count = 0 if home is None else len(home.type_parameters)
    e.enter(function.generics[:count], function.generics[count:])


def parameter_types(e: Emitter, function: FunctionSymbol) -> list[bytes]:
    return [_passed(e, parameter.type, parameter.is_by_reference) for parameter in function.parameters]


def _passed(e: Emitter, type: Type, is_by_reference: bool) -> bytes:
    return sig.BY_REF + types.encode(e, type) if is_by_reference else types.encode(e, type)


def signature(e: Emitter, function: FunctionSymbol) -> bytes:
    known = e.signatures.get(function)
    if known is None:
        outer = e.scope
        enter_function(e, function)
        parameters = parameter_types(e, function)
        receiver = function.receiver
        has_this = receiver is not None
        if receiver is not None and home_of(function) is None and not (e.is_runtime and attributes.is_member(function)):
            has_this = False
            parameters.insert(0, _passed(e, receiver.type, receiver.is_by_reference))
        result = types.encode(e, function.result)
        known = e.signatures[function] = sig.method(has_this, len(e.scope.of_method), result, parameters)
        e.scope = outer
    return known


def method_token(e: Emitter, function: FunctionSymbol, type_arguments: tuple[Type, ...]) -> int:
    if not type_arguments:
        return _declared_method(e, function)
    known = scope_of(e, type_arguments).tokens
    key = (function, type_arguments)
    token = known.get(key)
    if token is None:
        token = known[key] = _instantiate(e, function, type_arguments)
    return token


def _declared_method(e: Emitter, function: FunctionSymbol) -> int:
    token = e.methods.get(function)
    if token is None:
        home = home_of(function)
        if home is not None:
            parent = types.symbol_token(e, home)
        elif function.kind is not FunctionKind.INTRINSIC:
            library = types.library_token(e, function.library)
            parent = e.module.type_ref(library, function.namespace, names.container_name(function))
        elif e.is_runtime and function.owner is not None:
            parent = types.type_token(e, function.owner)
        else:
            parent = framework.runtime_type(e, names.FUNCTIONS)
        token = e.methods[function] = e.module.member_ref(parent, names.method_name(function), signature(e, function))
    return token


def _instantiate(e: Emitter, function: FunctionSymbol, type_arguments: tuple[Type, ...]) -> int:
    home = home_of(function)
    count = 0 if home is None else len(home.type_parameters)
    if home is not None and count:
        token = method_of(e, home.instantiate(type_arguments[:count]), function)
    else:
        token = _declared_method(e, function)
    if count == len(type_arguments):
        return token
    return e.module.method_spec(token, types.encode_all(e, type_arguments[count:]))


def method_of(e: Emitter, owner: NamedType, function: FunctionSymbol) -> int:
    """A method of one instantiation of its type, with its own type parameters left open."""
    if not owner.arguments:
        return _declared_method(e, function)
    return e.module.member_ref(types.type_token(e, owner), names.method_name(function), signature(e, function))


def field_token(e: Emitter, owner: Type, field: FieldSymbol) -> int:
    token = e.fields.get(field)
    if token is not None:
        return token
    assert isinstance(owner, NamedType)
    known = scope_of(e, owner.arguments).tokens
    key = (field, owner)
    token = known.get(key)
    if token is None:
        declared_in = field.owner
        if isinstance(declared_in, NamedType) and declared_in.symbol is not owner.symbol:
            owner = declared_in.symbol.instantiate(owner.arguments)
        encoded = _encode_declared(e, owner.symbol.type_parameters, [field.type])[0]
        name = f"Item{field.index + 1}" if owner.symbol.is_tuple else field.name
        token = known[key] = e.module.member_ref(types.type_token(e, owner), name, sig.FIELD + encoded)
    return token


def _encode_declared(e: Emitter, parameters: list[TypeParameter], declared: list[Type]) -> list[bytes]:
    outer = e.scope
    e.enter(parameters, [])
    encoded = [types.encode(e, type) for type in declared]
    e.scope = outer
    return encoded


def all_fields(e: Emitter, symbol: TypeSymbol) -> list[FieldSymbol]:
    definition = e.program.definition(symbol)
    base = definition.base
    return definition.fields if base is None else all_fields(e, base.symbol) + definition.fields


def constructor_signature(e: Emitter, symbol: TypeSymbol) -> bytes:
    """Every type has one constructor, which takes all its fields."""
    fields = _encode_declared(e, symbol.type_parameters, [field.type for field in all_fields(e, symbol)])
    return sig.method(True, 0, sig.VOID, fields)


def constructor_token(e: Emitter, type: NamedType) -> int:
    token = e.constructors.get(type.symbol)
    if token is not None:
        return token
    known = scope_of(e, type.arguments).tokens
    token = known.get(type)
    if token is None:
        parent = types.type_token(e, type)
        token = known[type] = e.module.member_ref(parent, names.CONSTRUCTOR, constructor_signature(e, type.symbol))
    return token


def shared_field_token(e: Emitter, type: NamedType) -> int:
    token = e.shared_fields.get(type.symbol)
    if token is not None:
        return token
    own_type = _encode_declared(e, type.symbol.type_parameters, [type.symbol.own_type()])[0]
    return e.module.member_ref(types.type_token(e, type), names.SHARED_FIELD, sig.FIELD + own_type)


def delegate_constructor(e: Emitter, type: Type) -> int:
    constructor = sig.method(True, 0, sig.VOID, [sig.OBJECT, sig.NATIVE_INT])
    return e.module.member_ref(types.type_token(e, type), names.CONSTRUCTOR, constructor)


def delegate_invoker(e: Emitter, type: FunctionType) -> int:
    known = (e.scope if type.is_open else e.closed).tokens
    token = known.get(type)
    if token is None:
        count = len(type.parameters)
        variables = [sig.TYPE_VARIABLE + sig.unsigned(index) for index in range(count + 1)]
        invoke = sig.method(True, 0, sig.VOID if type.result is VOID else variables[count], variables[:count])
        token = known[type] = e.module.member_ref(types.type_token(e, type), "Invoke", invoke)
    return token
