"""How a built program is started."""

import os

from mewc.driver.paths import is_library, starting_file
from mewc.errors import MewError
from mewc.toolchain.dotnet import find_dotnet


def runnable_file(path: str) -> str:
    start = starting_file(path)
    if is_library(start):
        raise MewError(f"{start} is a library, which cannot run; try `mew test` or `mew compile`")
    return start


def command_for(product: str, target: str) -> list[str]:
    if target != "dotnet":
        return [product]
    if os.pathsep in product:
        separator = "colon" if os.pathsep == ":" else "semicolon"
        raise MewError(f".NET cannot start {product}, as its path has a {separator}; choose another folder with -o")
    if product != product.encode(errors="replace").decode():
        raise MewError(f".NET cannot start {product}, as its path is not UTF-8; choose another folder with -o")
    return [find_dotnet().host, product]
