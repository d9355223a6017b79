"""Checks on what our own policies are called with."""

import numpy as np
from numpy.typing import ArrayLike

from hiddenroles.common.arrays import Array, as_array, plain_array
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.game import Game


def _as_int8(name: str, given: Array) -> Array:
    if given.dtype == np.int8:
        return plain_array(given, np.int8)
    if given.dtype.kind in "biuf":
        with np.errstate(invalid="ignore"):
            narrow = given.astype(np.int8, "C")
        if np.array_equal(narrow, given):
            return narrow
    raise InputError(f"{name} must hold whole numbers from -128 to 127, as the env gives them; this one does not")


def policy_inputs(game: Game, observation: ArrayLike, action_mask: ArrayLike) -> tuple[Array, Array]:
    """Both as contiguous int8 arrays, so that compiled code needs one signature and stays in bounds."""
    seen, legal = as_array(observation), as_array(action_mask)
    features, actions = len(game.layout.names), len(game.action_names)
    if seen.ndim != 2 or seen.shape[1] != features or legal.shape != (len(seen), actions):
        raise InputError(
            f"this policy takes arrays of shape [n, {features}] and [n, {actions}], "
            f"not {list(seen.shape)} and {list(legal.shape)}"
        )
    seen, legal = _as_int8("an observation", seen), _as_int8("an action mask", legal)
    highest = np.maximum.reduce(legal.view(np.uint8), axis=1)
    if np.count_nonzero(highest != 1):
        if highest.max() > 1:
            raise InputError("an action mask must hold only 0 and 1")
        raise InputError("an action mask is all zero: ask a policy only about the seat to move")
    return seen, legal
