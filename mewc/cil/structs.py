"""Builds a struct that holds other structs, such as a `Result` of a small union, one plain field at a time.

The JIT keeps a flat struct in registers. Given a constructor call for a nested one, it makes a zeroed copy on the stack
for every use, and moves it with wide loads that stall on the narrow stores before them. In a debug build it gives
each constructor call a copy of its own, which makes frames large, so there any small struct is built this way.
"""

from __future__ import annotations

from typing import Final

import mewc.cil.ecma.opcodes as op
import mewc.cil.members as members
import mewc.cil.types as types
from mewc.cil.emitter import Emitter
from mewc.lir.model import Instruction, Op, SlotAccess
from mewc.symbols.model import FieldSymbol
from mewc.symbols.types import NamedType, Type

_MOST_PARTS: Final = 10


def _fields(e: Emitter, type: Type) -> list[FieldSymbol]:
    """Empty for anything but a struct of Mew's."""
    if isinstance(type, NamedType) and types.host_of(e, type.symbol) is None and types.is_value_type(e, type):
        return e.program.definition(type.symbol).fields
    return []


def _add_paths(e: Emitter, type: Type, path: list[int], paths: list[list[int]]) -> None:
    """For each plain field inside `type`, the field tokens that lead to it. Stops once there are too many."""
    fields = _fields(e, type)
    if not fields:
        paths.append(path)
    for field in fields:
        assert isinstance(type, NamedType)
        if len(paths) <= _MOST_PARTS:
            _add_paths(e, type.specialize(field.type), [*path, members.field_token(e, type, field)], paths)


def is_built_by_parts(e: Emitter, type: Type) -> bool:
    if not isinstance(type, NamedType):
        return False
    for field in _fields(e, type):
        if e.is_debug or _fields(e, type.specialize(field.type)):
            paths: list[list[int]] = []
            _add_paths(e, type, [], paths)
            return len(paths) <= _MOST_PARTS
    return False


def build(e: Emitter, type: Type, following: Instruction) -> bool:
    """Emits a NEW_OBJECT. Says whether that took care of the following instruction too, by building in its local."""
    assert isinstance(type, NamedType)
    code = e.code
    slot = following.slot if isinstance(following, SlotAccess) and following.op is Op.STORE_LOCAL else -1
    is_stored = slot >= 0
    target = slot if is_stored else e.temporary(types.encode(e, type))
    for field in reversed(_fields(e, type)):
        field_type = type.specialize(field.type)
        value = e.temporary(types.encode(e, field_type))
        code.store_local(value)
        paths: list[list[int]] = []
        _add_paths(e, field_type, [], paths)
        for path in paths:
            *outer, innermost = [members.field_token(e, type, field), *path]
            code.address_local(target)
            for token in outer:
                code.emit_token(op.LDFLDA, token)
            code.load_local(value)
            for token in path:
                code.emit_token(op.LDFLD, token)
            code.emit_token(op.STFLD, innermost)
    if not is_stored:
        code.load_local(target)
    return is_stored


def receive(e: Emitter, type: Type) -> None:
    """Takes a call's result through one local for all of its type, if it is a union that may come back in memory.

    The JIT clears each such place on entry, and would otherwise have one for every `?` of the function.
    """
    if isinstance(type, NamedType) and type.symbol.is_union and len(_fields(e, type)) > 2:
        shared = e.temporary(types.encode(e, type))
        e.code.store_local(shared)
        e.code.load_local(shared)
