"""Mew's types as .NET signatures and tokens."""

from __future__ import annotations

from typing import Final

import mewc.cil.attributes as attributes
import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
import mewc.cil.names as names
import mewc.cil.versions as versions
import mewc.symbols.types as mew
from mewc.cil.emitter import Emitter
from mewc.diagnostics.model import InternalError
from mewc.lir.model import Storage
from mewc.symbols.host import BUILT_IN_NAMES, ELEMENT_TYPES, HostType
from mewc.symbols.model import Library, TypeSymbol
from mewc.symbols.types import ArrayType, FunctionType, NamedType, Primitive, RefType, Type, TypeParameter

MAX_DELEGATE_PARAMETERS: Final = 16

PRIMITIVES: Final = {type: bytes([code]) for type, (code, _) in ELEMENT_TYPES.items()}

# A signature must spell these with their own element type, never with a token.
_SHORT_FORMS: Final = {name: bytes([code]) for code, name in ELEMENT_TYPES.values()} | {
    "System.Char": sig.CHAR,
    "System.IntPtr": sig.NATIVE_INT,
    "System.UIntPtr": sig.NATIVE_UINT,
}


def encode(e: Emitter, type: Type) -> bytes:
    known = e.scope.encodings if type.is_open else e.closed.encodings
    encoded = known.get(type)
    if encoded is None:
        encoded = known[type] = _encode(e, type)
    return encoded


def encode_all(e: Emitter, types: tuple[Type, ...]) -> list[bytes]:
    return [encode(e, type) for type in types]


def _encode(e: Emitter, type: Type) -> bytes:
    if isinstance(type, NamedType):
        return _encode_named(e, type)
    if isinstance(type, ArrayType):
        return sig.ARRAY + encode(e, type.element)
    if isinstance(type, RefType):
        return sig.BY_REF + encode(e, type.target)
    if isinstance(type, FunctionType):
        return _encode_delegate(e, type)
    if isinstance(type, TypeParameter):
        if type in e.scope.of_method:
            return sig.METHOD_VARIABLE + sig.unsigned(e.scope.of_method.index(type))
        if type in e.scope.of_type:
            return sig.TYPE_VARIABLE + sig.unsigned(e.scope.of_type.index(type))
        raise InternalError(f"the type parameter {type} is used outside its declaration")
    if type is mew.CHAR or type is mew.UNIT:
        return sig.named(type_token(e, type), True)
    return PRIMITIVES[type]


def _encode_named(e: Emitter, type: NamedType) -> bytes:
    symbol = type.symbol
    host = host_of(e, symbol)
    if host is not None:
        if host.full_name in _SHORT_FORMS:
            return _SHORT_FORMS[host.full_name]
        if host.name == attributes.ADDRESS:
            return sig.BY_REF + encode(e, type.arguments[0])
    generic = sig.named(symbol_token(e, symbol), is_value_type(e, type))
    return sig.instance(generic, encode_all(e, type.arguments)) if type.arguments else generic


def _report_too_wide(e: Emitter, type: FunctionType) -> None:
    """An instance of a generic type was written nowhere, but one of as many parameters was."""
    written, around = e.program.function_type_spans, e.span
    alike = [span for each, span in written.items() if len(each.parameters) == len(type.parameters)]
    e.span = written.get(type, alike[0] if alike else around)
    e.check_limit(len(type.parameters), MAX_DELEGATE_PARAMETERS, "parameters in a function type")
    e.span = around


def _encode_delegate(e: Emitter, type: FunctionType) -> bytes:
    if len(type.parameters) > MAX_DELEGATE_PARAMETERS:
        _report_too_wide(e, type)
    name, parts = names.delegate(type)
    arguments = encode_all(e, parts)
    generic = framework.framework_class(e, name)
    return sig.instance(generic, arguments) if arguments else generic


def host_of(e: Emitter, symbol: TypeSymbol) -> HostType | None:
    return attributes.stand_in(symbol) if e.is_runtime else symbol.host


def is_value_type(e: Emitter, type: Type) -> bool:
    if isinstance(type, NamedType) and type.symbol.is_union:
        return e.program.definition(type.symbol).storage is Storage.STRUCT
    return type.is_struct or (isinstance(type, Primitive) and not type.is_nullable)


def is_reference(e: Emitter, type: Type) -> bool:
    return not isinstance(type, TypeParameter) and not is_value_type(e, type)


def type_token(e: Emitter, type: Type) -> int:
    known = e.scope.type_tokens if type.is_open else e.closed.type_tokens
    token = known.get(type)
    if token is None:
        token = known[type] = _type_token(e, type)
    return token


def _type_token(e: Emitter, type: Type) -> int:
    if isinstance(type, NamedType) and not type.arguments:
        return symbol_token(e, type.symbol)
    if type is mew.CHAR:
        return framework.runtime_type(e, "Char")
    if type in BUILT_IN_NAMES:
        return framework.framework_type(e, BUILT_IN_NAMES[type])
    if isinstance(type, FunctionType) and not type.parameters and type.result is mew.VOID:
        return framework.framework_type(e, "System.Action")
    return e.module.type_spec(encode(e, type))


def symbol_token(e: Emitter, symbol: TypeSymbol) -> int:
    """The TypeDef or TypeRef of a type before it is instantiated."""
    token = e.types.get(symbol)
    if token is None:
        token = e.types[symbol] = _reference(e, symbol)
    return token


def _reference(e: Emitter, symbol: TypeSymbol) -> int:
    if symbol.is_tuple:
        return framework.framework_type(e, names.with_arity("System.ValueTuple", len(symbol.fields)))
    host = host_of(e, symbol)
    if host is not None:
        return (
            framework.framework_type(e, f"{host.namespace}.{host.name}", host.assembly)
            if e.is_runtime
            else host_token(e, host)
        )
    union = e.program.definition(symbol).base
    if union is not None:
        return e.module.type_ref(symbol_token(e, union.symbol), "", names.case_name(symbol))
    return e.module.type_ref(library_token(e, symbol.library), symbol.namespace, names.type_name(symbol))


def host_token(e: Emitter, host: HostType) -> int:
    major, minor, build, revision = host.version
    assembly = e.module.assembly_ref(host.assembly, (major, minor, build, revision), host.public_key_token)
    outermost, *nested = host.name.split("/")
    token = e.module.type_ref(assembly, host.namespace, outermost)
    for name in nested:
        token = e.module.type_ref(token, "", name)
    return token


def library_token(e: Emitter, library: Library) -> int:
    token = e.used_libraries.get(library)
    if token is None:
        if library is e.library:
            raise InternalError("something of this library is used, but is not in its LIR module")
        version = versions.numbers_of(library)
        token = e.used_libraries[library] = e.module.assembly_ref(names.assembly_name(library), version, b"")
    return token
