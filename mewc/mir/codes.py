"""The diagnostics about control flow."""

from typing import Final

NOT_EXHAUSTIVE: Final = 2081
MISSING_RETURN: Final = 3000
UNREACHABLE_CODE: Final = 3001
UNREACHABLE_ARM: Final = 3500
MATCH_TOO_COMPLEX: Final = 3501
BLOCK_GOES_ON: Final = 3502
PATTERN_CAN_FAIL: Final = 3503
