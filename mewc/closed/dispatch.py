"""Operations on a value of `any` or of an interface.

The whole program is known, so there are no method tables. Each operation is a function that switches over the types
that can be behind the value, and whose direct calls a target can inline. It gains an arm whenever another is erased.
"""

from __future__ import annotations

from collections.abc import Callable

import mewc.closed.nodes as closed
from mewc.closed.layouts import Layout, Shape
from mewc.closed.nodes import Expression, Function, Operator
from mewc.closed.reach import Reach
from mewc.closed.values import returning
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.types import ANY, I32, NamedType, Type


def interfaces_of(reach: Reach, layout: Layout) -> list[Type]:
    type, definition = layout.type, reach.layouts.definition(layout)
    if definition is None or not isinstance(type, NamedType):
        return []
    return [type.specialize(conformance.interface) for conformance in definition.conformances]


def erase(reach: Reach, target: Layout, object: Expression, exact: Layout) -> Expression:
    """Once a value is erased, a cast can take it to any interface that its type has."""
    if exact not in reach.erased:
        reach.erased.add(exact)
        for type in [ANY, *interfaces_of(reach, exact)]:
            interface = reach.layouts.of(type)
            interface.members.append(exact)
            for watcher in list(reach.watchers.get(interface, [])):
                watcher(exact)
    return closed.Operation(target, Operator.ERASE, [object, reach.number(exact)])


def unerased(reach: Reach, value: Expression, exact: Layout) -> Expression:
    """For a type that is no object, the place in its box."""
    if exact.shape is Shape.OBJECT:
        return closed.Operation(exact, Operator.UNERASE, [value])
    box = reach.layouts.box(exact)
    return closed.Member(closed.Operation(box, Operator.UNERASE, [value]), box.inside().fields[0])


def as_receiver(reach: Reach, place: Expression) -> Expression:
    if place.layout.shape is Shape.STRUCT:
        return closed.AddressOf(reach.layouts.of(place.layout.type.reference()), place)
    return place


def type_number(reach: Reach, value: Expression) -> Expression:
    return reach.apply(I32, Operator.TYPE_NUMBER, value)


def add_switch(
    reach: Reach, function: Function, interface: Layout, arm: Callable[[Layout], Expression], other: Expression | None
) -> None:
    """Ends a function with a switch on its first parameter. `arm` gives the result for each type behind `interface`."""
    switch = closed.Switch("types", type_number(reach, function.parameters[0]))
    switch.body.append(closed.Unreachable([]) if other is None else closed.Return([other]))
    function.body.append(switch)
    function.role = closed.Role.DISPATCHER

    def add_arm(member: Layout) -> None:
        body = returning(arm(member))
        switch.arms.append(closed.Arm([reach.number(member)], body))

    reach.watchers.setdefault(interface, []).append(add_arm)
    for member in list(interface.members):
        add_arm(member)


def _interface_of(method: FunctionSymbol, types: tuple[Type, ...]) -> NamedType:
    assert method.owner is not None
    interface = method.owner.substitute(method.generics, types)
    assert isinstance(interface, NamedType)
    return interface


def implementation(reach: Reach, layout: Layout, method: FunctionSymbol, types: tuple[Type, ...]) -> Function | None:
    """The type's own method that meets an interface's `method`."""
    type, definition = layout.type, reach.layouts.definition(layout)
    if definition is not None and isinstance(type, NamedType):
        interface = _interface_of(method, types)
        for conformance in definition.conformances:
            if type.specialize(conformance.interface) is interface:
                return reach.instance(conformance.methods[method], type.arguments + types[len(interface.arguments) :])
    return None


def method_dispatcher(reach: Reach, method: FunctionSymbol, types: tuple[Type, ...]) -> Function:
    known = reach.methods.get((method, types))
    if known is not None:
        return known
    layouts = reach.layouts
    parameters = [("self", layouts.of(_interface_of(method, types)))]
    for index, parameter in enumerate(method.parameters):
        parameters.append((f"p{index}", layouts.of(parameter.type.substitute(method.generics, types))))
    name, result = layouts.name_with(method.full_name(), types), method.result.substitute(method.generics, types)
    function = reach.methods[method, types] = reach.new_function(name, closed.Role.DISPATCHER, result, parameters)

    def call(member: Layout) -> Expression:
        target = implementation(reach, member, method, types)
        assert target is not None
        receiver = as_receiver(reach, unerased(reach, function.parameters[0], member))
        return closed.Call(target, [receiver, *function.parameters[1:]])

    add_switch(reach, function, parameters[0][1], call, None)
    return function
