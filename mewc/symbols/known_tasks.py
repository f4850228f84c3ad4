"""What the compiler knows of `std` for build files."""

from typing import Final

from mewc.symbols.known import KnownFunction, KnownType

# What the clauses of a build file take.

FILE: Final = KnownType("File", "std.io")
FILES: Final = KnownType("Files", "std.io")
DIRECTORY: Final = KnownType("Directory", "std.io")
BUILD_VARIABLE: Final = KnownType("BuildVariable", "std.build.engine")
BUILD_ENV: Final = KnownFunction("std.build", "env")  # A bare `env` is this one, also beside that of `std.process`.
