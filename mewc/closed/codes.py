"""The diagnostics of closing a program."""

from typing import Final

ENDLESS_EXPANSION: Final = 3650
