"""Operators on .NET values: those that a type declares, and C#'s own for enums, delegates and references."""

from __future__ import annotations

from typing import Final

import mewc.hir.bodies.conversions as mew
import mewc.hir.bodies.operators as mew_operators
import mewc.hir.declarations.host_members as host_members
import mewc.hir.dotnet.building as building
import mewc.hir.dotnet.calls as calls
import mewc.hir.dotnet.conversions as conversions
import mewc.hir.dotnet.members as members
import mewc.hir.dotnet.numbers as numbers
import mewc.hir.nodes as hir
import mewc.interop.relations as relations
from mewc.hir.bodies.state import Binder
from mewc.hir.bodies.uses import CALL
from mewc.hir.declarations.members import Member
from mewc.hir.dotnet.candidates import Arguments
from mewc.interop.importer import OBJECT
from mewc.symbols.host import is_delegate, is_host, uses_host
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
_HELD: Final = ["char", *numbers.NATIVE]
_UNARY: Final = {"-": "UnaryNegation", "+": "UnaryPlus", "!": "LogicalNot", "~": "OnesComplement"}


def unary(b: Binder, span: int, spelling: str, operand: hir.Expression) -> hir.Expression | None:
    if (numbers.key(operand.type), spelling) in [("nint", "-"), ("nint", "~"), ("nuint", "~")]:
        wide = numbers.convert(b, operand, numbers.held_as(operand.type))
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
    surfaced = [conversions.surface(b, mew_operators.settled(b, each)) for each in (left, right)]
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


def in_place(b: Binder, span: int, operator: Binary, type: Type, right: hir.Expression) -> hir.Expression | None:
    """The new value of a variable whose type declares `+=` or its kin, which C# prefers to `+`."""
    name = "Multiplication" if operator is Binary.MULTIPLY else _BINARY[operator]
    arguments = Arguments(span, [right])
    best = calls.select(b, members.of_values(b, type, f"op_{name}Assignment", CALL), arguments)
    if len(best) != 1:
        return None
    held = building.temporary(hir.OldValue(type, span))
    change = hir.Evaluate(span, calls.finish(b, best[0], arguments, building.read(held), span))
    return building.after([held, change], building.read(held))


def _on_native(
    b: Binder, span: int, operator: Binary, operator_span: int, left: hir.Expression, right: hir.Expression
) -> hir.Expression | None:
    """C#'s arithmetic on `nint`, `nuint` and UTF-16 units, done in the numbers that hold them."""
    types = [each.type for each in (left, right) if is_host(each.type) and numbers.key(each.type) in _HELD]
    if not types or not all([numbers.key(mew.natural_type(each) or ANY) for each in (left, right)]):
        return None
    native = next((type for type in types if numbers.key(type) in numbers.NATIVE), None)
    leading = [left] if is_shift(operator) else [left, right]
    if native is not None and not all([conversions.accepts_plainly(b, each, native, False) for each in leading]):
        native = None
    held = [numbers.convert(b, e, numbers.held_as(e.type)) if e.type in types else e for e in (left, right)]
    result = mew_operators.apply(b, span, operator, operator_span, held[0], held[1], None)
    return result if native is None or result.type is BOOL else numbers.convert(b, result, native)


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
    is_plain = left.type is right.type and not is_ordering(operator)
    if is_plain or not all([each.type is type or numbers.whole_constant(each) == 0 for each in (left, right)]):
        return None
    wide = U64 if numbers.held_as(type) is U64 else I64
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
