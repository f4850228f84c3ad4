"""Puts a library's `#version` into its assembly, in the three forms that .NET has."""

from __future__ import annotations

import mewc.cil.ecma.tables as tables
import mewc.cil.framework as framework
from mewc.cil.emitter import Emitter
from mewc.symbols.model import Library


def numbers_of(library: Library) -> tuple[int, int, int, int]:
    major, minor, patch = (library.version or "0.0.0").partition("+")[0].partition("-")[0].split(".")
    return int(major), int(minor), int(patch), 0


def add_version(e: Emitter) -> None:
    if not e.library.version:
        return
    numbers = list(numbers_of(e.library))
    e.module.tables[tables.ASSEMBLY].cells[1:5] = numbers
    framework.mark(e, e.module.token, "System.Reflection.AssemblyFileVersion", ".".join([str(n) for n in numbers]))
    framework.mark(e, e.module.token, "System.Reflection.AssemblyInformationalVersion", e.library.version)
