"""Computes a small choice between integers without a branch, which data often makes hard to predict.

The JIT does so only outside loops. A running minimum or maximum keeps its branch: that is rarely taken, whereas
arithmetic would make each round wait for the one before.
"""

from __future__ import annotations

from mewc.mir.builder import assignment
from mewc.mir.dotnet.twins import twin_of
from mewc.mir.nodes import (
    Assign,
    BinaryOperation,
    Block,
    Branch,
    Check,
    Constant,
    Convert,
    Declare,
    Expression,
    Function,
    Jump,
    Local,
    Read,
    Return,
    Statement,
    UnaryOperation,
)
from mewc.mir.program import Program
from mewc.mir.values import is_constant, is_read_of, repeat
from mewc.symbols.operators import Binary, Conversion, Unary
from mewc.symbols.types import Primitive, Type


def select(program: Program, function: Function) -> Function:
    twin = function
    gone: set[int] = set()
    for block in function.blocks:
        end = block.terminator
        arms = _arms(block, end) if isinstance(end, Branch) else []
        if not arms or not isinstance(end, Branch) or end.then is end.otherwise:
            continue
        if any([len(program.analyses(function).graph().predecessors[arm.index]) > 1 for arm in arms]):
            continue
        twin = twin_of(function) if twin is function else twin
        _replace(twin, twin.blocks[block.index], end, arms)
        gone.update([arm.index for arm in arms])
        program.remark(end.span, "on .NET, the choice is computed without a branch")
    if gone:
        twin.set_blocks([block for block in twin.blocks if block.index not in gone])
    return twin


def _is_whole(type: Type) -> bool:
    return isinstance(type, Primitive) and type.is_integer and type.bits >= 32


def _outcome(arm: Block) -> tuple[Local | None, Expression, Block | None] | None:
    """For a block that only sets an integer: the local, its value and the next block. One that returns has neither."""
    end = arm.terminator
    if isinstance(end, Return) and end.value is not None and not arm.statements:
        return (None, end.value, None) if _is_whole(end.value.type) else None
    statement = arm.statements[0] if len(arm.statements) == 1 else None
    if not isinstance(statement, Assign) or not isinstance(end, Jump):
        return None
    place = statement.place
    if isinstance(place, Read) and _is_whole(place.type) and not place.local.is_shared:
        return place.local, statement.value, end.target
    return None


def _is_at_hand(value: Expression, but: Local | None) -> bool:
    if isinstance(value, Convert):
        return value.conversion is Conversion.NUMERIC and _is_whole(value.type) and _is_at_hand(value.operand, but)
    return isinstance(value, Constant) or (isinstance(value, Read) and value.local is not but)


def _is_comparison(test: Expression) -> bool:
    """Only these are sure to give exactly 0 or 1."""
    return isinstance(test, BinaryOperation) and isinstance(test.left.type, Primitive) and test.left.type.bits > 0


def _arms(block: Block, end: Branch) -> list[Block]:
    """The blocks that can go: both for `if c { a } else { b }`, and the first for `if c { x += a; }`."""
    first = _outcome(end.then)
    if first is None or not _is_comparison(end.condition) or end.then.handler is not block.handler:
        return []
    local, value, join = first
    if join is end.otherwise:
        if not isinstance(value, BinaryOperation) or value.operator not in (Binary.ADD, Binary.SUBTRACT):
            return []
        return [end.then] if is_read_of(value.left, local) and _is_at_hand(value.right, local) else []
    second = _outcome(end.otherwise)
    if second is None or second[0] is not local or second[2] is not join or end.otherwise.handler is not block.handler:
        return []
    return [end.then, end.otherwise] if _is_at_hand(value, local) and _is_at_hand(second[1], local) else []


def _replace(twin: Function, block: Block, end: Branch, arms: list[Block]) -> None:
    first, last = _outcome(arms[0]), _outcome(arms[-1])
    assert first is not None and last is not None
    local, value, join = first
    span, other = end.span, last[1]
    bit = twin.add_local("", value.type, span, "bit")
    added: list[Statement] = [
        Declare(span, bit, Convert(bit.type, span, Conversion.NUMERIC, end.condition, Check.NONE))
    ]
    if isinstance(value, BinaryOperation):
        value = _operate(value.operator, value.left, _times(bit, value.right))
    elif is_constant(other, 0):
        value = _times(bit, value)
    else:
        value = _operate(Binary.XOR, _times(bit, _operate(Binary.XOR, value, other)), repeat(other, span))
    if local is None or join is None:
        block.terminator = Return(span, value)
    else:
        added.append(assignment(span, local, value))
        block.terminator = Jump(span, twin.blocks[join.index])
    for statement in added:
        statement.origin = end.origin
    block.statements.extend(added)
    block.terminator.origin = end.origin


def _times(bit: Local, value: Expression) -> Expression:
    read = Read(value.span, bit)
    if is_constant(value, 1):
        return read
    return _operate(Binary.AND, UnaryOperation(bit.type, value.span, Unary.NEGATE, read), value)


def _operate(operator: Binary, left: Expression, right: Expression) -> Expression:
    return BinaryOperation(left.type, left.span, operator, left, right, Check.NONE)
