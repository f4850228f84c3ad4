"""References to the few types and methods of the framework and of Mew.Runtime that emitted code relies on."""

from __future__ import annotations

from typing import Final

import mewc.cil.ecma.opcodes as op
import mewc.cil.ecma.signatures as sig
from mewc.cil.ecma.code import Label
from mewc.cil.emitter import Emitter
from mewc.cil.names import CONSTRUCTOR, FUNCTIONS, RUNTIME_ASSEMBLY, RUNTIME_NAMESPACE

CORE: Final = "System.Runtime"
ACCESS_ATTRIBUTE: Final = "System.Runtime.CompilerServices.IgnoresAccessChecksToAttribute"
FIRST_TYPE_ARGUMENT: Final = b"\x13\x00"
FIRST_METHOD_ARGUMENT: Final = b"\x1e\x00"
_FRAMEWORK_KEY: Final = bytes.fromhex("b03f5f7f11d50a3a")


def framework_type(e: Emitter, full_name: str, assembly: str = CORE) -> int:
    token = e.named_tokens.get(full_name)
    if token is None:
        namespace, _, name = full_name.rpartition(".")
        scope = e.module.assembly_ref(assembly, (10, 0, 0, 0), _FRAMEWORK_KEY)
        token = e.named_tokens[full_name] = e.module.type_ref(scope, namespace, name)
    return token


def framework_class(e: Emitter, full_name: str) -> bytes:
    return sig.named(framework_type(e, full_name), False)


def framework_struct(e: Emitter, full_name: str) -> bytes:
    return sig.named(framework_type(e, full_name), True)


def framework_method(e: Emitter, type: str, name: str, has_this: bool, result: bytes, parameters: list[bytes]) -> int:
    return e.module.member_ref(framework_type(e, type), name, sig.method(has_this, 0, result, parameters))


def call_framework(e: Emitter, type: str, name: str, result: bytes, parameters: list[bytes]) -> None:
    token = framework_method(e, type, name, False, result, parameters)
    e.code.call(op.CALL, token, _stack_effect(result, parameters))


def call_base_constructor(e: Emitter, base: int) -> None:
    """The one without arguments. 0 stands for System.Object."""
    token = None if base else e.named_tokens.get(CONSTRUCTOR)
    if token is None:
        parent = base or framework_type(e, "System.Object")
        token = e.module.member_ref(parent, CONSTRUCTOR, sig.method(True, 0, sig.VOID, []))
        if not base:
            e.named_tokens[CONSTRUCTOR] = token
    e.code.load_argument(0)
    e.code.call(op.CALL, token, -1)


def add_attribute(e: Emitter, parent: int, type: int, parameters: list[bytes], arguments: bytes) -> None:
    constructor = e.module.member_ref(type, CONSTRUCTOR, sig.method(True, 0, sig.VOID, parameters))
    e.module.add_attribute(parent, constructor, arguments)


def mark(e: Emitter, parent: int, attribute: str, *texts: str) -> None:
    """Adds one of the framework's attributes, whose arguments are strings."""
    arguments = b"".join([sig.text(text) for text in texts])
    add_attribute(e, parent, framework_type(e, attribute + "Attribute"), [sig.STRING] * len(texts), arguments)


def runtime_type(e: Emitter, name: str) -> int:
    """A type of Mew.Runtime. That library enters its own under the same keys."""
    token = e.named_tokens.get(name)
    if token is None:
        namespace, _, short_name = name.rpartition(".")
        scope = e.module.assembly_ref(RUNTIME_ASSEMBLY, (0, 0, 0, 0), b"")
        token = e.named_tokens[name] = e.module.type_ref(scope, namespace or RUNTIME_NAMESPACE, short_name)
    return token


def runtime_function(e: Emitter, name: str, signature: bytes) -> int:
    return e.module.member_ref(runtime_type(e, FUNCTIONS), name, signature)


def call_runtime(e: Emitter, name: str, result: bytes, parameters: list[bytes]) -> None:
    token = e.named_tokens.get(name)
    if token is None:
        token = e.named_tokens[name] = runtime_function(e, name, sig.method(False, 0, result, parameters))
    e.code.call(op.CALL, token, _stack_effect(result, parameters))


def call_generic_runtime(e: Emitter, name: str, type: bytes, result: bytes, parameters: list[bytes]) -> None:
    method = runtime_function(e, name, sig.method(False, 1, result, parameters))
    e.code.call(op.CALL, e.module.method_spec(method, [type]), _stack_effect(result, parameters))


def fail(e: Emitter, reason: str) -> None:
    """A `throw` in plain sight tells the JIT that the path is cold."""
    e.code.emit_token(op.LDSTR, e.module.heaps.user_string(reason))
    call_runtime(e, "failure", framework_class(e, "System.Exception"), [sig.STRING])
    e.code.leave_method(op.THROW)


def fail_unless(e: Emitter, branch: int, bound: int, reason: str) -> None:
    """Compares the `i32` on top of the stack with a bound, and leaves it there."""
    fits = Label()
    e.code.emit(op.DUP)
    e.code.load_i32(bound)
    e.code.branch(branch, fits)
    fail(e, reason)
    e.code.place(fits)


def _stack_effect(result: bytes, parameters: list[bytes]) -> int:
    return (0 if result == sig.VOID else 1) - len(parameters)


def compare_to(e: Emitter, other: bytes) -> tuple[int, int]:
    """`IComparable<other>`, and its method."""
    interface = e.module.type_spec(sig.instance(framework_class(e, "System.IComparable`1"), [other]))
    return interface, e.module.member_ref(interface, "CompareTo", sig.method(True, 0, sig.I32, [FIRST_TYPE_ARGUMENT]))
