"""`mew pack`: a library as a NuGet package, or a program as one that `dotnet tool install` takes."""

from __future__ import annotations

import io
import os
import re
import zipfile
from pathlib import Path
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, tostring

from mewc.driver.building import PACKAGES, make_parts
from mewc.driver.loading import Unit
from mewc.driver.lock_file import PACKAGE_NAME
from mewc.driver.outputs import write_files
from mewc.driver.paths import is_library
from mewc.driver.records import Record
from mewc.driver.session import Session
from mewc.errors import MewError
from mewc.toolchain.dotnet import FRAMEWORK_MONIKER

_README = "README.md"
_LONGEST_NAME = 100


def pack(session: Session, is_tool: bool) -> str:
    """Gives the path of the package."""
    if is_library(session.start) == is_tool:
        raise MewError(
            "--tool is for a program" if is_tool else "this is a program; add --tool to pack it as a command"
        )
    record = Record(session.start, session.options)
    parts, unit = make_parts(session, record), session.project.root
    if not unit.name_span or not unit.version:
        lacking = '#version "0.1.0"' if unit.name_span else f'#name "{os.path.basename(unit.folder)}"'
        raise MewError(f"a package needs a name and a version; add `{lacking}` to {os.path.basename(unit.start)}")
    if not re.fullmatch(PACKAGE_NAME, unit.name) or len(unit.name) > _LONGEST_NAME:
        rule = f"up to {_LONGEST_NAME} letters, digits and `_`, with `.` or `-` between them"
        raise MewError(f"`{unit.name}` cannot be the name of a package, which has {rule}")

    place = f"tools/{FRAMEWORK_MONIKER}/any" if is_tool else f"lib/{FRAMEWORK_MONIKER}"
    bundled = [part for name, part in parts.items() if is_tool or name != PACKAGES]
    files = {f"{place}/{name}": data for part in bundled for name, data in part.files.items()}
    if is_tool:
        files[f"{place}/DotnetToolSettings.xml"] = _tool_settings(unit.name)
    if Path(unit.folder, _README).is_file():
        files[_README] = Path(unit.folder, _README).read_bytes()
    files[f"{unit.name}.nuspec"] = _nuspec(unit, is_tool, _README in files)

    name = f"{unit.name}.{unit.version.partition('+')[0]}.nupkg"
    write_files(record.asked_folder, {name: _archive(files)}, session.project.inputs)
    return os.path.join(record.asked_folder, name)


def _nuspec(unit: Unit, is_tool: bool, has_readme: bool) -> bytes:
    package = Element("package", xmlns="http://schemas.microsoft.com/packaging/2013/05/nuspec.xsd")
    metadata = SubElement(package, "metadata")
    description = f"{unit.name}, a {'program' if is_tool else 'library'} written in Mew."
    facts = {"id": unit.name, "version": unit.version, "authors": unit.name, "description": description}
    for name, text in (facts | ({"readme": _README} if has_readme else {})).items():
        SubElement(metadata, name).text = text
    if is_tool:
        SubElement(SubElement(metadata, "packageTypes"), "packageType", name="DotnetTool")
        return _text(package)
    needed = SubElement(SubElement(metadata, "dependencies"), "group", targetFramework=FRAMEWORK_MONIKER)
    for each in unit.packages:
        if each.name.lower() in unit.requests:
            SubElement(needed, "dependency", id=each.name, version=each.version)
    if unit.frameworks:
        shared = SubElement(SubElement(metadata, "frameworkReferences"), "group", targetFramework=FRAMEWORK_MONIKER)
        for name in unit.frameworks:
            SubElement(shared, "frameworkReference", name=name)
    return _text(package)


def _tool_settings(name: str) -> bytes:
    tool = Element("DotNetCliTool", Version="1")
    SubElement(SubElement(tool, "Commands"), "Command", Name=name, EntryPoint=f"{name}.dll", Runner="dotnet")
    return _text(tool)


def _archive(files: dict[str, bytes]) -> bytes:
    """The same files give the same bytes, and so the same hash in a lock file."""
    types = Element("Types", xmlns="http://schemas.openxmlformats.org/package/2006/content-types")
    for name in files:
        SubElement(types, "Override", PartName=f"/{quote(name)}", ContentType="application/octet")
    entries = {quote(name): data for name, data in files.items()} | {"[Content_Types].xml": _text(types)}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in entries.items():
            entry = zipfile.ZipInfo(name, (2000, 1, 1, 0, 0, 0))
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _text(root: Element) -> bytes:
    text: bytes = tostring(root, "utf-8", xml_declaration=True)
    return text
