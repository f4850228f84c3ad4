"""Building a tuple: `(a, b)`."""

from __future__ import annotations

import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.bodies.inference as inference
import mewc.hir.bodies.limits as limits
import mewc.hir.bodies.pending as pending
import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
from mewc.hir.bodies.solver import Solver
from mewc.hir.bodies.state import Binder
from mewc.hir.declarations.host_types import can_be_stored
from mewc.symbols.tuples import tuple_parts, tuple_type
from mewc.symbols.types import ERROR, Type, TypeParameter


def bind_tuple(b: Binder, node: ast.TupleExpression, expected: Type | None) -> hir.Expression:
    wanted = tuple_parts(expected)
    parts: list[hir.Expression] = []
    types: list[Type] = []
    has_loose_part = False
    for index in range(len(node.parts)):
        hint = wanted[index] if len(wanted) == len(node.parts) else ERROR if expected is ERROR else None
        part = expressions.bind(b, node.parts[index], hint)
        parts.append(part)
        has_loose_part = has_loose_part or conversions.is_literal(part) or is_loose(part)
        type = conversions.natural_type(part)
        if type is not None and expressions.is_value(type):
            types.append(type)
    natural = tuple_type(b.function.library, tuple(types)) if len(types) == len(parts) else None
    return pending.Tuple(node.span, parts, natural, has_loose_part)


def is_loose(value: hir.Expression) -> bool:
    return isinstance(value, pending.Tuple) and value.is_loose


def resolve(b: Binder, value: pending.Tuple, target: Type | None) -> hir.Expression:
    wanted = tuple_parts(target)
    if target is not None and target.has_error:
        return conversions.abandon(b, value.span, value.parts)
    if len(wanted) == len(value.parts):
        parts = [conversions.coerce(b, value.parts[index], wanted[index]) for index in range(len(wanted))]
    else:
        parts = [expressions.require_value(b, part) for part in value.parts]
        wanted = tuple([part.type for part in parts])
    type = tuple_type(b.function.library, wanted)
    if type.has_error or not all([can_be_stored(b.world, part.type, part.span, "put in a tuple") for part in parts]):
        return hir.Invalid(value.span, parts)
    return limits.checked(b, hir.NewObject(type, value.span, list(type.symbol.fields), parts))


def literals_fit(value: hir.Expression, type: Type) -> bool:
    """Whether a tuple has this type once its numbers have been given theirs."""
    if not isinstance(value, pending.Tuple):
        if conversions.is_literal(value):
            return conversions.literal_fits(value, type)
        return conversions.natural_type(value) is type
    wanted = tuple_parts(type)
    if len(wanted) != len(value.parts):
        return False
    return all([literals_fit(value.parts[index], wanted[index]) for index in range(len(wanted))])


def observe(b: Binder, solver: Solver, value: pending.Tuple, pattern: Type) -> None:
    patterns = tuple_parts(pattern)
    if len(patterns) == len(value.parts):
        for index in range(len(patterns)):
            inference.observe(b, solver, value.parts[index], patterns[index])
    elif value.is_loose and isinstance(pattern, TypeParameter) and pattern in solver.parameters:
        position = solver.parameters.index(pattern)
        solver.literal_types[position] = solver.literal_types[position] or value.natural
    elif value.natural is not None:
        inference.unify(b, solver, pattern, value.natural, False)
