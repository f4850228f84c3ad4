"""Rebuilds a function, letting a pass replace any expression with whole blocks, such as the body of what it calls."""

from __future__ import annotations

from typing import Final, final

from mewc.diagnostics.source import NO_SPAN
from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.effects import ANYTHING, summarize
from mewc.mir.analysis.uses import Site
from mewc.mir.builder import Builder, new_block
from mewc.mir.nodes import (
    Assign,
    Block,
    Call,
    Check,
    Closure,
    Constant,
    Convert,
    Declare,
    Evaluate,
    Expression,
    Function,
    Invoke,
    Local,
    NotNull,
    Origin,
    Read,
    Return,
    Rewriter,
    Statement,
    Terminator,
)
from mewc.mir.passes.copier import Copier
from mewc.mir.passes.definitions import Definitions, is_plain_upcast
from mewc.mir.passes.folding import fold
from mewc.mir.program import Program
from mewc.mir.values import hint_for, is_invariant, is_never_null, is_read_of
from mewc.symbols.model import FunctionKind, FunctionSymbol
from mewc.symbols.types import Type, TypeParameter

_MAX_DEPTH: Final = 8
# Sizes count nodes. A lambda's first copy usually replaces it, so it may be larger than any further one.
_FIRST_LAMBDA_SIZE: Final = 400
_REPEATED_LAMBDA_SIZE: Final = 80
# What one call that the programmer wrote may grow to, with all that is inlined inside it.
_MAX_GROWTH: Final = 1000
# Past this many locals, a function gets only the inlining that removes a closure or a chain. A JIT tracks few more.
_CROWDED: Final = 300


class Splicer(Rewriter):
    """By itself it inlines the calls of closures whose lambda is known."""

    def __init__(self, program: Program, analyses: Analyses) -> None:
        self.program = program
        self.function = analyses.function
        self.uses = analyses.uses()
        self.has_changed = False
        self.results: set[Local] = set()  # Locals in which the returns of an inlined function meet.
        self.before_loops: Block | None = None  # Where `fuse` declares the enumerators that are ended after them.
        self._loops = analyses.loops() if analyses.graph().has_cycles else None
        self.is_in_loop = False
        self._originals = self.function.blocks
        self._handlers = [block.handler for block in self._originals]
        for block in self._originals:
            block.is_reached = False
            block.statements = []
        self.builder = Builder(self.function, self._originals[0], self._handlers[0])
        self.definitions = Definitions(self.builder, self.uses)
        self._pusher = _Pusher()
        self._inlined_lambdas: set[Function] = set()
        self._tail_results: dict[Expression, Local] = {}  # For a call that is returned: where the outer result goes.
        self.depth = 0  # Of inlining.
        self._growth = 0

    def run(self) -> bool:
        """Says whether the function has changed."""
        builder = self.builder
        self._pusher.splicer = self
        for index, block in enumerate(self._originals):
            self.is_in_loop = self._loops is not None and self._loops.innermost[index] is not None
            if index > 0:
                builder.handler = self._handlers[index]
                builder.enter(block)
            for site in self.uses.sites_in(index):
                builder.origin = site.node.origin
                self.rebuild(site)
        self._pusher.splicer = None  # The collector is off, so that cycle would keep the old scan alive.
        return self.has_changed or len(self.function.locals) > len(self.uses.variables)

    def rebuild(self, site: Site) -> None:
        """Writes one of the function's own statements or terminators again."""
        node = site.node
        if isinstance(node, Terminator):
            self.terminator(node)
        elif isinstance(node, Statement) and self.passes_over(site):
            self.builder.emit(node)
        elif isinstance(node, Statement):
            self.statement(node)

    def passes_over(self, site: Site) -> bool:
        return not site.has_call

    def statement(self, node: Statement) -> None:
        builder = self.builder
        if isinstance(node, Assign):
            self._visit_operands(node.place)
            builder.push_place(node.place)
            node.value = self.visit(node.value)
            builder.pop_place(node.place)
        elif isinstance(node, Declare):
            node.value = self.visit(node.value)
        elif isinstance(node, Evaluate):
            node.expression = self.visit(node.expression)
            if isinstance(node.expression, (Read, Constant)):
                return
        builder.emit(node)

    def terminator(self, node: Terminator) -> None:
        node.map_operands(self)
        self.builder.end(node)

    def visit(self, expression: Expression) -> Expression:
        if isinstance(expression, (Read, Constant)):
            return expression
        self._visit_operands(expression)
        folded = fold(expression)
        replacement = self.replace(expression) if folded is None else folded
        self.has_changed = self.has_changed or folded is not None or replacement is not expression
        return replacement

    def _visit_operands(self, expression: Expression) -> None:
        builder = self.builder
        start = len(builder.pending)
        expression.map_operands(self._pusher)
        if builder.spilled > start:
            expression.map_operands(_Feeder(builder.pop_from(start)))
        while len(builder.pending) > start:
            builder.pop()

    def replace(self, expression: Expression) -> Expression:
        """What stands for an expression whose operands have been dealt with. It may write statements first."""
        if isinstance(expression, Invoke):
            closure = self.definitions.maker(expression.callee)
            if isinstance(closure, Closure):
                obstacle = self._lambda_obstacle(closure.function)
                if not obstacle:
                    return self._inline_lambda(expression, closure)
                self.program.remark(closure.span, f"the lambda is not inlined: {obstacle}")
        return expression

    def evaluate_once(self, value: Expression) -> Expression:
        """Like `Builder.evaluate_once`, but keeps in sight what an upcast is of."""
        if isinstance(value, Convert) and is_plain_upcast(value):
            value.operand = self.builder.evaluate_once(value.operand)
            return value
        return self.builder.evaluate_once(value)

    def may_grow(self) -> bool:
        """Whether it is worth making the code at hand larger for a small gain."""
        runs_once = self.function.symbol.kind is FunctionKind.ENTRY and not self.is_in_loop
        return not runs_once and len(self.function.locals) < _CROWDED

    def takes_machines(self) -> bool:
        """Whether to inline a finished `async` function, which ends at its first wait."""
        return False

    def _obstacle(self, callee: Function, limit: int) -> str:
        """Why a function cannot be inlined here, if there is a reason."""
        uses = self.program.analyses(callee).uses()
        if callee.suspends and not self.takes_machines():
            return "it may wait"
        if uses.has_handlers:
            return "it has a handler"
        if uses.size > limit:
            return f"it has {uses.size} nodes, and the limit here is {limit}"
        if self.depth >= _MAX_DEPTH or (self.depth > 0 and self._growth + uses.size > _MAX_GROWTH):
            return "too much has been inlined into this call already"
        if any([call.function is callee.symbol for call in uses.calls]):
            return "it calls itself"
        return ""

    def _can_share_lambdas(self, other: FunctionSymbol) -> bool:
        """A copy of a Closure names the same lambda, which belongs to one library and has its function's generics."""
        own = self.function.symbol
        return other.library is own.library and not other.generics and not own.generics

    def inline_if_within(self, call: Call, limit: int) -> Expression:
        callee = self.program.callee(call.function)
        obstacle = "its own passes have not finished" if callee is None else self._obstacle(callee, limit)
        if callee is not None and callee.lambdas and not self._can_share_lambdas(call.function):
            obstacle = "it makes a closure, which cannot move to this function"
        if callee is None or obstacle:
            self.program.remark(call.span, f"`{call.function.full_name()}` is not inlined: {obstacle}")
            return call
        self.program.remark(call.span, f"`{call.function.full_name()}` is inlined")
        self.program.inlined.add(call.function)
        copier = self._copier(callee, call.span, call.function.generics, call.type_arguments)
        self._pass_arguments(copier, callee, call.arguments)
        if call.check is Check.REQUIRED and not is_never_null(call.arguments[0]):
            receiver = copier.expression(Read(call.span, callee.parameters[0]))
            self.builder.emit(Evaluate(call.span, NotNull(call.span, receiver)))
        return self._splice(copier, callee, call)

    def _lambda_obstacle(self, callee: Function) -> str:
        analyses = self.program.analyses(callee)
        if analyses.graph().has_cycles and not self.is_in_loop:
            return "one call costs nothing beside its loop, which the JIT compiles better on its own"
        for capture in callee.captures:
            if not capture.is_shared and capture.is_mutable and analyses.uses().of(capture).is_pointed_at:
                if ANYTHING in summarize(self.program, callee).writes:
                    return f"it may change its own copy of `{capture.name}`"
        return self._obstacle(callee, _REPEATED_LAMBDA_SIZE if callee in self._inlined_lambdas else _FIRST_LAMBDA_SIZE)

    def _inline_lambda(self, call: Invoke, closure: Closure) -> Expression:
        callee = closure.function
        self._inlined_lambdas.add(callee)
        self.program.remark(closure.span, "the lambda is inlined")
        copier = self._copier(callee, call.span, [], ())
        for index in range(len(callee.captures)):
            copier.locals[callee.captures[index]] = closure.captured[index]
        self._pass_arguments(copier, callee, call.arguments)
        return self._splice(copier, callee, call)

    def _copier(self, callee: Function, span: int, generics: list[TypeParameter], types: tuple[Type, ...]) -> Copier:
        """Code from another library takes the span of the call, so a failure in it names a line of the user's."""
        is_foreign = callee.symbol.library is not self.function.symbol.library
        origin = Origin(callee.symbol, span, self.builder.origin)
        return Copier(self.builder, callee, generics, types, span if is_foreign else NO_SPAN, origin)

    def _pass_arguments(self, copier: Copier, callee: Function, arguments: list[Expression]) -> None:
        uses = self.program.analyses(callee).uses()
        for index in range(len(arguments)):
            parameter = callee.parameters[index]
            argument = arguments[index]
            if isinstance(argument, Convert):
                argument = self.evaluate_once(argument)
            needs_local = parameter.is_mutable or uses.of(parameter).is_pointed_at or bool(callee.lambdas)
            if self._outlasts_call(argument) and not needs_local:
                copier.values[parameter] = argument
            else:
                self.builder.declare(argument.span, copier.local(parameter), argument)

    def _outlasts_call(self, argument: Expression) -> bool:
        """Whether a callee could read it at any time and see the value that it was called with."""
        if isinstance(argument, Read) and argument.local.index < len(self.uses.variables):
            return not self.uses.of(argument.local).is_in_memory
        return is_invariant(argument)

    def _splice(self, copier: Copier, callee: Function, call: Expression) -> Expression:
        builder = self.builder
        analyses = self.program.analyses(callee)
        uses = analyses.uses()
        self.has_changed = True
        self._growth = uses.size + (self._growth if self.depth > 0 else 0)
        self.depth += 1
        outer_origin = builder.origin
        was_in_loop = self.is_in_loop
        self.is_in_loop = was_in_loop or analyses.graph().has_cycles
        value: Expression = Constant(call.type, call.span, None)  # Stays so if there is no result, or no return.
        result = self._tail_results.pop(call, None)
        after = new_block("returned")
        for block in callee.blocks:
            if block.index > 0:
                builder.enter(copier.blocks[block.index])
            for statement in block.statements:
                builder.origin = copier.origin(statement.origin)
                copy = copier.statement(statement)
                if isinstance(statement, Declare) and isinstance(copy, Declare):
                    self.definitions.add(uses.of(statement.local), copy)
                self.statement(copy)
            end = block.terminator
            builder.origin = copier.origin(end.origin)
            if not isinstance(end, Return):
                self.terminator(copier.terminator(end))
                continue
            if end.value is not None:
                value = copier.expression(end.value)
                if isinstance(value, (Call, Invoke)) and len(callee.blocks) > 1:
                    result = result or builder.local("", call.type, call.span, hint_for(call))
                    self._tail_results[value] = result
                value = self.visit(value)
            if block is callee.blocks[-1] and not after.is_reached:
                break  # The only way out: the caller goes on right here.
            if end.value is not None:
                result = result or builder.local("", call.type, call.span, hint_for(call))
                if not is_read_of(value, result):
                    builder.assign(copier.span(end.span), result, value)
            builder.jump(NO_SPAN, after)
        else:
            builder.enter(after)
            if result is not None:
                self.results.add(result)
                value = Read(call.span, result)
        self.depth -= 1
        self.is_in_loop = was_in_loop
        builder.origin = outer_origin
        return value


@final
class _Pusher(Rewriter):
    def __init__(self) -> None:
        self.splicer: Splicer | None = None

    def visit(self, expression: Expression) -> Expression:
        splicer = self.splicer
        assert splicer is not None
        expression = splicer.visit(expression)
        splicer.builder.pending.append(expression)
        return expression


@final
class _Feeder(Rewriter):
    def __init__(self, operands: list[Expression]) -> None:
        self.operands = operands
        self.position = -1

    def visit(self, expression: Expression) -> Expression:
        self.position += 1
        return self.operands[self.position]
