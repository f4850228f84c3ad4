"""Puts a library's `#version` into its assembly, in the three forms that .NET has."""

from __future__ import annotations

import mewc.cil.ecma.signatures as sig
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
    for form, text in [("File", ".".join([str(number) for number in numbers])), ("Informational", e.library.version)]:
        attribute = framework.framework_type(e, f"System.Reflection.Assembly{form}VersionAttribute")
        framework.add_attribute(e, e.module.token, attribute, [sig.STRING], sig.text(text))
