"""Reading blocks of features back from an observation."""

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.layout import Span, position
from hiddenroles.envs.engine.jit.compiled import inlined


@inlined
def read(observation: Array, block: Span, row: int, column: int) -> int:
    return int(observation[position(block, row, column)]) if block.width else 0


@inlined
def read_among(observation: Array, block: Span, row: int, first: int, columns: int) -> int:
    """Which of some columns is set, counted from `first`, or -1."""
    start = position(block, row, 0)
    for column in range(first, min(first + columns, block.width)):
        if observation[np.uint64(start + column)]:
            return column - first
    return -1


@inlined
def read_choice(observation: Array, block: Span, row: int) -> int:
    """Which column of a one-hot row is set, or -1."""
    return read_among(observation, block, row, 0, block.width)


@inlined
def read_set(observation: Array, block: Span, row: int) -> int:
    """The columns that are not zero, as bits."""
    columns, start = 0, position(block, row, 0)
    for column in range(block.width):
        columns |= int(observation[np.uint64(start + column)] != 0) << column
    return columns
