"""Checks that a function keeps MIR's promises: references, types, terminators and definite assignment."""

from __future__ import annotations

from typing import final

import mewc.mir.nodes as mir
import mewc.symbols.known_futures as futures
from mewc.diagnostics.model import InternalError
from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.uses import Uses
from mewc.mir.nodes import Check
from mewc.mir.printer import Printer, label
from mewc.mir.values import can_change_in_place, division_check, holding_local, is_place
from mewc.symbols.host import is_stack_only
from mewc.symbols.model import FunctionKind, is_union
from mewc.symbols.operators import Binary, Conversion, is_equality, is_ordering
from mewc.symbols.types import (
    BOOL,
    CHAR,
    I32,
    STRING,
    VOID,
    ArrayType,
    FunctionType,
    NamedType,
    Primitive,
    RefType,
    Type,
    is_joinable,
)


def verify(function: mir.Function, stage: str) -> None:
    """Raises an InternalError that names the stage and the function. Covers the function's lambdas too."""
    _Verifier(function, stage).run()
    for inner in function.lambdas:
        verify(inner, stage)


@final
class _Verifier(mir.Rewriter):
    def __init__(self, function: mir.Function, stage: str) -> None:
        self.function = function
        self.stage = stage
        self.place: mir.Statement | mir.Terminator | None = None
        self.catcher: mir.Statement | None = None  # The only statement of the block at hand that may hold a Caught.
        self.seen: set[mir.Expression] = set()
        self.lambdas: set[mir.Function] = set()

    def require(self, holds: bool, complaint: str) -> None:
        if holds:
            return
        printer = Printer(self.function, None)
        if isinstance(self.place, mir.Statement):
            complaint += f", in `{printer.statement(self.place)}`"
        elif isinstance(self.place, mir.Terminator):
            complaint += f", in `{printer.terminator(self.place)}`"
        raise InternalError(f"bad MIR for {self.function.symbol.full_name()} after '{self.stage}': {complaint}")

    def expect(self, expression: mir.Expression, type: Type) -> None:
        if expression.type is not type:
            self.require(False, f"a value of type {expression.type} stands where {type} is needed")

    def expect_all(self, expressions: list[mir.Expression], types: list[Type]) -> None:
        self.require(len(expressions) == len(types), "the number of operands is wrong")
        for index in range(len(types)):
            self.expect(expressions[index], types[index])

    def run(self) -> None:
        function = self.function
        for index, local in enumerate(function.locals):
            self.require(local.index == index, "a local has the wrong index")
        for index, block in enumerate(function.blocks):
            self.require(block.index == index, "a block has the wrong index")
            self.catcher = block.statements[0] if block.statements else None
            for statement in block.statements:
                self.place = statement
                self.statement(statement)
            self.place = block.terminator
            self.terminator(block)
        self.place = None
        is_exact = len(self.lambdas) == len(function.lambdas) and self.lambdas == set(function.lambdas)
        self.require(is_exact, "the list of lambdas does not match the closures")
        self.flow(Analyses(function))
        if function.suspends and self.stage == "async":
            self.machine()

    def machine(self) -> None:
        """Once the `async` pass has run, no wait is left, and the frame holds nothing that belongs on the stack."""
        for function in [self.function, *self.function.lambdas]:
            uses = Uses(function)
            for entry in (futures.SUSPEND, futures.IS_CANCELLED, futures.END_CANCELLED):
                self.require(not any([entry.matches(call.function) for call in uses.calls]), "a wait is left")
            for local in function.captures:
                self.require(not isinstance(local.type, RefType), "a frame holds an address")
                self.require(not is_stack_only(local.type), "a frame holds a `ref struct`")

    def flow(self, analyses: Analyses) -> None:
        blocks = self.function.blocks
        predecessors = analyses.graph().predecessors
        self.require(not predecessors[0], "the entry is a target")
        for block in blocks[1:]:
            sources = predecessors[block.index]
            self.require(bool(sources) and sources[0] < block.index, f"{label(block)} cannot be reached from above")
            is_mixed = len({blocks[source].handler is block for source in sources}) > 1
            is_mixed = is_mixed or (block.is_cleanup and blocks[sources[0]].handler is not block)
            self.require(not is_mixed, f"{label(block)} is both a handler and a target")
        for variable in analyses.uses().variables:
            if not variable.is_given and 0 in analyses.liveness().live_blocks(variable.local):
                name = Printer(self.function, None).name(variable.local)
                self.require(False, f"some path may read {name} before it has a value")

    def own(self, local: mir.Local) -> None:
        locals = self.function.locals
        self.require(local.index < len(locals) and locals[local.index] is local, "a local is not this function's")

    def statement(self, node: mir.Statement) -> None:
        if isinstance(node, mir.Declare):
            self.expect(self.visit(node.value), node.local.type)
            self.own(node.local)
        elif isinstance(node, mir.Assign):
            self.require(is_place(node.place), "the target is no place")
            self.expect(self.visit(node.value), self.visit(node.place).type)
        else:
            node.map_operands(self)

    def terminator(self, block: mir.Block) -> None:
        node = block.terminator
        blocks = self.function.blocks
        for target in block.successors():
            self.require(0 <= target.index < len(blocks) and blocks[target.index] is target, "a target is missing")
        node.map_operands(self)
        if isinstance(node, mir.Branch):
            self.expect(node.condition, BOOL)
        elif isinstance(node, mir.Switch):
            type = node.subject.type
            self.require(node.keys == sorted(set(node.keys)), "the keys do not ascend")
            self.require(len(node.keys) == len(node.targets), "keys and targets differ in number")
            if isinstance(type, NamedType) and type.symbol.is_union:
                is_covered = len(node.keys) == len(type.symbol.cases)
                self.require(is_covered == (node.default is None), "a default must take the other cases, if any")
            else:
                self.require(type is CHAR or (isinstance(type, Primitive) and type.is_integer), "no switch takes this")
                self.require(node.default is not None, "the default is missing")
        elif isinstance(node, mir.Return):
            result = self.function.symbol.result
            self.require((node.value is None) == (result is VOID), "only a void function returns no value")
            if node.value is not None:
                self.expect(node.value, result)

    def visit(self, expression: mir.Expression) -> mir.Expression:
        self.require(expression not in self.seen, "a node has two parents")
        self.require(not isinstance(expression, mir.Invalid) and not expression.type.has_error, "an error is left")
        self.seen.add(expression)
        expression.map_operands(self)
        self.access(expression)
        self.operation(expression)
        self.creation(expression)
        return expression

    def access(self, node: mir.Expression) -> None:
        if isinstance(node, mir.Read):
            self.own(node.local)
            self.expect(node, node.local.type)
        elif isinstance(node, mir.Field):
            self.expect(node, self.member_type(node.receiver.type, node.field.owner, node.field.type))
            self.require((node.check is Check.NONE) == node.receiver.type.is_struct, "the null check is wrong")
        elif isinstance(node, mir.Element):
            self.expect(node.array, node.type.array())
            self.expect(node.index, I32)
            self.require(node.check is not Check.NONE, "the bounds check is missing")
        elif isinstance(node, mir.Length):
            self.require(isinstance(node.array.type, ArrayType), "only an array has a length")
        elif isinstance(node, mir.Dereference):
            self.expect(node.address, node.type.reference())
        elif isinstance(node, mir.AddressOf):
            self.require(is_place(node.place), "the address is of no place")
            self.expect(node, node.place.type.reference())
            local = holding_local(node.place)
            self.require(
                local is None or local.is_mutable or not can_change_in_place(node.place.type),
                "an immutable local may be changed",
            )
        elif isinstance(node, mir.Caught):
            self.require(self.place is self.catcher, "a failure is taken later than its handler's start")
        elif isinstance(node, mir.Payload):
            self.expect(node, self.member_type(node.union.type, node.case.owner, node.case.payload[node.index]))

    def operation(self, node: mir.Expression) -> None:
        if isinstance(node, mir.BinaryOperation):
            operator = node.operator
            type = node.left.type
            self.expect(node.right, I32 if operator is Binary.SHIFT_LEFT or operator is Binary.SHIFT_RIGHT else type)
            compares = is_ordering(operator) or is_equality(operator)
            self.expect(node, BOOL if compares else type)
            has_check = division_check(operator, type, node.right) is not Check.NONE
            self.require(has_check == (node.check is not Check.NONE), "the division check is wrong")
        elif isinstance(node, (mir.UnaryOperation, mir.NotNull)):
            self.expect(node.operand, node.type)
        elif isinstance(node, mir.Convert):
            is_numeric = node.conversion is Conversion.NUMERIC
            self.require(not (is_numeric and node.operand.type.is_nullable), "a reference is converted as a number")
        elif isinstance(node, mir.Concat):
            self.expect(node, STRING)
            self.require(all(is_joinable(part.type) for part in node.parts), "a part lacks its Text")
        elif isinstance(node, mir.Call):
            self.call(node)
        elif isinstance(node, mir.Invoke):
            signature = node.callee.type
            self.require(isinstance(signature, FunctionType), "the callee is no function")
            assert isinstance(signature, FunctionType)
            self.expect_all(node.arguments, list(signature.parameters))
            self.expect(node, signature.result)

    def call(self, node: mir.Call) -> None:
        callee = node.function
        self.require(len(node.type_arguments) == len(callee.generics), "the number of type arguments is wrong")
        variables = callee.parameters if callee.receiver is None else [callee.receiver, *callee.parameters]
        types: list[Type] = []
        for variable in variables:
            type = variable.type.substitute(callee.generics, node.type_arguments)
            types.append(type.reference() if variable.is_by_reference else type)
        is_dispatched = callee.kind is FunctionKind.REQUIRED or callee.kind is FunctionKind.HOST
        if is_dispatched and callee.receiver is not None and node.arguments:
            types[0] = node.arguments[0].type
        self.expect_all(node.arguments, types)
        self.expect(node, callee.result.substitute(callee.generics, node.type_arguments))

    def creation(self, node: mir.Expression) -> None:
        if isinstance(node, mir.NewObject):
            self.expect_all(node.values, [self.member_type(node.type, f.owner, f.type) for f in node.fields])
        elif isinstance(node, mir.NewCase):
            self.require(is_union(node.type), "only a union has cases")
            self.expect_all(node.values, [self.member_type(node.type, node.case.owner, t) for t in node.case.payload])
        elif isinstance(node, mir.NewArray):
            self.expect(node.size, I32)
        elif isinstance(node, mir.ArrayLiteral):
            self.require(all(value.type.array() is node.type for value in node.values), "an element's type is wrong")
        elif isinstance(node, mir.Closure):
            self.lambdas.add(node.function)
            self.require(len(node.captured) == len(node.function.captures), "the number of captures is wrong")
            for local, capture in zip(node.captured, node.function.captures, strict=True):
                self.own(local)
                self.require(local.type is capture.type and local.is_shared == capture.is_shared, "a capture differs")

    def member_type(self, type: Type, owner: Type | None, declared: Type) -> Type:
        is_member = isinstance(type, NamedType) and isinstance(owner, NamedType) and type.symbol is owner.symbol
        self.require(is_member, "a member is used on another type than its own")
        assert isinstance(type, NamedType)
        return type.specialize(declared)
