"""`--target x64`, as the table of targets asks for it."""

from __future__ import annotations

from mewc.closed.listing import Listing
from mewc.closed.nodes import Program
from mewc.diagnostics.model import Diagnostics
from mewc.native.building import link_object, object_obstacle
from mewc.x64.generation import print_assembly, write_object


def listing(program: Program, diagnostics: Diagnostics) -> Listing:
    return print_assembly(program)


def translate(program: Program, diagnostics: Diagnostics) -> bytes:
    return write_object(program)


def finish(program: Program, translated: bytes, name: str) -> dict[str, bytes]:
    return link_object("x64", translated, name)


def describe() -> list[tuple[str, str]]:
    return [("x64", object_obstacle("x64") or "available; the C compiler links it")]
