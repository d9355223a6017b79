"""Naming an observation by one number."""

from pathlib import Path

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.random_streams import branch
from hiddenroles.envs.engine.jit.compiled import Kernel


def _sum_codes(observations: Array, codes: Array, keys: Array) -> None:
    for row in range(len(keys)):
        key = np.uint64(0)
        for feature in range(len(codes)):
            key += codes[feature] * np.uint64(observations[row, feature])
        keys[row] = key


_sum_codes_kernel = Kernel(_sum_codes, "", [Path(__file__).parent])


def observation_keys(observations: Array) -> Array:
    """A 64-bit hash of each row. Saved tables are keyed by it, so it must never change."""
    codes: Array = branch(np.uint64(0), np.arange(observations.shape[1], dtype=np.uint64))  # type: ignore[arg-type, assignment]
    keys = np.empty(len(observations), np.uint64)
    _sum_codes_kernel(observations, codes, keys)
    return keys
