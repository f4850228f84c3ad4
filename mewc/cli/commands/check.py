"""`mew check`."""

from mewc.cli.arguments import Arguments
from mewc.cli.terminal import in_session
from mewc.driver.building import check


def execute(arguments: Arguments) -> int:
    in_session(arguments, check)
    return 0
