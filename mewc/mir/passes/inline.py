"""Inlines the calls that hide something from the other passes: a lambda, a sequence, a union's case or a new object.

Other small functions are left to the JIT and the C compiler, which inline them at no cost to our compile time.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mewc.mir import features
from mewc.mir.nodes import Call, Closure, Concat, Expression, Field, Function, Length, NewCase, NewObject, NotNull, Read
from mewc.mir.passes.dispatch import direct_call, runs_supplied_body
from mewc.mir.passes.facts import is_settled, is_std_sequence, maker, origin, sequence_source, std_name
from mewc.mir.passes.splicer import Splicer
from mewc.mir.values import address_of, is_class, is_interface, is_std, is_union, not_null, null_check, repeat
from mewc.symbols import known
from mewc.symbols.model import FunctionKind, LibraryKind
from mewc.symbols.types import I32, FunctionType, NamedType, RefType, Type

if TYPE_CHECKING:
    from mewc.mir.program import Program

# The largest callee for each reason to inline, in nodes.
_FOR_LAMBDA: Final = 250
_FOR_LOOP: Final = 150
_FOR_VALUE: Final = 60


def inline(program: Program, function: Function) -> None:
    _Inliner(program, function).run()


@final
class _Inliner(Splicer):
    def replace(self, expression: Expression) -> Expression:
        if isinstance(expression, Call):
            return self._call(expression)
        if isinstance(expression, NotNull):
            return not_null(expression.operand)
        if isinstance(expression, Field) and is_class(expression.receiver.type):
            if isinstance(expression.receiver, NewObject):
                expression.receiver = self.builder.stable(expression.receiver)  # For `scalars`.
            return expression
        if isinstance(expression, NewObject) and is_std_sequence(expression):
            expression.values = [self.settle(value) for value in expression.values]  # For `fuse` to pick up.
            return expression
        return super().replace(expression)

    def _call(self, call: Call) -> Expression:
        if call.function.kind is FunctionKind.SUPPLIED and not runs_supplied_body(self.function, call):
            direct = direct_call(call)
            if direct is None:
                return call
            call = direct
        symbol = call.function
        if is_std(symbol, "expected_count"):
            return self._length(call.arguments[0], call.span) or call
        if not symbol.has_body() or symbol.is_noreturn:
            return call
        if symbol.attributes and any([attribute.name == "apart" for attribute in symbol.attributes]):
            return call  # The runtime library keeps what is rare out of what must be compiled at every start.
        limit = self._size_limit(call)
        return self.inline_if_within(call, limit) if limit > 0 else call

    def _size_limit(self, call: Call) -> int:
        """How large the callee may be for inlining to pay, or 0. Its body is read only if the call gives cause."""
        symbol = call.function
        is_standard = symbol.library.kind is LibraryKind.STD
        is_promising = is_union(call.type) or (is_std(symbol, "assert") and isinstance(call.arguments[1], Concat))
        limit = _FOR_VALUE if std_name(call.type) == "Enumerable" or isinstance(call.type, FunctionType) else 0
        for argument in call.arguments:
            type = argument.type
            if isinstance(type, FunctionType):
                if isinstance(maker(argument), Closure) and self._has(call, features.INVOKES):
                    return _FOR_LAMBDA
            elif is_union(type):
                is_promising = True
                limit = max(limit, _FOR_VALUE) if is_standard and self._is_built(argument) else limit
            elif (isinstance(type, RefType) or is_interface(type)) and _is_fusable(argument):
                if (is_standard and symbol.kind is FunctionKind.SUPPLIED) or self._has(call, features.WALKS):
                    limit = _FOR_LOOP
            elif not is_standard and is_class(type) and isinstance(maker(argument), NewObject):
                is_promising = True
        if not is_standard and is_class(call.type) and self._has(call, features.OBJECTS | features.PASSES_VALUES):
            is_promising = True
        return max(limit, _FOR_VALUE) if is_promising and self.may_grow() else limit

    def _has(self, call: Call, wanted: int) -> bool:
        callee = self.program.callee(call.function)
        return callee is not None and callee.features & wanted != 0

    def _length(self, sequence: Expression, span: int) -> Expression | None:
        """How many elements a sequence has now, if that is known without walking it."""
        made = maker(sequence)
        if isinstance(made, NewObject) and is_std_sequence(made):
            source = sequence_source(made)
            if not is_settled(source):
                return None
            if std_name(made.type) == "ArrayEnumerable":
                return Length(span, repeat(source, span), null_check(source))
            return self._length(source, span) if std_name(made.type) == "MapEnumerable" else None
        collection = origin(sequence)
        type = collection.type
        if not isinstance(collection, Read) or not isinstance(type, NamedType) or not _is_walked_directly(type):
            return None
        receiver = address_of(repeat(collection, span)) if type.is_struct else repeat(collection, span)
        count = self.program.world.known_function(
            known.RANGE_COUNT if type.is_struct else known.KnownFunction(known.LIST, "count")
        )
        return Call(I32, span, count, type.arguments, [receiver], null_check(receiver))

    def _is_built(self, value: Expression) -> bool:
        """Whether each path to here has just chosen the case of this union."""
        made = maker(value)
        return isinstance(made, NewCase) or (isinstance(made, Read) and made.local in self.results)


def _is_fusable(sequence: Expression) -> bool:
    made = maker(sequence)
    return is_std_sequence(made) or _is_walked_directly(made.type)


def _is_walked_directly(type: Type) -> bool:
    name = std_name(type)
    return name == "List" or name == "Range"
