"""`await`, and the bodies of `async` functions."""

from __future__ import annotations

from typing import Final

import mewc.hir.bodies.expressions as expressions
import mewc.hir.bodies.unwinding as unwinding
import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.symbols.host import is_host
from mewc.symbols.known_futures import FUTURE, future_value
from mewc.symbols.model import FunctionKind, FunctionSymbol
from mewc.symbols.types import ArrayType, FunctionType, Type
from mewc.syntax.declarations import FunctionDeclaration

_CALL_OR_OPERATOR: Final = "This could be the operator `await`, or a call of that function"


def body_symbol(function: FunctionSymbol, result: Type) -> FunctionSymbol:
    """An `async` function as its own body sees it, where `return` gives the future's value."""
    symbol = FunctionSymbol(function.name, function.span, function.library, function.visibility, function.kind)
    symbol.result = result
    return symbol


def bind_await(b: Binder, node: ast.Await, expected: Type | None) -> hir.Expression:
    span = node.span
    if b.scope.file.tree.file.text[node.operand.start] == "(" and unwinding.is_declared(b, "await", span):
        b.error(codes.AMBIGUOUS_CALL, span, _CALL_OR_OPERATOR, "Give the function another name.")
    is_known = expected is not None and expressions.is_value(expected) and not expected.has_error
    wanted = b.known_type(FUTURE, (expected,)) if expected is not None and is_known else None
    outer = b.awaited_name
    b.awaited_name = node.operand.callee.span if isinstance(node.operand, ast.Call) else outer
    operand = expressions.require_value(b, expressions.bind(b, node.operand, wanted))
    b.awaited_name = outer
    if not _may_await(b, span) or operand.type.has_error:
        return hir.Invalid(span, [operand])
    value = future_value(operand.type)
    if value is not None:
        return hir.Await(value, span, operand)
    if is_host(operand.type) or b.scope.file.host_uses:
        from mewc.hir.dotnet.awaitables import bind_awaitable

        awaited = bind_awaitable(b, span, operand)
        if awaited is not None:
            return awaited
    b.error(codes.NOT_AWAITABLE, operand.span, f"`await` takes a `Future`, not `{operand.type}`", _hint(operand.type))
    return hir.Invalid(span, [operand])


def _hint(type: Type) -> str:
    if isinstance(type, ArrayType) and FUTURE.matches(type.element):
        return "To wait for all of them, write `await all(…)`, from `std.futures`."
    if isinstance(type, FunctionType):
        return "This is a function. Call it, and await what it gives."
    return "This value is there already, so remove the `await`."


def _may_await(b: Binder, span: int) -> bool:
    """Reports it if not."""
    frame = b.frame
    function = b.function
    if frame.is_deferring:
        hint = "Deferred code also runs when its future is cancelled, which cannot wait."
        b.error(codes.LEAVES_DEFERRED_CODE, span, "`await` cannot stand in a `defer`", hint)
        return False
    is_outermost = frame.parent is None
    if (
        frame.is_async
        or frame.returns_ok
        or (is_outermost and (function.kind is FunctionKind.ENTRY or function.is_test))
    ):
        return True
    hint = "Take the value with `.wait()`, which runs the other futures meanwhile."
    origin = b.world.origins.get(function)
    written = None if origin is None else origin.syntax
    if is_outermost and isinstance(written, FunctionDeclaration):
        hint = f"Declare it as `async fn {function.name}`, or take the value with `.wait()`."
        b.error(codes.AWAIT_NEEDS_ASYNC, span, f"`{function.name}` is not `async`, so it cannot `await`", hint)
    else:
        b.error(codes.AWAIT_NEEDS_ASYNC, span, "Nothing can `await` here", hint)
    return False
