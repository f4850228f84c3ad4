"""Assignment, and the rules about what may be written."""

from __future__ import annotations

import mewc.hir.bodies.access as access
import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.bodies.indexing as indexing
import mewc.hir.bodies.literals as literals
import mewc.hir.bodies.names as names
import mewc.hir.bodies.operators as operators
import mewc.hir.bodies.pending as pending
import mewc.hir.fixes as fixes
import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
from mewc.diagnostics.source import span_file_id
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.hir.bodies.uses import TARGET
from mewc.symbols.host import uses_host
from mewc.symbols.model import LibraryKind, Variable
from mewc.symbols.operators import is_shift
from mewc.symbols.tuples import tuple_parts
from mewc.symbols.types import ERROR, NamedType, TypeParameter
from mewc.syntax.nodes import Expression as Syntax


def bind_assignment(b: Binder, node: ast.Assignment) -> hir.Expression:
    target = _bind_target(b, node.target)
    if isinstance(target, pending.Event):
        from mewc.hir.dotnet.members import bind_subscription

        return bind_subscription(b, node, target)
    type = target.type
    written = node.operator
    if written is None or type.has_error:
        value = expressions.check(b, node.value, type)
        if type.has_error:
            return hir.Invalid(node.span, [value])
        return hir.Assign(node.span, target, value, False)
    if isinstance(target, hir.PropertyTarget) and target.getter is None:
        title = f"This {'element' if target.arguments else 'property'} cannot be read"
        b.error(codes.MISSING_ACCESSOR, target.span, title, "It can only be set with `=`.")
        return hir.Invalid(node.span, [expressions.check(b, node.value, ERROR)])
    operator = operators.operation(written)
    old = hir.OldValue(type, target.span)
    right = operators.bind_right(b, operator, old, node.value, type)
    if b.world.host.is_open and uses_host(type) and not isinstance(target, hir.PropertyTarget):
        from mewc.hir.dotnet.operators import in_place

        changed = in_place(b, node.span, operator, type, right)
        if changed is not None:
            return hir.Assign(node.span, target, changed, True)
    if conversions.is_literal(right):
        fits = conversions.literal_fits(right, type)
    else:
        fits = conversions.converts(b, conversions.natural_type(right) or ERROR, type)
    value = operators.apply(b, node.span, operator, node.operator_span, old, right, type)
    if value.type is not type and literals.is_numeric(value.type) and (fits or is_shift(operator)):
        host = type.symbol.host if isinstance(type, NamedType) else None
        if host is None or host.underlying is not None:  # `TimeSpan / TimeSpan` gives a number, but no cast leads back.
            value = conversions.numeric(value, type, node.span)
    return hir.Assign(node.span, target, conversions.coerce(b, value, type), True)


def _bind_target(b: Binder, node: Syntax) -> hir.Expression:
    while isinstance(node, ast.Parenthesized):
        node = node.inner
    is_place = True
    if isinstance(node, ast.Name):
        target = names.bind_name(b, node, TARGET)
    elif isinstance(node, ast.MemberAccess):
        target = access.bind_member(b, node, TARGET)
    elif isinstance(node, ast.StaticAccess):
        target = access.bind_static(b, node, TARGET, None, None)
    elif isinstance(node, ast.Index):
        target = indexing.bind_index(b, node, TARGET)
    else:
        target = expressions.bind(b, node, None)
        is_place = False
    if isinstance(target, pending.Event):
        return target
    if is_place and isinstance(target, (hir.Read, hir.Field, hir.Element, hir.Dereference, hir.PropertyTarget)):
        check_writable(b, target, target.span)
        return target
    if not target.type.has_error:
        hint = "Only a `mut` variable, a `mut` field, a property with `set` or an element can be assigned."
        if isinstance(target, hir.Length):
            hint = "An array keeps the length that it was made with. A `List` can grow."
        elif isinstance(node, ast.Index) and not (isinstance(target, hir.Call) and target.function.host):
            hint = "A slice is a copy. Assign to its elements one by one."
        elif isinstance(target, pending.Group):
            hint = "This is a function."
        elif isinstance(target, hir.Literal) and is_place:
            hint = "This is a constant."
        b.error(codes.NOT_ASSIGNABLE, node.span, "This cannot be assigned", hint)
    return conversions.abandon(b, node.span, [target])


def check_writable(b: Binder, place: hir.Expression, span: int) -> None:
    """`span` is the whole target, of which `place` may be the struct that holds it."""
    why = "" if place.span == span else f" `{place.type}` is a struct, so writing to a field changes what holds it."
    holder: hir.Expression | None = None
    if isinstance(place, hir.Read):
        if place.variable is not b.function.receiver:
            check_mutable(b, place.variable, span, why)
        elif b.frame.parent is not None:
            hint = "Assign to it outside the lambda, or copy it to a `mut` variable first."
            b.error(codes.WRITE_TO_COPY, span, "A lambda has only a copy of a struct's `self`", hint)
        elif b.frame.is_async:
            hint = "It may outlive what holds the struct. Return the new value, or remove `[struct]`."
            b.error(codes.WRITE_TO_COPY, span, "An `async` method has only a copy of a struct's `self`", hint)
    elif isinstance(place, hir.Field):
        field = place.field
        if tuple_parts(place.receiver.type):
            hint = "Make a new tuple, or take it apart first: `let (mut a, b) = pair;`."
            b.error(codes.IMMUTABLE_FIELD, span, "The parts of a tuple cannot be assigned", hint)
            return
        if not field.is_mutable:
            hint = f"Declare it as `mut field {field.name}`.{why}"
            error = b.error(codes.IMMUTABLE_FIELD, span, f"The field `{field.name}` is not mutable", hint)
            b.note(error, field, "declared here without `mut`")
            if field.library.kind is LibraryKind.PROGRAM or field.library.kind is LibraryKind.LIBRARY:
                fixes.add_mut_to_field(error, b.world.files[span_file_id(field.span)].tree, field.name, field.span)
            return
        holder = place.receiver
    elif isinstance(place, hir.PropertyTarget):
        holder = place.receiver
    elif not isinstance(place, (hir.Element, hir.Dereference)):
        hint = f"`{place.type}` is a struct. Put it in a `mut` variable, change that, and store it back."
        b.error(codes.WRITE_TO_COPY, span, "This writes to a copy that is then thrown away", hint)
    if holder is not None and holder.type.is_struct:
        check_writable(b, holder, span)


def check_mutable(b: Binder, variable: Variable, span: int, why: str) -> None:
    if variable.is_mutable:
        if variable in b.frame.captured:
            b.captured_writes[span] = variable
        return
    name = variable.name
    if variable.is_parameter:
        title = f"The parameter `{name}` is not mutable"
        error = b.error(codes.IMMUTABLE_PARAMETER, span, title, f"Declare it as `mut {name}`.{why}")
    else:
        is_let = variable not in b.bound_without_let
        hint = f"Declare it with `let mut {name}`." if is_let else f"Write `mut {name}` where it is declared."
        error = b.error(codes.IMMUTABLE_LOCAL, span, f"The variable `{name}` is not mutable", hint + why)
    b.note(error, variable, "declared here")
    if not variable.is_parameter or b.function.accessor_of is None:  # A setter's `value` is written nowhere.
        error.fix(f"Make `{name}` mutable", fixes.before(variable.span), "mut ")


def mark_changed_in_place(receiver: hir.Expression) -> None:
    """A method runs on a struct where it is stored, so even a variable that is not `mut` may change."""
    if receiver.type.is_struct or isinstance(receiver.type, TypeParameter):
        while isinstance(receiver, hir.Field) and receiver.receiver.type.is_struct:
            receiver = receiver.receiver
        if isinstance(receiver, hir.Read):
            receiver.variable.is_changed_in_place = True
