"""Rule-based players. Each is a compiled function of one observation, so it has no memory and no secrets."""

import importlib

import numpy as np

from hiddenroles.agents.inputs import policy_inputs
from hiddenroles.envs.catalog import GAMES
from hiddenroles.envs.game import Game
from hiddenroles.envs.records import Array


class ScriptedPolicy:
    def __init__(self, game: Game) -> None:
        self._game = game

    def __call__(self, observation: Array, action_mask: Array) -> Array:
        seen, legal = policy_inputs(self._game, observation, action_mask)
        script = importlib.import_module(f"{__name__}.{GAMES[self._game.name]}.policy")
        probabilities = np.zeros(legal.shape)
        script.decide(seen, legal, self._game.configs, np.zeros(1, script.MIND), probabilities)
        return probabilities
