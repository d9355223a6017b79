import copy
import json
import pickle
import random

import numpy as np
import pytest

from hiddenroles.envs import IllegalMoveError, one_night_v0
from hiddenroles.envs.catalog import game_of
from support import random_moves
from variants import each_game, each_variant, module


def started(game, seed=0, **options):
    env = module(game).env(**options)
    env.reset(seed=seed)
    return env


@each_variant
def test_every_observation_is_the_masked_state(game, options):
    env = started(game, **options)
    layout = game_of(env).layout

    def check():
        for agent in env.possible_agents:
            seen, state = env.observe(agent), env.state(agent)
            assert (seen["observation"] == state * seen["observation_mask"]).all()
            assert env.observation_space(agent).contains(seen)
            assert env.state_space.contains(state)
            assert not seen["observation_mask"][~layout.visible].any()
            assert seen["action_mask"].any() == (agent == env.agent_selection and env.result() is None)

    for seed in range(4):
        env.reset(seed=seed)
        for _ in random_moves(env, seed):
            check()
        check()


@each_variant
def test_games_stay_within_their_stated_bounds(game, options):
    env = started(game, **options)
    for seed in range(30):
        env.reset(seed=seed)
        assert len(list(random_moves(env, seed))) <= game_of(env).max_moves
        view = env.view("all")
        assert view[-1]["kind"] == "end"
        assert json.loads(json.dumps(view)) == view


@each_variant
def test_names_are_unique_and_moves_use_absolute_seats(game, options):
    env = started(game, **options)
    assert len(set(env.feature_names)) == len(env.feature_names) == len(env.state())
    assert len(set(env.action_names)) == len(env.action_names)
    for agent, move in random_moves(env, 0):
        seat, words = env.possible_agents.index(agent), env.action_names[env.legal_moves()[move]].split()
        names = [f"player_{(seat + int(word)) % env.max_num_agents}" if word[0] == "+" else word for word in words]
        assert " ".join(names) == move


@each_game
def test_every_seat_collects_its_reward_and_the_result_outlives_them(game):
    env = started(game)
    for _ in random_moves(env, 1):
        assert env.result() is None
        assert env.last()[1:] == (0, False, False, {})
    collected = {}
    for agent in env.agent_iter():
        _, collected[agent], terminated, _, _ = env.last()
        assert terminated is True
        with pytest.raises(IllegalMoveError, match="only legal move is None"):
            env.step(0)
        env.step(None)
    assert collected == env.result().rewards
    assert env.result().winners == [agent for agent in collected if collected[agent] > 0]


@each_game
def test_observations_are_fresh_copies(game):
    env = started(game)
    before = copy.deepcopy(env.observe("player_0"))
    for array in env.observe("player_0").values():
        array[:] = 9
    np.testing.assert_equal(env.observe("player_0"), before)
    assert list(started(game, observation_mask=False).observe("player_0")) == ["observation", "action_mask"]


@each_game
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))], ids=["copy", "pickle"])
def test_a_snapshot_plays_on_independently(game, clone):
    env = started(game)
    for _ in zip(range(13), random_moves(env, 0), strict=False):
        pass
    snapshot, before = clone(env), env.view("all")
    moves = list(random_moves(snapshot, 5))
    assert env.view("all") == before
    assert list(random_moves(env, 5)) == moves
    assert env.view("all") == snapshot.view("all")
    assert snapshot._tables.games.dtype is env._tables.games.dtype  # an equal copy is far slower


def test_copies_share_later_deals_only_if_a_seed_was_given():
    """SuperSuit makes its envs by pickling one."""

    def histories(seed, options=None):
        env = module("one-night").parallel_env()
        env.reset(seed=seed)
        dealt = set()
        for copied in (pickle.loads(pickle.dumps(env)) for _ in range(4)):
            dealt.add(repr([(copied.reset(options=options), copied.view("all"))[1] for _ in range(6)]))
        return len(dealt)

    assert (histories(None), histories(0), histories(None, {"game": 0})) == (4, 1, 1)


@each_game
def test_a_deal_depends_on_the_seed_and_the_game_number_alone(game):
    env, other = started(game, seed=4), started(game)
    for number in range(5):
        other.reset(seed=4, options={"game": number})
        assert other.view("all") == env.view("all")
        list(random_moves(env, number))
        env.reset()


def test_seeds_share_no_run_of_deals_and_an_unseeded_env_is_random():
    def deals(seed):
        env = one_night_v0.env(players=10, edition="monster")
        env.reset(seed=seed)
        return {(env.state().tobytes(), env.reset())[0] for _ in range(50)}

    assert not deals(0) & deals(1)
    assert deals(None) != deals(None)


@each_game
def test_global_generators_are_left_alone(game):
    before = pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002
    list(random_moves(started(game, seed=None), 0))
    assert pickle.dumps((random.getstate(), np.random.get_state())) == before  # noqa: NPY002


@each_game
@pytest.mark.parametrize("action", ["masked", -1, 10**30, None, 0.0, "pass", True, np.array([0, 0])], ids=repr)
def test_an_illegal_move_is_refused_and_changes_nothing(game, action):
    env = started(game)
    if isinstance(action, str) and action == "masked":
        action = int(env.last()[0]["action_mask"].argmin())
    before = pickle.dumps(env)
    with pytest.raises(IllegalMoveError, match=r"player_0 cannot play .* in the \w+ phase; legal moves: \w+"):
        env.step(action)
    assert pickle.dumps(env) == before


@each_game
def test_numpy_integers_are_actions(game):
    env = started(game)
    for kind in (np.uint8, np.int64, np.array):
        before = len(env.view("all"))
        env.step(kind(next(iter(env.legal_moves().values()))))
        assert len(env.view("all")) > before


@each_game
def test_a_replaced_move_is_counted_for_its_seat(game):
    env = started(game, on_illegal="random")
    counts = dict.fromkeys(env.agents, 0)
    while env.result() is None:
        counts[env.agent_selection] += 1
        env.step(-1)
    assert {agent: info["illegal_moves"] for agent, info in env.infos.items()} == counts


@each_game
def test_parallel_plays_one_move_a_step_and_ignores_waiting_seats(game):
    env, parallel = started(game), module(game).parallel_env()
    observations, _ = parallel.reset(seed=0)
    for agent, move in random_moves(env, 0):
        np.testing.assert_equal(observations, {seat: env.observe(seat) for seat in env.agents})
        actions = dict.fromkeys(env.agents, "nonsense") | {agent: env.legal_moves()[move]}
        observations, rewards, terminations, _, _ = parallel.step(actions)
    assert rewards == env.result().rewards
    assert all(terminations.values())
    assert parallel.agents == []
    assert parallel.result() == env.result()


@each_game
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"player": 5}, r"unknown option 'player' \(did you mean 'players'\?\); allowed: players"),
        ({"rendermode": "ansi"}, "did you mean 'render_mode'"),
        ({"players": 11}, r"players must be a whole number from \d to \d+, not 11"),
        ({"players": 5.0}, "players must be a whole number"),
        ({"viewer": "player_5"}, "unknown viewer 'player_5'"),
        ({"language": "jp"}, "did you mean 'ja'"),
        ({"on_illegal": "forfeit"}, "allowed: raise, random"),
    ],
)
def test_a_bad_option_is_named(game, options, message):
    with pytest.raises(ValueError, match=message):
        module(game).env(**options)


@each_game
def test_reset_warns_of_unknown_keys_and_refuses_bad_seeds(game):
    env = started(game)
    with pytest.warns(UserWarning, match="did you mean 'deal'"):
        env.reset(options={"dael": []})
    before = pickle.dumps(env)
    with pytest.raises(ValueError, match="seed must be a whole number"):
        env.reset(seed=-1)
    assert pickle.dumps(env) == before


@each_game
def test_use_before_reset_says_so(game):
    env = module(game).env()
    for call in (env.last, env.state, env.legal_moves, lambda: env.step(0), lambda: env.view("all")):
        with pytest.raises(RuntimeError, match=r"call reset\(\)"):
            call()


def test_observations_outlive_later_ones_and_share_no_memory_between_seats():
    env = one_night_v0.env()
    env.reset(seed=0)
    first = env.observe("player_0")
    kept = {key: value.copy() for key, value in first.items()}
    for _ in range(100):
        for value in env.observe("player_0").values():
            value[:] = 7
        other = env.observe("player_1")["observation"]
        assert not np.shares_memory(other.base, first["observation"].base)
    assert all((first[key] == kept[key]).all() and (env.observe("player_0")[key] == kept[key]).all() for key in kept)
