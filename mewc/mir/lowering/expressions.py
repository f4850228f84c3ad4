"""Expressions. Each becomes a tree of the same shape, after whatever statements its parts need."""

from __future__ import annotations

import mewc.hir.nodes as hir
import mewc.mir.lowering.assignments as assignments
import mewc.mir.lowering.awaits as awaits
import mewc.mir.lowering.branches as branches
import mewc.mir.lowering.calls as calls
import mewc.mir.lowering.functions as functions
import mewc.mir.lowering.scopes as scopes
import mewc.mir.lowering.statements as statements
from mewc.mir.builder import compare, integer, new_block, plus
from mewc.mir.lowering.state import Lowering
from mewc.mir.nodes import (
    ArrayLiteral,
    BinaryOperation,
    Check,
    Concat,
    Constant,
    Convert,
    Dereference,
    Element,
    Expression,
    Fail,
    Field,
    Invalid,
    IsNull,
    IsType,
    Length,
    NewArray,
    NewCase,
    NewObject,
    Read,
    Text,
    UnaryOperation,
)
from mewc.mir.values import MAX_PARTS, address_of, can_change_in_place, division_check, is_place, null_check, repeat
from mewc.symbols import arithmetic, known
from mewc.symbols.model import Variable
from mewc.symbols.operators import Binary, Conversion
from mewc.symbols.types import I32, STRING, NamedType, RefType, is_joinable


def lower(state: Lowering, node: hir.Expression) -> Expression:
    """The result must be used, or pushed on the builder's `pending`, before any more statements are written."""
    if isinstance(node, hir.Read):
        return _read(state, node.span, node.variable)
    if isinstance(node, hir.Literal):
        return Constant(node.type, node.span, node.value)
    builder = state.builder
    if isinstance(node, hir.BinaryOperation):
        builder.pending.append(lower(state, node.left))
        right = lower(state, node.right)
        check = division_check(node.operator, node.type, right)
        return BinaryOperation(node.type, node.span, node.operator, builder.pop(), right, check)
    if isinstance(node, hir.Call):
        return calls.lower_call(state, node)
    if isinstance(node, hir.Field):
        receiver = lower(state, node.receiver)
        return Field(node.type, node.span, receiver, node.field, null_check(receiver))
    if isinstance(node, hir.Convert):
        return _convert(state, node)
    if isinstance(node, hir.Element):
        builder.pending.append(lower(state, node.array))
        index = lower(state, node.index)
        return Element(node.type, node.span, builder.pop(), index, Check.REQUIRED)
    if isinstance(node, hir.OldValue):
        assert state.old_value is not None
        return state.old_value
    if isinstance(node, hir.NewCase):
        return NewCase(node.type, node.span, node.case, lower_all(state, node.values))
    if isinstance(node, hir.NewObject):
        return NewObject(node.type, node.span, node.fields, lower_all(state, node.values))
    if isinstance(node, hir.Concat):
        start = len(builder.pending)
        _push_parts(state, node)
        return _join(node.span, builder.pop_from(start))
    if isinstance(node, hir.Length):
        array = lower(state, node.array)
        return Length(node.span, array, null_check(array))
    if isinstance(node, hir.UnaryOperation):
        return UnaryOperation(node.type, node.span, node.operator, lower(state, node.operand))
    if isinstance(node, hir.Lambda):
        return functions.lower_lambda(state, node)
    if branches.has_branches(node):
        return branches.lower_value(state, node)
    return _lower_rare(state, node)


def _lower_rare(state: Lowering, node: hir.Expression) -> Expression:
    if isinstance(node, hir.Invoke):
        return calls.lower_invoke(state, node)
    if isinstance(node, hir.Propagate):
        return branches.lower_propagation(state, node)
    if isinstance(node, hir.Await):
        return awaits.lower_await(state, node)
    if isinstance(node, hir.IsInAsync):
        return Constant(node.type, node.span, state.is_async)
    if isinstance(node, hir.Try):
        return scopes.lower_try(state, node)
    if isinstance(node, hir.ArrayLiteral):
        return ArrayLiteral(node.type, node.span, lower_all(state, node.values))
    if isinstance(node, hir.NewArray):
        size = lower(state, node.size)
        is_safe = isinstance(size, Length) or (
            isinstance(size, Constant) and isinstance(size.value, int) and size.value >= 0
        )
        return NewArray(node.type, node.span, size, Check.PROVEN if is_safe else Check.REQUIRED)
    if isinstance(node, hir.IsNull):
        return IsNull(node.span, lower(state, node.operand))
    if isinstance(node, hir.IsType):
        return IsType(node.span, lower(state, node.operand), node.tested)
    if isinstance(node, hir.Assign):
        return assignments.lower_assignment(state, node, node.span, True)
    if isinstance(node, hir.Address):
        place = lower(state, node.place)
        return address_of(place if is_place(place) else Read(node.span, state.builder.temporary(place)))
    if isinstance(node, hir.Dereference):
        return Dereference(node.type, node.span, lower(state, node.address))
    if isinstance(node, hir.InclusiveRange):
        return _inclusive_range(state, node)
    if isinstance(node, hir.BlockExpression):
        statements.lower_statements(state, node.statements)
        if node.value is not None:
            value = lower(state, node.value)
            is_changeable = is_place(value) and can_change_in_place(value.type)  # A block gives a copy.
            return Read(node.span, state.builder.temporary(value)) if is_changeable else value
    elif isinstance(node, hir.Invalid):
        for part in node.parts:
            branches.discard(state, part, part.span)
    return Invalid(node.type, node.span)


def lower_all(state: Lowering, nodes: list[hir.Expression]) -> list[Expression]:
    if not nodes:
        return []
    return lower_after(state, lower(state, nodes[0]), nodes, 1)


def lower_after(state: Lowering, first: Expression, nodes: list[hir.Expression], start: int) -> list[Expression]:
    """`first`, followed by the nodes from `start` on."""
    if start == len(nodes):
        return [first]
    if state.is_async:
        return awaits.lower_operands(state, first, nodes[start:])
    builder = state.builder
    base = len(builder.pending)
    builder.pending.append(first)
    for index in range(start, len(nodes)):
        builder.pending.append(lower(state, nodes[index]))
    return builder.pop_from(base)


def _read(state: Lowering, span: int, variable: Variable) -> Expression:
    local = state.local(variable)
    if isinstance(local.type, RefType):
        return Dereference(variable.type, span, Read(span, local))
    return Read(span, local)


def _convert(state: Lowering, node: hir.Convert) -> Expression:
    conversion = node.conversion
    check = Check.NONE
    if conversion is Conversion.DOWNCAST or conversion is Conversion.CHARS_TO_STRING:
        check = Check.REQUIRED
    return Convert(node.type, node.span, conversion, lower(state, node.operand), check)


def _inclusive_range(state: Lowering, node: hir.InclusiveRange) -> Expression:
    """A `Range` holds the number after its last, and the greatest `i32` has none."""
    builder = state.builder
    span = node.span
    builder.pending.append(lower(state, node.first))
    last = builder.evaluate_once(lower(state, node.last))
    if not isinstance(last, Constant) or last.value == I32.maximum:
        fits = new_block("next")
        builder.continue_if(compare(span, Binary.EQUAL, repeat(last, span), integer(span, I32.maximum)), "then", fits)
        builder.end(Fail(span, arithmetic.OVERFLOW))
        builder.enter(fits)
    assert isinstance(node.type, NamedType)
    fields = [known.RANGE_START.of(node.type), known.RANGE_END.of(node.type)]
    return NewObject(node.type, span, fields, [builder.pop(), plus(span, last, 1)])


def _join(span: int, parts: list[Expression]) -> Expression:
    """A very long one is joined in groups. The first part stays outside them, for `s += x`."""
    if len(parts) <= MAX_PARTS + 1:
        return Concat(span, parts)
    groups = [_join(span, parts[start : start + MAX_PARTS]) for start in range(1, len(parts), MAX_PARTS)]
    return _join(span, [parts[0], *groups])


def _push_parts(state: Lowering, node: hir.Concat) -> None:
    for part in node.parts:
        if isinstance(part, hir.Concat):
            _push_parts(state, part)
        else:
            _push_text(state, lower(state, part))


def _push_text(state: Lowering, value: Expression) -> None:
    """A tuple's parts are joined where it stands, so that it needs no string of its own."""
    pending = state.builder.pending
    type = value.type
    span = value.span
    if not (isinstance(type, NamedType) and type.symbol.is_tuple):
        pending.append(value if is_joinable(type) else Text(span, value))
        return
    whole = state.builder.evaluate_once(value)
    for field in type.symbol.fields:
        pending.append(Constant(STRING, span, ", " if field.index > 0 else "("))
        _push_text(state, Field(type.specialize(field.type), span, repeat(whole, span), field, Check.NONE))
    pending.append(Constant(STRING, span, ")"))
