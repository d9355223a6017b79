"""Sets kept as bits, and seats counted round the table, in forms that compile well."""

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.engine.jit.compiled import compiled_as, inlined

_INT64 = np.int64(0)  # `has` may be asked about NONE, and a Python int cannot be shifted by -1


@inlined
def only(member: int) -> int:
    """The set, as bits, that holds one seat or card."""
    return 1 << member


@inlined
def has(members: int, member: int) -> bool:
    return bool(((_INT64 + members) >> member) & 1)


@inlined
def count(members: int) -> int:
    total = 0
    while members:
        members &= members - 1
        total += 1
    return total


def _count_below(members: int) -> int:
    return count((members & -members) - 1)


@compiled_as(_count_below)
def lowest(members: int) -> int:
    """The lowest member of a set that is not empty."""
    return int(members & -members).bit_length() - 1


@inlined
def seat_at(seat: int, offset: int, players: int) -> int:
    """The seat `offset` places after `seat`. Cheaper than `%`, which divides."""
    other = seat + offset
    return other - players if other >= players else other


@inlined
def offset_of(seat: int, other: int, players: int) -> int:
    """How many places `other` sits after `seat`."""
    offset = other - seat
    return offset + players if offset < 0 else offset


def _fill_loop(array: Array, start: int, stop: int, value: int) -> None:
    for index in range(start, stop):
        array[index] = value


@compiled_as(_fill_loop)
def fill(array: Array, start: int, stop: int, value: int) -> None:
    array[start:stop] = value


def _list_nonzero_loop(values: Array, listed: Array) -> int:
    found = 0
    for index in range(len(values)):
        listed[found] = index  # kept only if it counts, which is quicker than a branch that cannot be guessed
        found += values[index] != 0
    return found


@compiled_as(_list_nonzero_loop)
def list_nonzero(values: Array, listed: Array) -> int:
    """Begin `listed` with the indices of the values that are not zero, and return how many. It needs room for all."""
    indices = np.flatnonzero(values)
    listed[: len(indices)] = indices
    return len(indices)
