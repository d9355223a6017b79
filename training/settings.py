"""What a run is asked to do, besides its game."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hiddenroles.agents.lookup import AgentSpec, name_of
from hiddenroles.common.checks import check_choice, check_flag, check_number, check_whole
from hiddenroles.envs.catalog import game_type
from hiddenroles.training.recipes import RECIPES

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


def _check_network(given: Mapping[str, Any]) -> Network:
    """A checkpoint gives these, so they must not be able to ask for any amount of memory."""
    network = Network(**given)
    return Network(
        check_whole("seat_units", network.seat_units, 1, 128),
        check_whole("table_units", network.table_units, 1, 256),
        check_whole("minibatch", network.minibatch, 16, 2**20),
        check_number("gae_lambda", network.gae_lambda, 0, 1),
        check_flag("shared_seats", network.shared_seats),
        check_flag("state_critic", network.state_critic),
        check_number("role_loss", network.role_loss, 0, 100),
    )


def check_settings(game: str, given: Mapping[str, Any]) -> Settings:
    """What is missing or None takes its default."""
    given = {name: value for name, value in given.items() if value is not None}
    recipe = check_choice("recipe", given.get("recipe", "fixed"), tuple(RECIPES))
    return Settings(
        recipe,
        given.get("against", "scripted"),
        check_whole("steps", given.get("steps", game_type(game).parts.training.steps[recipe]), 1, 10**11),
        check_whole("seed", given.get("seed", 0), 0, 2**32 - 1),  # SB3's limit
        check_number("entropy", given["entropy"], 0, 10) if "entropy" in given else None,
        _check_network(given.get("network", {})),
    )
