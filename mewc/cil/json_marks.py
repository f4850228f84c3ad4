"""The attributes with which `System.Text.Json` reads and writes Mew's types. Without them it would write `{}`."""

from __future__ import annotations

from typing import Final

import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
import mewc.cil.names as names
from mewc.cil.emitter import Emitter
from mewc.lir.model import TypeDefinition
from mewc.symbols import known
from mewc.symbols.host import host_name
from mewc.symbols.model import Declared, Visibility

_ASSEMBLY: Final = "System.Text.Json"
_FACTORY: Final = f"{names.RUNTIME_NAMESPACE}.JsonFactory, {names.RUNTIME_ASSEMBLY}"


def _name(attribute: str) -> str:
    return f"{_ASSEMBLY}.Serialization.Json{attribute}Attribute"


def _is_marked(symbol: Declared, attribute: str) -> bool:
    owners = [written.constructor.owner for written in symbol.host_attributes or []]
    return any([owner is not None and host_name(owner) == _name(attribute) for owner in owners])


def _mark(e: Emitter, parent: int, attribute: str, parameters: list[bytes], arguments: bytes) -> None:
    framework.add_attribute(e, parent, framework.framework_type(e, _name(attribute), _ASSEMBLY), parameters, arguments)


def mark_type(e: Emitter, definition: TypeDefinition) -> None:
    symbol = definition.symbol
    if symbol.is_interface or definition.base is not None or _is_marked(symbol, "Converter"):
        return
    if symbol.is_union or any([entry.is_symbol(symbol) for entry in known.JSON_COLLECTIONS]):
        _mark(e, e.types[symbol], "Converter", [framework.framework_class(e, "System.Type")], sig.text(_FACTORY))
        return
    first_field, constructor = e.first_rows[symbol]
    public = [index for index, field in enumerate(definition.fields) if field.visibility is Visibility.PUBLIC]
    for index in public:
        if not _is_marked(definition.fields[index], "Include"):
            _mark(e, first_field + index, "Include", [], b"")
    if symbol.is_struct and public and len(public) == len(definition.fields):  # Or it would take the zeroing one.
        _mark(e, constructor, "Constructor", [], b"")
