"""Turning a script's preferences into probabilities."""

import math

from hiddenroles.common.arrays import Array
from hiddenroles.envs.engine.jit.compiled import rule


@rule
def rescale(weights: Array, first: int, stop: int, share: float) -> None:
    """Make a run of weights add up to `share`, unless they are all zero."""
    total = 0.0
    for action in range(first, stop):
        total += weights[action]
    if total > 0:
        for action in range(first, stop):
            weights[action] *= share / total


@rule
def softmax(scores: Array, legal: Array, first: int, stop: int, temperature: float) -> None:
    """Replace a run of scores with weights that favour the best legal ones, and add up to 1."""
    best = -math.inf
    for action in range(first, stop):
        if legal[action] and scores[action] > best:
            best = scores[action]
    for action in range(first, stop):
        scores[action] = math.exp((scores[action] - best) / temperature) if legal[action] else 0.0
    rescale(scores, first, stop, 1.0)


@rule
def add_noise(weights: Array, legal: Array, share: float) -> None:
    """Move `share` of the probability to the legal moves alike."""
    each = share / legal.sum()
    for action in range(len(legal)):
        weights[action] = (1 - share) * weights[action] + each * legal[action]


@rule
def normalise(weights: Array, legal: Array, weighed: Array) -> None:
    """Keep the legal weights, as probabilities. With none left, pass (action 0) or else play at random.

    `weighed` has, in order, at least the actions whose weights are not zero.
    """
    total = 0.0
    for action in weighed:
        weights[action] = weights[action] if (legal[action] != 0) & (weights[action] > 0) else 0.0
        total += weights[action]
    if total > 0:
        for action in weighed:
            weights[action] *= 1.0 / total
    elif legal[0]:
        weights[0] = 1.0
    else:
        add_noise(weights, legal, 1.0)
