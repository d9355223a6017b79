"""The `random` agent."""

from hiddenroles.agents.policies.inputs import policy_inputs
from hiddenroles.common.arrays import Array
from hiddenroles.envs.core.game import Game


class UniformPolicy:
    def __init__(self, game: Game) -> None:
        self._game = game

    def __call__(self, observation: Array, action_mask: Array) -> Array:
        _, legal = policy_inputs(self._game, observation, action_mask)
        probabilities: Array = legal / legal.sum(axis=1, keepdims=True)
        return probabilities
