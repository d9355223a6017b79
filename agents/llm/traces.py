"""Traces: JSON Lines, with a line for each decision that holds every request made for it."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from hiddenroles.common.errors import InputError
from hiddenroles.common.files.claims import claim_output, lock_file
from hiddenroles.common.files.json_lines import append_lines, first_line, json_line, mend_end

FORMAT_VERSION = 1
PLACE = ("seed", "number", "agents", "turn", "position")  # the fields that tie a line to a game's record

_OPENING = f'{{"format_version":{FORMAT_VERSION},"kind":"trace"'
_WRITING = threading.Lock()  # several models may share a file
_PLACE: ContextVar[dict[str, Any] | None] = ContextVar("place", default=None)


@contextmanager
def deciding_at(place: dict[str, Any] | None) -> Iterator[None]:
    """The runner says where in which game a decision is. The player must not learn that, since it holds the seed."""
    token = _PLACE.set(place)
    try:
        yield
    finally:
        _PLACE.reset(token)


def is_trace(data: object) -> bool:
    return isinstance(data, dict) and data.get("kind") == "trace"


def _is_ours(line: str) -> bool:
    try:
        return is_trace(json.loads(line))
    except (ValueError, RecursionError):  # our own, if it was cut off
        return _OPENING.startswith(line[: len(_OPENING)])


class Tracer:
    """Adds decisions to the end of a file. Without a path it does nothing, and is false."""

    def __init__(self, path: str | None) -> None:
        self._path = None if path is None else Path(path).absolute()
        if path is None or self._path is None:
            return
        if self._path.is_dir():
            raise InputError(f"cannot write traces to {path}: it is a folder")
        claim_output(Path(path), "the traces")
        lock_file(Path(path))
        with _WRITING:
            if self._path.is_file():
                if not _is_ours(first_line(self._path)):
                    raise InputError(f"cannot write traces to {path}: it holds something other than traces in UTF-8")
                mend_end(self._path)

    def __bool__(self) -> bool:
        return self._path is not None

    def add(self, decision: dict[str, Any]) -> None:
        if self._path is not None:
            place = dict.fromkeys(PLACE) | (_PLACE.get() or {})
            line = json_line({"format_version": FORMAT_VERSION, "kind": "trace", **place, **decision})
            with _WRITING:
                append_lines(self._path, [line])
