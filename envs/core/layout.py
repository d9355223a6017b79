"""Features as named blocks, and where each lies."""

import itertools
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from hiddenroles.envs.core.structs import Struct
from hiddenroles.envs.engine.jit.compiled import inlined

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


class Span(Struct):
    """Where a block lies among the features."""

    start: int
    width: int  # the length of its last axis


def declare(axes: str, seen: Seen, meaning: str, high: int = 1, typical: int = 1) -> Any:
    """Declare a field of a game's `Blocks` struct, as in `ballot: Span = declare("seat choice", Seen.ALWAYS, "...")`.

    `axes` holds the axes' names, with spaces between. The other arguments are the fields of a `Block`.
    """
    return Block("", tuple(axes.split()), seen, meaning, high, typical)


class Layout:
    """Where each block lies, given a game's `Blocks` struct and the labels of each axis."""

    def __init__(self, declared: type[Struct], axes: Mapping[str, Sequence[str]]) -> None:
        self.blocks = blocks = tuple(getattr(declared, name)._replace(name=name) for name in declared.__annotations__)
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

    def store(self, spans: Struct) -> None:
        for name, where in self.slices.items():
            span: Span = getattr(spans, name)
            span.start = where.start
            span.width = (self.shapes[name] or (1,))[-1] if where.stop > where.start else 0


@inlined
def position(block: Span, row: int, column: int) -> int:
    return block.start + row * block.width + column
