"""Copies the code of one function for use in another."""

from __future__ import annotations

from typing import final

import mewc.mir.nodes as mir
from mewc.diagnostics.source import NO_SPAN
from mewc.mir.builder import Builder, new_block
from mewc.mir.nodes import Block, Expression, Local
from mewc.mir.values import address_of, dereference, division_check, not_null, repeat
from mewc.symbols.types import Type, TypeParameter, substitute_all


def copy_function(source: mir.Function) -> mir.Function:
    """A copy with the same numbering of locals and blocks. It shares its lambdas with the source."""
    function = mir.Function(source.symbol, source.span)
    copier = Copier(Builder(function, new_block("")), source, [], (), NO_SPAN, None)
    for original in source.locals:
        copier.local(original)
    function.parameters = [copier.local(local) for local in source.parameters]
    function.captures = [copier.local(local) for local in source.captures]
    function.lambdas = source.lambdas.copy()
    function.blocks = copier.blocks
    for block in source.blocks:
        copy = copier.blocks[block.index]
        copy.index = block.index
        copy.is_cleanup = block.is_cleanup
        copy.handler = None if block.handler is None else copier.blocks[block.handler.index]
        copy.statements = [copier.statement(statement) for statement in block.statements]
        copy.terminator = copier.terminator(block.terminator)
        for node, twin in zip([*block.statements, block.terminator], [*copy.statements, copy.terminator], strict=True):
            twin.origin = node.origin
    return function


@final
class Copier:
    """With a `site`, the copy takes that span instead of its own."""

    def __init__(
        self,
        builder: Builder,
        source: mir.Function,
        generics: list[TypeParameter],
        types: tuple[Type, ...],
        site: int,
        origin: mir.Origin | None,
    ) -> None:
        self.builder = builder
        self.generics = generics
        self.types = types
        self.site = site
        self.origins: dict[mir.Origin | None, mir.Origin | None] = {None: origin}
        self.blocks = [new_block(block.role) for block in source.blocks]
        self.locals: dict[Local, Local] = {}
        # Parameters that stand for a local, constant or address of the caller.
        self.values: dict[Local, Expression] = {}

    def span(self, span: int) -> int:
        return span if self.site == NO_SPAN or span == NO_SPAN else self.site

    def origin(self, original: mir.Origin | None) -> mir.Origin | None:
        """Where the copy of a statement came from, given where the statement did."""
        if original is not None and original not in self.origins:
            self.origins[original] = mir.Origin(
                original.function, self.span(original.call), self.origin(original.outer)
            )
        return self.origins[original]

    def type(self, type: Type) -> Type:
        return type.substitute(self.generics, self.types) if type.is_open else type

    def local(self, original: Local) -> Local:
        local = self.locals.get(original)
        if local is None:
            name = original.name if self.origins[None] is None else ""  # An inlined variable is a temporary here.
            local = self.builder.local(
                name, self.type(original.type), self.span(original.span), original.name or original.hint
            )
            local.scope = self.span(original.scope)
            local.is_mutable = original.is_mutable
            local.is_shared = original.is_shared
            self.locals[original] = local
        return local

    def statement(self, node: mir.Statement) -> mir.Statement:
        span = self.span(node.span)
        if isinstance(node, mir.Declare):
            return mir.Declare(span, self.local(node.local), self.expression(node.value))
        if isinstance(node, mir.Assign):
            return mir.Assign(span, self.expression(node.place), self.expression(node.value))
        assert isinstance(node, mir.Evaluate)
        return mir.Evaluate(span, self.expression(node.expression))

    def terminator(self, node: mir.Terminator) -> mir.Terminator:
        span = self.span(node.span)
        blocks = self.blocks
        if isinstance(node, mir.Jump):
            return mir.Jump(span, blocks[node.target.index])
        if isinstance(node, mir.Branch):
            condition = self.expression(node.condition)
            return mir.Branch(span, condition, blocks[node.then.index], blocks[node.otherwise.index])
        if isinstance(node, mir.Switch):
            targets = [blocks[target.index] for target in node.targets]
            default: Block | None = None if node.default is None else blocks[node.default.index]
            return mir.Switch(span, self.expression(node.subject), node.keys, targets, default, node.check)
        if isinstance(node, mir.Return):
            return mir.Return(span, None if node.value is None else self.expression(node.value))
        if isinstance(node, mir.Resume):
            return mir.Resume(span, None if node.error is None else self.expression(node.error))
        return mir.Fail(span, node.reason) if isinstance(node, mir.Fail) else mir.Unreachable(span)

    def expression(self, node: Expression) -> Expression:
        span = self.span(node.span)
        if isinstance(node, mir.Read):
            value = self.values.get(node.local)
            return mir.Read(span, self.local(node.local)) if value is None else repeat(value, span)
        type = self.type(node.type)
        if isinstance(node, mir.Constant):
            return mir.Constant(type, span, node.value)
        if isinstance(node, mir.BinaryOperation):
            left = self.expression(node.left)
            right = self.expression(node.right)
            check = node.check if node.check is not mir.Check.REQUIRED else division_check(node.operator, type, right)
            return mir.BinaryOperation(type, span, node.operator, left, right, check)
        if isinstance(node, mir.Field):
            return mir.Field(type, span, self.expression(node.receiver), node.field, node.check)
        if isinstance(node, mir.Call):
            types = substitute_all(node.type_arguments, self.generics, self.types)
            call = mir.Call(type, span, node.function, types, self.all(node.arguments), node.check)
            call.is_last_resort = node.is_last_resort
            return call
        if isinstance(node, mir.Invoke):
            return mir.Invoke(type, span, self.expression(node.callee), self.all(node.arguments), node.check)
        if isinstance(node, mir.Convert):
            operand = self.expression(node.operand)
            return operand if operand.type is type else mir.Convert(type, span, node.conversion, operand, node.check)
        if isinstance(node, mir.Payload):
            return mir.Payload(type, span, self.expression(node.union), node.case, node.index)
        if isinstance(node, mir.NewCase):
            return mir.NewCase(type, span, node.case, self.all(node.values))
        if isinstance(node, mir.NewObject):
            return mir.NewObject(type, span, node.fields, self.all(node.values))
        if isinstance(node, mir.Dereference):
            return dereference(type, span, self.expression(node.address))
        if isinstance(node, mir.Element):
            return mir.Element(type, span, self.expression(node.array), self.expression(node.index), node.check)
        return self._rare(node, type, span)

    def _rare(self, node: Expression, type: Type, span: int) -> Expression:
        if isinstance(node, mir.AddressOf):
            return address_of(self.expression(node.place))
        if isinstance(node, mir.Length):
            return mir.Length(span, self.expression(node.array), node.check)
        if isinstance(node, mir.NotNull):
            return not_null(self.expression(node.operand))
        if isinstance(node, mir.UnaryOperation):
            return mir.UnaryOperation(type, span, node.operator, self.expression(node.operand))
        if isinstance(node, mir.Concat):
            return mir.Concat(span, self.all(node.parts))
        if isinstance(node, mir.Text):
            return mir.Text(span, self.expression(node.operand))
        if isinstance(node, mir.IsNull):
            return mir.IsNull(span, self.expression(node.operand))
        if isinstance(node, mir.IsType):
            return mir.IsType(span, self.expression(node.operand), self.type(node.tested))
        if isinstance(node, mir.NewArray):
            return mir.NewArray(type, span, self.expression(node.size), node.check)
        if isinstance(node, mir.Caught):
            return mir.Caught(type, span)
        if isinstance(node, mir.Closure):
            return mir.Closure(type, span, node.function, [self.local(local) for local in node.captured])
        assert isinstance(node, mir.ArrayLiteral)
        return mir.ArrayLiteral(type, span, self.all(node.values))

    def all(self, nodes: list[Expression]) -> list[Expression]:
        return [self.expression(node) for node in nodes]
