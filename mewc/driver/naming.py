"""What can be the name and the version of an output."""

import re
import sys

LONGEST_NAME = 200  # In bytes, which leaves a file name room for its endings.
NOT_IN_NAMES = '/\\:*?"<>|'
LARGEST_VERSION_PART = 65534
_RESERVED_NAMES = ("mew.std", "mew.runtime", "mscorlib", "netstandard", "system", "windowsbase", "microsoft.csharp")
_RESERVED_PREFIXES = ("system.", "microsoft.visualbasic", "microsoft.win32.")
_DEVICES = ("con", "prn", "aux", "nul", *[f"{port}{number}" for port in ("com", "lpt") for number in range(1, 10)])
_NUMBER = "(0|[1-9][0-9]{0,4})"
_WORD = "(?:0|[1-9][0-9]*|[0-9]*[A-Za-z-][0-9A-Za-z-]*)"
_VERSION = rf"{_NUMBER}\.{_NUMBER}\.{_NUMBER}(?:-{_WORD}(?:\.{_WORD})*)?(?:\+[0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*)?"


def is_barred(character: str) -> bool:
    return character in NOT_IN_NAMES or not character.isprintable()


def is_file_name(name: str) -> bool:
    return 0 < len(name.encode()) <= LONGEST_NAME and name == name.strip(". ") and not any(map(is_barred, name))


def is_reserved(name: str) -> bool:
    """The runtime would load another assembly in place of ours, or Windows would take the file for a device."""
    name = name.lower()
    if sys.platform == "win32" and name in _DEVICES:
        return True
    # .NET takes `x.ni.dll` for a precompiled image of `x`.
    return name in _RESERVED_NAMES or name.startswith(_RESERVED_PREFIXES) or name.endswith(".ni")


def name_from_stem(stem: str) -> str:
    name = "".join("_" if is_barred(character) else character for character in stem.lstrip(".")) or "main"
    return name + "_" if is_reserved(name) else name


def is_version(text: str) -> bool:
    """As semantic versioning has them, with numbers that fit an assembly's."""
    found = re.fullmatch(_VERSION, text)
    return found is not None and all(int(number) <= LARGEST_VERSION_PART for number in found.groups())
