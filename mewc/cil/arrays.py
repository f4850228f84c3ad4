"""IL for arrays."""

from __future__ import annotations

from typing import Final, final

import mewc.cil.ecma.flags as flags
import mewc.cil.ecma.opcodes as op
import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
import mewc.cil.types as types
import mewc.cil.writing as writing
import mewc.symbols.types as mew
from mewc.cil.emitter import Emitter
from mewc.cil.helpers import Helper, request
from mewc.lir.model import ConstantArray, Instruction, Op
from mewc.symbols.types import NamedType, Primitive, Type

_ELEMENT_ACCESS: Final[dict[Type, tuple[int, int]]] = {
    mew.I8: (op.LDELEM_I1, op.STELEM_I1),
    mew.U8: (op.LDELEM_U1, op.STELEM_I1),
    mew.BOOL: (op.LDELEM_U1, op.STELEM_I1),
    mew.I16: (op.LDELEM_I2, op.STELEM_I2),
    mew.U16: (op.LDELEM_U2, op.STELEM_I2),
    mew.I32: (op.LDELEM_I4, op.STELEM_I4),
    mew.U32: (op.LDELEM_U4, op.STELEM_I4),
    mew.CHAR: (op.LDELEM_I4, op.STELEM_I4),
    mew.I64: (op.LDELEM_I8, op.STELEM_I8),
    mew.U64: (op.LDELEM_I8, op.STELEM_I8),
    mew.F32: (op.LDELEM_R4, op.STELEM_R4),
    mew.F64: (op.LDELEM_R8, op.STELEM_R8),
    mew.STRING: (op.LDELEM_REF, op.STELEM_REF),
    mew.ANY: (op.LDELEM_REF, op.STELEM_REF),
}


def emit(e: Emitter, instruction: Instruction) -> bool:
    kind = instruction.op
    code = e.code
    element = instruction.type
    if kind is Op.LOAD_ELEMENT:
        access = _ELEMENT_ACCESS.get(element)
        if access is None:
            code.emit_token(op.LDELEM, types.type_token(e, element))
        else:
            code.emit(access[0])
    elif kind is Op.STORE_ELEMENT:
        _store(e, element)
    elif kind is Op.LENGTH:
        code.emit(op.LDLEN)
        code.emit(op.CONV_I4)
    elif kind is Op.ELEMENT_ADDRESS:
        _address(e, element)
    elif kind is Op.NEW_ARRAY:
        if instruction.is_checked:  # .NET would report a negative size just as it does an overflowing division.
            framework.fail_unless(e, op.BGE, 0, "An array size was negative")
        code.emit_token(op.NEWARR, types.type_token(e, element))
    elif isinstance(instruction, ConstantArray):
        assert isinstance(element, Primitive)
        _constant_array(e, element, list(instruction.values))
    else:
        return False
    return True


def _may_be_covariant(element: Type) -> bool:
    """Mew's arrays are invariant, but one of these that .NET made may really hold a more derived type."""
    return element is mew.ANY or (isinstance(element, NamedType) and element.symbol.host is not None)


def _address(e: Emitter, element: Type) -> None:
    if not types.is_value_type(e, element) and not _may_be_covariant(element):
        e.code.emit(op.READONLY)  # All that it does is to drop the test of the array's element type.
    e.code.emit_token(op.LDELEMA, types.type_token(e, element))


def _store(e: Emitter, element: Type) -> None:
    code = e.code
    access = _ELEMENT_ACCESS.get(element)
    if access is not None:
        code.emit(access[1])
    elif types.is_value_type(e, element) or _may_be_covariant(element):
        code.emit_token(op.STELEM, types.type_token(e, element))
    else:
        # `stelem` would call a helper to test the value's type.
        value = e.temporary(types.encode(e, element))
        code.store_local(value)
        _address(e, element)
        code.load_local(value)
        code.emit_token(op.STOBJ, types.type_token(e, element))


def _constant_array(e: Emitter, element: Primitive, values: list[object]) -> None:
    code = e.code
    code.load_i32(len(values))
    code.emit_token(op.NEWARR, types.type_token(e, element))
    if values:
        data = writing.constant_data(element, values)
        code.emit(op.DUP)
        code.emit_token(op.LDTOKEN, request(e, data, Data(data)).fields[0])
        array = framework.framework_class(e, "System.Array")
        handle = framework.framework_struct(e, "System.RuntimeFieldHandle")
        helpers = "System.Runtime.CompilerServices.RuntimeHelpers"
        framework.call_framework(e, helpers, "InitializeArray", sig.VOID, [array, handle])


@final
class Data(Helper):
    """A struct of the data's size, with a static field of its own type that lies in the file."""

    def __init__(self, data: bytes) -> None:
        super().__init__("data", 1, 0)
        self.is_struct = True
        self.data = data

    def write_members(self, e: Emitter) -> None:
        e.module.set_size(self.token, 1, len(self.data))
        field_flags = flags.ASSEMBLY | flags.STATIC | flags.FIELD_INIT_ONLY | flags.FIELD_HAS_RVA
        e.module.set_data(e.module.add_field(field_flags, "bytes", self.encoded([])), self.data)
