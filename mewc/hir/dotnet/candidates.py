"""Whether one overload applies to a call's arguments, in C#'s sense."""

from __future__ import annotations

from typing import final

import mewc.hir.declarations.bounds as bounds
import mewc.hir.dotnet.conversions as conversions
import mewc.hir.dotnet.sequences as sequences
import mewc.hir.nodes as hir
import mewc.interop.relations as relations
from mewc.hir.bodies.pending import PENDING
from mewc.hir.bodies.state import Binder
from mewc.hir.declarations.members import Member
from mewc.hir.dotnet.building import nullable_of
from mewc.hir.dotnet.inference import Inference
from mewc.symbols.host import Passing, is_stack_only, passing_of
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.types import ERROR, ArrayType, NamedType, Type, substitute_all


@final
class Arguments:
    """A name is empty for a positional argument. For an extension method, the receiver comes first."""

    def __init__(
        self, span: int, values: list[hir.Expression], names: list[str] | None = None, has_receiver: bool = False
    ) -> None:
        self.span = span
        self.values = values
        self.names = [""] * len(values) if names is None else names
        self.type_arguments: list[Type] = []
        self.infers_owner = False
        self.has_receiver = has_receiver
        self.is_initialized = False  # Members are set after this constructor, so `required` is checked there.
        self.expected: Type | None = None


@final
class Candidate:
    """`is_expanded` says that its `params` parameter gathers arguments, and is not given whole."""

    def __init__(self, member: Member, function: FunctionSymbol, slots: list[int], is_expanded: bool) -> None:
        self.member = member
        self.function = function
        self.slots = slots
        self.is_expanded = is_expanded
        self.declared: list[Type] = []  # What each argument has to be, as declared.
        self.types: list[Type] = []  # The same, with the type arguments.
        self.type_arguments: tuple[Type, ...] | None = None
        self.unmet = ""  # The constraint that its type arguments break.
        self.is_out_of_reach = False  # It is static and the call is not, or the other way round.

    def parameter_type(self, slot: int) -> Type:
        return self.function.parameters[slot].type.substitute(self.function.generics, self.type_arguments or ())

    def result(self) -> Type:
        return self.function.result.substitute(self.function.generics, self.type_arguments or ())


def forms(b: Binder, member: Member, names: list[str], written_types: int) -> list[Candidate]:
    """The ways in which the arguments can be paired with the parameters: the normal one, then the expanded one."""
    function = member.symbol
    found: list[Candidate] = []
    if not isinstance(function, FunctionSymbol) or written_types not in (0, len(function.type_parameters)):
        return found
    parameters = function.parameters
    for is_expanded in [False, True] if parameters and parameters[-1].is_gathering else [False]:
        slots = _pair(function, names, is_expanded)
        if slots is not None:
            candidate = Candidate(member, function, slots, is_expanded)
            candidate.declared = [parameters[slot].type for slot in slots]
            for index in range(len(slots)):
                if is_expanded and slots[index] == len(parameters) - 1:
                    candidate.declared[index] = gathered_type(b, parameters[-1].type)
            found.append(candidate)
    return found


def gathered_type(b: Binder, collection: Type) -> Type:
    return conversions.element_of(collection) or sequences.element_of(b, collection) or ERROR


def _pair(function: FunctionSymbol, names: list[str], is_expanded: bool) -> list[int] | None:
    parameters = function.parameters
    last = len(parameters) - 1
    slots: list[int] = []
    for position, name in enumerate(names):
        if name:
            matching = [index for index, parameter in enumerate(parameters) if parameter.name == name]
            if not matching or matching[0] in slots:
                return None
            slots.append(matching[0])
        elif position > last and not is_expanded:
            return None
        else:
            slots.append(min(position, last))
    for index, parameter in enumerate(parameters):
        if index not in slots and not parameter.has_default and not (is_expanded and index == last):
            return None
    return slots


def applies(b: Binder, candidate: Candidate, arguments: Arguments, is_lenient: bool) -> bool:
    return takes(b, candidate, arguments, is_lenient) and not candidate.unmet


def takes(b: Binder, candidate: Candidate, arguments: Arguments, is_lenient: bool) -> bool:
    """Whether it would apply if it had no constraints."""
    function = candidate.function
    type_arguments = candidate.type_arguments = _infer(b, candidate, arguments, is_lenient)
    if type_arguments is None:
        return False
    candidate.types = list(substitute_all(tuple(candidate.declared), function.generics, type_arguments))
    if function.type_parameters or arguments.infers_owner:
        candidate.unmet = _unmet(b, function, type_arguments)
        if candidate.unmet and any([is_stack_only(argument) for argument in type_arguments]):
            if any([_is_ill_formed(b, candidate.parameter_type(slot)) for slot in range(len(function.parameters))]):
                return False
    for lambdas_turn in (False, True):  # A body is bound only for an overload that the other arguments suit.
        for index, value in enumerate(arguments.values):
            if (value.type is PENDING) == lambdas_turn and not _fits(b, candidate, arguments, index, is_lenient):
                return False
    return True


def _is_ill_formed(b: Binder, type: Type) -> bool:
    if isinstance(type, NamedType):
        is_unmet = relations.unmet(b.world.host, type.symbol.type_parameters, type.arguments) != ""
        return is_unmet or any([_is_ill_formed(b, argument) for argument in type.arguments])
    return isinstance(type, ArrayType) and (is_stack_only(type.element) or _is_ill_formed(b, type.element))


def _infer(b: Binder, candidate: Candidate, arguments: Arguments, is_lenient: bool) -> tuple[Type, ...] | None:
    function = candidate.function
    written = candidate.member.type_arguments + tuple(arguments.type_arguments)
    if len(written) == len(function.generics) and not arguments.infers_owner:
        return written
    inference = Inference(b, function.generics, written, is_lenient)
    for index in range(len(candidate.member.type_arguments) if arguments.infers_owner else 0):
        inference.fixed[index] = None
    for value, pattern in zip(arguments.values, candidate.declared, strict=True):
        inference.observe(value, pattern)
    if is_lenient and arguments.expected is not None:
        inference.expect(function.result, arguments.expected)
    return inference.solve()


def _unmet(b: Binder, function: FunctionSymbol, type_arguments: tuple[Type, ...]) -> str:
    for parameter, argument in zip(function.generics, type_arguments, strict=True):
        for bound in parameter.bounds:  # A method that an `impl` has added.
            wanted = bound.substitute(function.generics, type_arguments)
            if isinstance(wanted, NamedType) and not bounds.meets(b.world, argument, wanted):
                return f"`{argument}` does not implement `{wanted}`, as `{parameter}` requires"
    return relations.unmet(b.world.host, function.generics, type_arguments)


def _fits(b: Binder, candidate: Candidate, arguments: Arguments, index: int, is_lenient: bool) -> bool:
    value, type = arguments.values[index], candidate.types[index]
    passing = passing_of(candidate.function, candidate.slots[index])
    if isinstance(value, hir.Address):
        is_written_right = passing in (Passing.REF, Passing.IN) if value.is_read else passing is Passing.OUT
        return is_written_right and value.type is type
    if index == 0 and arguments.has_receiver:
        given = conversions.counterpart(b, value.type)
        if value.type is type or given is type:
            return True
        boxed = (nullable_of(given) if type.is_nullable else None) or given
        return passing is Passing.VALUE and any(
            [conversions.is_inherited(b, each, type) for each in (boxed, value.type)]
        )
    if passing is Passing.OUT or passing is Passing.REF:
        return False
    return value.type is type or conversions.accepts(b, value, type, is_lenient)
