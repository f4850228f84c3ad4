"""Lets a type replace a member that `impl Interface` supplies.

The supplied member is a static function, generic in `Self`, because any library may add one to an interface that is
already compiled. Its companion is an interface with that one method: a type that replaces the member implements the
companion, and the supplied function starts by asking whether its receiver does.
"""

from __future__ import annotations

from itertools import takewhile
from typing import final

from mewc.lir.code import Code
from mewc.lir.made import make_member, make_type
from mewc.lir.model import Implements, Op
from mewc.symbols.model import Conformance, FunctionKind, FunctionSymbol, LibraryKind, TypeKind, TypeSymbol
from mewc.symbols.types import NamedType, RefType, Type


def is_replaceable(function: FunctionSymbol) -> bool:
    """A library cannot know what its users will replace."""
    if function.kind is not FunctionKind.SUPPLIED or function.receiver is None or function.is_conditional:
        return False
    return function.is_replaced or function.library.kind is not LibraryKind.PROGRAM


@final
class Companions:
    def __init__(self) -> None:
        self._companions: dict[FunctionSymbol, TypeSymbol] = {}

    def companion(self, supplied: FunctionSymbol) -> TypeSymbol:
        companion = self._companions.get(supplied)
        if companion is None:
            companion = self._companions[supplied] = _make_companion(supplied)
        return companion

    def split(self, declared: list[Conformance]) -> list[Conformance]:
        """Moves each replacement to a conformance of its own, to the member's companion."""
        conformances: list[Conformance] = []
        for conformance in declared:
            required = Conformance(conformance.interface, conformance.span)
            conformances.append(required)
            for member, method in conformance.methods.items():
                if member.kind is FunctionKind.SUPPLIED:
                    companion = self.companion(member)
                    replacing = Conformance(companion.instantiate(conformance.interface.arguments), conformance.span)
                    replacing.methods[companion.methods[0]] = method
                    conformances.append(replacing)
                else:
                    required.methods[member] = method
        return conformances

    def call_replacement(self, code: Code, supplied: FunctionSymbol) -> None:
        """The receiver goes on by address, so a struct's replacement works on the struct where it is stored."""
        companion = self.companion(supplied)
        address = code.method.arguments[0].type
        assert isinstance(address, RefType)
        span = supplied.span
        own = code.new_label("supplied")
        code.load_argument(span, 0)
        code.emit(Implements(span, companion.own_type(), address.target))
        code.jump_if(span, False, own)
        for number in range(len(code.method.arguments)):
            code.load_argument(span, number)
        method = companion.methods[0]
        types: tuple[Type, ...] = tuple(method.generics)
        code.call(Op.CALL_CONSTRAINED, span, method, types, supplied.result).constraint = address.target
        code.leave(span, supplied.result)
        code.place(own)


def _make_companion(supplied: FunctionSymbol) -> TypeSymbol:
    owner = supplied.owner
    assert isinstance(owner, NamedType)
    interface = owner.symbol
    name = f"{interface.name}${supplied.name}"
    overload = _overload_number(interface, supplied)
    if overload > 0:
        name = f"{name}${overload}"
    companion = make_type(name, supplied, interface.visibility, TypeKind.INTERFACE, interface.type_parameters)
    companion.namespace = interface.namespace
    companion.discriminator = interface.discriminator
    method = make_member(supplied.name, companion.own_type(), supplied.result, True)
    method.kind = FunctionKind.REQUIRED
    method.parameters = supplied.parameters
    method.type_parameters = supplied.type_parameters
    method.generics = interface.type_parameters + supplied.type_parameters
    companion.methods.append(method)
    return companion


def _overload_number(interface: TypeSymbol, supplied: FunctionSymbol) -> int:
    """Counts the members of the same name that the same library declares earlier."""
    earlier = takewhile(lambda member: member is not supplied, interface.members.get(supplied.name, []))
    return len([member for member in earlier if member.library is supplied.library])
