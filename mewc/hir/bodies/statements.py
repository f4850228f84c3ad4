"""Statements."""

from __future__ import annotations

from typing import TYPE_CHECKING

import mewc.hir.bodies.assignments as assignments
import mewc.hir.bodies.branches as branches
import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.bodies.patterns as patterns
import mewc.hir.bodies.pending as pending
import mewc.hir.bodies.slips as slips
import mewc.hir.bodies.unwinding as unwinding
import mewc.hir.declarations.bounds as bounds
import mewc.hir.declarations.type_names as type_names
import mewc.hir.nodes as hir
import mewc.syntax.statements as ast
from mewc.diagnostics.phrases import listed
from mewc.diagnostics.source import make_span, span_end, span_file_id
from mewc.hir.bodies import codes
from mewc.hir.bodies.expansions import as_result
from mewc.hir.bodies.pending import PENDING
from mewc.hir.bodies.state import Binder
from mewc.symbols import known
from mewc.symbols.host import is_host
from mewc.symbols.model import FunctionKind, FunctionSymbol, Variable
from mewc.symbols.types import BOOL, ERROR, F64, I32, NEVER, NULL, STRING, VOID, ArrayType, NamedType, Type
from mewc.syntax.nodes import Block, Pattern, Statement

if TYPE_CHECKING:
    from mewc.hir.dotnet.loops import Walk


def bind_block(b: Binder, node: Block) -> hir.Block:
    return bind_statements(b, node.span, node.statements, node.is_damaged)


def bind_statements(b: Binder, span: int, written: list[Statement], is_damaged: bool) -> hir.Block:
    lacked_locals = b.may_lack_locals
    mark = b.enter()
    bound = bind_in_scope(b, span, written, is_damaged)
    b.leave(mark)
    b.may_lack_locals = lacked_locals
    return hir.Block(span, bound)


def bind_in_scope(b: Binder, span: int, written: list[Statement], is_damaged: bool) -> list[hir.Statement]:
    if is_damaged:
        b.may_lack_locals = b.frame.is_incomplete = True
    return [_bind(b, statement, span) for statement in written]


def _bind(b: Binder, node: Statement, block_span: int) -> hir.Statement:
    if isinstance(node, ast.ExpressionStatement):
        value = expressions.bind(b, node.expression, None)
        slips.check_statement(b, value)
        return hir.Evaluate(node.span, conversions.discard(b, value) if value.type is PENDING else value)
    if isinstance(node, ast.Let):
        return _bind_let(b, node, block_span)
    if isinstance(node, ast.Return):
        return _bind_return(b, node)
    if isinstance(node, ast.If):
        return _bind_if(b, node)
    if isinstance(node, ast.For):
        return _bind_for(b, node)
    if isinstance(node, ast.While):
        return _bind_while(b, node)
    if isinstance(node, ast.MatchStatement):
        match = branches.bind_match(b, node.span, node.subject, node.arms, node.is_damaged, VOID)
        slips.check_statement(b, match)
        return hir.Evaluate(node.span, conversions.discard(b, match))
    if isinstance(node, ast.Loop):
        return hir.While(node.span, None, _bind_loop_body(b, node.body))
    if isinstance(node, Block):
        return bind_block(b, node)
    if isinstance(node, ast.LetPattern):
        return _bind_let_pattern(b, node, block_span)
    if isinstance(node, ast.Defer):
        return unwinding.bind_defer(b, node)
    is_break = isinstance(node, ast.Break)
    if b.frame.loop_depth > 0:
        return hir.Break(node.span) if is_break else hir.Continue(node.span)
    if b.frame.is_deferring:
        return hir.Evaluate(node.span, unwinding.refuse_leaving(b, node.span, "break" if is_break else "continue"))
    outer = b.frame.parent
    hint = "A lambda cannot leave the loop around it. Use `return`." if outer and outer.loop_depth else ""
    title = f"`{'break' if is_break else 'continue'}` is not inside a loop"
    b.frame.is_incomplete = True
    return hir.Evaluate(node.span, b.invalid(codes.OUTSIDE_LOOP, node.span, title, hint))


def _bind_let(b: Binder, node: ast.Let, block_span: int) -> hir.Statement:
    written = node.type
    declared = None if written is None else type_names.resolve(b.world, b.scope, written, allow_void=True)
    outer = b.initialized
    b.initialized = node
    value = expressions.bind(b, node.value, declared)
    number = value if isinstance(value, pending.Number) and declared is None and not node.is_mutable else None
    if declared is None and value.type is PENDING:
        value = conversions.with_default_type(b, value)
    if (declared is None and not expressions.is_value(value.type)) or (declared is VOID and value.type is VOID):
        _report_valueless(b, node, value)
        value = hir.Invalid(value.span, [value])
        declared = None
    elif written is not None and declared is VOID:
        declared = type_names.resolve(b.world, b.scope, written)  # This time it is reported.
        value = conversions.coerce(b, value, declared)
    elif declared is not None:
        value = conversions.coerce(b, value, declared)
    b.initialized = outer
    tree = b.scope.file.tree
    if tree.garbled and tree.is_guessed(node.span) and declared is None:
        value = hir.Invalid(value.span, [value])  # The parser guessed at this line, so its type is a guess too.
    variable = Variable(node.name, node.name_span, declared or value.type, node.is_mutable)
    variable.scope = _rest_of(block_span, node)
    b.declare(variable)
    if number is not None and value.type is F64:
        b.long_literals[variable] = number
    return hir.Let(node.span, variable, value)


def _rest_of(block_span: int, node: Statement) -> int:
    end = span_end(node.span)
    return make_span(span_file_id(block_span), end, max(end, span_end(block_span)))


def _taken_apart(b: Binder, value: hir.Expression, pattern: Pattern | None) -> hir.Expression:
    if not is_host(value.type) and not (b.scope.file.host_uses and value.type.is_nullable):
        return value
    from mewc.hir.dotnet.deconstruction import for_pattern

    return for_pattern(b, value, pattern)


def _bind_let_pattern(b: Binder, node: ast.LetPattern, block_span: int) -> hir.Statement:
    if node.type is None:
        value = _taken_apart(b, expressions.bind_value(b, node.value), node.pattern)
    else:
        value = expressions.check(b, node.value, type_names.resolve(b.world, b.scope, node.type))
    otherwise = None if node.otherwise is None else bind_block(b, node.otherwise)
    type = ERROR if value.type is NEVER else value.type
    pattern = patterns.bind_pattern(b, node.pattern, type, _rest_of(block_span, node))
    return hir.LetPattern(node.span, pattern, value, otherwise)


def _report_valueless(b: Binder, node: ast.Let, value: hir.Expression) -> None:
    if value.type is NULL:
        hint = f"Write the type: `let {node.name}: string = null;`."
        b.error(codes.UNTYPED_NULL, value.span, f"`null` does not say what type `{node.name}` has", hint)
        return
    title = f"This gives no value to put in `{node.name}`"
    error = b.error(codes.LET_OF_VOID, value.span, title, "Remove the `let`, and keep the call as a statement.")
    b.note_void_call(error, value)


def _bind_return(b: Binder, node: ast.Return) -> hir.Statement:
    frame = b.frame
    if frame.is_deferring:
        if node.value is not None:
            expressions.check(b, node.value, ERROR)
        return hir.Evaluate(node.span, unwinding.refuse_leaving(b, node.span, "return"))
    written = as_result(node) if frame.returns_ok else node.value
    returned = hir.Return(node.span, None if written is None else expressions.bind(b, written, frame.result_hint))
    if frame.parent is None:
        convert_returned(b, returned, frame.symbol)
    else:
        frame.returns.append(returned)
    return returned


def convert_returned(b: Binder, returned: hir.Return, function: FunctionSymbol) -> None:
    value = returned.value
    result = function.result
    if value is not None and result is not VOID:
        if function.kind is FunctionKind.LAMBDA or function.kind is FunctionKind.ENTRY:
            returned.value = conversions.coerce(b, value, result)
        elif value.type is not result:
            returned.value = conversions.coerce_for(b, value, result, function)
        return
    if value is None and (result is VOID or result.has_error):
        return
    is_lambda = function.kind is FunctionKind.LAMBDA
    what = "This lambda" if is_lambda else f"`{function.name}`"
    if value is None:
        if function.kind is FunctionKind.ENTRY:
            returned.value = hir.Literal(I32, returned.span, 0)
            return
        error = b.error(codes.MISSING_RETURN_VALUE, returned.span, f"{what} must return `{result}`", "Give it a value.")
        returned.value = hir.Invalid(returned.span, [])
    elif value.type is NEVER or value.type.has_error:
        return
    else:
        type = conversions.natural_type(value)
        hint = "Remove the value." if is_lambda else f"Declare the result: `-> {type or '…'}`."
        if type is VOID:
            hint = "Make the call a statement, and write `return;` after it."
        error = b.error(codes.UNWANTED_RETURN_VALUE, value.span, f"{what} returns no value", hint)
        returned.value = conversions.abandon(b, value.span, [value])
    if not is_lambda:
        b.note(error, function, "declared here")


def _bind_if(b: Binder, node: ast.If) -> hir.Statement:
    written = node.otherwise
    if node.pattern is None:
        condition = expressions.check(b, node.condition, BOOL)
        then = bind_block(b, node.then)
        return hir.If(node.span, condition, then, None if written is None else _bind(b, written, node.span))
    subject = expressions.bind_value(b, node.condition)
    arm = branches.bind_arm(b, subject.type, node.pattern, None, node.then, VOID)
    rest = [] if written is None else [_bind(b, written, node.span)]
    otherwise = hir.BlockExpression(VOID, node.span if written is None else written.span, rest, None)
    return hir.Evaluate(node.span, branches.test_pattern(node.span, subject, arm, otherwise))


def _bind_loop_body(b: Binder, body: Block) -> hir.Block:
    b.frame.loop_depth += 1
    bound = bind_block(b, body)
    b.frame.loop_depth -= 1
    return bound


def _bind_while(b: Binder, node: ast.While) -> hir.Statement:
    written = node.condition
    if node.pattern is None:
        return hir.While(node.span, expressions.check(b, written, BOOL), _bind_loop_body(b, node.body))
    subject = expressions.bind_value(b, written)
    b.frame.loop_depth += 1
    arm = branches.bind_arm(b, subject.type, node.pattern, None, node.body, VOID)
    b.frame.loop_depth -= 1
    leave = hir.BlockExpression(VOID, written.span, [hir.Break(written.span)], None)
    test = hir.Evaluate(written.span, branches.test_pattern(node.span, subject, arm, leave))
    return hir.While(node.span, None, hir.Block(node.body.span, [test]))


def _bind_for(b: Binder, node: ast.For) -> hir.Statement:
    collection = expressions.bind_value(b, node.collection)
    walk: Walk | None = None
    if b.world.host.is_open:
        from mewc.hir.dotnet.loops import plan

        walk = plan(b, collection)
        if walk is not None:
            walk.current = _taken_apart(b, walk.current, node.pattern)
    element = _element_type(b, collection) if walk is None else walk.current.type
    if element is ERROR:
        collection = hir.Invalid(collection.span, [collection])
    else:
        assignments.mark_changed_in_place(collection)
    variable = Variable(node.name, node.name_span, element, False)
    variable.scope = node.body.span
    b.bound_without_let.add(variable)
    mark = b.enter()
    pattern = None if node.pattern is None else patterns.bind_pattern(b, node.pattern, element, node.body.span)
    if pattern is None:
        b.declare(variable)
    body = _bind_loop_body(b, node.body)
    if pattern is not None:
        body.statements.insert(0, hir.LetPattern(pattern.span, pattern, hir.Read(pattern.span, variable), None))
    b.leave(mark)
    return hir.For(node.span, variable, collection, body) if walk is None else walk.loop(b, node.span, variable, body)


def _element_type(b: Binder, collection: hir.Expression) -> Type:
    type = collection.type
    if isinstance(type, ArrayType):
        return type.element
    if isinstance(type, NamedType) and known.RANGE.matches(type):
        return I32
    if type.has_error:
        return ERROR
    views = bounds.implementations(b.world, type, b.world.known_type(known.ENUMERABLE))
    if len(views) == 1:
        return views[0].arguments[0]
    if views:
        title = f"`{type}` can be walked as {listed([str(view) for view in views], 'or')}"
        b.error(codes.NOT_ENUMERABLE, collection.span, title, f"Say which: `as {views[0]}`.")
    elif not bounds.has_failed_bound(b.world, type):
        hint = "`for` walks an array, a range, or a type that implements `Enumerable<T>`."
        if type is STRING or type is I32:
            hint = "Walk its characters: `.chars()`." if type is STRING else "To count, write a range: `0..n`."
        b.error(codes.NOT_ENUMERABLE, collection.span, f"`for` cannot walk `{type}`", hint)
    return ERROR
