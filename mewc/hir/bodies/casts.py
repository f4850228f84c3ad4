"""`as` and `is`."""

from __future__ import annotations

import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.bodies.generic_operators as generic_operators
import mewc.hir.bodies.literals as literals
import mewc.hir.bodies.pending as pending
import mewc.hir.declarations.bounds as bounds
import mewc.hir.declarations.built_in_bounds as built_in_bounds
import mewc.hir.declarations.type_names as type_names
import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.hir.declarations.host_types import can_be_stored
from mewc.symbols.host import is_host, is_stack_only
from mewc.symbols.model import is_enum, is_interface
from mewc.symbols.operators import Conversion
from mewc.symbols.types import (
    ANY,
    CHAR,
    ERROR,
    NULL,
    STRING,
    VOID,
    ArrayType,
    NamedType,
    Primitive,
    Type,
    TypeParameter,
)


def conversion_for(b: Binder, source: Type, target: Type) -> Conversion | None:
    """What `as` does between two types that have no implicit conversion."""
    if source is VOID or target is VOID or source is NULL or is_stack_only(target):
        return None
    if (literals.is_numeric(source) or is_enum(source)) and (literals.is_numeric(target) or is_enum(target)):
        return Conversion.NUMERIC
    if target is STRING and (source is CHAR or source is CHAR.array()):
        return Conversion.CHARS_TO_STRING
    if source is ANY or is_interface(source):
        return Conversion.DOWNCAST
    if isinstance(source, NamedType) and source.symbol.host is not None and not source.is_struct:
        if (is_host(target) and is_interface(target)) or conversions.views(b, target, source.symbol):
            return Conversion.DOWNCAST
    return None


def could_succeed(b: Binder, source: Type, target: Type) -> bool:
    """Whether there is a cast, and some value that passes it."""
    if conversion_for(b, source, target) is None:
        return False
    if not isinstance(source, NamedType) or not source.symbol.is_interface or is_interface(target) or target.is_open:
        return True
    return source.symbol.host is not None or source in bounds.implementations(b.world, target, source.symbol)


def bind_cast(b: Binder, node: ast.Cast) -> hir.Expression:
    target = type_names.resolve(b.world, b.scope, node.type)
    is_whole = isinstance(target, Primitive) and (target.is_integer or target is CHAR)
    operand = expressions.bind(b, node.operand, None if is_whole else target)
    natural = conversions.natural_type(operand)
    if natural is None or target.has_error:
        return conversions.coerce(b, operand, target)
    if (natural.is_open or target.is_open) and built_in_bounds.is_number(natural) and built_in_bounds.is_number(target):
        number = operand if isinstance(operand, pending.Number) else conversions.with_default_type(b, operand)
        return generic_operators.cast(b, node.span, number, target)
    if is_host(natural) or is_host(target):
        from mewc.hir.dotnet.declared_conversions import cast

        declared = cast(b, operand, target)
        if declared is not None:
            return hir.BlockExpression(declared.type, node.span, [], declared)
    if conversions.is_literal(operand) and conversions.literal_fits(operand, target):
        return conversions.coerce(b, operand, target)
    operand = conversions.with_default_type(b, operand)
    source = operand.type
    if conversions.converts(b, source, target):
        converted = conversions.coerce(b, operand, target)
        if target.is_struct or isinstance(target, TypeParameter):
            return hir.BlockExpression(target, node.span, [], converted)  # A cast gives a copy, never the place.
        return converted
    conversion = conversion_for(b, source, target)
    if conversion is Conversion.NUMERIC:
        return conversions.numeric(operand, target, node.span)
    if conversion is Conversion.CHARS_TO_STRING and source is CHAR:
        return hir.Concat(node.span, [operand])
    if conversion is not None:
        return hir.Convert(target, node.span, conversion, operand)
    if isinstance(source, TypeParameter) and is_interface(target):
        return hir.Convert(target, node.span, Conversion.DOWNCAST, conversions.coerce(b, operand, ANY))
    from mewc.hir.bodies.mismatches import cast_hint

    b.error(codes.NO_CONVERSION, node.span, f"Cannot cast `{source}` to `{target}`", cast_hint(source, target))
    return hir.Invalid(node.span, [operand])


def bind_type_test(b: Binder, node: ast.TypeTest) -> hir.Expression:
    operand = expressions.bind(b, node.operand, None)
    operand = conversions.with_default_type(b, operand)
    tested = type_names.resolve(b.world, b.scope, node.type)
    if not can_be_stored(b.world, tested, node.type.span, "boxed, so no value is one"):
        tested = ERROR
    source = operand.type
    boxed = operand if source.is_nullable and source is not NULL else conversions.coerce(b, operand, ANY)
    if boxed.type.has_error or tested.has_error or not boxed.type.is_nullable:
        return hir.IsType(node.span, boxed, tested)
    is_wrapped = isinstance(source, ArrayType) and isinstance(tested, NamedType) and tested.symbol.host is None
    is_widened = literals.is_numeric(tested) and source is not tested
    if is_host(source) or is_host(tested):
        from mewc.interop.relations import is_a

        is_widened = not is_a(b.world.host, source, tested)
    if source is not NULL and not is_wrapped and not is_widened and conversions.converts(b, source, tested):
        hint = "Only `null` fails this test. To ask for that, write `!= null`." if source.is_nullable else ""
        b.world.diagnostics.warning(codes.ALWAYS_TRUE, node.span, f"A value of `{source}` is always `{tested}`", hint)
    elif not source.is_open and not tested.is_open and conversion_for(b, source, tested) is not Conversion.DOWNCAST:
        hint = "An array converts to it through a wrapper, which `is` does not see through." if is_wrapped else ""
        hint = hint if is_interface(tested) else "`is` asks for the exact type of a value."
        b.world.diagnostics.warning(codes.NEVER_TRUE, node.span, f"A value of `{source}` is never `{tested}`", hint)
    return hir.IsType(node.span, boxed, tested)
