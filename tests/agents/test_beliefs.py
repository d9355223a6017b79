import copy
import itertools
from collections import Counter

import numpy as np
import pytest

from hiddenroles.agents import load
from hiddenroles.agents.beliefs.nights import Nights
from hiddenroles.envs import mastermind_v0, one_night_v0
from hiddenroles.envs.catalog import make_game
from hiddenroles.evaluation.beliefs import SideBeliefs, posterior, sample_worlds
from support import events, play, random_moves


def chances(policy, env, noise=0.0):
    seen = env.observe(env.agent_selection)
    legal = seen["action_mask"]
    return (1 - noise) * policy(seen["observation"][None], legal[None])[0] + noise * legal / legal.sum()


def played(env, agent, seed, moves=10**6):
    env.reset(seed=seed)
    policy, generator = load(agent, env), np.random.default_rng(seed)
    for _ in range(moves):
        if env.result():
            break
        odds = chances(policy, env)
        env.step(generator.choice(len(odds), p=odds))
    return env


def every_dawn(env, policy, noise, weight=1.0):
    if events(env, "public", "lap"):
        yield env, weight
        return
    odds, legal = chances(policy, env, noise), env.legal_moves()
    for action in legal.values():
        branch = copy.deepcopy(env) if len(legal) > 1 else env
        branch.step(action)
        yield from every_dawn(branch, policy, noise, weight * odds[action])


def by_brute_force(game, turns, noise):
    """For each viewer, P(place holds role), from playing the talk out in every world through the public env."""
    policy, names = load("scripted", game), [name for name in game.feature_names if name.startswith("card ")]
    totals = {viewer: Counter() for viewer in ("public", *game.possible_agents)}
    for deal in set(itertools.permutations(game.options["deck"])):
        start = one_night_v0.env(**game.options)
        start.reset(options={"deal": list(deal)})
        for world, weight in every_dawn(start, policy, noise):
            for _, move in turns:
                if move not in world.legal_moves():
                    break
                weight *= chances(policy, world, noise)[world.legal_moves()[move]]
                world.step(world.legal_moves()[move])
            else:
                held = world.state()[[game.feature_names.index(name) for name in names]]
                for viewer, total in totals.items():
                    if (view := world.view(viewer)) == game.view(viewer)[: len(view)]:
                        total.update(dict(enumerate(weight * held)))
    tables = {viewer: np.array([total[k] for k in range(len(names))]) for viewer, total in totals.items()}
    return {viewer: table * len(deal) / table.sum() for viewer, table in tables.items()}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"talk": "honest"},
        {"deck": ["zombie", "gj_hunter", "great_wolf", "vampire"], "vocabulary": "roles"},
        {"edition": "ultimate", "deck": ["werewolf", "troublemaker", *["insomniac"] * 4]},
        {"deck": ["werewolf", "minion", "x", "x"], "roles": {"x": {"looks_at": "spare", "switches": True}}},
    ],
)
def test_the_posterior_is_bayes_rule_over_every_world(options):
    env = played(one_night_v0.env(players=3, talk_rounds=1, **options), "scripted-noisy", 3)
    for viewer, expected in by_brute_force(env, posterior(env.view("public")).turns, 0.1).items():
        found = posterior(env.view(viewer), model="scripted", noise=0.1)
        assert found.error == 0
        np.testing.assert_allclose(found.cards[-1].ravel(), expected, atol=1e-9)


def miscalibration(agent, model, noise):
    """The largest gap between chance and frequency over five bins, in standard errors with the game as the unit."""
    env, gaps = one_night_v0.env(players=4, talk_rounds=1), []
    for seed in range(250):
        roles = played(env, agent, seed).result().roles
        said = posterior(env.view(["public", "player_1"][seed % 2]), model=model, noise=noise).wolves[-1, :4]
        true = np.array([role == "werewolf" for role in roles.values()])
        gaps.append(np.bincount(np.minimum(said * 5, 4).astype(int), said - true, 5))
    return np.max(np.abs(np.mean(gaps, axis=0)) / np.std(gaps, axis=0) * np.sqrt(len(gaps)))


def test_posteriors_are_calibrated_on_self_play_and_not_under_a_wrong_model():
    assert miscalibration("scripted", "scripted", 0.0) < 3
    assert miscalibration("random", "scripted", 0.01) > 4


def test_each_step_uses_only_what_had_been_said():
    env = one_night_v0.env(players=4)
    whole = posterior(played(env, "scripted", 1).view("player_2"))
    early = posterior(played(env, "scripted", 1, moves=8 + 3).view("player_2"))
    assert (len(whole.cards), len(early.cards)) == (9, 4)
    np.testing.assert_allclose(early.cards, whole.cards[:4])
    assert whole.at(3)["player_0"] == pytest.approx(early.at()["player_0"])


def test_noise_absorbs_a_move_that_the_model_never_makes():
    def silent(observation, legal):
        return np.eye(legal.shape[1])[legal.argmax(axis=1)]

    env = one_night_v0.env(players=3)
    env.reset(options={"deal": ["villager", "werewolf", "werewolf", "seer", "thief"]})
    play(env, "say role seer")
    assert posterior(env.view("public"), model=silent).wolves[-1] == pytest.approx([0.4] * 5)
    with pytest.raises(ValueError, match="could not have played this way with noise=0"):
        posterior(env.view("public"), model=silent, noise=0)


@pytest.mark.parametrize("viewer", ["public", "player_0", "player_2"])
def test_worlds_give_the_same_view_at_every_point_and_can_be_played_on(viewer):
    deck = ["hunter", "hunter", "zombie", "werewolf", "seer"]
    env = one_night_v0.env(players=3, deck=deck, talk_rounds=1, talk="honest")
    env.reset(seed=1, options={"deal": deck})
    for _ in itertools.chain(random_moves(env, 1), [None]):
        for world in sample_worlds(env.view(viewer), 2):
            assert world.view(viewer) == env.view(viewer)
            assert world.agent_selection == env.agent_selection
            list(random_moves(world, 0))
            assert world.result()
    assert events(env, "public", "shoot") or events(env, "public", "hold_fire")


@pytest.mark.parametrize("viewer", ["public", "player_2"])
def test_worlds_follow_ultimates_hunter_whose_shot_is_no_move(viewer):
    deal = ["hunter", "werewolf", "drunk", "minion", "hunter", "hunter"]
    env = one_night_v0.env(edition="ultimate", players=3, deck=deal, talk_rounds=0)
    env.reset(options={"deal": deal})
    for move in ("swap spare_0", "vote player_1", "vote player_0", "vote player_0"):
        play(env, move)
        assert all(world.view(viewer) == env.view(viewer) for world in sample_worlds(env.view(viewer), 2))
    assert events(env, "public", "shoot")


def test_a_seat_may_know_more_things_than_16_bits_can_number():
    nights = Nights(make_game("one-night", {"players": 3}))
    dawns = nights.replay(np.arange(5))[0]
    nights._infosets = [dict.fromkeys(range(2**15), 0) for _ in range(3)]
    assert nights._learn_infosets(dawns).min() == 2**15


def test_worlds_are_drawn_from_the_posterior():
    view = played(one_night_v0.env(players=3, talk_rounds=1), "scripted", 4, moves=9).view("public")
    worlds = sample_worlds(view, 400, seed=1)
    for world in worlds:
        list(random_moves(world, 0))
    wolves = np.mean([[role == "werewolf" for role in world.result().roles.values()] for world in worlds], axis=0)
    expected = posterior(view).wolves
    assert wolves == pytest.approx(expected[-1, :3], abs=0.08)
    assert wolves != pytest.approx(expected[0, :3], abs=0.16)


def test_free_speech_in_a_view_is_ignored():
    view = played(one_night_v0.env(players=3), "scripted", 0, moves=9).view("player_0")
    spoken = [event | {"speech": "Trust me."} if event["kind"] == "say" else event for event in view]
    assert spoken != view
    assert sample_worlds(spoken, 1)[0].view("player_0") == view


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda view: "player_0", "expected a view"),
        (lambda view: view[1:], "the whole of a One Night view"),
        (lambda view: [view[0] | {"viewer": "all"}, *view[1:]], "unknown viewer 'all'"),
        (lambda view: [view[0], view[1] | {"role": "tanner"}, *view[2:]], "no night fits"),
        (lambda view: [*view[:-2], view[-1]], "missing or out of order"),
        (lambda view: [*view, {"kind": "say", "agent": "player_0", "move": "hello"}], "cannot have"),
    ],
)
def test_a_bad_view_is_refused(spoil, message):
    view = played(one_night_v0.env(players=3), "scripted", 0, moves=8).view("player_0")
    with pytest.raises(ValueError, match=message):
        posterior(spoil(view))


def test_a_model_must_give_probabilities():
    class First:
        def choose(self, view, moves):
            return moves[0]

    view = played(one_night_v0.env(players=3), "scripted", 0).view("public")
    with pytest.raises(ValueError, match="gives no probabilities"):
        posterior(view, model=First)
    with pytest.raises(ValueError, match="noise must be"):
        posterior(view, noise=2)


def test_side_beliefs_beat_the_base_rate_and_keep_what_a_seat_knows():
    env = mastermind_v0.env(players=4)
    beliefs = SideBeliefs(env, games=600)
    assert beliefs.calibration_error["public"] < 0.06
    assert beliefs.brier_score["seat"] < beliefs.brier_score["public"] < 0.9 * 0.25 * 0.75
    found = {}
    for mastermind in (1, 2):
        env.reset(options={"deal": {"mastermind": mastermind, "hands": [[], [], [], []]}}, seed=0)
        found[mastermind] = beliefs.posterior(env, "player_0")
        assert beliefs.posterior(env, f"player_{mastermind}")[f"player_{mastermind}"].low == 1
    assert found[1] == found[2]
    assert found[1]["player_0"].high == 0
    assert found[1]["player_1"].low < found[1]["player_1"].mean < found[1]["player_1"].high
    with pytest.raises(ValueError, match="other options"):
        beliefs.posterior(mastermind_v0.env())
    with pytest.raises(ValueError, match="observations must have the shape"):
        beliefs.chances(env.observe("player_0")["observation"])
