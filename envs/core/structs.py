"""Structs: the fixed-size data that compiled code works on, and the fields that every game has."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, TypeAlias, get_type_hints

import numpy as np

from hiddenroles.common.arrays import Array

Flag: TypeAlias = int  # 0 or 1

MAX_SEATS = 10
MAX_PLACES = 13  # seats, and cards that lie beside them
MAX_ACTIONS = 512
MAX_KINDS = 32  # of action
NONE = -1  # no seat, card or move
EVERYONE = -1  # as a set of seats: every bit


def struct_dtype(annotations: Mapping[str, Any]) -> np.dtype[Any]:
    """The NumPy type with these fields, each annotated as in a `Struct`. It reads the same with and without the JIT."""
    fields = []
    for name, annotation in annotations.items():
        if hasattr(np.record, name):
            raise TypeError(f"without the JIT, NumPy's own attribute would hide the field {name}")
        stored, *shape = getattr(annotation, "__metadata__", [annotation])
        fields.append((name, np.int64 if stored is int else stored, tuple(shape)))
    return np.dtype((np.record, np.dtype(fields, align=True)))


class Struct:
    """Declares the fields of one element of a NumPy structured array, for the reader, for mypy and for NumPy.

    A struct class is never called. `np.zeros(n, State.dtype)[i]` is the value that a `State` annotation describes.
    Fields are stored in order, inherited ones first. Each is one of:

    - `int`, stored as int64 because narrower arithmetic overflows without the JIT;
    - `float`, a NumPy scalar type, or another struct;
    - `Annotated[type, stored_as, *shape]`, such as `Annotated[Array, np.int8, MAX_SEATS]` for a byte for each seat.
    """

    dtype: ClassVar[np.dtype[Any]] = struct_dtype({})

    def __init_subclass__(cls) -> None:
        annotations = get_type_hints(cls, include_extras=True)
        del annotations["dtype"]
        cls.dtype = struct_dtype(annotations)


class Outcome(Struct):
    """What the shared code reads from a finished game."""

    number: int  # the game's number under its seed
    ending: int
    statements: int  # how many were made
    reward: Annotated[Array, np.int8, MAX_SEATS]  # [seat]
    dealt: Annotated[Array, np.int8, MAX_PLACES]  # [place] the role at the start
    role: Annotated[Array, np.int8, MAX_PLACES]  # [place] the role now


OUTCOME = Outcome.dtype


class _Progress(Struct):
    seat: int  # the seat to move, or NONE once the game is over
    phase: int
    moves: int  # moves made, forced ones included
    events: int  # events logged
    draws: int  # random numbers drawn by the rules
    key: np.uint64  # from the seed and the game's number; every random stream starts here


class GameState(Outcome, _Progress):
    """The fields with which each game's `State` begins: those of `_Progress`, and then those of `Outcome`."""


class GameConfig(Struct):
    """The fields with which each game's `Config` begins. It carries the options as data, so they compile nothing."""

    players: int
    at: Struct  # where each block of features lies; a game narrows it to its own `Blocks`
    kind: Annotated[Array, np.int8, MAX_ACTIONS]  # [action] this and the next four are the fields of its `Action`
    target: Annotated[Array, np.int8, MAX_ACTIONS]
    subject: Annotated[Array, np.int8, MAX_ACTIONS]
    second_subject: Annotated[Array, np.int8, MAX_ACTIONS]
    second_target: Annotated[Array, np.int8, MAX_ACTIONS]
    first: Annotated[Array, np.int64, MAX_KINDS + 1]  # [kind] its actions run from first[kind] to first[kind + 1]


class Names(list[str]):
    """The names of the numbers that a field can hold, such as the phases."""

    def add(self, name: str) -> int:
        """Append `name`, and return the number that stands for it."""
        self.append(name)
        return len(self) - 1
