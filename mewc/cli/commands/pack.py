"""`mew pack`."""

from mewc.cli.arguments import Arguments
from mewc.cli.terminal import in_session
from mewc.driver.packing import pack


def execute(arguments: Arguments) -> int:
    print(in_session(arguments, lambda session: pack(session, arguments.tool)))
    return 0
