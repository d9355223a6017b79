"""A second core for the update. The actor and the critic share no weights, so each can have a thread."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeAlias

import torch

from hiddenroles.common.threads import thread_limit

Both: TypeAlias = Callable[[Callable[[], Any], Callable[[], Any]], tuple[Any, Any]]  # makes two calls


def _prepare_helper() -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)


@contextmanager
def two_threads(allowed: bool) -> Iterator[Both]:
    """With one thread the calls are made in turn, to the same effect.

    Inside, numbers below 1e-38 count as zero. Unlikely moves and rare features breed them, and they are very slow.
    """
    flushing = not (torch.tensor(1e-30) * 1e-10).item()
    torch.set_flush_denormal(True)
    try:
        if not allowed or thread_limit() == 1:
            yield lambda first, second: (first(), second())
            return
        with ThreadPoolExecutor(1, "hiddenroles", _prepare_helper) as helper:

            def both(first: Callable[[], Any], second: Callable[[], Any]) -> tuple[Any, Any]:
                other = helper.submit(second)
                return first(), other.result()

            yield both
    finally:
        torch.set_flush_denormal(flushing)
