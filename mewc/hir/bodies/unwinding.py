"""`defer` and `try`."""

from __future__ import annotations

import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.bodies.statements as statements
import mewc.hir.declarations.lookup as lookup
import mewc.hir.declarations.members as members
import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.hir.declarations.host_types import can_be_stored
from mewc.symbols import known
from mewc.symbols.host import is_host
from mewc.symbols.model import PropertySymbol
from mewc.symbols.types import NEVER, UNIT, VOID, NamedType, Type
from mewc.syntax.nodes import Block
from mewc.syntax.nodes import Expression as Syntax
from mewc.syntax.statements import Defer


def bind_defer(b: Binder, node: Defer) -> hir.Statement:
    _refuse_if_call(b, "defer", node.span, node.body.start)
    frame = b.frame
    loop_depth, was_deferring = frame.loop_depth, frame.is_deferring
    frame.loop_depth = 0
    frame.is_deferring = True
    body = node.body
    if isinstance(body, Block):
        bound = statements.bind_block(b, body)
    else:
        bound = statements.bind_statements(b, body.span, [body], False)
    frame.loop_depth = loop_depth
    frame.is_deferring = was_deferring
    return hir.Defer(node.span, bound)


def refuse_leaving(b: Binder, span: int, word: str) -> hir.Expression:
    hint = "Deferred code runs while its block is being left already, so it has to come to its end."
    return b.invalid(codes.LEAVES_DEFERRED_CODE, span, f"`{word}` cannot leave a `defer`", hint)


def is_try(b: Binder, node: ast.Call) -> bool:
    """`try(a / b)` reads as a call, and is one wherever something is called `try`."""
    callee = node.callee
    if not isinstance(callee, ast.Name) or callee.type_arguments or len(node.arguments) != 1:
        return False
    return not is_declared(b, "try", callee.span)


def is_declared(b: Binder, word: str, span: int) -> bool:
    owner = b.scope.owner
    if word in b.locals or (owner is not None and members.find(b.world, b.scope, owner, word)):
        return True
    return lookup.find(b.world, b.scope, word, span, lookup.FUNCTIONS) is not None


def bind_keyword(b: Binder, node: ast.Try, expected: Type | None) -> hir.Expression:
    _refuse_if_call(b, "try", node.span, node.operand.start)
    return bind_try(b, node.span, node.operand, expected)


def _refuse_if_call(b: Binder, word: str, span: int, operand_start: int) -> None:
    if b.scope.file.tree.file.text[operand_start] == "(" and is_declared(b, word, span):
        hint = "To call it, remove the space before `(`. To use the keyword, give the function another name."
        b.error(codes.AMBIGUOUS_CALL, span, f"This could be the keyword `{word}`, or a call of that function", hint)


def bind_try(b: Binder, span: int, written: Syntax, expected: Type | None) -> hir.Expression:
    wanted = expected.arguments[0] if isinstance(expected, NamedType) and known.RESULT.matches(expected) else None
    operand = expressions.bind(b, written, wanted)
    natural = conversions.natural_type(operand)
    if natural is VOID or (natural is NEVER and wanted is None):
        operand = conversions.discard(b, operand)
        type: Type = UNIT
    else:
        operand = expressions.require_value(b, operand) if wanted is None else conversions.coerce(b, operand, wanted)
        type = wanted or operand.type
    exception = b.world.host.type_named("System.Exception") if b.world.is_dotnet else None
    if exception is None:
        hint = "Only .NET can catch a failure. Return a `Result` instead, or build with `--target dotnet`."
        b.error(codes.TRY_NEEDS_DOTNET, span, "`try` works only on .NET", hint)
    if exception is None or operand.type.has_error or not can_be_stored(b.world, type, span, "the result of `try`"):
        return hir.Invalid(span, [operand])
    return hir.Try(b.known_type(known.RESULT, (type, exception.own_type())), span, operand)


def message_of(b: Binder, type: Type) -> list[members.Member]:
    """The getter that stands for an exception's `into`. Empty for any other type."""
    exception = b.world.host.type_named("System.Exception") if is_host(type) else None
    if exception is None or not conversions.views(b, type, exception):
        return []
    message = members.find(b.world, b.scope, exception.own_type(), "Message")[0].symbol
    assert isinstance(message, PropertySymbol) and message.getter is not None
    return [members.Member(message.getter, [], ())]
