"""What can be told about an expression by looking at it, and the nodes that are made from such a look."""

from __future__ import annotations

from typing import Final, final

from mewc.mir.nodes import (
    AddressOf,
    ArrayLiteral,
    Call,
    Check,
    Closure,
    Concat,
    Constant,
    Convert,
    Dereference,
    Element,
    Expression,
    Field,
    Instruction,
    Length,
    Local,
    NewArray,
    NewCase,
    NewObject,
    NotNull,
    Payload,
    Read,
    Rewriter,
)
from mewc.symbols.host import host_name
from mewc.symbols.known import KnownFunction
from mewc.symbols.model import is_union
from mewc.symbols.operators import Binary, Conversion
from mewc.symbols.types import STRING, ArrayType, NamedType, Primitive, Type, TypeParameter

MAX_PARTS: Final = 100  # About as many as one Concat gets, since a back end holds them all at once.


def can_change_in_place(type: Type, depth: int = 0) -> bool:
    """Whether a method that gets the address of such a value might write to it."""
    if not type.is_struct:
        return isinstance(type, TypeParameter)
    assert isinstance(type, NamedType)
    if type.symbol.host is not None or depth == 3:
        return True
    for field in type.symbol.fields:
        if field.is_mutable or can_change_in_place(type.specialize(field.type), depth + 1):
            return True
    return False


def is_place(expression: Expression) -> bool:
    while isinstance(expression, Field):
        if not expression.receiver.type.is_struct:
            return True
        expression = expression.receiver
    return isinstance(expression, (Read, Element, Dereference))


def enclosing_struct(place: Expression) -> Expression:
    """The outermost value that holds a place inside itself: for `a.b.c` over structs, `a`."""
    while isinstance(place, Field) and place.receiver.type.is_struct:
        place = place.receiver
    return place


def holding_local(place: Expression) -> Local | None:
    root = enclosing_struct(place)
    return root.local if isinstance(root, Read) else None


def is_invariant(expression: Expression) -> bool:
    """Whether it has no effect and gives the same value later on, whatever runs in between."""
    if isinstance(expression, Read):
        return not expression.local.is_mutable
    if isinstance(expression, AddressOf):
        root = enclosing_struct(expression.place)
        return isinstance(root, Read) or (isinstance(root, Dereference) and is_invariant(root.address))
    return isinstance(expression, Constant)


def repeat(expression: Expression, span: int) -> Expression:
    """A second node for an invariant expression, its conversion, or a place whose operands are locals and constants."""
    if isinstance(expression, Read):
        return Read(span, expression.local)
    if isinstance(expression, Constant):
        return Constant(expression.type, span, expression.value)
    if isinstance(expression, Field):
        return Field(expression.type, span, repeat(expression.receiver, span), expression.field, expression.check)
    if isinstance(expression, Element):
        array = repeat(expression.array, span)
        return Element(expression.type, span, array, repeat(expression.index, span), expression.check)
    if isinstance(expression, Dereference):
        return Dereference(expression.type, span, repeat(expression.address, span))
    if isinstance(expression, AddressOf):
        return AddressOf(span, repeat(expression.place, span))
    if isinstance(expression, Convert):
        operand = repeat(expression.operand, span)
        return Convert(expression.type, span, expression.conversion, operand, expression.check)
    return expression  # Invalid, which no later stage sees.


def address_of(place: Expression) -> Expression:
    """A local that can be changed through the address is mutable from here on."""
    if isinstance(place, Dereference):
        return place.address
    local = holding_local(place)
    if local is not None and can_change_in_place(place.type):
        local.is_mutable = True
    return AddressOf(place.span, place)


def dereference(type: Type, span: int, address: Expression) -> Expression:
    return address.place if isinstance(address, AddressOf) else Dereference(type, span, address)


def is_never_null(expression: Expression, present: set[Expression] | None = None) -> bool:
    """`present` holds the reads that an analysis has shown not to be null."""
    if isinstance(expression, Read):
        return expression.local.is_never_null or (present is not None and expression in present)
    if isinstance(expression, Dereference):
        return is_never_null(expression.address)
    if isinstance(expression, Convert):
        operand = expression.operand
        may_be_missing = may_hold_null(operand.type) or is_union(operand.type)  # A union may be an unwritten element.
        may_be_missing = may_be_missing or host_name(operand.type) == "System.Nullable`1"
        is_present = not may_be_missing or isinstance(operand, NewCase) or is_never_null(operand, present)
        return expression.conversion is Conversion.UPCAST and is_present
    if isinstance(expression, Constant):
        return expression.value is not None
    return isinstance(expression, (NewObject, NewArray, ArrayLiteral, Closure, NotNull, Concat))


def may_hold_null(type: Type) -> bool:
    return type.is_nullable or isinstance(type, TypeParameter)


def null_check(expression: Expression) -> Check:
    if not expression.type.is_nullable:
        return Check.NONE
    return Check.PROVEN if is_never_null(expression) else Check.REQUIRED


def not_null(expression: Expression) -> Expression:
    if not may_hold_null(expression.type) or is_never_null(expression):
        return expression
    return NotNull(expression.span, expression)


def division_check(operator: Binary, type: Type, divisor: Expression) -> Check:
    if operator is not Binary.DIVIDE and operator is not Binary.REMAINDER:
        return Check.NONE
    if not (isinstance(type, Primitive) and type.is_integer):
        return Check.NONE
    is_safe = isinstance(divisor, Constant) and divisor.value != 0 and divisor.value != -1
    return Check.PROVEN if is_safe else Check.REQUIRED


def call_of(expression: Expression | None, entry: KnownFunction) -> Call | None:
    """The expression, if it calls this function of `std`."""
    return expression if isinstance(expression, Call) and entry.matches(expression.function) else None


def is_read_of(expression: Expression, local: Local | None) -> bool:
    return isinstance(expression, Read) and expression.local is local


def is_constant(expression: Expression, value: object) -> bool:
    return isinstance(expression, Constant) and expression.value == value


def unchecked(expression: Expression) -> Expression:
    return expression.operand if isinstance(expression, NotNull) else expression


def hint_for(value: Expression) -> str:
    """A word for what a temporary with this value holds."""
    if isinstance(value, Call):
        return value.function.name
    if isinstance(value, Read):
        return value.local.name or value.local.hint
    if isinstance(value, Field):
        return value.field.name if value.field.name.isidentifier() else "part"
    if isinstance(value, (NewCase, Payload)):
        return value.case.name
    if isinstance(value, (Convert, NotNull)):
        return hint_for(value.operand)
    if isinstance(value, AddressOf):
        return hint_for(value.place)
    if isinstance(value, (Element, Length, Closure)):
        return "item" if isinstance(value, Element) else "count" if isinstance(value, Length) else "lambda"
    type = value.type
    if isinstance(type, NamedType):
        return "tuple" if type.symbol.is_tuple else type.symbol.name.lower()
    return "array" if isinstance(type, ArrayType) else "text" if type is STRING else "value"


@final
class _Operands(Rewriter):
    def __init__(self) -> None:
        self.found: list[Expression] = []

    def visit(self, expression: Expression) -> Expression:
        self.found.append(expression)
        return expression


def operands_of(node: Expression | Instruction) -> list[Expression]:
    """In the order in which they run. For code that mypyc does not compile, and that so cannot extend `Rewriter`."""
    operands = _Operands()
    node.map_operands(operands)
    return operands.found


def expressions_in(node: Instruction) -> list[Expression]:
    """At any depth."""
    operands = _Operands()
    node.map_operands(operands)
    for expression in operands.found:  # It grows meanwhile.
        expression.map_operands(operands)
    return operands.found
