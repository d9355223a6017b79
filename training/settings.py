"""What a run is asked to do, besides its game."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hiddenroles.agents.lookup import AgentSpec, name_of
from hiddenroles.envs.errors import InputError, quote
from hiddenroles.envs.options import check_choice, check_whole
from hiddenroles.training.recipes import RECIPES
from hiddenroles.training.tuning import tuning_for

SETTINGS = ("recipe", "against", "steps", "seed", "entropy")


class Network(NamedTuple):
    """`benchmarks/ablations.py` compares the last three with their alternatives."""

    seat_units: int = 24
    table_units: int = 32
    minibatch: int = 512
    gae_lambda: float = 0.9
    shared_seats: bool = True
    state_critic: bool = True
    role_loss: float = 0.0  # the weight of predicting every seat's role from the actor's last hidden layer


@dataclass(frozen=True)
class Settings:
    """These decide the weights, so a resumed run must have the same."""

    recipe: str
    against: AgentSpec
    steps: int
    seed: int
    entropy: float | None  # None leaves it to the recipe
    network: Network = field(default_factory=Network)

    def to_json(self) -> dict[str, Any]:
        plain = {name: getattr(self, name) for name in SETTINGS}
        return plain | {"against": name_of(self.against), "network": self.network._asdict()}


def _check_entropy(entropy: object) -> float | None:
    if entropy is None:
        return None
    if isinstance(entropy, bool) or not isinstance(entropy, int | float) or not 0 <= entropy <= 10:
        raise InputError(f"entropy must be a number from 0 to 10, not {quote(entropy)}")
    return float(entropy)


def check_settings(game: str, given: Mapping[str, Any]) -> Settings:
    """What is missing or None takes its default."""
    given = {name: value for name, value in given.items() if value is not None}
    recipe = check_choice("recipe", given.get("recipe", "fixed"), tuple(RECIPES))
    return Settings(
        recipe,
        given.get("against", "scripted"),
        check_whole("steps", given.get("steps", tuning_for(game).steps[recipe]), 1, 10**11),
        check_whole("seed", given.get("seed", 0), 0, 2**32 - 1),  # SB3's limit
        _check_entropy(given.get("entropy")),
        Network(**given.get("network", {})),
    )
