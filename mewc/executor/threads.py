"""The intrinsics for threads. Each is one of Python's, and the first to end the program speaks for all."""

from __future__ import annotations

import _thread
import contextlib
import os
import threading
from collections.abc import Callable

from mewc.diagnostics.model import InternalError
from mewc.threads import start_with_large_stack


class Ended(BaseException):
    """Unwinds a thread that has outlived its program."""


class Threads:
    """Each public method, but for `run` and `stop_if_late`, is the intrinsic of that name."""

    def __init__(self) -> None:
        self._has_ended = False
        self.compiling = threading.RLock()  # One thread at a time uses the compiler, and none is stopped inside it.
        self._lock = threading.Lock()
        self._over = threading.Event()
        self._outcome: object = None
        self._running: set[int] = set()
        self._waiting: dict[int, threading.Condition] = {}
        self._value: object = None
        self._own = threading.local()

    def run(self, entry: Callable[[], object]) -> object:
        """Gives what `entry` gives, unless any thread raises first. No thread goes on after that."""
        if not self.thread_launch(entry):
            raise MemoryError
        self._over.wait()
        self._stop_all()
        if isinstance(self._outcome, BaseException):
            raise self._outcome
        return self._outcome

    def stop_if_late(self) -> None:
        if self._has_ended and _thread.get_ident() in self._running:
            raise Ended

    def core_count(self) -> int:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

    def thread_launch(self, action: Callable[[], object]) -> bool:
        with self._lock:
            try:
                self._running.add(start_with_large_stack(lambda: self._live(action)))
            except RuntimeError:
                return False
        return True

    def _live(self, action: Callable[[], object]) -> None:
        with contextlib.suppress(Ended):
            try:
                outcome = action()
            except BaseException as error:
                outcome = error
            with self._lock:
                self._running.discard(_thread.get_ident())
                if not self._has_ended:
                    self._has_ended, self._outcome = True, outcome
                    self._over.set()

    def _stop_all(self) -> None:
        """The program may run inside a longer process, through the Python API."""
        with self.compiling, self._lock:
            if not self._running:
                return
            import ctypes

            for thread in self._running:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Ended))
        for monitor in list(self._waiting.values()):
            if monitor.acquire(timeout=1):
                monitor.notify_all()
                monitor.release()

    def contain(self, action: Callable[[], object]) -> None:
        action()

    catch_failure = contain

    def thread_queue(self) -> object:
        return getattr(self._own, "queue", None)

    def set_thread_queue(self, queue: object) -> None:
        self._own.queue = queue

    def fail_again(self, failure: object) -> None:
        raise InternalError("`contain` gives no failure here")

    def process_value(self, offered: object) -> object:
        with self._lock:
            if self._value is None:
                self._value = offered
            return self._value

    def monitor_new(self) -> threading.Condition:
        return threading.Condition()

    def monitor_enter(self, monitor: threading.Condition) -> None:
        monitor.acquire()

    def monitor_leave(self, monitor: threading.Condition) -> None:
        monitor.release()

    def monitor_wait(self, monitor: threading.Condition) -> None:
        self._waiting[_thread.get_ident()] = monitor
        try:
            monitor.wait()
        finally:
            del self._waiting[_thread.get_ident()]

    def monitor_wake(self, monitor: threading.Condition) -> None:
        monitor.notify()
