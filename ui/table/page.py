"""One HTML file with its styles, art, scripts and data inside. It may run no other script and load nothing."""

import base64
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from hiddenroles.ui.table.board import Json

ASSETS = Path(__file__).parent / "assets"
_SHARED = [
    ASSETS / name
    for name in (
        "base.css", "cards.css", "table.css", "panels.css",
        "words.js", "parts.js", "centre.js", "table.js", "story.js", "room.js", "review.js",
    )
]  # fmt: skip


def _joined(files: Sequence[Path], suffix: str) -> str:
    return "".join(file.read_text("utf-8") for file in files if file.suffix == suffix)


def _source(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def document(data: Json, assets: Sequence[Path], *, connects: bool = False) -> str:
    """`assets` are the page's own styles and scripts. With `connects` it may talk to the server that sent it."""
    files = [*_SHARED, *assets]
    style, script = _joined(files, ".css"), f'"use strict";\n{_joined(files, ".js")}'
    policy = f"default-src 'none'; style-src {_source(style)}; script-src {_source(script)}; img-src data:"
    policy += "; base-uri 'none'; form-action 'none'" + "; connect-src 'self'" * connects
    # With no "<" in it, no name or speech can end the element.
    embedded = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
    page = (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        f'<link rel="icon" href="data:,"><title>hiddenroles</title><style>{style}</style>'
        f"<body>{(ASSETS / 'art.svg').read_text('utf-8')}<noscript>This page needs JavaScript.</noscript>"
        f'<div id="app"></div><script id="data" type="application/json">{embedded}</script>'
        f"<script>{script}</script></body></html>\n"
    )
    return page.encode(errors="backslashreplace").decode()  # a lone surrogate becomes its JSON escape
