"""`--target llvm`, as the table of targets asks for it. Only `finish` needs llvmlite."""

from __future__ import annotations

import sys
from importlib import import_module
from typing import Any, Final

from mewc.closed.listing import Listing
from mewc.closed.nodes import Program
from mewc.diagnostics.model import Diagnostics, InternalError
from mewc.errors import MewError
from mewc.llvm.generation import TRIPLE, print_llvm
from mewc.native.building import link_object, object_obstacle

_OLDEST_LLVM: Final = 22


def listing(program: Program, diagnostics: Diagnostics) -> Listing:
    return print_llvm(program)


def translate(program: Program, diagnostics: Diagnostics) -> str:
    return print_llvm(program).text()


def finish(program: Program, translated: str, name: str) -> dict[str, bytes]:
    llvm, level = _binding(), 0 if program.is_debug else 3
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    llvm.set_option("mew", "-x86-cmov-converter=false")  # What was written without a branch, as sorting is, stays so.
    try:
        module = llvm.parse_assembly(translated, llvm.create_context())
        module.verify()
    except RuntimeError as error:
        raise InternalError(f"LLVM refuses the program: {error}") from None
    machine = llvm.Target.from_triple(TRIPLE).create_target_machine("x86-64", opt=level, reloc="pic", codemodel="small")
    options = llvm.create_pipeline_tuning_options(speed_level=level)
    options.slp_vectorization = level > 0
    passes = llvm.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)
    return link_object("llvm", machine.emit_object(module), name)


def describe() -> list[tuple[str, str]]:
    try:
        return [("LLVM", ".".join([str(part) for part in _binding().llvm_version_info]) + ", through llvmlite")]
    except MewError as error:
        return [("LLVM", str(error))]


def _binding() -> Any:
    if obstacle := object_obstacle("llvm"):
        raise MewError(obstacle)
    remedy = f"run `{sys.executable} -m pip install --upgrade llvmlite`, or install mewc with its extra `llvm`"
    try:
        llvm = import_module("llvmlite.binding")
    except (ImportError, OSError):
        raise MewError(f"--target llvm needs llvmlite: {remedy}") from None
    if llvm.llvm_version_info[0] < _OLDEST_LLVM:
        raise MewError(f"--target llvm needs an llvmlite with LLVM {_OLDEST_LLVM} or later: {remedy}")
    return llvm
