"""CSV files in which text stays text."""

import csv
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from hiddenroles.agents.speech import plain_line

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
    stream = path.exists() and not path.is_file()  # a pipe or device must be written to, not replaced
    path = path if stream else path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path if stream else path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the mark to read Japanese
            writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
            writer.writerow(header)
            yield lambda rows: writer.writerows(map(_cell, row) for row in rows)
        if not stream:
            partial.replace(path)
    finally:
        if not stream:
            partial.unlink(missing_ok=True)
