"""Filling in a report's template."""

import math
import os
from urllib.parse import quote

from hiddenroles.common.results import Results
from hiddenroles.ui.reports import captions
from hiddenroles.ui.templating import templates

_GLOBALS = {"captions": captions, "log10": math.log10, "file_address": lambda name: quote(os.fsencode(name))}


def report_page(name: str, title: str, results: Results, **more: object) -> bytes:
    """Return a self-contained HTML page that runs no script.

    Args:
        name: The report's template: `assessment`, `deception`, `playtest`, `solution` or `tournament`.
        title: The game's title.
        results: The results, as JSON data.
        more: What else the template needs, which the comment at its top lists.
    """
    template = templates(__package__).get_template(f"{name}.html", globals=_GLOBALS)
    page = template.render(title=title, results=results, **more)
    return page.encode(errors="replace")  # a name may hold a lone surrogate
