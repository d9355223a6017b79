"""The NumPy records that compiled code works on, and the fields that every game has."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hiddenroles.envs.engine.jit.compiled import inlined

Record: TypeAlias = Any  # one element of a record array; its fields are attributes
Array: TypeAlias = NDArray[Any]
Field: TypeAlias = tuple[str, Any] | tuple[str, Any, Any]

MAX_SEATS = 10
MAX_PLACES = 12  # seats, and cards that lie beside them
NONE = -1  # no seat, card or move
EVERYONE = -1  # as a set of seats: every bit


def record(*fields: Field) -> np.dtype[Any]:
    """A record type that reads the same with and without the JIT."""
    shadowed = [field[0] for field in fields if hasattr(np.record, field[0])]
    if shadowed:
        raise TypeError(f"without the JIT, NumPy's own attributes would hide the fields {shadowed}")
    return np.dtype((np.record, np.dtype(list(fields), align=True)))


def numbers(*names: str) -> list[Field]:
    """Scalar fields. They are int64 because narrower arithmetic overflows without the JIT."""
    return [(name, np.int64) for name in names]


# What the shared code reads from a finished game.
OUTCOME_FIELDS: list[Field] = [
    *numbers("number", "ending", "statements"),
    ("reward", np.int8, MAX_SEATS),  # [seat]
    ("dealt", np.int8, MAX_PLACES),  # [place] the role at the start
    ("role", np.int8, MAX_PLACES),  # [place] the role now
]
OUTCOME = record(*OUTCOME_FIELDS)

GAME_FIELDS: list[Field] = [
    *numbers(
        "seat",  # the seat to move, or NONE once the game is over
        "phase",
        "moves",  # moves made, forced ones included
        "events",  # events logged
        "draws",  # random numbers drawn by the rules
    ),
    ("key", np.uint64),  # from the seed and the game's number; every random stream starts here
    *OUTCOME_FIELDS,
]


@inlined
def only(member: int) -> int:
    """The set, as bits, that holds one seat or card."""
    return 1 << member


@inlined
def has(members: int, member: int) -> bool:
    return bool((members >> member) & 1)


@inlined
def count(members: int) -> int:
    total = 0
    while members:
        members &= members - 1
        total += 1
    return total


@inlined
def lowest(members: int) -> int:
    """The lowest member of a set that is not empty."""
    return count((members & -members) - 1)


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


@inlined
def fill(array: Array, start: int, stop: int, value: int) -> None:
    """`array[start:stop] = value`, in a form that compiles quickly."""
    for index in range(start, stop):
        array[index] = value
