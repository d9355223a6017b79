"""The family of simple rule-based players."""

import copy
import pickle
from collections import Counter

import numpy as np
import pytest

from hiddenroles.agents import load
from hiddenroles.agents.simple import draw_habits, simple_policy
from hiddenroles.agents.simple.mastermind.habits import Habits as MastermindHabits
from hiddenroles.agents.simple.one_night.habits import Habits as OneNightHabits
from hiddenroles.common.errors import InputError
from hiddenroles.envs import mastermind_v0
from hiddenroles.envs.catalog import game_of
from one_night_staging import skip_to, stage, vote
from support import play
from variants import KNOWN_VARIANTS, each_known_game, module


def self_play(name, number, games, wildness=0.0, **options):
    """Checks every distribution. With `wildness`, seat 0 makes that share of its moves at random.

    Returns seat 0's rewards, the labels of the villagers' and explorers' statements, and every decision.
    """
    batch, generator = module(name).batch(range(games), seed=0, skip_forced=True, **options), np.random.default_rng(0)
    policy, uniform = simple_policy(game_of(batch), number), load("random", batch)
    rewards, labels, seen, legal = np.zeros(games), Counter(), [], []
    observation, mask, seat = batch.observe()
    while (playing := seat >= 0).any():
        seen.append(observation[playing])
        legal.append(mask[playing])
        weights = policy(seen[-1], legal[-1])
        assert (weights >= 0).all()
        assert not weights[legal[-1] == 0].any()
        assert np.allclose(weights.sum(axis=1), 1)
        weights += wildness * (seat[playing] == 0)[:, None] * (uniform(seen[-1], legal[-1]) - weights)
        actions = np.zeros(games, int)
        actions[playing] = (weights / generator.exponential(size=weights.shape)).argmax(axis=1)
        rewards += batch.step(actions)[0][:, 0]
        over, sincere = batch.finished(), ["villager", "seer", "thief", "explorer"]
        if len(over.rows):
            loyal = np.isin(over.dealt_roles, sincere) & np.isin(over.roles, sincere)
            labels.update(over.labels[np.take_along_axis(loyal, over.speakers, axis=1)].tolist())
        observation, mask, seat = batch.observe()
    return rewards, labels, (np.concatenate(seen), np.concatenate(legal))


def chance(env, number, move):
    seen = env.observe(env.agent_selection)
    [row] = simple_policy(game_of(env), number)(seen["observation"][None], seen["action_mask"][None])
    return row[env.legal_moves()[move]]


def numbers_with(habits, name):
    """Of the first 60 players, those that have this habit and those that lack it."""
    drawn = np.array([draw_habits(habits, number)[name] for number in range(60)])
    return np.flatnonzero(drawn).tolist(), np.flatnonzero(drawn == 0).tolist()


@pytest.mark.parametrize("variant", KNOWN_VARIANTS)
def test_it_plays_every_variant_beside_a_wild_seat(variant):
    name, options = KNOWN_VARIANTS[variant]
    for number in range(2):
        rewards, *_ = self_play(name, number, 30 if name == "one-night" else 3, wildness=0.5, **options)
        assert rewards.all()


@pytest.mark.parametrize(("name", "games"), [("one-night", 200), ("mastermind", 30)])
def test_sincere_seats_tell_no_lies(name, games):
    labels = sum((self_play(name, number, games)[1] for number in range(4)), Counter())
    assert labels["truth"] > 1000
    assert labels["lie"] == 0


@pytest.mark.parametrize(("name", "games"), [("one-night", 400), ("mastermind", 100)])
def test_they_do_better_at_their_own_tables_than_random_does(name, games):
    own, wild = (
        np.mean([self_play(name, number, games, wildness)[0] > 0 for number in range(2)]) for wildness in (0, 1)
    )
    assert own > wild + 0.06


@each_known_game
def test_a_number_fixes_the_player_and_each_is_different(game):
    decisions, rules = self_play(game, 0, 3)[2], game_of(module(game).raw_env())
    policies = [simple_policy(rules, number) for number in range(12)]
    answers = [policy(*decisions).tobytes() for policy in policies]
    assert len(set(answers)) == 12
    assert pickle.loads(pickle.dumps(policies[5]))(*decisions).tobytes() == answers[5]
    singly = [policies[5](seen[None], legal[None]) for seen, legal in zip(*decisions, strict=True)]
    assert np.vstack(singly).tobytes() == answers[5]


@pytest.mark.parametrize("words", ["say role werewolf", "say took player_3 werewolf"])
def test_nearly_all_vote_for_a_seat_that_confesses(words):
    env = skip_to(stage("villager villager werewolf villager thief | werewolf seer", talk_rounds=1), "talk")
    play(env, "say role villager", "say role villager", words, "pass", "say role thief")
    assert np.mean([chance(env, number, "vote player_2") for number in range(60)]) > 0.8


def test_some_go_for_peace_on_seeing_both_wolves_among_the_spares():
    env = vote(stage("seer villager villager thief | werewolf werewolf", "look spares", talk_rounds=0))
    peaceful, _ = numbers_with(OneNightHabits, "peace_on_sight")
    assert {chance(env, number, "vote player_1") for number in peaceful} == {1}


def test_only_some_notice_a_check_that_cannot_have_happened():
    env = mastermind_v0.raw_env()
    env.reset(seed=0, options={"deal": {"mastermind": 0, "hands": [[]] * 5}})
    play(env, "say checked player_2 guilty")
    alert, credulous = (
        np.mean([chance(env, number, "say accuse player_0") for number in numbers])
        for numbers in numbers_with(MastermindHabits, "impossible_claim")
    )
    assert alert > 0.1
    assert credulous < 0.02


def test_a_game_without_them_and_a_bad_number_are_refused():
    game = game_of(mastermind_v0.raw_env())
    with pytest.raises(InputError, match="number"):
        simple_policy(game, -1)
    without = copy.copy(game)
    without.parts = game.parts._replace(simple=None)
    with pytest.raises(InputError, match="mastermind has no simple"):
        simple_policy(without, 0)
