"""`TablePPO` as someone who knows Stable-Baselines3 would use it."""

import base64
import json
import zipfile

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from stable_baselines3.common.callbacks import BaseCallback, CheckpointCallback, StopTrainingOnMaxEpisodes
from stable_baselines3.common.logger import configure

from hiddenroles.agents import load
from hiddenroles.agents.policies.network import ACTIVATIONS
from hiddenroles.common.threads import limited_threads
from hiddenroles.envs import mastermind_v0, one_night_v0
from hiddenroles.envs.catalog import make_game
from hiddenroles.training.algorithm.collector import Collector
from hiddenroles.training.isolation import isolated
from hiddenroles.training.recipes import LEARNER, OPPONENT, UpdateConfig, league
from hiddenroles.training.sb3 import TablePPO
from hiddenroles.training.settings import check_settings
from hiddenroles.wrappers.sb3 import BatchVecEnv
from mock_model import KEY

OPTIONS = {"players": 3, "talk_rounds": 1}


@pytest.fixture(autouse=True)
def _isolated():
    with isolated():
        yield


def small(**settings):
    return TablePPO(
        "MlpPolicy", "one-night", **OPTIONS, **{"n_steps": 256, "policy_kwargs": {"net_arch": [8]}} | settings
    )


def weights(model):
    return torch.nn.utils.parameters_to_vector(model.policy.parameters()).detach()


class Watching(BaseCallback):
    def __init__(self):
        super().__init__()
        self.rewards, self.episodes, self.buffers = [], [], []

    def _on_step(self):
        self.rewards.append(self.locals["rewards"][0])
        assert self.locals["dones"][0] == ("episode" in self.locals["infos"][0])
        self.episodes += [info["episode"] for info in self.locals["infos"] if info]
        return True

    def _on_rollout_end(self):
        self.buffers.append(self.model.rollout_buffer.rewards.copy())
        self.logger.record("mine", 7)


def test_callbacks_and_the_logger_work_as_in_sb3(folder):
    model, watching = small(), Watching()
    model.set_logger(configure("log", ["csv"]))
    judge = MaskableEvalCallback(BatchVecEnv("one-night", 4, **OPTIONS), eval_freq=400, verbose=0, warn=False)
    model.learn(600, [watching, CheckpointCallback(500, "saved"), judge])
    model.logger.close()
    assert isinstance(model, MaskablePPO)
    assert watching.n_calls == model.num_timesteps == sum(episode["l"] for episode in watching.episodes) >= 600
    assert watching.rewards == np.concatenate(watching.buffers).tolist()
    assert [path.name for path in (folder / "saved").iterdir()] == ["rl_model_500_steps.zip"]
    assert -1 <= judge.last_mean_reward <= 1
    columns = set((folder / "log" / "progress.csv").read_text().splitlines()[0].split(","))
    assert columns >= {"mine", "rollout/ep_rew_mean", "time/fps", "train/approx_kl", "train/entropy"}
    assert small().learn(10_000, StopTrainingOnMaxEpisodes(5)).num_timesteps < 30


def test_sb3s_own_save_and_load_go_on_with_the_same_weights(folder):
    model = small(recipe="league").learn(600)
    model.save("model")
    loaded = TablePPO.load("model", device="cpu")
    before = weights(model)
    for each in (model, loaded):
        each.learn(300, reset_num_timesteps=False)
    assert torch.allclose(weights(model), weights(loaded), atol=1e-6)
    assert not torch.allclose(weights(model), before, atol=1e-6)


def test_sb3s_save_leaves_out_a_language_models_key(folder, model):
    small(against="llm:mock").save("model")
    with zipfile.ZipFile("model.zip") as saved:
        pickled = base64.b64decode(json.loads(saved.read("data"))["_collector"][":serialized:"])
    assert b"llm:mock" in pickled
    assert KEY.encode() not in pickled


@pytest.mark.parametrize(
    "policy_kwargs",
    [{"net_arch": [6, 5], "activation_fn": name} for name in ACTIVATIONS]
    + [{"net_arch": []}, {"net_arch": {"pi": [7], "vf": [4, 4]}, "optimizer_class": torch.optim.RMSprop}],
    ids=str,
)
def test_the_saved_bot_is_the_network_that_policy_kwargs_asked_for(folder, policy_kwargs):
    model = small(policy_kwargs=policy_kwargs, learning_rate=0.05, recipe="self-play", batch_size=4).learn(1)
    model.save_weights("bot")
    bot, buffer = load("bot", one_night_v0.env(**OPTIONS)), model.rollout_buffer
    widths = policy_kwargs["net_arch"]
    assert [len(bias) for _, bias in bot.layers[:-1]] == (widths["pi"] if isinstance(widths, dict) else widths)
    assert type(model.policy.optimizer) is policy_kwargs.get("optimizer_class", torch.optim.Adam)
    with torch.no_grad():
        stock = model.policy.get_distribution(torch.tensor(buffer.observations), buffer.action_masks)
    for agent in (bot, model.agent()):
        assert np.allclose(agent(buffer.observations, buffer.action_masks), stock.distribution.probs, atol=1e-4)


def test_the_quick_way_into_the_critic_gives_the_gradients_of_sb3s_own():
    model = TablePPO("MlpPolicy", "mastermind", n_steps=16, against="random", recipe="self-play").learn(1)
    policy, states = model.policy, model.rollout_buffer.rollout.state
    assert states.max() > 1  # counts, as well as flags
    gradients = []
    for values in (policy.critic_values(states), policy.predict_values(torch.tensor(states))):
        policy.zero_grad()
        values.square().mean().backward()
        gradients.append(torch.cat([part.grad.ravel() for part in policy.parameters() if part.grad is not None]))
    assert gradients[0].abs().max() > 1e-3
    assert torch.allclose(*gradients, atol=1e-4)


def test_the_weights_do_not_depend_on_the_threads():
    def trained(threads):
        with limited_threads(threads):
            torch.set_num_threads(threads)
            model = small(n_steps=4096, recipe=lambda now: league(now._replace(progress=0.5)), seed=3)
            return weights(model.learn(4096))

    assert torch.equal(trained(1), trained(3))


def test_a_schedule_is_given_the_share_that_remains():
    asked = []
    model = small(learning_rate=lambda remaining: asked.append(remaining) or 0.0)
    before, asked[:] = weights(model), []
    model.learn(1000)
    assert asked == sorted(asked, reverse=True)
    assert (asked[0], asked[-1] < 0.4) == (1, True)
    assert torch.equal(weights(model), before)


def test_each_table_draws_one_opponent_by_the_shares():
    asked = {"often": 0, "seldom": 0}

    def counting(name):
        def policy(observation, mask):
            asked[name] += len(mask)
            return mask / mask.sum(axis=1, keepdims=True)

        return policy

    def one_seat(now):
        return UpdateConfig(np.where(now.one_seat(), LEARNER, 1), (OPPONENT,), 1e-3)

    small(recipe=one_seat, against={counting("often"): 3, counting("seldom"): 1}, n_steps=2048).learn(2048)
    assert asked["often"] / sum(asked.values()) == pytest.approx(0.75, abs=0.06)


def test_each_seat_draws_its_own_opponent():
    collector = Collector(make_game("one-night", {}), check_settings("one-night", {"against": ["crowd", "random"]}), 16)
    config = UpdateConfig(np.tile([LEARNER, 1, 1, 1, 1], (400, 1)), (OPPONENT,), 1e-3)
    seats = collector._with_opponents(config, np.random.default_rng(0)).seats
    assert (seats[:, 0] == LEARNER).all()
    assert (seats[:, 1] == seats[:, 2]).mean() == pytest.approx(0.5, abs=0.1)


def test_shaped_rewards_are_what_the_learner_gets():
    expected = []

    def pay_for_lies(result):
        lies = sum(said.label == "lie" and said.agent == "player_1" for said in result.statements)
        shaped = {"player_1": np.float32(10 * lies + (result.roles["player_1"] == "werewolf"))}
        expected.extend((result.rewards | shaped).values())
        return shaped

    model = small(recipe="self-play", shape_rewards=pay_for_lies, n_steps=2048).learn(1)
    assert [episode["r"] for episode in model.ep_info_buffer] == expected
    assert max(expected) >= 10


def test_a_warm_start_is_the_bot_itself_and_clones_nothing():
    model = TablePPO("MlpPolicy", "mastermind", start_from="trained", n_steps=16, against="random").learn(1)
    buffer, bot = model.rollout_buffer, load("trained", mastermind_v0.env())
    seen = buffer.observations, buffer.action_masks
    assert np.allclose(model.agent()(*seen), bot(*seen), atol=1e-4)  # the critic learns first
    model.learn(1, reset_num_timesteps=False)
    assert model.rollout_buffer.config.reinforcement == 1
    assert not np.allclose(model.agent()(*seen), bot(*seen), atol=1e-4)


def with_seats(seats, **more):
    return lambda now: UpdateConfig(
        np.full((now.tables, now.players), seats), ("random",), **{"learning_rate": 0.1} | more
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"learning_rat": 1}, "did you mean 'learning_rate'"),
        ({"entropy": 0.1, "ent_coef": 0.1}, "give only one"),
        ({"against": {"random": 0}}, "share of 'random' must be"),
        ({"against": []}, "1 to 64 agents"),
        ({"policy_kwargs": {"net_arch": [10**6]}}, "width in net_arch"),
        ({"policy_kwargs": {"activation_fn": torch.nn.Mish}}, "unknown activation_fn"),
        ({"policy_kwargs": {"features_extractor_class": torch.nn.ReLU}}, "cannot use ReLU"),
        ({"policy_kwargs": {"optimizer_kwargs": {"bets": 1}}}, "cannot make the optimizer"),
        ({"start_from": "scripted"}, "must be a network"),
        ({"start_from": "trained"}, "no trained bot"),
        ({"recipe": lambda now: None}, "must return an UpdateConfig"),
        ({"recipe": with_seats(2)}, "from 0 to 1"),
        ({"recipe": with_seats(1)}, "give the learner a seat"),
        ({"recipe": with_seats(0, entropy=np.nan)}, "recipe's entropy must be"),
        ({"shape_rewards": lambda result: 1}, "must return a dict"),
        ({"shape_rewards": lambda result: {"player_3": 1}}, "unknown seat"),
        ({"shape_rewards": lambda result: {"player_0": np.inf}}, "must be a number"),
        (
            {"policy_kwargs": {"optimizer_class": torch.optim.SGD, "optimizer_kwargs": {"weight_decay": 1e12}}},
            "training diverged",
        ),
    ],
)
def test_a_mistake_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        small(**settings).learn(1)
