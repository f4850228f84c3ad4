"""A call of a C function with a last `...any` becomes a call of a copy that has a parameter for each argument."""

from __future__ import annotations

from typing import Final

import mewc.hir.bodies.conversions as conversions
import mewc.hir.nodes as hir
from mewc.hir.bodies.state import Binder
from mewc.hir.declarations.codes import NOT_A_C_TYPE
from mewc.symbols import c_types
from mewc.symbols.host import ForeignFunction
from mewc.symbols.model import FunctionSymbol, Variable
from mewc.symbols.types import ANY, BOOL, CHAR, F32, F64, I8, I16, I32, NEVER, STRING, U8, U16, Type

_PROMOTIONS: Final[dict[Type, Type]] = {I8: I32, I16: I32, U8: I32, U16: I32, CHAR: I32, F32: F64}


def spread(b: Binder, function: FunctionSymbol, values: list[hir.Expression]) -> FunctionSymbol:
    """Puts the gathered arguments, promoted, in the place of the array that ends `values`."""
    gathered = values[-1]
    if not isinstance(gathered, hir.ArrayLiteral):
        if not gathered.type.has_error:
            title = f"`{function.name}` is variadic in C, so each call must list its arguments"
            b.error(NOT_A_C_TYPE, gathered.span, title, "C needs their types when the call is compiled.")
        return function
    rest = [_promoted(b, value) for value in gathered.values]
    values[-1:] = rest
    assert function.foreign is not None
    fixed = function.parameters[:-1]
    copy = FunctionSymbol(function.name, function.span, function.library, function.visibility, function.kind)
    copy.namespace, copy.owner, copy.is_static = function.namespace, function.owner, True
    copy.result, copy.is_noreturn = function.result, function.is_noreturn
    copy.parameters = fixed + [Variable("", value.span, value.type, False) for value in rest]
    listed = max(0, function.foreign.variadic_count - 1)  # Declared as fixed, but known not to be.
    copy.foreign = ForeignFunction(function.foreign.library, function.foreign.symbol, listed + len(rest))
    return copy


def _promoted(b: Binder, boxed: hir.Expression) -> hir.Expression:
    span = boxed.span
    if isinstance(boxed, hir.Literal) and boxed.value is None:
        return hir.Literal(STRING, span, None)
    value = boxed.operand if isinstance(boxed, hir.Convert) and boxed.type is ANY else boxed
    type = value.type
    if type is BOOL:
        return hir.Conditional(I32, span, value, hir.Literal(I32, span, 1), hir.Literal(I32, span, 0))
    if type in _PROMOTIONS:
        return conversions.numeric(value, _PROMOTIONS[type], span)
    if type is NEVER or c_types.is_data(type) or c_types.is_callback(type):
        return value
    hint = "There it can take numbers, `bool`, `char`, `string`, `Pointer`, structs of values, arrays and functions."
    b.error(NOT_A_C_TYPE, span, f"`{type}` cannot be passed to C's `...`", hint)
    return hir.Invalid(span, [value])
