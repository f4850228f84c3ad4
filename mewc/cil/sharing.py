"""Keeps Mew's buffered output in order with that of .NET code.

Any .NET call may write to standard output, through a stream that it was given long before, so the runtime library is
told of each. The exceptions are the types that are known only to compute, where that would cost more than the call.
"""

from __future__ import annotations

from typing import Final

import mewc.cil.ecma.signatures as sig
import mewc.cil.framework as framework
from mewc.cil.emitter import Emitter
from mewc.symbols.host import HostAccess
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.types import FunctionType, NamedType

_RUNS_NO_METHOD: Final = [HostAccess.ZERO, HostAccess.WRAP, HostAccess.NARROW]
_COMPUTING_NAMESPACES: Final = frozenset(
    ["System.Collections.Generic", "System.Numerics", "System.Buffers.Binary", "System.Runtime.Intrinsics"]
)
_COMPUTING_TYPES: Final = frozenset(
    f"System.{name}"
    for name in """
        Math MathF Convert BitConverter Random String Char Boolean Decimal Single Double SByte Int16 Int32 Int64 Byte
        UInt16 UInt32 UInt64 Guid DateTime DateTimeOffset DateOnly TimeOnly TimeSpan Array Span`1 ReadOnlySpan`1
        Span`1/Enumerator ReadOnlySpan`1/Enumerator Memory`1 ReadOnlyMemory`1 Nullable`1 IntPtr UIntPtr
        MemoryExtensions Text.StringBuilder Text.Rune Diagnostics.Stopwatch
    """.split()
)


def may_print(function: FunctionSymbol) -> bool:
    member = function.host
    assert member is not None
    type = member.declaring_type
    if member.access in _RUNS_NO_METHOD:
        return False
    if isinstance(function.owner, NamedType) and function.owner.symbol.is_interface:
        return True
    if any([isinstance(parameter.type, FunctionType) for parameter in function.parameters]):
        return True
    return type.namespace not in _COMPUTING_NAMESPACES and f"{type.namespace}.{type.name}" not in _COMPUTING_TYPES


def _is_brief(function: FunctionSymbol) -> bool:
    """A getter or a collection's method. Output is sent before it, but not held back during it, which costs more."""
    assert function.host is not None
    return function.name.startswith("get_") or function.host.declaring_type.namespace.startswith("System.Collections")


def before_call(e: Emitter, function: FunctionSymbol) -> None:
    framework.call_runtime(e, "make_way_for_dotnet" if _is_brief(function) else "before_dotnet_call", sig.VOID, [])


def after_call(e: Emitter, function: FunctionSymbol) -> None:
    if not _is_brief(function):
        framework.call_runtime(e, "after_dotnet_call", sig.VOID, [])
