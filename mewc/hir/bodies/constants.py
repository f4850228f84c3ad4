"""Values that are worked out at compile time: `const`s and the defaults of parameters and fields."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.bodies.pending as pending
import mewc.hir.declarations.lookup as lookup
import mewc.hir.nodes as hir
import mewc.symbols.arithmetic as arithmetic
import mewc.syntax.expressions as ast
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.hir.declarations.defaults import WrittenDefault
from mewc.hir.declarations.scopes import Scope
from mewc.symbols.model import (
    CaseSymbol,
    ConstantSymbol,
    FieldSymbol,
    FunctionKind,
    FunctionSymbol,
    Library,
    Variable,
    Visibility,
)
from mewc.symbols.operators import Conversion
from mewc.symbols.types import CHAR, ERROR, STRING, UNIT, NamedType, Type
from mewc.syntax.declarations import ConstDeclaration
from mewc.syntax.nodes import Expression as Syntax
from mewc.syntax.operators import UnaryOperator

if TYPE_CHECKING:
    from mewc.hir.declarations.world import World

_MAX_TEXT: Final = 1 << 24  # Constants that double each other would otherwise fill the memory.
_BEING_EVALUATED: Final = object()


@final
class _Obstacle:
    """Stands for the value of an expression that has none at compile time. Without a title it is reported already."""

    def __init__(self, span: int, title: str, hint: str = "", is_failure: bool = False) -> None:
        self.span = span
        self.title = title
        self.hint = hint
        self.is_failure = is_failure

    def report(self, b: Binder) -> None:
        if self.title:
            b.error(codes.NOT_CONSTANT, self.span, self.title, self.hint)


def binder_for(world: World, scope: Scope, name: str, span: int) -> Binder:
    b = Binder(world, scope, FunctionSymbol(name, span, scope.file.library, Visibility.PRIVATE, FunctionKind.ENTRY))
    b.function.result = ERROR  # A `?` has nothing to return from, and is reported as not constant.
    return b


def evaluate_constant(world: World, constant: ConstantSymbol) -> None:
    """A constant whose value has a mistake gets the type ERROR, which keeps its uses quiet."""
    if constant.is_evaluated or constant.value is _BEING_EVALUATED:
        return
    origin = world.origin(constant)
    assert isinstance(origin.syntax, ConstDeclaration)
    constant.value = _BEING_EVALUATED
    b = binder_for(world, origin.scope, constant.name, constant.span)
    value = value_of(expressions.check(b, origin.syntax.value, constant.type))
    if isinstance(value, _Obstacle):
        value.report(b)
        constant.type = ERROR
        value = None
    constant.value = value
    constant.is_evaluated = True


def required_value(b: Binder, node: hir.Expression) -> object:
    """Reports it if the value is not known at compile time."""
    value = value_of(node)
    if not isinstance(value, _Obstacle):
        return value
    value.report(b)
    return None


def read(b: Binder, constant: ConstantSymbol, span: int) -> hir.Expression:
    if constant.value is _BEING_EVALUATED:
        if constant.type is not ERROR:
            error = b.error(codes.CONSTANT_CYCLE, span, f"The value of `{constant.name}` depends on itself")
            b.note(error, constant, "declared here")
            constant.type = ERROR
    elif not constant.is_evaluated:
        evaluate_constant(b.world, constant)
    return hir.Invalid(span, []) if constant.type.has_error else hir.Literal(constant.type, span, constant.value)


def value_of(node: hir.Expression) -> object:
    """The constant's Python value, or an `_Obstacle`."""
    if node.type.has_error:
        return _Obstacle(node.span, "")
    if isinstance(node, hir.Literal):
        return node.value
    if isinstance(node, hir.BinaryOperation):
        return _binary(node)
    if isinstance(node, hir.UnaryOperation):
        operand = value_of(node.operand)
        return operand if isinstance(operand, _Obstacle) else arithmetic.unary(node.operator, node.type, operand)
    if isinstance(node, hir.Convert) and node.conversion is Conversion.NUMERIC:
        operand = value_of(node.operand)
        return operand if isinstance(operand, _Obstacle) else arithmetic.convert(operand, node.type)
    if isinstance(node, hir.Logical):
        left, right = value_of(node.left), value_of(node.right)
        return _taken(left, right, left) if node.is_and else _taken(left, left, right)
    if isinstance(node, hir.Conditional):
        return _taken(value_of(node.condition), value_of(node.then), value_of(node.otherwise))
    if isinstance(node, hir.Concat):
        return _concat(node)
    hint = "A constant is made of literals, operators, casts and other constants."
    return _Obstacle(node.span, "This cannot be worked out at compile time", hint)


def _taken(condition: object, then: object, otherwise: object) -> object:
    """The branch that is not taken must be constant too, but it may divide by zero."""
    if isinstance(condition, _Obstacle):
        return condition
    skipped = otherwise if condition else then
    if isinstance(skipped, _Obstacle) and not skipped.is_failure:
        return skipped
    return then if condition else otherwise


def _binary(node: hir.BinaryOperation) -> object:
    left = value_of(node.left)
    if isinstance(left, _Obstacle):
        return left
    right = value_of(node.right)
    if isinstance(right, _Obstacle):
        return right
    reason = arithmetic.failure(node.operator, node.left.type, left, right)
    if reason:
        return _Obstacle(node.span, f"{reason} in a constant", is_failure=True)
    return arithmetic.binary(node.operator, node.left.type, left, right)


def _concat(node: hir.Concat) -> object:
    texts: list[str] = []
    for part in node.parts:
        value = value_of(part)
        if isinstance(value, _Obstacle):
            return value
        if isinstance(value, bool):
            texts.append("true" if value else "false")
        elif isinstance(value, int) and part.type.is_builtin:
            texts.append(chr(value) if part.type is CHAR else str(value))
        elif part.type is STRING:
            texts.append(value if isinstance(value, str) else "")
        else:
            return _Obstacle(part.span, f"The text of `{part.type}` cannot be worked out at compile time")
    if sum([len(text) for text in texts]) > _MAX_TEXT:
        return _Obstacle(node.span, f"A constant holds at most {_MAX_TEXT:,} characters")
    return "".join(texts)


def evaluate_all(world: World, library: Library) -> None:
    """For a library that has just been declared. What `std` declares later is worked out when it is used."""
    for constant in library.constants:
        evaluate_constant(world, constant)
    if world.attributed:
        from mewc.hir.dotnet.attributes import bind_all

        bind_all(world, library)
    while world.written_defaults:
        waiting = world.written_defaults
        world.written_defaults = []
        for written in waiting:
            _evaluate_default(world, written)


def default_for(b: Binder, holder: Variable | FieldSymbol, type: Type, span: int) -> hir.Expression:
    """What a parameter or field gets when it is left out. `type` is its type there."""
    if isinstance(holder.default, WrittenDefault):
        _evaluate_default(b.world, holder.default)
    default = holder.default
    if isinstance(default, hir.Literal):
        return conversions.coerce(b, hir.Literal(default.type, span, default.value), type)
    if isinstance(default, pending.Whole):  # For a `T: Number`.
        return conversions.coerce(b, pending.Whole(span, default.default, default.value), type)
    if isinstance(default, CaseSymbol):
        return hir.NewCase(type, span, default, [])
    is_host_struct = isinstance(type, NamedType) and type.symbol.host is not None  # Its default is all zeroes.
    if type.has_error or (default is None and not type.is_nullable and type is not UNIT and not is_host_struct):
        return hir.Invalid(span, [])
    return hir.Literal(type, span, default)


def _evaluate_default(world: World, written: WrittenDefault) -> None:
    holders = written.holders
    if holders:
        written.holders = []
        value = _bind_default(binder_for(world, written.scope, "", written.syntax.span), written.syntax, written.type)
        for holder in holders:
            holder.default = value


def _bind_default(b: Binder, written: Syntax, type: Type) -> object:
    """A constant's value or a case. For a place such as `any`, it is an `hir.Literal` that keeps its own type."""
    if _may_be_default(b, written):
        value = expressions.bind(b, written, type)
        if isinstance(value, pending.Whole) and type.is_open and conversions.literal_fits(value, type):
            return value
        value = conversions.coerce(b, value, type)
        if isinstance(value, hir.Literal):
            return value.value
        if isinstance(value, hir.NewCase):
            return value.case
        if isinstance(value, hir.Convert) and isinstance(value.operand, hir.Literal):
            return value.operand
        if value.type.has_error:
            return None
    if not isinstance(written, ast.ErrorExpression):
        title = "A default must be a literal, a `const` or a case without values"
        b.error(codes.DEFAULT_NOT_LITERAL, written.span, title, "A `const` can hold a value that is worked out.")
    return None


def _may_be_default(b: Binder, node: Syntax) -> bool:
    if isinstance(node, ast.Unary) and node.operator is UnaryOperator.NEGATE:
        return isinstance(node.operand, (ast.IntegerLiteral, ast.FloatLiteral))
    if isinstance(node, ast.Name):
        return lookup.find(b.world, b.scope, node.name, node.span, lookup.CONSTANTS) is not None
    if isinstance(node, (ast.IntegerLiteral, ast.FloatLiteral, ast.StringLiteral, ast.CharLiteral, ast.BoolLiteral)):
        return True
    return isinstance(node, (ast.NullLiteral, ast.UnitLiteral, ast.MemberAccess, ast.StaticAccess, ast.CaseName))
