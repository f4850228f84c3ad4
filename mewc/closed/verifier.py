"""Checks that a closed program keeps the promises of `nodes.py`."""

from __future__ import annotations

from typing import Final, final

import mewc.closed.nodes as closed
from mewc.closed.layouts import Layout, Shape
from mewc.closed.nodes import CALLS, READS_MEMORY, Expression, Operator, Statement
from mewc.closed.values import is_static
from mewc.diagnostics.model import InternalError
from mewc.symbols.types import BOOL, I32, STRING

_PART_SHAPES: Final = (Shape.SCALAR, Shape.STRING)


def verify(program: closed.Program) -> None:
    functions = set(program.functions)
    for function in program.functions:
        _Verifier(program, functions, function).run()


@final
class _Verifier:
    def __init__(self, program: closed.Program, functions: set[closed.Function], function: closed.Function) -> None:
        self.root = program.root
        self.functions = functions
        self.function = function
        self.variables = {variable.name: variable for variable in function.parameters + function.locals}
        self.enclosing: set[Statement] = set()

    def require(self, holds: bool, complaint: str) -> None:
        if not holds:
            raise InternalError(f"the closed form of {self.function.name} is wrong: {complaint}")

    def run(self) -> None:
        self._statements(self.function.body)
        self.require(not closed.completes(self.function.body), "it runs off its end")

    def _fit(self, values: list[Expression], layouts: list[Layout]) -> None:
        found = [value.layout for value in values]
        if found != layouts:
            self.require(False, f"{[each.type for each in found]} stands for {[each.type for each in layouts]}")

    def _statements(self, statements: list[Statement]) -> None:
        for statement in statements:
            self._operands(statement.operands, isinstance(statement, closed.Store))
            self._statement(statement)
            self.enclosing.add(statement)
            for body in statement.bodies():
                self._statements(body)
            self.enclosing.remove(statement)

    def _statement(self, node: Statement) -> None:
        operands = node.operands
        if isinstance(node, closed.Store):
            self._require_place(node.place)
            self._fit([node.value], [node.place.layout])
        elif isinstance(node, closed.Fill):
            self._fit(node.values, node.array.layout.parts * len(node.values))
            self.require(all([is_static(value) for value in node.values]), "it fills an array with what is no data")
        elif isinstance(node, closed.Check):
            self.require(all([operand.effect < CALLS for operand in operands]), "a check makes a call")
        elif isinstance(node, closed.Return):
            self._fit(operands, [] if self.function.result.shape is Shape.VOID else [self.function.result])
        elif isinstance(node, closed.Jump):
            self.require(node.target in self.enclosing, "it jumps to a statement that it is not in")
            self.require(node.target.is_left or isinstance(node, closed.Continue), "a Break is not noted")
        elif isinstance(node, (closed.If, closed.Switch, closed.Fail)):
            wanted = BOOL if isinstance(node, closed.If) else I32 if isinstance(node, closed.Switch) else STRING
            self.require(operands[0].layout.type is wanted, f"a statement takes {wanted}")
        if isinstance(node, closed.Switch):
            keys = [key.value for arm in node.arms for key in arm.keys]
            self.require(len(set(keys)) == len(keys), "a switch has a key twice")

    def _require_place(self, place: Expression) -> None:
        kinds = (closed.Variable, closed.Member, closed.Element, closed.Dereference)
        self.require(isinstance(closed.whole_of(place), kinds), "no place")

    def _operands(self, operands: list[Expression], starts_with_place: bool) -> None:
        effects = [operand.effect for operand in operands]
        if starts_with_place:
            effects[0] = closed.locating_effect(operands[0])
        if CALLS in effects:
            self.require(len([each for each in effects if each >= READS_MEMORY]) == 1, "the order of operands matters")
        for operand in operands:
            self._operands(operand.operands, False)
            self._expression(operand)

    def _expression(self, node: Expression) -> None:
        layout, operands = node.layout, node.operands
        self.require(layout.shape is not Shape.STRUCT or layout.record is not None, "a struct is not laid out")
        if isinstance(node, closed.Variable):
            self.require(self.variables.get(node.name) is node, f"'{node.name}' is not its own")
        elif isinstance(node, closed.Member):
            record = node.holder.layout.record
            self.require(record is not None and node.field in record.fields, f"there is no field '{node.field.name}'")
        elif isinstance(node, closed.Element):
            self.require(node.array.layout.shape is Shape.ARRAY and node.index.layout.type is I32, "no element")
        elif isinstance(node, closed.AddressOf):
            self._require_place(node.place)
            self._fit(operands, layout.parts)
            self.require(not isinstance(node.place, closed.Variable) or node.place.is_addressed(), "an address escapes")
        elif isinstance(node, closed.New):
            self._fit(operands, [field.layout for field in layout.inside().fields])
        elif isinstance(node, closed.Call):
            self.require(node.function in self.functions, f"{node.function.name} is not in the program")
            self._fit(operands, [parameter.layout for parameter in node.function.parameters])
        elif isinstance(node, closed.FunctionValue):
            self._fit([node.captures, *node.function.parameters], [self.root, self.root, *layout.parts[:-1]])
        elif isinstance(node, closed.Operation):
            self._operation(node.operator, layout, operands)

    def _operation(self, operator: Operator, result: Layout, operands: list[Expression]) -> None:
        first, rank = operands[0].layout, operator.value
        if rank <= Operator.FLOAT_BITS.value:
            fits = all([operand.layout.shape is Shape.SCALAR for operand in operands])
            if rank <= Operator.XOR.value:
                self._fit(operands, [result, result])
            elif Operator.EQUAL.value <= rank <= Operator.GREATER_EQUAL.value:
                self._fit(operands, [first, first])
        elif operator is Operator.INVOKE:
            self._fit(operands[1:], first.parts[:-1])
            fits = first.shape is Shape.FUNCTION and result is first.parts[-1]
        elif operator is Operator.RETYPE:
            fits = first.shape is result.shape and first.shape in (Shape.OBJECT, Shape.ERASED)
        elif operator is Operator.UNERASE or operator is Operator.TYPE_NUMBER:
            fits = first.shape is Shape.ERASED
        elif rank >= Operator.CONCAT.value:
            parts = operands[1:] if operator is Operator.APPEND else operands
            fits = len(parts) <= closed.MAX_PARTS and all([each.layout.shape in _PART_SHAPES for each in parts])
        else:
            fits = first.type is I32 if operator is Operator.NEW_ARRAY else first.has_null()
        self.require(fits, f"{operator.name} does not work on {first.name}")
