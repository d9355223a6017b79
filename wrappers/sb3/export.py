"""Saving an SB3 model as a weights file, once it is shown to play as the model does."""

import os
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Box
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.vec_env import VecEnv, unwrap_vec_normalize

from hiddenroles.agents.policies import weights
from hiddenroles.agents.policies.network import NeuralPolicy
from hiddenroles.common.arrays import Array
from hiddenroles.common.checks import check_path
from hiddenroles.common.errors import InputError, quote
from hiddenroles.envs.adapters import spaces
from hiddenroles.envs.core.game import Game
from hiddenroles.wrappers.sb3.networks import game_behind, to_numpy
from hiddenroles.wrappers.sb3.trial import NORMALISED, check_wrappers, real_decisions


def _check_training_env(model: MaskablePPO, envs: list[Any], game: Game) -> None:
    """A model that was saved and loaded has lost its wrappers, but keeps traces of them."""
    known = [spaces.feature_space(game), *(getattr(env, "observation_space", None) for env in envs)]
    space, last = model.observation_space, model._last_obs
    normalisers = [unwrap_vec_normalize(env) for env in envs if isinstance(env, VecEnv)]
    if model._last_original_obs is not None and not any(normalisers):
        raise InputError(f"{NORMALISED}. If it had norm_obs=False, pass that VecNormalize as `env`")
    if not isinstance(space, Box) or not any(
        isinstance(other, Box) and np.array_equal(space.low, other.low) and np.array_equal(space.high, other.high)
        for other in known
    ):
        raise InputError("the model's spaces are not this environment's: it had other options, or a wrapper")
    if isinstance(last, np.ndarray) and last.shape[1:] == game.layout.high.shape:
        highest = np.where(game.layout.visible, game.layout.high, 0)
        if not ((last == last.round()) & (last >= 0) & (last <= highest)).all():
            raise InputError("it was trained under a wrapper that changes observations, such as VecNormalize")


def _check_network(actor: MaskableActorCriticPolicy, copy: NeuralPolicy, observations: Array, masks: Array) -> None:
    for part in (part for layer in copy.layers for part in layer):
        if not np.abs(part).max(initial=0) <= weights.MAX_MAGNITUDE:
            raise InputError(f"its network holds NaN, or a number beyond {weights.MAX_MAGNITUDE:,.0f}")
    training = actor.training
    actor.set_training_mode(False)
    try:
        with torch.no_grad():
            seen = actor.obs_to_tensor(observations)[0]
            predicted = actor.get_distribution(seen, masks).distribution.probs  # type: ignore[union-attr]
            best, _, log_chance = actor(seen, deterministic=True, action_masks=masks)  # which training calls instead
    finally:
        actor.set_training_mode(training)
    ours = copy(observations, masks)
    of_best = ours[np.arange(len(ours)), best.cpu().numpy()]
    for got, expected in ((ours, predicted.cpu().numpy()), (of_best, log_chance.exp().cpu().numpy())):
        if not np.allclose(got, expected, rtol=1e-3, atol=1e-5):
            raise InputError(
                "its policy is more than its dense layers: on real observations, "
                f"their probabilities differ from the model's by up to {np.abs(got - expected).max():.2g}"
            )


def _checked_copy(model: MaskablePPO, env: Any) -> NeuralPolicy:
    if not isinstance(getattr(model, "policy", None), MaskableActorCriticPolicy):
        raise InputError(f"it must be a MaskablePPO, which plays only legal moves, not {quote(model)}")
    game, envs = game_behind(env), [env]
    if (own := model.get_env()) is not None and own is not env:
        trained = game_behind(own)
        if (trained.id, trained.options) != (game.id, game.options):
            raise InputError("the model's spaces are not this environment's: its own env has another game or options")
        envs.append(own)
    for each in envs:
        check_wrappers(each, game)
    _check_training_env(model, envs, game)
    copy = to_numpy(model, game)
    _check_network(model.policy, copy, *real_decisions(game))
    return copy


def save_weights(model: MaskablePPO, env: Any, path: str | os.PathLike[str]) -> None:
    """Save a model's actor as a weights file, whose path then works as an agent and needs no torch.

    It first checks, on games of its own, that the file would play as the model does. Neither argument is changed.

    Args:
        model: A `MaskablePPO` with an `MlpPolicy` of ReLU or Tanh layers.
        env: The environment that it was trained in, with its wrappers. The file records the game and its options.
        path: The file to write, such as `"bot.safetensors"`.

    Raises:
        ValueError: The file would play differently, and was not written. The network is of another kind, or a wrapper
            such as `VecNormalize` changes the observations, masks or actions.
    """
    file = check_path("path", path)
    try:
        copy = _checked_copy(model, env)
    except InputError as error:
        raise InputError(f"cannot save this model's weights: {error}") from None
    weights.save_weights(copy, file)
