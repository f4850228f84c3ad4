"""`match` and `if` as values, and the one type that their branches come to."""

from __future__ import annotations

import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.bodies.literals as literals
import mewc.hir.bodies.patterns as patterns
import mewc.hir.bodies.pending as pending
import mewc.hir.bodies.statements as statements
import mewc.hir.bodies.tuples as tuples
import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
from mewc.diagnostics.source import join_spans
from mewc.hir.bodies.state import Binder
from mewc.symbols.types import BOOL, ERROR, NEVER, VOID, Primitive, Type
from mewc.syntax.nodes import Block, Pattern
from mewc.syntax.nodes import Expression as Syntax


def bind_if(b: Binder, node: ast.IfExpression, expected: Type | None) -> hir.Expression:
    if node.pattern is None:
        condition = expressions.check(b, node.condition, BOOL)
        then = expressions.bind(b, node.then, expected)
        otherwise = expressions.bind(b, node.otherwise, _next_hint(expected, then))
        return _either(b, hir.Conditional(ERROR, node.span, condition, then, otherwise), then, otherwise)
    subject = expressions.bind_value(b, node.condition)
    arm = bind_arm(b, subject.type, node.pattern, None, node.then, expected)
    otherwise = expressions.bind(b, node.otherwise, _next_hint(expected, arm.body))
    return _either(b, test_pattern(node.span, subject, arm, otherwise), arm.body, otherwise)


def _either(b: Binder, node: hir.Expression, then: hir.Expression, otherwise: hir.Expression) -> hir.Expression:
    """Unlike a `match`, an `if` takes its second branch's type where only that holds both."""
    choice = _choice(node, [then, otherwise])
    first, second = choice.natural, conversions.natural_type(otherwise)
    if first is not None and second is not None and first is not second and not conversions.is_literal(otherwise):
        if not conversions.converts(b, second, first) and conversions.converts(b, first, second):
            choice.natural = second
    return choice


def test_pattern(span: int, subject: hir.Expression, arm: hir.Arm, otherwise: hir.Expression) -> hir.Match:
    """The `match` that an `if let` or `while let` stands for."""
    return hir.Match(VOID, span, subject, [arm, hir.Arm(hir.AnyPattern(otherwise.span, None), None, otherwise)], False)


def _next_hint(expected: Type | None, earlier: hir.Expression) -> Type | None:
    if expected is not None or earlier.type is NEVER or conversions.is_literal(earlier):
        return expected
    return conversions.natural_type(earlier)


def bind_match(
    b: Binder, span: int, written: Syntax, arms: list[ast.MatchArm], is_damaged: bool, expected: Type | None
) -> hir.Expression:
    subject = expressions.bind_value(b, written)
    bound: list[hir.Arm] = []
    for arm in arms:
        bound.append(bind_arm(b, subject.type, arm.pattern, arm.guard, arm.body, expected))
        expected = _next_hint(expected, bound[-1].body)
    if is_damaged or subject.type.has_error:
        b.frame.is_incomplete = b.frame.is_incomplete or is_damaged
        bound.append(hir.Arm(hir.InvalidPattern(span), None, hir.Invalid(span, [])))
    return _choice(hir.Match(ERROR, span, subject, bound, True), [arm.body for arm in bound])


def bind_arm(
    b: Binder, subject: Type, pattern: Pattern, guard: Syntax | None, body: Syntax | Block, expected: Type | None
) -> hir.Arm:
    mark = b.enter()
    bound = patterns.bind_pattern(
        b, pattern, subject, join_spans(body.span if guard is None else guard.span, body.span)
    )
    condition = None if guard is None else expressions.check(b, guard, BOOL)
    if isinstance(body, Block):
        value: hir.Expression = hir.BlockExpression(VOID, body.span, statements.bind_block(b, body).statements, None)
    else:
        value = expressions.bind(b, body, None if expected is VOID else expected)
    b.leave(mark)
    return hir.Arm(bound, condition, value)


def bind_block_value(b: Binder, node: ast.BlockExpression, expected: Type | None) -> hir.Expression:
    lacked_locals = b.may_lack_locals
    mark = b.enter()
    bound = statements.bind_in_scope(b, node.span, node.block.statements, node.block.is_damaged)
    value = None if node.value is None else expressions.bind(b, node.value, expected)
    b.leave(mark)
    b.may_lack_locals = lacked_locals
    block = hir.BlockExpression(NEVER, node.span, bound, value)
    return block if value is None else _choice(block, [value])


def _choice(node: hir.Expression, values: list[hir.Expression]) -> pending.Choice:
    natural = common_type(values)
    is_literal = natural is not NEVER
    for value in values:
        is_literal = is_literal and (value.type is NEVER or conversions.is_literal(value))
    return pending.Choice(node, values, natural, is_literal)


def common_type(values: list[hir.Expression]) -> Type | None:
    """That of the first value that has one. Literals before it keep their default only where that suits better."""
    widest: Type | None = None
    comes_back = False
    for index in range(len(values)):
        value = values[index]
        type = conversions.natural_type(value)
        if type is NEVER:
            continue
        comes_back = True
        if type is None:
            continue
        if conversions.is_literal(value):
            if widest is None or literals.breadth(type) > literals.breadth(widest):
                widest = type
            continue
        if tuples.is_loose(value):
            for later in values[index + 1 :]:
                other_type = conversions.natural_type(later)
                if other_type is not None and not tuples.is_loose(later) and tuples.literals_fit(value, other_type):
                    return other_type
        if widest is not None and not type.has_error:
            for other in values:
                if not _goes_with(other, type):
                    return widest if _all_go_with(values, widest) or not _all_go_with(values[:index], type) else type
        return type
    return widest if comes_back else NEVER


def _all_go_with(values: list[hir.Expression], type: Type) -> bool:
    return all([_goes_with(value, type) for value in values])


def _goes_with(value: hir.Expression, type: Type) -> bool:
    if conversions.is_literal(value):
        return conversions.literal_fits(value, type)
    own = conversions.natural_type(value)
    if own is None or own is type or own is NEVER:
        return True
    return isinstance(own, Primitive) and isinstance(type, Primitive) and conversions.widens(own, type)


def resolve(b: Binder, choice: pending.Choice, target: Type | None) -> hir.Expression:
    """A VOID target throws the branches' values away."""
    values = choice.values
    type = target or choice.natural
    if type is None:
        first = next(index for index in range(len(values)) if conversions.natural_type(values[index]) is not NEVER)
        values[first] = expressions.require_value(b, values[first])
        type = values[first].type
    refused: Type | None = None
    for index in range(len(values)):
        value = values[index]
        if type is VOID or type is NEVER:
            value = conversions.discard(b, value) if type is VOID else conversions.with_default_type(b, value)
            if value.type is not VOID and value.type is not NEVER:
                value = hir.BlockExpression(VOID, value.span, [hir.Evaluate(value.span, value)], None)
            values[index] = value
        elif value.type is not type:
            # Branches that are all wrong in one way are one mistake.
            own = conversions.natural_type(value)
            values[index] = conversions.coerce(b, value, ERROR if own is not None and own is refused else type)
            if own is not None and values[index].type is ERROR and not conversions.converts(b, own, type):
                refused = None if conversions.is_literal(value) and literals.is_numeric(type) else own
    node = choice.node
    node.type = type
    if isinstance(node, hir.Conditional):
        node.then = values[0]
        node.otherwise = values[1]
    elif isinstance(node, hir.BlockExpression):
        node.value = values[0]
    else:
        assert isinstance(node, hir.Match)
        for index in range(len(values)):
            node.arms[index].body = values[index]
    return node
