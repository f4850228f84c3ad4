"""IL for the `external fn`s of `runtime/dotnet`, as their attributes ask (see `attributes`)."""

from __future__ import annotations

import mewc.cil.attributes as attributes
import mewc.cil.calls as calls
import mewc.cil.ecma.flags as flags
import mewc.cil.ecma.opcodes as op
import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
import mewc.cil.members as members
import mewc.cil.names as names
import mewc.cil.objects as objects
import mewc.cil.types as types
import mewc.cil.writing as writing
from mewc.cil.ecma.code import Label
from mewc.cil.emitter import Emitter
from mewc.cil.helpers import Helper, request
from mewc.lir.effects import growth
from mewc.lir.model import Call
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.types import VOID, FunctionType, NamedType, Type


def emit_call(e: Emitter, call: Call, function: FunctionSymbol) -> None:
    code = e.code
    depth = code.depth + growth(call)
    instructions = attributes.find(function.attributes, "il")
    owner = function.owner
    if instructions is not None:
        for name in instructions:
            opcode = op.by_name()[name]
            if op.operand_kind(opcode) == op.WITH_TOKEN:
                code.emit_token(opcode, types.type_token(e, call.types[0]))
            else:
                code.emit(opcode)
    elif (storage := attributes.find(function.attributes, "state")) is not None:
        _access_state(e, call, bool(storage))
    elif attributes.find(function.attributes, "same_type") is not None:
        objects.load_type(e, call.types[0])
        objects.load_type(e, call.types[1])
        compared = [framework.framework_class(e, "System.Type")] * 2
        framework.call_framework(e, "System.Type", "op_Equality", sig.BOOL, compared)
    elif attributes.find(function.attributes, "compare_to") is not None:
        _compare_to(e, call.types[0], call.types[1])
    elif attributes.find(function.attributes, "typeof") is not None:
        objects.load_type(e, call.types[0])
    elif attributes.find(function.attributes, "stack_address") is not None:
        code.address_local(e.temporary(sig.NATIVE_INT))
        code.emit(op.CONV_U8)
    elif attributes.find(function.attributes, "indirect") is not None:
        native = sig.c_function(types.encode(e, function.result), members.parameter_types(e, function)[:-1])
        code.emit_token(op.CALLI, e.module.stand_alone_signature(native))
    elif attributes.find(function.attributes, "catching") is not None:
        code.emit_token(op.CALL, request(e, function, Catcher(function)).methods[0])
    elif attributes.find(function.attributes, "delegate") is not None:
        wrapped = function.parameters[0].type
        assert isinstance(wrapped, FunctionType)
        calls.bind(e, function.result, members.delegate_invoker(e, wrapped))
    elif function.name == "new" and isinstance(owner, NamedType):
        outer = e.scope
        members.enter_function(e, function)
        signature = sig.method(True, 0, sig.VOID, members.parameter_types(e, function))
        e.scope = outer
        code.emit_token(op.NEWOBJ, e.module.member_ref(types.type_token(e, call.type), names.CONSTRUCTOR, signature))
    else:
        is_virtual = function.receiver is not None and owner is not None and not owner.is_struct
        code.emit_token(op.CALLVIRT if is_virtual else op.CALL, members.method_token(e, function, call.types))
    code.grow(depth - code.depth)


def _compare_to(e: Emitter, type: Type, other: Type) -> None:
    code = e.code
    receiver, argument = e.temporary(types.encode(e, type)), e.temporary(types.encode(e, other))
    assert receiver != argument
    code.store_local(argument)
    code.store_local(receiver)
    code.address_local(receiver)
    code.load_local(argument)
    code.emit_token(op.CONSTRAINED, types.type_token(e, type))
    code.emit_token(op.CALLVIRT, framework.compare_to(e, types.encode(e, other))[1])


def _access_state(e: Emitter, call: Call, is_per_thread: bool) -> None:
    function = call.function
    is_write = function.result is VOID
    name = function.name.removeprefix("set_")
    outer = e.scope
    e.enter(function.generics, [])
    type = types.encode(e, function.parameters[0].type if is_write else function.result)
    e.scope = outer
    state = State(name, type, is_per_thread)
    state.generics = function.generics
    holder = request(e, ("state", name), state)
    field = holder.fields[0]
    if call.types:
        instance = e.module.type_spec(holder.encoded(types.encode_all(e, call.types)))
        field = e.module.member_ref(instance, name, sig.FIELD + type)
    e.code.emit_token(op.STSFLD if is_write else op.LDSFLD, field)


class State(Helper):
    def __init__(self, name: str, type: bytes, is_per_thread: bool) -> None:
        super().__init__(name, 1, 0)
        self.type = type
        self.is_per_thread = is_per_thread

    def write_members(self, e: Emitter) -> None:
        field = e.module.add_field(flags.ASSEMBLY | flags.STATIC, self.name, self.type)
        if self.is_per_thread:
            framework.mark(e, field, "System.ThreadStatic")


class Catcher(Helper):
    def __init__(self, function: FunctionSymbol) -> None:
        super().__init__(function.name, 0, 1)
        self.function = function

    def write_members(self, e: Emitter) -> None:
        action, observe = [parameter.type for parameter in self.function.parameters]
        code = e.begin_body()
        error = e.temporary(types.encode(e, self.function.result))
        seen, end = Label(), Label()
        start = code.here()
        code.load_argument(0)
        calls.invoke(e, action)
        code.emit(op.LDNULL)  # The filter may have seen an exception that deferred code replaced, and then caught.
        code.store_local(error)
        code.branch(op.LEAVE, end)
        filter = code.here()
        code.grow(1)
        code.store_local(error)
        code.load_argument(1)
        code.branch(op.BRFALSE, seen)
        code.load_argument(1)
        code.load_local(error)
        calls.invoke(e, observe)
        code.place(seen)
        code.load_i32(1)
        code.end_filter(start, filter, end)
        code.load_local(error)
        writing.add_made_method(e, writing.HELPER, self.name, members.signature(e, self.function))


def plan_foundations(e: Emitter) -> None:
    """The two types of Mew.Runtime that cannot be declared in Mew. They come first in its tables."""
    e.named_tokens["Char"] = e.plan_type()
    e.plan_field()
    e.named_tokens[framework.ACCESS_ATTRIBUTE] = e.plan_type()
    e.plan_method()


def write_foundations(e: Emitter) -> None:
    sealed = flags.TYPE_PUBLIC | flags.TYPE_SEALED
    e.module.add_type(sealed, names.RUNTIME_NAMESPACE, "Char", framework.framework_type(e, "System.Enum"))
    e.module.add_field(flags.PUBLIC | flags.FIELD_SPECIAL, "value__", sig.I32)
    namespace, _, name = framework.ACCESS_ATTRIBUTE.rpartition(".")
    e.module.add_type(sealed, namespace, name, framework.framework_type(e, "System.Attribute"))
    e.begin_body()
    framework.call_base_constructor(e, framework.framework_type(e, "System.Attribute"))
    writing.add_made_method(e, writing.CONSTRUCTOR, names.CONSTRUCTOR, sig.method(True, 0, sig.VOID, [sig.STRING]))
