"""Running slices of a batch on threads."""

import functools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

MAX_THREADS = 256


@functools.cache
def _pool(process: int) -> ThreadPoolExecutor:
    """Keyed by process, because a forked child inherits a pool without its threads."""
    return ThreadPoolExecutor(MAX_THREADS, "hiddenroles")


def run_slices(work: Callable[[int, int], None], size: int, threads: int) -> None:
    """Call `work(low, high)` over `range(size)`, with the first slice on the calling thread."""
    edges = [size * part // threads for part in range(threads + 1)]
    others = [_pool(os.getpid()).submit(work, edges[part], edges[part + 1]) for part in range(1, threads)]
    try:
        work(0, edges[1])
    finally:
        for other in others:
            other.result()
