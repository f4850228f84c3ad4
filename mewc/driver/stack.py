"""The conditions that the stages run under."""

from __future__ import annotations

import _thread
import gc
import sys
from collections.abc import Callable
from typing import TypeVar

from mewc.threads import start_with_large_stack

T = TypeVar("T")

_DEEPEST_RECURSION = 400_000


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
    start_with_large_stack(work)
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
