"""`mew publish`."""

from mewc.cli.arguments import Arguments
from mewc.cli.terminal import in_session
from mewc.driver.publishing import publish
from mewc.driver.running import runnable_file


def execute(arguments: Arguments) -> int:
    runnable_file(arguments.path)
    return in_session(arguments, lambda session: print(publish(session, arguments.platform)))
