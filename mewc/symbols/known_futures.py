"""What the compiler knows of `std` for `async` and `await`."""

from typing import Final

from mewc.symbols.known import KnownField, KnownFunction, KnownType
from mewc.symbols.types import NamedType, Type

_FUTURES: Final = "std.futures"

FUTURE: Final = KnownType("Future")
FUTURE_JOB: Final = KnownField(FUTURE, "job")
FUTURE_VALUE: Final = KnownField(FUTURE, "value")
IS_DONE: Final = KnownFunction(FUTURE, "is_done")
OUTCOME: Final = KnownFunction(FUTURE, "outcome")
AWAIT_HERE: Final = KnownFunction(FUTURE, "await_here")
AWAITER: Final = KnownType("FutureAwaiter", _FUTURES)
ON_COMPLETED: Final = KnownFunction(AWAITER, "OnCompleted")
DELAY: Final = KnownFunction(_FUTURES, "delay")
ONLY_ON_DOTNET: Final = KnownFunction(_FUTURES, "only_on_dotnet")
END_FUTURES: Final = KnownFunction(_FUTURES, "end_futures")

# Lowering writes these, and the `async` pass replaces them.

SUSPEND: Final = KnownFunction(_FUTURES, "suspend")
IS_CANCELLED: Final = KnownFunction(_FUTURES, "is_cancelled")
END_CANCELLED: Final = KnownFunction(_FUTURES, "end_cancelled")

# What a state machine calls.

JOB: Final = KnownType("Job", _FUTURES)
WAIT_FOR: Final = KnownFunction(JOB, "wait_for")
IS_CANCELLING: Final = KnownFunction(JOB, "is_cancelling")
FINISH: Final = KnownFunction(FUTURE, "finish")
SLEEP: Final = KnownFunction(_FUTURES, "sleep")
NEXT_AGE: Final = KnownFunction(_FUTURES, "next_age")
START_JOB: Final = KnownFunction(_FUTURES, "start_job")


def future_value(type: Type | None) -> Type | None:
    """The `T` of a `Future<T>`."""
    return type.arguments[0] if isinstance(type, NamedType) and FUTURE.matches(type) else None
