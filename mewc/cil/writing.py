"""Adds rows that any part of the emitter may need: methods without source, constants and type parameters."""

from __future__ import annotations

import struct
from typing import Final

import mewc.cil.ecma.flags as flags
import mewc.cil.ecma.opcodes as op
import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
import mewc.cil.names as names
import mewc.cil.types as types
from mewc.cil.emitter import Emitter
from mewc.symbols import known
from mewc.symbols.types import CHAR, I32, Primitive, Type, TypeParameter

HELPER: Final = flags.ASSEMBLY | flags.STATIC | flags.METHOD_HIDE_BY_SIG
CONSTRUCTOR: Final = flags.PUBLIC | flags.METHOD_CONSTRUCTOR | flags.METHOD_HIDE_BY_SIG
MAX_PARAMETERS: Final = 4000


def add_bodiless(e: Emitter, method_flags: int, implementation: int, name: str, signature: bytes) -> int:
    e.pdb.end_method(0)
    return e.module.add_method(method_flags, implementation, name, signature, 0)


def add_made_method(e: Emitter, method_flags: int, name: str, signature: bytes, implementation: int = 0) -> int:
    """A method without source, whose body is in `e.code`, all but its last `ret`."""
    e.code.leave_method(op.RET)
    rva = e.module.add_body(e.code, e.code.finish(), e.module.locals_signature(e.locals))
    e.pdb.end_method(0)
    return e.module.add_method(method_flags, implementation, name, signature, rva)


def add_constructor(e: Emitter, fields: dict[str, bytes]) -> None:
    """Adds private fields of these names and types, and the constructor that fills them."""
    tokens = [e.module.add_field(flags.PRIVATE, name, type) for name, type in fields.items()]
    code = e.begin_body()
    framework.call_base_constructor(e, 0)
    for index, token in enumerate(tokens):
        code.load_argument(0)
        code.load_argument(index + 1)
        code.emit_token(op.STFLD, token)
    add_made_method(e, CONSTRUCTOR, names.CONSTRUCTOR, sig.method(True, 0, sig.VOID, list(fields.values())))


def set_constant(e: Emitter, parent: int, type: Type, value: object) -> None:
    if value is None:
        e.module.set_constant(parent, sig.CLASS, bytes(4))
    elif isinstance(value, str):
        e.module.set_constant(parent, sig.STRING, value.encode("utf-16-le"))
    else:
        assert isinstance(type, Primitive)
        e.module.set_constant(parent, types.encode(e, I32 if type is CHAR else type), constant_data(type, [value]))


def constant_data(type: Primitive, values: list[object]) -> bytes:
    if type.is_float:
        letter = "f" if type.bits == 32 else "d"
    else:
        letter = {0: "B", 8: "B", 16: "H", 32: "I", 64: "Q"}[type.bits]
    return struct.pack(f"<{len(values)}{letter.lower() if type.is_signed else letter}", *values)


def add_generics(e: Emitter, owner: int, parameters: list[TypeParameter]) -> None:
    for number, parameter in enumerate(parameters):
        token = e.module.add_generic_parameter(owner, number, names.parameter_name(parameter))
        for bound in parameter.bounds:
            if not known.is_built_in_bound(bound):
                e.module.add_bound(token, types.type_token(e, bound))
