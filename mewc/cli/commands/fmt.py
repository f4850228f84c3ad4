"""`mew fmt`."""

import os
import sys

from mewc.cli.arguments import Arguments
from mewc.cli.main import report_failure
from mewc.diagnostics.rendering import relative_path, render
from mewc.driver.paths import matching_files, starting_file
from mewc.driver.reading import BYTE_ORDER_MARK, Files
from mewc.driver.stack import on_large_stack
from mewc.errors import MewError
from mewc.ide.formatter import format_text
from mewc.ide.rewriting import rewrite


def execute(arguments: Arguments) -> int:
    paths = [path for given in arguments.paths or ["."] for path in _source_files(given)]
    status = 0
    for path in dict.fromkeys(paths):
        try:
            status |= _format(path, arguments.check)
        except OSError as error:
            status |= report_failure(error)
    return status


def _source_files(given: str) -> list[str]:
    found = matching_files(given, "**/*.mew") if os.path.isdir(given) else [starting_file(given)]
    if not found:
        raise MewError(f"there are no .mew files in {os.path.abspath(given)}")
    return found


def _format(path: str, only_check: bool) -> int:
    files = Files()
    file, problem = files.read(path)
    if problem:
        print(render(problem, files.sources, os.getcwd()), file=sys.stderr)
        return 1
    text = on_large_stack(lambda: format_text(file.text))
    if text == file.text:
        return 0
    if not only_check:
        rewrite(path, file.data, BYTE_ORDER_MARK * file.data.startswith(BYTE_ORDER_MARK) + text.encode())
    print(relative_path(path, os.getcwd()))
    return int(only_check)
