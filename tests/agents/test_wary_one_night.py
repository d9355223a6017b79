"""How the wary player behaves."""

import numpy as np
import pytest

from hiddenroles.agents import load
from hiddenroles.agents.scripted import scripted_policy
from hiddenroles.agents.scripted.styles import WARY, Style
from hiddenroles.envs import one_night_v0
from hiddenroles.envs.catalog import game_of
from hiddenroles.envs.one_night.roles import JAPANESE_ROLES, SIDES
from one_night_staging import skip_to, stage, vote
from support import play

EDITIONS = ["classic", "halloween", "superhuman", "monster", "yokai"]
VILLAGER = "say role villager"
LONE_WOLF = ("villager werewolf villager seer thief | villager werewolf", "look player_0", "swap player_2")
SEER, THIEF = "say saw player_0 villager", "say took player_2 villager"


def chance(env, *beginnings, **style):
    seen = env.observe(env.agent_selection)
    policy = scripted_policy(game_of(env), Style(wary=True, **style))
    [row] = policy(seen["observation"][None], seen["action_mask"][None])
    return sum(row[action] for move, action in env.legal_moves().items() if move.startswith(beginnings))


def talking(deal, *night, laps=2):
    """The night's moves are made by whoever can make them first."""
    env = stage(deal, talk_rounds=laps)
    for move in night:
        while move not in env.legal_moves():
            play(env, "pass")
        play(env, move)
    return skip_to(env, "talk")


def voting(night, *talk, voter=0):
    env = talking(*night, laps=len(talk) // len(night[0].split("|")[0].split()))
    play(env, *talk)
    return vote(env, *range(1, voter + 1))


def self_play(games, wildness=0.0, visitor=WARY, **options):
    """Each game's cards, talk and rewards, checking every distribution. `visitor` takes each seat in turn."""
    env, generator = one_night_v0.raw_env(**options), np.random.default_rng(0)
    batch = one_night_v0.batch(range(games), seed=0, skip_forced=True, **options)
    table, guest, ends, rewards = load(WARY, env), load(visitor, env), [], 0
    observation, mask, seat = batch.observe()
    while (playing := seat >= 0).any():
        weights, visiting = np.zeros(mask.shape), seat == np.arange(games) % env.max_num_agents
        for policy, rows in ((table, playing & ~visiting), (guest, visiting)):
            if rows.any():
                weights[rows] = policy(observation[rows], mask[rows])
        assert (weights >= 0).all()
        assert not weights[mask == 0].any()
        np.testing.assert_allclose(weights[playing].sum(axis=1), 1, atol=1e-5)
        weights += wildness * mask / mask.sum(axis=1, keepdims=True).clip(1)
        rewards = rewards + batch.step((weights / generator.exponential(size=weights.shape)).argmax(axis=1))[0]
        ends.append(batch.finished())
        observation, mask, seat = batch.observe()
    return [end for end in ends if len(end.rows)], rewards


@pytest.mark.parametrize(
    "words",
    [
        ("say role werewolf", "pass"),
        ("say awake player_2", "pass"),
        (VILLAGER, "say role werewolf"),
        ("say took player_0 werewolf", "pass"),
        ("say saw player_2 seer", "pass"),
        (VILLAGER, "say role thief"),
        ("pass", "pass"),
        ("say accuse player_2", "say vote player_2"),
        ("say role seer", "say accuse player_2"),
        ("say saw player_0 thief", "pass"),
    ],
    ids=", ".join,
)
def test_it_votes_for_a_seat_that_says_what_no_villager_would(words):
    talk = (VILLAGER, words[0], VILLAGER, SEER, THIEF, "pass", words[1], "pass", "pass", "pass")
    assert chance(voting(LONE_WOLF, *talk), "vote player_1") > 0.95


def test_it_believes_a_robbed_wolf_that_owns_up():
    night = ("villager thief werewolf villager villager | seer werewolf", "swap player_2")
    env = talking(*night)
    play(env, VILLAGER, "say took player_2 villager")
    assert chance(env, "say role werewolf") == 1
    play(env, "say role werewolf", VILLAGER, VILLAGER)
    assert chance(skip_to(env, "vote"), "vote player_1") > 0.95


def test_it_takes_waking_for_the_cia_where_there_is_one():
    night = ("villager cia werewolf villager hunter | villager werewolf",)
    env = voting(night, VILLAGER, "say awake player_2", VILLAGER, VILLAGER, "say role hunter")
    assert chance(env, "vote player_2") > 0.95


def test_it_goes_for_peace_when_both_wolves_are_spares():
    night = ("seer villager villager thief villager | werewolf werewolf", "look spares", "swap player_1")
    talk = ("say spares werewolf werewolf", VILLAGER, VILLAGER, "say took player_1 villager", VILLAGER)
    env = talking(*night)
    play(env, *talk)
    for _ in range(5):
        assert chance(env, "say peace") == 1
        play(env, "say peace")
    for voter in range(5):
        assert chance(env, f"vote player_{(voter + 1) % 5}") == 1
        play(env, f"vote player_{(voter + 1) % 5}")


@pytest.mark.parametrize("suspect", [2, 3])
def test_of_two_equal_suspects_it_takes_the_one_that_a_trusted_seat_names(suspect):
    night = ("seer thief werewolf villager villager | werewolf villager", "look player_4", "swap player_4")
    stories = ("say saw player_4 villager", "say took player_4 villager", "pass", "pass", VILLAGER)
    env = voting(night, *stories, "pass", f"say accuse player_{suspect}", "pass", "pass", "pass")
    assert chance(env, f"vote player_{suspect}") > 0.95
    assert chance(env, f"vote player_{suspect}", following=0.0) < 0.9


@pytest.mark.parametrize("victim", [2, 3, 4])
def test_as_a_wolf_it_votes_with_its_partner(victim):
    night = ("werewolf werewolf villager villager villager | seer thief",)
    env = voting(night, *[VILLAGER] * 5, "pass", f"say accuse player_{victim}", "pass", "pass", "pass")
    assert chance(env, f"vote player_{victim}") > 0.95


def test_as_a_wolf_it_tells_varied_lies_and_does_not_confess():
    env = talking("werewolf werewolf seer thief villager | villager villager")
    assert chance(env, "say role werewolf", "say awake", "say saw player_1 werewolf", "pass") == 0
    assert all(0.04 < chance(env, kind) < 0.8 for kind in (VILLAGER, "say saw", "say spares", "say took"))


def test_the_other_knobs_still_work():
    env = talking("werewolf werewolf seer thief villager | villager villager")
    assert chance(env, VILLAGER, boldness=3.0) < chance(env, VILLAGER) < chance(env, VILLAGER, boldness=0.3)
    assert chance(env, "say role", role_first=True) == pytest.approx(1)
    assert 0 < chance(env, "say role werewolf", noise=0.1) < 0.01
    play(env, *[VILLAGER] * 5)
    assert chance(env, "pass", talks_once=True) == 1
    assert chance(env, "pass") == 0


@pytest.mark.parametrize("options", [*({"edition": name} for name in EDITIONS), {"talk_rounds": 4}], ids=str)
def test_a_seat_that_last_saw_a_village_card_never_lies(options):
    statements = 0
    for games in self_play(200, **options)[0]:
        village = [role for role in JAPANESE_ROLES if SIDES[role] == "village"]
        # A swapper may have taken a wolf and then been robbed of it, so only the last to swap is counted.
        sincere = np.isin(games.dealt_roles, village) & ~np.isin(games.dealt_roles, ["zombie", "thief", "vampire"])
        last = "vampire" if options.get("edition") == "monster" else "thief"
        if options.get("edition") != "yokai":
            sincere |= (games.dealt_roles == last) & np.isin(games.roles, village)
        counted = (games.speakers >= 0) & np.take_along_axis(sincere, games.speakers, axis=1)
        assert "lie" not in games.labels[counted]
        statements += counted.sum()
    assert statements > 300


def test_the_plain_player_does_worse_at_its_table():
    seats = np.arange(4000), np.arange(4000) % 5
    wins = {visitor: (self_play(4000, visitor=visitor)[1][seats] > 0).mean() for visitor in (WARY, "scripted")}
    assert wins["scripted"] < wins[WARY] - 0.01


@pytest.mark.parametrize("players", [3, 4, 6, 10])
@pytest.mark.parametrize("options", [{}, {"talk": "honest"}, {"vocabulary": "roles"}, {"talk_rounds": 0}], ids=str)
def test_it_gives_valid_probabilities_for_any_deck_among_erratic_players(players, options):
    generator = np.random.default_rng([players, len(str(options))])
    for spares, name in [(1, "deck"), (2, "deck"), (2, "fixed_deal")]:
        cards = {name: generator.choice(JAPANESE_ROLES, players + spares).tolist()}
        ends, _ = self_play(6, wildness=0.5, players=players, **cards, **options)
        assert sum(len(games.rows) for games in ends) == 6
