"""IL for regions and their handlers: a `catch` clause for a `try`, and a `fault` clause for deferred code."""

from __future__ import annotations

from typing import Final

import mewc.cil.ecma.opcodes as op
import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
from mewc.cil.ecma.code import CATCH, FAULT, Clause
from mewc.cil.emitter import Emitter
from mewc.lir.model import Instruction, Method, Op

_EXCEPTION: Final = "System.Exception"


def begin(e: Emitter, method: Method) -> None:
    """A failure in .NET code skips the end of its bracket (see sharing.py), so a catch needs the count from before."""
    for region in method.regions:
        kind, type = (FAULT, 0) if region.is_cleanup else (CATCH, framework.framework_type(e, _EXCEPTION))
        e.code.clauses.append(
            Clause(kind, e.labels[region.start], e.labels[region.handler], e.labels[region.end], type)
        )
    if not all([region.is_cleanup for region in method.regions]):
        e.locals.append(sig.I32)
        framework.call_runtime(e, "output_holds", sig.I32, [])
        e.code.store_local(len(method.locals))


def emit(e: Emitter, method: Method, instruction: Instruction) -> bool:
    kind = instruction.op
    code = e.code
    if kind is Op.CAUGHT:
        exception = framework.framework_class(e, _EXCEPTION)
        code.grow(1)
        code.load_local(len(method.locals))
        framework.call_runtime(e, "caught", exception, [exception, sig.I32])
    elif kind is Op.RESUME:
        code.leave_method(op.ENDFINALLY)
    elif kind is Op.THROW:
        code.leave_method(op.THROW)
    else:
        return False
    return True
