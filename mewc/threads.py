"""Starts the threads that the stages, and the programs in the executor, recurse on."""

import _thread
from collections.abc import Callable

_STACK_BYTES = 255 << 20  # Address space: only the pages that are used take memory. Windows allows no more.
_choosing_size = _thread.allocate_lock()  # The size is one setting for the whole process.


def start_with_large_stack(work: Callable[[], None]) -> int:
    """Gives the thread's identity."""
    with _choosing_size:
        usual_size = _thread.stack_size(_STACK_BYTES)
        try:
            return _thread.start_new_thread(work, ())
        finally:
            _thread.stack_size(usual_size)
