"""A library's `///` comments as NAME.xml, where the editors of other .NET languages look for them."""

from __future__ import annotations

from xml.etree import ElementTree

import mewc.cil.names as names
import mewc.cil.surface as surface
from mewc.cil.members import home_of
from mewc.symbols import known
from mewc.symbols.model import Declared, FunctionSymbol, Library, Visibility


def documentation(library: Library) -> bytes:
    documented: dict[str, Declared] = {}
    for symbol in [each for each in library.types if each.visibility is Visibility.PUBLIC]:
        owner = _qualified(symbol.namespace, names.type_name(symbol))
        documented[f"T:{owner}"] = symbol
        documented |= {f"F:{owner}.{field.name}": field for field in symbol.fields}
        documented |= {f"P:{owner}.{each.name}": each for each in symbol.properties}
        for case in symbol.cases:
            payload = [names.documented(type, symbol.type_parameters, []) for type in case.payload]
            documented[f"M:{owner}.{case.name}{_listed(payload)}"] = documented[f"F:{owner}.Tags.{case.name}"] = case
    for constant in library.constants:
        documented[f"F:{_qualified(constant.namespace, names.FUNCTIONS)}.{constant.name}"] = constant
    for function in library.functions:
        if function.visibility is Visibility.PUBLIC and function.accessor_of is None:
            documented[_method_id(function, False)] = function
            if surface.taking_sequences([function]):
                documented[_method_id(function, True)] = function

    root = ElementTree.Element("doc")
    ElementTree.SubElement(ElementTree.SubElement(root, "assembly"), "name").text = names.assembly_name(library)
    members = ElementTree.SubElement(root, "members")
    for id, declared in documented.items():
        if declared.doc and declared.visibility is Visibility.PUBLIC:
            text = "".join([c for c in declared.doc.strip() if c >= " " or c in "\n\t"])  # XML has no others.
            ElementTree.SubElement(ElementTree.SubElement(members, "member", name=id), "summary").text = text
    ElementTree.indent(root)
    written: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return written + b"\n"


def _qualified(namespace: str, name: str) -> str:
    return f"{namespace}.{name}" if namespace else name


def _listed(parameters: list[str]) -> str:
    return f"({','.join(parameters)})" if parameters else ""


def _method_id(function: FunctionSymbol, with_dotnet_sequences: bool) -> str:
    home = home_of(function)
    count = 0 if home is None else len(home.type_parameters)
    of_type, of_method = function.generics[:count], function.generics[count:]
    receiver = [function.receiver] if function.receiver is not None and home is None else []
    parameters = []
    for parameter in receiver + function.parameters:
        spelling = names.documented(parameter.type, of_type, of_method)
        if with_dotnet_sequences and known.ENUMERABLE.matches(parameter.type) and parameter not in receiver:
            spelling = surface.SEQUENCE.partition("`")[0] + spelling[spelling.index("{") :]
        parameters.append(spelling + ("@" if parameter.is_by_reference else ""))
    owner = names.container_name(function) if home is None else names.type_name(home)
    namespace = function.namespace if home is None else home.namespace
    arity = f"``{len(of_method)}" if of_method else ""
    return f"M:{_qualified(namespace, owner)}.{names.method_name(function)}{arity}{_listed(parameters)}"
