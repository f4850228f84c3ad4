"""How many values each instruction takes from the stack, and how many it leaves there."""

from __future__ import annotations

from typing import Final

from mewc.lir.model import Call, Instruction, Join, Method, NewObject, Op
from mewc.symbols.types import VOID, FunctionType

_GROUPS: Final = {
    (0, 0): [Op.LABEL, Op.JUMP, Op.FAIL, Op.UNREACHABLE, Op.LEAVE, Op.RESUME],
    (0, 1): [
        *(Op.CONSTANT, Op.ZERO, Op.CONSTANT_ARRAY, Op.SHARED, Op.FUNCTION, Op.CAUGHT),
        *(Op.LOAD_ARGUMENT, Op.ARGUMENT_ADDRESS, Op.LOAD_LOCAL, Op.LOCAL_ADDRESS),
    ],
    (1, 0): [Op.POP, Op.STORE_ARGUMENT, Op.STORE_LOCAL, Op.JUMP_IF_TRUE, Op.JUMP_IF_FALSE, Op.SWITCH, Op.THROW],
    (1, 1): [
        *(Op.LOAD_FIELD, Op.FIELD_ADDRESS, Op.LOAD_INDIRECT, Op.LENGTH, Op.NEW_ARRAY, Op.CLOSURE),
        *(Op.NEGATE, Op.COMPLEMENT, Op.NOT, Op.TEXT, Op.CHARS_TO_STRING, Op.HASH),
        *(Op.CONVERT, Op.BOX, Op.UPCAST, Op.CAST, Op.IS_TYPE, Op.IMPLEMENTS, Op.IS_NULL, Op.NOT_NULL),
    ],
    (1, 2): [Op.DUPLICATE],
    (2, 0): [Op.STORE_FIELD, Op.STORE_INDIRECT],
    (2, 1): [
        *(Op.LOAD_ELEMENT, Op.ELEMENT_ADDRESS, Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.REMAINDER),
        *(Op.SHIFT_LEFT, Op.SHIFT_RIGHT, Op.AND, Op.OR, Op.XOR),
        *(Op.EQUAL, Op.NOT_EQUAL, Op.LESS, Op.LESS_EQUAL, Op.GREATER, Op.GREATER_EQUAL, Op.SAME),
    ],
    (3, 0): [Op.STORE_ELEMENT],
}
_FIXED: Final = {op: effect for effect, ops in _GROUPS.items() for op in ops}


def stack_effect(instruction: Instruction) -> tuple[int, int]:
    type = instruction.type
    results = 0 if type is VOID else 1
    if isinstance(instruction, Call):
        return instruction.argument_count(), results
    if isinstance(instruction, NewObject):
        return instruction.field_count, 1
    if isinstance(instruction, Join):
        return len(instruction.parts) + (1 if instruction.op is Op.APPEND else 0), results
    if instruction.op is Op.INVOKE and isinstance(type, FunctionType):
        return 1 + len(type.parameters), 0 if type.result is VOID else 1
    return (results, 0) if instruction.op is Op.RETURN else _FIXED[instruction.op]


def growth(instruction: Instruction) -> int:
    taken, left = stack_effect(instruction)
    return left - taken


def max_stack(method: Method) -> int:
    depth = deepest = 0
    for instruction in method.instructions:
        depth += growth(instruction)
        deepest = max(deepest, depth)
    return deepest
