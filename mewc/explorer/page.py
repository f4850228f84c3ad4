"""Puts the data, the style and the scripts into one page that needs nothing else."""

from __future__ import annotations

import html
import json
from pathlib import Path
from string import Template

from mewc.driver.session import Session
from mewc.explorer.gathering import gather
from mewc.toolchain.locations import PACKAGE_FOLDER

_SCRIPTS = ["model.js", "colouring.js", "column.js", "graph.js", "explorer.js", "address.js", "input.js"]


def render_page(session: Session) -> str:
    data = gather(session)
    folder = Path(PACKAGE_FOLDER, "explorer")
    return Template((folder / "page.html").read_text("utf-8")).substitute(
        title=html.escape(data["name"]),
        style=(folder / "style.css").read_text("utf-8"),
        script="\n".join((folder / name).read_text("utf-8") for name in _SCRIPTS),
        # Without a `<`, no text of the program can end the script element.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )
