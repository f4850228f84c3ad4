"""The numbers of the diagnostics about build files."""

from typing import Final

MISPLACED_TASK: Final = 2800
BAD_TASK: Final = 2801
UNKNOWN_TASK: Final = 2802
TASK_CYCLE: Final = 2803
BAD_CLAUSE: Final = 2804
