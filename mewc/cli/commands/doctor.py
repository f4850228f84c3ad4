"""`mew doctor`, which looks and installs nothing."""

import os
import platform
import sys
from importlib.util import find_spec

import mewc
from mewc.cache import cache_folder
from mewc.cli.arguments import Arguments
from mewc.driver.options import TARGETS
from mewc.toolchain.dotnet import OLDEST_VERSION, REMEDY, installed_dotnet
from mewc.toolchain.locations import PACKAGE_FOLDER, STD_FOLDER
from mewc.toolchain.packages import is_offline


def execute(arguments: Arguments) -> int:
    parser = find_spec("mewc.syntax.parser")  # Importing it would need the cache.
    is_compiled = parser and not str(parser.origin).endswith(".py")
    build = "compiled with mypyc" if is_compiled else "uncompiled, so several times slower than a wheel"
    cache = cache_folder()
    can_write = _can_write(cache)
    dotnet = installed_dotnet()
    if dotnet:
        runtime = f"{dotnet.version} ({dotnet.host})"
    else:
        remedy = REMEDY if is_offline() else "mew will install one into its cache when it needs it"
        runtime = f"no runtime of version {OLDEST_VERSION} or later was found; {remedy}"
    rows = [
        ("mew", f"{mewc.__version__}, {build} ({PACKAGE_FOLDER})"),
        ("Python", f"{platform.python_version()} ({sys.executable})"),
        ("std", STD_FOLDER),
        ("cache", cache if can_write else f"{cache} cannot be written; name another folder in MEW_CACHE"),
        (".NET", runtime),
    ]
    if can_write:  # The targets keep what they find out there.
        rows += [row for target in TARGETS.values() if target.module for row in target.back_end().describe()]
    width = max(len(label) for label, _ in rows)
    for label, text in rows:
        print(f"{label:<{width}}  {text}")
    return 0 if can_write and (dotnet or not is_offline()) else 1


def _can_write(folder: str) -> bool:
    while not os.path.exists(folder) and folder != os.path.dirname(folder):  # A drive may be missing.
        folder = os.path.dirname(folder)
    return os.path.isdir(folder) and os.access(folder, os.W_OK)
