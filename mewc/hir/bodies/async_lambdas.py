"""A lambda that awaits is bound as `|x| (async |x| body)(x)`.

To inference, overloads and conversions it is then a lambda like any other, whose one result is a `Future`. Unless that
has to be converted, the outer lambda is dropped again.
"""

from __future__ import annotations

import mewc.hir.bodies.lambdas as lambdas
import mewc.hir.bodies.pending as pending
import mewc.hir.nodes as hir
from mewc.hir.bodies.state import Binder, Frame
from mewc.hir.declarations.host_types import can_be_stored
from mewc.hir.dotnet.codes import STACK_ONLY
from mewc.symbols.host import host_name
from mewc.symbols.known_futures import FUTURE, future_value
from mewc.symbols.model import Variable
from mewc.symbols.types import ERROR, UNIT, VOID, NamedType, Type, function_type
from mewc.syntax.nodes import Block


def value_hint(result: Type | None) -> Type | None:
    """What the body should give, for a lambda that should give `result`."""
    if result is not None and result.has_error:
        return result
    if isinstance(result, NamedType) and host_name(result).endswith("Task`1"):
        return result.arguments[0]
    return future_value(result)


def wrap(b: Binder, value: pending.Lambda, inner: Frame, result_hint: Type | None) -> Frame:
    """Closes the lambda that has just been opened, and opens one around it."""
    span = value.span
    wanted = inner.result_hint
    is_expression = not isinstance(value.syntax.body, Block)
    results = lambdas.results(value)
    if wanted is UNIT and (is_expression or not results):
        wanted = VOID
    gives = wanted or lambdas.own_result(b, inner, results)
    gives = gives if can_be_stored(b.world, gives, span, "the value of a `Future`") else ERROR
    function = lambdas.close(b, value, inner, gives, is_expression)
    symbol = function.symbol
    function.gives = gives
    symbol.result = b.known_type(FUTURE, (UNIT if gives is VOID else gives,))
    for parameter in symbol.parameters:
        if parameter.is_by_reference:
            title = f"`{parameter.name}` is passed by reference, so its lambda cannot `await`"
            b.error(STACK_ONLY, parameter.span, title)
    parameters = [Variable(each.name, each.span, each.type, False) for each in symbol.parameters]
    type = function_type(tuple([each.type for each in parameters]), symbol.result)
    callee = hir.Lambda(type, span, function, inner.captures)
    returned = hir.Return(span, hir.Invoke(symbol.result, span, callee, [hir.Read(span, each) for each in parameters]))
    outer = Frame(lambdas.new_symbol(b, span, parameters), inner.parent, result_hint)
    outer.captures = inner.captures
    outer.returns.append(returned)
    value.statements = [returned]
    return outer


def unwrap(outer: hir.Lambda) -> hir.Lambda:
    only = outer.function.body.statements[0]
    if isinstance(only, hir.Return) and isinstance(only.value, hir.Invoke):
        if isinstance(only.value.callee, hir.Lambda) and only.value.type is outer.function.symbol.result:
            return only.value.callee
    return outer
