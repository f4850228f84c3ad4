"""The conditions that the stages run under."""

from __future__ import annotations

import _thread
import gc
import sys
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

_STACK_BYTES = 255 << 20  # Address space: only the pages that are used take memory. Windows allows no more.
_DEEPEST_RECURSION = 400_000
_choosing_size = _thread.allocate_lock()  # The size is one setting for the whole process.


def on_large_stack(job: Callable[[], T]) -> T:
    """The stages recurse over trees, which may be thousands of levels deep."""
    results: list[T] = []
    failures: list[BaseException] = []
    done = _thread.allocate_lock()

    def work() -> None:
        try:
            results.append(job())
        except BaseException as failure:
            failures.append(failure)
        finally:
            done.release()

    sys.setrecursionlimit(max(sys.getrecursionlimit(), _DEEPEST_RECURSION))
    done.acquire()
    with _choosing_size:
        usual_size = _thread.stack_size(_STACK_BYTES)
        try:
            _thread.start_new_thread(work, ())
        finally:
            _thread.stack_size(usual_size)
    done.acquire()
    if failures:
        raise failures.pop()
    return results[0]


def run_stages(job: Callable[[], T]) -> T:
    """Also stops the cycle collector, which would walk the growing trees again and again and find nothing."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return on_large_stack(job)
    finally:
        if was_collecting:
            gc.enable()
