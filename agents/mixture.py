"""An agent that is several: each seat of each game is given to one of its members."""

from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.random_streams import SEATING, branch


@dataclass(frozen=True, eq=False)
class Mixture:
    """`members` are agents in any form, and `shares` add up to 1. Without a `name`, it goes by its members' names."""

    members: tuple[Any, ...]
    shares: tuple[float, ...]
    name: str = ""

    def __call__(self, observation: Array, action_mask: Array) -> NoReturn:
        """An observation does not say which member holds the seat, and their average would play like none of them."""
        raise self.not_a_policy()

    def not_a_policy(self) -> InputError:
        return InputError(
            f"{self.name or 'a mixture'} gives each seat to one of several agents, so it has no probabilities of its "
            "own; this needs one policy, such as scripted-wary or a run folder"
        )


def draw_members(limits: Array, keys: Array, seats: Array) -> Array:
    """The member in each seat of the games with those keys. `limits` are the running sums of the shares but the last.

    The stream is not the cards', nor any agent's, so a member tells nothing of its role.
    """
    with np.errstate(over="ignore"):
        bits: Any = branch(branch(keys, SEATING), seats)  # type: ignore[arg-type]
    members: Array = limits.searchsorted((bits >> np.uint64(11)) * 2.0**-53, side="right")
    return members
