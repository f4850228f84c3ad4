"""What is known of addresses while a function is printed."""

from __future__ import annotations

from typing import final

import mewc.closed.nodes as closed
from mewc.closed.layouts import Shape
from mewc.closed.nodes import Expression
from mewc.wasm.module import Function
from mewc.wasm.places import Place

# For each variable, the places that it may lead to, by number. Such a table is replaced, never changed.
Choices = dict[Expression, dict[int, Place]]


def united(tables: list[Choices]) -> Choices:
    """The first itself, if the others add nothing."""
    result: Choices = tables[0] if tables else {}
    for table in tables[1:]:
        if table is not result:
            for variable, places in table.items():
                if any([number not in result.get(variable, {}) for number in places]):
                    result = {**result, variable: {**result.get(variable, {}), **places}}
    return result


def addresses_in(nodes: list[Expression]) -> list[Expression]:
    found: list[Expression] = []
    for node in nodes:
        is_address = isinstance(node, closed.Variable) and node.layout.shape is Shape.ADDRESS
        found += [each for each in ([node] if is_address else addresses_in(node.operands)) if each not in found]
    return found


@final
class AddressVariables:
    """Each has a local for the number of the place that it leads to, and others for what holds that place."""

    def __init__(self, function: Function) -> None:
        self._function = function
        self._locals: dict[tuple[Expression, str], str] = {}
        self._numbers: dict[str, int] = {}

    def are_stored(self) -> bool:
        return bool(self._numbers)

    def selector(self, variable: Expression) -> str:
        """It holds 0 for the place that a parameter came with."""
        return self._local(variable, "selector", "i32")

    def point(self, variable: Expression, place: Place) -> dict[int, Place]:
        names = [self._local(variable, type, type) for type in place.holder_types]
        number = self._numbers.setdefault(place.key() or place.cells[0].read, len(self._numbers) + 1)
        code = self._function.code
        code.extend(place.holders + ["local.set " + name for name in names[::-1]])
        code.extend([f"i32.const {number}", "local.set " + self.selector(variable)])
        return {number: place.held_in(names)}

    def _local(self, variable: Expression, role: str, type: str) -> str:
        if (variable, role) not in self._locals:
            self._locals[variable, role] = self._function.new_local(type)
        return self._locals[variable, role]


@final
class Writers:
    """Finds the functions that may store through an address that they were given."""

    def __init__(self) -> None:
        self._known: dict[closed.Function, bool] = {}

    def includes(self, function: closed.Function) -> bool:
        if function not in self._known:
            self._known[function] = True  # For a function that it calls and that calls it.
            self._known[function] = self._writes(function.body)
        return self._known[function]

    def _writes(self, statements: list[closed.Statement]) -> bool:
        for node in statements:
            if isinstance(node, closed.Store) and _is_borrowed(node.place):
                return True
            if any(map(self._lends, node.operands)) or any(map(self._writes, node.bodies())):
                return True
        return False

    def _lends(self, node: closed.Expression) -> bool:
        if isinstance(node, closed.Call):
            for each in node.operands:
                is_own = isinstance(each, closed.AddressOf) and not _is_borrowed(each.place)
                if each.layout.shape is Shape.ADDRESS and not is_own and self.includes(node.function):
                    return True
        return any([self._lends(each) for each in node.operands])


def _is_borrowed(place: closed.Expression) -> bool:
    return isinstance(closed.whole_of(place), closed.Dereference)
