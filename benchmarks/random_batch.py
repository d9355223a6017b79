"""Our batch, playing uniformly random legal moves. It imports no peer, and works on the first release too."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np

import hiddenroles.envs

PLAYERS = 5

Stepper = Callable[[], int]  # plays for a moment, and returns how many moves it made

_EACH_BYTE = np.uint64(0x0101010101010101)
_TOP_BITS = np.uint64(0x8080808080808080)


def mover(masks: Any) -> Callable[..., Any]:
    """Draws a legal move for each row of the buffer `masks`, on one thread, reading eight moves at a time."""
    size, moves = masks.shape
    whole = (moves - 1) // 8
    words = np.ndarray((size, whole), "<u8", masks, 0, (moves, 8))
    tails, overlap = np.ndarray(size, "<u8", masks, moves - 8, moves), np.uint64(8 * (8 * whole + 8 - moves))
    generator, draws, actions = np.random.default_rng(0), np.empty(size), np.zeros(size, np.int64)

    @numba.njit
    def byte_sum(word: Any) -> Any:
        return np.int64((word * _EACH_BYTE) >> np.uint64(56))

    @numba.njit
    def pick(words: Any, tails: Any, draws: Any, actions: Any) -> None:
        for row in range(size):
            legal = tail = tails[row] >> overlap
            for index in range(whole):
                legal += words[row, index]
            wanted = left = int(draws[row] * byte_sum(legal))
            found = 0
            for index in range(whole):
                left -= byte_sum(words[row, index])
                found += left >= 0
                wanted = left if left >= 0 else wanted
            word = words[row, min(found, whole - 1)]
            counts = (word if found < whole else tail) * _EACH_BYTE  # of the legal moves up to each byte
            before = ((np.uint64(wanted) * _EACH_BYTE | _TOP_BITS) - counts) & _TOP_BITS
            actions[row] = 8 * found + byte_sum(before >> np.uint64(7))

    def choose(check: bool = False) -> Any:
        pick(words, tails, generator.random(out=draws), actions)
        if check:
            passed = masks.cumsum(axis=1, dtype=np.int16) > (draws * masks.sum(axis=1)).astype(int)[:, None]
            assert (actions == passed.argmax(axis=1)).all()
        return actions

    return choose


def make_batch(game: str, size: int, threads: int, **options: Any) -> Any:
    module = getattr(hiddenroles.envs, f"{game.replace('-', '_')}_v0")
    return module.batch(size, threads=threads, players=PLAYERS, **options)


def our_batch(batch: Any) -> Stepper:
    choose = mover(batch.observe()[1])

    def step() -> int:
        batch.step(choose())
        return len(batch)

    for turn in range(300):  # until the games are at all stages
        batch.step(choose(check=turn % 37 == 0))
    return step
