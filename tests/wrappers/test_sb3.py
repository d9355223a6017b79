import pickle

import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecMonitor

from hiddenroles.agents import load
from hiddenroles.envs import IllegalMoveError
from hiddenroles.envs.core.random_streams import FIRST_TRAINING_GAME
from hiddenroles.wrappers import SingleSeatEnv
from hiddenroles.wrappers.sb3 import BatchVecEnv, ppo_preset, save_weights
from variants import each_game


@each_game
def test_rows_play_the_single_seat_games_and_no_array_is_reused(game):
    vec, envs = BatchVecEnv(game, 4, seed=2), [SingleSeatEnv(game) for _ in range(4)]
    numbers = iter(range(FIRST_TRAINING_GAME, FIRST_TRAINING_GAME + 999))
    expected = [env.reset(seed=2, options={"game": next(numbers)})[0] for env in envs]
    observations, games, results = vec.reset(), 0, []
    while games < 8:
        masks = np.stack(vec.env_method("action_masks"))
        assert (masks == [env.action_masks() for env in envs]).all()
        actions = masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)
        following, rewards, dones, infos = vec.step(actions)
        assert (observations == expected).all()  # SB3 stores them only now
        observations = following
        for row, env in enumerate(envs):
            expected[row], *outcome, _, _ = env.step(actions[row])
            assert outcome == [rewards[row], dones[row]]
            if dones[row]:
                assert (infos[row]["terminal_observation"] == expected[row]).all()
                assert env.result().rewards[infos[row]["seat"]] == rewards[row]
                results.append((infos[row]["result"], env.result()))
                expected[row] = env.reset(options={"game": next(numbers)})[0]
                games += 1
    assert all(given == true for given, true in results)  # read only now, after their rows have played on


@each_game
def test_every_losers_return_is_negative_in_the_training_buffer(game):
    env = BatchVecEnv(game, 32)
    settings = ppo_preset(env) | {"gae_lambda": 1.0, "n_steps": 64}  # so that a return is not mixed with a guess
    model, truth = MaskablePPO("MlpPolicy", env, seed=0, **settings), []
    model.train = lambda: None  # training would flatten the buffer
    learner, start = env._learner, env._start

    def note_results(rows):
        results = {row: learner.tables.result(row) for row in rows}
        truth.append({row: end.rewards[f"player_{learner.learner[row]}"] for row, end in results.items() if end})
        start(rows)

    env._start = note_results
    model.learn(1)
    checked = []
    for step, row in np.ndindex(64, 32):
        final = next((ended[row] for ended in truth[1 + step :] if row in ended), None)
        if final is not None:
            assert model.rollout_buffer.returns[step, row] == pytest.approx(final, abs=1e-4)
            checked.append(final)
    assert checked.count(-1) > 100
    assert checked.count(1) > 10
    assert (model.rollout_buffer.action_masks.sum(axis=2) > 1).all()


def test_an_illegal_move_is_refused():
    env = BatchVecEnv("one-night", 2)
    env.reset()
    with pytest.raises(IllegalMoveError, match="row 0"):
        env.step(env.action_masks().argmin(axis=1))


@each_game
@pytest.mark.parametrize("preset", [True, False])
def test_saved_weights_give_the_models_probabilities_on_numpy(game, preset, tmp_path):
    env = BatchVecEnv(game, 32)
    model = MaskablePPO("MlpPolicy", env, seed=0, **(ppo_preset(env) if preset else {"n_steps": 4})).learn(1)
    with torch.no_grad():
        model.policy.action_net.weight *= 100  # far from uniform
        save_weights(model, env, tmp_path / "bot.safetensors")
        observations, masks = env.reset(), env.action_masks()
        expected = model.policy.get_distribution(torch.as_tensor(observations), masks).distribution.probs
    np.testing.assert_allclose(load(tmp_path / "bot.safetensors", env)(observations, masks), expected, atol=1e-4)


def test_a_network_that_numpy_cannot_run_is_refused(tmp_path):
    env = SingleSeatEnv("one-night")
    model = MaskablePPO("MlpPolicy", env, policy_kwargs={"activation_fn": torch.nn.GELU})
    with pytest.raises(ValueError, match="ReLU or Tanh"):
        save_weights(model, env, tmp_path / "bot.safetensors")


def test_a_model_saved_by_the_first_release_finds_its_features_extractor():
    found = pickle.loads(b"chiddenroles.wrappers.networks\nVisibleFeatures\n.")
    assert found is ppo_preset(BatchVecEnv("one-night", 1))["policy_kwargs"]["features_extractor_class"]


@pytest.mark.parametrize("kind", [BatchVecEnv, SingleSeatEnv])
def test_evaluating_without_masks_names_the_cause_and_the_cure(kind):
    env = kind("one-night", against="random")
    with pytest.raises(IllegalMoveError, match=r"action_masks\(\).*evaluate_policy.*sb3_contrib\.common\.maskable"):
        evaluate_policy(MaskablePPO("MlpPolicy", env, n_steps=64, seed=0), env, warn=False)


def test_a_models_seed_replaces_the_envs_only_with_a_warning():
    def first_deals(env):
        return env.reset().tolist()

    env = VecMonitor(BatchVecEnv("one-night", 8, seed=0))
    with pytest.warns(UserWarning, match=r"seed=1 replaces BatchVecEnv's seed=0.*env\.seed\(0\)"):
        MaskablePPO("MlpPolicy", env, seed=1)
    env.seed(0)
    assert first_deals(env) == first_deals(BatchVecEnv("one-night", 8))
    env.seed(2)  # none of these warns
    MaskablePPO("MlpPolicy", env, seed=0)
    MaskablePPO("MlpPolicy", unseeded := BatchVecEnv("one-night", 8), seed=1)
    assert first_deals(unseeded) == first_deals(BatchVecEnv("one-night", 8, seed=1))


def test_sb3s_other_calls_are_answered_or_refused():
    env = BatchVecEnv("one-night", 2, against="random", render_mode="rgb_array")
    env.set_options([{}, {}])
    env.reset()
    np.testing.assert_equal(env.render(), np.concatenate(env.get_images()))
    np.testing.assert_equal(env.env_method("action_masks", indices=np.int64(1)), [env.action_masks()[1]])
    with pytest.raises(TypeError, match="takes no arguments"):
        env.env_method("action_masks", 1)
