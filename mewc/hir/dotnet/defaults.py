"""What an optional parameter of a .NET method gets when a call leaves it out."""

from __future__ import annotations

import os

import mewc.hir.bodies.constants as constants
import mewc.hir.dotnet.building as building
import mewc.hir.dotnet.conversions as conversions
import mewc.hir.dotnet.numbers as numbers
import mewc.hir.nodes as hir
import mewc.interop.host_members as host_members
from mewc.diagnostics.source import span_end, span_file_id, span_start
from mewc.hir.bodies.state import Binder
from mewc.hir.dotnet.candidates import Arguments, Candidate
from mewc.symbols.host import HostParameter
from mewc.symbols.model import FunctionKind, PropertySymbol, is_enum
from mewc.symbols.types import ANY, I32, I64, STRING, VOID, Type


def default_for(
    b: Binder, candidate: Candidate, arguments: Arguments, slot: int, type: Type, span: int
) -> hir.Expression:
    function = candidate.function
    if function.host is None:
        return constants.default_for(b, function.parameters[slot], type, span)
    parameter = function.host.parameters[slot]
    value = _caller_information(b, candidate, arguments, parameter, span) or _constant(b, parameter, span)
    if value is None:
        return _missing(b, span) if type is ANY and not parameter.default else building.zero(b, type, span)
    held = building.nullable_of(type) or type
    if numbers.key(value.type) and (numbers.key(held) or is_enum(held)):
        value = numbers.convert(b, value, held)
    return conversions.convert(b, value, type)


def _constant(b: Binder, parameter: HostParameter, span: int) -> hir.Expression | None:
    marks = parameter.marks
    if "DecimalConstant" in marks:
        places, is_negative, high, middle, low = marks["DecimalConstant"]
        digits = high % 2**32 << 64 | middle % 2**32 << 32 | low % 2**32
        return numbers.decimal(b, -digits if is_negative else digits, places, span)
    if "DateTimeConstant" in marks:
        ticks = hir.Literal(I64, span, marks["DateTimeConstant"][0])
        return building.call(b, b.world.host.core_type("System.DateTime"), "new", None, [ticks], span)
    if not parameter.default or parameter.default[0] is VOID:
        return None
    return hir.Literal(parameter.default[0], span, parameter.default[1])


def _missing(b: Binder, span: int) -> hir.Expression:
    """An `object` that is optional and has no default."""
    field = host_members.declared(b.world.host, b.world.host.core_type("System.Type").symbol, "Missing")[0]
    assert isinstance(field, PropertySymbol) and field.getter is not None
    return hir.Call(ANY, span, field.getter, (), None, [])


def _caller_information(
    b: Binder, candidate: Candidate, arguments: Arguments, parameter: HostParameter, span: int
) -> hir.Expression | None:
    marks = parameter.marks
    file = b.world.sources.files[span_file_id(span)]
    if "CallerLineNumber" in marks:
        return hir.Literal(I32, span, file.position(span_start(span))[0])
    if "CallerFilePath" in marks:
        return hir.Literal(STRING, span, os.path.abspath(file.path))
    if "CallerMemberName" in marks:
        caller = b.function.accessor_of or b.function
        return hir.Literal(STRING, span, "main" if b.function.kind is FunctionKind.ENTRY else caller.name)
    for value, slot in zip(arguments.values, candidate.slots, strict=True):
        if [candidate.function.parameters[slot].name] == marks.get("CallerArgumentExpression"):
            return hir.Literal(STRING, span, file.text[span_start(value.span) : span_end(value.span)])
    return None
