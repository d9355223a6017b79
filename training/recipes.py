"""The recipes. Each says, for one iteration of training, who sits where and what the learner is taught."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hiddenroles.agents.scripted.styles import HELD_OUT, STYLES
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.parts import Schedule

LEARNER = 0  # in `UpdateConfig.seats`; n > 0 is the config's nth other agent
OPPONENT, SNAPSHOT = "the run's opponent", "a frozen snapshot"
SPARRING_STYLES = tuple(style for style in STYLES if style not in ("scripted", HELD_OUT))


class Iteration(NamedTuple):
    progress: float  # through the run, from 0 to 1
    tables: int
    players: int
    generator: np.random.Generator
    schedule: Schedule

    def falling(self, first: float) -> float:
        return first * (1 - self.progress)

    def one_seat(self) -> Array:
        """[table, seat] true at one random seat of each table."""
        chosen: Array = np.arange(self.players) == self.generator.integers(self.players, size=(self.tables, 1))
        return chosen

    def some_seats(self, share: float) -> Array:
        chosen: Array = self.one_seat() | (self.generator.random((self.tables, self.players)) < share)
        return chosen


class UpdateConfig(NamedTuple):
    seats: Array  # [table, seat] who sits there
    others: tuple[str, ...]  # OPPONENT, SNAPSHOT or an agent's name
    learning_rate: float
    entropy: float = 0.02  # a bluffer must stay random
    reinforcement: float = 1.0  # the weight of PPO's policy loss
    imitation: float = 0.0  # the weight of the KL divergence from the teacher
    teacher: str = OPPONENT
    # These two are for sincere seats, which believe that they are on the side that needs no lies.
    sincere_imitation: float = 0.0
    lie_fine: float = 0.0


def _cloning(iteration: Iteration, teacher: str) -> UpdateConfig:
    """The learner makes its own moves, so that it also learns what the teacher would do after its errors."""
    seats = np.where(iteration.some_seats(0.4), LEARNER, 1)
    return UpdateConfig(seats, (teacher,), 4e-3, entropy=0.0, reinforcement=0.0, imitation=1.0, teacher=teacher)


def _reinforcing(iteration: Iteration, seats: Array, others: tuple[str, ...]) -> UpdateConfig:
    schedule, falling = iteration.schedule, iteration.falling
    return UpdateConfig(
        seats, others, falling(schedule.learning_rate), falling(schedule.entropy), imitation=falling(schedule.imitation)
    )


def fixed(iteration: Iteration) -> UpdateConfig:
    """Copy the opponent, then learn to beat it from one seat. This is a best response: any lie that works is kept."""
    if iteration.progress < 0.1:
        return _cloning(iteration, OPPONENT)
    return _reinforcing(iteration, np.where(iteration.one_seat(), LEARNER, 1), (OPPONENT,))


def self_play(iteration: Iteration) -> UpdateConfig:
    """The learner in every seat, from scratch. Nothing ties the words to their meaning."""
    return UpdateConfig(np.full((iteration.tables, iteration.players), LEARNER), (), iteration.falling(2e-3))


def league(iteration: Iteration) -> UpdateConfig:
    """Copy `scripted`, then play among strangers, past selves and peers, with the words tied to their meaning."""
    if iteration.progress < 0.06:
        return _cloning(iteration, "scripted")
    others = (OPPONENT, *iteration.generator.choice(SPARRING_STYLES, 2, replace=False).tolist(), "random", SNAPSHOT)
    opponent, snapshot = 1, len(others)
    anyone = iteration.generator.integers(opponent, snapshot + 1, size=(iteration.tables, iteration.players))
    style = iteration.generator.integers(opponent + 1, opponent + 3, size=(iteration.tables, 1))
    tables = [
        np.where(iteration.one_seat(), LEARNER, opponent),
        np.where(iteration.one_seat(), LEARNER, style),
        np.where(iteration.some_seats(0.4), LEARNER, anyone),
        np.where(iteration.some_seats(0.7), LEARNER, snapshot),
    ]
    kinds = iteration.generator.choice(len(tables), iteration.tables, p=[0.60, 0.15, 0.12, 0.13])
    seats = np.stack(tables)[kinds, np.arange(iteration.tables)]
    anchor = iteration.falling(iteration.schedule.anchor)
    return _reinforcing(iteration, seats, others)._replace(teacher="scripted", sincere_imitation=anchor, lie_fine=0.3)


Recipe = Callable[[Iteration], UpdateConfig]
RECIPES: dict[str, Recipe] = {"fixed": fixed, "self-play": self_play, "league": league}
