"""Checking a policy's probabilities, and drawing moves from them."""

from pathlib import Path

import numpy as np

from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.arithmetic import list_nonzero
from hiddenroles.envs.core.random_streams import FIRST_AGENT, uniform
from hiddenroles.envs.core.structs import NONE
from hiddenroles.envs.engine.jit.compiled import Kernel

_SUM_TOLERANCE = 1e-3
_ILLEGAL_TOLERANCE = 1e-6  # what a softmax over masked logits may leave behind; it is never drawn


def _draw_actions(
    probabilities: Array, legal: Array, keys: Array, seats: Array, moves: Array, out: Array, scratch: Array
) -> int:
    """Returns the first row that is not a distribution over its legal moves, or NONE.

    The draw depends on the game, the seat and the move's number alone, so two agents that are compared on
    one deal get the same random numbers.
    """
    for row in range(len(out)):
        possible = scratch[: list_nonzero(probabilities[row], scratch)]
        allowed = forbidden = lowest = 0.0
        for action in possible:
            chance = probabilities[row, action]
            lowest = chance if chance < lowest else lowest
            allowed += chance if legal[row, action] else 0.0
            forbidden += 0.0 if legal[row, action] else chance
        if not (lowest >= 0 and forbidden <= _ILLEGAL_TOLERANCE and abs(allowed - 1) <= _SUM_TOLERANCE):
            return row
        left = uniform(keys[row], FIRST_AGENT + seats[row], moves[row]) * allowed
        for action in possible:
            if legal[row, action]:
                out[row] = action
                left -= probabilities[row, action]
                if left < 0:
                    break
    return NONE


_kernel = Kernel(_draw_actions, "", [Path(__file__).parent])


def draw_actions(probabilities: Array, legal: Array, keys: Array, seats: Array, moves: Array, out: Array) -> int:
    return _kernel(probabilities, legal, keys, seats, moves, out, np.empty(legal.shape[1], np.uint16))


def fault_in(probabilities: Array, legal: Array, move_names: tuple[str, ...]) -> str:
    """What is wrong with a row that `draw_actions` refused."""
    if not np.isfinite(probabilities).all():
        return "returned NaN or infinity"
    if probabilities.min() < 0:
        return "returned a negative probability"
    forbidden = np.where(legal, 0, probabilities)
    if forbidden.sum() > _ILLEGAL_TOLERANCE:
        return f"put probability {forbidden.max():.3g} on the illegal move {move_names[forbidden.argmax()]!r}"
    return f"returned probabilities that sum to {probabilities.sum():.6g}, not 1"
