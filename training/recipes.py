"""The recipes. Each says, for one round of training, who sits where and what the learner is taught."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hiddenroles.agents.scripted.styles import HELD_OUT, STYLES
from hiddenroles.envs.core.structs import Array
from hiddenroles.training.defaults import Pace

LEARNER = 0  # in `Lesson.seats`; n > 0 is the lesson's nth other agent
OPPONENT, SNAPSHOT = "the run's opponent", "a frozen snapshot"
SPARRING_STYLES = tuple(style for style in STYLES if style not in ("scripted", HELD_OUT))


class Round(NamedTuple):
    progress: float  # through the run, from 0 to 1
    tables: int
    players: int
    generator: np.random.Generator
    pace: Pace

    def falling(self, first: float) -> float:
        return first * (1 - self.progress)

    def one_seat(self) -> Array:
        """[table, seat] true at one random seat of each table."""
        chosen: Array = np.arange(self.players) == self.generator.integers(self.players, size=(self.tables, 1))
        return chosen

    def some_seats(self, share: float) -> Array:
        chosen: Array = self.one_seat() | (self.generator.random((self.tables, self.players)) < share)
        return chosen


class Lesson(NamedTuple):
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


def _cloning(now: Round, teacher: str) -> Lesson:
    """The learner makes its own moves, so that it also learns what the teacher would do after its errors."""
    seats = np.where(now.some_seats(0.4), LEARNER, 1)
    return Lesson(seats, (teacher,), 4e-3, entropy=0.0, reinforcement=0.0, imitation=1.0, teacher=teacher)


def _reinforcing(now: Round, seats: Array, others: tuple[str, ...]) -> Lesson:
    pace, falling = now.pace, now.falling
    return Lesson(seats, others, falling(pace.learning_rate), falling(pace.entropy), imitation=falling(pace.imitation))


def fixed(now: Round) -> Lesson:
    """Copy the opponent, then learn to beat it from one seat. This is a best response: any lie that works is kept."""
    if now.progress < 0.1:
        return _cloning(now, OPPONENT)
    return _reinforcing(now, np.where(now.one_seat(), LEARNER, 1), (OPPONENT,))


def self_play(now: Round) -> Lesson:
    """The learner in every seat, from scratch. Nothing ties the words to their meaning."""
    return Lesson(np.full((now.tables, now.players), LEARNER), (), now.falling(2e-3))


def league(now: Round) -> Lesson:
    """Copy `scripted`, then play among strangers, past selves and peers, with the words tied to their meaning."""
    if now.progress < 0.06:
        return _cloning(now, "scripted")
    others = (OPPONENT, *now.generator.choice(SPARRING_STYLES, 2, replace=False).tolist(), "random", SNAPSHOT)
    opponent, snapshot = 1, len(others)
    anyone = now.generator.integers(opponent, snapshot + 1, size=(now.tables, now.players))
    style = now.generator.integers(opponent + 1, opponent + 3, size=(now.tables, 1))
    tables = [
        np.where(now.one_seat(), LEARNER, opponent),
        np.where(now.one_seat(), LEARNER, style),
        np.where(now.some_seats(0.4), LEARNER, anyone),
        np.where(now.some_seats(0.7), LEARNER, snapshot),
    ]
    kinds = now.generator.choice(len(tables), now.tables, p=[0.60, 0.15, 0.12, 0.13])
    seats = np.stack(tables)[kinds, np.arange(now.tables)]
    anchor = now.falling(now.pace.anchor)
    return _reinforcing(now, seats, others)._replace(teacher="scripted", sincere_imitation=anchor, lie_fine=0.3)


Recipe = Callable[[Round], Lesson]
RECIPES: dict[str, Recipe] = {"fixed": fixed, "self-play": self_play, "league": league}
