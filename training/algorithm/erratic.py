"""Deceivers that say things which the learner's own would not, since a listener learns only the lies that it hears."""

import numpy as np

from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.agents.speech import is_statement
from hiddenroles.common.arrays import Array

_SHARE = 0.4  # of its turns to talk


class ErraticTalker:
    """A policy that plays as `actor` does, but often makes a statement at random."""

    def __init__(self, actor: NeuralPolicy) -> None:
        self._actor = actor
        self._spoken = np.array([is_statement(name) for name in actor.game.action_names])

    def __call__(self, observation: Array, action_mask: Array) -> Array:
        probabilities, statements = self._actor(observation, action_mask), action_mask * self._spoken
        counts = statements.sum(axis=1, keepdims=True)
        mixed: Array = probabilities * (1 - _SHARE * (counts > 0)) + statements * (_SHARE / np.maximum(counts, 1))
        return mixed
