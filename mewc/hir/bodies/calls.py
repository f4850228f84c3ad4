"""Calls of functions, methods and function values."""

from __future__ import annotations

from typing import TYPE_CHECKING

import mewc.hir.bodies.access as access
import mewc.hir.bodies.arguments as arguments
import mewc.hir.bodies.cases as cases
import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.bodies.generic_operators as generic_operators
import mewc.hir.bodies.inference as inference
import mewc.hir.bodies.limits as limits
import mewc.hir.bodies.names as names
import mewc.hir.bodies.overloads as overloads
import mewc.hir.bodies.parallel as parallel
import mewc.hir.bodies.pending as pending
import mewc.hir.bodies.propagation as propagation
import mewc.hir.bodies.unwinding as unwinding
import mewc.hir.declarations.bounds as bounds
import mewc.hir.declarations.lookup as lookup
import mewc.hir.declarations.type_names as type_names
import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
from mewc.diagnostics.phrases import counted
from mewc.hir.bodies import codes
from mewc.hir.bodies.solver import Solver
from mewc.hir.bodies.state import Binder
from mewc.hir.bodies.uses import CALL
from mewc.hir.bodies.wording import signature, type_name
from mewc.symbols import known
from mewc.symbols.host import is_delegate
from mewc.symbols.model import FunctionKind, FunctionSymbol, LibraryKind
from mewc.symbols.types import NEVER, VOID, FunctionType, Type

if TYPE_CHECKING:
    from mewc.hir.declarations.members import Member


def bind_call(b: Binder, node: ast.Call, expected: Type | None) -> hir.Expression:
    written = node.callee
    if isinstance(written, ast.Name):
        if written.name == "try" and unwinding.is_try(b, node):
            return unwinding.bind_try(b, node.span, node.arguments[0], expected)
        callee = names.bind_name(b, written, CALL)
    elif isinstance(written, ast.MemberAccess):
        callee = access.bind_member(b, written, CALL)
    elif isinstance(written, ast.CaseName):
        return cases.bind_bare(b, written, node, expected)
    elif isinstance(written, ast.StaticAccess):
        callee = access.bind_static(b, written, CALL, node, expected)
        if callee.span == node.span:
            return callee  # A case, with its payload.
    else:
        callee = conversions.with_default_type(b, expressions.bind(b, written, None))
    if is_delegate(callee.type):
        from mewc.hir.dotnet.members import invoker

        callee = invoker(b, callee)
    if not isinstance(callee, pending.Group):
        return _invoke(b, node, callee)
    if _is_malformed(node):
        b.world.record(callee.name_span, callee.members[0].symbol)
        return arguments.abandon(b, node, [callee])
    if b.world.host.is_open and any([each.symbol.library.kind is LibraryKind.HOST for each in callee.members]):
        from mewc.hir.dotnet.calls import bind_call as bind_dotnet_call

        return bind_dotnet_call(b, node, callee, expected)
    if len(callee.members) > 1:
        return overloads.resolve(b, node, callee, expected)
    return call_member(b, node, callee, callee.members[0], expected)


def _is_malformed(node: ast.Call) -> bool:
    """The parser has reported these."""
    is_named = False
    for argument in node.arguments:
        if isinstance(argument, ast.NamedArgument):
            is_named = True
        elif is_named:
            return True
    return node.is_damaged


def function_of(member: Member) -> FunctionSymbol:
    function = member.symbol
    assert isinstance(function, FunctionSymbol)
    return function


def call_member(
    b: Binder, node: ast.Call, group: pending.Group, member: Member, expected: Type | None
) -> hir.Expression:
    """A call with one candidate, whose parameters can therefore guide the binding of the arguments."""
    function = function_of(member)
    written = node.arguments
    parameters = function.parameters
    is_plain = len(written) == len(parameters) and not (
        written and (parameters[-1].is_gathering or isinstance(written[-1], ast.NamedArgument))
    )
    if is_plain and not function.type_parameters and not group.type_arguments and not group.infers_owner:
        values: list[hir.Expression] = []
        for index in range(len(written)):
            parameter = parameters[index]
            type = member.specialize(parameter.type)
            values.append(arguments.hand_over(b, arguments.bind(b, written[index], type), parameter, type))
        b.world.record(group.name_span, function)
        return make_call(b, node.span, function, member.type_arguments, group.receiver, values)
    slots = arguments.pair(function, written)
    if slots is None or not takes_type_arguments(group, function):
        b.world.record(group.name_span, function)
        if slots is not None:
            report_type_arguments(b, group, function)
        elif not b.world.is_damaged(function):
            arguments.report_unpaired(b, node, function, group.name_span)
        return arguments.abandon(b, node, [group])
    solver = inference.for_call(b, group, member, expected)
    if node is b.propagated:
        propagation.suggest_error_type(b, solver, function.result)
    values = []
    for index in range(len(written)):
        parameter = parameters[slots[index]]
        pattern = arguments.wanted_type(parameter)
        value = arguments.bind(b, written[index], solver.hint(pattern))
        values.append(value)
        if index == len(written) - 1 and arguments.passes_through(function, slots, values):
            pattern = parameter.type
        inference.observe(b, solver, value, pattern)
    return finish(b, node, group, function, solver, slots, values)


def takes_type_arguments(group: pending.Group, function: FunctionSymbol) -> bool:
    return not group.type_arguments or len(group.type_arguments) == type_names.written_count(function.type_parameters)


def report_type_arguments(b: Binder, group: pending.Group, function: FunctionSymbol) -> None:
    count, given = type_names.written_count(function.type_parameters), len(group.type_arguments)
    error = type_names.report_count(b.world, function.name, count, given, group.name_span, signature(function))
    b.note(error, function, "declared here")


def finish(
    b: Binder,
    node: ast.Call,
    group: pending.Group,
    function: FunctionSymbol,
    solver: Solver,
    slots: list[int],
    values: list[hir.Expression],
) -> hir.Expression:
    b.world.record(group.name_span, function)
    for index in range(len(slots)):
        argument = node.arguments[index]
        if isinstance(argument, ast.NamedArgument):
            b.world.record(argument.name_span, function.parameters[slots[index]])
    type_arguments = inference.conclude(b, solver, group.name_span, written_name(group, function))
    if type_arguments is None:
        return arguments.give_up(b, node.span, [group, *values])
    arranged = arguments.arrange(b, node.span, function, type_arguments, slots, values)
    return make_call(b, node.span, function, type_arguments, group.receiver, arranged)


def written_name(group: pending.Group, function: FunctionSymbol) -> str:
    """The callee with `{}` where its type arguments would be written."""
    if group.infers_owner and not function.type_parameters:
        return function.full_name().replace("::", "{}::")
    return function.name + "{}"


def make_call(
    b: Binder,
    span: int,
    function: FunctionSymbol,
    type_arguments: tuple[Type, ...],
    receiver: hir.Expression | None,
    values: list[hir.Expression],
) -> hir.Expression:
    kind = function.kind
    if kind is FunctionKind.REQUIRED and receiver is not None:
        if _is_built_in_display(function, receiver.type):
            return hir.Concat(span, [receiver])
        if known.COMPARE.matches(function):
            return generic_operators.compare(b, span, receiver, values[0])
    if kind is FunctionKind.HOST and not b.world.is_dotnet and b.function.library.kind is not LibraryKind.STD:
        lookup.report_needs_dotnet(b.world, span, f"`{function.name}`")
    if b.captured_writes:
        parallel.check_call(b, function, values)
    if kind is FunctionKind.FOREIGN and function.foreign and values and function.parameters[-1].is_gathering:
        from mewc.hir.bodies.variadics import spread

        function = spread(b, function, values)
    result = function.result
    if function.is_noreturn and result is VOID:
        result = NEVER
    elif result.is_open:
        result = result.substitute(function.generics, type_arguments)
    receiver = access.receiver_for(b, receiver, function)
    return limits.checked(b, hir.Call(result, span, function, type_arguments, receiver, values))


def _is_built_in_display(function: FunctionSymbol, receiver: Type) -> bool:
    owner = function.owner
    return owner is not None and bounds.is_display(owner) and receiver is not owner


def _invoke(b: Binder, node: ast.Call, callee: hir.Expression) -> hir.Expression:
    type = callee.type
    written = node.arguments
    if not isinstance(type, FunctionType):
        if not type.has_error:
            _report_not_callable(b, callee)
    elif _is_malformed(node):
        pass
    elif written and isinstance(written[-1], ast.NamedArgument):
        first = [each for each in written if isinstance(each, ast.NamedArgument)][0]
        title = "The parameters of a function value have no names"
        b.error(codes.UNKNOWN_PARAMETER, first.name_span, title, "Pass the arguments in order.")
    elif len(written) != len(type.parameters):
        title = f"This function takes {counted(len(type.parameters), 'argument')}, but got {len(written)}"
        b.error(codes.ARGUMENT_COUNT, node.span, title, f"It is `{type}`.")
    else:
        values = [expressions.check(b, written[index], type.parameters[index]) for index in range(len(written))]
        return hir.Invoke(type.result, node.span, callee, values)
    return arguments.abandon(b, node, [callee])


def _report_not_callable(b: Binder, callee: hir.Expression) -> None:
    title = f"A value of `{type_name(callee.type)}` cannot be called"
    error = b.error(codes.NOT_CALLABLE, callee.span, title)
    if isinstance(callee, hir.Read):
        b.note(error, callee.variable, f"`{callee.variable.name}` is this variable")
    elif isinstance(callee, hir.Field):
        error.hint = f"`{callee.field.name}` is a field. Remove the parentheses."
    elif isinstance(callee, hir.Call) and callee.function.accessor_of is not None:
        error.hint = f"`{callee.function.accessor_of.name}` is a property. Remove the parentheses."
