"""`--target native`, as the table of targets asks for it."""

from __future__ import annotations

from mewc.closed.listing import Listing
from mewc.closed.nodes import Program
from mewc.diagnostics.model import Diagnostics
from mewc.native.building import compile_c, compile_parts, describe_toolchain
from mewc.native.generation import print_c
from mewc.native.parts import is_large, print_parts


def listing(program: Program, diagnostics: Diagnostics) -> Listing:
    return print_c(program)


def translate(program: Program, diagnostics: Diagnostics) -> bytes | dict[str, str]:
    return print_parts(program) if is_large(program) else print_c(program).text().encode()


def finish(program: Program, translated: bytes | dict[str, str], name: str) -> dict[str, bytes]:
    if isinstance(translated, dict):
        return compile_parts(translated, name)
    return compile_c(translated, name, program.is_debug)


def describe() -> list[tuple[str, str]]:
    return describe_toolchain()
