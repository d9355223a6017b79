"""All that training knows about a particular game."""

from collections.abc import Mapping
from typing import NamedTuple


class Schedule(NamedTuple):
    """The first value of each schedule, which then falls to 0."""

    learning_rate: float
    entropy: float
    imitation: float
    anchor: float  # in the league, further imitation for sincere seats


class Tuning(NamedTuple):
    schedule: Schedule
    steps: Mapping[str, int]  # by recipe, unless the user says
    steps_per_iteration: int
    curve_games: int  # deals behind each point of the learning curve
    role_block: str  # the features that `Network.role_loss` predicts


# A One Night seat makes a few choices, and must try unlikely stories.
_ONE_NIGHT = Tuning(
    schedule=Schedule(4e-3, 0.15, 0.0, 0.25),
    steps={"fixed": 2_000_000, "self-play": 2_000_000, "league": 8_000_000},
    steps_per_iteration=8192,
    curve_games=1000,
    role_block="card",
)
# In Mastermind it makes dozens, and noise adds up.
_MASTERMIND = Tuning(
    schedule=Schedule(1.5e-3, 0.004, 0.03, 0.01),
    steps={"fixed": 2_000_000, "self-play": 4_000_000, "league": 5_000_000},
    steps_per_iteration=16384,
    curve_games=500,
    role_block="role",
)


def tuning_for(game: str) -> Tuning:
    """A game that nobody has tuned gets Mastermind's, which is the more cautious."""
    return _ONE_NIGHT if game == "one-night" else _MASTERMIND
