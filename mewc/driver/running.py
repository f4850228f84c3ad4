"""How a built program is started."""

import os

from mewc.cache import cache_folder, read_file
from mewc.driver.options import TARGETS
from mewc.errors import MewError
from mewc.toolchain.dotnet import Dotnet, find_dotnet, find_framework
from mewc.toolchain.packages import SHARED_FRAMEWORKS


def command_for(product: str, target: str, dotnet: Dotnet | None = None) -> list[str]:
    """`dotnet` is what `installed_dotnet` found, if it has been asked."""
    if TARGETS[target].is_executable:
        return [product]
    if TARGETS[target].module:
        return list(TARGETS[target].back_end().command(product))
    if os.pathsep in product:
        fault = "has a colon" if os.pathsep == ":" else "has a semicolon"
    elif product != product.encode(errors="replace").decode():
        fault = "is not UTF-8"
    else:
        return [(_with_frameworks(product) or find_dotnet(dotnet)).host, product]
    setting = "MEW_CACHE" if product.startswith(cache_folder()) else "-o"
    raise MewError(f".NET cannot start {product}, as its path {fault}; choose another folder with {setting}")


def _with_frameworks(product: str) -> Dotnet | None:
    """The installation to use if the program asks for a shared framework, which the first one found may lack."""
    config = read_file(os.path.splitext(product)[0] + ".runtimeconfig.json")
    wanted = [name for name in SHARED_FRAMEWORKS if name.encode() in config]
    return find_framework(wanted[0])[0] if wanted else None
