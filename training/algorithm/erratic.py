"""Talkers that say things which the learner would not, since a listener learns to judge only what it hears."""

import numpy as np

from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.agents.speech import PASS, is_statement
from hiddenroles.common.arrays import Array

_AT_RANDOM, _SILENT = 0.4, 0.1  # shares of its turns to talk


class ErraticTalker:
    """A policy that plays as `actor` does, but often makes a statement at random, or none."""

    def __init__(self, actor: NeuralPolicy) -> None:
        self._actor = actor
        self._spoken = np.array([is_statement(name) for name in actor.game.action_names])

    def __call__(self, observation: Array, action_mask: Array) -> Array:
        probabilities, statements = self._actor(observation, action_mask), action_mask * self._spoken
        counts = statements.sum(axis=1, keepdims=True)
        silent = _SILENT * (counts > 0) * action_mask[:, [PASS]]
        mixed: Array = probabilities * (1 - silent - _AT_RANDOM * (counts > 0))
        mixed += statements * (_AT_RANDOM / np.maximum(counts, 1))
        mixed[:, [PASS]] += silent
        return mixed
