"""Unary and binary operators."""

from __future__ import annotations

from typing import Final

import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.bodies.generic_operators as generic_operators
import mewc.hir.bodies.literals as literals
import mewc.hir.bodies.pending as pending
import mewc.hir.bodies.tuples as tuples
import mewc.hir.declarations.built_in_bounds as built_in_bounds
import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
from mewc.hir.bodies import codes
from mewc.hir.bodies.pending import PENDING
from mewc.hir.bodies.state import Binder
from mewc.hir.bodies.wording import type_name
from mewc.symbols import known
from mewc.symbols.host import uses_host
from mewc.symbols.model import is_enum
from mewc.symbols.operators import Binary, Unary, is_bitwise, is_equality, is_ordering, is_shift
from mewc.symbols.tuples import tuple_parts
from mewc.symbols.types import BOOL, CHAR, F32, F64, I32, I64, NULL, STRING, U32, U64, NamedType, Primitive, Type
from mewc.syntax.nodes import Expression as Syntax
from mewc.syntax.operators import BinaryOperator, UnaryOperator

# Commonest first. A scan by identity is faster than hashing an enum.
_WRITTEN: Final = [BinaryOperator(spelling) for spelling in "+ - * == < > / % != <= >= & | ^ << >>".split()]
_OPERATIONS: Final = [Binary(written.value) for written in _WRITTEN]


def operation(written: BinaryOperator) -> Binary:
    index = 0
    while _WRITTEN[index] is not written:
        index += 1
    return _OPERATIONS[index]


def _promoted(type: Primitive) -> Primitive:
    return I32 if type is CHAR or type.bits < 32 else type


def meeting_type(left: Primitive, right: Primitive) -> Primitive | None:
    if left is F64 or right is F64:
        return F64
    if left is F32 or right is F32:
        return F32
    is_signed = left.is_signed or right.is_signed
    if left is U64 or right is U64:
        return None if is_signed else U64
    if left is I64 or right is I64:
        return I64
    if left is U32 or right is U32:
        return I64 if is_signed else U32
    return I32


def bind_unary(b: Binder, node: ast.Unary, expected: Type | None) -> hir.Expression:
    written = node.operator
    inner = node.operand
    if written is UnaryOperator.NEGATE and isinstance(inner, ast.IntegerLiteral):
        return literals.bind_integer(b, inner, node.span, True)
    if written is UnaryOperator.NEGATE and isinstance(inner, ast.FloatLiteral):
        return literals.bind_float(b, inner, node.span, True)
    is_not = written is UnaryOperator.NOT
    operand = expressions.bind(b, inner, BOOL if is_not else _numeric_hint(expected))
    if b.world.host.is_open and uses_host(conversions.natural_type(operand) or NULL):
        from mewc.hir.dotnet.operators import unary

        operand = settled(b, operand)
        declared = unary(b, node.span, written.value, operand)
        if declared is not None:
            return declared
    operator = Unary.NOT if is_not else Unary.NEGATE if written is UnaryOperator.NEGATE else Unary.COMPLEMENT
    if isinstance(operand, pending.Number) and not is_not:
        if written is UnaryOperator.PLUS:
            return operand
        if operator is Unary.NEGATE or not operand.default.is_float:
            return pending.UnaryNumber(node.span, operator, operand)
    operand = _alone(b, operand, expected)
    type = operand.type
    result: Primitive | None = None
    if is_not:
        result = BOOL if type is BOOL else None
    elif isinstance(type, Primitive) and literals.is_numeric(type):
        result = _promoted(type)
        if written is UnaryOperator.PLUS:
            return conversions.numeric(operand, result, node.span)
        if operator is Unary.NEGATE:
            result = None if type is U64 else I64 if type is U32 else result
        elif type.is_float:
            result = None
    elif written is not UnaryOperator.COMPLEMENT and generic_operators.is_generic_number(type):
        if written is UnaryOperator.PLUS:
            return hir.BlockExpression(type, node.span, [], operand)
        return b.call_known(node.span, known.GENERIC_NEGATE, (type,), [operand])
    elif written is UnaryOperator.COMPLEMENT and is_enum(type):
        bits = _enum_bits(operand)
        return conversions.numeric(hir.UnaryOperation(bits.type, node.span, operator, bits), type, node.span)
    if result is not None:
        return hir.UnaryOperation(result, node.span, operator, conversions.numeric(operand, result, operand.span))
    if not type.has_error:
        hint = ""
        if isinstance(type, Primitive) and type.is_integer:
            hint = "Write `== 0` to test it, or `~` to flip its bits." if is_not else "Cast it to `i64` first."
        b.error(codes.NO_OPERATOR, node.span, f"`{written.value}` does not apply to `{type_name(type)}`", hint)
    return hir.Invalid(node.span, [operand])


def _numeric_hint(expected: Type | None) -> Type | None:
    return expected if isinstance(expected, Primitive) and (expected.is_number or expected.has_error) else None


def bind_binary(b: Binder, node: ast.Binary, expected: Type | None) -> hir.Expression:
    written = node.operator
    if written is BinaryOperator.AND or written is BinaryOperator.OR:
        return _bind_logical(b, node)
    operator = operation(written)
    is_comparison = is_equality(operator) or is_ordering(operator)
    hint = None if is_comparison else _numeric_hint(expected)
    left = expressions.bind(b, node.left, hint)
    right = bind_right(b, operator, left, node.right, hint)
    return apply(b, node.span, operator, node.operator_span, left, right, hint)


def bind_right(b: Binder, operator: Binary, left: hir.Expression, node: Syntax, hint: Type | None) -> hir.Expression:
    type = left.type
    if type is I32 and isinstance(node, ast.IntegerLiteral) and node.value <= 0x7FFFFFFF and not node.suffix:
        return hir.Literal(I32, node.span, node.value)
    if is_shift(operator):
        hint = None
    elif (type is U64 and hint is None) or type.has_error or isinstance(type, NamedType):
        hint = type  # `flags & 1 << n` would otherwise pit a `u64` against an `i32`.
    return expressions.bind(b, node, hint)


def _bind_logical(b: Binder, node: ast.Binary) -> hir.Expression:
    left = conversions.with_default_type(b, expressions.bind(b, node.left, BOOL))
    right = conversions.with_default_type(b, expressions.bind(b, node.right, BOOL))
    if conversions.converts(b, left.type, BOOL) and conversions.converts(b, right.type, BOOL):
        is_and = node.operator is BinaryOperator.AND
        return hir.Logical(node.span, is_and, conversions.coerce(b, left, BOOL), conversions.coerce(b, right, BOOL))
    if not left.type.has_error and not right.type.has_error:
        title = f"`{node.operator.value}` does not apply to `{type_name(left.type)}` and `{type_name(right.type)}`"
        b.error(codes.NO_OPERATOR, node.operator_span, title, "Both sides must be `bool`.")
    return hir.Invalid(node.span, [left, right])


def _alone(b: Binder, value: hir.Expression, hint: Type | None) -> hir.Expression:
    """An operand with no typed one beside it. A literal follows the place, but a whole number stays whole."""
    if value.type is not PENDING:
        return value
    if isinstance(hint, Primitive) and hint.is_number and conversions.is_literal(value):
        natural = conversions.natural_type(value)
        if (natural is F32 or natural is F64) == hint.is_float and conversions.literal_fits(value, hint):
            return conversions.coerce(b, value, hint)
    return conversions.with_default_type(b, value)


def _beside(b: Binder, value: hir.Expression, other: Type, hint: Type | None) -> hir.Expression:
    if conversions.is_literal(value):
        if conversions.literal_fits(value, other):
            return conversions.coerce(b, value, other)
        default = conversions.natural_type(value)
        keeps_default = hint is not F32 and hint is not F64 and conversions.literal_fits(value, default or I32)
        return _alone(b, value, None if keeps_default else hint)
    if (conversions.natural_type(value) is None or tuples.literals_fit(value, other)) and (
        other.has_error or isinstance(other, NamedType)
    ):
        return conversions.coerce(b, value, other)
    return conversions.with_default_type(b, value)


def settled(b: Binder, value: hir.Expression) -> hir.Expression:
    """An `if` or a `match` of a .NET type takes that type first, so that the type's operators are found."""
    is_from_host = isinstance(value, pending.Choice) and value.natural is not None and uses_host(value.natural)
    return conversions.with_default_type(b, value) if is_from_host else value


def _leads(value: hir.Expression) -> int:
    """Of two pending operands, the one with the greater lead gets its type first."""
    natural = conversions.natural_type(value)
    if natural is None:
        return -1
    return literals.breadth(natural) if conversions.is_literal(value) else 4 if tuples.is_loose(value) else 5


def apply(
    b: Binder,
    span: int,
    operator: Binary,
    operator_span: int,
    left: hir.Expression,
    right: hir.Expression,
    hint: Type | None,
) -> hir.Expression:
    if b.world.host.is_open:
        if not uses_host(left.type) and not uses_host(right.type):
            left, right = settled(b, left), settled(b, right)
        if uses_host(left.type) or uses_host(right.type):
            from mewc.hir.dotnet.operators import binary

            declared = binary(b, span, operator, operator_span, left, right)
            if declared is not None:
                return declared
    is_comparison = is_equality(operator) or is_ordering(operator)
    if left.type is PENDING or right.type is PENDING:
        if isinstance(left, pending.Number) and isinstance(right, pending.Number) and not is_comparison:
            number = literals.combine(span, operator, left, right)
            if number is not None:
                return number
        if is_shift(operator):
            left = _alone(b, left, hint)
            right = conversions.with_default_type(b, right)
        elif left.type is not PENDING or (right.type is PENDING and _leads(left) >= _leads(right)):
            left = _alone(b, left, hint)
            right = _beside(b, right, left.type, hint)
        else:
            right = _alone(b, right, hint)
            left = _beside(b, left, right.type, hint)
    type = left.type
    if type is right.type and (type is I32 or (type is CHAR and is_comparison)):
        return hir.BinaryOperation(BOOL if is_comparison else type, span, operator, left, right)
    if type.has_error or right.type.has_error:
        return hir.Invalid(span, [left, right])
    if literals.is_numeric(type) and literals.is_numeric(right.type):
        result = _on_numbers(span, operator, is_comparison, left, right)
    else:
        result = _on_others(b, span, operator, left, right)
        if result is None and not is_equality(operator):
            result = generic_operators.binary(b, span, operator, left, right)
    if result is not None:
        return result
    from mewc.hir.bodies.mismatches import operator_hint

    title = f"`{operator.value}` does not apply to `{type_name(type)}` and `{type_name(right.type)}`"
    b.error(codes.NO_OPERATOR, operator_span, title, operator_hint(operator, type, right.type))
    return hir.Invalid(span, [left, right])


def _on_numbers(
    span: int, operator: Binary, is_comparison: bool, left: hir.Expression, right: hir.Expression
) -> hir.Expression | None:
    first = left.type
    second = right.type
    assert isinstance(first, Primitive) and isinstance(second, Primitive)
    if (first.is_float or second.is_float) and (is_shift(operator) or is_bitwise(operator)):
        return None
    type = _promoted(first) if is_shift(operator) else meeting_type(first, second)
    if type is None:
        return None
    left = conversions.numeric(left, type, left.span)
    right = conversions.numeric(right, I32 if is_shift(operator) else type, right.span)
    return hir.BinaryOperation(BOOL if is_comparison else type, span, operator, left, right)


def _on_others(
    b: Binder, span: int, operator: Binary, left: hir.Expression, right: hir.Expression
) -> hir.Expression | None:
    type = left.type
    other = right.type
    if operator is Binary.ADD:
        if (type is STRING and (other is STRING or other is CHAR)) or (type is CHAR and other is STRING):
            parts = left.parts if isinstance(left, hir.Concat) else [left]
            if isinstance(right, hir.Concat):
                parts.extend(right.parts)
            else:
                parts.append(right)
            return hir.Concat(span, parts)
        return None
    if is_equality(operator) and (type is NULL) != (other is NULL):
        return _compare_with_null(b, span, operator, right if type is NULL else left, left if type is NULL else right)
    if type is not other:
        return None
    if is_equality(operator):
        obstacle = built_in_bounds.incomparable_part(type)
        if obstacle is not None and uses_host(obstacle) and tuple_parts(type):
            from mewc.hir.dotnet.operators import compare_tuples

            return compare_tuples(b, span, operator, left, right)
        return generic_operators.equality(b, span, operator, left, right) if obstacle is None else None
    if (type is BOOL and is_bitwise(operator)) or (type is STRING and is_ordering(operator)):
        return hir.BinaryOperation(BOOL, span, operator, left, right)
    if is_bitwise(operator) and is_enum(type):
        bits = _enum_bits(left)
        return conversions.numeric(hir.BinaryOperation(bits.type, span, operator, bits, _enum_bits(right)), type, span)
    return None


def _enum_bits(value: hir.Expression) -> hir.Expression:
    type = value.type
    assert isinstance(type, NamedType) and type.symbol.host is not None and type.symbol.host.underlying is not None
    return conversions.numeric(value, _promoted(type.symbol.host.underlying), value.span)


def _compare_with_null(
    b: Binder, span: int, operator: Binary, value: hir.Expression, null: hir.Expression
) -> hir.Expression | None:
    if not value.type.is_nullable:
        if not expressions.is_value(value.type):
            return None
        return hir.Invalid(span, [value, conversions.coerce(b, null, value.type)])
    test = hir.IsNull(span, value)
    return test if operator is Binary.EQUAL else hir.UnaryOperation(BOOL, span, Unary.NOT, test)
