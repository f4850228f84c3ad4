"""`mew publish`."""

from mewc.cli.arguments import Arguments
from mewc.cli.terminal import in_session
from mewc.driver.publishing import publish


def execute(arguments: Arguments) -> int:
    print(in_session(arguments, lambda session: publish(session, arguments.platform)))
    return 0
