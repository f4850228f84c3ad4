"""Callbacks that return a struct. ctypes refuses to make those, so this asks the libffi that ctypes is built on."""

from __future__ import annotations

import _ctypes
import ctypes
import functools
from collections.abc import Callable

from mewc.executor.failures import Failure
from mewc.executor.values import Value

_CODES = {"f": 2, "d": 3, "?": 5, "B": 5, "b": 6, "H": 7, "h": 8}  # libffi's, by the letters of ctypes.
_I32, _I64, _STRUCT = 10, 12, 13
_ROOM = 256  # For a description of a call or for a closure, on any processor.
_CONVENTIONS = (1, 2)  # On each system, the first of these that libffi accepts is the usual one.
_POINTER = ctypes.c_void_p
_Handler = ctypes.CFUNCTYPE(None, _POINTER, _POINTER, ctypes.POINTER(_POINTER), _POINTER)


class _Description(ctypes.Structure):
    _fields_ = (
        ("size", ctypes.c_size_t),
        ("alignment", ctypes.c_ushort),
        ("code", ctypes.c_ushort),
        ("parts", ctypes.POINTER(_POINTER)),
    )


def callback(result: Value, parameters: list[Value], function: Callable[..., Value]) -> Value:
    """It takes the types of ctypes. What it gives keeps alive all that the pointer needs."""

    def handle(call: int, returned: int, arguments: Value, data: int) -> None:
        values = [type.from_address(arguments[index]) for index, type in enumerate(parameters)]
        value = function(*[each if isinstance(each, ctypes.Structure) else each.value for each in values])
        ctypes.memmove(returned, bytes(value or result()), ctypes.sizeof(result))

    ffi, handler, described = _libffi(), _Handler(handle), _described(parameters)
    call, code = ctypes.create_string_buffer(_ROOM), _POINTER()
    for convention in _CONVENTIONS:
        if ffi.ffi_prep_cif(call, convention, len(parameters), ctypes.byref(_describe(result)), described) == 0:
            break
    closure = _POINTER(ffi.ffi_closure_alloc(ctypes.c_size_t(_ROOM), ctypes.byref(code)))
    if not closure or ffi.ffi_prep_closure_loc(closure, call, handler, None, code) != 0:
        raise Failure("The system gave no executable memory for a callback")
    vars(code)["needs"] = (call, handler, described)
    return code


@functools.cache
def _libffi() -> ctypes.CDLL:
    for name in (getattr(_ctypes, "__file__", ""), "libffi-8.dll", "ffi-8.dll"):
        try:
            library = ctypes.CDLL(name)
            library.ffi_closure_alloc.restype = _POINTER
            return library
        except (OSError, AttributeError):
            continue
    raise Failure("With this build of Python, a callback that returns a struct needs another target than mir")


def _described(types: list[Value]) -> Value:
    return (_POINTER * (len(types) + 1))(*[ctypes.addressof(_describe(type)) for type in types])


@functools.cache
def _describe(type: Value) -> _Description:
    size, alignment = ctypes.sizeof(type), ctypes.alignment(type)
    if issubclass(type, ctypes.Structure):
        return _Description(size, alignment, _STRUCT, _described([field[1] for field in type._fields_]))
    return _Description(size, alignment, _CODES.get(type._type_, _I32 if size == 4 else _I64))
