"""One HTML file with its styles, art, scripts and data inside. It may run no other script and load nothing."""

import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path

from hiddenroles.ui.table.board import Json
from hiddenroles.ui.templating import templates

ASSETS = Path(__file__).parent / "assets"
_STYLES = ("base.css", "cards.css", "table.css", "panels.css")
_SCRIPTS = ("words.js", "parts.js", "centre.js", "table.js", "story.js", "room.js", "review.js")


def _read(*names: str) -> str:
    return "".join((ASSETS / name).read_text("utf-8") for name in names)


def _digest(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def document(data: Json, scripts: Sequence[str], styles: Sequence[str] = (), *, connects: bool = False) -> bytes:
    """`scripts` and `styles` name the page's own assets. With `connects` it may talk to the server that sent it."""
    style, script = _read(*_STYLES, *styles), f'"use strict";\n{_read(*_SCRIPTS, *scripts)}'
    template = templates(__package__).get_template("page.html")
    page = template.render(
        data=data, style=style, script=script, art=_read("art.svg"), digest=_digest, connects=connects
    )
    return page.encode(errors="backslashreplace")  # a lone surrogate becomes its JSON escape
