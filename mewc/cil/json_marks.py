"""The attributes and the constructor with which `System.Text.Json` reads and writes Mew's types."""

from __future__ import annotations

from typing import Final

import mewc.cil.ecma.flags as flags
import mewc.cil.ecma.opcodes as op
import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
import mewc.cil.functions as functions
import mewc.cil.members as members
import mewc.cil.names as names
import mewc.cil.types as types
import mewc.cil.writing as writing
from mewc.cil.emitter import Emitter
from mewc.lir.model import TypeDefinition
from mewc.symbols import known
from mewc.symbols.host import host_name
from mewc.symbols.model import Declared, FieldSymbol, FunctionSymbol, Visibility
from mewc.symbols.tuples import tuple_parts
from mewc.symbols.types import ANY, FunctionType, Type, TypeParameter

_ASSEMBLY: Final = "System.Text.Json"


def _name(attribute: str) -> str:
    return f"{_ASSEMBLY}.Serialization.Json{attribute}Attribute"


def _is_marked(symbol: Declared, attribute: str) -> bool:
    owners = [written.constructor.owner for written in symbol.host_attributes or []]
    return any([owner is not None and host_name(owner) == _name(attribute) for owner in owners])


def _mark(e: Emitter, parent: int, attribute: str, parameters: list[bytes], arguments: bytes) -> None:
    framework.add_attribute(e, parent, framework.framework_type(e, _name(attribute), _ASSEMBLY), parameters, arguments)


def _name_converter(e: Emitter, parent: int, factory: str) -> None:
    name = f"{names.RUNTIME_NAMESPACE}.{factory}, {names.RUNTIME_ASSEMBLY}"
    _mark(e, parent, "Converter", [framework.framework_class(e, "System.Type")], sig.text(name))


def _may_hold_tuple(type: Type) -> bool:
    if type is ANY or isinstance(type, TypeParameter) or tuple_parts(type):
        return True
    return not isinstance(type, FunctionType) and any([_may_hold_tuple(part) for part in type.parts])


def mark_type(e: Emitter, definition: TypeDefinition) -> None:
    symbol = definition.symbol
    if symbol.is_interface or definition.base is not None or _is_marked(symbol, "Converter"):
        return
    if symbol.is_union or any([entry.is_symbol(symbol) for entry in known.JSON_COLLECTIONS]):
        _name_converter(e, e.types[symbol], "JsonFactory")
        return
    first_field, constructor = e.first_rows[symbol]
    public = [index for index, field in enumerate(definition.fields) if field.visibility is Visibility.PUBLIC]
    for index in public:
        if not _is_marked(definition.fields[index], "Include"):
            _mark(e, first_field + index, "Include", [], b"")
        if _may_hold_tuple(definition.fields[index].type) and not _is_marked(definition.fields[index], "Converter"):
            _name_converter(e, first_field + index, "JsonFieldFactory")
    if definition.fallbacks is not None:
        _mark(e, constructor + 1, "Constructor", [], b"")
    elif symbol.is_struct and public and len(public) == len(definition.fields):  # Or it would take the zeroing one.
        _mark(e, constructor, "Constructor", [], b"")


def is_set_afterwards(definition: TypeDefinition, field: FieldSymbol) -> bool:
    """Such a field starts with its default, and the serializer writes to it if the JSON has it."""
    fallbacks = definition.fallbacks
    return fallbacks is not None and field in fallbacks and not fallbacks[field].parameters


def write_constructor(e: Emitter, definition: TypeDefinition, fallbacks: dict[FieldSymbol, FunctionSymbol]) -> None:
    """Follows the usual one, and gives a field that the JSON lacks its default. A modifier tells the two apart."""
    type = definition.symbol.own_type()
    fields = definition.fields[: writing.MAX_PARAMETERS]
    code = e.begin_body()
    code.load_argument(0)
    given: list[FieldSymbol] = []
    for field in fields:
        is_given = not is_set_afterwards(definition, field)
        if is_given:
            given.append(field)
            code.load_argument(len(given))
        if field in fallbacks:
            code.call(op.CALL, members.method_of(e, type, fallbacks[field]), 0 if is_given else 1)
    code.call(op.CALL, members.constructor_token(e, type), -1 - len(fields))
    result = sig.modifier(framework.framework_type(e, "System.Object"), False) + sig.VOID
    signature = sig.method(True, 0, result, [types.encode(e, field.type) for field in given])
    writing.add_made_method(e, writing.CONSTRUCTOR - flags.PUBLIC + flags.PRIVATE, names.CONSTRUCTOR, signature)
    for index, field in enumerate(given):
        if field.has_default:
            functions.add_optional_parameter(e, index + 1, field.name, field.type, field.default)
        else:
            e.module.add_parameter(0, index + 1, field.name)
