"""A multi-layer perceptron that runs on NumPy."""

from collections.abc import Callable, Sequence

import numpy as np

from hiddenroles.agents.policies.inputs import policy_inputs
from hiddenroles.common.arrays import Array
from hiddenroles.common.threads import one_blas_thread
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.threads import share_tasks

ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "relu": lambda values: np.maximum(values, 0),
    "tanh": np.tanh,
}
_ROWS_AT_ONCE = 128  # the least in a block, unless there is only one


class NeuralPolicy:
    """Dense layers over the features numbered `inputs`, then a softmax over the legal moves."""

    def __init__(self, game: Game, inputs: Array, layers: Sequence[tuple[Array, Array]], activation: str) -> None:
        self.game = game
        self.inputs = inputs
        self.activation = activation
        self.layers = list(layers)  # (weight [outputs, inputs], bias [outputs])

    def __call__(self, observation: Array, action_mask: Array) -> Array:
        seen, legal = policy_inputs(self.game, observation, action_mask)
        probabilities = np.empty(legal.shape)
        blocks = max(1, len(seen) // (2 * _ROWS_AT_ONCE) * 2)  # the same for any number of threads

        def answer(block: int) -> None:
            rows = slice(len(seen) * block // blocks, len(seen) * (block + 1) // blocks)
            self._forward(seen[rows], legal[rows], probabilities[rows])

        with one_blas_thread():
            answer(0) if blocks == 1 else share_tasks(answer, blocks)
        return probabilities

    def _forward(self, seen: Array, legal: Array, out: Array) -> None:
        values = seen.take(self.inputs, axis=1).astype(np.float32)
        for weight, bias in self.layers[:-1]:
            values = ACTIVATIONS[self.activation](values @ weight.T + bias)
        weight, bias = self.layers[-1]
        out[:] = np.where(legal != 0, values @ weight.T + bias, -np.inf)
        out -= out.max(axis=1, keepdims=True)
        np.exp(out, out=out)
        out /= out.sum(axis=1, keepdims=True)
