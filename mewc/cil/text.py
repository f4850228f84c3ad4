"""IL for making and writing text.

Each list of part types gets one method that appends the parts to a buffer of the runtime library. Nothing is boxed, and
what is written to standard output never becomes a string.
"""

from __future__ import annotations

from typing import final

import mewc.cil.ecma.flags as flags
import mewc.cil.ecma.opcodes as op
import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
import mewc.cil.members as members
import mewc.cil.objects as objects
import mewc.cil.types as types
import mewc.cil.writing as writing
from mewc.cil.emitter import Emitter
from mewc.cil.helpers import Helper, request
from mewc.lir.model import Instruction, Join, Op
from mewc.symbols.types import ANY, CHAR, I64, STRING, U64, UNIT, NamedType, Primitive, Type


def emit(e: Emitter, instruction: Instruction) -> bool:
    kind = instruction.op
    if isinstance(instruction, Join):
        _join(e, kind, instruction.parts)
    elif kind is Op.TEXT:
        _text(e, instruction.type)
    elif kind is Op.CHARS_TO_STRING:
        framework.call_runtime(e, "chars_to_string", sig.STRING, [types.encode(e, CHAR.array())])
    else:
        return False
    return True


def append_text(e: Emitter, text: Instruction, following: Instruction) -> bool:
    """Emits a TEXT together with an APPEND of nothing else, if that follows, so that a number makes no string."""
    if not isinstance(following, Join) or following.op is not Op.APPEND or len(following.parts) != 1:
        return False
    objects.call_by_storage(e, "append_text", text.type, 1, sig.VOID, [sig.OBJECT])
    return True


def _text(e: Emitter, type: Type) -> None:
    if isinstance(type, Primitive) and type is not ANY and type is not UNIT:
        _join(e, Op.CONCAT, (type,))
    else:
        objects.call_by_storage(e, "text_of", type, 1, sig.STRING, [])


def _join(e: Emitter, kind: Op, parts: tuple[Type, ...]) -> None:
    if kind is Op.CONCAT and 2 <= len(parts) <= 4 and all([part is STRING for part in parts]):
        framework.call_framework(e, "System.String", "Concat", sig.STRING, [sig.STRING] * len(parts))
        return
    name = "concat" if kind is Op.CONCAT else "write" if kind is Op.WRITE else "append"
    joiner = e.helpers.get((name, parts))
    if joiner is None:
        e.check_limit(len(parts), writing.MAX_PARAMETERS, "parts in one string")
        joiner = request(e, (name, parts), Joiner(name, kind, parts))
    e.code.call(op.CALL, joiner.methods[0], (1 if kind is Op.CONCAT else 0 if kind is Op.WRITE else -1) - len(parts))


@final
class Joiner(Helper):
    def __init__(self, name: str, kind: Op, parts: tuple[Type, ...]) -> None:
        super().__init__(name, 0, 1)
        self.kind = kind
        self.parts = parts

    def write_members(self, e: Emitter) -> None:
        code = e.begin_body()
        buffer = sig.named(framework.runtime_type(e, "Buffer"), False)
        result = sig.STRING if self.kind is Op.CONCAT else sig.VOID
        given = [sig.OBJECT] if self.kind is Op.APPEND else []
        if given:
            code.load_argument(0)
        framework.call_runtime(e, "begin_" + self.name, buffer, given)
        for index, part in enumerate(self.parts):
            if isinstance(part, NamedType):
                continue
            code.emit(op.DUP)
            code.load_argument(len(given) + index)
            offsets = self.parts[index + 1] if index + 1 < len(self.parts) else part
            if isinstance(offsets, NamedType):
                for field in offsets.symbol.fields:
                    code.load_argument(len(given) + index + 1)
                    code.emit_token(op.LDFLD, members.field_token(e, offsets, field))
                framework.call_runtime(e, "buffer_append_slice", sig.VOID, [sig.OBJECT, sig.STRING, sig.I32, sig.I32])
                continue
            if isinstance(part, Primitive) and part.is_integer and part is not U64:
                code.emit(op.CONV_I8 if part.is_signed else op.CONV_U8)
                part = I64
            framework.call_runtime(e, f"append_{part}", sig.VOID, [buffer, types.encode(e, part)])
        if given:
            code.emit(op.POP)
        else:
            framework.call_runtime(e, "end_" + self.name, result, [buffer])
        signature = sig.method(False, 0, result, given + types.encode_all(e, self.parts))
        # Inlined at every use, these would use up what the JIT is willing to inline into a caller's hot loops.
        is_small = self.kind is Op.APPEND and len(self.parts) == 1
        writing.add_made_method(e, writing.HELPER, self.name, signature, 0 if is_small else flags.NO_INLINING)
