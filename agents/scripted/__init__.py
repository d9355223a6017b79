"""Rule-based players. Each is a compiled function of one observation, so it has no memory and no secrets."""

import importlib.util

import numpy as np

from hiddenroles.agents.policies.inputs import policy_inputs
from hiddenroles.agents.scripted.styles import Style
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError
from hiddenroles.envs.catalog import GAMES
from hiddenroles.envs.core.game import Game


class ScriptedPolicy:
    def __init__(self, game: Game, style: Style) -> None:
        if importlib.util.find_spec(f"{__name__}.{GAMES[game.name]}") is None:
            raise InputError(f"{game.name} has no scripted player; name another agent, such as random")
        self._game = game
        self._style = style

    def __call__(self, observation: Array, action_mask: Array) -> Array:
        seen, legal = policy_inputs(self._game, observation, action_mask)
        script = importlib.import_module(f"{__name__}.{GAMES[self._game.name]}.policy")
        probabilities = np.zeros(legal.shape)
        minds = np.zeros(1, script.MIND)
        minds["style"][0] = tuple(self._style)
        script.decide(seen, legal, self._game.configs, minds, probabilities)
        if noise := self._style.noise:
            probabilities = (1 - noise) * probabilities + noise * legal / legal.sum(axis=1, keepdims=True)
        return probabilities
