"""Finds instances that are the same code, as `List<A>::add` and `List<B>::add` are when both hold pointers."""

from __future__ import annotations

from typing import final

import mewc.closed.nodes as closed
from mewc.closed.layouts import Layout, Shape


def find_twins(program: closed.Program) -> dict[closed.Function, closed.Function]:
    """From a function to an earlier one that a target which goes by sizes and offsets may call in its place."""
    describer = _Describer()
    firsts = {function: describer.first_like(function) for function in program.functions}
    return {function: first for function, first in firsts.items() if first is not function}


@final
class _Describer:
    """Describes code as a list of facts, in which a pointer is a pointer, whatever it points at."""

    def __init__(self) -> None:
        self.firsts: dict[closed.Function, closed.Function] = {}
        self.by_facts: dict[tuple[object, ...], closed.Function] = {}
        self.storages: dict[Layout, int] = {}
        self.storage_numbers: dict[object, int] = {}

    def first_like(self, function: closed.Function) -> closed.Function:
        first = self.firsts.get(function)
        if first is None:
            first = self.firsts[function] = function  # For as long as it is described, which a recursive call sees.
            if function.symbol is None or function.symbol.generics:
                facts: list[object] = [function.role, function.never_returns, self.storage(function.result)]
                places: dict[object, int] = {function: 0}
                for variable in function.parameters:
                    self.expression(variable, places, facts)
                self.statements(function.body, places, facts)
                first = self.firsts[function] = self.by_facts.setdefault(tuple(facts), function)
        return first

    def storage(self, layout: Layout) -> int:
        number = self.storages.get(layout)
        if number is None:
            shape = layout.shape
            inside: object = layout.type if shape is Shape.SCALAR else None
            if shape is Shape.STRUCT and layout.record is not None:
                inside = self.fields(layout)
            elif shape is Shape.ARRAY:
                inside = (layout.parts[0].size, layout.parts[0].holds_pointers)
            number = self.storages[layout] = self.storage_numbers.setdefault((shape, inside), len(self.storage_numbers))
        return number

    def fields(self, layout: Layout) -> object:
        return tuple([(field.offset, self.storage(field.layout)) for field in layout.inside().fields])

    def statements(self, statements: list[closed.Statement], places: dict[object, int], facts: list[object]) -> None:
        facts.append(len(statements))
        for node in statements:
            facts += [type(node), len(node.operands)]
            if isinstance(node, closed.Check):
                facts += [node.failure, node.location]
            elif isinstance(node, (closed.Fail, closed.SetLocation)):
                facts.append(node.location)
            elif isinstance(node, closed.Jump):
                facts.append(places[node.target])
            elif isinstance(node, closed.Labelled):
                places[node] = len(places)
                if isinstance(node, closed.Switch):
                    facts += [tuple([key.value for key in arm.keys]) for arm in node.arms]
            elif not isinstance(node, (closed.Store, closed.Evaluate, closed.Return, closed.If, closed.Unreachable)):
                facts.append(node)  # Like no other.
            for operand in node.operands:
                self.expression(operand, places, facts)
            for body in node.bodies():
                self.statements(body, places, facts)

    def expression(self, node: closed.Expression, places: dict[object, int], facts: list[object]) -> None:
        facts += [type(node), self.storage(node.layout), len(node.operands)]
        if isinstance(node, closed.Variable):
            facts.append(places.setdefault(node, len(places)))
        elif isinstance(node, closed.Constant):
            facts.append(repr(node.value))
        elif isinstance(node, closed.Member):
            facts.append(node.field.offset)
        elif isinstance(node, closed.Operation):
            facts.append(node.operator)
        elif isinstance(node, closed.New):
            facts.append(self.fields(node.layout))
        elif isinstance(node, closed.Call):
            facts.append(0 if node.function in places else self.first_like(node.function))
        elif isinstance(node, closed.RoutineCall):
            facts.append(node.name)
        elif not isinstance(node, (closed.Element, closed.Dereference, closed.AddressOf)):
            facts.append(node)  # Like no other, or like the same shared object.
        for operand in node.operands:
            self.expression(operand, places, facts)
