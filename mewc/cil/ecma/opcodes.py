"""The IL instructions that the writer knows.

One int says all there is to say about an instruction: its byte, whether 0xFE stands before that, the kind of operand
that follows, and (above bit 16) what it does to the depth of the stack. A call's effect depends on its signature.
"""

from __future__ import annotations

import sys
from typing import Final

_PREFIXED: Final = 0x100
_SLOT: Final = 0x1_0000

WITH_INT8: Final = 0x1000
WITH_UINT8: Final = 0x2000
WITH_UINT16: Final = 0x3000
WITH_INT32: Final = 0x4000
WITH_INT64: Final = 0x5000
WITH_FLOAT32: Final = 0x6000
WITH_FLOAT64: Final = 0x7000
WITH_TOKEN: Final = 0x8000
WITH_TARGET: Final = 0x9000
WITH_TARGETS: Final = 0xA000

NOP: Final = 0x00
LDARG_0: Final = 0x02 + _SLOT
LDARG_1: Final = 0x03 + _SLOT
LDARG_2: Final = 0x04 + _SLOT
LDARG_3: Final = 0x05 + _SLOT
LDLOC_0: Final = 0x06 + _SLOT
LDLOC_1: Final = 0x07 + _SLOT
LDLOC_2: Final = 0x08 + _SLOT
LDLOC_3: Final = 0x09 + _SLOT
STLOC_0: Final = 0x0A - _SLOT
STLOC_1: Final = 0x0B - _SLOT
STLOC_2: Final = 0x0C - _SLOT
STLOC_3: Final = 0x0D - _SLOT
LDARG_S: Final = 0x0E + WITH_UINT8 + _SLOT
LDARGA_S: Final = 0x0F + WITH_UINT8 + _SLOT
STARG_S: Final = 0x10 + WITH_UINT8 - _SLOT
LDLOC_S: Final = 0x11 + WITH_UINT8 + _SLOT
LDLOCA_S: Final = 0x12 + WITH_UINT8 + _SLOT
STLOC_S: Final = 0x13 + WITH_UINT8 - _SLOT
LDNULL: Final = 0x14 + _SLOT
LDC_I4_M1: Final = 0x15 + _SLOT
LDC_I4_0: Final = 0x16 + _SLOT
LDC_I4_1: Final = 0x17 + _SLOT
LDC_I4_2: Final = 0x18 + _SLOT
LDC_I4_3: Final = 0x19 + _SLOT
LDC_I4_4: Final = 0x1A + _SLOT
LDC_I4_5: Final = 0x1B + _SLOT
LDC_I4_6: Final = 0x1C + _SLOT
LDC_I4_7: Final = 0x1D + _SLOT
LDC_I4_8: Final = 0x1E + _SLOT
LDC_I4_S: Final = 0x1F + WITH_INT8 + _SLOT
LDC_I4: Final = 0x20 + WITH_INT32 + _SLOT
LDC_I8: Final = 0x21 + WITH_INT64 + _SLOT
LDC_R4: Final = 0x22 + WITH_FLOAT32 + _SLOT
LDC_R8: Final = 0x23 + WITH_FLOAT64 + _SLOT
DUP: Final = 0x25 + _SLOT
POP: Final = 0x26 - _SLOT
CALL: Final = 0x28 + WITH_TOKEN
CALLI: Final = 0x29 + WITH_TOKEN
RET: Final = 0x2A
BR: Final = 0x38 + WITH_TARGET
BRFALSE: Final = 0x39 + WITH_TARGET - _SLOT
BRTRUE: Final = 0x3A + WITH_TARGET - _SLOT
BEQ: Final = 0x3B + WITH_TARGET - 2 * _SLOT
BGE: Final = 0x3C + WITH_TARGET - 2 * _SLOT
BGT: Final = 0x3D + WITH_TARGET - 2 * _SLOT
BLE: Final = 0x3E + WITH_TARGET - 2 * _SLOT
BLT: Final = 0x3F + WITH_TARGET - 2 * _SLOT
BNE_UN: Final = 0x40 + WITH_TARGET - 2 * _SLOT
BGE_UN: Final = 0x41 + WITH_TARGET - 2 * _SLOT
BGT_UN: Final = 0x42 + WITH_TARGET - 2 * _SLOT
BLE_UN: Final = 0x43 + WITH_TARGET - 2 * _SLOT
BLT_UN: Final = 0x44 + WITH_TARGET - 2 * _SLOT
SWITCH: Final = 0x45 + WITH_TARGETS - _SLOT
ADD: Final = 0x58 - _SLOT
SUB: Final = 0x59 - _SLOT
MUL: Final = 0x5A - _SLOT
DIV: Final = 0x5B - _SLOT
DIV_UN: Final = 0x5C - _SLOT
REM: Final = 0x5D - _SLOT
REM_UN: Final = 0x5E - _SLOT
AND: Final = 0x5F - _SLOT
OR: Final = 0x60 - _SLOT
XOR: Final = 0x61 - _SLOT
SHL: Final = 0x62 - _SLOT
SHR: Final = 0x63 - _SLOT
SHR_UN: Final = 0x64 - _SLOT
NEG: Final = 0x65
NOT: Final = 0x66
CONV_I1: Final = 0x67
CONV_I2: Final = 0x68
CONV_I4: Final = 0x69
CONV_I8: Final = 0x6A
CONV_R4: Final = 0x6B
CONV_R8: Final = 0x6C
CONV_U4: Final = 0x6D
CONV_U8: Final = 0x6E
CALLVIRT: Final = 0x6F + WITH_TOKEN
LDOBJ: Final = 0x71 + WITH_TOKEN
LDSTR: Final = 0x72 + WITH_TOKEN + _SLOT
NEWOBJ: Final = 0x73 + WITH_TOKEN
ISINST: Final = 0x75 + WITH_TOKEN
CONV_R_UN: Final = 0x76
THROW: Final = 0x7A - _SLOT
LDFLD: Final = 0x7B + WITH_TOKEN
LDFLDA: Final = 0x7C + WITH_TOKEN
STFLD: Final = 0x7D + WITH_TOKEN - 2 * _SLOT
LDSFLD: Final = 0x7E + WITH_TOKEN + _SLOT
LDSFLDA: Final = 0x7F + WITH_TOKEN + _SLOT
STSFLD: Final = 0x80 + WITH_TOKEN - _SLOT
STOBJ: Final = 0x81 + WITH_TOKEN - 2 * _SLOT
BOX: Final = 0x8C + WITH_TOKEN
NEWARR: Final = 0x8D + WITH_TOKEN
LDLEN: Final = 0x8E
LDELEMA: Final = 0x8F + WITH_TOKEN - _SLOT
LDELEM_I1: Final = 0x90 - _SLOT
LDELEM_U1: Final = 0x91 - _SLOT
LDELEM_I2: Final = 0x92 - _SLOT
LDELEM_U2: Final = 0x93 - _SLOT
LDELEM_I4: Final = 0x94 - _SLOT
LDELEM_U4: Final = 0x95 - _SLOT
LDELEM_I8: Final = 0x96 - _SLOT
LDELEM_R4: Final = 0x98 - _SLOT
LDELEM_R8: Final = 0x99 - _SLOT
LDELEM_REF: Final = 0x9A - _SLOT
STELEM_I1: Final = 0x9C - 3 * _SLOT
STELEM_I2: Final = 0x9D - 3 * _SLOT
STELEM_I4: Final = 0x9E - 3 * _SLOT
STELEM_I8: Final = 0x9F - 3 * _SLOT
STELEM_R4: Final = 0xA0 - 3 * _SLOT
STELEM_R8: Final = 0xA1 - 3 * _SLOT
STELEM_REF: Final = 0xA2 - 3 * _SLOT
LDELEM: Final = 0xA3 + WITH_TOKEN - _SLOT
STELEM: Final = 0xA4 + WITH_TOKEN - 3 * _SLOT
UNBOX_ANY: Final = 0xA5 + WITH_TOKEN
LDTOKEN: Final = 0xD0 + WITH_TOKEN + _SLOT
CONV_U2: Final = 0xD1
CONV_U1: Final = 0xD2
CONV_I: Final = 0xD3
ENDFINALLY: Final = 0xDC
LEAVE: Final = 0xDD + WITH_TARGET
CEQ: Final = 0x01 + _PREFIXED - _SLOT
ENDFILTER: Final = 0x11 + _PREFIXED - _SLOT
CGT: Final = 0x02 + _PREFIXED - _SLOT
CGT_UN: Final = 0x03 + _PREFIXED - _SLOT
CLT: Final = 0x04 + _PREFIXED - _SLOT
CLT_UN: Final = 0x05 + _PREFIXED - _SLOT
LDFTN: Final = 0x06 + _PREFIXED + WITH_TOKEN + _SLOT
LDARG: Final = 0x09 + _PREFIXED + WITH_UINT16 + _SLOT
LDARGA: Final = 0x0A + _PREFIXED + WITH_UINT16 + _SLOT
STARG: Final = 0x0B + _PREFIXED + WITH_UINT16 - _SLOT
LDLOC: Final = 0x0C + _PREFIXED + WITH_UINT16 + _SLOT
LDLOCA: Final = 0x0D + _PREFIXED + WITH_UINT16 + _SLOT
STLOC: Final = 0x0E + _PREFIXED + WITH_UINT16 - _SLOT
INITOBJ: Final = 0x15 + _PREFIXED + WITH_TOKEN - _SLOT
SIZEOF: Final = 0x1C + _PREFIXED + WITH_TOKEN + _SLOT
VOLATILE: Final = 0x13 + _PREFIXED
CONSTRAINED: Final = 0x16 + _PREFIXED + WITH_TOKEN
READONLY: Final = 0x1E + _PREFIXED


def is_prefixed(opcode: int) -> bool:
    return opcode & _PREFIXED != 0


def operand_kind(opcode: int) -> int:
    return opcode & 0xF000


def stack_effect(opcode: int) -> int:
    return opcode >> 16


def short_branch(opcode: int) -> int:
    """The byte of the same branch with a one-byte distance."""
    return 0xDE if opcode == LEAVE else (opcode & 0xFF) - 13


def by_name() -> dict[str, int]:
    """Every instruction above, under its name in IL assembly."""
    return {
        name.lower().replace("_", "."): opcode
        for name, opcode in vars(sys.modules[__name__]).items()
        if name.isupper() and not name.startswith(("_", "WITH_"))
    }
