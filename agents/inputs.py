"""Checks on what our own policies are called with."""

import numpy as np
from numpy.typing import ArrayLike

from hiddenroles.envs.errors import InputError
from hiddenroles.envs.game import Game
from hiddenroles.envs.records import Array


def policy_inputs(game: Game, observation: ArrayLike, action_mask: ArrayLike) -> tuple[Array, Array]:
    """Both as contiguous int8 arrays, so that compiled code needs one signature and stays in bounds."""
    seen, legal = np.require(observation, np.int8, ["C", "W"]), np.require(action_mask, np.int8, ["C", "W"])
    features, actions = len(game.layout.names), len(game.action_names)
    if seen.ndim != 2 or seen.shape[1] != features or legal.shape != (len(seen), actions):
        raise InputError(
            f"this policy takes arrays of shape [n, {features}] and [n, {actions}], "
            f"not {list(seen.shape)} and {list(legal.shape)}"
        )
    if not legal.any(axis=1).all():
        raise InputError("an action mask is all zero: ask a policy only about the seat to move")
    return seen, legal
