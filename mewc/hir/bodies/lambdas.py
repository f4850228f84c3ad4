"""Lambdas. The body is bound once the parameters have types; its returns are converted once the result has one."""

from __future__ import annotations

import mewc.hir.bodies.async_lambdas as async_lambdas
import mewc.hir.bodies.branches as branches
import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.bodies.pending as pending
import mewc.hir.bodies.propagation as propagation
import mewc.hir.bodies.statements as statements
import mewc.hir.declarations.type_names as type_names
import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
from mewc.diagnostics.phrases import counted
from mewc.diagnostics.source import starts_within
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder, Frame
from mewc.hir.declarations.host_types import can_be_stored
from mewc.hir.dotnet.codes import STACK_ONLY
from mewc.symbols.model import FunctionKind, FunctionSymbol, Variable, Visibility
from mewc.symbols.types import ANY, ERROR, NEVER, VOID, FunctionType, RefType, Type, function_type
from mewc.syntax.nodes import Block


def bind_lambda(b: Binder, node: ast.Lambda) -> hir.Expression:
    annotations = [
        None if parameter.type is None else type_names.resolve(b.world, b.scope, parameter.type)
        for parameter in node.parameters
    ]
    return pending.Lambda(b, node, annotations)


def new_symbol(b: Binder, span: int, parameters: list[Variable]) -> FunctionSymbol:
    outer = b.function
    b.lambda_count += 1
    name = f"{outer.name}.lambda{b.lambda_count}"
    symbol = FunctionSymbol(name, span, outer.library, Visibility.PRIVATE, FunctionKind.LAMBDA)
    symbol.namespace = outer.namespace
    symbol.owner = outer.owner
    symbol.generics = outer.generics
    symbol.parameters = parameters
    for parameter in parameters:
        parameter.is_parameter = True
        parameter.scope = span
    return symbol


def is_expression(value: pending.Lambda) -> bool:
    return value.syntax.has_await or not isinstance(value.syntax.body, Block)


def accepts(value: pending.Lambda, types: tuple[Type, ...]) -> bool:
    if len(value.annotations) != len(types):
        return False
    for index in range(len(types)):
        own = value.annotations[index] if value.opened is None else value.opened.symbol.parameters[index].type
        if own is not None and own is not types[index] and not own.has_error:
            return False
    return True


def open(b: Binder, value: pending.Lambda, types: tuple[Type, ...], result_hint: Type | None) -> Frame:
    node = value.syntax
    parameters: list[Variable] = []
    for index in range(len(types)):
        written = node.parameters[index]
        type = value.annotations[index] or types[index]
        parameters.append(Variable(written.name, written.name_span, type, written.is_mutable))
        given = types[index]
        if isinstance(given, RefType):  # Of a .NET delegate.
            parameters[-1].type, parameters[-1].is_by_reference = given.target, True
    hint = async_lambdas.value_hint(result_hint) if node.has_await else result_hint
    frame = value.opened = Frame(new_symbol(b, node.span, parameters), value.frame, hint)
    frame.is_async = node.has_await
    outer = b.frame
    mark = b.reenter(value.newest)
    b.frame = frame
    for parameter in parameters:
        b.declare(parameter)
    body = node.body
    if isinstance(body, Block):
        value.statements = statements.bind_block(b, body).statements
    else:
        returned = hir.Return(body.span, expressions.bind(b, body, hint))
        frame.returns.append(returned)
        value.statements = [returned]
    b.frame = outer
    b.leave(mark)
    if node.has_await:
        frame = value.opened = async_lambdas.wrap(b, value, frame, result_hint)
    return frame


def forget(b: Binder, value: pending.Lambda) -> None:
    """Undoes `open`."""
    value.opened = None
    references = b.world.references
    if references is not None:
        while references and starts_within(references[-1][0], value.span):
            references.pop()


def results(value: pending.Lambda) -> list[hir.Expression]:
    assert value.opened is not None
    return [returned.value for returned in value.opened.returns if returned.value is not None]


def natural_type(b: Binder, value: pending.Lambda) -> Type | None:
    """The type that the lambda has by itself, if it has one."""
    types = tuple([annotation for annotation in value.annotations if annotation is not None])
    if len(types) < len(value.annotations):
        return None
    if value.opened is None:
        open(b, value, types, None)
    result = branches.common_type(results(value)) if results(value) else VOID
    return None if result is None else function_type(types, VOID if result is NEVER else result)


def report_arity(b: Binder, value: pending.Lambda, wanted: FunctionType) -> None:
    if value.opened is None:
        title = f"Expected `{wanted}`, found a lambda with {counted(len(value.annotations), 'parameter')}"
        b.error(codes.NO_CONVERSION, value.span, title)
        open(b, value, tuple([ERROR] * len(value.annotations)), ERROR)


def resolve(b: Binder, value: pending.Lambda, target: Type | None) -> hir.Expression:
    count = len(value.annotations)
    result: Type | None = None
    if isinstance(target, FunctionType) and len(target.parameters) == count:
        result = target.result
        frame = value.opened or open(b, value, target.parameters, result)
    else:
        if isinstance(target, FunctionType) and not target.has_error:
            report_arity(b, value, target)
        if target is not None and (target.has_error or isinstance(target, FunctionType)):
            result = ERROR
        elif value.opened is None and None in value.annotations:
            _report_untyped(b, value, target)
            result = ERROR
        frame = value.opened or open(b, value, tuple([ERROR] * count), result)
    symbol = frame.symbol
    result = result or own_result(b, frame, results(value))
    function = close(b, value, frame, result, is_expression(value))
    for captured in frame.captures:
        can_be_stored(b.world, captured.type, value.span, "captured by a lambda")
        if captured.is_by_reference and captured is not b.function.receiver:
            title = f"`{captured.name}` is passed by reference, so it cannot be captured by a lambda"
            b.error(STACK_ONLY, value.span, title, "Copy it to a variable first.")
    types = [each.type.reference() if each.is_by_reference else each.type for each in symbol.parameters]
    type = b.world.place_function_type(function_type(tuple(types), result), value.span)
    made = hir.Lambda(type, value.span, function, frame.captures)
    return async_lambdas.unwrap(made) if value.syntax.has_await else made


def close(b: Binder, value: pending.Lambda, frame: Frame, result: Type, may_discard: bool) -> hir.Function:
    symbol = frame.symbol
    symbol.result = result
    body = value.statements
    if result is VOID and may_discard:
        only = results(value)[0]
        body = [hir.Evaluate(only.span, conversions.discard(b, only))]
    else:
        for returned in frame.returns:
            statements.convert_returned(b, returned, symbol)
    for attempt in frame.tries:
        propagation.add_failure(b, attempt, symbol)
    return hir.Function(symbol, hir.Block(value.syntax.body.span, body), frame.is_incomplete or result.has_error)


def own_result(b: Binder, frame: Frame, values: list[hir.Expression]) -> Type:
    if not values:
        return VOID
    result = branches.common_type(values)
    if result is None:
        returned = next(each for each in frame.returns if each.value is not None and each.value.type is not NEVER)
        assert returned.value is not None
        returned.value = expressions.require_value(b, returned.value)
        result = returned.value.type
    return VOID if result is NEVER else result


def _report_untyped(b: Binder, value: pending.Lambda, target: Type | None) -> None:
    if target is not None and target is not ANY:
        b.error(codes.NO_CONVERSION, value.span, f"Expected `{target}`, found a lambda")
        return
    parameter = value.syntax.parameters[value.annotations.index(None)]
    hint = f"Write it, as in `|{parameter.name}: i32|`, or give the lambda a place with a function type."
    b.error(codes.UNTYPED_LAMBDA, parameter.name_span, f"Nothing says what type `{parameter.name}` has", hint)
