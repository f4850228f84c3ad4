"""Checks that a function keeps MIR's promises: references, types, terminators and definite assignment."""

from __future__ import annotations

from typing import final

import mewc.mir.nodes as mir
from mewc.diagnostics.model import InternalError
from mewc.mir.nodes import Check
from mewc.mir.printer import Printer, label
from mewc.mir.values import division_check, holding_local, is_place, is_union, joins_directly
from mewc.symbols.arithmetic import is_ordering
from mewc.symbols.model import FunctionKind
from mewc.symbols.operators import Binary, Conversion
from mewc.symbols.types import BOOL, CHAR, I32, STRING, VOID, ArrayType, FunctionType, NamedType, Primitive, Type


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
        self.seen: set[mir.Expression] = set()
        self.lambdas: set[mir.Function] = set()
        # Sets of locals, one bit each, for the block at hand.
        self.written = 0
        self.needed = 0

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
        written: list[int] = []
        needed: list[int] = []
        for index, block in enumerate(function.blocks):
            self.require(block.index == index, "a block has the wrong index")
            self.written = self.needed = 0
            for statement in block.statements:
                self.place = statement
                self.statement(statement)
            self.place = block.terminator
            self.terminator(block.terminator)
            self.handler(block)
            written.append(self.written)
            needed.append(self.needed)
        self.place = None
        is_exact = len(self.lambdas) == len(function.lambdas) and self.lambdas == set(function.lambdas)
        self.require(is_exact, "the list of lambdas does not match the closures")
        self.definite_assignment(written, needed)

    def handler(self, block: mir.Block) -> None:
        blocks = self.function.blocks
        handler = block.handler
        if handler is not None:
            self.require(0 <= handler.index < len(blocks) and blocks[handler.index] is handler, "a handler is missing")
        for target in block.terminator.successors():
            self.require(not target.is_cleanup, "a jump leads to a cleanup")

    def definite_assignment(self, written: list[int], needed: list[int]) -> None:
        function = self.function
        given = 0
        for local in function.parameters + function.captures:
            given |= self.bit(local)
        on_entry: list[int | None] = [None] * len(function.blocks)
        on_entry[0] = given
        is_settled = False
        while not is_settled:
            is_settled = True
            for block in function.blocks:
                before = on_entry[block.index]
                if before is None:
                    continue
                after = before | written[block.index]
                for target in block.successors():
                    known = on_entry[target.index]
                    sure = before if target is block.handler else after
                    met = sure if known is None else known & sure
                    on_entry[target.index] = met
                    if met != known and target.index <= block.index:
                        is_settled = False
        for block in function.blocks:
            assigned = on_entry[block.index]
            self.require(assigned is not None, f"{label(block)} cannot be reached")
            missing = needed[block.index] & ~(assigned or 0)
            if missing:
                name = Printer(function, None).name(function.locals[missing.bit_length() - 1])
                self.require(False, f"{label(block)} may read {name} before it has a value")

    def bit(self, local: mir.Local) -> int:
        locals = self.function.locals
        self.require(local.index < len(locals) and locals[local.index] is local, "a local is not this function's")
        return 1 << local.index

    def read(self, local: mir.Local) -> None:
        self.needed |= self.bit(local) & ~self.written

    def statement(self, node: mir.Statement) -> None:
        if isinstance(node, mir.Declare):
            self.expect(self.visit(node.value), node.local.type)
            self.require(node.local.definition is None or node.local.definition is node, "a local has two definitions")
            self.written |= self.bit(node.local)
        elif isinstance(node, mir.Assign):
            place = node.place
            self.require(is_place(place), "the target is no place")
            self.expect(self.visit(node.value), place.type)
            if isinstance(place, mir.Read) and not place.local.is_shared:
                self.require(place.local.definition is None, "a local that is set once is assigned")
                self.written |= self.bit(place.local)
            else:
                self.visit(place)
        else:
            node.map_operands(self)

    def terminator(self, node: mir.Terminator) -> None:
        blocks = self.function.blocks
        for target in node.successors():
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
            self.read(node.local)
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
            self.require(local is None or local.is_address_taken, "a local does not know that its address is taken")
        elif isinstance(node, mir.Payload):
            self.expect(node, self.member_type(node.union.type, node.case.owner, node.case.payload[node.index]))

    def operation(self, node: mir.Expression) -> None:
        if isinstance(node, mir.BinaryOperation):
            operator = node.operator
            type = node.left.type
            self.expect(node.right, I32 if operator is Binary.SHIFT_LEFT or operator is Binary.SHIFT_RIGHT else type)
            compares = is_ordering(operator) or operator is Binary.EQUAL or operator is Binary.NOT_EQUAL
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
            self.require(all(joins_directly(part.type) for part in node.parts), "a part lacks its Text")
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
                self.read(local)
                self.require(local.type is capture.type and local.is_shared == capture.is_shared, "a capture differs")

    def member_type(self, type: Type, owner: Type | None, declared: Type) -> Type:
        is_member = isinstance(type, NamedType) and isinstance(owner, NamedType) and type.symbol is owner.symbol
        self.require(is_member, "a member is used on another type than its own")
        assert isinstance(type, NamedType)
        return type.specialize(declared)
