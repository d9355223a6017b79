"""The two forms of an agent. Neither is ever handed the environment, the state or the seed."""

from typing import Protocol, TypeAlias

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.events import Event


class Policy(Protocol):
    """Observations [n, features] and action masks [n, actions] to probabilities [n, actions]."""

    def __call__(self, observation: Array, action_mask: Array, /) -> Array: ...


class Player(Protocol):
    """An agent with memory or words. Its class is the agent: each seat of each game gets an instance."""

    def choose(self, view: list[Event], moves: list[str], /) -> str:
        """Return one of `moves`."""


Agent: TypeAlias = Policy | type[Player]
