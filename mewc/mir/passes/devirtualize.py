"""Calls an interface's method directly where the receiver's class is known, or is one of a few.

A `for` over a map or a type of the user's calls that type's `iter`. Inlining that shows the class of the enumerator, so
`next` and `current` become direct calls too. And an interface that the program declares can have no implementers but
the program's own: if they are few, testing for each is quicker than dispatching, and lets the methods be inlined.
"""

from __future__ import annotations

from typing import Final, final

from mewc.diagnostics.source import NO_SPAN
from mewc.mir.analysis.cache import Analyses
from mewc.mir.analysis.uses import Uses
from mewc.mir.builder import new_block
from mewc.mir.nodes import Call, Check, Constant, Convert, Evaluate, Expression, IsType, Local, Read
from mewc.mir.passes.dispatch import call_on, direct_call
from mewc.mir.passes.splicer import Splicer
from mewc.mir.program import Program
from mewc.mir.values import hint_for, repeat
from mewc.symbols import known
from mewc.symbols.conformance import find_method
from mewc.symbols.model import FunctionKind, LibraryKind, is_class
from mewc.symbols.operators import Conversion
from mewc.symbols.types import VOID, NamedType, Type

_MAX_SIZE: Final = 60
_MAX_CLASSES: Final = 4


def dispatches(uses: Uses) -> bool:
    return any(call.function.kind is FunctionKind.REQUIRED and not call.is_last_resort for call in uses.calls)


def devirtualize(program: Program, analyses: Analyses) -> bool:
    return _Devirtualizer(program, analyses).run()


@final
class _Devirtualizer(Splicer):
    def replace(self, expression: Expression) -> Expression:
        if not isinstance(expression, Call):
            return expression
        if expression.function.kind is not FunctionKind.REQUIRED:
            return Constant(VOID, expression.span, None) if self._ends_nothing(expression) else expression
        call = direct_call(self, expression)
        if call is None:
            classes = self._classes(expression)
            return self._test_each(expression, classes) if classes else expression
        value = self._call(call)
        is_walk = isinstance(value, Convert) and known.ENUMERATOR.matches(value.type)
        return self.evaluate_once(value) if is_walk else value

    def _ends_nothing(self, call: Call) -> bool:
        """Whether it is the `end_walk` of a known class that has no end. That use would keep the object whole."""
        type = self.definitions.holder(call.arguments[0]).type if known.END_WALK.matches(call.function) else None
        if not isinstance(type, NamedType) or type.symbol.is_interface:
            return False
        return not any([known.ENDING.matches(each.interface) for each in type.symbol.conformances])

    def _call(self, call: Call) -> Expression:
        self.program.remark(call.span, f"`{call.function.full_name()}` is called directly")
        return self.inline_if_within(call, _MAX_SIZE) if self.may_grow() else call

    def _classes(self, call: Call) -> list[Type]:
        """The classes that the receiver may have, if it is worth testing for them."""
        interface = call.arguments[0].type
        if not isinstance(interface, NamedType) or interface.symbol.library.kind is not LibraryKind.PROGRAM:
            return []
        if call.is_last_resort or not self.may_grow():
            return []
        implementers = self.program.implementers(interface.symbol)
        if len(implementers) > _MAX_CLASSES:
            return []
        types: list[Type] = [symbol.own_type() for symbol in implementers]
        classes = [type for type in types if is_class(type) and not type.is_open]
        return [type for type in classes if find_method(type, call.function, call.type_arguments)]

    def _test_each(self, call: Call, classes: list[Type]) -> Expression:
        builder = self.builder
        span = call.span
        call.arguments = [builder.evaluate_once(argument) for argument in call.arguments]
        receiver = call.arguments[0]
        result = None if call.type is VOID else builder.local("", call.type, span, hint_for(call))
        after = new_block("next")
        for type in classes:
            otherwise = new_block("else")
            builder.continue_if(IsType(span, repeat(receiver, span), type), "then", otherwise)
            exact = builder.temporary(Convert(type, span, Conversion.DOWNCAST, repeat(receiver, span), Check.PROVEN))
            direct = call_on(Read(span, exact), type, call)
            assert direct is not None
            direct.check = Check.PROVEN
            direct.arguments = [repeat(argument, span) for argument in direct.arguments]
            self._finish(self._call(direct), result)
            builder.jump(NO_SPAN, after)
            builder.enter(otherwise)
        call.is_last_resort = True  # For null, and for a struct, a union or a generic class.
        self._finish(call, result)
        builder.continue_in(NO_SPAN, after)
        return Constant(VOID, span, None) if result is None else Read(span, result)

    def _finish(self, value: Expression, result: Local | None) -> None:
        if result is not None:
            self.builder.assign(value.span, result, value)
        elif isinstance(value, Call):
            self.builder.emit(Evaluate(value.span, value))
