"""Calls C functions through ctypes."""

from __future__ import annotations

import ctypes
import ctypes.util
import functools
import os
import sys
from collections.abc import Callable

from mewc.executor.failures import Failure
from mewc.executor.values import Value
from mewc.symbols.host import ForeignFunction
from mewc.symbols.model import FunctionSymbol
from mewc.symbols.types import STRING, ArrayType, Type

_NEWEST_VERSION = 20
_C_TYPES: dict[str, Value] = {
    "i8": ctypes.c_int8,
    "i16": ctypes.c_int16,
    "i32": ctypes.c_int32,
    "i64": ctypes.c_int64,
    "u8": ctypes.c_uint8,
    "u16": ctypes.c_uint16,
    "u32": ctypes.c_uint32,
    "u64": ctypes.c_uint64,
    "f32": ctypes.c_float,
    "f64": ctypes.c_double,
    "bool": ctypes.c_bool,
    "void": None,
}


def bind(
    function: FunctionSymbol, foreign: ForeignFunction, folder: str, flush: Callable[[], None]
) -> Callable[..., Value]:
    is_standard = foreign.library in ("c", "m")
    libraries = _standard_libraries() if is_standard else [_load(foreign.library, folder)]
    target = next((library[foreign.symbol] for library in libraries if hasattr(library, foreign.symbol)), None)
    if target is None:
        raise Failure(f"The C library '{foreign.library}' has no function '{foreign.symbol}'")
    target.restype = _C_TYPES[str(function.result)]
    types = [parameter.type for parameter in function.parameters]
    flushers = [library.fflush for library in _standard_libraries()]

    def call(*arguments: Value) -> Value:
        arrays: dict[int, tuple[Value, Value]] = {}
        passed = [_to_c(type, value, arrays) for type, value in zip(types, arguments, strict=True)]
        flush()
        result = target(*passed)
        for flush_c_streams in flushers:
            flush_c_streams(None)
        for array, buffer in arrays.values():
            array[:] = buffer
        return result

    return call


def _to_c(type: Type, value: Value, arrays: dict[int, tuple[Value, Value]]) -> Value:
    """An array that is passed twice is one buffer, as it is on the other targets."""
    if value is None:
        return None
    if type is STRING:
        return ctypes.create_string_buffer(value.encode())
    if not isinstance(type, ArrayType):
        return _C_TYPES[str(type)](value)
    if id(value) not in arrays:
        arrays[id(value)] = (value, (_C_TYPES[str(type.element)] * len(value))(*value))
    return arrays[id(value)][1]


@functools.cache
def _standard_libraries() -> list[ctypes.CDLL]:
    """The search is that of runtime/dotnet/c_libraries.mew."""
    names = ["msvcrt", "ucrtbase"] if sys.platform == "win32" else [ctypes.util.find_library("m")]
    return [ctypes.CDLL(name) for name in names]


def _load(library: str, folder: str) -> ctypes.CDLL:
    ending = {"win32": "dll", "darwin": "dylib"}.get(sys.platform, "so")
    names = [f"lib{library}.{ending}", f"{library}.{ending}", library]
    beside = [os.path.join(os.path.abspath(folder), name) for name in names] if folder else []
    versions = [f"lib{library}.so.{version}" for version in range(_NEWEST_VERSION, -1, -1)] if ending == "so" else []
    for name in beside + names + versions:
        try:
            return _open(name)
        except OSError as error:
            if name in beside[:2] and os.path.isfile(name):
                raise Failure(f"The C library '{library}' could not be loaded: {error}") from None
    raise Failure(f"The C library '{library}' was not found")


def _open(name: str) -> ctypes.CDLL:
    if sys.platform == "win32":
        return ctypes.CDLL(name, winmode=0)
    loader = ctypes.CDLL(None)  # ctypes itself would insist on resolving every symbol at once.
    loader.dlopen.restype, loader.dlerror.restype = ctypes.c_void_p, ctypes.c_char_p
    if handle := loader.dlopen(os.fsencode(name), os.RTLD_LAZY):
        return ctypes.CDLL(name, handle=handle)
    raise OSError(loader.dlerror().decode(errors="replace"))
