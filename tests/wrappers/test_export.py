import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from sb3_contrib.common.wrappers import ActionMasker
from stable_baselines3 import PPO
from stable_baselines3.common.torch_layers import FlattenExtractor
from stable_baselines3.common.vec_env import VecEnvWrapper, VecFrameStack, VecMonitor, VecNormalize

from hiddenroles.agents import load
from hiddenroles.wrappers import SingleSeatEnv
from hiddenroles.wrappers.sb3 import BatchVecEnv, ppo_preset, save_weights

FILE = "bot.safetensors"


def batch(**options):
    return BatchVecEnv("one-night", 4, against="random", **options)


def single():
    return SingleSeatEnv("one-night", against="random", on_illegal="random")


def trained(env, policy="MlpPolicy", **network):
    return MaskablePPO(policy, env, n_steps=4, batch_size=4, n_epochs=1, seed=0, policy_kwargs=network).learn(1)


class Scaled(VecEnvWrapper):
    def __init__(self, venv, observations=1, rewards=1):
        super().__init__(venv)
        self.factors, self.steps = (observations, rewards), []

    def reset(self):
        return self.venv.reset() * self.factors[0]

    def step_wait(self):
        observations, rewards, dones, infos = self.venv.step_wait()
        self.steps.append(dones)
        return observations * self.factors[0], rewards * self.factors[1], dones, infos


class Blind(SingleSeatEnv):
    def step(self, action):
        observation, *rest = super().step(action)
        return 0 * observation, *rest


class Doubled(FlattenExtractor):
    def forward(self, observations):
        return 2 * observations


class Sharper(MaskableActorCriticPolicy):
    def _get_action_dist_from_latent(self, latent_pi):
        return super()._get_action_dist_from_latent(2 * latent_pi)


class ReLU(torch.nn.ReLU):
    def forward(self, values):
        return values.abs()


def last_only(env):
    mask = env.unwrapped.action_masks()
    return np.arange(len(mask)) == np.flatnonzero(mask)[-1]


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: VecMonitor(VecNormalize(batch())), "norm_obs=False"),
        (lambda: VecFrameStack(batch(), 2), r"\(VecFrameStack\) change the observations"),
        (lambda: Scaled(batch(), observations=-1), r"\(Scaled\) change the observations"),
        (lambda: gymnasium.wrappers.NormalizeObservation(single()), "change the observations"),
        (lambda: gymnasium.wrappers.DelayObservation(single(), 1), "change the observations"),
        (lambda: Blind("one-night", against="random"), r"\(Blind\) change the observations"),
        (lambda: gymnasium.wrappers.StickyAction(single(), 0.5), "change the actions"),
        (lambda: ActionMasker(single(), last_only), "change the action masks"),
    ],
)
def test_a_wrapper_that_the_file_cannot_hold_is_refused(make, reason, folder):
    model = trained(env := make())
    for given in (env, batch()):
        with pytest.raises(ValueError, match=reason):
            save_weights(model, given, FILE)
    assert not list(folder.iterdir())


@pytest.mark.parametrize(
    ("make", "with_env", "reason"),
    [
        (lambda: VecNormalize(batch()), False, "VecNormalize"),
        (lambda: VecNormalize(batch()), True, "VecNormalize"),
        (lambda: Scaled(batch(), observations=-1), False, "a wrapper that changes observations"),
        (lambda: gymnasium.wrappers.NormalizeObservation(single()), False, "spaces are not this environment's"),
    ],
)
def test_it_is_still_refused_after_the_model_is_saved_and_loaded(make, with_env, reason, folder):
    trained(make()).save("model")
    with pytest.raises(ValueError, match=reason):
        save_weights(MaskablePPO.load("model", batch() if with_env else None), batch(), FILE)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: trained(batch(), features_extractor_class=Doubled), "features extractor Doubled"),
        (lambda: trained(batch(), activation_fn=ReLU), "ReLU or Tanh"),
        (lambda: trained(batch(), Sharper), "probabilities differ from the model's"),
        (lambda: trained(batch(scattered_vote="draw")), "another game or options"),
        (lambda: PPO("MlpPolicy", single()), "must be a MaskablePPO"),
    ],
)
def test_a_model_that_would_play_differently_is_refused(make, reason, folder):
    with pytest.raises(ValueError, match=reason):
        save_weights(make(), batch(), FILE)


@pytest.mark.parametrize(
    ("make", "network"),
    [
        (lambda: VecNormalize(Scaled(batch(), rewards=3), norm_obs=False), {"net_arch": []}),
        (lambda: gymnasium.wrappers.DtypeObservation(single(), np.float32), {"share_features_extractor": False}),
        (lambda: gymnasium.wrappers.TimeLimit(single(), 2), {"activation_fn": lambda: torch.nn.ReLU(inplace=True)}),
    ],
)
def test_harmless_wrappers_and_networks_are_saved_also_after_loading(make, network, folder):
    model = trained(env := make(), **network)
    model.save("model")
    plain = batch()
    observations, masks = plain.reset(), plain.action_masks()
    with torch.no_grad():
        expected = model.policy.get_distribution(torch.as_tensor(observations), masks).distribution.probs
    for each in (model, MaskablePPO.load("model")):
        save_weights(each, env, FILE)
        np.testing.assert_allclose(load(FILE, plain)(observations, masks), expected, rtol=1e-4, atol=1e-7)


def test_saving_disturbs_neither_the_env_nor_a_generator(folder):
    model = trained(env := Scaled(batch(), rewards=3))
    masks, generator = env.action_masks(), torch.get_rng_state()
    save_weights(model, env, FILE)
    assert len(env.steps) == 4
    assert (env.action_masks() == masks).all()
    assert torch.equal(generator, torch.get_rng_state())


def test_an_sb3_model_as_an_agent_says_how_to_convert_it(folder):
    model = trained(env := batch())
    model.save("model")
    for agent in ("model.zip", "model", folder / "model.zip", model):
        with pytest.raises(ValueError, match=r"Stable-Baselines3 model.*save_weights\(model, env"):
            load(agent, env)


def test_the_preset_refuses_observations_that_its_network_would_misread():
    with pytest.raises(ValueError, match="a wrapper has made the shape"):
        ppo_preset(VecFrameStack(batch(), 2))
