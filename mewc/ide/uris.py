"""The client's URIs and the compiler's real paths. One file has many URIs, so each is given back as it was spelled."""

from __future__ import annotations

import os
import re
from pathlib import Path, PureWindowsPath
from urllib.parse import quote, unquote, urlsplit


def windows_path(location: str) -> str:
    """From a URI's host and path: `/c:/a`, `//server/share/a`, or the sloppy `//C:\\a` and `////server`."""
    location = location.replace("\\", "/")
    if drive := re.match(r"/*([A-Za-z]):", location):
        location = f"{drive[1].upper()}:/{location[drive.end() :]}"
    elif location.startswith("//"):
        location = "//" + location.lstrip("/")
    return str(PureWindowsPath(location))


class Uris:
    def __init__(self) -> None:
        self._spellings: dict[str, str] = {}

    def path(self, uri: str) -> str:
        """A buffer that was never saved gets a path where no file is."""
        parts = urlsplit(uri)
        if parts.scheme == "file":
            host = "" if parts.netloc.lower() in ("", "localhost") else f"//{parts.netloc}"
            location = unquote(host + parts.path, errors="surrogateescape")
            path = os.path.realpath(windows_path(location) if os.name == "nt" else location)
        else:
            path = os.path.realpath(os.path.join(os.sep, ".unsaved", quote(uri, safe="")))
        self._spellings[path] = uri
        return path

    def uri(self, path: str) -> str:
        """Below a folder that the client has named, perhaps through a link or a mapped drive, it is in those terms."""
        if path in self._spellings:
            return self._spellings[path]
        for folder in Path(path).parents:
            if known := self._spellings.get(str(folder)):
                below = Path(path).relative_to(folder).as_posix()
                return f"{known.removesuffix('/')}/{quote(below, errors='surrogateescape')}"
        return Path(path).absolute().as_uri()
