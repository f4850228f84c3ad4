"""What a caller can choose about a build."""

TYPE_CHECKING = False  # An unchanged `mew run` has no time to import `typing`.
if TYPE_CHECKING:
    from types import ModuleType


class Target:
    """One that prints the closed program names a `module`, which has these functions:

    - `listing(program, diagnostics)` gives the `Listing` that `mew emit` shows as `stage`
    - `translate(program, diagnostics)` needs no other tool, and reports all that the target refuses
    - `finish(program, translated, name)` gives the output files by name. The product is `name + suffix`
    - `describe()` gives rows for `mew doctor`
    - `command(product)` starts a product that has a suffix. One without is an executable
    """

    def __init__(self, summary: str, stage: str, suffix: str = "", module: str = "", splits: bool = True) -> None:
        self.summary = summary
        self.stage = stage
        self.suffix = suffix
        self.module = module
        self.splits = splits  # It wants a huge function in parts.
        self.is_executable = bool(module) and not suffix

    def back_end(self) -> "ModuleType":
        return __import__(self.module, fromlist=["_"])


TARGETS = {
    "dotnet": Target("default", "il", ".dll"),
    "native": Target("through C", "c", module="mewc.native.target"),
    "x64": Target("quick native builds", "asm", module="mewc.x64.target"),
    "llvm": Target("through LLVM", "llvm", module="mewc.llvm.target"),
    "wasm": Target("WebAssembly", "wat", ".wasm", "mewc.wasm.target", splits=False),
    "mir": Target("the reference executor", "mir"),
}
PRINTED_BY = {target.stage: name for name, target in TARGETS.items() if target.module}
STAGES = ("ast", "hir", "mir", "lir", "il", "closed", *PRINTED_BY, "remarks")


class Options:
    output: str | None = None
    timings = False
    for_tests = False  # The entry runs one `[test]` function in place of the top-level statements.
    for_running = False  # Nobody asked for the output, so it may go to the cache if its folder cannot be written.

    def __init__(
        self, target: str = "dotnet", debug: bool = False, verify: bool = False, ssa: bool = False, force: bool = False
    ) -> None:
        self.target, self.debug, self.verify, self.ssa, self.force = target, debug, verify, ssa, force
