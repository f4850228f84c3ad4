"""Operators on .NET values: those that a type declares, and C#'s own for enums, delegates and references."""

from __future__ import annotations

from typing import Final

import mewc.hir.bodies.conversions as mew
import mewc.hir.bodies.operators as mew_operators
import mewc.hir.declarations.host_members as host_members
import mewc.hir.dotnet.building as building
import mewc.hir.dotnet.calls as calls
import mewc.hir.dotnet.conversions as conversions
import mewc.hir.dotnet.numbers as numbers
import mewc.hir.nodes as hir
import mewc.interop.relations as relations
from mewc.hir.bodies.state import Binder
from mewc.hir.declarations.members import Member
from mewc.hir.dotnet.candidates import Arguments
from mewc.interop.importer import OBJECT
from mewc.symbols.host import is_delegate, uses_host
from mewc.symbols.model import is_enum, is_interface
from mewc.symbols.operators import Binary, Conversion, Unary, is_equality, is_ordering, is_shift
from mewc.symbols.types import ANY, BOOL, I64, NULL, U64, NamedType, Type

_BINARY: Final = {
    Binary.ADD: "Addition",
    Binary.SUBTRACT: "Subtraction",
    Binary.MULTIPLY: "Multiply",
    Binary.DIVIDE: "Division",
    Binary.REMAINDER: "Modulus",
    Binary.SHIFT_LEFT: "LeftShift",
    Binary.SHIFT_RIGHT: "RightShift",
    Binary.AND: "BitwiseAnd",
    Binary.OR: "BitwiseOr",
    Binary.XOR: "ExclusiveOr",
    Binary.EQUAL: "Equality",
    Binary.NOT_EQUAL: "Inequality",
    Binary.LESS: "LessThan",
    Binary.LESS_EQUAL: "LessThanOrEqual",
    Binary.GREATER: "GreaterThan",
    Binary.GREATER_EQUAL: "GreaterThanOrEqual",
}
_NATIVE: Final = ["nint", "nuint"]
_UNARY: Final = {"-": "UnaryNegation", "+": "UnaryPlus", "!": "LogicalNot", "~": "OnesComplement"}


def unary(b: Binder, span: int, spelling: str, operand: hir.Expression) -> hir.Expression | None:
    if (numbers.key(operand.type), spelling) in [("nint", "-"), ("nint", "~"), ("nuint", "~")]:
        wide = numbers.convert(b, operand, _wide(operand.type))
        operator = Unary.NEGATE if spelling == "-" else Unary.COMPLEMENT
        return numbers.convert(b, hir.UnaryOperation(wide.type, span, operator, wide), operand.type)
    return _declared(b, span, span, _UNARY[spelling], [operand])


def binary(
    b: Binder, span: int, operator: Binary, operator_span: int, left: hir.Expression, right: hir.Expression
) -> hir.Expression | None:
    """None leaves it to Mew's rules, which have `==` and the bit operators of enums, and the test for null."""
    if left.type.has_error or right.type.has_error:
        return None
    declared = _on_native(b, span, operator, operator_span, left, right)
    declared = declared or _declared(b, span, operator_span, _BINARY[operator], [left, right])
    if declared is not None:
        return declared
    tested = left if right.type is NULL else right if left.type is NULL else None
    if (
        is_equality(operator)
        and tested is not None
        and isinstance(tested.type, NamedType)
        and building.nullable_of(tested.type)
    ):
        is_present = building.call(b, tested.type, "get_HasValue", tested, [], span)
        return building.negated(is_present) if operator is Binary.EQUAL else is_present
    surfaced = [conversions.surface(b, left), conversions.surface(b, right)]
    if surfaced[0] is not left or surfaced[1] is not right:
        return mew_operators.apply(b, span, operator, operator_span, surfaced[0], surfaced[1], None)
    type = left.type if uses_host(left.type) else right.type
    if is_enum(type) and (is_equality(operator) or is_ordering(operator)):
        return _compare_enums(b, span, operator, type, left, right)
    if is_delegate(type) and (operator is Binary.ADD or operator is Binary.SUBTRACT):
        return _combine(b, span, "Combine" if operator is Binary.ADD else "Remove", type, left, right)
    if is_equality(operator) and _may_be_one_object(b, left.type, right.type):
        operands = [conversions.convert(b, left, ANY), conversions.convert(b, right, ANY)]
        same = building.call(b, b.world.host.core_type(OBJECT), "ReferenceEquals", None, operands, span)
        return same if operator is Binary.EQUAL else building.negated(same)
    return None


def _wide(native: Type) -> Type:
    return I64 if numbers.key(native) == "nint" else U64


def _on_native(
    b: Binder, span: int, operator: Binary, operator_span: int, left: hir.Expression, right: hir.Expression
) -> hir.Expression | None:
    """C#'s arithmetic on `nint` and `nuint`, done in 64 bits."""
    natives = [each.type for each in (left, right) if numbers.key(each.type) in _NATIVE]
    if not natives or not all([numbers.key(mew.natural_type(each) or ANY) for each in (left, right)]):
        return None
    type = natives[0]
    leading = [left] if is_shift(operator) else [left, right]
    stays_native = all([conversions.accepts_plainly(b, each, type, False) for each in leading])
    wide = [numbers.convert(b, each, _wide(each.type)) if each.type in natives else each for each in (left, right)]
    result = mew_operators.apply(b, span, operator, operator_span, wide[0], wide[1], None)
    return numbers.convert(b, result, type) if stays_native and result.type is not BOOL else result


def compare_tuples(
    b: Binder, span: int, operator: Binary, left: hir.Expression, right: hir.Expression
) -> hir.Expression:
    """Part by part, each with the operator of its own type."""
    held = [building.temporary(left), building.temporary(right)]
    whole: hir.Expression | None = None
    for one, other in zip(building.parts_of(held[0]), building.parts_of(held[1]), strict=True):
        test = mew.coerce(b, mew_operators.apply(b, span, operator, span, one, other, None), BOOL)
        whole = test if whole is None else hir.Logical(span, operator is Binary.EQUAL, whole, test)
    assert whole is not None
    return building.after([*held], whole)


def _declared(b: Binder, span: int, name_span: int, name: str, operands: list[hir.Expression]) -> hir.Expression | None:
    found: dict[tuple[object, ...], Member] = {}
    for operand in operands:
        for member in host_members.find(b.world, operand.type, f"op_{name}") if uses_host(operand.type) else []:
            found[(member.symbol, *member.type_arguments)] = member
    arguments = Arguments(span, operands)
    best = calls.select(b, list(found.values()), arguments)
    if len(best) == 1:
        return conversions.surface(b, calls.finish(b, best[0], arguments, None, name_span))
    if not best or any([operand.type is NULL for operand in operands]):
        return None
    calls.report(b, best, arguments, name_span, True)
    return mew.abandon(b, span, operands)


def _compare_enums(
    b: Binder, span: int, operator: Binary, type: Type, left: hir.Expression, right: hir.Expression
) -> hir.Expression | None:
    assert isinstance(type, NamedType) and type.symbol.host is not None
    is_plain = left.type is right.type and not is_ordering(operator)
    if is_plain or not all([each.type is type or numbers.whole_constant(each) == 0 for each in (left, right)]):
        return None
    wide = U64 if type.symbol.host.underlying is U64 else I64
    return hir.BinaryOperation(BOOL, span, operator, numbers.convert(b, left, wide), numbers.convert(b, right, wide))


def _combine(
    b: Binder, span: int, name: str, type: Type, left: hir.Expression, right: hir.Expression
) -> hir.Expression | None:
    if not conversions.accepts(b, left, type, True) or not conversions.accepts(b, right, type, True):
        return None
    base = b.world.host.core_type("System.Delegate")
    operands = [conversions.convert(b, conversions.convert(b, each, type), base) for each in (left, right)]
    return hir.Convert(type, span, Conversion.DOWNCAST, building.call(b, base, name, None, operands, span))


def _may_be_one_object(b: Binder, first: Type, second: Type) -> bool:
    if not first.is_nullable or not second.is_nullable or first is NULL or second is NULL:
        return False
    has_interface = is_interface(first) or is_interface(second)
    return has_interface or relations.is_a(b.world.host, first, second) or relations.is_a(b.world.host, second, first)
