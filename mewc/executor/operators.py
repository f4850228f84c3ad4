"""Turns operators and conversions into Python."""

from __future__ import annotations

from typing import TYPE_CHECKING

import mewc.mir.nodes as mir
from mewc.executor.numbers import converted, wrapped
from mewc.executor.types import cast, has_type
from mewc.symbols.operators import Binary, Conversion, Unary, is_bitwise, is_equality, is_ordering
from mewc.symbols.types import F32, STRING, Primitive

if TYPE_CHECKING:
    from mewc.executor.expressions import Translator

_DIVISION = (Binary.DIVIDE, Binary.REMAINDER)


def binary(translator: Translator, node: mir.BinaryOperation) -> str:
    type = translator.exact(node.left.type)
    operator = node.operator
    if isinstance(type, Primitive) and type.is_integer and operator in _DIVISION:
        return _divide(translator, node, type)
    left = translator.value(node.left)
    right = translator.value(node.right)
    plain = f"({left}{operator.value}{right})"  # Python spells them all as Mew does.
    if not isinstance(type, Primitive):
        return f"equal({left},{right})" if operator is Binary.EQUAL else f"(not equal({left},{right}))"
    if is_ordering(operator) and type is STRING:
        return f"(order({left},{right}){operator.value}0)"
    if is_equality(operator) or is_ordering(operator) or is_bitwise(operator):
        return plain
    if type.is_float:
        if operator in _DIVISION:
            plain = f"float_{'quotient' if operator is Binary.DIVIDE else 'remainder'}({left},{right})"
        return f"single({plain})" if type is F32 else plain
    if operator is Binary.SHIFT_RIGHT:
        return f"({left}>>({right}&{type.bits - 1}))"
    if operator is Binary.SHIFT_LEFT:
        plain = f"({left}<<({right}&{type.bits - 1}))"
    return wrapped(plain, type)


def _divide(translator: Translator, node: mir.BinaryOperation, type: Primitive) -> str:
    left = translator.atom(node.left)
    python_operator, function = ("//", "quotient") if node.operator is Binary.DIVIDE else ("%", "remainder")
    if isinstance(node.right, mir.Constant) and isinstance(node.right.value, int) and node.right.value > 0:
        right = str(node.right.value)
        return f"({left}{python_operator}{right} if {left}>=0 else -(-{left}{python_operator}{right}))"
    right = translator.atom(node.right)
    is_wrong = f"{right}==0 or {right}==-1 and {left}=={type.minimum}"
    translator.check(node.span, node.check, is_wrong, f"fail_division({right})")
    return f"{function}({left},{right})"


def unary(translator: Translator, node: mir.UnaryOperation) -> str:
    operand = translator.value(node.operand)
    if node.operator is Unary.NOT:
        return f"(not {operand})"
    type = node.type
    assert isinstance(type, Primitive)
    plain = f"({node.operator.value}{operand})"
    return plain if type.is_float else wrapped(plain, type)


def convert(translator: Translator, node: mir.Convert) -> str:
    source = translator.exact(node.operand.type)
    target = translator.exact(node.type)
    if source is target:
        return translator.value(node.operand)
    if node.conversion is Conversion.NUMERIC:
        assert isinstance(source, Primitive) and isinstance(target, Primitive)
        return converted(translator.value(node.operand), source, target)
    if node.conversion is Conversion.CHARS_TO_STRING:
        return translator.source.now(node.span, f"chars_to_string({translator.value(node.operand)})")
    box = translator.source.atom(node.span, translator.boxed(node.operand))
    if node.conversion is Conversion.UPCAST:
        return box
    name = translator.machine.name
    if node.check is not mir.Check.REQUIRED:
        translator.check(node.span, node.check, f"{box} and not {name(has_type)}({box},{name(target)})", "")
    return translator.source.now(node.span, f"{name(cast)}({box},{name(target)})")
