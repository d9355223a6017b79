"""MaskablePPO's networks: the settings that suit these games, and the way out to NumPy."""

from typing import Any

import numpy as np
import torch
from gymnasium import Wrapper
from gymnasium.spaces import Box
from sb3_contrib import MaskablePPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor, FlattenExtractor
from stable_baselines3.common.utils import LinearSchedule
from stable_baselines3.common.vec_env import VecEnv

from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.common.arrays import Array
from hiddenroles.common.errors import InputError
from hiddenroles.envs.catalog import game_of
from hiddenroles.envs.core.game import Game

_ACTIVATIONS = {torch.nn.ReLU: "relu", torch.nn.Tanh: "tanh"}


class VisibleFeatures(BaseFeaturesExtractor):
    """Drops the positions that no observation can show, and scales counts to about 1."""

    inputs: torch.Tensor
    scale: torch.Tensor

    def __init__(self, observation_space: Box, inputs: list[int], typical: list[int]) -> None:
        super().__init__(observation_space, len(inputs))
        self.register_buffer("inputs", torch.tensor(inputs))
        self.register_buffer("scale", 1 / torch.tensor(typical, dtype=torch.float32))

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return observations.index_select(1, self.inputs) * self.scale


def game_behind(env: Any) -> Game:
    return game_of(env.get_attr("_game", 0)[0] if isinstance(env, VecEnv) and env.has_attr("_game") else env)


def ppo_preset(env: Any) -> dict[str, Any]:
    """Give PPO settings that suit these games, for `MaskablePPO("MlpPolicy", env, **ppo_preset(env))`.

    Args:
        env: The environment to train in. The rollout length is made for a `BatchVecEnv` of 512 games.

    Returns:
        A new dict of keyword arguments: no discount, an entropy bonus of 0.02, one epoch, a learning rate that falls
        from 3e-3 to 0, and a 64 x 64 ReLU network that reads only the features that a seat can see.
    """
    layout = game_behind(env).layout
    space = getattr(env, "observation_space", None)
    if isinstance(env, VecEnv | Wrapper) and space is not None and space.shape != layout.high.shape:
        raise InputError(
            f"the preset's network reads the game's {len(layout.high)} features, but a wrapper has made the shape "
            f"{space.shape}; take the preset of the unwrapped env, and replace its policy_kwargs"
        )
    inputs = np.flatnonzero(layout.visible)
    return {
        "learning_rate": LinearSchedule(3e-3, 0.0, 1.0),
        "n_steps": 16,
        "batch_size": 512,
        "n_epochs": 1,
        "gamma": 1.0,  # any discount would pay a loser to stall
        "gae_lambda": 0.9,
        "ent_coef": 0.02,  # a bluffer must stay random
        "policy_kwargs": {
            "net_arch": [64, 64],
            "activation_fn": torch.nn.ReLU,
            "features_extractor_class": VisibleFeatures,
            "features_extractor_kwargs": {"inputs": inputs.tolist(), "typical": layout.typical[inputs].tolist()},
        },
    }


def _numpy(tensor: torch.Tensor) -> Array:
    return tensor.detach().cpu().numpy().copy()


def _bias(layer: torch.nn.Linear) -> torch.Tensor:
    return torch.zeros(layer.out_features) if layer.bias is None else layer.bias


def to_numpy(model: MaskablePPO, game: Game) -> NeuralPolicy:
    """A copy of the model's actor."""
    actor, extractor = model.policy, model.policy.pi_features_extractor
    if type(extractor) not in (FlattenExtractor, VisibleFeatures):
        raise InputError(f"a weights file cannot hold the features extractor {type(extractor).__name__}")
    hidden = getattr(actor.mlp_extractor, "policy_net", actor.mlp_extractor)
    modules = [*(hidden if isinstance(hidden, torch.nn.Sequential) else [hidden]), actor.action_net]
    dense = [layer for layer in modules if isinstance(layer, torch.nn.Linear)]
    others = {type(layer) for layer in modules if layer not in dense}
    if len(others) > 1 or not others <= _ACTIVATIONS.keys():
        names = " and ".join(sorted(kind.__name__ for kind in others))
        raise InputError(f"a weights file holds dense layers with ReLU or Tanh between them, not {names}")
    activation = _ACTIVATIONS[others.pop()] if others else "tanh"
    if model.observation_space.shape != game.layout.high.shape or dense[-1].out_features != len(game.action_names):
        raise InputError("the model's spaces are not this environment's")
    layers = [(_numpy(layer.weight), _numpy(_bias(layer))) for layer in dense]
    if not isinstance(extractor, VisibleFeatures):
        return NeuralPolicy(game, np.arange(len(game.layout.names)), layers, activation)
    layers[0] = (layers[0][0] * _numpy(extractor.scale), layers[0][1])
    return NeuralPolicy(game, _numpy(extractor.inputs), layers, activation)
