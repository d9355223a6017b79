"""Worlds where the nights are too many to list, and in Mastermind."""

import itertools
import random

import numpy as np
import pytest

from hiddenroles.agents.beliefs.evidence import NoisyModel
from hiddenroles.agents.beliefs.histories.finder import Finder
from hiddenroles.agents.beliefs.histories.guess import Stage
from hiddenroles.agents.beliefs.histories.story import Story
from hiddenroles.agents.beliefs.observed import Observed
from hiddenroles.agents.beliefs.one_night import NightWorlds, marginals
from hiddenroles.agents.beliefs.reading import CheckedView
from hiddenroles.agents.beliefs.worlds import any_world
from hiddenroles.envs import mastermind_v0, one_night_v0
from hiddenroles.envs.mastermind import cards
from hiddenroles.evaluation.beliefs import SideBeliefs, sample_worlds
from support import random_moves

TWELVE = "gj_hunter zombie seer thief vampire tengu nurarihyon witch great_wolf hunter cia tanner"


def after(env, seed, moves=None):
    env.reset(seed=seed)
    list(itertools.islice(random_moves(env, seed), moves))
    return env


@pytest.mark.parametrize("viewer", ["public", "player_1"])
def test_sampled_nights_give_the_exact_posterior_within_their_stated_error(viewer):
    view = CheckedView(after(one_night_v0.env(players=4, talk_rounds=1), 2).view(viewer))
    observed, model = Observed(view, talk_only=True), NoisyModel("scripted", view.game, 0.05)
    (exact, _), (sampled, error) = marginals(observed, model), marginals(observed, model, limit=0)
    assert 0 < np.abs(sampled[-1] - exact[-1]).max() < 3 * error < 0.15
    assert np.abs(exact[0] - exact[-1]).max() > 0.2


@pytest.mark.parametrize("options", [{"talk": "honest"}, {"edition": "ultimate"}, {"edition": "yokai"}])
def test_sampled_nights_give_the_view_at_night_by_day_and_at_the_end(options):
    env, generator = one_night_v0.env(players=4, talk_rounds=1, **options), np.random.default_rng(0)
    length = len(list(random_moves(after(env, 1, 0), 1)))
    for moves in (3, length - 6, length - 1, None):
        view = CheckedView(after(env, 1, moves).view("player_2"))
        worlds = NightWorlds(NoisyModel("random", view.game, 0), limit=0).draw(view, 5, generator)
        assert all(worlds.view(row, "player_2") == env.view("player_2") for row in range(5))


@pytest.mark.parametrize("options", [{"edition": "monster"}, {"deck": TWELVE.split()}])
def test_large_decks_give_varied_worlds(options):
    env = after(one_night_v0.env(players=10, talk_rounds=1, **options), 0)
    length = len(list(random_moves(after(env, 0, 0), 0)))
    view = after(env, 0, length - 12).view("player_3")
    worlds = sample_worlds(view, 100, model="random")
    assert all(world.view("player_3") == view for world in worlds)
    assert len({world.state().tobytes() for world in worlds}) >= 50


@pytest.mark.parametrize("seed", range(6))
def test_a_real_mastermind_view_is_never_refused(seed):
    env = mastermind_v0.env(players=4 + seed % 3)
    for moves, viewer in ((25, "player_0"), (90, "public"), (None, "player_3")):
        view = after(env, seed, moves).view(viewer)
        assert any_world(CheckedView(view)).view(0, viewer) == view


def test_mastermind_worlds_vary_and_can_be_played_on():
    env = after(mastermind_v0.env(), 3, 60)
    worlds = sample_worlds(view := env.view("player_1"), 100)
    assert all(world.view("player_1") == view for world in worlds)
    assert all(world.agent_selection == env.agent_selection for world in worlds)
    assert len({world.state().tobytes() for world in worlds}) >= 50
    list(random_moves(worlds[0], 0))
    assert worlds[0].result()


def test_a_guess_cannot_deal_a_power_into_a_hand():
    env = mastermind_v0.env()
    views = (after(env, seed, 120).view("public") for seed in itertools.count())
    view = CheckedView(next(view for view in views if any(event["kind"] == "reshuffle" for event in view)))
    stage, story = Stage(view.game), Story(view)
    fitting = Finder(NoisyModel("random", view.game, 0), stage, story, random.Random(0), None).best.guess
    assert fitting.picks
    for pick, power in itertools.product(fitting.picks, range(cards.HAND_CARDS, cards.CARD_COUNT)):
        guess = fitting.copy()
        guess.picks[pick] = power
        state = stage.replay(story, guess).state
        assert state.hand.sum(axis=1).tolist() == state.hand_size.tolist()


def test_a_mastermind_view_with_a_part_missing_is_refused(monkeypatch):
    monkeypatch.setattr("hiddenroles.agents.beliefs.histories.finder._MOST_STOPS", 1)
    view = after(mastermind_v0.env(), 3, 60).view("player_1")
    with pytest.raises(ValueError, match="no game was found that gives this view"):
        sample_worlds([*view[:10], *view[30:]], 1)


def test_side_beliefs_from_a_view_are_those_from_the_env():
    env = after(mastermind_v0.env(players=4), 0, 50)
    beliefs = SideBeliefs(env.view("player_2"), games=200)
    assert beliefs.posterior(env.view("player_2")) == beliefs.posterior(env, "player_2")
    assert beliefs.posterior(env.view("public")) == beliefs.posterior(env) != beliefs.posterior(env, "player_2")
    with pytest.raises(ValueError, match="unknown viewer 'player_0'"):
        beliefs.posterior(env.view("player_2"), "player_0")
