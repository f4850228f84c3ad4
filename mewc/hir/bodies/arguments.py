"""Pairs a call's arguments with a function's parameters: by position, by name, by default and by gathering."""

from __future__ import annotations

from typing import Final

import mewc.hir.bodies.assignments as assignments
import mewc.hir.bodies.constants as constants
import mewc.hir.bodies.conversions as conversions
import mewc.hir.bodies.expressions as expressions
import mewc.hir.bodies.pending as pending
import mewc.hir.declarations.lookup as lookup
import mewc.hir.nodes as hir
import mewc.syntax.expressions as ast
from mewc.diagnostics.phrases import counted, listed
from mewc.hir.bodies import codes
from mewc.hir.bodies.state import Binder
from mewc.hir.bodies.wording import signature
from mewc.symbols.host import Passing
from mewc.symbols.model import FunctionSymbol, Variable
from mewc.symbols.types import ERROR, ArrayType, Type, TypeParameter
from mewc.syntax.nodes import Expression as Syntax

_NOWHERE: Final = -1


def _slot(parameters: list[Variable], position: int, argument: Syntax) -> int:
    if isinstance(argument, ast.NamedArgument):
        for index in range(len(parameters)):
            if parameters[index].name == argument.name and not parameters[index].is_gathering:
                return index
        return _NOWHERE
    if position < len(parameters):
        return position
    return len(parameters) - 1 if parameters and parameters[-1].is_gathering else _NOWHERE


def pair(function: FunctionSymbol, written: list[Syntax]) -> list[int] | None:
    """The index of each argument's parameter, or None if the arguments do not suit the function's shape."""
    parameters = function.parameters
    slots: list[int] = []
    is_given = [False] * len(parameters)
    for position in range(len(written)):
        slot = _slot(parameters, position, written[position])
        if slot == _NOWHERE or (is_given[slot] and not parameters[slot].is_gathering):
            return None
        is_given[slot] = True
        slots.append(slot)
    for index in range(len(parameters)):
        if not is_given[index] and not parameters[index].has_default and not parameters[index].is_gathering:
            return None
    return slots


def report_unpaired(b: Binder, node: ast.Call, function: FunctionSymbol, name_span: int) -> None:
    parameters = function.parameters
    given: dict[int, Syntax] = {}
    hint = f"It is `{signature(function)}`."
    for position, argument in enumerate(node.arguments):
        slot = _slot(parameters, position, argument)
        if isinstance(argument, ast.NamedArgument) and slot in given:
            error = b.error(codes.REPEATED_ARGUMENT, argument.name_span, f"`{argument.name}` is given twice")
            error.note(given[slot].span, "first given here")
            return
        if slot == _NOWHERE:
            if isinstance(argument, ast.NamedArgument):
                known = [parameter.name for parameter in parameters]
                title = f"`{function.name}` has no parameter `{argument.name}`"
                if argument.name in known:
                    title = f"`{argument.name}` gathers the remaining arguments, so it cannot be named"
                hint = lookup.suggest(argument.name, known) or hint
                error = b.error(codes.UNKNOWN_PARAMETER, argument.name_span, title, hint)
            else:
                most = "at most " if parameters and parameters[-1].has_default else ""
                title = f"`{function.name}` takes {most}{counted(len(parameters), 'argument')}"
                error = b.error(codes.ARGUMENT_COUNT, argument.span, f"{title}, but got {len(node.arguments)}", hint)
            b.note(error, function, "declared here")
            return
        given[slot] = argument
    missing = [
        parameter.name
        for index, parameter in enumerate(parameters)
        if index not in given and not parameter.has_default and not parameter.is_gathering
    ]
    error = b.error(codes.ARGUMENT_COUNT, name_span, f"This call of `{function.name}` lacks {listed(missing)}", hint)
    b.note(error, function, "declared here")


def bind(b: Binder, argument: Syntax, hint: Type | None) -> hir.Expression:
    """An argument that has not been given its parameter's type yet."""
    if isinstance(argument, ast.NamedArgument):
        argument = argument.value
    if not isinstance(argument, ast.OutArgument):
        return expressions.bind(b, argument, hint)
    target = expressions.bind(b, argument.value, None)
    word = "ref" if argument.is_ref else "out"
    if isinstance(target, hir.Read) and isinstance(argument.value, ast.Name):
        assignments.check_mutable(b, target.variable, target.span, f" `{word}` writes to it.")
        return hir.Address(argument.span, target, argument.is_ref)
    if isinstance(target, (hir.Field, hir.Element, hir.Dereference)):
        assignments.check_writable(b, target, target.span)
        return hir.Address(argument.span, target, argument.is_ref)
    if not target.type.has_error:
        title = f"`{word}` takes a variable, a field or an element"
        b.error(codes.BAD_OUT, target.span, title, "Pass a `mut` variable, and copy from it after.")
    return conversions.abandon(b, argument.span, [target])


def abandon(b: Binder, node: ast.Call, parts: list[hir.Expression]) -> hir.Expression:
    """A call that failed before its arguments were bound. They may hold mistakes of their own."""
    return give_up(b, node.span, parts + [bind(b, argument, ERROR) for argument in node.arguments])


def give_up(b: Binder, span: int, parts: list[hir.Expression]) -> hir.Expression:
    return conversions.abandon(b, span, [part for part in parts if not isinstance(part, hir.Address)])


def hand_over(b: Binder, value: hir.Expression, parameter: Variable, type: Type) -> hir.Expression:
    if parameter.is_by_reference or isinstance(value, hir.Address):
        return hand_over_address(b, value, parameter, Passing.OUT if parameter.is_by_reference else Passing.VALUE, type)
    return value if value.type is type else conversions.coerce_for(b, value, type, parameter)


def hand_over_address(
    b: Binder, value: hir.Expression, parameter: Variable, passing: Passing, type: Type
) -> hir.Expression:
    """Where the parameter is passed by reference, or the argument says so."""
    word = "" if not isinstance(value, hir.Address) else "ref" if value.is_read else "out"
    wanted = "ref" if passing is Passing.IN and word == "ref" else passing.value
    if word == wanted and value.type is type:
        return value
    if value.type.has_error or type.has_error:
        pass
    elif passing is Passing.VALUE or wanted == "in":
        b.error(codes.BAD_OUT, value.span, f"Nothing is written to `{parameter.name}`", f"Remove `{word}`.")
    elif word != wanted:
        hint = f"Pass a `mut` variable of `{type}`, with `{wanted}` before it."
        b.error(codes.BAD_OUT, value.span, f"`{parameter.name}` is {_with_article(wanted)} parameter", hint)
    else:
        hint = f"{_with_article(wanted).capitalize()} variable must have exactly the parameter's type."
        b.error(codes.NO_CONVERSION, value.span, f"Expected `{type}`, found `{value.type}`", hint)
    return give_up(b, value.span, [value])


def _with_article(word: str) -> str:
    return "an `out`" if word == "out" else "a `ref`"


def wanted_type(parameter: Variable) -> Type:
    """What one argument for this parameter should be."""
    type = parameter.type
    return type.element if parameter.is_gathering and isinstance(type, ArrayType) else type


def passes_through(function: FunctionSymbol, slots: list[int], values: list[hir.Expression]) -> bool:
    """Whether the last argument is the whole array for a gathering parameter."""
    if not slots or slots[-1] != len(function.parameters) - 1 or (len(slots) > 1 and slots[-2] == slots[-1]):
        return False
    parameter = function.parameters[-1]
    element = wanted_type(parameter)
    given = conversions.natural_type(values[-1])
    if not parameter.is_gathering or isinstance(element, TypeParameter) or given is None:
        return False
    return _rank(given) > _rank(element) if element.is_open else given is parameter.type


def _rank(type: Type) -> int:
    return 1 + _rank(type.element) if isinstance(type, ArrayType) else 0


def patterns(function: FunctionSymbol, slots: list[int], values: list[hir.Expression]) -> list[Type]:
    """The declared type that each argument has to match."""
    types = [wanted_type(function.parameters[slot]) for slot in slots]
    if passes_through(function, slots, values):
        types[-1] = function.parameters[-1].type
    return types


def arrange(
    b: Binder,
    span: int,
    function: FunctionSymbol,
    type_arguments: tuple[Type, ...],
    slots: list[int],
    values: list[hir.Expression],
) -> list[hir.Expression]:
    """One finished argument for each parameter, in the parameters' order."""
    parameters = function.parameters
    declared = patterns(function, slots, values)
    is_whole = passes_through(function, slots, values)
    given: list[hir.Expression | None] = [None] * len(parameters)
    gathered: list[hir.Expression] = []
    for index in range(len(slots)):
        parameter = parameters[slots[index]]
        value = values[index]
        if parameter.is_gathering and function.foreign is not None and isinstance(value, pending.Choice):
            value = conversions.with_default_type(b, value)  # C's `...` needs the branches' type, not `any`.
        value = hand_over(b, value, parameter, declared[index].substitute(function.generics, type_arguments))
        if parameter.is_gathering and not is_whole:
            gathered.append(value)
        else:
            given[slots[index]] = value
    arranged: list[hir.Expression] = []
    for index in range(len(parameters)):
        argument = given[index]
        if argument is None:
            parameter = parameters[index]
            type = parameter.type.substitute(function.generics, type_arguments)
            if parameter.is_gathering:
                argument = hir.ArrayLiteral(type, span, gathered)
            else:
                argument = constants.default_for(b, parameter, type, span)
        arranged.append(argument)
    return arranged
