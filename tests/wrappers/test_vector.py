import gymnasium
import numpy as np
import pytest
import torch
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import NumpyToTorch, TimeLimit, vector

from hiddenroles.envs import IllegalMoveError, Result
from hiddenroles.envs.core.random_streams import FIRST_TRAINING_GAME
from hiddenroles.wrappers import SingleSeatEnv, SingleSeatVectorEnv
from variants import each_known_game

each_mode = pytest.mark.parametrize("mode", AutoresetMode, ids=lambda mode: mode.value)
ID = "hiddenroles.wrappers:hiddenroles/one_night-v0"
SHORT = {"one-night": {}, "mastermind": {"max_rounds": 2, "talk_rounds": 0}}


class InTurn(gymnasium.Wrapper):
    """A SingleSeatEnv that takes the next of seed 2's training games, and has its mask in its info."""

    def __init__(self, env, numbers):
        super().__init__(env)
        self._numbers = numbers

    def reset(self, **_):
        observation, info = self.env.reset(seed=2, options={"game": next(self._numbers)})
        return observation, self._with_mask(info, False)

    def step(self, action):
        observation, reward, over, cut_short, info = self.env.step(action)
        return observation, reward, over, cut_short, self._with_mask(info, over)

    def _with_mask(self, info, over):
        return info | {"action_mask": self.env.action_masks().astype(np.int8) | over}


def present(infos):
    """What each `_key` says is there, as plain lists."""
    return {
        key: present(value) if isinstance(value, dict) else [np.asarray(x).tolist() for x in value[infos[f"_{key}"]]]
        for key, value in infos.items()
        if not key.startswith("_")
    }


def sample(env, infos):
    return env.action_space.sample(tuple(infos["action_mask"]))


@each_known_game
@each_mode
@pytest.mark.parametrize(("on_illegal", "limit"), [("raise", None), ("random", None), ("raise", 3)])
def test_it_equals_gymnasiums_own_vector_of_single_seat_envs(game, mode, on_illegal, limit):
    options, numbers = SHORT[game] | {"on_illegal": on_illegal}, iter(range(FIRST_TRAINING_GAME, 2**41))
    ours = SingleSeatVectorEnv(game, 3, autoreset_mode=mode, max_episode_steps=limit, **options)
    theirs = SyncVectorEnv(
        [lambda: TimeLimit(InTurn(SingleSeatEnv(game, **options), numbers), limit or 10**6)] * 3, autoreset_mode=mode
    )
    assert ours.metadata["autoreset_mode"] is mode
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    ours.action_space.seed(0)
    steps, games = [(ours.reset(seed=2), theirs.reset())], 0
    while games < 8:
        actions = sample(ours, steps[-1][0][-1]) if on_illegal == "raise" else ours.action_space.sample()
        steps.append((ours.step(actions), theirs.step(actions)))
        over = steps[-1][0][2] | steps[-1][0][3]
        games += over.sum()
        if mode is AutoresetMode.DISABLED and over.any():
            steps.append(tuple(env.reset(options={"reset_mask": over}) for env in (ours, theirs)))
            steps[-1][1][-1].clear()  # Gymnasium gives only the new games' infos, which would leave no masks
        assert (ours.action_masks() == steps[-1][0][-1]["action_mask"]).all()
    for (*given, infos), (*expected, expected_infos) in steps:  # only now, so that a reused buffer would show
        np.testing.assert_equal(given, expected)
        assert given[0] in ours.observation_space
        assert not expected_infos or present(infos) == present(expected_infos)


@each_known_game
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_gymnasium_makes_it_and_its_wrappers_count_its_games(game, mode):
    if mode == "SameStep" and gymnasium.__version__.startswith("1.2."):
        pytest.skip("this RecordEpisodeStatistics assumes NextStep")
    name = f"hiddenroles.wrappers:hiddenroles/{game.replace('-', '_')}-v0"
    inner = gymnasium.make_vec(name, 8, against="random", autoreset_mode=mode, **SHORT[game])
    assert isinstance(inner, SingleSeatVectorEnv)
    env = vector.RecordEpisodeStatistics(inner)
    env.action_space.seed(0)
    _, infos = env.reset(seed=0)
    lengths = np.zeros(8, int)
    while env.episode_count < 30:
        _, rewards, over, _, infos = env.step(sample(env, infos))
        lengths += 1
        assert (rewards != 0).tolist() == over.tolist()
        if over.any():
            assert (infos["episode"]["r"] == rewards).all()
            assert (infos["episode"]["l"] == lengths * over).all()
            lengths[over] = -(mode == "NextStep")
    listed = vector.DictInfoToList(vector.DtypeObservation(inner, np.float32) if mode == "NextStep" else inner)
    assert [sorted(info) for info in listed.reset()[1]] == [["action_mask", "seat"]] * 8


def test_a_seed_repeats_its_games_and_no_seed_goes_on():
    env, other = (SingleSeatVectorEnv("one-night", 16, seat=1) for _ in range(2))
    assert (env.reset()[0] != other.reset()[0]).any()
    first, second = env.reset(seed=5)[0], env.reset()[0]
    assert (first != second).any()
    np.testing.assert_equal([other.reset(seed=np.int64(5))[0], other.reset()[0]], [first, second])


def test_a_refused_step_changes_nothing():
    env, other = (SingleSeatVectorEnv("one-night", 2, autoreset_mode="Disabled") for _ in range(2))
    with pytest.raises(RuntimeError, match="call reset"):
        env.step([0, 0])
    env.reset(seed=0), other.reset(seed=0)
    legal = env.action_masks().argmax(axis=1)
    with pytest.raises(IllegalMoveError, match="row 1"):
        env.step([legal[0], -1])
    with pytest.raises(ValueError, match="must be 2 integers"):
        env.step([0.0, 0.0])
    np.testing.assert_equal(env.step(legal), other.step(legal))
    while not env.step(env.action_masks().argmax(axis=1))[2].any():
        pass
    with pytest.raises(RuntimeError, match="call reset"):
        env.step(env.action_masks().argmax(axis=1))


@pytest.mark.parametrize(
    ("made", "reset", "message"),
    [
        ({"num_envs": 0}, {}, "num_envs must be"),
        ({"num_envs": 10**9}, {}, "num_envs must be"),
        ({"autoreset_mode": "same_step"}, {}, "did you mean 'SameStep'"),
        ({"autoreset": "SameStep"}, {}, "did you mean 'autoreset_mode'"),
        ({"max_episode_steps": 0}, {}, "max_episode_steps must be"),
        ({"render_mode": "text"}, {}, "unknown render_mode"),
        ({}, {"seed": [1, 2]}, "seed must be"),
        ({}, {"options": {"deal": []}}, "stage deals in SingleSeatEnv"),
        ({}, {"options": {"reset_mask": [0, 1]}}, "must be 2 booleans"),
        ({}, {"options": {"reset_mask": [False, True]}}, "the first reset"),
    ],
)
def test_bad_arguments_are_named(made, reset, message):
    with pytest.raises(ValueError, match=message):
        SingleSeatVectorEnv("one-night", **{"num_envs": 2} | made).reset(**reset)


@pytest.mark.parametrize(
    "how", [{}, {"autoreset_mode": "SameStep"}, {"vectorization_mode": "sync"}, {"vectorization_mode": "async"}]
)
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning", "ignore:os.fork:RuntimeWarning")
def test_every_mode_takes_gymnasiums_arguments_and_converts_to_torch(how):
    inner = gymnasium.make_vec(ID, 2, against="random", seat=1, render_mode=None, max_episode_steps=50, **how)
    env, over = vector.NumpyToTorch(inner), torch.zeros(2, dtype=bool)
    env.reset(seed=0)
    while not over[0]:
        actions = torch.as_tensor(np.argmax(inner.call("action_masks"), axis=1))
        observations, rewards, over, _, infos = env.step(actions)
    env.close()
    final = infos.get("final_info", infos)
    assert isinstance(observations, torch.Tensor)
    assert isinstance(infos.get("final_obs", observations)[0], torch.Tensor)
    assert final["seat"][0] == "player_1"
    assert final["result"][0].rewards["player_1"] == rewards[0] != 0


def test_one_env_converts_to_torch():
    env, over = NumpyToTorch(gymnasium.make(ID, against="random", seat=1)), False
    assert env.reset(seed=0, options={"game": 3})[1] == {"seat": "player_1"}
    while not over:
        _, _, over, _, info = env.step(torch.tensor(env.unwrapped.action_masks().argmax()))
    assert isinstance(info["result"], Result)
    assert info["result"].number == 3


@pytest.mark.parametrize("mode", ["ansi", "rgb_array", "human"])
def test_each_game_is_rendered_as_a_single_env_renders_it(mode, capsys):
    options = {"against": "random", "render_mode": mode, "viewer": "player_1", "language": "ja"}
    env, single, expected = gymnasium.make_vec(ID, 2, **options), SingleSeatEnv("one-night", **options), []
    env.reset(seed=2)
    printed = capsys.readouterr().out
    for row in range(2):
        single.reset(seed=2, options={"game": FIRST_TRAINING_GAME + row})
        expected.append(single.render())
        assert env.call("legal_moves")[row] == single.legal_moves()
    np.testing.assert_equal(env.render(), tuple(expected))
    assert capsys.readouterr().out == printed
    assert bool(printed) == (mode == "human")
