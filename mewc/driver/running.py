"""How a built program is started."""

import os

from mewc.cache import cache_folder
from mewc.driver.paths import is_library, starting_file
from mewc.errors import MewError
from mewc.toolchain.dotnet import Dotnet, find_dotnet


def runnable_file(path: str) -> str:
    start = starting_file(path)
    if is_library(start):
        raise MewError(f"{start} is a library, which cannot run; try `mew test` or `mew compile`")
    return start


def command_for(product: str, target: str, dotnet: Dotnet | None = None) -> list[str]:
    """`dotnet` is what `installed_dotnet` found, if it has been asked."""
    if target != "dotnet":
        return [product]
    if os.pathsep in product:
        fault = "has a colon" if os.pathsep == ":" else "has a semicolon"
    elif product != product.encode(errors="replace").decode():
        fault = "is not UTF-8"
    else:
        return [find_dotnet(dotnet).host, product]
    setting = "MEW_CACHE" if product.startswith(cache_folder()) else "-o"
    raise MewError(f".NET cannot start {product}, as its path {fault}; choose another folder with {setting}")
