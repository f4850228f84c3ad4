"""The registers of x86-64, and the forms of the instructions that we use."""

from __future__ import annotations

from typing import Final, final

RAX: Final = 0
RCX: Final = 1
RDX: Final = 2
RBX: Final = 3
RSP: Final = 4
RBP: Final = 5
RSI: Final = 6
RDI: Final = 7
R8: Final = 8
R9: Final = 9
R10: Final = 10
R11: Final = 11
XMM0: Final = 16
MEMORY: Final = 32  # In place of a register: the memory that the assembler was last pointed at.
NONE: Final = -1

INTEGER_ARGUMENTS: Final = [RDI, RSI, RDX, RCX, R8, R9]
INTEGER_RESULTS: Final = [RAX, RDX, RCX, RSI, RDI, R8]

# Condition codes. Flipping the lowest bit gives the opposite.
ALWAYS: Final = -1
BELOW: Final = 2
ABOVE_EQUAL: Final = 3
EQUAL: Final = 4
NOT_EQUAL: Final = 5
BELOW_EQUAL: Final = 6
ABOVE: Final = 7
SIGN: Final = 8
LESS: Final = 12
GREATER_EQUAL: Final = 13
LESS_EQUAL: Final = 14
GREATER: Final = 15
CONDITIONS: Final = "o no b ae e ne be a s ns p np l ge le g".split()


@final
class Form:
    """An instruction with a ModRM byte.

    In `text`, `{r}` is its register, `{m}` its register or memory, and `{i}` its immediate. One without a register has
    `extension` in that field. `size` is that of `{m}` in bytes, where it is not the operation's, and `{n}` is `{r}` at
    that size.
    """

    def __init__(
        self, text: str, opcode: int, extension: int = NONE, immediate: int = 0, prefix: int = 0, size: int = 0
    ) -> None:
        self.text = text
        self.opcode = opcode
        self.extension = extension
        self.immediate = immediate
        self.prefix = prefix
        self.size = size


@final
class Arithmetic:
    def __init__(self, with_register: Form, with_byte: Form, with_constant: Form) -> None:
        self.with_register = with_register
        self.with_byte = with_byte
        self.with_constant = with_constant


def _arithmetic(name: str, number: int) -> Arithmetic:
    text = name + " {m}, {i}"
    return Arithmetic(
        Form(name + " {r}, {m}", number * 8 + 3), Form(text, 0x83, number, 1), Form(text, 0x81, number, 4)
    )


def _scalar(text: str, opcode: int) -> list[Form]:
    """For an f32 and an f64, whose letter replaces the `?`."""
    return [
        Form(text.replace("?", "s"), opcode, prefix=0xF3, size=4),
        Form(text.replace("?", "d"), opcode, prefix=0xF2, size=8),
    ]


def _shift(name: str, extension: int) -> list[Form]:
    return [Form(name + " {m}, {i}", 0xC1, extension, 1), Form(name + " {m}, cl", 0xD3, extension)]


ADD: Final = _arithmetic("add", 0)
OR: Final = _arithmetic("or", 1)
AND: Final = _arithmetic("and", 4)
SUBTRACT: Final = _arithmetic("sub", 5)
XOR: Final = _arithmetic("xor", 6)
COMPARE: Final = _arithmetic("cmp", 7)
MULTIPLY: Final = Arithmetic(
    Form("imul {r}, {m}", 0x0FAF), Form("imul {r}, {m}, {i}", 0x6B, NONE, 1), Form("imul {r}, {m}, {i}", 0x69, NONE, 4)
)
SHIFT_LEFT: Final = _shift("shl", 4)
SHIFT_RIGHT: Final = _shift("sar", 7)
SHIFT_RIGHT_UNSIGNED: Final = _shift("shr", 5)
NEGATE: Final = Form("neg {m}", 0xF7, 3)
DIVIDE: Final = Form("idiv {m}", 0xF7, 7)
DIVIDE_UNSIGNED: Final = Form("div {m}", 0xF7, 6)
TEST: Final = Form("test {m}, {r}", 0x85)
FLIP_BIT: Final = Form("btc {m}, {i}", 0x0FBA, 7, 1)
CLEAR_BIT: Final = Form("btr {m}, {i}", 0x0FBA, 6, 1)
SET_IF: Final = [Form(f"set{name} {{m}}", 0x0F90 + code, 0, size=1) for code, name in enumerate(CONDITIONS)]

LOAD: Final = Form("mov {r}, {m}", 0x8B)
LOAD_ADDRESS: Final = Form("lea {r}, {m}", 0x8D)
LOAD_SIGNED: Final = {
    1: Form("movsx {r}, {m}", 0x0FBE, size=1),
    2: Form("movsx {r}, {m}", 0x0FBF, size=2),
    4: Form("movsxd {r}, {m}", 0x63, size=4),
}
LOAD_UNSIGNED: Final = {1: Form("movzx {r}, {m}", 0x0FB6, size=1), 2: Form("movzx {r}, {m}", 0x0FB7, size=2)}
STORE: Final = Form("mov {m}, {r}", 0x89)
STORE_BYTE: Final = Form("mov {m}, {n}", 0x88, size=1)
STORE_SHORT: Final = Form("mov {m}, {n}", 0x89, prefix=0x66, size=2)
STORE_CONSTANT: Final = Form("mov {m}, {i}", 0xC7, 0, 4)
CALL: Final = Form("call {m}", 0xFF, 2, size=8)
JUMP: Final = Form("jmp {m}", 0xFF, 4, size=8)

FLOAT_MOVE: Final = Form("movaps {r}, {m}", 0x0F28)
FLOAT_XOR: Final = Form("xorps {r}, {m}", 0x0F57)
FLOAT_LOAD: Final = _scalar("movs? {r}, {m}", 0x0F10)
FLOAT_STORE: Final = _scalar("movs? {m}, {r}", 0x0F11)
FLOAT_ADD: Final = _scalar("adds? {r}, {m}", 0x0F58)
FLOAT_MULTIPLY: Final = _scalar("muls? {r}, {m}", 0x0F59)
FLOAT_SUBTRACT: Final = _scalar("subs? {r}, {m}", 0x0F5C)
FLOAT_DIVIDE: Final = _scalar("divs? {r}, {m}", 0x0F5E)
FLOAT_COMPARE: Final = [Form("ucomiss {r}, {m}", 0x0F2E, size=4), Form("ucomisd {r}, {m}", 0x0F2E, NONE, 0, 0x66, 8)]
FLOAT_EQUAL: Final = [
    Form("cmpss {r}, {m}, {i}", 0x0FC2, NONE, 1, 0xF3, 4),
    Form("cmpsd {r}, {m}, {i}", 0x0FC2, NONE, 1, 0xF2, 8),
]
RESIZE_FROM: Final = [Form("cvtss2sd {r}, {m}", 0x0F5A, prefix=0xF3), Form("cvtsd2ss {r}, {m}", 0x0F5A, prefix=0xF2)]
TO_FLOAT: Final = [Form("cvtsi2ss {r}, {m}", 0x0F2A, prefix=0xF3), Form("cvtsi2sd {r}, {m}", 0x0F2A, prefix=0xF2)]
TO_INTEGER: Final = Form("cvttsd2si {r}, {m}", 0x0F2C, prefix=0xF2)
SQUARE_ROOT: Final = Form("sqrtsd {r}, {m}", 0x0F51, prefix=0xF2)
ROUND: Final = Form("roundsd {r}, {m}, {i}", 0x0F3A0B, NONE, 1, 0x66)
FROM_BITS: Final = Form("movq {r}, {m}", 0x0F6E, prefix=0x66)
TO_BITS: Final = Form("movq {m}, {r}", 0x0F7E, prefix=0x66)
BLOCK_LOAD: Final = Form("movups {r}, {m}", 0x0F10, size=16)
BLOCK_STORE: Final = Form("movups {m}, {r}", 0x0F11, size=16)
