"""Puts a check of the stack into at least one function of every circle of calls (see runtime/dotnet/stack.mew).

A circle that passes through a function value, an interface or foreign code is checked where it makes that call. Any
other lies within one library, and is checked in the function that is written last, which is the first to see it whole.
"""

from __future__ import annotations

from typing import Final

import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
from mewc.cil.emitter import Emitter
from mewc.lir.model import Call, Instruction, Method, Op
from mewc.symbols.model import FunctionKind, FunctionSymbol
from mewc.symbols.types import ANY, NamedType, Primitive, Type

_LONGEST_SEARCH: Final = 200  # Functions. Past that, a check is cheaper than knowing.


def check_stack_if_needed(e: Emitter, method: Method) -> None:
    if not e.is_runtime and _may_recurse(e, method):
        framework.call_runtime(e, "check_stack", sig.VOID, [])


def _may_recurse(e: Emitter, method: Method) -> bool:
    function = method.symbol
    callees: dict[FunctionSymbol, None] = {}
    for instruction in method.instructions:
        if isinstance(instruction, Call):
            callee = instruction.function
            if callee.kind is FunctionKind.HOST or callee.kind is FunctionKind.FOREIGN:
                if not _takes_only_data(callee):
                    return True
            elif instruction.op is not Op.CALL:
                return True
            elif callee.library is e.library:
                callees[callee] = None
        elif _runs_unknown_code(e, instruction, function):
            return True
    if function in callees or (callees and function in e.unchecked_callers and _leads_here(e, function, callees)):
        return True
    for callee in callees:
        e.unchecked_callers.setdefault(callee, []).append(function)
    return False


def _runs_unknown_code(e: Emitter, instruction: Instruction, function: FunctionSymbol) -> bool:
    kind = instruction.op
    if kind is Op.SAME or kind is Op.HASH:  # These run only a type's own two functions, so only those can recurse.
        owner = function.owner
        if not isinstance(owner, NamedType) or function.is_extension or _is_data(instruction.type):
            return False
        definition = e.program.definition(owner.symbol)
        return function is definition.same or function is definition.hash
    return kind is Op.INVOKE or (kind is Op.TEXT and not _is_data(instruction.type))


def _is_data(type: Type) -> bool:
    return isinstance(type, Primitive) and type is not ANY


def _takes_only_data(function: FunctionSymbol) -> bool:
    receiver = function.receiver
    return (receiver is None or _is_data(receiver.type)) and all([_is_data(each.type) for each in function.parameters])


def _leads_here(e: Emitter, function: FunctionSymbol, callees: dict[FunctionSymbol, None]) -> bool:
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
