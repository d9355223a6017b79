import copy
import dataclasses
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from sb3_contrib import MaskablePPO
from stable_baselines3.common import env_checker
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv

from hiddenroles.envs import IllegalMoveError, Result
from hiddenroles.wrappers import SingleSeatEnv
from variants import each_game, each_known_variant


def gym_id(game):
    return f"hiddenroles.wrappers:hiddenroles/{game.replace('-', '_')}-v0"


@each_game
def test_the_official_checkers_pass(game):
    check_env(gymnasium.make(gym_id(game), on_illegal="random").unwrapped)
    env_checker.check_env(SingleSeatEnv(game, on_illegal="random"))


@each_known_variant
def test_the_learner_has_a_real_choice_and_gets_its_own_reward(game, options):
    env, generator, seats = SingleSeatEnv(game, against="random", **options), np.random.default_rng(0), set()
    for seed in range(40):
        observation, info = env.reset(seed=seed)
        seats.add(info["seat"])
        reward, over = 0, False
        while not over:
            assert reward == 0
            assert env.action_masks().sum() > 1
            assert observation[env.feature_names.index(f"place {info['seat']}")]
            observation, reward, over, _, _ = env.step(generator.choice(np.flatnonzero(env.action_masks())))
        assert reward == env.result().rewards[info["seat"]]
    assert len(seats) == len(env.result().rewards)


def test_a_fixed_seat_a_staged_deal_and_an_opponent_that_reads_views():
    class Agreeable:
        def choose(self, view, moves):
            return "vote player_1" if "vote player_1" in moves else moves[0]

    env = SingleSeatEnv("one-night", players=3, talk_rounds=0, seat="player_2", against=Agreeable)
    _, info = env.reset(options={"deal": ["seer", "werewolf", "villager", "thief", "werewolf"]})
    assert info == {"seat": "player_2"}
    with pytest.raises(IllegalMoveError, match="player_2 cannot play action 0"):
        env.step(0)
    assert env.step(env.legal_moves()["vote player_1"])[1:3] == (1.0, True)
    with pytest.raises(RuntimeError, match="call reset"):
        env.step(0)


@pytest.mark.parametrize(("options", "message"), [({"seat": 5}, "from 0 to 4"), ({"agianst": 1}, "'against'")])
def test_bad_arguments_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        SingleSeatEnv("one-night", **options)


@each_game
@pytest.mark.parametrize("start_method", [None, "fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_stock_maskable_ppo_trains(game, start_method):
    name = gym_id(game)
    gymnasium.make(name).reset()  # compiled code is in use before the fork
    makers = [lambda: gymnasium.make(name)] * 2
    env = SubprocVecEnv(makers, start_method) if start_method else DummyVecEnv(makers)
    model = MaskablePPO("MlpPolicy", env, n_steps=64, n_epochs=1, seed=0).learn(128)
    env.close()
    assert model.rollout_buffer.rewards.any()


@pytest.mark.parametrize(
    "use",
    [
        *(repr, dataclasses.asdict, dataclasses.replace, copy.copy, copy.deepcopy, pickle.dumps),
        lambda result: result.statements,
        lambda result: isinstance(result, Result),
    ],
)
def test_only_the_final_info_has_the_result_and_it_acts_as_any_other(use):
    env, over = SingleSeatEnv("one-night", against="random"), False
    _, info = env.reset(seed=0)
    while not over:
        assert "result" not in info
        _, _, over, _, info = env.step(env.action_masks().argmax())
    expected = env.result()
    env.reset()
    assert use(expected) == use(info["result"])
