"""The one place where a conformance is looked up, for every stage after the declarations."""

from __future__ import annotations

from mewc.symbols.model import Conformance, FunctionSymbol
from mewc.symbols.types import NamedType, Type


def find_conformance(type: Type, interface: Type) -> Conformance | None:
    if isinstance(type, NamedType) and isinstance(interface, NamedType):
        for conformance in type.symbol.conformances:
            if conformance.interface.symbol is interface.symbol and type.specialize(conformance.interface) is interface:
                return conformance
    return None


def find_method(
    type: Type, member: FunctionSymbol, arguments: tuple[Type, ...]
) -> tuple[FunctionSymbol, tuple[Type, ...]] | None:
    """The method that `type` itself has for an interface's member, with the type arguments for a call of it."""
    owner = member.owner
    if owner is None or not isinstance(type, NamedType):
        return None
    conformance = find_conformance(type, owner.substitute(member.generics, arguments))
    method = None if conformance is None else conformance.methods.get(member)
    if method is None:
        return None
    return method, type.arguments + arguments[len(arguments) - len(member.type_parameters) :]
