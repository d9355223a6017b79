"""The NumPy records that compiled code works on, and the fields that every game has."""

from typing import Any, TypeAlias

import numpy as np

Record: TypeAlias = Any  # one element of a record array; its fields are attributes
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
