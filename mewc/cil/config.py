"""The settings that `dotnet` reads from NAME.runtimeconfig.json. They favour the time of the whole process.

- Invariant: ICU is neither needed nor loaded. A program that calls .NET has cultures, as it would in C#.
- OwnsSockets: no other code uses sockets, so Mew.Runtime may choose on which threads their calls complete.
- CallCountingDelayMs: hot code is optimised after 5 ms, not after 100.
- Concurrent: no thread for background collection has to start.
- Gen0MaxBudget: without that thread, .NET would touch hundreds of megabytes of fresh memory between collections.
- LOHThreshold: a list or text of some size dies young like any other object, and does not cost a full collection.
"""

from __future__ import annotations

from typing import Final

# The key of an AssemblyMetadata attribute, and so in the bytes of each assembly that calls a .NET member.
CALLS_DOTNET: Final = "Mew.CallsDotnet"

_TEMPLATE: Final = """\
{
  "runtimeOptions": {
    "tfm": "net10.0",
    "frameworks": [%s],
    "rollForward": "Major",
    "configProperties": {%s
      "System.Runtime.TieredCompilation.CallCountingDelayMs": 5,
      "System.GC.Concurrent": false,
      "System.GC.Gen0MaxBudget": 25165824,
      "System.GC.LOHThreshold": 2097152
    }
  }
}
"""
_WITHOUT_CALLS: Final = """
      "System.Globalization.Invariant": true,
      "Mew.OwnsSockets": true,"""


def runtime_config(frameworks: list[str], calls_dotnet: bool) -> str:
    """`frameworks` are the shared ones beside .NET's own."""
    entries = [f'{{ "name": "{name}", "version": "10.0.0" }}' for name in ["Microsoft.NETCore.App", *frameworks]]
    return _TEMPLATE % (", ".join(entries), "" if calls_dotnet else _WITHOUT_CALLS)
