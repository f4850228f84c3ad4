"""IL for constants, arithmetic, comparisons and numeric conversions.

IL's stack knows only int32, int64 and floats. Signedness lies in the choice of instruction.
"""

from __future__ import annotations

import mewc.cil.ecma.opcodes as op
import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
import mewc.cil.types as types
from mewc.cil.ecma.code import Label
from mewc.cil.emitter import Emitter
from mewc.lir.model import Conversion, Instruction, Op
from mewc.symbols.types import CHAR, F32, I32, I64, STRING, U8, U32, NamedType, Primitive, Type


def _primitive(type: Type) -> Primitive:
    if isinstance(type, Primitive):
        return type
    assert isinstance(type, NamedType) and type.symbol.host is not None and type.symbol.host.underlying is not None
    return type.symbol.host.underlying


def load_constant(e: Emitter, type: Type, value: object) -> None:
    code = e.code
    if isinstance(value, int):
        if type is not I32 and _primitive(type).bits == 64:
            code.load_i64(value)
        else:
            code.load_i32(int(value))
    elif isinstance(value, str):
        code.emit_token(op.LDSTR, e.module.heaps.user_string(value))
    elif isinstance(value, float):
        if type is F32:
            code.load_f32(value)
        else:
            code.load_f64(value)
    else:
        load_zero(e, type)


def load_zero(e: Emitter, type: Type) -> None:
    if types.is_reference(e, type):
        e.code.emit(op.LDNULL)
    elif isinstance(type, Primitive) and type in types.PRIMITIVES:
        load_constant(e, type, 0.0 if type.is_float else 0)
    else:
        slot = e.temporary(types.encode(e, type))
        e.code.address_local(slot)
        e.code.emit_token(op.INITOBJ, types.type_token(e, type))
        e.code.load_local(slot)


def _is_unsigned(type: Type) -> bool:
    return isinstance(type, Primitive) and type.is_integer and not type.is_signed


def compute(e: Emitter, instruction: Instruction) -> bool:
    kind = instruction.op
    code = e.code
    if kind is Op.ADD:
        code.emit(op.ADD)
    elif kind is Op.SUBTRACT:
        code.emit(op.SUB)
    elif kind is Op.MULTIPLY:
        code.emit(op.MUL)
    elif isinstance(instruction, Conversion) and kind is Op.CONVERT:
        source = instruction.source
        _convert(e, _primitive(source), _primitive(instruction.type))
    elif kind is Op.DIVIDE:
        code.emit(op.DIV_UN if _is_unsigned(instruction.type) else op.DIV)
    elif kind is Op.REMAINDER:
        code.emit(op.REM_UN if _is_unsigned(instruction.type) else op.REM)
    elif kind is Op.AND:
        code.emit(op.AND)
    elif kind is Op.OR:
        code.emit(op.OR)
    elif kind is Op.XOR:
        code.emit(op.XOR)
    elif kind is Op.SHIFT_LEFT:
        code.emit(op.SHL)
    elif kind is Op.SHIFT_RIGHT:
        code.emit(op.SHR_UN if _is_unsigned(instruction.type) else op.SHR)
    elif kind is Op.NOT:
        _invert(e)
    elif kind is Op.NEGATE:
        code.emit(op.NEG)
    elif kind is Op.COMPLEMENT:
        code.emit(op.NOT)
    else:
        return False
    return True


def _invert(e: Emitter) -> None:
    e.code.emit(op.LDC_I4_0)
    e.code.emit(op.CEQ)


def is_comparison(kind: Op) -> bool:
    return _is_equality(kind) or _is_strict(kind) or kind is Op.LESS_EQUAL or kind is Op.GREATER_EQUAL


def _is_equality(kind: Op) -> bool:
    return kind is Op.EQUAL or kind is Op.NOT_EQUAL


def _is_strict(kind: Op) -> bool:
    return kind is Op.LESS or kind is Op.GREATER


def _comparable(e: Emitter, instruction: Instruction) -> Primitive:
    """Turns two strings into two numbers that compare as they do. Gives the type of what is then on the stack."""
    if instruction.type is not STRING:
        return _primitive(instruction.type)
    if _is_equality(instruction.op):
        framework.call_framework(e, "System.String", "op_Inequality", sig.BOOL, [sig.STRING, sig.STRING])
    else:
        framework.call_runtime(e, "text_compare", sig.I32, [sig.STRING, sig.STRING])
    e.code.emit(op.LDC_I4_0)
    return I32


def compare(e: Emitter, instruction: Instruction) -> None:
    """IL has only `==`, `<` and `>`. The others invert one, in its `.un` form for floats, which is true for NaN."""
    kind = instruction.op
    type = _comparable(e, instruction)
    is_inverted = kind is not Op.EQUAL and not _is_strict(kind)
    is_un = _is_unsigned(type) or (type.is_float and is_inverted)
    if _is_equality(kind):
        e.code.emit(op.CEQ)
    elif kind is Op.LESS or kind is Op.GREATER_EQUAL:
        e.code.emit(op.CLT_UN if is_un else op.CLT)
    else:
        e.code.emit(op.CGT_UN if is_un else op.CGT)
    if is_inverted:
        _invert(e)


def compare_and_jump(e: Emitter, instruction: Instruction, outcome: bool, target: Label) -> None:
    kind = instruction.op
    type = _comparable(e, instruction)
    is_un = _is_unsigned(type) or (type.is_float and not outcome)
    if _is_equality(kind):
        opcode = op.BEQ if (kind is Op.EQUAL) == outcome else op.BNE_UN
    elif kind is (Op.LESS if outcome else Op.GREATER_EQUAL):
        opcode = op.BLT_UN if is_un else op.BLT
    elif kind is (Op.GREATER_EQUAL if outcome else Op.LESS):
        opcode = op.BGE_UN if is_un else op.BGE
    elif kind is (Op.GREATER if outcome else Op.LESS_EQUAL):
        opcode = op.BGT_UN if is_un else op.BGT
    else:
        opcode = op.BLE_UN if is_un else op.BLE
    e.code.branch(opcode, target)


def _convert(e: Emitter, source: Primitive, target: Primitive) -> None:
    code = e.code
    if source is target:
        return
    if target.is_float:
        if _is_unsigned(source) and source.bits >= 32:
            code.emit(op.CONV_R_UN)
        code.emit(op.CONV_R4 if target is F32 else op.CONV_R8)
    elif target is CHAR:
        if source is not U8:
            _convert(e, source, I64)
            framework.call_runtime(e, "to_char", types.encode(e, CHAR), [sig.I64])
    elif source.is_float:
        _truncate(e, target)
    elif target.bits == 64:
        if source.bits < 64:
            code.emit(op.CONV_I8 if source.is_signed else op.CONV_U8)  # The source's sign decides, not the target's.
    elif target.bits == 32:
        if source.bits == 64:
            code.emit(op.CONV_I4)
    elif target.bits == 16:
        code.emit(op.CONV_I2 if target.is_signed else op.CONV_U2)
    else:
        code.emit(op.CONV_I1 if target.is_signed else op.CONV_U1)


def _truncate(e: Emitter, target: Primitive) -> None:
    """.NET saturates and turns NaN to 0 as Mew does, but only for targets of 32 bits or more."""
    code = e.code
    if target.bits == 64:
        code.emit(op.CONV_I8 if target.is_signed else op.CONV_U8)
        return
    code.emit(op.CONV_U4 if target is U32 else op.CONV_I4)
    if target.bits < 32:
        code.load_i32(target.minimum)
        code.load_i32(target.maximum)
        framework.call_framework(e, "System.Math", "Clamp", sig.I32, [sig.I32, sig.I32, sig.I32])
