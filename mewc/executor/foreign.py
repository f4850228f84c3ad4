"""Calls C functions through ctypes."""

from __future__ import annotations

import builtins
import contextlib
import ctypes
import ctypes.util
import functools
import os
import platform
import sys
import threading
from collections.abc import Callable

from mewc.executor import struct_results
from mewc.executor.failures import Failure
from mewc.executor.values import Value
from mewc.symbols.c_types import is_float, is_pointer, is_scalar
from mewc.symbols.host import ForeignFunction
from mewc.symbols.model import FunctionSymbol, Variable
from mewc.symbols.types import STRING, VOID, ArrayType, FunctionType, NamedType, Type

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
    "string": ctypes.c_char_p,
    "void": None,
}
_CALLBACKS: dict[tuple[Value, Type], Value] = {}  # C may keep them.
_CALLBACK_FAILURES: list[BaseException] = []
_LOANS: set[_Loan] = set()  # Those of the calls that are under way, on any thread.
_LENDING = threading.Lock()


def bind(
    function: FunctionSymbol, foreign: ForeignFunction, folder: str, flush: Callable[[], None]
) -> Callable[..., Value]:
    target = _find(foreign, folder)
    target.restype = _c_type(function.result)
    if foreign.variadic_count:  # From their number, ctypes learns where the rest begin.
        as_given: Value = _AsGiven
        target.argtypes = [as_given] * (len(function.parameters) - foreign.variadic_count)
    split = _struct_to_split(function)
    flushers = [library.fflush for library in _standard_libraries()]

    def flush_c() -> None:
        for flush_c_streams in flushers:
            flush_c_streams(None)

    def call(*arguments: Value) -> Value:
        crossing = _Crossing(flush, flush_c)
        passed = [crossing.argument(each, value) for each, value in zip(function.parameters, arguments, strict=True)]
        if split >= 0:
            words = bytes(passed[split]).ljust(16, b"\0")
            passed[split : split + 1] = [
                ctypes.c_int64.from_buffer_copy(words),
                ctypes.c_double.from_buffer_copy(words, 8),
            ]
        flush()
        result = target(*passed)
        flush_c()
        crossing.finish()
        return _from_c(function.result, result)

    return call


def _find(foreign: ForeignFunction, folder: str) -> Value:
    for library in _standard_libraries() if foreign.library in ("c", "m") else [_load(foreign.library, folder)]:
        with contextlib.suppress(AttributeError):
            return library[foreign.symbol]
    raise Failure(f"The C library '{foreign.library}' has no function '{foreign.symbol}'")


class _AsGiven:
    @staticmethod
    def from_param(value: Value) -> Value:
        return value


def _struct_to_split(function: FunctionSymbol) -> int:
    """The parameter, or -1, whose words go to the last integer register and to a float register of x86-64.

    libffi copies such a struct over the first float argument too, so it is passed as two numbers.
    """
    if sys.platform == "win32" or platform.machine() != "x86_64":
        return -1
    integers, floats = int(function.result is not VOID and len(_are_floats(function.result)) > 2), 0
    for index, parameter in enumerate(function.parameters):
        words = [False] if parameter.is_by_reference else _are_floats(parameter.type)
        if len(words) <= 2 and integers + words.count(False) <= 6 and floats + words.count(True) <= 8:
            if integers == 5 and words == [False, True]:
                return index
            integers, floats = integers + words.count(False), floats + words.count(True)
    return -1


def _are_floats(type: Type) -> list[bool]:
    """For each word of an argument, whether it holds nothing else."""
    if not isinstance(type, NamedType):
        return [is_float(type)]
    taken = {offset // 8 for offset in _integer_offsets(type)}
    return [word not in taken for word in range(-(-ctypes.sizeof(_c_type(type)) // 8))]


def _integer_offsets(type: Type) -> list[int]:
    if is_pointer(type) or not isinstance(type, NamedType):
        return [] if is_float(type) else [0]
    starts = [(getattr(_c_type(type), name).offset, part) for name, part in _fields(type)]
    return [start + offset for start, part in starts for offset in _integer_offsets(part)]


class _Loan:
    """C's copy of the elements of an array, or of one variable."""

    def __init__(self, element: Type, container: Value, key: int | slice) -> None:
        self.element, self.container, self.key = element, container, key
        self.values = self._read()
        self.buffer = _buffer(element, self.values)
        self.bytes = bytes(self.buffer)

    def _read(self) -> Value:
        return self.container[self.key] if isinstance(self.key, slice) else [self.container[self.key]]

    def exchange(self) -> None:
        """Tells each side what the other has written."""
        if bytes(self.buffer) != self.bytes:
            values = self.buffer[:]
            if isinstance(self.element, NamedType):
                values = [_from_c(self.element, item) for item in values]
            self.container[self.key] = values if isinstance(self.key, slice) else values[0]
        elif self._read() != self.values:
            self.buffer[:] = _buffer(self.element, self._read())
        else:
            return
        self.values, self.bytes = self._read(), bytes(self.buffer)


def _exchange_all(function: Value) -> None:
    if getattr(function, "__closure__", None):  # One that captures nothing reaches no array or variable.
        with _LENDING:
            for loan in _LOANS:
                loan.exchange()


class _Crossing:
    """The copies that one call passes. An array that is passed twice is one buffer, as it is on the other targets."""

    def __init__(self, flush: Callable[[], None], flush_c: Callable[[], None]) -> None:
        self.flush, self.flush_c = flush, flush_c
        self.loans: dict[int, _Loan] = {}

    def argument(self, parameter: Variable, value: Value) -> Value:
        type = parameter.type
        if parameter.is_by_reference:
            return self._lend(value, _Loan(type, *value))
        if value is None:
            return None
        if type is STRING:
            return ctypes.create_string_buffer(value.encode())
        if type is STRING.array():
            return _buffer(STRING, [*value, None])
        if isinstance(type, FunctionType):
            if (value, type) not in _CALLBACKS:
                _CALLBACKS.setdefault((value, type), self._callback(type, value))
            return _CALLBACKS[value, type]
        if isinstance(type, ArrayType):
            return self._lend(value, _Loan(type.element, value, slice(None)))
        plain = _to_c(type, value)
        return _c_type(type)(plain) if is_scalar(type) else plain

    def _lend(self, value: Value, offered: _Loan) -> Value:
        loan = self.loans.setdefault(id(value), offered)
        with _LENDING:
            _LOANS.add(loan)
        return loan.buffer

    def _callback(self, type: FunctionType, function: Callable[..., Value]) -> Value:
        flush, flush_c = self.flush, self.flush_c

        def called(*arguments: Value) -> Value:
            if not _CALLBACK_FAILURES:
                try:
                    flush_c()
                    _exchange_all(function)
                    result = _to_c(type.result, function(*map(_from_c, type.parameters, arguments)))
                    _exchange_all(function)
                    return _given_string(result) if isinstance(result, bytes) else result
                except BaseException as failure:  # It cannot pass through C, so it waits for C to return.
                    _CALLBACK_FAILURES.append(failure)
                finally:
                    flush()
            return 0

        parameters = [_c_type(each) for each in type.parameters]
        if isinstance(type.result, NamedType) and not is_pointer(type.result):
            return struct_results.callback(_c_type(type.result), parameters, called)
        return ctypes.CFUNCTYPE(ctypes.c_void_p if type.result is STRING else _c_type(type.result), *parameters)(called)

    def finish(self) -> None:
        with _LENDING:
            for loan in self.loans.values():
                _LOANS.remove(loan)
                loan.exchange()
        if _CALLBACK_FAILURES:
            raise _CALLBACK_FAILURES.pop()


def _given_string(text: bytes) -> int:
    """A copy that C may free."""
    malloc = _standard_libraries()[0]["malloc"]
    malloc.restype = ctypes.c_void_p
    return ctypes.memmove(malloc(ctypes.c_size_t(len(text) + 1)), text, len(text) + 1)


def _buffer(element: Type, values: list[Value]) -> Value:
    return (_c_type(element) * len(values))(*[_to_c(element, value) for value in values])


@functools.cache
def _c_type(type: Type) -> Value:
    if is_pointer(type):
        return ctypes.c_int64
    if not isinstance(type, NamedType):
        return _C_TYPES[str(type)]
    fields = [(name, _c_type(part)) for name, part in _fields(type)]
    return builtins.type(type.symbol.name, (ctypes.Structure,), {"_fields_": fields})


def _fields(type: NamedType) -> list[tuple[str, Type]]:
    """Under names that mean nothing to ctypes."""
    return [(f"field_{field.name}", field.type) for field in type.symbol.fields]


def _to_c(type: Type, value: Value) -> Value:
    if is_pointer(type):
        return value[0]
    if isinstance(type, NamedType):
        return _c_type(type)(*map(_to_c, type.symbol.part_types(), value))
    return value.encode() if isinstance(value, str) else value


def _from_c(type: Type, value: Value) -> Value:
    if is_pointer(type):
        return (value,)
    if isinstance(type, NamedType):
        return tuple(_from_c(part, getattr(value, name)) for name, part in _fields(type))
    return value.decode(errors="replace") if isinstance(value, bytes) else value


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
