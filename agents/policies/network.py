"""A multi-layer perceptron that runs on NumPy."""

from collections.abc import Callable, Sequence

import numpy as np

from hiddenroles.agents.policies.inputs import policy_inputs
from hiddenroles.common.arrays import Array
from hiddenroles.common.threads import one_blas_thread
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.threads import share_tasks


def _gelu(values: Array) -> Array:
    from scipy.special import ndtr  # slow to import

    return np.asarray(values * ndtr(values))


# By the lower-case name of torch's class.
ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "relu": lambda values: np.maximum(values, 0),
    "tanh": np.tanh,
    "elu": lambda values: np.where(values > 0, values, np.expm1(np.minimum(values, 0))),
    "gelu": _gelu,
    "leakyrelu": lambda values: np.maximum(values, 0.01 * values),
    "silu": lambda values: values * (1 + np.tanh(values / 2)) / 2,
}
_ROWS_AT_ONCE = 128  # the least in a block, unless there is only one


class NeuralPolicy:
    """Dense layers over the features numbered `inputs`, then a softmax over the legal moves."""

    def __init__(self, game: Game, inputs: Array, layers: Sequence[tuple[Array, Array]], activation: str) -> None:
        self.game = game
        self.inputs = inputs
        self.activation = activation
        self.layers = list(layers)  # (weight [outputs, inputs], bias [outputs])
        self.other_options = ""  # how the options that it was trained with differ from the game's, if they do

    def _extract(self, seen: Array) -> Array:
        """What `inputs` are picked from. This alone is sure to run on the calling thread."""
        return seen

    def _first_layer(self, seen: Array) -> Array:
        weight, bias = self.layers[0]
        values: Array = seen.take(self.inputs, axis=1).astype(np.float32) @ weight.T + bias
        return values

    def __call__(self, observation: Array, action_mask: Array) -> Array:
        seen, legal = policy_inputs(self.game, observation, action_mask)
        seen, probabilities = self._extract(seen), np.empty(legal.shape)
        blocks = max(1, len(seen) // (2 * _ROWS_AT_ONCE) * 2)  # the same for any number of threads

        def answer(block: int) -> None:
            rows = slice(len(seen) * block // blocks, len(seen) * (block + 1) // blocks)
            self._forward(seen[rows], legal[rows], probabilities[rows])

        with one_blas_thread():
            answer(0) if blocks == 1 else share_tasks(answer, blocks)
        return probabilities

    def _forward(self, seen: Array, legal: Array, out: Array) -> None:
        values = self._first_layer(seen)
        for weight, bias in self.layers[1:]:
            values = ACTIVATIONS[self.activation](values) @ weight.T + bias
        out[:] = np.where(legal != 0, values, -np.inf)
        out -= out.max(axis=1, keepdims=True)
        np.exp(out, out=out)
        out /= out.sum(axis=1, keepdims=True)
