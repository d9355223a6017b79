"""What the examples, and the adapters of RLlib, TorchRL and Tianshou, rely on. The libraries are not needed."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from support import random_moves
from variants import each_game, module

EXAMPLES = Path(__file__).parent.parent.parent / "examples"


@each_game
def test_the_last_move_shows_every_reward_at_once_and_then_each_in_turn(game):
    env = module(game).env(observation_mask=False)
    assert not hasattr(env, "seed")  # so Tianshou seeds by reset
    assert env.reset(seed=None, options={}) is None  # RLlib takes what it returns for the infos
    assert list(env.observation_space("player_0")) == list(env.observe("player_0")) == ["observation", "action_mask"]
    env.reset(seed=0)
    for _ in random_moves(env, 0):
        assert not any(env.rewards.values())
    rewards = env.result().rewards
    assert env.rewards == rewards  # where TorchRL and Tianshou read them
    assert all(env.observe(agent) in env.observation_space(agent) for agent in env.agents)
    drained = {}  # as RLlib does
    while env.agents:
        _, drained[env.agent_selection], terminated, _, _ = env.last()
        assert terminated
        env.step(None)
    assert drained == rewards


def test_the_examples_check_catches_a_reward_that_goes_to_another_seat():
    common = SimpleNamespace(**runpy.run_path(str(EXAMPLES / "common.py")))
    env, moves = common.make_env(SimpleNamespace(game="one-night", options={})), []
    env.reset(seed=0)
    while legal := env.legal_moves():
        moves.append((env.agent_selection, env.last()[0]["observation"], max(legal.values())))
        env.step(np.array(moves[-1][2]))  # TorchRL's actions are 0-d arrays
    agents, observations, actions = map(np.array, zip(*moves, strict=True))
    returns = np.array([env.rewards[agent] for agent in agents])
    common.check_returns(observations, actions, returns)
    for wrong in (np.full_like(returns, returns[-1]), returns * (agents == agents[-1])):
        with pytest.raises(AssertionError, match="not the final reward of the seat that moved"):
            common.check_returns(observations, actions, wrong)


def test_the_examples_refuse_a_trainer_that_seeds_every_game():
    env = runpy.run_path(str(EXAMPLES / "common.py"))["make_env"](SimpleNamespace(game="one-night", options={}))
    for seed in (0, None, 0):
        env.reset(seed=seed)
        list(random_moves(env, 0))
    env.reset(seed=0)
    with pytest.raises(AssertionError, match="same deal"):
        list(random_moves(env, 0))
