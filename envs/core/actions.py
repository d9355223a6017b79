"""The action table: one id for each move, with seats counted from the mover."""

import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import fill
from hiddenroles.envs.core.structs import MAX_KINDS, NONE, GameConfig
from hiddenroles.envs.engine.jit.compiled import inlined


class Action(NamedTuple):
    kind: int
    name: str  # relative, as in "vote +2"
    target: int = NONE  # a seat, as an offset from the mover
    subject: int = NONE  # a role, card or other choice
    second_subject: int = NONE
    second_target: int = NONE


def at_seats(kind: int, words: str, players: int, subject: int = NONE) -> list[Action]:
    """One move for each other seat."""
    return [Action(kind, f"{words} +{offset}", offset, subject) for offset in range(1, players)]


def at_pairs(kind: int, words: str, players: int) -> list[Action]:
    """One move for each two other seats."""
    pairs = itertools.combinations(range(1, players), 2)
    return [Action(kind, f"{words} +{first} +{second}", first, second_target=second) for first, second in pairs]


def store_actions(actions: Sequence[Action], config: GameConfig) -> None:
    """Copy a table that is sorted by kind into the config."""
    kinds, _, targets, subjects, second_subjects, second_targets = zip(*actions, strict=True)
    config.kind[: len(actions)] = kinds
    config.target[: len(actions)] = targets
    config.subject[: len(actions)] = subjects
    config.second_subject[: len(actions)] = second_subjects
    config.second_target[: len(actions)] = second_targets
    config.first[:] = np.searchsorted(kinds, np.arange(MAX_KINDS + 1))


def absolute_name(name: str, seat: int, players: int) -> str:
    """Of two seats in a row, the lower comes first."""

    def seats(offsets: re.Match[str]) -> str:
        numbers = sorted((seat + int(offset)) % players for offset in offsets[0].split())
        return " ".join(f"player_{number}" for number in numbers)

    return re.sub(r"\+\d( \+\d)?", seats, name)


@inlined
def actions_of(config: GameConfig, kind: int) -> range:
    return range(config.first[kind], config.first[kind + 1])


@inlined
def allow_all(config: GameConfig, legal: Array, kind: int) -> None:
    fill(legal, config.first[kind], config.first[kind + 1], 1)
