"""IL for making, boxing, testing and comparing values of any type."""

from __future__ import annotations

import mewc.cil.calls as calls
import mewc.cil.ecma.opcodes as op
import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
import mewc.cil.members as members
import mewc.cil.numbers as numbers
import mewc.cil.types as types
from mewc.cil.ecma.code import Label
from mewc.cil.emitter import Emitter
from mewc.diagnostics.model import InternalError
from mewc.lir.model import Conversion, FunctionValue, Implements, Instruction, Op
from mewc.symbols.host import is_host
from mewc.symbols.model import is_class
from mewc.symbols.types import ANY, BOOL, CHAR, I32, STRING, NamedType, Primitive, Type, TypeParameter


def emit(e: Emitter, instruction: Instruction) -> None:
    kind = instruction.op
    code = e.code
    type = instruction.type
    if kind is Op.NEW_OBJECT:
        assert isinstance(type, NamedType)
        code.call(op.NEWOBJ, members.constructor_token(e, type), 1 - len(members.all_fields(e, type.symbol)))
    elif kind is Op.UPCAST:
        pass
    elif kind is Op.ZERO:
        numbers.load_zero(e, type)
    elif kind is Op.CAST:
        _cast(e, type, instruction.is_checked)
    elif kind is Op.SHARED:
        assert isinstance(type, NamedType)
        code.emit_token(op.LDSFLD, members.shared_field_token(e, type))
    elif kind is Op.LOAD_INDIRECT:
        code.emit_token(op.LDOBJ, types.type_token(e, type))
    elif kind is Op.STORE_INDIRECT:
        code.emit_token(op.STOBJ, types.type_token(e, type))
    elif kind is Op.INVOKE:
        calls.invoke(e, type)
    elif isinstance(instruction, FunctionValue):
        if kind is Op.CLOSURE:
            calls.bind(e, type, members.method_token(e, instruction.function, instruction.types))
        else:
            calls.load_function(e, instruction)
    elif isinstance(instruction, Conversion) and kind is Op.BOX:
        _erase(e, instruction.source)
    elif kind is Op.IS_NULL:
        _box(e, type)
        code.emit(op.LDNULL)
        code.emit(op.CEQ)
    elif kind is Op.NOT_NULL:
        _require_value(e, type)
    elif kind is Op.IS_TYPE:
        _test_type(e, type)
    elif isinstance(instruction, Implements):
        code.emit_token(op.LDOBJ, types.type_token(e, instruction.constraint))
        _box(e, instruction.constraint)
        _is_instance(e, type)
    elif kind is Op.SAME:
        _same(e, type)
    elif kind is Op.HASH:
        _hash(e, type)
    else:
        raise InternalError(f"the .NET back end has no IL for {kind.name}")


def _box(e: Emitter, type: Type) -> None:
    if not types.is_reference(e, type):
        e.code.emit_token(op.BOX, types.type_token(e, type))


def _erase(e: Emitter, type: Type) -> None:
    """An unwritten union becomes null, as one that is stored by reference is already."""
    is_union = isinstance(type, NamedType) and type.symbol.is_union
    if (is_union or isinstance(type, TypeParameter)) and not e.is_runtime:
        call_by_storage(e, "erase", type, 1, sig.OBJECT, [])
    else:
        _box(e, type)


def test_unboxed(e: Emitter, box: Conversion, test: Instruction) -> bool:
    """Emits a BOX together with a test that follows it, if it can be done so that the JIT allocates nothing."""
    if box.op is not Op.BOX or e.is_runtime:
        return False
    if test.op is Op.IS_NULL and not is_host(box.source):  # An empty Nullable becomes null in a box.
        call_by_storage(e, "is_null", box.source, 1, sig.BOOL, [])
        return True
    tested = test.type
    may_be_union = isinstance(tested, NamedType) and (tested.symbol.is_union or tested.symbol.is_interface)
    if test.op is not Op.IS_TYPE or may_be_union or tested is ANY or isinstance(tested, TypeParameter):
        return False
    _box(e, box.source)
    _test_type(e, tested)
    return True


def _require_value(e: Emitter, type: Type) -> None:
    if not types.is_value_type(e, type):
        code = e.code
        present = Label()
        code.emit(op.DUP)
        _box(e, type)  # Followed by a branch, this allocates nothing.
        code.branch(op.BRTRUE, present)
        code.emit(op.LDNULL)
        code.leave_method(op.THROW)
        code.place(present)


def _is_instance(e: Emitter, type: Type) -> None:
    e.code.emit_token(op.ISINST, types.type_token(e, type))
    e.code.emit(op.LDNULL)
    e.code.emit(op.CGT_UN)


def _has_exact_test(type: Type) -> bool:
    """`isinst` lets one array or function type pass for another."""
    return isinstance(type, NamedType) or isinstance(type, Primitive)


def _test_type(e: Emitter, type: Type) -> None:
    if _has_exact_test(type):
        _is_instance(e, type)
    else:
        load_type(e, type)
        framework.call_runtime(e, "is_exactly", sig.BOOL, [sig.OBJECT, framework.framework_class(e, "System.Type")])


def _cast(e: Emitter, type: Type, is_checked: bool) -> None:
    code = e.code
    if is_checked:
        fits = Label()
        code.emit(op.DUP)
        _test_type(e, type)
        code.branch(op.BRTRUE, fits)
        code.emit(op.DUP)
        load_type(e, type)
        framework.call_runtime(e, "refuse_cast", sig.VOID, [sig.OBJECT, framework.framework_class(e, "System.Type")])
        code.place(fits)
    if not types.is_reference(e, type):  # The JIT needs no `castclass` to treat a reference as what it is.
        code.emit_token(op.UNBOX_ANY, types.type_token(e, type))


def load_type(e: Emitter, type: Type) -> None:
    e.code.emit_token(op.LDTOKEN, types.type_token(e, type))
    handle = framework.framework_struct(e, "System.RuntimeTypeHandle")
    framework.call_framework(
        e, "System.Type", "GetTypeFromHandle", framework.framework_class(e, "System.Type"), [handle]
    )


def call_by_storage(e: Emitter, name: str, type: Type, count: int, result: bytes, first: list[bytes]) -> None:
    """Passes arguments of the `first` types, then `count` values, to the runtime library's generic NAME_value, or if
    the values are references to NAME_object.

    For a type parameter the JIT makes the choice. All reference types share one compiled body, in which a generic call
    would cost a lookup.
    """
    code = e.code
    encoded = types.encode(e, type)
    by_value = first + [framework.FIRST_METHOD_ARGUMENT] * count
    if types.is_value_type(e, type):
        framework.call_generic_runtime(e, name + "_value", encoded, result, by_value)
        return
    done = Label()
    if not types.is_reference(e, type):
        is_object = Label()
        load_type(e, type)
        code.call(op.CALL, framework.framework_method(e, "System.Type", "get_IsValueType", True, sig.BOOL, []), 0)
        code.branch(op.BRFALSE, is_object)
        framework.call_generic_runtime(e, name + "_value", encoded, result, by_value)
        code.branch(op.BR, done)
        code.place(is_object)
        if count == 2:
            code.store_local(e.temporary(encoded))
            _box(e, type)
            code.load_local(e.temporary(encoded))
        _box(e, type)
    framework.call_runtime(e, name + "_object", result, first + [sig.OBJECT] * count)
    code.place(done)


def _is_whole(type: Type) -> bool:
    return type is BOOL or type is CHAR or (isinstance(type, Primitive) and type.is_integer)


def _same(e: Emitter, type: Type) -> None:
    if _is_whole(type) or is_class(type):
        e.code.emit(op.CEQ)
    elif type is STRING:
        framework.call_framework(e, "System.String", "op_Equality", sig.BOOL, [sig.STRING, sig.STRING])
    else:
        call_by_storage(e, "same", type, 2, sig.BOOL, [])


def _hash(e: Emitter, type: Type) -> None:
    if type is STRING:
        framework.call_runtime(e, "text_hash", sig.I32, [sig.STRING])
    elif is_class(type):
        helpers = "System.Runtime.CompilerServices.RuntimeHelpers"
        framework.call_framework(e, helpers, "GetHashCode", sig.I32, [sig.OBJECT])
    elif type is not I32:
        call_by_storage(e, "hash", type, 1, sig.I32, [])
