"""A game's words at the table, in English and Japanese, which are kept as TOML in its `assets` folder."""

import tomllib
from pathlib import Path

from hiddenroles.ui.table.board import Json


def texts_of(source: str) -> Json:
    """The words of the module whose `__file__` is `source`: those of `guide.py` are in `assets/guide.toml`."""
    module = Path(source)
    return tomllib.loads((module.parent / "assets" / f"{module.stem}.toml").read_text("utf-8"))
