from collections.abc import Sequence
from typing import Annotated

import numpy as np
import pytest

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.layout import Layout, Seen, Span, declare
from hiddenroles.envs.core.structs import GameConfig, GameState, Outcome, Struct


class Point(Struct):
    flag: Annotated[int, np.int8]
    weight: float


class Shape(Point):
    sides: int
    grid: Annotated[Array, np.int16, 2, 4]
    corners: Annotated[Sequence[Point], Point, 4]


def test_the_dtype_follows_the_annotations_with_inherited_fields_first():
    point = [("flag", "i1"), ("weight", "f8")]
    fields = [*point, ("sides", "i8"), ("grid", "i2", (2, 4)), ("corners", np.dtype(point, align=True), 4)]
    assert Shape.dtype.descr == np.dtype(fields, align=True).descr


def test_fields_are_attributes_that_write_through_to_the_array():
    shapes = np.zeros(2, Shape.dtype)
    shapes[1].corners[3].weight = 0.5
    assert shapes["corners"]["weight"].tolist() == [[0, 0, 0, 0], [0, 0, 0, 0.5]]


def test_a_field_that_numpy_would_hide_is_refused():
    with pytest.raises(TypeError, match="hide the field round"):

        class Hidden(Struct):
            round: int


def test_a_state_begins_with_the_fields_that_every_move_touches():
    assert GameState.dtype.names == ("seat", "phase", "moves", "events", "draws", "key", *Outcome.dtype.names)


def test_a_config_finds_each_declared_block_by_name():
    class Blocks(Struct):
        turn: Span = declare("seat", Seen.ALWAYS, "whose turn it is")
        card: Span = declare("seat role", Seen.OWN, "its card")

    class Config(GameConfig):
        at: Blocks

    config = np.zeros(1, Config.dtype)[0]
    layout = Layout(Blocks, {"seat": ["+0", "+1", "+2"], "role": ["wolf", "seer"]})
    layout.store(config.at)
    assert Config.dtype.names == GameConfig.dtype.names
    assert (config.at.card.start, config.at.card.width) == (3, 2)
    assert layout.names[config.at.card.start] == "card +0 wolf"
