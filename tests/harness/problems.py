"""The diagnostics of a program."""

import mewc


def problems_of(start, target, output):
    """All that any stage reports, short of running the C compiler."""
    problems = mewc.check(start, target=target, verify=True)
    if target == "dotnet" and not any(problem.is_error for problem in problems):
        from harness.assemblies import check_folder

        mewc.build(start, output=output, verify=True)
        check_folder(output)
    return problems
