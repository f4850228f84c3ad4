"""Inlines the calls that hide something from the other passes: a lambda, a sequence, a union's case, a new object
or a generic operator.

Other small functions are left to the JIT and the C compiler, which inline them at no cost to our compile time.
"""

from __future__ import annotations

from typing import Final, final

from mewc.hir.bodies.generic_operators import instance_of
from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.uses import Site, Uses
from mewc.mir.builder import std_call
from mewc.mir.nodes import (
    Call,
    Check,
    Closure,
    Concat,
    Expression,
    Field,
    Invoke,
    Length,
    NewCase,
    NewObject,
    NotNull,
    Read,
)
from mewc.mir.passes.definitions import is_repeatable
from mewc.mir.passes.dispatch import direct_call, runs_supplied_body
from mewc.mir.passes.sources import field_value
from mewc.mir.passes.splicer import Splicer
from mewc.mir.passes.stages import is_known_sequence
from mewc.mir.program import Program
from mewc.mir.values import not_null, null_check, repeat
from mewc.symbols import known
from mewc.symbols.model import FunctionKind, LibraryKind, is_class, is_interface, is_union
from mewc.symbols.types import I32, FunctionType, NamedType, RefType, Type

# The largest callee for each reason to inline, in nodes.
_FOR_LAMBDA: Final = 250
_FOR_LOOP: Final = 150
_FOR_VALUE: Final = 60
_FOR_OPERATORS: Final = 100


def may_hide_values(uses: Uses) -> bool:
    if uses.has(Closure) or (uses.has(NewObject) and bool(uses.calls)):
        return True
    if uses.may_call(known.ASSERT) or uses.may_call(known.ITOA):
        return True
    return any(_passes_values(call) or _closes_operators(call) for call in uses.calls)


def _closes_operators(call: Call) -> bool:
    """Whether it gives closed types to a function whose operators on them are calls until it is inlined."""
    if not call.type_arguments or any([type.is_open for type in call.type_arguments]):
        return False
    bounds = [bound for parameter in call.function.type_parameters for bound in parameter.bounds]
    has_operators = any([known.is_built_in_bound(bound) and not known.DISPLAY.matches(bound) for bound in bounds])
    return has_operators or known.is_generic_operator(call.function)


def _passes_values(call: Call) -> bool:
    type = call.type
    if call.function.kind is FunctionKind.SUPPLIED or (
        isinstance(type, (NamedType, FunctionType)) and not type.is_struct
    ):
        return True
    return any([is_union(argument.type) or known.ENUMERABLE.matches(argument.type) for argument in call.arguments])


def inline(program: Program, analyses: Analyses) -> bool:
    return _Inliner(program, analyses).run()


@final
class _Inliner(Splicer):
    def passes_over(self, site: Site) -> bool:
        is_sequence = site.defined is not None and known.ENUMERABLE.matches(site.defined.type)
        return not site.has_call and not is_sequence

    def replace(self, expression: Expression) -> Expression:
        if isinstance(expression, Call):
            return self._call(expression)
        if isinstance(expression, NotNull):
            return not_null(expression.operand)
        if isinstance(expression, Field) and isinstance(expression.receiver, NewObject):
            expression.receiver = self.builder.evaluate_once(expression.receiver)  # For `scalars`.
        elif isinstance(expression, NewObject) and is_known_sequence(expression):
            expression.values = [self.evaluate_once(value) for value in expression.values]  # For `fuse`.
        return super().replace(expression)

    def _call(self, call: Call) -> Expression:
        if call.function.kind is FunctionKind.SUPPLIED and not runs_supplied_body(self, call):
            direct = direct_call(self, call)
            if direct is None:
                return call
            call = direct
        symbol = call.function
        if known.ITOA.matches(symbol):
            return Concat(call.span, call.arguments)
        if known.EXPECTED_COUNT.matches(symbol):
            return self._expected_count(call.arguments[0], call.span) or call
        if known.is_generic_operator(symbol) and _closes_operators(call):
            instance = instance_of(self.program.world, symbol, call.type_arguments)
            plain = Call(call.type, call.span, instance, (), call.arguments, Check.NONE)
            inlined = self.inline_if_within(plain, _FOR_LAMBDA)
            return call if inlined is plain else inlined  # No assembly holds the instance.
        if not symbol.has_body() or symbol.is_noreturn:
            return call
        if symbol.attributes and any([attribute.name == "apart" for attribute in symbol.attributes]):
            return call  # The runtime library keeps what is rare out of what must be compiled at every start.
        limit = self._size_limit(call)
        if _closes_operators(call) and self.may_grow():
            limit = max(limit, _FOR_OPERATORS)
        return self.inline_if_within(call, limit) if limit > 0 else call

    def _size_limit(self, call: Call) -> int:
        """How large the callee may be for inlining to pay, or 0. Its body is read only if the call gives cause."""
        symbol = call.function
        maker = self.definitions.maker
        is_standard = symbol.library.kind is LibraryKind.STD
        is_promising = is_union(call.type) or (known.ASSERT.matches(symbol) and isinstance(call.arguments[1], Concat))
        limit = _FOR_VALUE if known.ENUMERABLE.matches(call.type) or isinstance(call.type, FunctionType) else 0
        for argument in call.arguments:
            type = argument.type
            if isinstance(type, FunctionType):
                if isinstance(maker(argument), Closure) and self._contains(call, Invoke):
                    return _FOR_LAMBDA
            elif is_union(type):
                is_promising = True
                limit = max(limit, _FOR_VALUE) if is_standard and self._is_built(argument) else limit
            elif (isinstance(type, RefType) or is_interface(type)) and _is_fusable(maker(argument)):
                if (is_standard and symbol.kind is FunctionKind.SUPPLIED) or self._walks(call):
                    limit = _FOR_LOOP
            elif not is_standard and is_class(type) and isinstance(maker(argument), NewObject):
                is_promising = True
        if not is_standard and is_class(call.type) and (self._contains(call, NewObject) or self._contains(call, Call)):
            is_promising = True
        return max(limit, _FOR_VALUE) if is_promising and self.may_grow() else limit

    def _contains(self, call: Call, kind: type) -> bool:
        callee = self.program.callee(call.function)
        return callee is not None and self.program.analyses(callee).uses().has(kind)

    def _walks(self, call: Call) -> bool:
        callee = self.program.callee(call.function)
        return callee is not None and self.program.analyses(callee).uses().may_call(known.ITER)

    def _expected_count(self, sequence: Expression, span: int) -> Expression | None:
        """A first size for the array that collects a sequence. It fails only if the walk's first step would."""
        made = self.definitions.maker(sequence)
        if isinstance(made, NewObject):
            for entry in (known.MAP_SOURCE, known.ENUMERATE_SOURCE, known.ARRAY_ENUMERABLE_ITEMS):
                source = field_value(made, entry) if entry.owner.matches(made.type) else None
                if source is not None and is_repeatable(source):
                    if entry is known.ARRAY_ENUMERABLE_ITEMS:
                        return Length(span, repeat(source, span), null_check(source))
                    return self._expected_count(source, span)
        collection = self.definitions.holder(sequence)
        type = collection.type
        if not isinstance(collection, Read) or not _is_walked_directly(type):
            return None
        if known.LIST.matches(type):
            return Field(I32, span, repeat(collection, span), known.LIST_SIZE.of(type), null_check(collection))
        return std_call(self.program.world, span, known.EXPECTED_RANGE_COUNT, [repeat(collection, span)])

    def _is_built(self, value: Expression) -> bool:
        """Whether each path to here has just chosen the case of this union."""
        made = self.definitions.maker(value)
        return isinstance(made, NewCase) or (isinstance(made, Read) and made.local in self.results)


def _is_fusable(made: Expression) -> bool:
    return is_known_sequence(made) or _is_walked_directly(made.type)


def _is_walked_directly(type: Type) -> bool:
    return known.LIST.matches(type) or known.RANGE.matches(type)
