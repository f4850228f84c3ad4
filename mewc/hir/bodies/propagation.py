"""The `?` operator."""

from __future__ import annotations

import mewc.hir.bodies.calls as calls
import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.bodies.inference as inference
import mewc.hir.bodies.unwinding as unwinding
import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
from mewc.hir.bodies import codes
from mewc.hir.bodies.solver import Solver
from mewc.hir.bodies.state import Binder
from mewc.symbols import known
from mewc.symbols.model import FunctionKind, FunctionSymbol, Variable
from mewc.symbols.types import STRING, NamedType, Type, TypeParameter


def bind_propagate(b: Binder, node: ast.Propagate) -> hir.Expression:
    outer = b.propagated
    b.propagated = node.operand
    operand = expressions.bind_value(b, node.operand)
    b.propagated = outer
    type = operand.type
    if type.has_error:
        return hir.Invalid(node.span, [operand])
    if b.frame.is_deferring:
        return hir.Invalid(node.span, [operand, unwinding.refuse_leaving(b, node.span, "?")])
    if not isinstance(type, NamedType) or not (known.OPTION.matches(type) or known.RESULT.matches(type)):
        title = f"`?` takes an `Option` or a `Result`, not `{type}`"
        b.error(codes.CANNOT_PROPAGATE, node.span, title, "This value cannot fail, so remove the `?`.")
        return hir.Invalid(node.span, [operand])
    success = (known.SOME if known.OPTION.matches(type) else known.OK).of(type)
    attempt = hir.Propagate(type.arguments[0], node.span, operand, success, None, hir.Invalid(node.span, []))
    if b.frame.parent is None:
        add_failure(b, attempt, b.frame.symbol)
    else:
        b.frame.tries.append(attempt)
    return attempt


def suggest_error_type(b: Binder, solver: Solver, pattern: Type) -> None:
    """In `found.ok_or(.missing)?`, the error type that the call leaves open is the enclosing function's."""
    result = b.frame.result_hint
    if isinstance(pattern, NamedType) and isinstance(result, NamedType) and pattern.symbol is result.symbol:
        if known.RESULT.matches(result) and isinstance(pattern.arguments[1], TypeParameter):
            inference.expect(b, solver, pattern.arguments[1], result.arguments[1])


def add_failure(b: Binder, attempt: hir.Propagate, function: FunctionSymbol) -> None:
    """Fills in what the function returns when the operand has no value."""
    source = attempt.operand.type
    assert isinstance(source, NamedType)
    result = function.result
    span = attempt.span
    if result.has_error:
        return
    if not isinstance(result, NamedType) or result.symbol is not source.symbol:
        _report_wrong_result(b, span, source, function)
    elif known.OPTION.matches(source):
        attempt.failure = hir.NewCase(result, span, known.NONE.of(result), [])
    else:
        error = attempt.error = Variable("", span, source.arguments[1], False)
        passed = _pass_error(b, hir.Read(span, error), result.arguments[1])
        attempt.failure = hir.NewCase(result, span, known.ERR.of(result), [passed])


def _pass_error(b: Binder, error: hir.Expression, target: Type) -> hir.Expression:
    source = error.type
    if conversions.converts(b, source, target):
        return conversions.coerce(b, error, target)
    into = b.known_type(known.INTO, (target,))
    if conversions.converts(b, source, into):
        method = b.world.known_function(known.INTO_METHOD)
        return calls.make_call(b, error.span, method, into.arguments, error, [])
    if target is STRING and (message := unwinding.message_of(b, source)):
        return calls.make_call(b, error.span, calls.function_of(message[0]), (), error, [])
    hint = "Convert it first with `.map_err(…)`"
    if isinstance(source, NamedType) and source.symbol.library is b.function.library:
        hint += f", or add `impl {into} for {source.symbol.name}`"
    title = f"`?` cannot turn the error `{source}` into `{target}`"
    return b.invalid(codes.ERROR_DOES_NOT_CONVERT, error.span, title, hint + ".")


def _report_wrong_result(b: Binder, span: int, source: NamedType, function: FunctionSymbol) -> None:
    union = source.symbol.name
    is_option = known.OPTION.matches(source)
    hint = 'Handle it here with `match` or `if let`, or end the program with `.expect("what went wrong")`.'
    if function.kind is FunctionKind.ENTRY:
        b.error(codes.CANNOT_PROPAGATE, span, "`?` has no function to return from at the top level", hint)
        return
    result = function.result
    if isinstance(result, NamedType) and (known.OPTION.matches(result) or known.RESULT.matches(result)):
        hint = f"Convert it first: `{'.ok_or(error)?' if is_option else '.ok()?'}`."
    what = "the lambda" if function.kind is FunctionKind.LAMBDA else f"`{function.name}`"
    title = f"`?` passes on {'an' if is_option else 'a'} `{union}`, but {what} returns `{result}`"
    error = b.error(codes.CANNOT_PROPAGATE, span, title, hint)
    if function.kind is not FunctionKind.LAMBDA:
        b.note(error, function, "declared here")
