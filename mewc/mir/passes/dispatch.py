"""Which method a call of an interface's member reaches, where that can be told."""

from __future__ import annotations

from mewc.mir.nodes import Call, Check, Expression
from mewc.mir.passes.splicer import Splicer
from mewc.mir.values import dereference, is_invariant, null_check, repeat
from mewc.symbols.conformance import find_method
from mewc.symbols.model import LibraryKind
from mewc.symbols.types import NamedType, RefType, Type


def runs_supplied_body(splicer: Splicer, call: Call) -> bool:
    """Whether a call of a supplied member is sure to reach that member, and no replacement."""
    type = splicer.definitions.maker(call.arguments[0]).type
    if isinstance(type, RefType):
        type = type.target
    if isinstance(type, NamedType) and not type.symbol.is_interface:
        return find_method(type, call.function, call.type_arguments) is None
    # A library cannot know what the programs that use it will replace.
    return splicer.function.symbol.library.kind is LibraryKind.PROGRAM and not call.function.is_replaced


def direct_call(splicer: Splicer, call: Call) -> Call | None:
    """The call of the receiver's own method for an interface's, if its type is known."""
    given = call.arguments[0]
    type = given.type
    receiver: Expression
    if isinstance(type, RefType) and type.target.is_struct:
        receiver = given
        type = type.target
    else:
        receiver = splicer.definitions.holder(given)
        if receiver is not given:
            receiver = repeat(receiver, given.span)
        elif isinstance(type, RefType):
            if len(call.arguments) > 1 or not is_invariant(given):
                return None  # The other arguments might assign to the variable.
            receiver = dereference(type.target, given.span, given)
        type = receiver.type
        if not type.is_nullable:
            return None
    return call_on(receiver, type, call)


def call_on(receiver: Expression, type: Type, call: Call) -> Call | None:
    """The call with another receiver: an object of this type, or the address of such a struct."""
    found = find_method(type, call.function, call.type_arguments)
    if found is None:
        return None
    check = Check.NONE if type.is_struct else null_check(receiver)
    return Call(call.type, call.span, found[0], found[1], [receiver, *call.arguments[1:]], check)
