"""Finding the rows that repeat an earlier one. Games on one deal stay alike until their players' moves differ."""

from pathlib import Path

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import Kernel, inlined

_ODD = np.uint64(0x9E3779B97F4A7C15)


@inlined
def _hash(row: Array) -> int:
    """Of all but its last few bytes, eight at a time."""
    words, total = row[: len(row) // 8 * 8].view(np.uint64), np.uint64(0)
    for index in range(len(words)):
        mixed = (words[index] + np.uint64(index)) * _ODD
        total += mixed * (mixed >> np.uint64(32))
    return int(np.int64(total >> np.uint64(24)))


@inlined
def _equal(one: Array, other: Array) -> bool:
    differences = np.int8(0)
    for index in range(len(one)):
        differences = np.int8(differences | one[index] ^ other[index])
    return not differences


def _find_distinct(seen: Array, legal: Array, slots: Array, distinct: Array, places: Array) -> int:
    """`slots` is a hash table of places, with no probing: a clash only means that a row is decided twice."""
    found = 0
    for row in range(len(seen)):
        slot = _hash(seen[row]) & (len(slots) - 1)
        earlier = NONE if slots[slot] == NONE else distinct[slots[slot]]
        if earlier == NONE or not (_equal(seen[row], seen[earlier]) and _equal(legal[row], legal[earlier])):
            slots[slot], distinct[found] = found, row
            found += 1
        places[row] = slots[slot]
    return found


_kernel = Kernel(_find_distinct, "", [Path(__file__).parent])


def distinct_rows(seen: Array, legal: Array) -> tuple[Array, Array]:
    """Some rows, and for every row the place among them of one with the same observation and mask."""
    distinct, places = np.empty((2, len(seen)), np.int64)
    found = _kernel(seen, legal, np.full(4 << len(seen).bit_length(), NONE), distinct, places)
    return distinct[:found], places
