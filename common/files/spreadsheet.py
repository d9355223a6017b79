"""CSV files in which text stays text."""

import codecs
import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from hiddenroles.common.files.atomic import replacing
from hiddenroles.common.text import plain_line

_FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    line = plain_line(value)
    return f"'{line}" if line.startswith(_FORMULA_SIGNS) else line


@contextmanager
def csv_rows(path: Path | None, header: Sequence[str]) -> Iterator[Callable[[Iterable[Sequence[object]]], None]]:
    """Yields `write(rows)`, which does nothing without a path. The file appears only once the block has succeeded."""
    if path is None:
        yield lambda rows: None
        return
    with replacing(path) as file:
        # Excel needs the mark to read Japanese.
        writer = csv.writer(codecs.getwriter("utf-8-sig")(file), quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(header)
        yield lambda rows: writer.writerows(map(_cell, row) for row in rows)
