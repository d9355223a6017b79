"""What a deceiver's words give away: how much likelier each kind of statement is from it than from a sincere seat."""

import functools
import re

import numpy as np

from hiddenroles.agents.speech import is_statement
from hiddenroles.common.arrays import Array

_TURNS = 4  # a seat's first few turns of talk are compared one by one, and all the later ones together
_RAREST = 1e-6
_SEAT = re.compile(r"\+\d")


@functools.cache
def _kinds(action_names: tuple[str, ...]) -> tuple[Array, Array]:
    """Whether each action is a statement, and [action, kind] its kind: its name, whichever seat it is about."""
    spoken = np.array([is_statement(name) for name in action_names])
    kinds = np.array([_SEAT.sub("+", name) if is_statement(name) else "" for name in action_names])
    return spoken, (kinds[:, None] == np.unique(kinds)).astype(np.float32)


def tell_costs(action_names: tuple[str, ...], probabilities: Array, legal: Array, sincere: Array, last: Array) -> Array:
    """[decision, action] the log of that ratio at a deceiver's turn to talk, and 0 at any other decision.

    Its expected value under the policy has the gradient of the KL divergence of the deceivers' talk from the others'.
    """
    spoken, kinds = _kinds(action_names)
    talks = legal[:, spoken].any(axis=1)
    before = np.cumsum(talks) - talks
    turns = np.minimum(before - np.maximum.accumulate(np.where(np.roll(last, 1), before, 0)), _TURNS)
    costs = np.zeros(legal.shape, np.float32)
    for turn in range(_TURNS + 1):
        deceivers, others = (talks & (turns == turn) & side for side in (~sincere, sincere))
        if deceivers.any() and others.any():
            theirs, usual = (probabilities[rows].mean(axis=0) @ kinds + _RAREST for rows in (deceivers, others))
            costs[deceivers] = kinds @ np.log(theirs / usual)
    return costs
