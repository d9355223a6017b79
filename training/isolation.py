"""Keeping SB3's and torch's use of global state away from the caller."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from hiddenroles.common.errors import InputError, quote


def check_device(name: str | torch.device) -> torch.device:
    """SB3 would fall back to the CPU without a word."""
    try:
        probe = torch.ones(1, device=torch.device(name))
        probe.item()
    except Exception as error:  # torch raises a different type for each backend
        raise InputError(f"torch cannot use the device {quote(name)}: {str(error).splitlines()[0][:200]}") from None
    return probe.device


def seed_torch(seed: int, device: torch.device) -> None:
    """`torch.manual_seed` would also seed every GPU, even in a run on the CPU."""
    torch.default_generator.manual_seed(seed)
    if device.type != "cpu":
        state = torch.Generator(device).manual_seed(seed).get_state()
        torch.get_device_module(device).set_rng_state(state, device)


@contextmanager
def one_thread() -> Iterator[None]:
    """One is as fast for networks this small, and the order of a sum then never depends on the machine's cores."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1, "blas"):  # idle BLAS threads spin
            yield
    finally:
        torch.set_num_threads(threads)


@contextmanager
def isolated(device: str = "cpu") -> Iterator[None]:
    """Restores the generators that a model on `device` seeds."""
    python_state, numpy_state, used = random.getstate(), np.random.get_state(), check_device(device)  # noqa: NPY002
    gpus, kind = ([], "cuda") if used.type == "cpu" else ([used], used.type)
    try:
        with torch.random.fork_rng(gpus, device_type=kind), one_thread():
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002
