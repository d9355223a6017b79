"""How many threads our work may use. No result depends on it."""

import functools
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hiddenroles.common.errors import InputError, quote

MAX_THREADS = 256
_VARIABLE = "HIDDENROLES_THREADS"
_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")


@functools.cache
def _quota() -> int:
    """A container may show all its host's cores, and yet allow the time of only a few."""
    try:
        allowed, period = _CPU_QUOTA.read_text("ascii").split()
        return math.ceil(int(allowed) / int(period))
    except (OSError, ValueError):  # no such file, or "max"
        return MAX_THREADS


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _quota(), MAX_THREADS)


def chosen_limit() -> int | None:
    """The limit that the user has set, if any. It is read each time, so a program may change it."""
    if not (text := os.environ.get(_VARIABLE, "").strip()):
        return None
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= MAX_THREADS):
        raise InputError(f"{_VARIABLE} must be a whole number from 1 to {MAX_THREADS}, not {quote(text)}")
    return int(text)


def thread_limit() -> int:
    """The most threads to keep busy: the user's limit, or else the cores that this process may use."""
    return chosen_limit() or usable_cores()


@contextmanager
def limited_threads(limit: int) -> Iterator[None]:
    """The limit is kept in the environment, so that child processes inherit it."""
    before = os.environ.get(_VARIABLE)
    os.environ[_VARIABLE] = str(limit)
    try:
        yield
    finally:
        if before is None:
            os.environ.pop(_VARIABLE, None)
        else:
            os.environ[_VARIABLE] = before
