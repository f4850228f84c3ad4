"""The diagnostics that only a use of .NET can cause."""

from typing import Final

UNUSABLE_MEMBER: Final = 2703
REMOVED: Final = 2704
OBSOLETE: Final = 2705
STACK_ONLY: Final = 2706
CHAR_TOO_WIDE: Final = 2707
BAD_EVENT_USE: Final = 2708
TUPLE_LOST_IN_JSON: Final = 2760
