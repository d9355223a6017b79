"""The actor as compiled code, for its own games. It has a folder to itself because an edit there recompiles it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from hiddenroles.agents.policies.inputs import policy_inputs
from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.jit.compiled import Kernel, inlined
from hiddenroles.envs.engine.threads import next_rows, share_rows

_AT_ONCE = 4  # inputs that are added in one pass over the outputs
_CACHE_LINE = 64  # bytes


@inlined
def _positive(values: Array, count: int, found: Array, amounts: Array) -> int:
    """ReLU, as a list. There is no branch, since it would often be mispredicted."""
    listed = np.uint64(0)
    for place in range(count):
        found[listed], amounts[listed] = place, values[place]
        listed += np.uint64(values[place] > 0)
    return int(np.int64(listed))


@inlined
def _non_zero(features: Array, inputs: Array, found: Array, amounts: Array) -> int:
    listed = np.uint64(0)
    for place in range(len(inputs)):
        found[listed] = place
        listed += np.uint64(features[inputs[place]] != 0)
    for index in range(np.int64(listed)):
        amounts[index] = features[inputs[found[index]]]
    return int(np.int64(listed))


@inlined
def _layer(weights: Array, bias: Array, count: int, found: Array, amounts: Array, out: Array) -> None:
    for index in range(count, count + _AT_ONCE):
        found[index], amounts[index] = 0, 0
    for unit in range(len(bias)):
        out[unit] = bias[unit]
    for at in range(0, count, _AT_ONCE):
        a, b, c, d = weights[found[at]], weights[found[at + 1]], weights[found[at + 2]], weights[found[at + 3]]
        p, q, r, s = amounts[at], amounts[at + 1], amounts[at + 2], amounts[at + 3]
        for unit in range(len(bias)):
            out[unit] += (p * a[unit] + q * b[unit]) + (r * c[unit] + s * d[unit])


@inlined
def _softmax(logits: Array, legal: Array, found: Array, out: Array) -> None:
    listed = np.uint64(0)
    for action in range(len(legal)):
        found[listed] = action
        listed += np.uint64(legal[action] != 0)
    actions, highest, total = found[: np.int64(listed)], logits[found[0]], 0.0
    for action in actions:
        highest = logits[action] if logits[action] > highest else highest
    for action in actions:
        out[action] = np.exp(logits[action] - highest)
        total += out[action]
    for action in actions:
        out[action] /= total


def _act(
    seen: Array,
    legal: Array,
    inputs: Array,
    weights: tuple[Array, ...],
    biases: tuple[Array, ...],
    out: Array,
    found: Array,
    scratch: Array,
    slices: Array,
    thread: int,
) -> None:
    values, amounts = scratch[0], scratch[1]
    low, high = next_rows(slices, thread)
    while low < high:
        for row in range(low, high):
            count = _non_zero(seen[row], inputs, found, amounts)
            for layer in range(len(weights)):
                if layer:
                    count = _positive(values, len(biases[layer - 1]), found, amounts)
                _layer(weights[layer], biases[layer], count, found, amounts, values)
            _softmax(values, legal[row], found, out[row])
        low, high = next_rows(slices, thread)


_kernel = Kernel(_act, "", [Path(__file__).parent])


def _aligned(array: Array) -> Array:
    """A copy in row order, whose rows are read without straddling cache lines."""
    room = np.empty(array.nbytes + _CACHE_LINE, np.uint8)
    copy = room[-room.ctypes.data % _CACHE_LINE :][: array.nbytes].view(np.float32).reshape(array.shape)
    copy[:] = array
    return copy


class SparsePolicy(NeuralPolicy):
    """A ReLU network that adds up only the weights of inputs that are not zero, which are few.

    For the small batches of a rollout that is several times quicker than NumPy's matrix products.
    """

    def __init__(self, game: Game, inputs: Array, layers: Sequence[tuple[Array, Array]]) -> None:
        super().__init__(
            game, inputs.astype(np.uint32), [(_aligned(weight.T).T, _aligned(bias)) for weight, bias in layers], "relu"
        )
        self._room = max(max(weight.shape) for weight, _ in layers) + _AT_ONCE

    def __reduce__(self) -> tuple[Any, ...]:
        return SparsePolicy, (self.game, self.inputs, self.layers)  # a pickle keeps neither alignment nor writability

    def __call__(self, observation: Array, action_mask: Array) -> Array:
        seen, legal = policy_inputs(self.game, observation, action_mask)
        weights, biases = tuple(weight.T for weight, _ in self.layers), tuple(bias for _, bias in self.layers)
        out, room = np.zeros(legal.shape), self._room

        def work(slices: Array, thread: int) -> None:
            found, scratch = np.empty(room, np.uint32), np.empty((2, room), np.float32)
            _kernel(seen, legal, self.inputs, weights, biases, out, found, scratch, slices, thread)

        share_rows(work, len(seen))
        return out
