"""IL for the functions of `symbols/vectors.py`. The JIT turns each into an instruction or a constant."""

from __future__ import annotations

import mewc.cil.ecma.opcodes as op
import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
import mewc.cil.members as members
import mewc.cil.types as types
from mewc.cil.emitter import Emitter
from mewc.lir.effects import growth
from mewc.lir.model import Call
from mewc.symbols.vectors import ASSEMBLY


def call(e: Emitter, instruction: Call) -> None:
    code, name = e.code, instruction.function.name
    if name == "At":
        code.emit_token(op.LDELEMA, types.type_token(e, instruction.types[0]))
    elif name == "IsSameArray":
        code.emit(op.CEQ)
    elif name == "Count":
        generic = sig.named(framework.framework_type(e, "System.Numerics.Vector`1", ASSEMBLY), True)
        owner = e.module.type_spec(sig.instance(generic, types.encode_all(e, instruction.types)))
        code.call(op.CALL, e.module.member_ref(owner, "get_Count", sig.method(False, 0, sig.I32, [])), 1)
    elif name == "IsAnySet":
        _call_method(e, instruction, "EqualsAll")
        code.emit(op.LDC_I4_0)
        code.emit(op.CEQ)
    else:
        _call_method(e, instruction, "get_IsHardwareAccelerated" if name == "IsAccelerated" else name)


def _call_method(e: Emitter, instruction: Call, name: str) -> None:
    owner = framework.framework_type(e, "System.Numerics.Vector", ASSEMBLY)
    token = e.module.member_ref(owner, name, members.signature(e, instruction.function))
    if instruction.types:
        token = e.module.method_spec(token, types.encode_all(e, instruction.types))
    e.code.call(op.CALL, token, growth(instruction))
