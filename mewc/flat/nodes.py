"""The flat program. A value is a tree of machine words that has no effect, and a function is a list of statements.

Calls follow the System V convention, but for their results: a Mew function may give up to MOST_PIECES.
"""

from __future__ import annotations

from typing import Final, final

from mewc.closed import nodes as closed
from mewc.closed.layouts import WORD
from mewc.diagnostics.source import NO_SPAN

MOST_PIECES: Final = 6  # A value of more lives in memory, and is passed as the address of a copy.
LARGEST_COPY: Final = 256
INTEGER_ARGUMENTS: Final = 6  # How many are passed in registers.
FLOAT_ARGUMENTS: Final = 8

# The kinds of word. A narrower integer is an I32, extended by its own sign.
I32: Final = 0
I64: Final = 1
POINTER: Final = 2
F32: Final = 3
F64: Final = 4

# The operations are numbers, as the printers look each one up in tables.
CONSTANT: Final = 0
LOCAL: Final = 1
LOAD: Final = 2
SLOT: Final = 3  # From here to INDEX, they make addresses.
SYMBOL: Final = 4
OFFSET: Final = 5  # Adds `number` bytes.
INDEX: Final = 6  # Adds `number` bytes for each of an I32 that is not negative.

ADD: Final = 7
SUBTRACT: Final = 8
MULTIPLY: Final = 9
AND: Final = 10
OR: Final = 11
XOR: Final = 12
DIVIDE: Final = 13
DIVIDE_UNSIGNED: Final = 14
REMAINDER: Final = 15
REMAINDER_UNSIGNED: Final = 16
SHIFT_LEFT: Final = 17  # By an I32.
SHIFT_RIGHT: Final = 18
SHIFT_RIGHT_UNSIGNED: Final = 19

EQUAL: Final = 20  # From here to NOT, they give 0 or 1.
NOT_EQUAL: Final = 21
LESS: Final = 22
LESS_EQUAL: Final = 23
GREATER: Final = 24
GREATER_EQUAL: Final = 25
BELOW: Final = 26  # These four are unsigned.
BELOW_EQUAL: Final = 27
ABOVE: Final = 28
ABOVE_EQUAL: Final = 29
NOT: Final = 30

NEGATE: Final = 31
NARROW: Final = 32  # Extends the sign of the lowest `number` bytes of an I32.
EXTEND: Final = 33  # I32 -> I64
EXTEND_UNSIGNED: Final = 34
TRUNCATE: Final = 35  # I64 -> I32
TO_FLOAT: Final = 36
TO_FLOAT_UNSIGNED: Final = 37  # From an I64.
TO_INTEGER: Final = 38  # From a float that is in the signed range.
RESIZE: Final = 39  # Between F32 and F64.
BITS: Final = 40  # F64 or POINTER -> I64
SQUARE_ROOT: Final = 41  # These five are on an F64.
ABSOLUTE: Final = 42
ROUND: Final = 43
FLOOR: Final = 44
CEILING: Final = 45

# Only where the runtime is inlined. The left pointer, through which nothing is written until the right Load is stored.
AFTER: Final = 46


@final
class Piece:
    """One word of a value, as it lies in memory."""

    def __init__(self, offset: int, kind: int, size: int, is_signed: bool = False, limit: int = 0) -> None:
        self.offset = offset
        self.kind = kind
        self.size = size
        self.is_signed = is_signed
        self.limit = limit  # Unless this is 0, the word is below it, and not negative.
        self.region: object = None  # The field that it is in, if the value is a struct.


class Value:
    def __init__(self, op: int, kind: int) -> None:
        self.op = op
        self.kind = kind


@final
class Constant(Value):
    """An integer as a signed one, or the bits of a float as such."""

    def __init__(self, kind: int, bits: int) -> None:
        super().__init__(CONSTANT, kind)
        self.bits = bits


@final
class Local(Value):
    def __init__(self, kind: int, index: int, name: str) -> None:
        super().__init__(LOCAL, kind)
        self.index = index
        self.name = name  # For readers. It may be empty, or be used twice.
        self.offset = 0  # Within its variable.
        self.limit = 0  # These three are what is known of a parameter. As a Piece's.
        self.reaches = 0  # It points to at least so many bytes.
        self.is_exclusive = False  # Nothing else points to them.


@final
class Slot(Value):
    """The address of memory in the frame, aligned to a word."""

    def __init__(self, size: int, index: int) -> None:
        super().__init__(SLOT, POINTER)
        self.size = size
        self.index = index


@final
class Symbol(Value):
    """The address of a function, of data, or of something in the runtime."""

    def __init__(self, name: str, is_external: bool) -> None:
        super().__init__(SYMBOL, POINTER)
        self.name = name
        self.is_external = is_external
        self.is_thread_local = False  # Then it is only loaded from and stored to, at a constant offset.
        self.data = b""
        self.pointers: list[tuple[int, Symbol]] = []  # Within the data, by rising offset.
        self.is_text = False  # It needs no alignment, and no address of its own.
        self.is_writable = False

    def runs(self) -> list[bytes]:
        """The data before each pointer, and then that after the last."""
        starts = [0] + [offset + WORD for offset, _ in self.pointers]
        ends = [offset for offset, _ in self.pointers] + [len(self.data)]
        return [self.data[start:end] for start, end in zip(starts, ends, strict=True)]


@final
class Load(Value):
    """Accesses whose regions differ never overlap, unless one is None. The piece's offset is in the address."""

    def __init__(self, piece: Piece, address: Value, region: object) -> None:
        super().__init__(LOAD, piece.kind)
        self.piece = piece
        self.address = address
        self.region = region


@final
class Unary(Value):
    def __init__(self, op: int, kind: int, operand: Value, number: int = 0) -> None:
        super().__init__(op, kind)
        self.operand = operand
        self.number = number


@final
class Binary(Value):
    def __init__(self, op: int, kind: int, left: Value, right: Value, number: int = 0) -> None:
        super().__init__(op, kind)
        self.left = left
        self.right = right
        self.number = number


class Statement:
    def __init__(self) -> None:
        self.span = NO_SPAN


@final
class Assign(Statement):
    def __init__(self, local: Local, value: Value) -> None:
        super().__init__()
        self.local = local
        self.value = value


@final
class Store(Statement):
    def __init__(self, place: Load, value: Value) -> None:
        super().__init__()
        self.place = place
        self.value = value


@final
class Copy(Statement):
    """Up to LARGEST_COPY bytes, between places that are one or are apart. Without a source it writes zeroes."""

    def __init__(self, target: Value, source: Value | None, size: int) -> None:
        super().__init__()
        self.target = target
        self.source = source
        self.size = size


@final
class Call(Statement):
    def __init__(self, target: Value, arguments: list[Value], results: list[Local]) -> None:
        super().__init__()
        self.target = target
        self.arguments = arguments
        self.results = results
        self.may_be_variadic = False


@final
class Check(Statement):
    """If the condition holds, it makes a call that never returns, with its arguments all in registers."""

    def __init__(self, condition: Value, failure: Call) -> None:
        super().__init__()
        self.condition = condition
        self.failure = failure


@final
class Label(Statement):
    def __init__(self, index: int) -> None:
        super().__init__()
        self.index = index
        self.is_used = False
        self.is_rare = False  # Nearly always, a Branch to it is not taken.
        self.depth = 0  # How many loops are around what follows.


@final
class Jump(Statement):
    def __init__(self, target: Label) -> None:
        super().__init__()
        self.target = target


@final
class Branch(Statement):
    """Jumps if the condition, which is 0 or 1, is 1."""

    def __init__(self, condition: Value, target: Label) -> None:
        super().__init__()
        self.condition = condition
        self.target = target


@final
class Switch(Statement):
    """On an I32. The keys rise, and all of its jumps go forward."""

    def __init__(self, subject: Value, keys: list[int], targets: list[Label], otherwise: Label) -> None:
        super().__init__()
        self.subject = subject
        self.keys = keys
        self.targets = targets
        self.otherwise = otherwise


@final
class Return(Statement):
    def __init__(self, values: list[Value]) -> None:
        super().__init__()
        self.values = values


@final
class Unreachable(Statement):
    pass


@final
class Function:
    """One without an `origin` is called by C."""

    def __init__(self, symbol: Symbol, origin: closed.Function | None) -> None:
        self.symbol = symbol
        self.origin = origin
        self.source = None if origin is None else origin.symbol
        self.span = NO_SPAN if origin is None else origin.span
        self.parameters: list[Local] = []
        self.results: list[int] = []  # Their kinds.
        self.locals: list[Local] = []  # By index, with the parameters.
        self.slots: list[Slot] = []
        self.label_count = 0
        self.has_loops = origin is not None and origin.has_loops
        self.body: list[Statement] = []
        # In a debug build, the source's variables: each with its words, or with the slot that holds it.
        self.variables: list[tuple[closed.Variable, list[Local], Slot | None]] = []


@final
class Program:
    def __init__(self, origin: closed.Program) -> None:
        self.sources = origin.sources
        self.is_debug = origin.is_debug
        self.functions: list[Function] = []
        self.data: list[Symbol] = []
        self.externals: list[Symbol] = []
