"""Filling in a report's template."""

import math
import os
import shlex
import subprocess
import tomllib
from pathlib import Path
from urllib.parse import quote

from hiddenroles.common.results import Results
from hiddenroles.ui.reports import captions, findings
from hiddenroles.ui.templating import templates

_GLOBALS = {
    "captions": captions,
    "findings": findings,
    "terms": tomllib.loads((Path(__file__).parent / "assets" / "terms.toml").read_text("utf-8")),
    "log10": math.log10,
    "file_address": lambda name: quote(os.fsencode(name)),
    "command": subprocess.list2cmdline if os.name == "nt" else shlex.join,  # as this system's shell reads it
}


def report_page(name: str, title: str, results: Results, **more: object) -> bytes:
    """Return a self-contained HTML page that runs no script.

    Args:
        name: The report's template: `assessment`, `deception`, `playtest`, `recorded`, `solution` or `tournament`.
        title: The game's title.
        results: The results, as JSON data.
        more: What else the template needs, which the comment at its top lists.
    """
    template = templates(__package__).get_template(f"{name}.html", globals=_GLOBALS)
    page = template.render(title=title, results=results, **more)
    return page.encode(errors="replace")  # a name may hold a lone surrogate
