"""What a caller can choose about a build."""

TARGETS = ("dotnet", "native", "mir")
STAGES = ("ast", "hir", "mir", "lir", "il", "closed", "c", "remarks")


class Options:
    target = "dotnet"
    output: str | None = None
    debug = False
    force = False
    verify = False
    ssa = False
    timings = False
    for_tests = False  # The entry runs one `[test]` function in place of the top-level statements.
    for_running = False  # Nobody asked for the output, so it may go to the cache if its folder cannot be written.
