"""A network's first layer on a CPU. Few features are non-zero, so adding up their weights beats a matrix product."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.jit.compiled import Kernel, inlined

_AT_ONCE = 4  # features that are added in one pass over the units


@inlined
def _list_non_zero(features: Array, inputs: Array, found: Array, amounts: Array) -> int:
    """Returns how many there are. Zeros follow them, up to a multiple of `_AT_ONCE`."""
    count = 0
    for place in range(len(inputs)):
        found[count] = place
        count += features[inputs[place]] != 0  # no branch, which would often be mispredicted
    for index in range(count):
        amounts[index] = features[inputs[found[index]]]
    for index in range(count, count + _AT_ONCE):
        found[index], amounts[index] = 0, 0
    return count


def _add_weights(features: Array, inputs: Array, weights: Array, out: Array, found: Array, amounts: Array) -> None:
    for row in range(len(features)):
        total = out[row]
        for at in range(0, _list_non_zero(features[row], inputs, found, amounts), _AT_ONCE):
            a, b, c, d = weights[found[at]], weights[found[at + 1]], weights[found[at + 2]], weights[found[at + 3]]
            p, q, r, s = amounts[at], amounts[at + 1], amounts[at + 2], amounts[at + 3]
            for unit in range(len(total)):
                total[unit] += (p * a[unit] + q * b[unit]) + (r * c[unit] + s * d[unit])


def _add_gradients(features: Array, inputs: Array, gradients: Array, out: Array, found: Array, amounts: Array) -> None:
    for row in range(len(features)):
        gradient = gradients[row]
        for at in range(_list_non_zero(features[row], inputs, found, amounts)):
            total, amount = out[found[at]], amounts[at]
            for unit in range(len(total)):
                total[unit] += amount * gradient[unit]


_forward, _backward = (Kernel(function, "", [Path(__file__).parent]) for function in (_add_weights, _add_gradients))


def _run(kernel: Kernel[None], features: Array, inputs: Array, given: Array, out: Array) -> Array:
    room = len(inputs) + _AT_ONCE
    kernel(features, inputs, given, out, np.empty(room, np.int64), np.empty(room, np.float32))
    return out


def _layer(features: Array, inputs: Array, weights: Array, bias: Array) -> Array:
    """`features[:, inputs] @ weights + bias`, for int8 features and float32 weights [input, unit]."""
    return _run(_forward, features, inputs, weights, np.tile(bias, (len(features), 1)))


class SparseLinear(torch.autograd.Function):
    """`apply(features, inputs, weights, bias)`, of which the last two are tensors."""

    @staticmethod
    def forward(context: Any, features: Array, inputs: Array, weights: torch.Tensor, bias: torch.Tensor) -> Any:
        context.read = features, inputs
        return torch.from_numpy(_layer(features, inputs, weights.detach().contiguous().numpy(), bias.detach().numpy()))

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> Any:
        (features, inputs), gradient = context.read, gradients[0].contiguous()
        totals = np.zeros((len(inputs), gradient.shape[1]), np.float32)
        _run(_backward, features, inputs, gradient.numpy(), totals)
        return None, None, torch.from_numpy(totals), gradient.sum(0)


class SparsePolicy(NeuralPolicy):
    """The same policy, for the learner's games. A saved bot does without it, and so needs nothing compiled."""

    def __init__(self, game: Game, inputs: Array, layers: Sequence[tuple[Array, Array]], activation: str) -> None:
        (weight, bias), *rest = layers
        super().__init__(game, inputs, [(np.asfortranarray(weight), bias), *rest], activation)

    def _first_layer(self, seen: Array) -> Array:
        weight, bias = self.layers[0]
        return _layer(seen, self.inputs, weight.T, bias)
