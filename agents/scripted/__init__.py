"""Rule-based players. Each is a compiled function of one observation, so it has no memory and no secrets."""

from pkgutil import resolve_name
from typing import Any

import numpy as np

from hiddenroles.agents.policies.inputs import policy_inputs
from hiddenroles.agents.scripted.styles import Style
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError
from hiddenroles.envs.core.agent import Policy
from hiddenroles.envs.core.game import Game
from hiddenroles.envs.engine.jit.compiled import Kernel


class ScriptedPolicy:
    """Calls a game's kernel, `decide(observations, masks, configs, minds, out)`. `mind` is its scratch space's type."""

    def __init__(self, decide: Kernel[None], mind: np.dtype[Any], game: Game, style: Style) -> None:
        self._decide, self._mind, self._game, self._style = decide, mind, game, style

    def __reduce__(self) -> tuple[Any, ...]:
        return scripted_policy, (self._game, self._style)

    def __call__(self, observation: Array, action_mask: Array) -> Array:
        seen, legal = policy_inputs(self._game, observation, action_mask)
        probabilities, minds = np.zeros(legal.shape), np.zeros(1, self._mind)
        minds["style"][0] = tuple(self._style)
        self._decide(seen, legal, self._game.configs, minds, probabilities)
        if noise := self._style.noise:
            probabilities = (1 - noise) * probabilities + noise * legal / legal.sum(axis=1, keepdims=True)
        return probabilities


def scripted_policy(game: Game, style: Style) -> Policy:
    if game.parts.scripted is None:
        raise InputError(f"{game.name} has no scripted player; name another agent, such as random")
    policy: Policy = resolve_name(game.parts.scripted)(game, style)
    return policy
