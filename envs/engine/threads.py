"""Sharing a kernel's rows among threads.

Waking a thread takes as long as hundreds of moves. So the caller does not wait for its helpers to start; it keeps the
last rows to itself, so that it finishes last and need not be woken; and between quick steps the helpers stay awake.
"""

import functools
import os
import threading
import time
from collections.abc import Callable
from queue import SimpleQueue
from typing import NamedTuple

import numba
import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.common.threads import thread_limit, usable_cores
from hiddenroles.envs.core.arithmetic import seat_at
from hiddenroles.envs.core.random_streams import branch
from hiddenroles.envs.engine.jit.compiled import Kernel, inlined
from hiddenroles.envs.engine.jit.intrinsics import fetch_add

_WORTH_A_THREAD = 48  # rows that take microseconds each
_NEXT, _END, _PIECE = range(3)
_QUICK = 0.001  # seconds between steps
_SPINS = 150_000  # which take about as long

Work = Callable[[Array, int], None]  # passes its arguments to `next_rows`


@inlined
def next_rows(slices: Array, thread: int) -> tuple[int, int]:
    """A piece of the thread's own slice, or else of another's; or no rows, when the thread is to stop."""
    threads = len(slices) - 1
    for step in range(threads + (thread == 0)):
        part = slices[seat_at(thread, step, threads) if step < threads else threads]
        if part[_NEXT] < part[_END]:
            low = fetch_add(part, part[_PIECE])
            if low < part[_END]:
                return low, min(low + part[_PIECE], part[_END])
    return 0, 0


def _spin_until_begun(slices: Array) -> np.uint64:
    """Once the caller has taken a piece it has let go of the GIL. Hashing is a delay that spares a sibling thread."""
    key = np.uint64(0)
    for _ in range(_SPINS):
        if fetch_add(slices[0], 0):
            break
        key = branch(key, 0)
    return key


@functools.cache
def _linger() -> Callable[[Array], object]:
    """Compiled on the calling thread: a fork must not find a helper holding the compiler's lock."""
    return Kernel(_spin_until_begun, "").bind((), (np.empty((0, 0), np.int64),))


class _Task(NamedTuple):
    work: Work
    slices: Array
    busy: threading.Lock
    errors: list[BaseException]
    upcoming: Array | None  # the next step's slices, if it is worth staying awake for


def _run(job: _Task, thread: int) -> Array | None:
    with job.busy:
        try:
            job.work(job.slices, thread)
        except BaseException as error:
            job.errors.append(error)
    return job.upcoming


def _serve(jobs: SimpleQueue[_Task], thread: int, linger: Callable[[Array], object]) -> None:
    while True:
        upcoming = _run(jobs.get(), thread)
        if upcoming is not None and jobs.empty():
            linger(upcoming)


@functools.cache
def _helper(process: int, thread: int) -> SimpleQueue[_Task]:
    """Keyed by process, because a forked child inherits no threads."""
    jobs: SimpleQueue[_Task] = SimpleQueue()
    threading.Thread(target=_serve, args=(jobs, thread, _linger()), name="hiddenroles", daemon=True).start()
    return jobs


class RowThreads:
    """A thread takes `piece` rows at a time, and the caller keeps the last `reserve`. The defaults suit a batch."""

    def __init__(self, size: int, threads: int, piece: int = 32, reserve: int = 96) -> None:
        shared = size - min(reserve, size // threads)
        edges = [shared * part // threads for part in range(threads + 1)] + [size]
        # A slice for each thread, so that a game tends to stay in one core's cache, and then the caller's reserve.
        self._slices = np.zeros((threads + 1, 16), np.int64)  # wide, so that no two share a cache line
        self._slices[:, _NEXT], self._slices[:, _END], self._slices[:, _PIECE] = edges[:-1], edges[1:], piece
        self._upcoming = self._slices.copy()
        self._helpers = range(1, threads)
        self._may_linger = threads <= usable_cores() and not numba.config.DISABLE_JIT
        self._ended = 0.0

    def __reduce__(self) -> tuple[type, tuple[int, int]]:
        return RowThreads, (int(self._slices[-1, _END]), len(self._slices) - 1)

    def run(self, work: Work) -> None:
        """Cover every row. A helper that starts late finds nothing left, so only those at work are waited for."""
        slices, self._upcoming = self._upcoming, self._slices.copy()
        quick = self._may_linger and time.perf_counter() - self._ended < _QUICK
        jobs = [_Task(work, slices, threading.Lock(), [], self._upcoming if quick else None) for _ in self._helpers]
        try:
            for thread, job in zip(self._helpers, jobs, strict=True):
                _helper(os.getpid(), thread).put(job)
        finally:
            work(slices, 0)
            for job in jobs:
                with job.busy:
                    if job.errors:
                        raise job.errors[0]
        self._ended = time.perf_counter()


def share_rows(work: Work, size: int) -> None:
    """Cover rows that take microseconds each, on as many threads as the limit allows and the rows repay."""
    threads = min(thread_limit(), size // _WORTH_A_THREAD) if size >= 2 * _WORTH_A_THREAD else 1
    if threads == 1 or numba.config.DISABLE_JIT:
        work(np.array([(0, size, size), (0, 0, 0)], np.int64), 0)
    else:
        work(np.zeros((2, 3), np.int64), 0)  # no rows: it compiles here, for the reason that `_linger` gives
        RowThreads(size, threads, piece=4, reserve=8).run(work)


def share_tasks(task: Callable[[int], None], count: int) -> None:
    """Call `task` with each number below `count`. It should spend its time in code that lets go of the GIL."""

    def work(slices: Array, thread: int) -> None:
        while numbers := range(*next_rows(slices, thread)):
            task(numbers[0])

    RowThreads(count, min(thread_limit(), count), piece=1, reserve=0).run(work)
