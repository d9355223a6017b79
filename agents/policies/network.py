"""A multi-layer perceptron that runs on NumPy."""

from collections.abc import Callable, Sequence

import numpy as np

from hiddenroles.agents.policies.inputs import policy_inputs
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game

ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "relu": lambda values: np.maximum(values, 0),
    "tanh": np.tanh,
}


class NeuralPolicy:
    """Dense layers over the features numbered `inputs`, then a softmax over the legal moves."""

    def __init__(self, game: Game, inputs: Array, layers: Sequence[tuple[Array, Array]], activation: str) -> None:
        self.game = game
        self.inputs = inputs
        self.activation = activation
        self.layers = list(layers)  # (weight [outputs, inputs], bias [outputs])

    def __call__(self, observation: Array, action_mask: Array) -> Array:
        seen, legal = policy_inputs(self.game, observation, action_mask)
        values = seen.take(self.inputs, axis=1).astype(np.float32)
        for weight, bias in self.layers[:-1]:
            values = ACTIVATIONS[self.activation](values @ weight.T + bias)
        weight, bias = self.layers[-1]
        logits = np.where(legal != 0, values @ weight.T + bias, -np.inf).astype(np.float64)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        probabilities: Array = odds / odds.sum(axis=1, keepdims=True)
        return probabilities
