"""The recipes. Each says, for one iteration of training, who sits where and what the learner is taught."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from hiddenroles.agents.lookup import AgentSpec, BuiltIn
from hiddenroles.agents.scripted.styles import HELD_OUT, STYLES, WARY
from hiddenroles.common.arrays import Array, as_array
from hiddenroles.common.checks import check_number
from hiddenroles.common.errors import InputError, quote
from hiddenroles.envs.core.parts import Schedule

__all__ = [
    "ERRATIC",
    "LEARNER",
    "OPPONENT",
    "SIMPLE",
    "SNAPSHOT",
    "Iteration",
    "UpdateConfig",
    "fixed",
    "league",
    "robust",
    "self_play",
]

LEARNER = 0  # in `UpdateConfig.seats`; n > 0 is the config's nth other agent
OPPONENT, SNAPSHOT = "the run's opponent", "a frozen snapshot"
SIMPLE, ERRATIC = "a new simple player", "the learner, talking erratically"
SPARRING_STYLES = tuple(style for style in STYLES if style not in ("scripted", HELD_OUT))


class Iteration(NamedTuple):
    """What a recipe is told about the games that are to be played next.

    Attributes:
        progress: How far the run has come, from 0 to 1. With `start_from` it begins at 0.75.
        tables: The number of games.
        players: The number of seats in each.
        generator: The source for the recipe's random choices. With any other, the run cannot be repeated.
        schedule: The game's usual first `learning_rate`, `entropy`, `imitation` and, for sincere seats, `anchor`.
        deceivers: A bool array [table, seat] that is true where the seat is dealt a role that has something to hide.
    """

    progress: float
    tables: int
    players: int
    generator: np.random.Generator
    schedule: Schedule
    deceivers: Array | None = None

    def falling(self, first: float, last: float = 0.0) -> float:
        """Return a value that falls in a line over the run.

        Args:
            first: Its value at the start.
            last: Its value at the end.
        """
        return first * (1 - self.progress) + last * self.progress

    def one_seat(self) -> Array:
        """Return a bool array [table, seat] that is true at one random seat of each table."""
        chosen: Array = np.arange(self.players) == self.generator.integers(self.players, size=(self.tables, 1))
        return chosen

    def some_seats(self, share: float) -> Array:
        """Return a bool array [table, seat] that is true at one random seat of each table, and at some others.

        Args:
            share: The chance that each other seat is chosen.
        """
        chosen: Array = self.one_seat() | (self.generator.random((self.tables, self.players)) < share)
        return chosen


class UpdateConfig(NamedTuple):
    """What a recipe returns: who sits where in an iteration's games, and what the learner is taught from them.

    A seat is sincere if it believes that it is on the side that needs no lies.

    Attributes:
        seats: An integer array [table, seat]. `LEARNER` is 0, and n is the nth of `others`, counted from 1.
        others: The other agents. Each is `OPPONENT`, which is the run's `against`; `SNAPSHOT`, which is one of the
            learner's earlier selves; `SIMPLE`, a simple rule-based player with newly drawn habits; `ERRATIC`, the
            learner with two in five of its statements drawn at random; or anything that `hiddenroles.agents.load`
            takes.
        learning_rate: The optimizer's, unless the run sets its own.
        entropy: The weight of the entropy bonus, unless the run sets its own.
        reinforcement: The weight of PPO's policy loss.
        imitation: The weight of the KL divergence from the teacher.
        teacher: The agent to imitate, given as in `others`. `scripted` stands in for one that has no probabilities.
        sincere_imitation: A further weight of that divergence, for sincere seats.
        lie_fine: What a sincere seat pays for each lie.
        confession_fine: The weight of the log of a deceiver's chance of making what the report card calls a confession.
        teacher_noise: The share of the teacher's advice that is spread over all legal moves. An exact copy of a sure
            teacher would never try another move.
    """

    seats: Array
    others: tuple[AgentSpec, ...]
    learning_rate: float
    entropy: float = 0.02  # a bluffer must stay random
    reinforcement: float = 1.0
    imitation: float = 0.0
    teacher: AgentSpec = OPPONENT
    sincere_imitation: float = 0.0
    lie_fine: float = 0.0
    confession_fine: float = 0.0
    teacher_noise: float = 0.05


_WEIGHTS = [name for name in UpdateConfig._fields if name not in ("seats", "others", "teacher")]


def check_config(config: object, iteration: Iteration) -> UpdateConfig:
    if not isinstance(config, UpdateConfig):
        raise InputError(f"a recipe must return an UpdateConfig, not {quote(config)}")
    if not isinstance(config.others, tuple | list):
        raise InputError(f"a recipe's others must be a tuple of agents, not {quote(config.others)}")
    seats, shape, most = as_array(config.seats), (iteration.tables, iteration.players), len(config.others)
    if seats.shape != shape or seats.dtype.kind not in "iu" or seats.min() < 0 or seats.max() > most:
        raise InputError(f"a recipe's seats must be an integer array of shape {list(shape)}, from 0 to {most}")
    if not (seats == LEARNER).any():
        raise InputError("a recipe must give the learner a seat")
    weights: dict[str, Any] = {}
    for name in _WEIGHTS:
        weights[name] = check_number(
            f"a recipe's {name}", getattr(config, name), 0, 1 if name == "teacher_noise" else 100
        )
    return config._replace(seats=seats.astype(np.int64), **weights)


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
    """Copy the opponent, then learn to beat it from one seat. This is a best response: any lie that works is kept.

    Args:
        iteration: The games to plan.

    Returns:
        Their `UpdateConfig`.
    """
    if iteration.progress < 0.1:
        return _cloning(iteration, OPPONENT)
    return _reinforcing(iteration, np.where(iteration.one_seat(), LEARNER, 1), (OPPONENT,))


def team_response(iteration: Iteration) -> UpdateConfig:
    """As `fixed`, but the learner then plays all the dealt deceivers at once."""
    config, deceivers = fixed(iteration), iteration.deceivers
    if not config.reinforcement or deceivers is None or not deceivers.any():
        return config
    return config._replace(seats=np.where(deceivers, LEARNER, 1))


def self_play(iteration: Iteration) -> UpdateConfig:
    """The learner in every seat, from scratch. Nothing ties the words to their meaning.

    Args:
        iteration: The games to plan.

    Returns:
        Their `UpdateConfig`.
    """
    return UpdateConfig(np.full((iteration.tables, iteration.players), LEARNER), (), iteration.falling(2e-3))


def league(iteration: Iteration) -> UpdateConfig:
    """Copy `scripted`, then play among strangers, past selves and peers, with the words tied to their meaning.

    Args:
        iteration: The games to plan.

    Returns:
        Their `UpdateConfig`.
    """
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


def robust(iteration: Iteration) -> UpdateConfig:
    """Copy `scripted-wary`, then play at many kinds of table, with words that keep their meaning.

    Args:
        iteration: The games to plan.

    Returns:
        Their `UpdateConfig`.
    """
    draw, tables, wary = iteration.generator, iteration.tables, BuiltIn(WARY)
    others = (wary, OPPONENT, str(draw.choice(SPARRING_STYLES)), SNAPSHOT, ERRATIC, "random", SIMPLE, SIMPLE, SIMPLE)
    anyone = 1 + draw.choice(
        len(others), (tables, iteration.players), p=[0.2, 0.05, 0.1, 0.2, 0.03, 0.02, 0.14, 0.13, 0.13]
    )
    if iteration.progress < 0.1:
        return _cloning(iteration, wary)._replace(
            seats=np.where(iteration.some_seats(0.6), LEARNER, anyone), others=others
        )

    def one_of(*agents: AgentSpec) -> Array:
        """For each table."""
        numbers: Array = draw.choice([1 + n for n, agent in enumerate(others) if agent in agents], (tables, 1))
        return numbers

    deceivers = np.False_ if iteration.deceivers is None else iteration.deceivers
    kinds = [
        (0.2, np.where(iteration.some_seats(0.15), LEARNER, one_of(SIMPLE))),
        (0.1, np.where(iteration.some_seats(0.15), LEARNER, one_of(wary, OPPONENT))),
        (0.25, np.where(iteration.some_seats(0.4), LEARNER, anyone)),
        (0.35, np.full_like(anyone, LEARNER)),
        (0.1, np.where(deceivers & ~iteration.one_seat(), one_of(ERRATIC), LEARNER)),
    ]
    shares, seatings = zip(*kinds, strict=True)
    schedule, falling = iteration.schedule, iteration.falling
    return UpdateConfig(
        np.stack(seatings)[draw.choice(len(kinds), tables, p=shares), np.arange(tables)],
        others,
        falling(schedule.learning_rate),
        entropy=schedule.entropy * falling(0.6, 0.1),
        teacher=wary,
        teacher_noise=0.0,
        imitation=schedule.imitation * falling(0.7, 0.2),
        sincere_imitation=schedule.anchor * falling(0.8, 0.4),  # never 0, or it forgets the `peace` ending
        lie_fine=0.3,
        confession_fine=schedule.confession_fine,
    )


Recipe = Callable[[Iteration], UpdateConfig]
RECIPES: dict[str, Recipe] = {"fixed": fixed, "self-play": self_play, "league": league, "robust": robust}
