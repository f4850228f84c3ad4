"""The assembly's entry point, which hands the program to the runtime library."""

from __future__ import annotations

from typing import final

import mewc.cil.calls as calls
import mewc.cil.ecma.opcodes as op
import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
import mewc.cil.members as members
import mewc.cil.types as types
import mewc.cil.writing as writing
from mewc.cil.emitter import Emitter
from mewc.cil.helpers import Helper
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.types import I32, function_type


@final
class EntryPoint(Helper):
    def __init__(self, entry: FunctionSymbol) -> None:
        super().__init__("program", 0, 1)
        self.entry = entry

    def write_members(self, e: Emitter) -> None:
        program = function_type((), I32)
        arguments = sig.ARRAY + sig.STRING
        code = e.begin_body()
        code.emit(op.LDNULL)
        calls.bind(e, program, members.method_token(e, self.entry, ()))
        code.load_argument(0)
        code.load_i32(1 if _needs_main_thread(e) else 0)
        framework.call_runtime(e, "run", sig.I32, [types.encode(e, program), arguments, sig.BOOL])
        signature = sig.method(False, 0, sig.I32, [arguments])
        e.module.entry_point = writing.add_made_method(e, writing.HELPER, "Main", signature)


def _needs_main_thread(e: Emitter) -> bool:
    """Libraries for windows and graphics must be called from the main thread. The C library itself does not care."""
    for library in [e.library, *e.library.references]:
        for function in library.functions:
            if function.foreign is not None and function.foreign.library not in ("c", "m"):
                return True
    return False
