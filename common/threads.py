"""How many threads our work may use. No result depends on it."""

import functools
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from hiddenroles.common.errors import InputError, quote

MAX_THREADS = 256
_VARIABLE = "HIDDENROLES_THREADS"
_OTHERS_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_ALONE = ContextVar("alone", default=False)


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
    return 1 if _ALONE.get() else chosen_limit() or usable_cores()


@contextmanager
def without_helpers() -> Iterator[None]:
    """Inside, the limit is 1 for this thread, which is already one of several that share some work."""
    token = _ALONE.set(True)
    try:
        yield
    finally:
        _ALONE.reset(token)


@contextmanager
def limited_threads(limit: int) -> Iterator[None]:
    """The limit is kept in the environment, so child processes inherit it, and BLAS and torch obey if loaded later."""
    before = {name: os.environ.get(name) for name in (_VARIABLE, *_OTHERS_VARIABLES)}
    os.environ.update(dict.fromkeys(before, str(limit)))
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value


@functools.cache
def _blas_libraries() -> Any:
    import numpy as np  # noqa: F401 (its BLAS must be loaded to be found, and `--help` does without it)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS rounds differently as it splits a product among more threads, and those spin when they are idle."""
    before = [(library, threads) for library in _blas_libraries() if (threads := library.num_threads) != 1]
    try:
        for library, _ in before:
            library.set_num_threads(1)
        yield
    finally:
        for library, threads in before:
            library.set_num_threads(threads)
