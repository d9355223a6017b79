"""MaskablePPO's networks: the settings that suit these games, and the way out to NumPy."""

import os
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Box
from sb3_contrib import MaskablePPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor, FlattenExtractor
from stable_baselines3.common.utils import LinearSchedule
from stable_baselines3.common.vec_env import VecEnv, VecNormalize

from hiddenroles.agents.policies import weights
from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_path
from hiddenroles.common.errors import InputError
from hiddenroles.envs.catalog import game_of
from hiddenroles.envs.core.game import Game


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


def _game_behind(env: Any) -> Game:
    return game_of(env.get_attr("_game", 0)[0] if isinstance(env, VecEnv) else env)


def ppo_preset(env: Any) -> dict[str, Any]:
    """Give PPO settings that suit these games, for `MaskablePPO("MlpPolicy", env, **ppo_preset(env))`.

    Args:
        env: The environment to train in. The rollout length is made for a `BatchVecEnv` of 512 games.

    Returns:
        A new dict of keyword arguments: no discount, an entropy bonus of 0.02, one epoch, a learning rate that falls
        from 3e-3 to 0, and a 64 x 64 ReLU network that reads only the features that a seat can see.
    """
    layout = _game_behind(env).layout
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


def to_numpy(model: MaskablePPO, game: Game) -> NeuralPolicy:
    """A copy of the model's actor."""
    actor, extractor = model.policy, model.policy.pi_features_extractor
    activation = actor.activation_fn.__name__.lower()
    plain = type(extractor) in (FlattenExtractor, VisibleFeatures) and activation in ("relu", "tanh")
    if not plain or isinstance(model.get_vec_normalize_env(), VecNormalize):
        raise InputError("only an MlpPolicy with ReLU or Tanh layers, on unnormalised observations, can be saved")
    if model.observation_space.shape != (len(game.layout.names),) or actor.action_net.out_features != len(
        game.action_names
    ):
        raise InputError("the model's spaces are not this environment's")
    dense = [
        layer for layer in (*actor.mlp_extractor.policy_net, actor.action_net) if isinstance(layer, torch.nn.Linear)
    ]
    layers = [(_numpy(layer.weight), _numpy(layer.bias)) for layer in dense]
    if not isinstance(extractor, VisibleFeatures):
        return NeuralPolicy(game, np.arange(len(game.layout.names)), layers, activation)
    layers[0] = (layers[0][0] * _numpy(extractor.scale), layers[0][1])
    return NeuralPolicy(game, _numpy(extractor.inputs), layers, activation)


def save_weights(model: MaskablePPO, env: Any, path: str | os.PathLike[str]) -> None:
    """Save a model's actor as a weights file, whose path then works as an agent and needs no torch.

    Args:
        model: A `MaskablePPO` with an `MlpPolicy` of ReLU or Tanh layers, trained without `VecNormalize`.
        env: The environment that it was trained in. The file records its game and options.
        path: The file to write, such as `"bot.safetensors"`.

    Raises:
        ValueError: The model is of another kind, or its spaces are not those of `env`.
    """
    weights.save_weights(to_numpy(model, _game_behind(env)), check_path("path", path))
