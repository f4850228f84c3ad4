"""The way in for every expression, and those that need no file of their own."""

from __future__ import annotations

import mewc.hir.bodies.access as access
import mewc.hir.bodies.assignments as assignments
import mewc.hir.bodies.awaiting as awaiting
import mewc.hir.bodies.branches as branches
import mewc.hir.bodies.calls as calls
import mewc.hir.bodies.cases as cases
import mewc.hir.bodies.casts as casts
import mewc.hir.bodies.construction as construction
import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.formats as formats
import mewc.hir.bodies.indexing as indexing
import mewc.hir.bodies.lambdas as lambdas
import mewc.hir.bodies.literals as literals
import mewc.hir.bodies.names as names
import mewc.hir.bodies.operators as operators
import mewc.hir.bodies.propagation as propagation
import mewc.hir.bodies.tuples as tuples
import mewc.hir.bodies.unwinding as unwinding
import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
from mewc.hir.bodies import codes
from mewc.hir.bodies.expansions import Expansion
from mewc.hir.bodies.pending import PENDING
from mewc.hir.bodies.state import Binder
from mewc.hir.bodies.uses import VALUE
from mewc.symbols.types import BOOL, CHAR, I32, NEVER, NULL, STRING, UNIT, VOID, Type
from mewc.syntax.nodes import Expression as Syntax


def check(b: Binder, node: Syntax, type: Type) -> hir.Expression:
    """The expression, converted to the type that its place expects."""
    if type is I32 and isinstance(node, ast.IntegerLiteral) and node.value <= 0x7FFFFFFF and not node.suffix:
        return hir.Literal(I32, node.span, node.value)
    value = bind(b, node, type)
    return value if value.type is type else conversions.coerce(b, value, type)


def bind_value(b: Binder, node: Syntax) -> hir.Expression:
    """The expression in a place that expects no type but needs a value."""
    return require_value(b, bind(b, node, None))


def is_value(type: Type) -> bool:
    return type is not VOID and type is not NEVER and type is not NULL


def require_value(b: Binder, value: hir.Expression) -> hir.Expression:
    if value.type is PENDING:
        value = conversions.with_default_type(b, value)
    if is_value(value.type):
        return value
    if value.type is NULL:
        b.error(codes.UNTYPED_NULL, value.span, "Nothing says what type this `null` has", "Cast it: `null as string`.")
    else:
        b.note_void_call(b.error(codes.NOT_A_VALUE, value.span, "This gives no value"), value)
    return hir.Invalid(value.span, [value])


def bind(b: Binder, node: Syntax, expected: Type | None) -> hir.Expression:
    """`expected` only guides: the result is not converted to it, and may be pending."""
    if isinstance(node, ast.Name):
        return names.bind_name(b, node, VALUE)
    if isinstance(node, ast.IntegerLiteral):
        return literals.bind_integer(b, node, node.span, False)
    if isinstance(node, ast.Binary):
        return operators.bind_binary(b, node, expected)
    if isinstance(node, ast.Call):
        return calls.bind_call(b, node, expected)
    if isinstance(node, ast.MemberAccess):
        return access.bind_member(b, node, VALUE)
    if isinstance(node, ast.Assignment):
        return assignments.bind_assignment(b, node)
    if isinstance(node, ast.StringLiteral):
        return hir.Literal(STRING, node.span, node.value)
    if isinstance(node, ast.Index):
        return indexing.bind_index(b, node, VALUE)
    if isinstance(node, ast.Parenthesized):
        return bind(b, node.inner, expected)
    if isinstance(node, ast.FloatLiteral):
        return literals.bind_float(b, node, node.span, False)
    if isinstance(node, ast.InterpolatedString):
        return formats.bind_interpolation(b, node)
    if isinstance(node, ast.BoolLiteral):
        return hir.Literal(BOOL, node.span, node.value)
    if isinstance(node, ast.Unary):
        return operators.bind_unary(b, node, expected)
    if isinstance(node, ast.CharLiteral):
        return hir.Literal(CHAR, node.span, node.value)
    if isinstance(node, ast.NewObject):
        return construction.bind_object(b, node)
    if isinstance(node, ast.Lambda):
        return lambdas.bind_lambda(b, node)
    if isinstance(node, ast.Cast):
        return casts.bind_cast(b, node)
    if isinstance(node, ast.CaseName):
        return cases.bind_bare(b, node, None, expected)
    if isinstance(node, ast.RangeExpression):
        return construction.bind_range(b, node)
    if isinstance(node, ast.MatchExpression):
        return branches.bind_match(b, node.span, node.subject, node.arms, node.is_damaged, expected)
    if isinstance(node, ast.IfExpression):
        return branches.bind_if(b, node, expected)
    if isinstance(node, Expansion):
        return node.bind(b, expected)
    if isinstance(node, ast.NewArray):
        return construction.bind_array(b, node)
    if isinstance(node, ast.SelfExpression):
        return names.bind_self_value(b, node.span)
    if isinstance(node, ast.StaticAccess):
        return access.bind_static(b, node, VALUE, None, expected)
    if isinstance(node, ast.Propagate):
        return propagation.bind_propagate(b, node)
    if isinstance(node, ast.TupleExpression):
        return tuples.bind_tuple(b, node, expected)
    if isinstance(node, ast.BlockExpression):
        return branches.bind_block_value(b, node, expected)
    if isinstance(node, ast.Await):
        return awaiting.bind_await(b, node, expected)
    if isinstance(node, ast.Try):
        return unwinding.bind_keyword(b, node, expected)
    if isinstance(node, ast.TypeTest):
        return casts.bind_type_test(b, node)
    if isinstance(node, ast.NullLiteral):
        return hir.Literal(NULL, node.span, None)
    if isinstance(node, ast.UnitLiteral):
        return hir.Literal(UNIT, node.span, None)
    if isinstance(node, ast.NamedArgument):
        b.error(codes.UNKNOWN_PARAMETER, node.name_span, "A case's values have no names", "Give them in order.")
        return bind(b, node.value, expected)
    if isinstance(node, ast.OutArgument):
        hint = "Remove `ref`." if node.is_ref else "Remove `out`."
        b.error(codes.BAD_OUT, node.span, "Nothing is written to this argument", hint)
        return bind(b, node.value, expected)
    return hir.Invalid(node.span, [])
