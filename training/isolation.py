"""Keeping SB3's use of global state away from the caller."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from threadpoolctl import threadpool_limits


@contextmanager
def isolated() -> Iterator[None]:
    """Restores the generators that SB3 seeds. One thread is as fast for networks this small, and repeatable."""
    python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
    threads, validating = torch.get_num_threads(), torch.distributions.Distribution._validate_args
    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)
    try:
        with torch.random.fork_rng(devices=[]), threadpool_limits(1, "blas"):  # idle BLAS threads spin
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002
        torch.set_num_threads(threads)
        torch.distributions.Distribution.set_default_validate_args(validating)
