"""What the attributes that are open to `runtime/dotnet` mean. With them it says in Mew what Mew cannot.

On a type:
  [dotnet("System.Type")], [dotnet("Name", "Assembly")]
      It stands for that .NET type, and its `external fn`s for that type's methods (`new` for its constructors).
      The external methods of `impl string` and `impl any` do the same. `[dotnet("&")]` is the address of a `T`.
  [base]  Beside [dotnet] on an interface: it stands for an abstract class, from which an `impl` derives.

On an `external fn`:
  [il("ldelema", ...)]     These instructions, after the arguments. A token operand is the first type argument.
  [state], [state("thread")]   `fn x() -> T` reads a static field (or a thread's own), and `fn set_x(v: T)` writes it.
                           A generic one has a field for each type.
  [same_type]              Whether its two type arguments are one type, which the JIT folds before it inlines.
  [compare_to]             `a.CompareTo(b)`, for a `T` that is known to implement `IComparable<U>`.
  [typeof]                 The System.Type of the first type argument, in the shape that the JIT folds.
  [stack_address]          The address of a local, as an `i64`.
  [indirect]               Calls the C function whose address is the last argument.
  [delegate]               Wraps a function value in the .NET delegate type that it returns.
  [catching]               Runs a `fn()`, and gives the exception that ended it, or null. A second function, unless it
                           is null, is shown the exception before that is caught.

On a function with a body: [inline] and [apart] ask the JIT always and never to inline it. `std` has these too.
"""

from __future__ import annotations

from typing import Final

import mewc.cil.ecma.flags as flags
import mewc.cil.framework as framework
from mewc.symbols.host import HostType
from mewc.symbols.model import Attribute, FunctionSymbol, TypeSymbol

ADDRESS: Final = "&"


def find(attributes: list[Attribute] | None, name: str) -> list[str] | None:
    for attribute in attributes or []:
        if attribute.name == name:
            return attribute.arguments
    return None


def stand_in(symbol: TypeSymbol) -> HostType | None:
    arguments = find(symbol.attributes, "dotnet")
    if arguments is None:
        return None
    namespace, _, name = arguments[0].rpartition(".")
    return HostType(arguments[1] if len(arguments) > 1 else framework.CORE, namespace, name)


def is_base(symbol: TypeSymbol) -> bool:
    return find(symbol.attributes, "base") is not None


def is_member(function: FunctionSymbol) -> bool:
    return function.owner is not None and not function.has_body()


def inlining(function: FunctionSymbol) -> int:
    if find(function.attributes, "inline") is not None:
        return flags.AGGRESSIVE_INLINING
    return flags.NO_INLINING if find(function.attributes, "apart") is not None else 0
