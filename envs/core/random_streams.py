"""Counter-based random numbers (SplitMix64): each draw is a function of its key, stream and position."""

import functools
import hashlib
from typing import Any

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_whole
from hiddenroles.envs.core.structs import GameState
from hiddenroles.envs.engine.jit.compiled import inlined

MAX_SEED = 2**64 - 1
MAX_GAME_NUMBER = 2**62
FIRST_TRAINING_GAME = 2**40  # beyond any evaluation's games, so a shared seed cannot test on training deals

DEAL, CHANCE, ILLEGAL, SEATING, FIRST_AGENT = range(5)  # seat k's agent draws from FIRST_AGENT + k


def check_seed(seed: object) -> int:
    return check_whole("seed", seed, 0, MAX_SEED)


def seed_key(seed: int) -> np.uint64:
    return _hashed(check_seed(seed))


@functools.lru_cache(64)
def _hashed(seed: int) -> np.uint64:
    return np.uint64(int.from_bytes(hashlib.blake2b(str(seed).encode(), digest_size=8).digest(), "little"))


@inlined
def branch(key: np.uint64, index: int) -> np.uint64:
    """The `index`th of the independent keys below `key`."""
    bits = key + (np.uint64(index) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def uniform(key: np.uint64, stream: int, position: int) -> float:
    """A number in [0, 1)."""
    return float(np.int64(branch(branch(key, stream), position) >> np.uint64(11))) * 2.0**-53


@inlined
def draw(game: GameState, stream: int) -> float:
    """The rules' next random number in [0, 1)."""
    game.draws += 1
    return uniform(game.key, stream, game.draws)


@inlined
def draw_below(game: GameState, stream: int, limit: int) -> int:
    return int(draw(game, stream) * limit)


def draw_each(keys: Any, stream: int, limit: int) -> Array:
    """For an array of games' keys, a number below `limit` for each. Not compiled."""
    with np.errstate(over="ignore"):
        return np.asarray(branch(keys, stream) % np.uint64(limit), np.int64)
