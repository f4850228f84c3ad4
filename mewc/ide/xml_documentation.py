"""The XML documentation of .NET types and members: beside a referenced DLL, or in the SDK of the .NET in use."""

from __future__ import annotations

import functools
import glob
import os
import re
from xml.etree import ElementTree

from mewc.cil.names import documented
from mewc.symbols.host import BUILT_IN_NAMES, HostAccess, HostType
from mewc.symbols.model import Declared, FunctionSymbol, TypeSymbol
from mewc.symbols.types import NamedType
from mewc.toolchain.dotnet import OLDEST_VERSION, find_dotnet

_CORE = HostType("System.Runtime", "System", "Object")  # Where the built-in types are.


def documentation_of(symbol: Declared) -> str:
    """As Markdown. Empty if there is none."""
    owner = symbol.own_type() if isinstance(symbol, TypeSymbol) else symbol.owner
    if owner is None:
        return ""
    host = (owner.symbol.host if isinstance(owner, NamedType) else None) or _CORE
    path = os.path.splitext(host.path)[0] + ".xml" if host.path else _in_sdk().get(f"{host.assembly}.xml", "")
    try:
        entries = _entries(path, os.stat(path).st_mtime_ns)
    except OSError:
        return ""
    name = BUILT_IN_NAMES.get(owner) or host.full_name.replace("/", ".").lstrip(".")
    entry = entries.get(name if isinstance(symbol, TypeSymbol) else f"{name}.{_member(symbol)}")
    return "" if entry is None else _markdown(entry)


@functools.cache
def _in_sdk() -> dict[str, str]:
    packs = os.path.join(glob.escape(find_dotnet().root), "packs", "*", f"{OLDEST_VERSION}.*")
    return {os.path.basename(path): path for path in sorted(glob.glob(os.path.join(packs, "ref", "*", "*.xml")))}


@functools.lru_cache(maxsize=32)
def _entries(path: str, changed: int) -> dict[str, ElementTree.Element]:
    """By name, without the letter that says its kind."""
    try:
        return {member.get("name", "")[2:]: member for member in ElementTree.parse(path).iter("member")}
    except (ElementTree.ParseError, LookupError, ValueError):
        return {}


def _member(symbol: Declared) -> str:
    """As the C# standard's annex on documentation comments spells it."""
    host = symbol.host if isinstance(symbol, FunctionSymbol) else None
    if host is None:
        return symbol.name
    name = "#ctor" if host.access is HostAccess.CONSTRUCT else symbol.name
    name += f"``{len(host.type_parameters)}" if host.type_parameters else ""
    parameters = ",".join(
        documented(each, host.declarer.type_parameters, host.type_parameters) for each in host.parameter_types
    )
    return f"{name}({parameters})" if parameters else name


def _markdown(entry: ElementTree.Element) -> str:
    summary = [_text(part) for part in entry.findall("summary")]
    parameters = "\n".join(f"- `{part.get('name')}`: {_text(part)}" for part in entry.findall("param"))
    result = [f"Returns: {text}" for part in entry.findall("returns") if (text := _text(part))]
    return "\n\n".join(filter(None, [*summary, parameters, *result]))


def _text(element: ElementTree.Element) -> str:
    parts = [element.text or ""]
    for child in element:
        target = re.sub(r"^.:|`+\d+|\(.*", "", child.get("cref", "")).rpartition(".")[2]
        named = target or child.get("name") or child.get("langword")
        inner = _text(child)
        parts.append(f"`{inner or named}`" if child.tag == "c" or (named and not inner) else inner)
        parts.append(" " * (child.tag in ("para", "br", "item")) + (child.tail or ""))
    return " ".join("".join(parts).split())
