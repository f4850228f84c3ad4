"""Gives a program its own copy of a generic function for each list of closed types, on a target that shares code.

.NET compiles one body for all reference types, which has to find out at run time how to compare, hash or call a `T`.
A copy is a static function over the same generic classes, so every value keeps its type and can go to any library.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

import mewc.lir.model as lir
from mewc.lir.made import add_parameter, make_function
from mewc.lir.model import Call, Instruction, Method, Op, Slot, SlotAccess, is_derived
from mewc.symbols import known
from mewc.symbols.conformance import find_method
from mewc.symbols.model import FunctionKind, FunctionSymbol, Library, LibraryKind, Visibility
from mewc.symbols.types import NamedType, Type, TypeParameter, substitute_all

if TYPE_CHECKING:
    from mewc.lir.program import LoweredProgram

_MAX_DEPTH: Final = 4  # Of type arguments, which a recursive function may nest without end.
_MAX_WAITING: Final = 30
_SMALL: Final = 40  # In instructions: about as much as the JIT inlines.
_ASKS_THE_TYPE: Final = frozenset([Op.SAME, Op.HASH, Op.INVOKE])


@final
class Copies:
    def __init__(self, program: LoweredProgram, library: Library) -> None:
        self.program = program
        self.library = library
        self.sources: dict[FunctionSymbol, tuple[Method, tuple[Type, ...]]] = {}  # By copy.
        self._copies: dict[tuple[FunctionSymbol, tuple[Type, ...]], FunctionSymbol | None] = {}
        self._templates: dict[FunctionSymbol, Method | None] = {}
        self._waiting = 0

    def redirect(self, method: Method) -> Method:
        """The method, or a twin whose calls go to copies."""
        targets: dict[Instruction, FunctionSymbol] = {}
        for instruction in method.instructions:
            if isinstance(instruction, Call) and instruction.types:
                copy = self._target(instruction)
                if copy is not None:
                    targets[instruction] = copy
        if len(method.instructions) <= _SMALL and method.symbol.kind is FunctionKind.PLAIN:
            self._alternate(method, targets)
        if not targets:
            return method
        twin = _like(method, method.symbol)
        twin.arguments, twin.locals, twin.origins = method.arguments, list(method.locals), method.origins
        spare: dict[tuple[Type, int], int] = {}
        for instruction in method.instructions:
            target = targets.get(instruction)
            if target is None:
                twin.instructions.append(instruction)
                continue
            start = len(twin.instructions)
            if instruction.is_checked and instruction.op is Op.CALL:
                _check_receiver(twin, instruction.span, target, spare)
            twin.instructions.append(Call(Op.CALL, instruction.span, instruction.type, target, ()))
            twin.instructions[start].statement = instruction.statement
        return twin

    def _alternate(self, method: Method, targets: dict[Instruction, FunctionSymbol]) -> None:
        """A small function that calls itself twice or more calls a copy instead, which calls the function.

        The JIT can then inline one into the other, and only one of them checks the stack.
        """
        function = method.symbol
        calls = [each for each in method.instructions if isinstance(each, Call) and each.function is function]
        if len(calls) > 1 and not function.generics and not is_derived(function):
            copy = self._declare(function, method, ())
            for call in calls:
                targets[call] = copy

    def method(self, copy: FunctionSymbol) -> Method:
        template, types = self.sources[copy]
        generics = template.symbol.generics
        method = _like(template, copy)
        method.arguments = _close_slots(template.arguments, generics, types)
        method.locals = _close_slots(template.locals, generics, types)
        method.instructions = [_close(instruction, generics, types) for instruction in template.instructions]
        return method

    def _target(self, call: Call) -> FunctionSymbol | None:
        if call.op is Op.CALL:
            return self._copy(call.function, call.types)
        receiver = call.constraint
        if receiver is None or not receiver.is_struct or call.function.kind is FunctionKind.SUPPLIED:
            return None
        found = find_method(receiver, call.function, call.types)
        return None if found is None else self._copy(found[0], found[1])

    def _copy(self, function: FunctionSymbol, types: tuple[Type, ...]) -> FunctionSymbol | None:
        key = (function, types)
        if key not in self._copies:
            self._copies[key] = self._make(function, types)
        return self._copies[key]

    def _make(self, function: FunctionSymbol, types: tuple[Type, ...]) -> FunctionSymbol | None:
        if any([type.is_open or type.depth > _MAX_DEPTH for type in types]):
            return None
        if known.is_generic_operator(function):
            if known.GENERIC_EQUAL.matches(function) and isinstance(types[0], NamedType):
                return None
            instance = self.program.instance(function, types)
            template = None if instance is None else self._portable(instance)
        else:
            template = self._template(function) if any([self._is_shared(type) for type in types]) else None
        return None if template is None else self._declare(function, template, types)

    def _declare(self, function: FunctionSymbol, template: Method, types: tuple[Type, ...]) -> FunctionSymbol:
        generics = template.symbol.generics
        name = f"{function.full_name() if function.owner else function.name}$<{', '.join([str(t) for t in types])}>"
        result = template.symbol.result.substitute(generics, types)
        copy = make_function(name, self.library, Visibility.INTERNAL, result)
        copy.kind = FunctionKind.COPY
        copy.span = function.span
        copy.attributes = function.attributes
        for slot in template.arguments:
            add_parameter(copy, slot.name, slot.type.substitute(generics, types))
        self.sources[copy] = (template, types)
        return copy

    def _is_shared(self, type: Type) -> bool:
        """The JIT makes its own copy for a value type, unless that is generic in a reference."""
        if self.program.unions.is_reference(type):
            return True
        return isinstance(type, NamedType) and any([self._is_shared(argument) for argument in type.arguments])

    def _template(self, function: FunctionSymbol) -> Method | None:
        """The body of a function that gains from being copied. Any other is better compiled once for all."""
        if function not in self._templates and self._waiting < _MAX_WAITING:
            self._templates[function] = None
            self._waiting += 1
            method = self._portable(function)
            if method is not None and any([self._asks_the_type(instruction) for instruction in method.instructions]):
                self._templates[function] = method
            self._waiting -= 1
        return self._templates.get(function)

    def _asks_the_type(self, instruction: Instruction) -> bool:
        if not isinstance(instruction, Call):
            return instruction.type.is_open and instruction.op in _ASKS_THE_TYPE
        if instruction.constraint is not None:
            return instruction.constraint.is_open
        if not any([type.is_open for type in instruction.types]):
            return False
        function = instruction.function
        return instruction.op is not Op.CALL or known.is_generic_operator(function) or bool(self._template(function))

    def _portable(self, function: FunctionSymbol) -> Method | None:
        """The body, unless it names what the compiler made for its own assembly, or has lines in another's PDB."""
        if function.library is not self.library and function.library.kind is not LibraryKind.STD:
            return None
        if not function.has_body() or is_derived(function) or function.kind is FunctionKind.LAMBDA:
            return None
        body = self.program.mir.body(function)
        if body.lambdas or any([local.is_shared for local in body.locals]):
            return None
        method = self.program.lower(function, True)
        for instruction in method.instructions if function.library is not self.library else []:
            if isinstance(instruction, Call) and is_derived(instruction.function):
                return None
        return method


def _like(method: Method, symbol: FunctionSymbol) -> Method:
    twin = Method(symbol)
    twin.labels = method.labels
    twin.regions = method.regions
    twin.has_side_entries = method.has_side_entries
    return twin


def _check_receiver(method: Method, span: int, callee: FunctionSymbol, spare: dict[tuple[Type, int], int]) -> None:
    """A static call checks nothing. The receiver lies under the arguments, which wait in `spare` locals meanwhile."""
    waiting: list[SlotAccess] = []
    for index in range(len(callee.parameters) - 1, 0, -1):
        type = callee.parameters[index].type
        slot = spare.setdefault((type, index), len(method.locals))
        if slot == len(method.locals):
            method.locals.append(Slot("", type, 0, "argument"))
        method.instructions.append(SlotAccess(Op.STORE_LOCAL, span, type, slot))
        waiting.append(SlotAccess(Op.LOAD_LOCAL, span, type, slot))
    method.instructions.append(Instruction(Op.NOT_NULL, span, callee.parameters[0].type))
    method.instructions.extend(reversed(waiting))


def _close_slots(slots: list[Slot], generics: list[TypeParameter], types: tuple[Type, ...]) -> list[Slot]:
    return [Slot(slot.name, slot.type.substitute(generics, types), slot.scope, slot.hint) for slot in slots]


def _close(old: Instruction, generics: list[TypeParameter], types: tuple[Type, ...]) -> Instruction:
    type = old.type.substitute(generics, types)
    new: Instruction
    if isinstance(old, Call):
        call = Call(old.op, old.span, type, old.function, substitute_all(old.types, generics, types))
        call.constraint = None if old.constraint is None else old.constraint.substitute(generics, types)
        new = call
    elif isinstance(old, lir.Conversion):
        new = lir.Conversion(old.op, old.span, old.source.substitute(generics, types), type)
    elif isinstance(old, lir.Implements):
        new = lir.Implements(old.span, type, old.constraint.substitute(generics, types))
    elif type is old.type:
        return old
    elif isinstance(old, SlotAccess):
        new = SlotAccess(old.op, old.span, type, old.slot)
    elif isinstance(old, lir.FieldAccess):
        new = lir.FieldAccess(old.op, old.span, type, old.field)
    elif isinstance(old, lir.NewObject):
        new = lir.NewObject(old.span, type, old.field_count, old.case)
    else:
        new = Instruction(old.op, old.span, type)
    new.is_checked = old.is_checked
    new.statement = old.statement
    return new
