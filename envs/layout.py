"""Features as named blocks. One writer per game yields the observation, the state and the mask."""

import itertools
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from hiddenroles.envs.compiled import inlined
from hiddenroles.envs.intrinsics import copy_bytes
from hiddenroles.envs.records import Array, Record, fill, lowest, numbers, record

OBSERVATION, STATE, MASK = range(3)


class Seen(Enum):
    ALWAYS = "always"
    SOMETIMES = "when known"
    OWN = "own row only"  # the first axis is the seat, and the other seats' rows are only in the state
    NEVER = "state only"


class Block(NamedTuple):
    name: str
    axes: tuple[str, ...]  # a block with an empty axis has no features under those options
    seen: Seen
    meaning: str
    high: int = 1
    typical: int = 1  # a trainer divides by it


_SPAN = record(*numbers("start", "width"))  # width: the length of the block's last axis


def spans_type(blocks: Sequence[Block]) -> np.dtype[Any]:
    """The type of `config.at`, through which compiled code finds each block by name."""
    return record(*((block.name, _SPAN) for block in blocks))


class Layout:
    """Where each block lies, given the labels of each axis."""

    def __init__(self, blocks: Sequence[Block], axes: Mapping[str, Sequence[str]]) -> None:
        self.blocks = tuple(blocks)
        self.axes = axes
        self.shapes = {block.name: tuple(len(axes[axis]) for axis in block.axes) for block in blocks}
        self.slices: dict[str, slice] = {}
        names: list[str] = []
        for block in blocks:
            start = len(names)
            labels = itertools.product(*(axes[axis] for axis in block.axes))
            names += [" ".join(filter(None, (block.name, *label))) for label in labels]
            self.slices[block.name] = slice(start, len(names))
        self.names = tuple(names)
        self.high = np.ones(len(names), np.int8)
        self.typical = np.ones(len(names), np.int8)
        self.public = np.zeros(len(names), np.int8)
        self.visible = np.zeros(len(names), np.bool_)  # whether an observation can ever show it
        for block in blocks:
            where = self.slices[block.name]
            self.high[where] = block.high
            self.typical[where] = block.typical
            self.public[where] = block.seen is Seen.ALWAYS
            self.visible[where] = block.seen is not Seen.NEVER
            if block.seen is Seen.OWN:
                self.visible[where].reshape(self.shapes[block.name][0], -1)[1:] = False

    def store(self, spans: Record) -> None:
        for name, where in self.slices.items():
            spans[name]["start"] = where.start
            spans[name]["width"] = (self.shapes[name] or (1,))[-1] if where.stop > where.start else 0


class Sheet(NamedTuple):
    """A zeroed row of features, and which of the three it is to become."""

    out: Array
    mode: int


@inlined
def position(block: Record, row: int, column: int) -> int:
    return int(block.start + row * block.width + column)


@inlined
def show(sheet: Sheet, block: Record, row: int, column: int, value: int) -> None:
    """Write a fact of a `Seen.ALWAYS` block. The caller must skip a block that the options leave empty."""
    sheet.out[position(block, row, column)] = value


@inlined
def show_set(sheet: Sheet, block: Record, row: int, columns: int) -> None:
    """Set the columns whose bits are set."""
    while columns:
        sheet.out[position(block, row, lowest(columns))] = 1
        columns &= columns - 1


@inlined
def show_all(sheet: Sheet, block: Record, row: int, values: Array) -> None:
    copy_bytes(sheet.out, position(block, row, 0), values, 0, len(values))


@inlined
def show_few(sheet: Sheet, block: Record, row: int, values: Array) -> None:
    """Fill a row of 4 to 8 columns from the start of `values`, in two copies that may overlap."""
    first, rest = position(block, row, 0), block.width - 4
    copy_bytes(sheet.out, first, values, 0, 4)
    copy_bytes(sheet.out, first + rest, values, rest, 4)


@inlined
def show_rows(sheet: Sheet, block: Record, row: int, table: Array, keys: Array) -> None:
    """`show_few` for `table[key]` of each key, from `row` on. Each copy spills only into the row that comes next."""
    last = len(keys) - 1
    for index in range(last):
        copy_bytes(sheet.out, position(block, row + index, 0), table[keys[index]], 0, 8)
    show_few(sheet, block, row + last, table[keys[last]])


@inlined
def disclose(sheet: Sheet, block: Record, row: int, known: bool, rows: int = 1) -> bool:
    """Whether rows that the observer may not know are to be written. In a mask, mark them if they are known."""
    if sheet.mode != MASK:
        return known | (sheet.mode == STATE)
    if known:
        fill(sheet.out, position(block, row, 0), position(block, row + rows, 0), 1)
    return False


@inlined
def secret(sheet: Sheet, block: Record, row: int, column: int, value: int, known: bool) -> None:
    """Write a fact that the observer may not know. Writing a zero costs less than a branch that cannot be guessed."""
    written = disclose(sheet, block, row, known)
    if sheet.mode != MASK:
        show(sheet, block, row, column, value * written)


@inlined
def seat_rows(sheet: Sheet, players: int, all_known: bool) -> int:
    """How many seats' rows are worth writing. The observer's own comes first."""
    return players if all_known or sheet.mode == STATE else 1


@inlined
def read(observation: Array, block: Record, row: int, column: int) -> int:
    return int(observation[position(block, row, column)]) if block.width else 0


@inlined
def read_among(observation: Array, block: Record, row: int, first: int, columns: int) -> int:
    """Which of some columns is set, counted from `first`, or -1."""
    for column in range(first, min(first + columns, block.width)):
        if observation[np.uint64(position(block, row, column))]:
            return column - first
    return -1


@inlined
def read_choice(observation: Array, block: Record, row: int) -> int:
    """Which column of a one-hot row is set, or -1."""
    return read_among(observation, block, row, 0, block.width)


@inlined
def read_set(observation: Array, block: Record, row: int) -> int:
    """The columns that are not zero, as bits."""
    columns = 0
    for column in range(block.width):
        columns |= int(observation[np.uint64(position(block, row, column))] != 0) << column
    return columns
