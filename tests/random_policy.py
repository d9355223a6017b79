"""A random tabular policy: each observation has its own chances, with no pattern between them."""

import zlib

import numpy as np


def patternless(observation, action_mask):
    draws = [np.random.default_rng(zlib.crc32(row.tobytes())).random(action_mask.shape[1]) for row in observation]
    odds = np.array(draws) ** 3 * action_mask
    return odds / odds.sum(axis=1, keepdims=True)
