"""C#'s implicit conversions, and those between Mew's types and their .NET counterparts."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

import mewc.hir.bodies.cases as cases
import mewc.hir.bodies.conversions as mew
import mewc.hir.bodies.narrowing as narrowing
import mewc.hir.bodies.pending as pending
import mewc.hir.dotnet.building as building
import mewc.hir.dotnet.declared_conversions as declared_conversions
import mewc.hir.dotnet.delegates as delegates
import mewc.hir.dotnet.futures as futures
import mewc.hir.dotnet.numbers as numbers
import mewc.hir.dotnet.sequences as sequences
import mewc.hir.dotnet.unwritten as unwritten
import mewc.hir.nodes as hir
import mewc.interop.host_members as host_members
import mewc.interop.relations as relations
from mewc.hir.bodies.pending import PENDING
from mewc.hir.bodies.state import Binder
from mewc.hir.dotnet.building import argument_of, nullable_of, option_of
from mewc.interop.importer import CHAR as UNIT_NAME
from mewc.interop.importer import NULLABLE
from mewc.symbols import known
from mewc.symbols.host import host_name, is_host, is_stack_only
from mewc.symbols.model import FunctionSymbol, Variable
from mewc.symbols.operators import Conversion
from mewc.symbols.tuples import tuple_parts
from mewc.symbols.types import ANY, BOOL, CHAR, F32, NEVER, NULL, STRING, VOID, ArrayType, NamedType, Type

SPAN: Final = "System.Span`1"
READ_ONLY_SPAN: Final = "System.ReadOnlySpan`1"


def counterpart(b: Binder, type: Type) -> Type:
    """The type that C# would have where Mew has this one."""
    if type is CHAR:
        return b.world.host.core_type(UNIT_NAME)
    held = option_of(type)
    if held is not None and relations.is_value_type(held):
        return b.world.host.core_type(NULLABLE, (counterpart(b, held),))
    return type


def surfaced_type(b: Binder, type: Type) -> Type:
    """The other way round."""
    if host_name(type) == UNIT_NAME:
        return CHAR
    held = nullable_of(type)
    return type if held is None else b.known_type(known.OPTION, (surfaced_type(b, held),))


def surface(b: Binder, value: hir.Expression) -> hir.Expression:
    """What .NET gives, as Mew would have it."""
    return convert(b, unwritten.checked(b, value), surfaced_type(b, value.type))


def converts(b: Binder, source: Type, target: Type) -> bool:
    return is_standard(b, source, target) or declared_conversions.exists(b, hir.OldValue(source, 0), target)


def is_standard(b: Binder, source: Type, target: Type) -> bool:
    """Whether there is an implicit conversion that no type has declared."""
    if source is target or source is NEVER or source.has_error or target.has_error:
        return True
    held = nullable_of(target)
    if source is NULL:
        return target.is_nullable or held is not None
    if source is VOID or target is VOID:
        return False
    if numbers.key(target):
        return numbers.widens(source, target)
    if held is not None:
        given = nullable_of(source) or option_of(source) or source
        return given is held or numbers.widens(given, held) or _converts_by_parts(b, given, held)
    if nullable_of(source) is not None and surfaced_type(b, source) is target:
        return True
    boxed = _boxed(b, source)
    if boxed is not None and target.is_nullable and (target is ANY or is_host(target)):
        return relations.is_a(b.world.host, boxed, target)
    if _converts_by_parts(b, source, target):
        return True
    if is_host(target) or is_host(source) or target is ANY:
        return is_inherited(b, source, target) or delegates.adapts(b, source, target)
    return relations.is_a(b.world.host, source, target) or mew.converts(b, source, target)


def _boxed(b: Binder, type: Type) -> Type | None:
    """What C# would find in the box of a `char`, an `Option` or a `Nullable`."""
    other = counterpart(b, type)
    return nullable_of(other) or (None if other is type else other)


def _converts_by_parts(b: Binder, source: Type, target: Type) -> bool:
    given, wanted = tuple_parts(source), tuple_parts(target)
    return 0 < len(given) == len(wanted) and all(
        [converts(b, one, other) for one, other in zip(given, wanted, strict=True)]
    )


def is_inherited(b: Binder, source: Type, target: Type) -> bool:
    """The conversions that the receiver of an extension method may have too."""
    if relations.is_a(b.world.host, source, target) or futures.converts(source, target):
        return True
    return is_span_conversion(b, source, target) or sequences.converts(b, source, target)


def is_span_conversion(b: Binder, source: Type, target: Type) -> bool:
    wanted = argument_of(target, READ_ONLY_SPAN)
    if wanted is None:
        return isinstance(source, ArrayType) and argument_of(target, SPAN) is source.element
    if (source is STRING or source is CHAR.array()) and host_name(wanted) == UNIT_NAME:
        return True
    element = element_of(source)
    return element is not None and source is not target and relations.is_reference_to(b.world.host, element, wanted)


def element_of(type: Type) -> Type | None:
    """Of an array or a span."""
    return type.element if isinstance(type, ArrayType) else argument_of(type, SPAN) or argument_of(type, READ_ONLY_SPAN)


def accepts(b: Binder, value: hir.Expression, target: Type, is_lenient: bool) -> bool:
    """Whether the expression converts. See `numbers.takes_constant` for what is lenient."""
    if isinstance(value, pending.Choice):
        return all([accepts(b, branch, target, is_lenient) for branch in value.values])
    return accepts_plainly(b, value, target, is_lenient) or declared_conversions.exists(b, value, target)


def accepts_plainly(b: Binder, value: hir.Expression, target: Type, is_lenient: bool) -> bool:
    if isinstance(value, (pending.Lambda, pending.Group)):
        return delegates.accepts(b, value, target, is_lenient)
    if isinstance(value, pending.Tuple) and len(tuple_parts(target)) == len(value.parts):
        pairs = zip(value.parts, tuple_parts(target), strict=True)
        return all([accepts(b, part, type, is_lenient) for part, type in pairs])
    if isinstance(value, pending.Tuple) and tuple_parts(nullable_of(target)):
        return accepts_plainly(b, value, nullable_of(target) or target, is_lenient)
    if isinstance(value, pending.Case):
        union = surfaced_type(b, target)
        return isinstance(union, NamedType) and cases.find(union, value.name.name) is not None
    if numbers.takes_constant(value, nullable_of(target) or target, is_lenient) or _is_unit_array(value, target):
        return True
    if is_lenient and target is F32 and narrowing.as_f32(b, value) is not None:
        return True
    source = NULL if value.type is NULL else mew.natural_type(value)
    if source is not None and not is_lenient and delegates.adapts(b, source, target):
        return False  # In C# a `Func` does not convert to another delegate.
    return source is not None and is_standard(b, source, target)


def _is_unit_array(value: hir.Expression, target: Type) -> bool:
    """A new `char[]` can be made of UTF-16 units instead. One that the program holds cannot be shared with .NET."""
    is_wanted = isinstance(target, ArrayType) and host_name(target.element) == UNIT_NAME
    return is_wanted and isinstance(value, hir.ArrayLiteral) and value.type is CHAR.array()


def coerce(b: Binder, value: hir.Expression, target: Type) -> hir.Expression | None:
    """For any place in a program where one of the types is .NET's. None if Mew's own rules have to say why not."""
    if isinstance(value, pending.Choice):
        return None
    is_function = isinstance(value, pending.Lambda) and delegates.signature(b, target) is not None
    return convert(b, value, target) if is_function or accepts(b, value, target, True) else None


def convert(b: Binder, value: hir.Expression, target: Type) -> hir.Expression:
    """The expression as that type. Reports it if there is no implicit conversion."""
    if isinstance(value, pending.Choice):
        if value.natural is None or value.is_literal or not is_standard(b, value.natural, target):
            return mew.coerce(b, value, target)
        value = mew.with_default_type(b, value)
    source = value.type
    if source is target:
        return value
    if isinstance(value, (pending.Lambda, pending.Group)):
        return delegates.convert(b, value, target)
    if source is NEVER or source.has_error or target.has_error:
        return mew.coerce(b, value, target)
    if not accepts_plainly(b, value, target, True):
        return declared_conversions.apply(b, value, target, False) or mew.coerce(b, value, target)
    span = value.span
    if source is NULL:
        return building.zero(b, target, span)
    if isinstance(value, pending.Case):
        return convert(b, mew.coerce(b, value, surfaced_type(b, target)), target)
    if isinstance(target, NamedType) and nullable_of(target) is not None:
        return _to_nullable(b, value, target)
    if numbers.key(target) or numbers.takes_constant(value, target, False):
        return numbers.convert(b, value, target)
    if isinstance(value, pending.Tuple) and tuple_parts(target):
        value.parts = [convert(b, part, type) for part, type in zip(value.parts, tuple_parts(target), strict=True)]
        return mew.coerce(b, value, target)
    if source is PENDING:
        return convert(b, mew.with_default_type(b, value), target)
    if isinstance(source, NamedType) and nullable_of(source) is not None and option_of(target) is not None:
        return _to_option(b, value, source, target)
    if tuple_parts(source) and tuple_parts(target):
        whole = building.temporary(value)
        return building.after([whole], convert(b, pending.Tuple(span, building.parts_of(whole), source, False), target))
    boxed = _boxed(b, source)
    if boxed is not None and relations.is_a(b.world.host, boxed, target):
        if source is CHAR:
            return convert(b, convert(b, value, boxed), target)
        return lifted(b, value, target, lambda held: convert(b, held, target))
    if isinstance(value, hir.ArrayLiteral) and isinstance(target, ArrayType) and _is_unit_array(value, target):
        return hir.ArrayLiteral(target, span, [convert(b, each, target.element) for each in value.values])
    if relations.is_a(b.world.host, source, target):
        return hir.Convert(target, span, Conversion.UPCAST, value)
    if isinstance(target, NamedType) and is_stack_only(target):
        return _to_span(b, value, target)
    if futures.converts(source, target):
        return futures.convert(b, value, target)
    if sequences.converts(b, source, target):
        return sequences.convert(b, value, target)
    return delegates.wrap(b, value, target) if is_host(target) else mew.coerce(b, value, target)


def _to_nullable(b: Binder, value: hir.Expression, target: NamedType) -> hir.Expression:
    if nullable_of(value.type) is not None or option_of(value.type) is not None:
        return lifted(b, value, target, lambda held: _to_nullable(b, held, target))
    converted = convert(b, value, target.arguments[0])
    return converted if converted.type.has_error else building.call(b, target, "new", None, [converted], value.span)


def lifted(
    b: Binder, value: hir.Expression, target: Type, make: Callable[[hir.Expression], hir.Expression]
) -> hir.Expression:
    """What `make` gives for the value in an `Option` or `Nullable`, and null if there is none."""
    span = value.span
    value = surface(b, value)
    option = value.type
    held = option_of(option)
    assert held is not None
    payload = Variable("", span, held, False)
    some = hir.CasePattern(span, known.SOME.of(option), [hir.AnyPattern(span, payload)])
    present = hir.Arm(some, None, make(hir.Read(span, payload)))
    absent = hir.Arm(hir.AnyPattern(span, None), None, building.zero(b, target, span))
    return hir.Match(target, span, value, [present, absent], False)


def _to_option(b: Binder, value: hir.Expression, source: NamedType, option: Type) -> hir.Expression:
    span = value.span
    held = building.temporary(value)
    is_present = building.call(b, source, "get_HasValue", building.read(held), [], span, BOOL)
    payload = surface(b, building.call(b, source, "GetValueOrDefault", building.read(held), [], span))
    return building.after([held], building.some_if(option, is_present, payload))


def _to_span(b: Binder, value: hir.Expression, target: NamedType) -> hir.Expression:
    host = b.world.host
    span = value.span
    wanted = target.arguments[0]
    if value.type is CHAR.array() and wanted is not CHAR:
        value = hir.Convert(STRING, span, Conversion.CHARS_TO_STRING, value)
    source = value.type
    if source is STRING:
        return building.call(b, host.core_type("System.String"), "op_Implicit", None, [value], span)
    if isinstance(source, ArrayType):
        return building.call(b, target, "op_Implicit", None, [convert(b, value, wanted.array())], span, target)
    assert isinstance(source, NamedType)
    read_only = host.core_type(READ_ONLY_SPAN, source.arguments)
    if source is not read_only:
        value = building.call(b, source, "op_Implicit", None, [value], span, read_only)
    if read_only is target:
        return value
    cast_up = host_members.declared(host, target.symbol, "CastUp")[0]
    assert isinstance(cast_up, FunctionSymbol)
    return hir.Call(target, span, cast_up, (wanted, *source.arguments), None, [value])
