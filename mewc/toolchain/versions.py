"""Chooses among the installed versions of .NET as its host, hostfxr, does, so that we compile against what will run."""

import os

Version = tuple[tuple[int, ...], bool, list[tuple[bool, int, str]], str]  # Numbers, is a release, label and name.

# For each policy: how many numbers must stay as asked, and whether it wants the highest version or the nearest.
_POLICIES = {
    "disable": (3, False),
    "latestpatch": (2, False),
    "minor": (1, False),
    "latestminor": (1, True),
    "major": (0, False),
    "latestmajor": (0, True),
}


def chosen_runtime(names: list[str], major: int) -> str:
    """The one that runs a program which asks for `major`.0.0 and may roll forward to a later major version."""
    fixed, wants_highest = _POLICIES.get(os.environ.get("DOTNET_ROLL_FORWARD", "").lower(), _POLICIES["major"])
    asked = (major, 0, 0)
    fitting = [each for each in _sorted(names) if each[:2] >= (asked, True) and each[0][:fixed] == asked[:fixed]]
    if os.environ.get("DOTNET_ROLL_FORWARD_TO_PRERELEASE") != "1":
        fitting = [each for each in fitting if each[1]] or fitting
    if not fitting:
        return ""
    numbers, is_release, _, name = fitting[-1 if wants_highest else 0]
    return [each for each in fitting if each[0][:2] == numbers[:2]][-1][3] if is_release else name  # Its last patch.


def newest_version(names: list[str], oldest_major: int) -> str:
    fitting = [each for each in _sorted(names) if each[0][0] >= oldest_major]
    return fitting[-1][3] if fitting else ""


def _sorted(names: list[str]) -> list[Version]:
    """In the order of semantic versioning, without the names that are no versions."""
    versions = []
    for name in names:
        core, _, label = name.partition("+")[0].partition("-")
        numbers = core.split(".")
        if len(numbers) == 3 and all(number.isdecimal() for number in numbers):
            words = [(not word.isdecimal(), int(word) if word.isdecimal() else 0, word) for word in label.split(".")]
            versions.append((tuple(map(int, numbers)), not label, words, name))
    return sorted(versions)
