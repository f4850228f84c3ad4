"""The ways to run a program. All must give the same output, failure and exit code."""

import os
import shutil
from dataclasses import dataclass, field
from unittest import mock

import pytest

import mewc
from harness.platforms import IS_WINDOWS, NO_NATIVE_TARGET
from mewc.driver.options import TARGETS
from mewc.toolchain.node import installed_node

_STRICT = "-Wall -Wextra -Werror"
_SANITIZED = "-fsanitize=undefined -fno-sanitize-recover"


@dataclass(frozen=True)
class Route:
    name: str
    target: str
    debug: bool = False
    ssa: bool = False
    variables: dict = field(default_factory=dict)
    one_in: int = 1  # Of the test programs, by default.
    thorough_one_in: int = 1  # With --thorough.

    def run(self, start, output, args=(), input=""):
        """Compiles with the verifiers on. An assembly is also read and JIT-compiled in full."""
        if TARGETS[self.target].is_executable and IS_WINDOWS:
            pytest.skip(NO_NATIVE_TARGET)
        if self.target == "wasm" and IS_WINDOWS and not installed_node():
            pytest.skip("Node is not installed, and Wine cannot download it")
        if (compiler := self.variables.get("CC")) and not shutil.which(compiler):
            pytest.skip(f"{compiler} is not installed")
        options = {"target": self.target, "debug": self.debug, "ssa": self.ssa, "output": output, "verify": True}
        with mock.patch.dict(os.environ, self.variables):
            ended = mewc.run(start, args, input=input, timeout=120, **options)
        if self.target == "dotnet":
            from harness.assemblies import check_folder

            check_folder(output)
        return ended


ROUTES = {
    route.name: route
    for route in [
        Route("dotnet", "dotnet"),
        Route("debug", "dotnet", debug=True, one_in=2),
        Route("native", "native", variables={"CFLAGS": _STRICT}, one_in=6),
        Route("ubsan", "native", True, variables={"CFLAGS": f"{_STRICT} {_SANITIZED}"}, one_in=10),
        Route("clang", "native", variables={"CC": "clang", "CFLAGS": _STRICT}, one_in=30, thorough_one_in=6),
        Route("x64", "x64", one_in=12),
        Route("x64-debug", "x64", debug=True, one_in=36, thorough_one_in=4),
        Route("llvm", "llvm", one_in=36, thorough_one_in=2),
        Route("wasm", "wasm", one_in=18),
        Route("wasm-debug", "wasm", debug=True, one_in=48, thorough_one_in=8),
        Route("mir", "mir", debug=True),
        Route("ssa", "mir", ssa=True),
    ]
}
