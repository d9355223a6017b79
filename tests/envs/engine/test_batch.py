import copy
import multiprocessing
import pickle

import numpy as np
import pytest

from hiddenroles.envs import IllegalMoveError, one_night_v0
from variants import each_game, each_variant, module


def random_actions(batch, generator):
    mask = batch.observe()[1]
    return ((1 + generator.random(mask.shape)) * mask).argmax(axis=1)


def skip_forced_moves(env):
    while len(legal := env.legal_moves()) == 1:
        env.step(*legal.values())


def check_finished(finished, index, env):
    result = env.result()
    assert (finished.numbers[index], finished.endings[index]) == (result.number, result.ending)
    assert finished.dealt_roles[index].tolist() == list(result.dealt_roles.values())
    assert finished.roles[index].tolist() == list(result.roles.values())
    spoken = finished.speakers[index] >= 0
    assert finished.labels[index][spoken].tolist() == [statement.label for statement in result.statements]
    assert [f"player_{seat}" for seat in finished.speakers[index][spoken]] == [s.agent for s in result.statements]


@each_variant
@pytest.mark.parametrize(("threads", "skip_forced"), [(1, False), (2, True), (5, False)])
def test_the_batch_plays_the_aec_games_move_for_move(game, options, threads, skip_forced):
    size = 6
    batch = module(game).batch(size, seed=3, threads=threads, skip_forced=skip_forced, **options)
    envs = [module(game).env(**options) for _ in range(size)]
    for number, env in enumerate(envs):
        env.reset(seed=3, options={"game": number})
    generator, games = np.random.default_rng(0), 0
    while games < 2 * size:
        (observation, action_mask, seat), state, known = batch.observe(), batch.state(), batch.observation_mask()
        actions = random_actions(batch, generator)
        for row, env in enumerate(envs):
            if skip_forced:
                skip_forced_moves(env)
            assert env.agent_selection == f"player_{seat[row]}"
            expected = env.observe(env.agent_selection)
            assert (observation[row] == expected["observation"]).all()
            assert (action_mask[row] == expected["action_mask"]).all()
            assert (known[row] == expected["observation_mask"]).all()
            assert (state[row] == env.state(env.agent_selection)).all()
            env.step(actions[row])
            if skip_forced:
                skip_forced_moves(env)
        rewards, done = batch.step(actions)
        assert done.tolist() == [env.result() is not None for env in envs]
        assert rewards.tolist() == [list(env.rewards.values()) for env in envs]
        finished = batch.finished()
        for index, row in enumerate(finished.rows):
            check_finished(finished, index, envs[row])
            envs[row].reset(options={"game": envs[row].result().number + size})
            games += 1


@each_game
def test_a_list_of_games_is_played_once_each_whatever_else_is_in_the_batch(game):
    def endings(games):
        batch, found = module(game).batch(games, seed=1, on_illegal="random"), []
        while (batch.observe()[2] >= 0).any():
            rewards, _ = batch.step(np.full(len(games), -1))
            finished = batch.finished()
            found += zip(finished.numbers.tolist(), finished.endings, rewards[finished.rows].tolist(), strict=True)
        assert not batch.observe()[0].any()
        assert not batch.observe()[1].any()
        return sorted(found)

    few = endings([41, 7, 10**12])
    assert [number for number, _, _ in few] == [7, 41, 10**12]
    assert [game for game in endings([*range(50), 10**12]) if game[0] in (7, 41, 10**12)] == few


@each_game
def test_one_illegal_move_stops_the_whole_step(game):
    batch = module(game).batch(8, threads=2)
    actions = random_actions(batch, np.random.default_rng(0))
    actions[5] = batch.observe()[1][5].argmin()
    batch.observe()[1][:] = 1  # the buffers are the caller's to spoil
    before = pickle.dumps(batch)
    with pytest.raises(IllegalMoveError, match=r"row 5: player_0 cannot play action \d+ \(.*\) in the \w+ phase"):
        batch.step(actions)
    assert pickle.dumps(batch) == before


def test_replaced_moves_are_flagged_and_the_callers_array_is_kept():
    batch = one_night_v0.batch(3, on_illegal="random")
    actions = np.array([0, 74, 10**9])
    batch.step(actions)
    assert batch.replaced.tolist() == [False, True, True]
    assert actions.tolist() == [0, 74, 10**9]


@pytest.mark.parametrize("actions", [[0, 0], [0.0] * 3, None, [[0]] * 3])
def test_misshapen_actions_are_refused(actions):
    with pytest.raises(ValueError, match="actions must be 3 integers"):
        one_night_v0.batch(3).step(actions)


@pytest.mark.parametrize("games", [0, 10**10, [], [-1], "12", 2.5])
def test_an_impossible_size_is_refused(games):
    with pytest.raises(ValueError, match="must be a whole number from"):
        one_night_v0.batch(games)


@each_game
def test_a_copied_batch_plays_on_alike(game):
    batch = module(game).batch(4, on_illegal="random")
    twins = [copy.deepcopy(batch), pickle.loads(pickle.dumps(batch))]
    for each in (batch, *twins):
        for _ in range(60):
            each.step([-1] * 4)
    for twin in twins:
        np.testing.assert_equal(twin.observe(), batch.observe())


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_threads_work_in_a_forked_child():
    batch = one_night_v0.batch(64, threads=2)
    child = multiprocessing.get_context("fork").Process(target=batch.step, args=([0] * 64,), daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
