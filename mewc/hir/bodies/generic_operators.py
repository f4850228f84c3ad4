"""The operators that the bounds `Number`, `Comparable` and `Equatable` give.

Where an operand's type is not known yet, an operator is a call of one of the intrinsics in `std/operators.mew`.
`bind_instance` writes what such a call means once it is known, so no later stage has to know these bounds.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

import mewc.hir.bodies.access as access
import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.literals as literals
import mewc.hir.bodies.operators as operators
import mewc.hir.bodies.pending as pending
import mewc.hir.declarations.bounds as bounds
import mewc.hir.declarations.built_in_bounds as built_in_bounds
import mewc.hir.declarations.members as members
import mewc.hir.nodes as hir
from mewc.hir.bodies.state import Binder
from mewc.hir.declarations.built_in_bounds import is_number
from mewc.hir.declarations.functions import new_parameter
from mewc.symbols import known
from mewc.symbols.conformance import find_method
from mewc.symbols.host import is_host
from mewc.symbols.model import FunctionKind, FunctionSymbol, Variable, Visibility
from mewc.symbols.operators import Binary, Unary, is_ordering
from mewc.symbols.tuples import tuple_parts
from mewc.symbols.types import BOOL, CHAR, F64, I8, I32, I64, STRING, NamedType, Primitive, Type, TypeParameter, angled

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World

_INTRINSICS: Final = {
    Binary.ADD: known.GENERIC_ADD,
    Binary.SUBTRACT: known.GENERIC_SUBTRACT,
    Binary.MULTIPLY: known.GENERIC_MULTIPLY,
    Binary.DIVIDE: known.GENERIC_DIVIDE,
    Binary.REMAINDER: known.GENERIC_REMAINDER,
    Binary.EQUAL: known.GENERIC_EQUAL,
    Binary.LESS: known.GENERIC_LESS,
    Binary.LESS_EQUAL: known.GENERIC_AT_MOST,
    Binary.GREATER: known.GENERIC_GREATER,
    Binary.GREATER_EQUAL: known.GENERIC_AT_LEAST,
}


def is_generic_number(type: Type) -> bool:
    return isinstance(type, TypeParameter) and is_number(type)


def binary(
    b: Binder, span: int, operator: Binary, left: hir.Expression, right: hir.Expression
) -> hir.Expression | None:
    """Any operator but `==` and `!=`. None if no bound gives it."""
    type = left.type
    if type is right.type and operator in _INTRINSICS:
        is_indirect = is_ordering(operator) and (isinstance(type, TypeParameter) or len(tuple_parts(type)) > 0)
        if is_generic_number(type) or (is_indirect and built_in_bounds.is_ordered(b.world, type)):
            return b.call_known(span, _INTRINSICS[operator], (type,), [left, right])
    other = _compared_with(b, type, right.type) if is_ordering(operator) else None
    if other is None:
        return None
    return _against_zero(span, operator, compare(b, span, left, conversions.coerce(b, right, other)))


def _compared_with(b: Binder, type: Type, given: Type) -> Type | None:
    others = [each.arguments[0] for each in bounds.interfaces(b.world, type) if known.COMPARABLE.matches(each)]
    fitting = [given] if given in others else [other for other in others if conversions.converts(b, given, other)]
    return fitting[0] if len(fitting) == 1 else None


def _against_zero(span: int, operator: Binary, order: hir.Expression) -> hir.Expression:
    return hir.BinaryOperation(BOOL, span, operator, order, hir.Literal(I32, span, 0))


def equality(b: Binder, span: int, operator: Binary, left: hir.Expression, right: hir.Expression) -> hir.Expression:
    if not left.type.is_open:
        return hir.BinaryOperation(BOOL, span, operator, left, right)
    equal = b.call_known(span, known.GENERIC_EQUAL, (left.type,), [left, right])
    return equal if operator is Binary.EQUAL else hir.UnaryOperation(BOOL, span, Unary.NOT, equal)


def compare(b: Binder, span: int, left: hir.Expression, right: hir.Expression) -> hir.Expression:
    """`left.compare(right)`, for any type that meets the bound."""
    type = left.type
    if not isinstance(type, NamedType) or type.symbol.is_tuple:
        return b.call_known(span, known.GENERIC_COMPARE, (type, right.type), [left, right])
    interface = built_in_bounds.host_order(b.world, type)
    if interface is not None:
        compare_to = members.find(b.world, b.scope, interface, "CompareTo")[0].symbol
        assert isinstance(compare_to, FunctionSymbol)
        return hir.Call(I32, span, compare_to, interface.arguments, left, [right])
    required = b.world.known_function(known.COMPARE)
    method, types = find_method(type, required, (right.type,)) or (required, (right.type,))
    return hir.Call(I32, span, method, types, access.receiver_for(b, left, method), [right])


def literal(b: Binder, span: int, value: int, type: Type) -> hir.Expression:
    written = hir.Literal(I64, span, value)
    if 0 <= value <= I8.maximum:
        return cast(b, span, written, type)
    return b.call_known(span, known.CHECKED_LITERAL, (type,), [written])


def cast(b: Binder, span: int, value: hir.Expression, target: Type) -> hir.Expression:
    if isinstance(value, pending.Number):
        value = literals.give_type(b, value, F64 if value.default.is_float else value.default)
    if value.type is target or value.type.has_error:
        return value
    return b.call_known(span, known.GENERIC_CAST, (value.type, target), [value])


def instance_of(world: World, intrinsic: FunctionSymbol, types: tuple[Type, ...]) -> FunctionSymbol:
    """An ordinary function that does what the intrinsic does for these types, which are closed."""
    made = world.instances.get((intrinsic, types))
    if made is not None:
        return made
    span = intrinsic.span
    name = intrinsic.name + angled([*types])
    symbol = FunctionSymbol(name, span, intrinsic.library, Visibility.INTERNAL, FunctionKind.PLAIN)
    symbol.namespace = intrinsic.namespace
    symbol.is_static = True
    symbol.result = intrinsic.result.substitute(intrinsic.generics, types)
    symbol.parameters = [
        new_parameter(each.name, span, each.type.substitute(intrinsic.generics, types), False)
        for each in intrinsic.parameters
    ]
    world.instances[intrinsic, types] = symbol
    world.instantiated[symbol] = (intrinsic, types)
    return symbol


def bind_instance(world: World, symbol: FunctionSymbol) -> hir.Function:
    intrinsic, types = world.instantiated[symbol]
    span = symbol.span
    b = Binder(world, world.origin(intrinsic).scope, symbol)
    operands: list[hir.Expression] = [hir.Read(span, parameter) for parameter in symbol.parameters]
    value = conversions.numeric(_meaning(b, span, intrinsic, types[0], operands), symbol.result, span)
    return hir.Function(symbol, hir.Block(span, [hir.Return(span, value)]), False)


def _meaning(
    b: Binder, span: int, intrinsic: FunctionSymbol, type: Type, operands: list[hir.Expression]
) -> hir.Expression:
    if known.IS_NUMBER.matches(intrinsic):
        return hir.Literal(BOOL, span, built_in_bounds.is_laid_out_as_number(type))
    if known.IS_FLOAT.matches(intrinsic):
        return hir.Literal(BOOL, span, isinstance(type, Primitive) and type.is_float)
    if known.IS_STRUCT.matches(intrinsic):
        return hir.Literal(BOOL, span, type.is_struct)
    if known.GENERIC_CAST.matches(intrinsic):
        return operands[0]
    if known.GENERIC_NEGATE.matches(intrinsic):
        assert isinstance(type, Primitive)
        signed = type if type.is_float else I64 if type.bits == 64 else I32
        return hir.UnaryOperation(signed, span, Unary.NEGATE, conversions.numeric(operands[0], signed, span))
    if known.GENERIC_COMPARE.matches(intrinsic):
        return _order(b, span, operands[0], operands[1])
    operator = [each for each, entry in _INTRINSICS.items() if entry.matches(intrinsic)][0]
    if is_ordering(operator) and (tuple_parts(type) or is_host(type)):
        return _against_zero(span, operator, compare(b, span, operands[0], operands[1]))
    return operators.apply(b, span, operator, span, operands[0], operands[1], None)


def _order(b: Binder, span: int, left: hir.Expression, right: hir.Expression) -> hir.Expression:
    type = left.type
    if type is STRING:
        return b.call_known(span, known.TEXT_COMPARE, (), [left, right])
    if isinstance(type, Primitive):
        number = I32 if type is CHAR else type
        operands = [conversions.numeric(left, number, span), conversions.numeric(right, number, span)]
        return b.call_known(span, known.COMPARE_NUMBERS, (number,), operands)
    if tuple_parts(type):
        return _order_from_part(b, span, type, 0)
    return compare(b, span, left, right)


def _order_from_part(b: Binder, span: int, type: Type, index: int) -> hir.Expression:
    """The order of the first part in which the function's two parameters differ."""
    assert isinstance(type, NamedType)
    fields = type.symbol.fields
    parts = [
        hir.Field(type.arguments[index], span, hir.Read(span, each), fields[index]) for each in b.function.parameters
    ]
    order = compare(b, span, parts[0], parts[1])
    if index == len(fields) - 1:
        return order
    held = Variable("order", span, I32, False)
    decides = _against_zero(span, Binary.NOT_EQUAL, hir.Read(span, held))
    choice = hir.Conditional(I32, span, decides, hir.Read(span, held), _order_from_part(b, span, type, index + 1))
    return hir.BlockExpression(I32, span, [hir.Let(span, held, order)], choice)
