"""`mew lsp`."""

import gc

from mewc.cli.arguments import Arguments
from mewc.ide.requests import serve


def execute(arguments: Arguments) -> int:
    gc.enable()
    return serve()
