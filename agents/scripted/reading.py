"""Reading blocks of features back from an observation."""

from typing import NamedTuple

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import lowest, only
from hiddenroles.envs.core.layout import Span, position
from hiddenroles.envs.engine.jit.compiled import inlined


class Observation(NamedTuple):
    values: Array
    bits: Array  # from `pack_bits`, for all the rows
    start: int  # this row's first bit


def pack_bits(observations: Array) -> Array:
    """A bit for each feature that is not zero, in words of 32. A row of a block is then read at one go."""
    packed = np.packbits(observations, bitorder="little")
    words = np.zeros(len(packed) // 4 + 3, "<u4")  # a read takes two words, and may be of an empty block at the end
    words.view(np.uint8)[: len(packed)] = packed
    return words


@inlined
def observation_at(observations: Array, bits: Array, row: int) -> Observation:
    return Observation(observations[row], bits, row * observations.shape[1])


@inlined
def _read_bits(seen: Observation, feature: int, width: int) -> int:
    """`width` is at most 32."""
    first = seen.start + feature
    pair = np.int64(seen.bits[np.uint64(first >> 5)]) | np.int64(seen.bits[np.uint64((first >> 5) + 1)]) << 32
    return int(pair >> (first & 31) & only(width) - 1)


@inlined
def read(seen: Observation, block: Span, row: int, column: int) -> int:
    return int(seen.values[np.uint64(position(block, row, column))]) if block.width else 0


@inlined
def read_set(seen: Observation, block: Span, row: int) -> int:
    """The columns that are not zero, as bits."""
    return _read_bits(seen, position(block, row, 0), block.width)


@inlined
def read_among(seen: Observation, block: Span, row: int, first: int, columns: int) -> int:
    """Which of some columns is set, counted from `first`, or -1."""
    found = _read_bits(seen, position(block, row, first), max(0, min(columns, block.width - first)))
    return lowest(found) if found else -1


@inlined
def read_choice(seen: Observation, block: Span, row: int) -> int:
    """Which column of a one-hot row is set, or -1."""
    found = read_set(seen, block, row)
    return lowest(found) if found else -1


@inlined
def read_long_choice(seen: Observation, block: Span, row: int) -> int:
    """Like `read_choice`, for a row that may have more than 32 columns."""
    for first in range(0, block.width, 32):
        found = read_among(seen, block, row, first, 32)
        if found >= 0:
            return first + found
    return -1
