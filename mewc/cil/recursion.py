"""Puts a check of the stack into at least one function of every circle of calls (see runtime/dotnet/stack.mew).

A circle that passes through a function value, an interface or foreign code is checked where it makes that call. Any
other lies within one library, and is checked in the function that is written last, which is the first to see it whole.
"""

from __future__ import annotations

from typing import Final

import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
from mewc.cil.emitter import Emitter
from mewc.lir.model import Call, Constant, Instruction, Label, Method, Op, SlotAccess, jump_targets
from mewc.symbols.model import FunctionKind, FunctionSymbol
from mewc.symbols.types import ANY, NamedType, Primitive, Type

_LONGEST_SEARCH: Final = 200  # Functions. Past that, a check is cheaper than knowing.


def place_of_check(e: Emitter, method: Method) -> int:
    """The index of the instruction that the check goes before, or -1 for none."""
    if e.is_runtime:
        return -1
    function = method.symbol
    callees: dict[FunctionSymbol, None] = {}
    risky: list[int] = []
    calls_unknown = False
    for index, instruction in enumerate(method.instructions):
        if isinstance(instruction, (SlotAccess, Constant)):
            continue  # Half of all instructions.
        if _runs_unknown_code(e, instruction, function):
            calls_unknown = True
            risky.append(index)
        elif isinstance(instruction, Call) and instruction.function.library is e.library and _has_code(instruction):
            callees[instruction.function] = None
            risky.append(index)
    if calls_unknown or function in callees or _leads_here(e, function, callees):
        return risky[0] if _run_once_and_together(method.instructions, risky[0], risky[-1]) else 0
    for callee in callees:
        e.unchecked_callers.setdefault(callee, []).append(function)
    return -1


def check_stack(e: Emitter) -> None:
    framework.call_runtime(e, "check_stack", sig.VOID, [])


def _run_once_and_together(body: list[Instruction], first: int, last: int) -> bool:
    """If so, the calls that end the recursion, which are often most of them, need not pass the check."""
    earlier: set[int] = set()
    for index, instruction in enumerate(body):
        if isinstance(instruction, Label):
            if first < index < last:
                return False
            if index < first:
                earlier.add(instruction.label)
        elif index > first and not earlier.isdisjoint(jump_targets(instruction)):
            return False
    return True


def _runs_unknown_code(e: Emitter, instruction: Instruction, function: FunctionSymbol) -> bool:
    kind = instruction.op
    if isinstance(instruction, Call):
        callee = instruction.function
        if callee.kind is FunctionKind.HOST or callee.kind is FunctionKind.FOREIGN:
            return not _takes_only_data(callee)
        return kind is not Op.CALL
    if kind is Op.SAME or kind is Op.HASH:  # These run only a type's own two functions, so only those can recurse.
        owner = function.owner
        if not isinstance(owner, NamedType) or function.is_extension or _is_data(instruction.type):
            return False
        definition = e.program.definition(owner.symbol)
        return function is definition.same or function is definition.hash
    return kind is Op.INVOKE or (kind is Op.TEXT and not _is_data(instruction.type))


def _has_code(call: Call) -> bool:
    return call.function.kind is not FunctionKind.VECTOR


def _is_data(type: Type) -> bool:
    return isinstance(type, Primitive) and type is not ANY


def _takes_only_data(function: FunctionSymbol) -> bool:
    receiver = function.receiver
    return (receiver is None or _is_data(receiver.type)) and all([_is_data(each.type) for each in function.parameters])


def _leads_here(e: Emitter, function: FunctionSymbol, callees: dict[FunctionSymbol, None]) -> bool:
    if not callees or function not in e.unchecked_callers:
        return False
    seen = {function}
    waiting = [function]
    while waiting:
        for caller in e.unchecked_callers.get(waiting.pop(), []):
            if caller in callees or len(seen) > _LONGEST_SEARCH:
                return True
            if caller not in seen:
                seen.add(caller)
                waiting.append(caller)
    return False
