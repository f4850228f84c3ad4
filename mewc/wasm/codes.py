"""The diagnostics of the WebAssembly target."""

from typing import Final

NOT_IN_WEBASSEMBLY: Final = 3680
TOO_LARGE_FOR_WEBASSEMBLY: Final = 3681
