"""`--target wasm`, as the table of targets asks for it. An unchanged `mew run` comes here too, so imports are late."""

from __future__ import annotations

from mewc.toolchain.node import OLDEST_VERSION, REMEDY, find_node, installed_node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mewc.closed.listing import Listing
    from mewc.closed.nodes import Program
    from mewc.diagnostics.model import Diagnostics
    from mewc.wasm.context import Context


def listing(program: Program, diagnostics: Diagnostics) -> Listing:
    from mewc.wasm.text import print_module

    return print_module(translate(program, diagnostics).module)


def translate(program: Program, diagnostics: Diagnostics) -> Context:
    from mewc.wasm.generation import generate

    return generate(program, diagnostics)


def finish(program: Program, translated: Context, name: str) -> dict[str, bytes]:
    from urllib.parse import quote

    from mewc.wasm.encoding import encode

    address = quote(f"{name}.wasm", errors="surrogateescape")
    return {f"{name}.wasm": encode(translated.module), f"{name}.mjs": translated.runtime.loader(address).encode()}


def command(product: str) -> list[str]:
    return [find_node(), product.removesuffix(".wasm") + ".mjs"]


def describe() -> list[tuple[str, str]]:
    missing = f"no version {OLDEST_VERSION} or later; the first run with --target wasm downloads one, or {REMEDY}"
    return [("Node", installed_node() or missing)]
