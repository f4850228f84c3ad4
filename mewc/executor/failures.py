"""How a running program ends early."""

from __future__ import annotations

from typing import NoReturn

from mewc.diagnostics.model import InternalError


class Failure(Exception):
    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Exit(Exception):
    def __init__(self, code: int) -> None:
        super().__init__(code)
        self.code = code


class ClosedPipe(Exception):
    pass


def fail(reason: str | None) -> NoReturn:
    raise Failure(reason or "")


def fail_null() -> NoReturn:
    raise Failure("A value was null")


def fail_element(array: object) -> NoReturn:
    if array is None:
        fail_null()
    raise Failure("An index was out of range")


def fail_size() -> NoReturn:
    raise Failure("An array size was negative")


def fail_division(divisor: int) -> NoReturn:
    raise Failure("Division by zero" if divisor == 0 else "Arithmetic overflow")


def fail_proof(function: str) -> NoReturn:
    """The executor makes the proven checks too, which catches a pass that proves too much."""
    raise InternalError(f"in {function}, something happened that the MIR says cannot")
