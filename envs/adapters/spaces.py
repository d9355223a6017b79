"""Gymnasium spaces for a game. Each call makes a new one, since a space carries its own generator."""

import numpy as np
from gymnasium import spaces

from hiddenroles.envs.core.game import Game


def feature_space(game: Game) -> spaces.Box:
    return spaces.Box(np.zeros_like(game.layout.high), game.layout.high, dtype=np.int8)


def action_space(game: Game) -> spaces.Discrete[np.int64]:
    return spaces.Discrete(len(game.action_names))


def observation_space(game: Game, with_observation_mask: bool) -> spaces.Dict:
    parts: dict[str, spaces.Space[np.ndarray]] = {"observation": feature_space(game)}
    if with_observation_mask:
        parts["observation_mask"] = spaces.Box(0, 1, (len(game.layout.names),), np.int8)
    parts["action_mask"] = spaces.Box(0, 1, (len(game.action_names),), np.int8)
    return spaces.Dict(list(parts.items()))  # a dict would be sorted
