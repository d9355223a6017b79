"""JSON Lines files that grow as work is done, and survive being cut off."""

import io
import json
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from hiddenroles.common.errors import InputError
from hiddenroles.common.files.atomic import writing
from hiddenroles.common.files.json_text import OddJsonError, parse_json
from hiddenroles.common.progress import Meter
from hiddenroles.common.signals import uninterrupted
from hiddenroles.common.text import encoding_of

MAX_LINE = 16 * 2**20  # characters
_BLANK = " \t\r\n\ufeff\0"  # joined files have marks in the middle, and a crash can leave zeros at the end


def json_line(data: Any) -> str:
    line = json.dumps(data, ensure_ascii=False, separators=(",", ":")) + "\n"
    return line.encode(errors="backslashreplace").decode()  # a lone surrogate becomes its JSON escape


def append_lines(path: Path, lines: Iterable[str]) -> None:
    """All of them or, if the disk is full, none: a later line must not be joined to half of one."""
    with uninterrupted():
        content, done = memoryview("".join(lines).encode()), 0
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("ab", buffering=0) as file:
                try:
                    while done < len(content):
                        done += file.write(content[done:])
                except OSError:
                    if done and file.seekable():
                        file.truncate(file.tell() - done)
                    raise


def _is_cut_off(line: str) -> bool:
    """Whether it is the start of a JSON object, and not a whole one with a mistake in it."""
    try:
        json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        ran_out = error.pos == len(line) or error.msg.startswith("Unterminated")
        return line.startswith("{") and (ran_out or not line.endswith("}"))
    except (ValueError, RecursionError):  # too long a number, or too deep: we never wrote it
        pass
    return False


def mend_end(path: Path) -> None:
    """Make a file ready for more lines: end its last line if that is whole, and remove it if it was cut off."""
    with writing(path), path.open("r+b") as file:
        if encoding_of(file.read(2)) == "utf-16":
            raise InputError(f"cannot add to {path}: it was saved as UTF-16; save it as UTF-8")
        start = file.seek(max(0, file.seek(0, os.SEEK_END) - MAX_LINE))
        tail = file.read()
        written = tail.rstrip(b" \t\r\n\0")
        last = max(written.rfind(b"\n"), written.rfind(b"\r")) + 1
        if _is_cut_off(written[last:].decode(errors="replace").strip(_BLANK)):
            file.truncate(start + last)
        elif tail and not tail.endswith(b"\n"):
            file.write(b"\n")


def _numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        binary = path.open("rb")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    size = os.fstat(binary.fileno()).st_size if binary.seekable() else 0
    meter = Meter(size, read=binary.raw.tell if size else None)
    with io.TextIOWrapper(binary, encoding_of(binary.peek(2)), errors="replace") as file, meter:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
            if len(line) == MAX_LINE:
                raise InputError(f"{path}, line {number}: it is longer than the limit of {MAX_LINE // 2**20} MB")
            if content := line.strip(_BLANK):
                yield number, content


def first_line(path: Path) -> str:
    """The first that is not blank."""
    return next((line for _, line in _numbered_lines(path)), "")


def read_lines(path: Path, warn: Callable[[str], None]) -> Iterator[tuple[int, Any]]:
    """Each line's number and data, one at a time. A last line that was cut off is dropped, and `warn` is told."""
    lines = _numbered_lines(path)
    for number, line in lines:
        try:
            data = parse_json(line)
        except OddJsonError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        except ValueError:
            if _is_cut_off(line) and next(lines, None) is None:
                warn(f"{path} is cut off in line {number}: that line's {len(line):,} characters were dropped")
                return
            raise InputError(f"{path}, line {number}: it is not one whole JSON object") from None
        yield number, data
