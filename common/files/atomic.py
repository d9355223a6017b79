"""Writing files so that a crash or a full disk leaves either the old one or the new one."""

import json
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

LOCK = ".hiddenroles.lock"
_PARTIAL = re.compile(r"\.(.+)\.[0-9a-f]{8}\.partial", re.DOTALL)
_NAME_KEPT = 50  # characters of a file's name in that of its partial copy, which must fit in 255 bytes
_ABANDONED = 60  # seconds untouched


class WriteError(OSError):
    """Says which file could not be written, as the system's own error for a full disk does not."""

    def __str__(self) -> str:
        return f"cannot write {self.filename}: {self.strerror}"


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Whatever the system refuses inside is blamed on `path`."""
    try:
        yield
    except WriteError:
        raise
    except OSError as error:
        raise WriteError(error.errno, error.strerror or str(error), str(path)) from None


def is_empty(folder: Path) -> bool:
    """Locks, and what a killed write left behind, do not count."""
    return all(path.name.endswith(LOCK) or _PARTIAL.fullmatch(path.name) for path in folder.iterdir())


def _remove_abandoned_copies(path: Path) -> None:
    """A fresh one may belong to another process that is still writing."""
    with suppress(OSError):
        for other in path.parent.glob(".*.partial"):
            own = (match := _PARTIAL.fullmatch(other.name)) and match[1] == path.name[:_NAME_KEPT]
            if own and time.time() - other.stat().st_mtime > _ABANDONED:
                other.unlink()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yields a file that takes the place of `path` once the block has succeeded."""
    with writing(path):
        if path.exists() and not path.is_file():  # a pipe or device must be written to, not replaced
            with path.open("wb") as stream:
                yield stream
            return
        path = Path(os.path.realpath(path))
        path.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned_copies(path)
        partial = path.with_name(f".{path.name[:_NAME_KEPT]}.{secrets.token_hex(4)}.partial")
        try:
            with partial.open("xb") as file:
                with suppress(OSError):  # a private file stays private
                    shutil.copymode(path, partial)
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def write_json(path: Path, data: Any) -> None:
    write_atomically(path, (json.dumps(data, indent=2, allow_nan=False) + "\n").encode())
