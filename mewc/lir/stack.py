"""Follows the types on the evaluation stack through a method, and objects to any that an instruction cannot take."""

from __future__ import annotations

from typing import Final, final

import mewc.lir.model as lir
from mewc.lir.model import Instruction, Method, Op, Program, Storage
from mewc.symbols import known
from mewc.symbols.host import lambda_signature
from mewc.symbols.types import (
    ANY,
    BOOL,
    CHAR,
    F32,
    F64,
    I32,
    I64,
    STRING,
    U32,
    U64,
    VOID,
    FunctionType,
    NamedType,
    Primitive,
    Type,
    TypeParameter,
    function_type,
    is_joinable,
)

_INTEGERS: Final[list[Type]] = [I32, I64, U32, U64]
_NUMBERS: Final[list[Type]] = [I32, I64, U32, U64, F32, F64]
_ARITHMETIC: Final = [Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.REMAINDER]
_COMPARISONS: Final = [Op.EQUAL, Op.NOT_EQUAL, Op.LESS, Op.LESS_EQUAL, Op.GREATER, Op.GREATER_EQUAL]


@final
class Misfit(Exception):
    """An instruction does not fit the stack, or its own operands."""


def require(holds: bool, complaint: str) -> None:
    if not holds:
        raise Misfit(complaint)


@final
class Stack:
    def __init__(self, program: Program, method: Method) -> None:
        self.program = program
        self.method = method
        self.types: list[Type] = []

    def step(self, instruction: Instruction) -> None:
        result = self._access(instruction)
        if result is None:
            result = self._compute(instruction)
        if result is None:
            result = self._convert(instruction)
        if result is None:
            result = self._call(instruction)
        if result is None:
            self._control(instruction)
            require(not self.types, "the stack is not empty")
        elif result is not VOID:
            self.types.append(result)

    def _pop(self) -> Type:
        require(len(self.types) > 0, "the stack is empty")
        return self.types.pop()

    def _take(self, *wanted: Type) -> None:
        for type in reversed(wanted):
            found = self._pop()
            if found is not type:
                raise Misfit(f"it takes '{type}', but the stack holds '{found}'")

    def _is_struct(self, type: Type) -> bool:
        if not isinstance(type, NamedType):
            return False
        symbol = type.symbol
        return type.is_struct or (symbol.is_union and self.program.definition(symbol).storage is Storage.STRUCT)

    def _is_reference(self, type: Type) -> bool:
        return type.is_nullable or (isinstance(type, NamedType) and not self._is_struct(type))

    def _access(self, instruction: Instruction) -> Type | None:
        """Like the three below, gives what the instruction pushes, or None if it is of another family."""
        op = instruction.op
        type = instruction.type
        if op is Op.CONSTANT or op is Op.ZERO or op is Op.CAUGHT:
            require(type is not VOID, "it has no value")
            return type
        if isinstance(instruction, lir.SlotAccess):
            slots = self.method.slots_of(instruction)
            require(0 <= instruction.slot < len(slots), "there is no such slot")
            require(slots[instruction.slot].type is type, "the slot has another type")
        if op is Op.LOAD_LOCAL or op is Op.LOAD_ARGUMENT:
            return type
        if op is Op.LOCAL_ADDRESS or op is Op.ARGUMENT_ADDRESS:
            return type.reference()
        if op is Op.STORE_LOCAL or op is Op.STORE_ARGUMENT or op is Op.POP:
            self._take(type)
            return VOID
        if op is Op.DUPLICATE:
            self._take(type)
            self.types.append(type)
            return type
        if isinstance(instruction, lir.FieldAccess):
            return self._field(instruction)
        if op is Op.LOAD_ELEMENT or op is Op.ELEMENT_ADDRESS:
            self._take(type.array(), I32)
            return type if op is Op.LOAD_ELEMENT else type.reference()
        if op is Op.STORE_ELEMENT:
            self._take(type.array(), I32, type)
            return VOID
        if op is Op.LOAD_INDIRECT:
            self._take(type.reference())
            return type
        if op is Op.STORE_INDIRECT:
            self._take(type.reference(), type)
            return VOID
        if op is Op.LENGTH:
            self._take(type.array())
            return I32
        if op is Op.NEW_ARRAY:
            self._take(I32)
            return type.array()
        if op is Op.CONSTANT_ARRAY:
            return type.array()
        if op is Op.NEW_OBJECT or op is Op.SHARED:
            return self._object(instruction)
        return None

    def _field(self, instruction: lir.FieldAccess) -> Type:
        owner = instruction.type
        field = instruction.field
        if not isinstance(owner, NamedType):
            raise Misfit(f"'{owner}' has no fields")
        is_own = (
            field.owner is owner.symbol.own_type()
            if owner.symbol.host
            else field in self.program.definition(owner.symbol).fields
        )
        require(is_own, f"'{owner}' has no field '{field.name}'")
        type = owner.specialize(field.type)
        if instruction.op is Op.STORE_FIELD:
            self._take(type)
        by_value = instruction.op is Op.LOAD_FIELD and len(self.types) > 0 and self.types[-1] is owner
        self._take(owner.reference() if self._is_struct(owner) and not by_value else owner)
        if instruction.op is Op.STORE_FIELD:
            return VOID
        return type if instruction.op is Op.LOAD_FIELD else type.reference()

    def _object(self, instruction: Instruction) -> Type:
        type = instruction.type
        if not isinstance(type, NamedType):
            raise Misfit(f"'{type}' is no class or struct")
        definition = self.program.definition(type.symbol)
        require(not definition.is_abstract and definition.storage is not Storage.INTERFACE, f"'{type}' is abstract")
        require((definition.shared is not None) == (instruction.op is Op.SHARED), f"'{type}' is not made this way")
        if definition.shared is None:
            inherited = [] if definition.base is None else self.program.definition(definition.base.symbol).fields
            self._take(*[type.specialize(field.type) for field in inherited + definition.fields])
        return type

    def _compute(self, instruction: Instruction) -> Type | None:
        op = instruction.op
        type = instruction.type
        if op in _ARITHMETIC or op is Op.AND or op is Op.OR or op is Op.XOR:
            allowed = type in _NUMBERS if op in _ARITHMETIC else type in _INTEGERS or type is BOOL
            require(allowed, f"it does not work on '{type}'")
            self._take(type, type)
            return type
        if op in _COMPARISONS or op is Op.SAME:
            require(op is Op.SAME or type is STRING or type is BOOL or _is_numeric(type), f"it compares no '{type}'")
            self._take(type, type)
            return BOOL
        if op is Op.SHIFT_LEFT or op is Op.SHIFT_RIGHT:
            require(type in _INTEGERS, f"it does not work on '{type}'")
            self._take(type, I32)
            return type
        if op is Op.NEGATE or op is Op.COMPLEMENT or op is Op.NOT:
            allowed = type is BOOL if op is Op.NOT else type in (_NUMBERS if op is Op.NEGATE else _INTEGERS)
            require(allowed, f"it does not work on '{type}'")
            self._take(type)
            return type
        if op is Op.TEXT or op is Op.HASH:
            self._take(type)
            return STRING if op is Op.TEXT else I32
        if isinstance(instruction, lir.Join):
            for before, part in zip((VOID, *instruction.parts), instruction.parts, strict=False):
                is_offsets = before is STRING and known.RANGE.matches(part)
                require(is_joinable(part) or is_offsets, "a part has to become text first")
            self._take(*instruction.parts)
            if op is Op.APPEND:
                self._take(ANY)
            return STRING if op is Op.CONCAT else VOID
        if op is Op.CHARS_TO_STRING:
            self._take(CHAR.array())
            return STRING
        return None

    def _convert(self, instruction: Instruction) -> Type | None:
        op = instruction.op
        type = instruction.type
        if isinstance(instruction, lir.Conversion):
            source = instruction.source
            if op is Op.CONVERT:
                fits = (_is_numeric(source) or source is BOOL) and _is_numeric(type)
            else:
                fits = self._is_reference(source) == (op is not Op.BOX) and (op is Op.CAST or self._is_reference(type))
            require(fits, f"it cannot turn '{source}' into '{type}'")
            self._take(source)
            return type
        if op is Op.IS_TYPE or op is Op.IS_NULL:
            require(self._is_reference(self._pop()), "it takes a reference")
            return BOOL
        if isinstance(instruction, lir.Implements):
            self._take(instruction.constraint.reference())
            return BOOL
        if op is Op.NOT_NULL:
            require(self._is_reference(type) or isinstance(type, TypeParameter), f"'{type}' is never null")
            self._take(type)
            return type
        return None

    def _call(self, instruction: Instruction) -> Type | None:
        op = instruction.op
        type = instruction.type
        if op is Op.INVOKE:
            if not isinstance(type, FunctionType):
                raise Misfit(f"'{type}' is no function type")
            self._take(type, *type.parameters)
            return type.result
        if not isinstance(instruction, (lir.Call, lir.FunctionValue)):
            return None
        function = instruction.function
        require(len(instruction.types) == len(function.generics), "the number of type arguments is wrong")
        result = function.result.substitute(function.generics, instruction.types)
        parameters: list[Type] = []
        for parameter in function.parameters:
            wanted = parameter.type.substitute(function.generics, instruction.types)
            parameters.append(wanted.reference() if parameter.is_by_reference else wanted)
        if isinstance(instruction, lir.FunctionValue):
            fits = lambda_signature(type) is function_type(tuple(parameters), result)
            require(fits and (function.receiver is None) == (op is Op.FUNCTION), f"the lambda is no '{type}'")
        else:
            require(type is result, f"the function gives '{result}', not '{type}'")
            self._take(*parameters)
        self._receiver(instruction)
        return type

    def _receiver(self, instruction: lir.Call | lir.FunctionValue) -> None:
        function = instruction.function
        receiver = function.receiver
        if receiver is None:
            return
        type = receiver.type.substitute(function.generics, instruction.types)
        if isinstance(instruction, lir.Call) and instruction.constraint is not None:
            require(instruction.op is Op.CALL_CONSTRAINED, "it has a constraint")
            self._take(instruction.constraint.reference())
        elif instruction.op is Op.CALL_VIRTUAL:
            require(self._is_reference(self._pop()), "the receiver is no reference")
        elif function.host is not None:
            self._pop()  # A .NET member may be inherited.
        elif receiver.is_by_reference or (self._is_struct(type) and not function.is_extension):
            self._take(type.reference())
        else:
            self._take(type)

    def _control(self, instruction: Instruction) -> None:
        op = instruction.op
        if op is Op.JUMP_IF_TRUE or op is Op.JUMP_IF_FALSE:
            self._take(BOOL)
        elif op is Op.SWITCH:
            self._take(I32)
        elif op is Op.THROW:
            self._take(instruction.type)
        elif op is Op.RETURN:
            result = self.method.symbol.result
            require(instruction.type is result, f"the function gives '{result}', not '{instruction.type}'")
            if result is not VOID:
                self._take(result)


def _is_numeric(type: Type) -> bool:
    if isinstance(type, NamedType):
        return type.symbol.host is not None and type.symbol.host.underlying is not None
    return isinstance(type, Primitive) and (type.is_number or type is CHAR)


def stacks_after(program: Program, method: Method) -> list[list[Type]]:
    """The types on the stack after each instruction, bottom first."""
    stack = Stack(program, method)
    after: list[list[Type]] = []
    for instruction in method.instructions:
        stack.step(instruction)
        after.append(list(stack.types))
    return after
