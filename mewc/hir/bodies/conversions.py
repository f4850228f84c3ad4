"""Implicit conversions, and giving a pending expression the type of its place."""

from __future__ import annotations

import mewc.hir.bodies.branches as branches
import mewc.hir.bodies.cases as cases
import mewc.hir.bodies.function_values as function_values
import mewc.hir.bodies.lambdas as lambdas
import mewc.hir.bodies.literals as literals
import mewc.hir.bodies.narrowing as narrowing
import mewc.hir.bodies.pending as pending
import mewc.hir.bodies.tuples as tuples
import mewc.hir.declarations.bounds as bounds
import mewc.hir.nodes as hir
import mewc.symbols.arithmetic as arithmetic
from mewc.diagnostics.source import span_file_id
from mewc.hir.bodies import codes
from mewc.hir.bodies.pending import PENDING
from mewc.hir.bodies.state import Binder
from mewc.symbols import known
from mewc.symbols.host import is_host
from mewc.symbols.model import FunctionSymbol, Symbol, TypeSymbol, Variable
from mewc.symbols.operators import Conversion
from mewc.symbols.types import (
    ANY,
    CHAR,
    ERROR,
    F32,
    F64,
    NEVER,
    NULL,
    VOID,
    ArrayType,
    NamedType,
    Primitive,
    Type,
    TypeParameter,
)


def widens(source: Primitive, target: Primitive) -> bool:
    if target.is_float:
        return source.is_integer or source is CHAR or (source.is_float and target is F64)
    if not target.is_integer:
        return False
    if source is CHAR:
        return target.bits >= 32
    return source.is_integer and source.bits < target.bits and (target.is_signed or not source.is_signed)


def converts(b: Binder, source: Type, target: Type) -> bool:
    """Whether a value of one type is accepted where the other is expected."""
    if source is target or source is NEVER or source.has_error or target.has_error:
        return True
    if is_host(source) or is_host(target):
        from mewc.hir.dotnet.conversions import converts as converts_in_dotnet

        return converts_in_dotnet(b, source, target)
    if source is NULL:
        return target.is_nullable
    if source is VOID:
        return False
    if isinstance(target, Primitive):
        return target is ANY or (isinstance(source, Primitive) and widens(source, target))
    if not isinstance(target, NamedType) or not target.symbol.is_interface:
        return False
    if isinstance(source, TypeParameter) and known.is_built_in_bound(target):
        # The bound is met by types that do not implement it. Only `self` converts, with a check.
        return source is target.symbol.self_parameter
    return target in views(b, source, target.symbol)


def views(b: Binder, type: Type, symbol: TypeSymbol) -> list[NamedType]:
    """The instantiations of `symbol` that a value of this type is, or converts to."""
    if isinstance(type, NamedType) and type.symbol is symbol:
        return [type]
    if isinstance(type, ArrayType) and known.ENUMERABLE.matches(symbol.own_type()):
        return [symbol.instantiate((type.element,))]
    if symbol.host is not None or is_host(type):
        from mewc.hir.dotnet.futures import views as views_of_task
        from mewc.hir.dotnet.sequences import views as views_in_dotnet

        return views_in_dotnet(b, type, symbol) or views_of_task(type, symbol)
    return bounds.implementations(b.world, type, symbol)


def coerce(b: Binder, value: hir.Expression, target: Type) -> hir.Expression:
    """The value as that type. With ERROR for a target it only finishes what is pending, and reports nothing new."""
    source = value.type
    if source is target:
        return value
    if (is_host(source) or is_host(target)) and not (source is NEVER or source.has_error or target.has_error):
        from mewc.hir.dotnet.conversions import coerce as coerce_in_dotnet

        converted = coerce_in_dotnet(b, value, target)
        if converted is not None:
            return converted
    if source is PENDING:
        value = resolve(b, value, target)
        return value if value.type is target else coerce(b, value, target)
    if source is NEVER or source is ERROR:
        return value
    if source.has_error or target.has_error:
        return hir.Invalid(value.span, [value])
    if not converts(b, source, target):
        narrowed = narrowing.as_f32(b, value) if target is F32 else None
        if narrowed is not None:
            return narrowed
        from mewc.hir.bodies.mismatches import report

        report(b, value, target)
        return hir.Invalid(value.span, [value])
    if source is NULL:
        return hir.Literal(target, value.span, None)
    if isinstance(target, Primitive) and target is not ANY:
        return numeric(value, target, value.span)
    if isinstance(source, ArrayType) and isinstance(target, NamedType):
        return _as_enumerable(b, value, source, target)
    if isinstance(source, TypeParameter) and known.is_built_in_bound(target):
        return hir.Convert(target, value.span, Conversion.DOWNCAST, coerce(b, value, ANY))
    return hir.Convert(target, value.span, Conversion.UPCAST, value)


def _as_enumerable(b: Binder, array: hir.Expression, source: ArrayType, target: Type) -> hir.Expression:
    """A null array becomes a null sequence, not a wrapper around null."""
    span = array.span
    if isinstance(array, (hir.ArrayLiteral, hir.NewArray)):
        return hir.Convert(target, span, Conversion.UPCAST, wrap_array(b, array, source))
    held = Variable("", span, source, False)
    wrapped = hir.Convert(target, span, Conversion.UPCAST, wrap_array(b, hir.Read(span, held), source))
    choice = hir.Conditional(
        target, span, hir.IsNull(span, hir.Read(span, held)), hir.Literal(target, span, None), wrapped
    )
    return hir.BlockExpression(target, span, [hir.Let(span, held, array)], choice)


def coerce_for(b: Binder, value: hir.Expression, target: Type, cause: Symbol) -> hir.Expression:
    """The same, and a mismatch also points at the parameter, field or function that asks for the type."""
    items = b.world.diagnostics.items
    count = len(items)
    converted = coerce(b, value, target)
    if len(items) > count and items[-1].span == value.span and items[-1].code <= codes.NO_CONVERSION:
        if span_file_id(cause.span) in b.function.library.file_ids and not items[-1].notes:
            verb = "returns" if isinstance(cause, FunctionSymbol) else "is"
            b.note(items[-1], cause, f"`{cause.name}` {verb} `{target}`")
    return converted


def numeric(value: hir.Expression, target: Type, span: int) -> hir.Expression:
    if value.type is target:
        return value
    if isinstance(value, hir.Literal):
        return hir.Literal(target, span, arithmetic.convert(value.value, target))
    return hir.Convert(target, span, Conversion.NUMERIC, value)


def wrap_array(b: Binder, array: hir.Expression, type: ArrayType) -> hir.Expression:
    sequence = b.known_type(known.ARRAY_ENUMERABLE, (type.element,))
    return hir.NewObject(sequence, array.span, list(sequence.symbol.fields), [array])


def resolve(b: Binder, value: hir.Expression, target: Type | None) -> hir.Expression:
    if isinstance(value, pending.Number):
        if target is not None and target.has_error:
            return hir.Invalid(value.span, [])
        if target is not None and literals.can_take(value, target):
            return literals.give_type(b, value, target)
        return literals.give_type(b, value, value.default)
    if isinstance(value, pending.Choice):
        return branches.resolve(b, value, target)
    if isinstance(value, pending.Case):
        return cases.resolve(b, value, target)
    if isinstance(value, pending.Tuple):
        return tuples.resolve(b, value, target)
    if isinstance(value, pending.Lambda):
        return lambdas.resolve(b, value, target)
    assert isinstance(value, pending.Group)
    return function_values.resolve(b, value, target)


def with_default_type(b: Binder, value: hir.Expression) -> hir.Expression:
    """The value in a place that expects no particular type."""
    return resolve(b, value, None) if value.type is PENDING else value


def abandon(b: Binder, span: int, parts: list[hir.Expression]) -> hir.Expression:
    """What is left of an expression with a reported mistake."""
    return hir.Invalid(span, [coerce(b, part, ERROR) if part.type is PENDING else part for part in parts])


def discard(b: Binder, value: hir.Expression) -> hir.Expression:
    """The expression as a statement, where the branches of an `if` or `match` need not agree."""
    if isinstance(value, hir.BlockExpression) and value.value is None:
        value.type = VOID  # It need not leave, since nothing waits for its value.
    return branches.resolve(b, value, VOID) if isinstance(value, pending.Choice) else with_default_type(b, value)


def natural_type(value: hir.Expression) -> Type | None:
    """The type that `with_default_type` would give, where that is known without binding anything."""
    if value.type is not PENDING:
        return None if value.type is NULL else value.type
    if isinstance(value, pending.Number):
        return value.default
    if isinstance(value, (pending.Choice, pending.Tuple)):
        return value.natural
    return None


def is_literal(value: hir.Expression) -> bool:
    return isinstance(value, pending.Number) or (isinstance(value, pending.Choice) and value.is_literal)


def literal_fits(value: hir.Expression, type: Type) -> bool:
    if isinstance(value, pending.Number):
        return literals.value_as(value, type) is not None
    if isinstance(value, pending.Choice):
        for branch in value.values:
            if not literal_fits(branch, type):
                return False
    return True
