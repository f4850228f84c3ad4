"""`mew explore`."""

import sys
import webbrowser
from pathlib import Path

from mewc.cache import write_atomically
from mewc.cli.arguments import Arguments
from mewc.cli.terminal import in_session
from mewc.driver.records import output_folder
from mewc.explorer.page import render_page


def execute(arguments: Arguments) -> int:
    page = in_session(arguments, render_page)
    path = Path(output_folder(arguments.starting_file(), arguments), "explore.html")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(str(path), page.encode("utf-8", "replace"))
    print(path)
    if sys.stdout.isatty():
        webbrowser.open(path.as_uri())
    return 0
