"""Binds one function's body, on demand. The work is done in `bodies`."""

from __future__ import annotations

import mewc.hir.bodies.awaiting as awaiting
import mewc.hir.bodies.generic_operators as generic_operators
import mewc.hir.bodies.statements as statements
import mewc.hir.nodes as hir
from mewc.hir.bodies.state import Binder, Frame
from mewc.hir.declarations.world import World
from mewc.symbols.known_futures import future_value
from mewc.symbols.model import FieldSymbol, FunctionSymbol
from mewc.symbols.types import UNIT, VOID
from mewc.syntax.declarations import ASYNC, Accessor, FunctionDeclaration
from mewc.syntax.nodes import UnitType
from mewc.syntax.tree import SyntaxTree


def bind_body(world: World, function: FunctionSymbol) -> hir.Function:
    field = function.accessor_of
    if isinstance(field, FieldSymbol):
        return _field_accessor(function, field)
    if function in world.instantiated:
        return generic_operators.bind_instance(world, function)
    origin = world.origin(function)
    b = Binder(world, origin.scope, function)
    written = origin.syntax
    if isinstance(written, FunctionDeclaration) and written.modifiers & ASYNC:
        value = future_value(function.result) or function.result
        gives = VOID if value is UNIT and not isinstance(written.result, UnitType) else value
        b.frame = Frame(awaiting.body_symbol(function, gives), None, gives)
        b.frame.is_async = True
    if function.receiver is not None:
        b.add(function.receiver)
    for parameter in function.parameters:
        b.add(parameter)
    if isinstance(written, SyntaxTree):
        top_level = written.statements
        if world.has_tasks and origin.scope.file.order == 0:
            from mewc.hir.tasks.lowering import entry_statements

            top_level = entry_statements(world, origin.scope.file)
        body = statements.bind_statements(b, written.span, top_level, written.is_damaged)
    else:
        assert isinstance(written, (FunctionDeclaration, Accessor))
        if written.body is None:
            return hir.Function(function, hir.Block(function.span, []), True)
        b.may_lack_locals = isinstance(written, FunctionDeclaration) and written.is_damaged
        body = statements.bind_block(b, written.body)
    bound = hir.Function(function, body, b.frame.is_incomplete)
    bound.gives = b.frame.symbol.result if b.frame.is_async else None
    return bound


def _field_accessor(function: FunctionSymbol, field: FieldSymbol) -> hir.Function:
    """The getter or setter through which a plain field meets an interface's property."""
    span = field.span
    assert function.receiver is not None
    place = hir.Field(field.type, span, hir.Read(span, function.receiver), field)
    statement: hir.Statement = hir.Return(span, place)
    if function.parameters:
        statement = hir.Evaluate(span, hir.Assign(span, place, hir.Read(span, function.parameters[0]), False))
    return hir.Function(function, hir.Block(span, [statement]), False)
